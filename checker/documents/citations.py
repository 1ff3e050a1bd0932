"""Citations of an equation that are typed by hand, or stand alone between dollars."""

import re
from collections.abc import Iterator

from checker.documents.model import Prose, Reference

_NUMBER = r"(?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3}){0,2}[a-z]?"
_TYPED = re.compile(
    rf"(?<![A-Za-z\d)\]])[(（](?P<bracketed>{_NUMBER}['′]?|[*∗†‡★]{{1,3}})[)）]"
    r"|(?P<word>(?:\b(?i:eq(?:n|uation)?s?|formula|[eé]quation|ecuación|equação|gleichung|gl)\.?|公式|式) ?)"
    rf"(?P<bare>{_NUMBER})(?![A-Za-z\d]|\.\d)"
)
# At the start of a sentence, "(3)" numbers an item unless a sentence goes on from it.
_GOES_ON = re.compile(
    r" ?(?:[,.式]|(?:and|is|gives|implies|becomes|shows|follows|yields|says|holds|can|means|reads)\b)"
)
_BEFORE_ITEM = re.compile(
    r"(?:(?<!\b(?i:eq|cf))(?<!\b(?i:eq[ns]))(?<!\.[eg])[.:;]|[。；：]|\b(?:either|whether)) ?\Z"
)
_CITES = re.compile(r"\b(?i:by|in|into|from|of|to|with|using|eq|equation)\.? \Z")
_FORMULA = re.compile(
    r"\s*(?:\(?\\(?:eq)?ref\s*\{(?P<label>[^{}]+)\}\)?"
    rf"|\((?P<number>{_NUMBER}|\*{{1,3}}|\\ast|\\star|\\dagger)\))[\s.,]*"
)


def with_references(text: str, starts_paragraph: bool) -> Iterator[Prose | Reference]:
    start = items = 0
    for found in _TYPED.finditer(text):
        at = found.start()
        is_first = text.endswith("\n", 0, at) or (starts_paragraph and at < 2 and not text[:at].strip())
        before = text[max(at - 12, 0) : at]
        # As in "two parts: (1) a prior and (2) a likelihood".
        counts_on = items > 0 and found["bracketed"] == str(items + 1) and not _CITES.search(before)
        is_item = is_first or counts_on or _BEFORE_ITEM.search(before)
        if found["bracketed"] and is_item and not _GOES_ON.match(text, found.end()):
            items = int(found["bracketed"]) if found["bracketed"].isdigit() else items
            continue
        if words := text[start:at] + (found["word"] or ""):
            yield Prose(words)
        yield Reference(found["bracketed"] or found["bare"])
        start = found.end()
    if text[start:]:
        yield Prose(text[start:])


def cited_by(formula: str) -> str | None:
    """The target of an inline formula that is nothing but a citation."""
    found = _FORMULA.fullmatch(formula)
    return found and (found["label"] or found["number"]).strip()
