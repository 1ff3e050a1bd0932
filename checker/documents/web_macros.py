"""Macros in front matter or in a page's MathJax or KaTeX settings."""

import re

from checker.documents.definitions import plain_macro
from checker.documents.macros import MacroTable

_SECTION = re.compile(r"(?:[Mm]acros|\bmath)[\"']?\s*[:=]")
# YAML and JavaScript write an entry alike: `'\R': '\mathbb{R}'`, `norm: ["\\|#1\\|", 1]`.
_ENTRY = re.compile(
    r"""(?<![\w\\])\\{0,2}(?P<name>[A-Za-z]++)["']?[ \t]*:[ \t]*(?:\[\s*)?"""
    r"""(?:(?P<quote>["'])(?P<quoted>[^\r\n]*?)(?P=quote)(?=[ \t]*(?:[,\]}\r\n]|\Z))|(?P<bare>\\[^\r\n]*))"""
)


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
