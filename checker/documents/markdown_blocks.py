"""The block structure of Markdown: what is code, a heading, a directive, an item or quoted."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from checker.documents import limits
from checker.documents.directives import holds_code

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DISPLAY = re.compile(r"\s*(?:\$\$|\\begin\{|\\\\?\[)")
# Pandoc's lists, beyond those of CommonMark.
_ITEM_MARKER = r"(?:\(?(?:[a-z]|[ivx]{1,4}|[IVX]{2,4}|#|@[\w-]*)[.)]|\(?[A-Z](?:\)|\. )|\(\d{1,3}\))[ \t]"
# What is indented below one of these is text: an admonition, a footnote, a definition, an item, HTML.
_HOLDS_INDENTED = re.compile(
    rf"(?m)^[ \t]*(?:!!!|\?\?\?|=== |\[\^|[:~][ \t]|:::|{_ITEM_MARKER}|<[A-Za-z]|\{{[%{{])"
)
_TABLE_RULE = re.compile(r"(?m)^[ \t]*-{3,}(?: +-{3,})+[ \t]*$|^[ \t]*\|?[ :]*-{3,}[ :]*\||^[ \t]*\+[-=]{3}")

Kind = Literal[
    "fence",
    "indented",
    "heading",
    "break",
    "math",
    "raw",
    "rst",
    "include",
    "directive",
    "item",
    "quote",
    "end",
]


class Region(NamedTuple):
    """Lines `first` to `last`, counted from 0 and with `last` left out."""

    kind: Kind
    first: int
    last: int
    # A heading's level.
    level: int = 0
    # A heading's title, what follows the fence of a directive, or the name of a file.
    text: str = ""
    # Shared by a directive, an item or a quotation and its `end`.
    key: object = None


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # HTML is left to the reader, since notes put Markdown and formulas inside it.
    return MarkdownIt("commonmark", {"maxNesting": 40}).disable(["inline", "html_block", "reference"])


def find_regions(text: str, line: int = 0, depth: int = 0) -> Iterator[Region]:
    """The regions of `text`, which starts at `line` of the file, in order."""
    tokens = _parser().parse(text)
    holds_indented = False
    # The ends that are still to come, the nearest last.
    ends: list[Region] = []
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        first, last = token.map[0] + line, token.map[1] + line
        while ends and ends[-1].first <= first:
            yield ends.pop()
        if token.type == "fence":
            yield from _fence(token.info.strip(), token.content, first, last, depth)
        elif token.type == "code_block":
            is_text = holds_indented or _DISPLAY.match(token.content) or _TABLE_RULE.search(token.content)
            if is_text and depth < limits.NESTING:
                yield from find_regions(token.content, first, depth + 1)
            else:
                yield Region("indented", first, last)
        elif token.type == "heading_open":
            title = tokens[index + 1].content
            # A lone `=` or `-` under a line of a display is not an underline.
            if token.markup[0] == "#" or not re.search(r"\$\$|\\begin|\\\[|\n", title):
                yield Region("heading", first, last, int(token.tag[1]), title)
        elif token.type in ("list_item_open", "blockquote_open"):
            is_item, key = token.type == "list_item_open", object()
            yield Region("item" if is_item else "quote", first, first, key=key)
            end = _end_of_item(tokens, index) + line if is_item and token.level == 1 else last
            ends.append(Region("end", end, end, key=key))
        elif token.type == "hr":
            yield Region("break", first, last)
            holds_indented = True if token.markup.count("-") > 10 else holds_indented
        elif token.type == "inline":
            holds_indented = bool(_HOLDS_INDENTED.search(token.content) or _TABLE_RULE.search(token.content))
    yield from reversed(ends)


def _end_of_item(tokens: Sequence["Token"], index: int) -> int:
    """Authors seldom indent the displays of an item, nor what stands between two numbered items."""
    item = tokens[index]
    end = item.map[1] if item.map else 0
    only_displays = True
    for at in range(index + 1, min(index + 500, len(tokens))):
        token = tokens[at]
        if token.map is None or token.map[0] < end:
            continue
        if token.type == "list_item_open":
            follows = item.info and token.info and int(token.info) == int(item.info) + 1
            return token.map[0] if follows else end
        if token.type == "heading_open" and token.markup[0] == "#":
            break
        if token.type in ("paragraph_open", "fence", "code_block"):
            content = tokens[at + 1].content if token.type == "paragraph_open" else token.content
            only_displays &= bool(_DISPLAY.match(content)) or "math" in token.info
            end = token.map[1] if only_displays else end
    return end


def _fence(info: str, content: str, first: int, last: int, depth: int) -> Iterator[Region]:
    directive = re.match(r"\{\s*([^\s,}]+)([^}]*)\}\s*(.*)|(ad-\w+)", info)
    name, options, argument = (
        (directive[1] or directive[4], directive[2], directive[3]) if directive else ("",) * 3
    )
    body_end = first + 1 + content.count("\n") + (content[-1:] not in ("", "\n"))
    if name in ("math", ".math") or info.lower() in ("math", "katex", "mathjax"):
        yield Region("math", first, body_end, text=argument or "")
    elif name == "eval-rst" or info == "eval_rst":
        yield Region("rst", first, body_end)
    elif name in ("=latex", "=tex", "=html", "=markdown", "raw"):
        yield Region("raw", first, body_end)
    elif name == "include" and not re.search(r"(?:start|end)-|lines|literal|code", content):
        yield Region("include", first, body_end, text=argument)
    elif child := name == "r" and re.search(
        r"""child\s*[=:]\s*(c\(.*?\)|["'].*?["']|\S+)""", options + content
    ):
        yield Region("include", first, body_end, text=child[1])
    elif name and not holds_code(name) and depth < limits.NESTING:
        key = object()
        yield Region("directive", first, first + 1, text=info.removeprefix("ad-"), key=key)
        yield from find_regions(content, first + 1, depth + 1)
        yield Region("end", body_end, body_end, key=key)
    else:
        yield Region("fence", first, body_end)
    yield Region("fence", body_end, last)
