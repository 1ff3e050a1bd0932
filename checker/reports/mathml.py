"""LaTeX to MathML that is safe to put in a page, with the changed part highlighted."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from itertools import pairwise
from unicodedata import lookup, name
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from checker.reports.excerpt import shared_ends
from checker.reports.safety import one_line

_LEAVES = frozenset({"mi", "mn", "mo", "mtext", "mspace"})
_TAGS = _LEAVES | {
    *("mrow", "mfrac", "msqrt", "mroot", "mstyle", "mpadded", "mphantom", "mtable", "mtr", "mtd"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover"),
}
# No link, style, colour, class or id: an author can neither leave the page nor fake a highlight.
_ATTRIBUTES = frozenset(
    {
        *("accent", "accentunder", "columnalign", "displaystyle", "fence", "form", "largeop"),
        *("linethickness", "mathvariant", "maxsize", "minsize", "movablelimits", "stretchy", "width"),
    }
)
_VALUE = re.compile(r"[a-z-]+|\d(\.\d+)?(em|ex|pt|px)?")
_REFERENCE = re.compile(r"&#x([0-9A-Fa-f]{1,5});")
# Layout that means nothing here, and common commands that the library lacks.
_REWRITES = (
    (r"\\(?:label|tag\*?)\s*\{[^{}]*\}|\\(?:nonumber|notag)\b|(?<!\\)%[^\n]*", ""),
    (r"\\(?:eq|[cC]|auto)?ref\s*\{([^{}]*)\}", r"\\text{(\1)}"),
    (r"\\arg(?![A-Za-z])", r"\\operatorname{arg}"),
)
_ROWS = re.compile(r"\\\\(?:\[[^\]]*\])?|(?<!\\)&")
# The library would expand these, without a limit.
_DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|let|DeclareMathOperator)(?![A-Za-z])")
_FUNCTIONS = re.compile(r"[A-Za-z]{2,}")
_LONGEST = 5000


def typeset(latex: str, *, unlike: str | None = None, inline: bool = False) -> str:
    """With `unlike`, highlight what differs from it. What cannot be typeset is shown as its source."""
    if not latex.strip():
        return ""
    tree, other = _convert(latex), _convert(unlike) if unlike else None
    if tree is None:
        return f"<code>{escape(one_line(latex))}</code>"
    changed = _changed_leaves(tree, other) if other is not None else set()
    opening = "<math>" if inline else '<math displaystyle="true">'
    # Browsers do not break a formula, so each term is one of its own and a line can end between them.
    return "<wbr>".join(
        opening + "".join(_markup(node, changed) for node in run) + "</math>" for run in _terms(tree)
    )


@lru_cache(maxsize=64)
def _convert(latex: str) -> Element | None:
    if len(latex) > _LONGEST or _DEFINITION.search(latex):
        return None
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    if "\\begin" not in latex:
        latex = _ROWS.sub(" ", latex)
    try:
        tree = convert_to_element(latex, display="block")[0]
        _markup(tree, set())
        _space_as_tex_does(tree)
    except Exception:  # The library has no common base for its errors, and deep nesting overflows.
        return None
    return tree


def _space_as_tex_does(tree: Element) -> None:
    for row in tree.iter():
        for before, node in pairwise(row):
            if _text(node) == ";":
                node.tag = "mo"
            elif _text(node) in ("+", "\u2212") and _text(before) in ("(", "[", "=", ","):
                node.set("form", "prefix")


def _terms(row: Element) -> Iterator[list[Element]]:
    run: list[Element] = []
    for node in row:
        if run and node.tag == "mo" and _text(node) in ("+", "\u2212", "=") and run[-1].tag != "mo":
            yield run
            # Something must stand before the sign, or it is spaced as a prefix.
            run = [Element("mi")]
        run.append(node)
    yield run


def _changed_leaves(tree: Element, other: Element) -> set[Element]:
    ours, theirs = ([node for node in each.iter() if node.text] for each in (tree, other))
    old, new = ([node.text or "" for node in nodes] for nodes in (ours, theirs))
    # The matcher alone may pair a symbol with its twin further on.
    head, tail = shared_ends(old, new)
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    changed: set[Element] = set()
    for operation, start, end, _, _ in matcher.get_opcodes():
        if operation != "equal":
            changed.update(ours[head + start : head + end])
    return changed


def _markup(node: Element, changed: set[Element]) -> str:
    tag = node.tag if node.tag in _TAGS else "mrow"
    kept = {key: value for key, value in node.items() if key in _ATTRIBUTES and _VALUE.fullmatch(value)}
    text = _styled(_text(node), kept.get("mathvariant", ""))
    classes = ["changed"] * (node in changed) + ["name"] * (
        tag in ("mi", "mo") and bool(_FUNCTIONS.fullmatch(text))
    )
    if classes:
        kept["class"] = " ".join(classes)
    attributes = "".join(f' {key}="{value}"' for key, value in kept.items())
    return f"<{tag}{attributes}>{escape(text)}{''.join(_markup(child, changed) for child in node)}</{tag}>"


def _text(node: Element) -> str:
    """The library leaves character references in its text."""
    return one_line(_REFERENCE.sub(lambda found: chr(int(found[1], 16)), node.text or ""))


def _styled(text: str, variant: str) -> str:
    """Chromium knows no `mathvariant` but `normal`, so bold and script letters are Unicode's own."""
    if variant in ("", "normal"):
        return text
    return "".join(_styled_character(character, variant.upper()) for character in text)


def _styled_character(character: str, variant: str) -> str:
    letter = re.sub("^(LATIN|GREEK) |LETTER ", "", name(character, ""))
    for style in (variant, variant.replace("-", " ")):
        for candidate in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
            try:
                return lookup(candidate)
            except KeyError:
                continue
    return character
