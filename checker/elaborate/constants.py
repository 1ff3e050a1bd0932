"""What a constant, or the factor of `\\propto`, may not depend on."""

import re
from collections.abc import Iterator

from checker.context.facts import Facts, key_of
from checker.elaborate.asked import Asked
from checker.findings import Remark
from checker.meaning.posing import Question
from checker.terms.names import is_internal, letter
from checker.terms.substitution import substitute
from checker.terms.term import HALF, NOTHING, ZERO, Term, find, make, rewrite, summands, symbol, walk

ADDED_CONSTANT = Remark("loose-proportion", "the two sides differ by an added constant, not by a factor")
_DATA = frozenset("xyXYDt")
_UNSAID = "it holds as a function of one symbol, but nothing says which symbol varies"
_NOT_SAID_CONSTANT = "it holds up to a constant, but nothing says that `{}` stands for whatever is left out"
_ANTIDERIVATIVES = "the two sides differ by a constant, as two antiderivatives may"
Focus = tuple[str, ...]


def _indefinite(*terms: Term) -> list[Term]:
    return [
        part for part in find("integral", *terms) if part.args[1] is NOTHING and "probability" not in part.ops
    ]


def _lettered(*terms: Term) -> list[Term]:
    """The symbols whose letters are usual for a constant. One with a label, as `C_v` has, is a quantity."""
    lettered = (part for part in find("symbol", *terms) if letter(part.name) in ("C", "c", "K"))
    return [part for part in lettered if not re.search(r"_\{[A-Za-z]", part.name)]


def _added_constants(before: Term, after: Term) -> list[Term]:
    """A `C` that stands as a term of its own, and nowhere else."""
    terms = list(dict.fromkeys([*summands(after), *summands(before)]))
    return [
        term
        for term in _lettered(after, before)
        if term in terms and term is not after and (letter(term.name) == "C" or term.name not in before.free)
        if all(term not in walk(part) for part in terms if part is not term)
    ]


def _antiderivative(term: Term) -> Term | None:
    if term.op != "integral" or term.args[1] is not NOTHING:
        return None
    variable, dummy = term.args[0], symbol("#dummy")
    return make(
        "integral", dummy, make("interval", HALF, variable), substitute(term.args[2], {variable: dummy})
    )


def ask_up_to_constant(
    before: Term, relation: str, after: Term, head: Term | None, loose: bool, facts: Facts
) -> Iterator[Asked]:
    """`head` opens the chain. `loose`: an earlier link of it dropped a constant."""
    first = head or before
    constants, integrals = _added_constants(before, after), _indefinite(before, after)
    # A constant of integration absorbs a factor as well, wherever it stands.
    absorbs = [c for c in _lettered(before) if c.name not in first.free] if _indefinite(first) else []
    # After a substitution, the variable is the one that the other is defined by.
    integrals.sort(key=lambda integral: facts.defines(integral.args[0].name))
    substitutes = len({facts.defines(integral.args[0].name) for integral in integrals}) > 1
    for integral in (integrals or _indefinite(first))[:1]:
        variable = integral.args[0].name
        if absorbs or constants or substitutes or integrals and variable in before.free | after.free:
            bare = (substitute(side, dict.fromkeys(constants, ZERO)) for side in (before, after))
            left, right = (rewrite(side, _antiderivative) for side in bare)
            yield Asked(Question(left, "const", right, focus=(variable,)))
            if absorbs and not integrals:
                return
        elif first is integral and variable in before.free & after.free:
            yield Asked(Question(before, "const", after, focus=(variable,)), excuse=_ANTIDERIVATIVES)
    if first.op in ("derivative", "slope") or first.op == "limit":
        constants = []
    constants = [c for c in constants if not facts.defines(c.name)]
    adds = "constant" in before.ops | after.ops or bool(constants)
    if not (adds or loose or relation == "propto"):
        return
    doubt = (
        ""
        if _may_absorb(constants, first, after, facts) or loose
        else _NOT_SAID_CONSTANT.format(constants[0].name)
    )
    for focus, excuse in _foci(head, before, after, constants, facts):
        if adds:
            yield Asked(Question(before, "const", after, focus=focus), excuse=excuse or doubt)
        elif relation == "propto":
            yield Asked(Question(before, "propto", after, focus=focus), excuse=excuse)
            yield Asked(Question(before, "const", after, focus=focus), ADDED_CONSTANT, excuse)
        elif not excuse:
            for weaker in ("propto", "const"):
                question = Question(before, weaker, after, focus=focus)
                yield Asked(question, excuse="it holds only up to a constant")


def _may_absorb(constants: list[Term], first: Term, after: Term, facts: Facts) -> bool:
    """A small `c` is as likely to be a coefficient, unless the chain is about an objective or a density."""
    is_objective = not first.ops.isdisjoint({"call", "probability", "integral", "normal", "expect"})
    is_objective |= first.op == "symbol" or any(part.name == "log" for part in find("apply", first))
    named = (letter(c.name) == "C" or facts.has(key_of(c), "constant") for c in constants)
    return is_objective or not constants or "constant" in after.ops or any(named)


def _foci(
    head: Term | None, before: Term, after: Term, constants: list[Term], facts: Facts
) -> Iterator[tuple[Focus, str]]:
    """Sets of variables that the chain may be about, each with the excuse if it would not verify the step."""
    present = [part for part in find("symbol", before, after) if part.name in before.free | after.free]
    stated = tuple(dict.fromkeys(part.name for part in present if facts.has(key_of(part), "varies")))
    sure, doubtful = _arguments(head, before, after, stated)
    if not sure:
        shown = tuple(sorted(name for name in after.free if symbol(name) not in constants))
        sure, doubtful = [stated or shown], [] if stated else [(name,) for name in shown[:6]]
    yield from ((focus, "") for focus in sure)
    yield from ((focus, _UNSAID) for focus in doubtful if focus not in sure)


def _names(*terms: Term) -> Focus:
    values = [
        item.args[1] if item.op == "takes" else item.args[-1] if item.op == "each" else item for item in terms
    ]
    return tuple(dict.fromkeys(part.name for value in values for part in find("symbol", value)[:1]))


def _arguments(
    head: Term | None, before: Term, after: Term, stated: Focus
) -> tuple[list[Focus], list[Focus]]:
    """What the function that opens the chain is a function of. `stated`: what the text says varies."""
    for part in walk(*filter(None, (head, before))):
        if part.op == "probability":
            outcome, rest = _names(*part.args[0].args), _names(*part.args[1].args, *part.args[2:])
            if said := tuple(name for name in (*outcome, *rest) if name in stated):
                is_data = all(letter(name) in _DATA for name in outcome)
                return [said if is_data or set(said) & set(outcome) else outcome], []
            parameters = tuple(name for name in rest if letter(name) not in "xX")
            is_likelihood = parameters and all(letter(name) in _DATA for name in outcome)
            return [outcome, parameters] if is_likelihood else [outcome], []
        if part.op in ("normal", "derivative", "integral"):
            return [stated if part.op == "normal" and stated else _names(part.args[0])], []
        if part.op == "call" and part is not after and head is not None and part in walk(head):
            arguments = _names(*part.args[len(part.name) - len(part.name.rstrip("_")) :])
            if not arguments:
                continue
            return [stated or _varied(arguments)], [] if stated else [arguments[:1]]
    return [], []


def _varied(arguments: Focus) -> Focus:
    """Both of two parameters, but only the first of a parameter and data, or of a new value and an old."""
    first, *rest = arguments
    is_data = letter(first) in _DATA
    alike = (name for name in rest if (letter(name) in _DATA) == is_data and letter(name) != letter(first))
    numbered = (name for name in rest if letter(name) == letter(first) and name[-1] in "123")
    return (first, *(name for name in (*alike, *numbered) if not is_internal(name)))
