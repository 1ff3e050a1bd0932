"""The shape and the properties that each symbol of a claim was given."""

from checker.explaining.notation import MEASURE, bracketed, shown_name
from checker.properties import PROPERTIES
from checker.properties.tags import RANGES, STRUCTURES, limiting, range_of
from checker.terms.claim import Claim
from checker.terms.names import NOISE_MARK
from checker.terms.term import BINDERS, ONE, Term, walk

_PROPERTIES = {
    **{name: PROPERTIES[name].described or name for name in (*RANGES, *STRUCTURES)},
    "alone": "independent",
    "root": "independent",
    "identical": "identically distributed",
}


def symbols_of(claim: Claim) -> dict[str, str]:
    parts = list(walk(*claim.terms))
    free = frozenset().union(*(term.free for term in claim.terms))
    bound = {part.args[0].name for part in parts if part.op in BINDERS} - free
    averaged = {part.name for part in parts if part.op == "outcome"}
    found: dict[str, str] = {}
    for part in parts:
        is_mere_label = part.op == "cell" and not part.tags and part.name not in averaged
        if part.name not in bound and not is_mere_label and (described := _described(part)):
            found.setdefault(*described)
    return found


def _described(part: Term) -> tuple[str, str] | None:
    name = shown_name(part.name)
    if part.op == "variable" and "size" in part.tags:
        unnamed = " that the text does not name" if part.name.startswith("#") else ""
        return _family(name, part.indices), f"a size{unnamed}"
    if part.op == "variable":
        return _family(name, part.indices), _with_properties(_shape(*part.args[:2]), part.tags)
    if part.name == MEASURE:
        return f"{name}()", "any positive weights: the integral is taken as a weighted sum"
    if part.op == "function":
        return f"{name}()", _with_properties(
            f"any smooth function, giving {_shape(*part.args[:2])}", part.tags
        )
    if part.op == "pick":
        return _family(name, part.args[1:]), _one_of(part.args[0])
    if part.op == "cell" and part.args and NOISE_MARK in part.name:
        variable = name.split(NOISE_MARK)[0]
        return f"random {_family(name, part.args[1:])}", f"{variable} less its mean, with the stated moments"
    if part.op == "cell" and part.args:
        return f"random {_family(name, part.args[1:])}", _with_properties(_one_of(part.args[0]), part.tags)
    return None


def _family(name: str, indices: tuple[Term, ...]) -> str:
    return f"{name}[{', '.join('.' * len(indices))}]" if indices else name


def _one_of(domain: Term) -> str:
    if domain.op == "points":
        return f"{_shape(*domain.args)} from a finite set"
    return f"one of {bracketed(domain)}"


def _shape(rows: Term, columns: Term) -> str:
    if columns is ONE:
        return "a number" if rows is ONE else f"a column of length {bracketed(rows)}"
    if rows is ONE:
        return f"a row of length {bracketed(columns)}"
    return f"a matrix, {bracketed(rows)} by {bracketed(columns)}"


def _with_properties(text: str, tags: frozenset[str]) -> str:
    bounds = range_of(limiting(tags))
    low, high = bounds.low, bounds.high
    properties = [words for tag, words in _PROPERTIES.items() if tag in tags]
    if low or low is not None and "positive" not in tags:
        properties.append(f"{'above' if bounds.above_low else 'from'} {low}")
    if high is not None:
        properties.append(f"{'below' if bounds.below_high else 'up to'} {high}")
    return ", ".join([text, *properties])
