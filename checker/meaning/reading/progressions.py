"""The rule behind a run of terms: which of its numbers and indices move, and by how much."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from checker.meaning.reading.folding import folded, ratio
from checker.terms.term import ONE, Term, add, find, integer, make, mul, neg, number

# A whole-number combination of terms. `ONE` carries its constant.
Affine = dict[Term, int]
Path = tuple[int, ...]

_COUNTING_LETTERS = frozenset([*"ijklmnpqrdCDKLMNT", "\\ell"])
_MAX_RULES = 250
_MAX_SLOTS = 24


def combined(*parts: tuple[int, Affine]) -> Affine:
    total: Affine = {}
    for scale, part in parts:
        for atom, factor in part.items():
            total[atom] = total.get(atom, 0) + scale * factor
    return {atom: factor for atom, factor in total.items() if factor}


def affine(term: Term) -> Affine:
    if (value := integer(term)) is not None:
        return combined((value, {ONE: 1}))
    if term.op in ("add", "neg"):
        return combined(*((1 if term.op == "add" else -1, affine(arg)) for arg in term.args))
    if term.op == "mul" and len(term.args) == 2 and (scale := integer(term.args[0])) is not None:
        return combined((scale, affine(term.args[1])))
    return {term: 1}


def constant(form: Affine) -> int | None:
    return form.get(ONE, 0) if set(form) <= {ONE} else None


def term_of(form: Affine) -> Term:
    terms = [
        atom if factor == 1 else neg(atom) if factor == -1 else mul(number(factor), atom)
        for atom, factor in sorted(form.items(), key=lambda item: item[1] < 0)
        if atom is not ONE
    ]
    return add(*terms, *([number(form[ONE])] if form.get(ONE) else []))


@dataclass(frozen=True)
class Slot:
    """A part of a term that could count."""

    path: Path
    value: Term
    # "index", "exponent" or "factor".
    role: str


def slots_of(term: Term, path: Path = (), role: str = "factor") -> list[Slot]:
    atoms = [atom for atom in affine(term) if atom is not ONE]
    is_plain = all(atom.op == "symbol" and not atom.args for atom in atoms)
    counts = term.op == "add" or all(atom.name in _COUNTING_LETTERS for atom in atoms)
    is_rounded = role == "exponent" and all(atom.name in ("floor", "ceil") for atom in atoms)
    is_size = role == "index" and all(atom.op == "symbol" and atom.name in "nNm" for atom in atoms)
    if is_plain and (counts or role != "factor") or is_rounded or is_size:
        return [Slot(path, term, role)]
    indexed = term.op in ("symbol", "cell", "range", "call", "entry", "takes")
    roles = (
        ["factor", "exponent"] if term.op == "power" else ["index" if indexed else "factor"] * len(term.args)
    )
    return [slot for at, arg in enumerate(term.args) for slot in slots_of(arg, (*path, at), roles[at])]


@lru_cache(maxsize=256)
def _counts_in(term: Term) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(slot.value for slot in slots_of(term)))


def _replaced(term: Term, path: Path, new: Term) -> Term:
    if not path:
        return new
    at = path[0]
    return term.with_args([*term.args[:at], _replaced(term.args[at], path[1:], new), *term.args[at + 1 :]])


def skeleton(term: Term) -> Term:
    for slot in slots_of(term):
        term = _replaced(term, slot.path, ONE)
    return term


@dataclass(frozen=True)
class Progression:
    """Its term number 0 is `anchor`. Each step moves some slots, and multiplies by `factor`."""

    anchor: Term
    slopes: tuple[tuple[Slot, int], ...]
    factor: Fraction = Fraction(1)

    def at(self, position: Affine) -> Term:
        term = self.anchor
        for slot, slope in self.slopes:
            term = _replaced(term, slot.path, term_of(combined((1, affine(slot.value)), (slope, position))))
        if self.factor == 1:
            return term
        return mul(make("power", number(self.factor), term_of(position)), term)

    def gives(self, position: Affine, term: Term) -> bool:
        return folded(self.at(position)) == folded(term)

    def run(self, terms: Sequence[Term], start: Affine, step: int) -> int:
        """How many of `terms` in a row it gives, from one step past `start`."""
        places = (combined((1, start), (step * (at + 1), {ONE: 1})) for at in range(len(terms)))
        fits = (self.gives(place, term) for place, term in zip(places, terms, strict=True))
        return next((at for at, fit in enumerate(fits) if not fit), len(terms))

    def position_of(self, term: Term, direction: int) -> Affine | None:
        """Where it gives `term`, on one side of the anchor."""
        values = [*map(affine, _counts_in(term)), *({ONE: small} for small in range(6))]
        places = [{ONE: direction * steps} for steps in range(1, 65)] if not self.slopes else []
        for slot, slope in self.slopes[:1]:
            for value in values:
                distance = combined((1, value), (-1, affine(slot.value)))
                if all(factor % slope == 0 for factor in distance.values()):
                    places.append({atom: factor // slope for atom, factor in distance.items()})
        for place in places:
            growing = [factor for atom, factor in place.items() if atom is not ONE] or place.values()
            if any(direction * factor > 0 for factor in growing) and self.gives(place, term):
                return place
        return None


def _with_first_powers(term: Term, other: Term) -> Term:
    """`a^2 b` as `a^2 b^1`, where the other term raises `b`."""
    raised = {part.args[0] for part in find("power", other)}
    if term.op != "mul":
        return term
    return mul(*(make("power", factor, ONE) if factor in raised else factor for factor in term.args))


def progressions(
    anchor: Term, neighbours: Sequence[Term], far: Term | None, step: int
) -> Iterator[Progression]:
    """The rules through `anchor`, simplest first. `neighbours` lie one, two, ... times `step` from it."""
    anchor = _with_first_powers(anchor, far) if far else anchor
    slots = slots_of(anchor)
    if len(slots) > _MAX_SLOTS:
        return
    twin = next((one for one in (*neighbours[:1], far) if one and skeleton(one) is skeleton(anchor)), None)
    partners = [slot.value for slot in slots_of(twin)] if twin else [None] * len(slots)
    groups: dict[tuple[Term, str, Term | None], list[Slot]] = {}
    for slot, partner in zip(slots, partners, strict=True):
        if partner is not slot.value:
            groups.setdefault((slot.value, slot.role, partner), []).append(slot)
    nearby = [affine(slot.value) for one in neighbours[:1] for slot in slots_of(one)]
    choices = []
    for value, _, partner in groups:
        gaps = [constant(combined((step, other), (-step, affine(value)))) for other in nearby]
        slopes = [1, -1, *(gap for gap in gaps if gap), *([2] if neighbours else [])]
        slopes += [abs(factor) for atom, factor in affine(value).items() if atom is not ONE]
        choices.append(list(dict.fromkeys(slopes if partner else [0, *slopes])))
    for chosen in islice(product(*choices), _MAX_RULES):
        pairs = zip(groups.values(), chosen, strict=True)
        rule = Progression(anchor, tuple((slot, slope) for group, slope in pairs for slot in group if slope))
        if rule.slopes:
            yield rule
        scale = ratio(folded(neighbours[0]), folded(rule.at({ONE: step}))) if neighbours else None
        if scale and scale != 1:
            yield Progression(anchor, rule.slopes, scale**step)
    if twin and neighbours and (scale := ratio(folded(neighbours[0]), folded(anchor))) and scale != 1:
        yield Progression(anchor, (), scale**step)
