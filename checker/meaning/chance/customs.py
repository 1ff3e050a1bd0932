"""What notation about chance means where the text has not defined it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from checker.meaning.chance.lookup import Laws
from checker.meaning.chance.moments import covariance
from checker.meaning.chance.tails import own_density, with_tails
from checker.meaning.factors import factors_of
from checker.meaning.reading.expectations import AVERAGE, PATHS, outcome_variables, weighted
from checker.meaning.reading.probability import cell
from checker.terms.names import is_capital, letter, stem, unbolded
from checker.terms.substitution import substitute
from checker.terms.term import (
    BINDERS,
    NOTHING,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    apply,
    find,
    integer,
    make,
    mul,
    rewrite,
    sub,
    symbol,
    walk,
)

_VARIABLE = r"([A-Za-z]|\\mathbf\{[A-Za-z]\})"
_LABELLED = re.compile(rf"(.+?)_\{{{_VARIABLE}(?:([+-]?){_VARIABLE})?\}}")
_DATA = ("D", "\\mathcal{D}")


def _mean(term: Term) -> Term:
    return make("expect", term, TRUE)


def _deviation(variable: Term) -> Term:
    return apply("sqrt", covariance(variable, variable, _mean))


def _chance(test: Term) -> Term:
    return make("probability", make("and", test), TRUE, name="p")


# By their letter, functions of a variable and a point, as in `F_X(x)`.
FUNCTIONS: dict[str, Callable[[Term, Term], Term]] = {
    "F": lambda variable, at: _chance(make("compare", variable, at, name="<=")),
    "M": lambda variable, at: make("expect", apply("exp", mul(at, variable)), TRUE),
    "G": lambda variable, at: make("expect", make("power", at, variable), TRUE),
    "K": lambda variable, at: apply("log", FUNCTIONS["M"](variable, at)),
}
# By their letter and the number of variables, as in `\mu_X`.
_MOMENTS: dict[tuple[str, int], Callable[..., Term]] = {
    ("\\mu", 1): _mean,
    ("\\sigma", 1): _deviation,
    ("\\Sigma", 1): lambda one: covariance(one, one, _mean),
    ("\\sigma", 2): lambda one, other: covariance(one, other, _mean),
    ("\\Sigma", 2): lambda one, other: covariance(one, other, _mean),
    ("\\rho", 2): lambda one, other: make(
        "div", covariance(one, other, _mean), mul(_deviation(one), _deviation(other))
    ),
}


def spelled_out(terms: Sequence[Term], laws: Laws) -> list[Term]:
    result = list(terms)
    for custom in (
        _labelled,
        _sample_means,
        _tables,
        _densities,
        _paths,
        _outcome_sums,
        _whole_samples,
        with_tails,
    ):
        result = custom(result, laws)
    return result


def _label(term: Term) -> tuple[str, list[Term], str]:
    """The letter of `M_{X+Y}`, its variables, and the sign between them."""
    found = _LABELLED.fullmatch(term.name)
    if not found:
        return "", [], ""
    return unbolded(found[1]), [symbol(name) for name in (found[2], found[4]) if name], found[3] or ""


def named_function(call: Term) -> Term | None:
    """What `F_X(x)` or `M_X(t)` usually means."""
    head, variables, sign = _label(call)
    if head not in FUNCTIONS or len(call.args) != 1 or not all(v.name in "NSTUVWXYZ" for v in variables):
        return None
    joined = sub(*variables) if sign == "-" else add(*variables) if sign else mul(*variables)
    return FUNCTIONS[head](joined, call.args[0])


def _labelled(terms: list[Term], laws: Laws) -> list[Term]:
    """Functions such as `F_X(x)`; and `\\mu_X` or `\\sigma_{XY}` beside an expectation of those variables."""
    facts = laws.facts
    averaged = {name for part in find("expect", *terms) for name in part.free}
    stated = [part for law in facts.laws.values() for part in (law.mean, law.variance, law.family) if part]
    parameters = {name for part in stated for name in part.free}

    def rule(term: Term) -> Term | None:
        if term.op not in ("call", "symbol"):
            return None
        head, variables, sign = _label(term)
        if term.op == "call":
            is_own = facts.defines(term.name, "call") and not (variables and laws.of(variables[0]))
            return None if is_own else named_function(term.with_args(rewrite(arg, rule) for arg in term.args))
        moment = _MOMENTS.get((head, len(variables)))
        if not moment or sign or term.args or term.name in parameters or facts.defines(term.name):
            return None
        return moment(*variables) if averaged >= {variable.name for variable in variables} else None

    return [rewrite(term, rule) for term in terms]


def _sample_means(terms: list[Term], laws: Laws) -> list[Term]:
    """`\\bar X` is the mean of the `X_i` that the text calls a sample."""
    facts, counter = laws.facts, symbol("#member")
    sizes = [symbol(name) for name in "nN" if any(name in term.free for term in terms)] or [symbol("n")]

    def rule(term: Term) -> Term | None:
        name = term.name.removeprefix("\\bar{").removesuffix("}")
        if (
            term.op != "symbol"
            or f"\\bar{{{name}}}" != term.name
            or term.args[1:]
            or facts.defines(term.name)
        ):
            return None
        if not facts.has((name, 1), "identical") or not (term.args or len(sizes) == 1):
            return None
        (size,) = term.args or sizes
        total = make("sum", counter, make("range", ONE, size), symbol(name, counter))
        return make("named", make("div", total, size), *term.args, name=term.name)

    is_random = any("expect" in term.ops or "probability" in term.ops for term in terms)
    return [rewrite(term, rule) for term in terms] if is_random else terms


def _tables(terms: list[Term], laws: Laws) -> list[Term]:
    """The mean of a variable whose values are listed, each with its chance."""
    tables: dict[Term, dict[Term, tuple[Term, Term]]] = {}
    for known in laws.facts.definitions.get(("probability", "p"), ()):
        outcome, *rest = known.head.args
        item = outcome.args[0]
        if rest == [TRUE] and len(outcome.args) == 1 and item.op == "takes" and not item.args[1].free:
            tables.setdefault(item.args[0], {})[item.args[1]] = known.head, known.versions[-1].written
    tables = {one: rows for one, rows in tables.items() if _adds_to_one([row[1] for row in rows.values()])}

    def rule(term: Term) -> Term | None:
        if term.op != "expect" or term.args[1:] != (TRUE,):
            return None
        body = rewrite(term.args[0], rule)
        uses = [part for part in find("symbol", body) if is_capital(part.name)]
        if len(uses) != 1 or "expect" in body.ops or cell(uses[0]) not in tables or laws.of(uses[0]):
            return term.with_args([body, TRUE])
        rows = tables[cell(uses[0])]
        return add(*(mul(chance, substitute(body, {uses[0]: value})) for value, (chance, _) in rows.items()))

    return [rewrite(term, rule) for term in terms] if tables else terms


def _adds_to_one(chances: list[Term]) -> bool:
    """Whether they do, as figures or as `p` and `1 - p`."""
    parts: Counter[Term] = Counter()
    total = Fraction(0)
    pending = [(1, chance) for chance in chances]
    while pending:
        sign, term = pending.pop()
        if term.op in ("add", "neg"):
            pending += [(-sign if term.op == "neg" else sign, arg) for arg in term.args]
        elif term.op == "number":
            total += sign * Fraction(term.name)
        elif term.op == "div" and all(integer(arg) for arg in term.args):
            total += sign * Fraction(int(term.args[0].name), int(term.args[1].name))
        else:
            parts[term] += sign
    return total == 1 and not any(parts.values())


def _densities(terms: list[Term], laws: Laws) -> list[Term]:
    """An `f(x)` that is summed or integrated beside a mean or a chance of `X` is the density of `X`."""
    averages = [*find("expect", *terms), *find("probability", *terms)]
    variables = {stem(name) for part in averages for name in part.free if is_capital(name)}
    inside = {part.name for part in find("call", *averages)}

    def density(call: Term) -> Term:
        items = (make("takes", cell(value), value) for value in call.args)
        return make("probability", make("and", *items), TRUE, name="p")

    weights = {
        factor: density(factor)
        for total in (*find("integral", *terms), *find("sum", *terms))
        for factor in factors_of(total.args[2])
        if factor.op == "call"
        and factor.name == "f"
        and "f" not in inside
        and total.args[0] in factor.args
        and not any(part.op == "probability" for part in factors_of(total.args[2]))
        and all(arg.op == "symbol" and not arg.args and arg.name in variables for arg in factor.args)
    }
    return [rewrite(term, weights.get) for term in terms] if weights else terms


def _paths(terms: list[Term], laws: Laws) -> list[Term]:
    """A path that is drawn from `\\pi_\\theta` has the chance `P(\\tau \\mid \\theta)`."""
    chances = find("probability", *terms)

    def parameters(chance: Term) -> list[Term]:
        return [*(item.args[-1] for item in chance.args[1].args), *chance.args[2:]]

    written = {
        drawn: chance
        for drawn in chances
        for chance in (chances if drawn.name == PATHS else ())
        if chance.name == "p" and chance.args[0] is drawn.args[0] and parameters(chance) == parameters(drawn)
    }
    return [rewrite(term, written.get) for term in terms] if written else terms


def _outcome_sums(terms: list[Term], laws: Laws) -> list[Term]:
    """Beside `\\sum_s X(s) P(s)`, a random variable is a function of the outcome `s`."""
    total = next((part for part in find("sum", *terms) if not part.tags and own_density(part)), None)
    weight = total and own_density(total)
    if total is None or weight is None or weight.args[1:] != (TRUE,) or total.args[1] is not NOTHING:
        return terms
    point = total.args[0]
    applied = {
        symbol(call.name): call
        for call in find("call", *terms)
        if call.args == (point,) and is_capital(call.name)
    }

    def rule(term: Term) -> Term | None:
        if term.op != "expect" or term.args[1:] != (TRUE,) or point.name in term.free:
            return None
        body = rewrite(term.args[0], rule)
        names = [part for part in find("symbol", body) if is_capital(part.name)]
        if not names or any(name not in applied for name in names) or "expect" in body.ops:
            return term
        return total.with_args([point, NOTHING, mul(weight, rewrite(body, applied.get))])

    return [rewrite(term, rule) for term in terms] if applied else terms


def _members(term: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each index and range under which the probability of one member of a family stands, with that member."""
    for total in (part for part in walk(term) if part.op in ("sum", "product") and not part.tags):
        for part in find("probability", total.args[2]):
            for item in part.args[0].args:
                value = item.args[1] if item.op == "takes" else ZERO
                if value.op == "symbol" and value.args == total.args[:1]:
                    yield total.args[0], total.args[1], value


def _whole_samples(terms: list[Term], laws: Laws) -> list[Term]:
    """`p(X)` or `p(D)` beside a product of the `p(x_i)` is the probability of them all."""
    members = list(dict.fromkeys(member for term in terms for member in _members(term)))
    if not members:
        return terms

    def listed(item: Term) -> list[Term]:
        value = item.args[1] if item.op == "takes" else ZERO
        if value.op != "symbol" or value.args:
            return [item]
        own = [m for m in members if stem(m[2].name) == stem(value.name) or unbolded(value.name) in _DATA]
        is_whole = value.name not in {m[2].name for m in own} or unbolded(value.name) != value.name
        if not own or len({m[2].name for m in own}) < len(own) or not (is_whole or is_capital(value.name)):
            return [item]
        return [make("each", index, span, make("takes", cell(member), member)) for index, span, member in own]

    def rule(term: Term) -> Term | None:
        if term.op != "probability":
            return None
        events = [
            make("and", *(new for item in event.args for new in listed(item))) for event in term.args[:2]
        ]
        return term.with_args([*events, *term.args[2:]])

    return [rewrite(term, rule) for term in terms]


def sampled(terms: Sequence[Term], laws: Laws) -> list[Term]:
    """In a `sampled` term, what is summed over the samples is replaced by its mean."""
    if not any("sampled" in term.ops for term in terms):
        return list(terms)

    def rule(term: Term) -> Term | None:
        if term.op != "sampled":
            return None
        estimate, target = term.args
        return rewrite(estimate, lambda part: _by_its_mean(part, target, laws))

    return [rewrite(term, rule) for term in terms]


def _by_its_mean(total: Term, target: Term, laws: Laws) -> Term | None:
    if total.op != "sum" or total.tags:
        return None
    index, span, body = total.args
    drawn = {stem(name): name for part in _averages_in(target) for name in _drawn(part)}
    samples = [part for part in find("symbol", body) if index in part.args and stem(part.name) in drawn]
    if not samples:
        return None
    plain = {
        part: symbol(drawn[stem(part.name)], *(i for i in part.args if i is not index)) for part in samples
    }
    cells = {cell(old): cell(new) for old, new in plain.items()}
    body = rewrite(body, (plain | cells).get)
    stated = next((law.family for part in samples if (law := laws.stated(part)) and law.family), None)
    own = next(iter(_averages_in(target)))
    if stated and not stated.name and len(plain) == 1:
        (variable,) = outcome_variables(stated.args[0])
        mean = weighted(rewrite(stated.args[0], {variable: plain[samples[0]]}.get), body)
    elif stated and stated.name and len(plain) == 1 and (known := laws.of(samples[0])) and known.instance:
        variable = plain[samples[0]]
        mean = weighted(make("density", variable, known.instance.density_at(variable)), body)
    elif own.op == "expect":
        mean = own.with_args([body, *own.args[1:]])
    else:
        weight = own_density(own) or factors_of(own.args[2])[0]
        mean = own.with_args([*own.args[:2], mul(weight, body)])
    return total.with_args([index, span, mean])


def _averages_in(term: Term) -> list[Term]:
    return [
        part
        for part in walk(term)
        if part.op == "expect"
        or part.op in ("sum", "integral")
        and (part.tags == AVERAGE or own_density(part))
    ]


def _drawn(average: Term) -> list[str]:
    if average.op in BINDERS:
        return [average.args[0].name]
    named = [variable.name for variable in average.args[2:]]
    return named or [
        part.name for part in find("symbol", average.args[0]) if letter(part.name) not in "ijkmnN"
    ]


def as_estimate(before: Term, after: Term) -> tuple[Term, Term] | None:
    """The two sides of `mean \\approx average over samples`, with the average taken by its expectation."""
    for target, estimate in ((before, after), (after, before)):
        if _averages_in(target) and "sum" in estimate.ops and not _averages_in(estimate):
            marked = make("sampled", estimate, target)
            return (before, marked) if estimate is after else (marked, after)
    return None
