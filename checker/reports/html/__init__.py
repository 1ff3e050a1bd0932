"""One self-contained page. Its mathematics is MathML and its filter is CSS, so it reads without scripts."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import TextIO

from checker.findings import FileReport
from checker.reports.html import filters
from checker.reports.html.links import Links
from checker.reports.html.markup import text
from checker.reports.html.overview import Overview, heading
from checker.reports.html.steps import Steps
from checker.reports.outline import Outline
from checker.reports.tally import totals
from checker.reports.view import View

_ASSETS = files(__package__) / "assets"
# In steps.
_LONG = 300


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    outline = Outline(reports, view)
    links, counts = Links(outline), filters.count_kinds(outline)
    script = _asset("page.js")
    policy = (
        "default-src 'none'; style-src 'unsafe-inline'; font-src data:; "
        f"script-src 'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
    )
    parts = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        "<title>stepcheck report</title>",
        f"<style>{_asset('page.css')}{_asset('maths.css')}{filters.rules(counts)}{_font()}</style>",
        "</head><body><header><p class=brand>stepcheck</p>",
        f"<h1>{heading(outline)}</h1>",
        f"<p>{text('; '.join(totals(reports, view)[1:]))}.</p></header>",
        *Overview(outline, links).sections(),
        filters.key(counts),
        "<h2>Every step</h2>",
        filters.bar(counts),
        "<main class=long>" if sum(len(report.steps) for report in reports) > _LONG else "<main>",
        *map(Steps(outline, links).of_file, reports),
        f"</main><script>{script}</script></body></html>\n",
    ]
    stream.write("\n".join(parts))


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")


def _font() -> str:
    """Without a mathematics font brackets and roots do not stretch, and many systems have none."""
    encoded = b64encode((_ASSETS / "stix-two-math.woff2").read_bytes()).decode()
    return (
        f"/* {_asset('stix-two-math-licence.txt')} */\n"
        f'@font-face {{ font-family: "Page Math"; src: url(data:font/woff2;base64,{encoded}) }}'
    )
