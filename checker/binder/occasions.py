"""Values that a sentence gives only for one occasion, or merely mentions. They are no lasting facts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from checker.binder.excerpts import Excerpt
from checker.binder.passages import Sentence, mark
from checker.context.languages import words
from checker.documents.model import Formula
from checker.steps.model import Side
from checker.syntax.tree import descend


def is_name(side: Side) -> bool:
    return len(side.nodes) == 1 and side.nodes[0].kind == "symbol"


def _has_letters(side: Side) -> bool:
    return any(node.kind == "symbol" and node.text != "\\pi" for node in descend(side.nodes))


def _pins(excerpt: Excerpt) -> bool:
    """`x = 0`, `a = b` and `x^2 + y^2 = 1` pin their symbols down. `y = Wx` only names something."""
    return any(
        [link.relation for link in one.links] == ["="]
        and not one.aside
        and _has_letters(one.sides[0])
        and (not _has_letters(one.sides[1]) or all(map(is_name, one.sides)))
        for one in excerpt.statements
    )


def _bounds(excerpt: Excerpt) -> bool:
    links = [link for one in excerpt.statements for link in one.links]
    return bool(links) and all(link.relation[0] in "<>" for link in links)


def _round(
    sentence: Sentence, excerpts: Sequence[Excerpt], *kinds: Callable[[Excerpt], bool]
) -> Iterator[tuple[Formula, str, str]]:
    """Each formula of one of these kinds, with the words before and after it."""
    for at, excerpt in enumerate(excerpts):
        if any(kind(excerpt) for kind in kinds):
            before, _, after = sentence.text.partition(mark(at))
            yield sentence.formulas[at], before, after


def sets_a_scene(sentence: Sentence) -> bool:
    """It opens as "On the boundary" and "After training" do."""
    return sentence.opens_with("scene") and not sentence.opens_with("no scene")


def is_occasion(sentence: Sentence, excerpts: Sequence[Excerpt], display: Excerpt | None) -> bool:
    """`display`: the one that the sentence leads into."""
    if sentence.says("lasting"):
        return False
    pins = list(_round(sentence, excerpts, _pins))
    if any(words("as a subject").match(after) for *_, after in pins):
        return True
    leads = [before for _, before, _ in pins]
    if display and _pins(display) and all(is_name(one.sides[0]) for one in display.statements):
        leads.append(sentence.text)
    return any(sets_a_scene(sentence) or words("occasion").search(before) for before in leads)


def names_a_region(sentence: Sentence, excerpts: Sequence[Excerpt]) -> bool:
    """ "It grows for `x > 0`" does not say that `x` is positive. Beside a formula, that gives its domain."""
    leads = [before for _, before, _ in _round(sentence, excerpts, _bounds)]
    is_alone = len(leads) == len(excerpts) and sentence.is_closed and sentence.opening[:1].isupper()
    return is_alone and not sentence.says("lasting") and any(map(words("region").search, leads))


def merely_mentioned(sentence: Sentence, excerpts: Sequence[Excerpt]) -> Iterator[Formula]:
    """As in "until `r = 0`", or where one sentence gives a name two values."""
    for formula, before, after in _round(sentence, excerpts, _pins, _bounds):
        is_second = before.endswith(" or ") and "either" in before
        if is_second or words("open question").search(before) or words("by chance").match(after):
            yield formula
    subjects = [one.statements[0].sides[0].text if _has_link(one) else "" for one in excerpts]
    for at, (one, other) in enumerate(pairwise(subjects)):
        is_choice = one == other or all(_bounds(side) or _pins(side) for side in excerpts[at : at + 2])
        if one and is_choice and re.search(f"{mark(at)},? or {mark(at + 1)}", sentence.text):
            yield from sentence.formulas[at : at + 2]
    pinned = {one.text.strip(): name for one, name in zip(excerpts, subjects, strict=True) if _pins(one)}
    values, gives_roots = Counter(pinned.values()), sentence.says("derives") or sentence.says("solution")
    for formula, excerpt in zip(sentence.formulas, excerpts, strict=True):
        if values[pinned.get(excerpt.text.strip(), "")] > 1 and not gives_roots:
            yield formula


def _has_link(excerpt: Excerpt) -> bool:
    return bool(excerpt.statements and excerpt.statements[0].links)
