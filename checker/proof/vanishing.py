"""Showing that a normal form is zero, where it is not plainly so."""

from collections.abc import Iterator
from functools import partial

from checker.proof import domains
from checker.proof.binding import fresh, opened, substitute
from checker.proof.elementary import exp
from checker.proof.matrices import as_array, position
from checker.proof.moves import Move
from checker.proof.polynomial import ONE, ZERO, Atom, Poly, constant, inner_atoms, total
from checker.proof.rational import cleared, modulus, quotient
from checker.proof.rewriting import rewritten
from checker.proof.signs import POSITIVE, sign
from checker.proof.sums import solved, summed
from checker.proof.workspace import GiveUp, attempt, note

_DEPTH = 6
_OPERATIONS = 25_000


def vanishes(value: Poly, depth: int = _DEPTH) -> bool:
    """True only if it is zero wherever it is defined."""
    if not value:
        return True
    value = rewritten(value)
    if not value or not cleared(value):
        return True
    for move, parts in _reductions(value) if depth else ():
        if attempt(_OPERATIONS, partial(_all_vanish, parts, depth - 1)):
            note(move)
            return True
    return False


def _all_vanish(values: Iterator[Poly], depth: int) -> bool:
    return all(vanishes(value, depth) for value in values)


def _reductions(value: Poly) -> Iterator[tuple[Move, Iterator[Poly]]]:
    """Each gives values that are all zero only if this one is."""
    inside = inner_atoms(value)
    if (merged := _with_equal_exponents_merged(value)) != value:
        yield Move.EXPONENTIAL, iter([merged])
        return
    if inverse := next((part for part in value.atoms if _outer_index(part)), None):
        yield Move.MULTIPLY, _times_matrix(value, inverse)
    if finite := next((part for part in inside if part.free <= value.free and _options(part)), None):
        yield Move.CASES, _cases(value, finite)
        return
    for domain in _awkward_domains(value)[:2]:
        yield Move.TERMWISE, _summand(value, domain)


def _outer_index(part: Atom) -> Atom | None:
    """An index of an inverse matrix that stands for every row, or every column."""
    if part.kind != "inverse" or part.args[0].free:
        return None
    side = part.args[0].only.bound[0].domain
    return next((i.only for i in position(part) if i.free == {i.atom} and i.only.domain is side), None)


def _times_matrix(value: Poly, inverse: Atom) -> Iterator[Poly]:
    index, matrix = _outer_index(inverse), as_array(inverse.args[0].only)
    assert index is not None
    matrix = matrix if position(inverse)[0].atom is index else matrix.transposed
    product = summed([index], matrix.at(fresh(index.domain).poly, index.poly) * value)
    if inverse.args[0].only in inner_atoms(product := rewritten(product)):
        raise GiveUp("the inverse does not cancel")
    yield product


def _options(part: Atom) -> list[Poly] | None:
    if part.kind == "variable" and part.args[:2] != (ONE, ONE):
        return None
    if "binary" in part.tags or "signs" in part.tags:
        return [ONE, ZERO if "binary" in part.tags else -ONE]
    return domains.members(part.domain) if part.kind in ("pick", "dummy") else None


def _cases(value: Poly, part: Atom) -> Iterator[Poly]:
    for option in _options(part) or ():
        case = substitute(value, {part: option})
        if part.kind == "delta" and option:
            unknowns = (a for a in part.args[0].atoms if a.kind in ("dummy", "pick", "variable", "entry"))
            roots = ({a: root} for a in unknowns if (root := solved(part.args[0], a)) is not None)
            case = substitute(case, next(roots, {}))
        if part.kind == "step":
            case = _without_bars(case, part.args[0] if option else -part.args[0])
        yield case


def _without_bars(value: Poly, nonnegative: Poly) -> Poly:
    bars = modulus(nonnegative)
    for part in bars.atoms:
        if part.kind == "abs" and bars.terms.keys() == part.poly.terms.keys():
            return substitute(value, {part: quotient(nonnegative, total(map(constant, bars.terms.values())))})
    return value


def _with_equal_exponents_merged(value: Poly) -> Poly:
    """Exponents that are equal as fractions need not be equal term by term."""
    if not any(part.kind == "exp" and "group" in part.kinds for part in value.atoms):
        return value
    seen: list[Poly] = []
    terms = []
    for term, size in value.terms.items():
        exponent = total(part.args[0] * power for part, power in term if part.kind == "exp")
        same = next((other for other in seen if not cleared(other - exponent)), None)
        seen += [exponent] * (same is None)
        rest = Poly({tuple(factor for factor in term if factor[0].kind != "exp"): size})
        terms.append(rest * exp(exponent if same is None else same))
    return total(terms)


def _awkward(part: Atom) -> list[Atom]:
    """The dummies of a sum on which a fraction or a case depends: linearity alone cannot settle those."""
    inner = [a for a in inner_atoms(part.args[0]) if a.kind in ("group", "sum") or a.reducible]
    below = [a for term in part.args[0].terms for a, power in term if power < 0]
    return [dummy for dummy in part.bound if any(dummy in a.free for a in inner + below)]


def _awkward_domains(value: Poly) -> list[Atom]:
    return list(dict.fromkeys(d.domain for part in value.atoms if part.kind == "sum" for d in _awkward(part)))


def _summand(value: Poly, domain: Atom) -> Iterator[Poly]:
    """Something whose sum over the domain is the value."""
    index, terms = fresh(domain), []
    for term, size in value.terms.items():
        options = [
            (dummy not in _awkward(part), -len(part.args[0].atoms), part.rank, at, part)
            for part, power in term
            if part.kind == "sum" and power >= 1
            for at, dummy in enumerate(part.bound)
            if dummy.domain is domain
        ]
        if options:
            *_, at, part = min(options, key=lambda option: option[:4])
            dummies, (body,) = opened(part)
            inner = summed(dummies[:at] + dummies[at + 1 :], substitute(body, {dummies[at]: index.poly}))
            terms.append(Poly({term: size}) * part**-1 * inner)
        elif sign(domains.count(domain)) == POSITIVE:
            terms.append(quotient(Poly({term: size}), domains.count(domain)))
        else:
            raise GiveUp("a sum may be empty")
    yield total(terms)
