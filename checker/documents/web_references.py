"""Labels, and the citations and links that point at them, in the dialects of Markdown."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from checker.documents.builder import Builder

REFERENCES = (
    r"(?:\\(?:eq|[cC]|auto)?ref\{|\\@ref\(|[{:](?:eq|eqref|(?:prf:|math:)?(?:num)?ref)[}:]`)"
    r"(?P<reference>[^`{}()\r\n]{1,200})[`})]?",
    r"(?:\[-?)?(?<!\w)@(?P<cited>(?i:eq|thm|lem|cor|prp|cnj|def|exm|exr)[-:][\w:-]*\w)\]?",
    r"\[(?P<link_text>[^\[\]$]{0,200})\]\(#(?P<link>[^()\s]{1,200})\)",
    r"<a [^<>]{0,200}?href=[\"']#(?P<href>[^\"'<>]{1,200})[\"'][^<>]*>"
    r"(?P<href_text>[^<>$]{0,200})</a>",
    r"<(?:a|span|div) [^<>]{0,200}?\b(?:id|name)=[\"'](?P<anchor>[^\"'<>]{1,200})[\"'][^<>]*>",
    r"(?<![^\r\n])\((?P<target>[\w:.-]+)\)=",
    r":eqlabel:`(?P<label>[^`\r\n]{1,200})`",
)
# MathJax and Sphinx put these before a label to make its anchor.
_ANCHOR_PREFIX = re.compile(r"\A(?:mjx-eqn(?:-|:|%3A)|equation-)")
_EQUATION_ANCHOR = re.compile(r"mjx-eqn|eq(?:n|uation)?[-:_\d]")
_NAMES_EQUATION = re.compile(r"\s*(?:(?i:eq(?:n|uation)?|formula)\.?\s*)?\(?[\d.]*[a-z]?\)?\s*")


def read_reference(found: re.Match[str], builder: Builder, words: Callable[[str], str]) -> bool:
    """Act on a match if it is of one of `REFERENCES`. `words` takes the markup out of a text."""
    if found["reference"]:
        for label in found["reference"].rpartition("<")[2].rstrip(">").split(","):
            builder.reference(label)
    elif found["cited"]:
        builder.reference(found["cited"][0].lower() + found["cited"][1:])
    elif anchor := found["link"] or found["href"]:
        text = found["link_text"] or found["href_text"] or ""
        target, is_number = unquote(_ANCHOR_PREFIX.sub("", anchor)), _NAMES_EQUATION.fullmatch(text)
        # Most other links lead to a section.
        if is_number or target in builder.labels or _EQUATION_ANCHOR.match(anchor):
            builder.prose("" if is_number else words(text) + " ")
            builder.reference(target)
        else:
            builder.prose(words(text))
    elif label := found["anchor"] or found["target"]:
        builder.label_next(label)
    elif found["label"]:
        builder.label_last_display(found["label"])
    else:
        return False
    return True
