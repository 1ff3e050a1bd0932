"""Macros in front matter, in a page's MathJax or KaTeX settings, or in the settings of its site."""

import re
from pathlib import Path

from checker.documents.builder import Builder
from checker.documents.definitions import plain_macro
from checker.documents.files import OutsideError
from checker.documents.folders import folders_above
from checker.documents.macros import MacroTable
from checker.documents.model import DocumentError
from checker.findings import Place

# Sphinx; Jupyter Book and Jekyll; MyST.
_SITE_SETTINGS = ("conf.py", "_config.yml", "myst.yml")
_SECTION = re.compile(r"(?:[Mm]acros|\bmath)[\"']?\s*[:=]")
# YAML and JavaScript write an entry alike: `'\R': '\mathbb{R}'`, `norm: ["\\|#1\\|", 1]`.
_ENTRY = re.compile(
    r"""(?<![\w\\])\\{0,2}(?P<name>[A-Za-z]++)["']?[ \t]*:[ \t]*(?:\[\s*)?"""
    r"""(?:r?(?P<quote>["'])(?P<quoted>[^\r\n]*?)(?P=quote)(?=[ \t]*(?:[,\]}\r\n]|\Z))"""
    r"""|(?P<bare>\\[^\r\n]*))"""
)


def learn_site_macros(page: Path, builder: Builder) -> None:
    """The nearest settings file is searched as text. It is never run."""
    folders = folders_above(page, builder.options.confined_to)
    for path in (folder / name for folder in folders for name in _SITE_SETTINGS):
        try:
            learn_configured_macros(builder.files.read(path).decode("utf-8", "replace"), builder.macros)
        except OutsideError as error:
            builder.warn("outside-include", f"the macros of {path.name} were not read: {error}", Place(1, 1))
        except DocumentError:
            continue
        return


def learn_configured_macros(settings: str, macros: MacroTable) -> None:
    # R Markdown and Quarto list plain definitions under `header-includes`.
    settings = macros.learn(re.sub(r"\\\\(?=[A-Za-z])", r"\\", settings))
    section = _SECTION.search(settings)
    for entry in _ENTRY.finditer(settings, section.end()) if section else ():
        body = re.sub(r"\\\\(?=[{}|,;!\\])", r"\\", entry["quoted"] or entry["bare"] or "")
        # Settings that follow the macros, such as a title, hold no LaTeX.
        if entry[0].startswith("\\") or re.search(r"[\\#^]", body):
            count = max(map(int, re.findall(r"#([1-9])", body)), default=0)
            macros.define("\\" + entry["name"], plain_macro(body, count))
