"""Hidden assumptions: a property that the text does not state, and under which a failing step holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from checker.context.facts import Facts, Key, Kind
from checker.elaborate.attempts import Attempt, Task, attempt
from checker.meaning.layers import as_stated
from checker.numeric.trials import Status
from checker.terms.claim import Claim
from checker.terms.names import is_internal, letter
from checker.terms.term import ONE, find, walk

# By trait: the code, the condition in words, and the declaration that states it.
_CONDITIONS = {
    "symmetric": ("needs-symmetric", "{0} is symmetric", "{0} = {0}^T"),
    "square": ("needs-square", "{0} is square", "{0} is square"),
    "diagonal": ("needs-commuting", "{all} commute", "{all} are diagonal matrices"),
    "orthonormal": ("needs-orthonormal", "{0} is orthonormal", "{0} is orthonormal"),
    "unit": ("needs-orthonormal", "{0} has length 1", "{0}^T {0} = 1"),
    "normalised": ("needs-normalised", "the entries of {0} sum to 1", "{0} sums to one"),
    "binary": ("needs-binary", "{0} is 0 or 1", "{0} \\in \\{{0, 1\\}}"),
    "signs": ("needs-binary", "{0} is -1 or 1", "{0} \\in \\{{-1, 1\\}}"),
    "positive": ("needs-positive", "{0} is positive", "{0} > 0"),
    "independent": ("needs-independent", "{all} are independent", "{all} are independent"),
    "implied": ("needs-independent", "the event that comes or goes is implied by the others", ""),
    "irrelevant": ("needs-independent", "the conditions that come or go make no difference", ""),
}
_RIVALS = {"symmetric": ("orthonormal",), "binary": ("positive",), "signs": ("positive",)}


@dataclass(frozen=True)
class Condition:
    trait: str
    keys: tuple[Key, ...]
    # The text says otherwise, or says that the symbols are arbitrary.
    denied: bool
    # The text gives the symbols some other property of that kind.
    is_unlikely: bool = False

    def spelled(self, part: int) -> str:
        names = [name.rstrip("^") + ("", "_i", "_{ij}", "_{ijk}")[min(count, 3)] for name, count in self.keys]
        if part == 2 and re.search(" is | are | sums ", _CONDITIONS[self.trait][2]):
            names = [f"${name}$" for name in names]
        elif part == 1:
            names = [f"`{name}`" for name in names]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
        template = _CONDITIONS[self.trait][part]
        if "{0}" in template:
            return (" and " if part == 1 else ", ").join(template.format(name) for name in names)
        return template.format(
            all=listed if names[1:] or not names else f"the {listed}" if part == 1 else listed
        )

    @property
    def code(self) -> str:
        return _CONDITIONS[self.trait][0]

    @property
    def message(self) -> str:
        return f"holds only if {self.spelled(1)}"

    @property
    def declaration(self) -> str | None:
        return self.spelled(2) or None


def condition(trait: str, keys: tuple[Key, ...], facts: Facts) -> Condition:
    denials = (
        (f"not {trait}", "arbitrary") if trait not in ("independent", "irrelevant") else ("not independent",)
    )
    denied = any(facts.has(key, denial) for key in keys for denial in denials)
    # "Any constant" is rarely meant to take in a negative one.
    denied &= not (trait == "positive" and all(facts.has(key, "constant") for key in keys))
    denied |= trait == "positive" and any((facts.bounds.get(key, (0,))[0] or 0) < 0 for key in keys)
    denied |= trait == "symmetric" and any(_is_oblong(key, facts) for key in keys)
    # Whoever says that it is orthogonal, or positive, would have said this too.
    rivals = _RIVALS.get(trait, ())
    return Condition(trait, keys, denied, any(facts.has(key, rival) for key in keys for rival in rivals))


def _is_oblong(key: Key, facts: Facts) -> bool:
    """The text gives its rows and its columns different sizes."""
    shape = facts.shapes.get(as_stated(key))
    return shape is not None and None not in (shape.rows, shape.columns) and shape.rows is not shape.columns


def rescue(task: Task, failures: list[Attempt], facts: Facts) -> Condition | None:
    for failure in failures:
        if failure.posed is None:
            continue
        for trait, keys in _candidates(failure):
            plan = replace(failure.plan, supposed=tuple((key, trait) for key in keys or [("", 0)]))
            tried = attempt(task, replace(failure, plan=plan), failure.posed.kinds)
            if tried and tried.status is Status.HOLDS:
                return condition(trait, keys, facts)
    return None


def positivity(task: Task, partial: Attempt, facts: Facts) -> Condition:
    assert partial.posed is not None
    keys = _keys(partial.posed.claim)
    for key in keys:
        tried = attempt(task, replace(partial, plan=replace(partial.plan, supposed=((key, "positive"),))))
        if tried and tried.status is Status.HOLDS:
            return condition("positive", (key,), facts)
    return condition("positive", tuple(keys), facts)


def _keys(claim: Claim) -> list[Key]:
    free = set().union(*(term.free for term in claim.terms))
    variables = [
        part for part in find("variable", *claim.terms) if "size" not in part.tags and part.name in free
    ]
    return list(
        dict.fromkeys((part.name, len(part.indices)) for part in variables if not is_internal(part.name))
    )


def _candidates(failure: Attempt) -> Iterator[tuple[str, tuple[Key, ...]]]:
    assert failure.posed is not None
    claim, kinds = failure.posed.claim, failure.posed.kinds
    keys, ops = _keys(claim), claim.left.ops | claim.right.ops
    square = {
        (v.name, len(v.indices)) for v in find("variable", *claim.terms) if v.args[0] is v.args[1] is not ONE
    }
    matrices = tuple(key for key in keys if kinds.get(key) is Kind.MATRIX)
    squares = tuple(key for key in matrices if key in square)
    yield from (("symmetric", (key,)) for key in squares[:4])
    if len(squares) > 1:
        yield "symmetric", squares
        if "transpose" not in ops:
            yield "diagonal", squares
    bases = tuple(
        key
        for key in keys
        if (letter(key[0]) in "UVQRuvq" or len(keys) < 3)
        and (key in matrices or key[1] and kinds.get(key) is Kind.COLUMN)
    )
    yield from (("orthonormal", (key,)) for key in bases[:3])
    if len(bases) > 1:
        yield "orthonormal", bases
    yield from (
        ("unit", (key,))
        for key in keys
        if letter(key[0]) in "uvwq" and kinds.get(key) in (Kind.COLUMN, Kind.ROW)
    )
    weights = ("w", "p", "q", "r", "t", "y", "z", "P", "\\pi", "\\alpha", "\\gamma", "\\theta", "\\mu")
    if "sum" in ops and claim.relation[0] not in "<>":
        yield from (
            ("normalised", (key,))
            for key in keys
            if key[1] and letter(key[0]) in weights and key not in matrices
        )
    labels = [
        key
        for key in keys
        if (letter(key[0]) in "yz" or letter(key[0]) == "t" and "integral" not in ops and "expect" not in ops)
        and kinds.get(key, Kind.SCALAR) is Kind.SCALAR
    ]
    if any(
        part.op == "indicator" or part.op == "apply" and part.name in ("log", "exp", "sigmoid")
        for part in walk(claim.left, claim.right)
    ):
        yield from ((trait, (key,)) for key in labels[:2] for trait in ("binary", "signs"))
    if not ops.isdisjoint({"expect", "probability"}):
        question = failure.asked.question
        cells = {part.name for part in find("cell", claim.left, claim.right)}
        random = [
            part
            for part in find("symbol", question.left, question.right)
            if f"~{part.name.lower()}" in cells or f"~{letter(part.name).lower()}" in cells
        ]
        owners = tuple(dict.fromkeys((part.name, len(part.args)) for part in random))
        if "probability" in ops:
            yield "irrelevant", owners
            yield "implied", ()
        if not any(part.args[1].args for part in find("probability", claim.left, claim.right)):
            yield "independent", owners
