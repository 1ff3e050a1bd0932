"""LaTeX to a tree of MathML that every browser draws alike, and that is safe to put in a page."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, ParseError, fromstring

from math_core import LatexError, LatexToMathML

from checker.reports.safety import visible
from checker.reports.typesetting import commands, dialect

_CONVERTER = LatexToMathML(macros=commands.MACROS, allow_unreliable_rendering=True, fancy_error=False)
_LONGEST, _DEEPEST = 10_000, 100
_TAGS = frozenset(
    {
        *("mi", "mn", "mo", "mtext", "mspace", "mrow", "mfrac", "msqrt", "mroot", "mstyle", "mphantom"),
        *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mmultiscripts", "mprescripts"),
        *("mtable", "mtr", "mtd", "b", "i", "code", "span"),
    }
)
# With any other number of children, a browser draws them in a row or not at all.
_PARTS = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
# No link, colour, class or id: an author can neither leave the page nor fake a highlight.
_ATTRIBUTES = frozenset(
    {
        *(
            "accent",
            "accentunder",
            "displaystyle",
            "form",
            "largeop",
            "linethickness",
            "lspace",
            "mathvariant",
        ),
        *("maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "symmetric", "width"),
    }
)
_VALUE = re.compile(r"[a-z]+|\d(\.\d+)?(em|ex|pt|px)?")
_STYLE = re.compile(
    r"(text-align|justify-items): ?[a-z]+|padding-[a-z]+: ?[01](em)?|margin-left: ?-0\.[01]\d*em"
    r"|border-[a-z]+: ?0\.\d+em [a-z]+ currentcolor"
)
_NAMED_CHARACTER = re.compile(r"&(?!lt;|gt;|amp;|quot;)[A-Za-z]+;")
_LINE, _BAR, _NORM = "\u0332", "\u00af", "\u2016"
_PRIMES = frozenset("\u2032\u2033\u2034\u2057")
_ENCLOSURES = {"box": "boxed", "updiagonalstrike": "struck-up", "downdiagonalstrike": "struck-down"}


@lru_cache(maxsize=256)
def convert(latex: str) -> tuple[Element, ...] | None:
    """A `math` element for each row, or None if it cannot be typeset. The trees are shared."""
    if len(latex) > _LONGEST:
        return None
    try:
        return tuple(map(_row, dialect.rows(visible(latex), _is_known)))
    except (LatexError, ParseError, dialect.UnsafeError):
        return None


def markup(node: Element, marks: dict[Element, str]) -> str:
    """`marks` gives a further class to some nodes."""
    attributes = dict(node.attrib)
    if node in marks:
        attributes["class"] = f"{marks[node]} {node.get('class', '')}".strip()
    listed = "".join(f' {name}="{value}"' for name, value in attributes.items())
    inner = "".join(markup(child, marks) + escape(child.tail or "") for child in node)
    return f"<{node.tag}{listed}>{escape(node.text or '')}{inner}</{node.tag}>"


@lru_cache(maxsize=4096)
def _is_known(command: str) -> bool:
    try:
        _CONVERTER.convert_with_local_state(command, displaystyle=True)
    except LatexError as error:
        return not re.search("Unknown command|Not valid in math mode", str(error))
    return True


def _row(latex: str) -> Element:
    text = _CONVERTER.convert_with_local_state(latex, displaystyle=True)
    tree = fromstring(_NAMED_CHARACTER.sub(lambda found: unescape(found[0]), text))
    _clean(tree, 0)
    return tree


def _clean(node: Element, depth: int) -> None:
    if depth > _DEEPEST or _PARTS.get(node.tag, len(node)) != len(node):
        raise dialect.UnsafeError(node.tag)
    drawn = _drawn_by_style(node)
    style = ";".join(rule for rule in node.get("style", "").split(";") if _STYLE.fullmatch(rule.strip()))
    kept = {name: value for name, value in node.items() if name in _ATTRIBUTES and _VALUE.fullmatch(value)}
    node.attrib = kept | {name: value for name, value in (("style", style), ("class", drawn)) if value}
    node.tag = node.tag if node.tag in _TAGS else "mrow"
    if node.tag == "mrow" and not len(node):
        node.tag = "mi"  # Firefox takes no empty group for an operand.
    elif node.tag == "mo" and node.text == _NORM:
        node.attrib.setdefault("stretchy", "true")
    for child in node:
        _clean(child, depth + 1)


def _is_italic(letter: Element) -> bool:
    text = letter.text or ""
    return len(text) == 1 and not letter.attrib and (text.isascii() or "\u03b1" <= text <= "\u03f5")


def _drawn_by_style(node: Element) -> str:
    """The class for what Chromium cannot draw from MathML alone. A line takes the place of its accent."""
    if node.tag == "menclose":
        return " ".join(_ENCLOSURES.get(word, "struck-up") for word in node.get("notation", "").split())
    if node.tag == "mo" and node.text in _PRIMES:
        return "prime"
    if node.tag in ("mover", "munder") and len(node) == 2:
        base, accent = node
        # A short bar over the middle of a sum would turn its plus into a minus-or-plus.
        if accent.text == _LINE or (
            accent.text == _BAR and base.tag == "mrow" and base.find("mo") is not None
        ):
            line = "overline" if node.tag == "mover" else "underline"
            node.remove(accent)
            node.tag, node.attrib = "mrow", {}
            return line
        if node.get("accent") and base.tag == "mi" and _is_italic(base):
            return "slanted"
    return ""
