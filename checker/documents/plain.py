"""Plain text, whose formulas may have lost their delimiters."""

import re
from collections.abc import Iterator

from checker.documents.builder import Builder
from checker.documents.cursor import Cursor, Span
from checker.documents.model import Source
from checker.documents.web_maths import OPENER, WebMaths

_EVENT = re.compile(rf"{OPENER}|\\\$|<!--(?P<html>(?:(?!<!--)[\s\S])*?)-->|(?m:^)[ \t]*%(?P<tex>[^\r\n]*)")
_FOREIGN = "\u2e80-\ua4cf\uac00-\ud7af\uff00-\uffef“”—"
_WORD = re.compile(rf"(?:\\text[a-z]*\{{[^{{}}\r\n]*\}}|[^\s{_FOREIGN}])++")
_SURELY_MATHS = re.compile(r"(?<![\w:.]:)\\[A-Za-z]{2}|(?<![A-Za-z])[A-Za-z][_^][\w{]|[)}][_^]")
_NOT_LETTERS = re.compile(r"\\[A-Za-z]+|\{[^{}]*\}|[_^]\w|(?:log|ln|exp|sin|cos|tan|max|min|det|tr)(?![a-z])")
_ENGLISH = re.compile(
    r"[^\W\d_]{3}|\b(?:a[nst]|b[ey]|do|i[fnst]|no|o[fnr]|so|to|up|we)\b|i\.e|e\.g|:\\", re.I
)
_JOINS = re.compile(r"[=<>+*/-]|\\(?:in|sim|[lg]eq?|neq?|cdot|times|to|approx)\b")


def read_plain(source: Source, builder: Builder) -> None:
    cursor = Cursor(source.layout)
    maths = WebMaths(source, builder, cursor, markdown=False)
    while True:
        start = cursor.position
        found = cursor.search(_EVENT)
        _read_undelimited(source, builder, start, found.start() if found else len(source.layout))
        if found is None:
            return
        if found.lastgroup in ("html", "tex"):
            builder.comment(source, *found.span(found.lastgroup))
        elif not (found["opener"] and maths.read(found, len(source.layout))):
            builder.prose(found[0])


def _read_undelimited(source: Source, builder: Builder, start: int, end: int) -> None:
    text = source.layout
    for words in _runs(text, start, end):
        first, last = _trim(text, words)
        if _SURELY_MATHS.search(text, first, last):
            builder.prose(text[start:first])
            builder.formula(source, first, last, text.startswith(r"\displaystyle", first))
            start = last
    builder.prose(text[start:end])


def _runs(text: str, start: int, end: int) -> Iterator[list[Span]]:
    """Runs of words on one line that could each be part of a formula."""
    run: list[Span] = []
    depth = 0
    for word in _WORD.finditer(text, start, end):
        if run:
            ended = depth <= 0 and re.search(r"(?<![.\\])\.\Z", text[run[-1][0] : run[-1][1]])
            if (
                ended
                or text[run[-1][1] : word.start()].strip(" \t\u00a0")
                or word[0].startswith(r"\displaystyle")
            ):
                yield run
                run, depth = [], 0
        if depth > 0 or not _ENGLISH.search(_NOT_LETTERS.sub(" ", word[0])):
            run.append(word.span())
            depth += word[0].count("{") - word[0].count("}")
        elif run:
            yield run
            run, depth = [], 0
    if run:
        yield run


def _trim(text: str, words: list[Span]) -> Span:
    """Leave out the sentence's own article and punctuation."""
    if len(words) > 1 and text[slice(*words[0])] in ("a", "I") and not _JOINS.match(text, words[1][0]):
        words = words[1:]
    start, end = words[0][0], words[-1][1]
    while end > start and text[end - 1] in ".,;:" and text[end - 2 : end - 1] != "\\":
        end -= 1
    return start, end
