"""The block structure of Markdown: what is code, a heading, a directive or quoted."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from checker.documents import limits
from checker.documents.builder import FRAME_LEVEL

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Any other name in braces is code, as in R Markdown's ```{r}.
_PROSE_DIRECTIVE = re.compile(
    r"prf:\w+|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin"
    r"|sidebar|topic|dropdown|toggle|card|tab-set|tab-item|tabbed|div|container|epigraph|figure|table"
    r"|exercise|solution|theorem|lemma|corollary|proposition|definition|example|proof|remark|block2?|asis"
)
_INDENTED_MATHS = re.compile(r"\s*(?:\$\$|\\begin\{|\\\[)")
_ADMONITION = re.compile(r"\s*(?:!!!|\?\?\?|=== |\[\^|:   )")


class Region(NamedTuple):
    """Lines `first` to `last`, counted from 0 and with `last` left out."""

    kind: Literal["fence", "indented", "heading", "break", "math", "latex", "rst"]
    first: int
    last: int
    # A heading's level.
    level: int = 0
    # A heading's title, or what follows a directive's name.
    text: str = ""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # HTML is left to the reader, since notes put Markdown and formulas inside it.
    return MarkdownIt("commonmark", {"maxNesting": 40}).disable(["inline", "html_block", "reference"])


def find_regions(text: str, line: int = 0, depth: int = 0) -> Iterator[Region]:
    """The regions of `text`, which starts at `line` of the file, in order."""
    tokens = _parser().parse(text)
    in_admonition = False
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        first, last = token.map[0] + line, token.map[1] + line
        if token.type == "fence":
            yield from _fence(token.info.strip(), token.content, first, last, depth)
        elif token.type == "code_block":
            if (in_admonition or _INDENTED_MATHS.match(token.content)) and depth < limits.NESTING:
                yield from find_regions(token.content, first, depth + 1)
            else:
                yield Region("indented", first, last)
        elif token.type == "heading_open":
            title = tokens[index + 1].content
            # A lone `=` or `-` under a line of a display is not an underline.
            if token.markup[0] == "#" or not re.search(r"\$\$|\\begin|\\\[|\n", title):
                yield Region("heading", first, last, int(token.tag[1]), title)
        elif token.type == "list_item_open":
            yield Region("break", first, first)
        elif token.type == "hr":
            yield Region("break", first, last)
        elif token.type == "inline":
            in_admonition = _ADMONITION.match(token.content) is not None


def _fence(info: str, content: str, first: int, last: int, depth: int) -> Iterator[Region]:
    directive = re.match(r"\{([^\s,}]+)[^}]*\}\s*(.*)", info)
    name = directive[1] if directive else ""
    body_end = first + 1 + content.count("\n") + (content[-1:] not in ("", "\n"))
    if name == "math" or info.lower() in ("math", "katex"):
        yield Region("math", first, body_end, text=directive[2] if directive else "")
    elif name in ("=latex", "=tex", "eval-rst"):
        yield Region("rst" if name == "eval-rst" else "latex", first, body_end)
    elif _PROSE_DIRECTIVE.fullmatch(name) and depth < limits.NESTING:
        if name.endswith("exercise"):
            yield Region("heading", first, first + 1, FRAME_LEVEL, "Exercise")
        else:
            yield Region("fence", first, first + 1)
        yield from find_regions(content, first + 1, depth + 1)
    else:
        yield Region("fence", first, body_end)
    yield Region("fence", body_end, last)
