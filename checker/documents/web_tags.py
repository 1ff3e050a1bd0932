"""The tags with which Jekyll, Hexo, Hugo, Distill and wikis mark a formula."""

import re

from checker.documents.cursor import Cursor

_NAME = r"(?:math|katex|latex|mathjax|equation|tex)"
MATHS_TAG = (
    rf"\{{%-?\s*(?:{_NAME}|m)\b[^{{}}%]{{0,200}}%\}}|\{{\{{[<%]\s*{_NAME}\b[^{{}}/]{{0,200}}\}}\}}"
    r"|<(?:d-math|math|BlockMath|InlineMath)\b[^<>/]{0,200}(?:xmlns=\"[^\"]*\"[^<>]{0,100})?>|\[latex\]"
)
_DELIMITED = re.compile(r"\s*(?:\$|\\\\?[\[(])")


def tagged_formula(tag: str, cursor: Cursor) -> tuple[int, int, bool] | None:
    """Move past what a tag encloses, and give its span and whether it is a display.

    None if the tag is never closed, or if the formula has delimiters of its own, by which it will be found.
    """
    name, start = next(re.finditer(r"[A-Za-z]+(?:-math)?", tag))[0], cursor.position
    if tag.startswith("{%"):
        closer = rf"\{{%-?\s*(?:end_?{name}|em)\s*-?%\}}"
    else:
        closer = rf"\{{\{{[<%]\s*/\s*{name}\s*[>%]\}}\}}|</{name}>|\[/{name}\]"
    end = cursor.find(closer, start)
    if end is None or _DELIMITED.match(cursor.text, start):
        return None
    cursor.position = end[1]
    if re.search(r"(?i)display|block", tag) or (tag.startswith("{%") and name in ("math", "equation")):
        return start, end[0], True
    return (
        start,
        end[0],
        name != "m" and re.match(r"[ \t]*[\r\n]", cursor.text[start : start + 80]) is not None,
    )
