"""The small pieces of the page. Whatever an author wrote passes through `text` or `typeset`."""

import re
from collections.abc import Iterable
from html import escape

from checker.findings import Step, Verdict
from checker.reports.outline import is_suspect
from checker.reports.safety import visible
from checker.reports.typesetting import typeset
from checker.reports.wording import headline

# Each badge has a sign and a word, so that colour is never the only difference.
SIGNS = {
    Verdict.PROVED: "\u2713\u2713",
    Verdict.TESTED: "\u2713",
    Verdict.CONDITIONAL: "!",
    Verdict.WRONG: "\u2717",
    Verdict.GIVEN: "\u2261",
    Verdict.UNCHECKED: "?",
    "carried": "\u21b3",
    "suspect": "?!",
    "regressed": "\u2193",
    "warned": "!",
}
# A declaration or a setting, which is to be pasted as it stands.
_WORDS = re.compile(r"stepcheck|\$|^--[a-z]|(?<![\\\w{])[a-z]{2,} [a-z]{3,}")


def text(plain: str) -> str:
    return escape(visible(plain)).replace("\r\n", "\n").replace("\r", "\n")


def message(words: str, *, quotes_maths: bool = False) -> str:
    """What a message quotes in backticks is typeset, or else shown as code."""
    parts = re.split("`([^`]+)`", words)
    parts[1::2] = [
        inline(part) if quotes_maths and not _WORDS.search(part) else f"<code>{text(part)}</code>"
        for part in parts[1::2]
    ]
    parts[::2] = map(text, parts[::2])
    return "".join(parts)


def inline(latex: str) -> str:
    return f"<span class=inline>{typeset(latex, inline=True)}</span>"


def was_read(step: Step) -> bool:
    """What could not be read is clearer as it was typed than typeset."""
    return step.verdict is not Verdict.UNCHECKED or step.code == "missing-fact" or is_suspect(step)


def step_message(step: Step) -> str:
    return message(headline(step), quotes_maths=was_read(step))


def counterexample(words: str) -> str:
    """Its only LaTeX is the names, each before an equals sign."""
    parts = re.split(r"(\S+) = (\S{0,12})", words)
    shown = message(parts[0], quotes_maths=True)
    for name, value, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        shown += f"<span class=joined>{inline(_braced(name.strip('`')))} = {text(value)}</span>"
        shown += message(rest, quotes_maths=True)
    return shown


def _braced(name: str) -> str:
    return re.sub(r"([_^])(\(.*?\))", r"\1{\2}", name)


def badge(kind: str, words: str) -> str:
    return f'<span class="badge {kind}"><span aria-hidden=true>{SIGNS[kind]}</span> {words}</span>'


def titled_list(name: str, title: str, items: Iterable[str], *, tag: str = "ul", note: str = "") -> str:
    if not (listed := "".join(f"<li>{item}</li>" for item in items)):
        return ""
    note = f"<p class=quiet>{note}</p>" if note else ""
    return f"<section id={name}><h2>{title}</h2>{note}<{tag}>{listed}</{tag}></section>"
