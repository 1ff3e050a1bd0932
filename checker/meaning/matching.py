"""Finding the definition that a term is a use of."""

from collections.abc import Iterator
from itertools import islice
from math import inf

from checker.context.facts import Definition, Facts, Role, index_of, key_of
from checker.meaning.reading.numerals import constant
from checker.terms.names import is_capital, letter
from checker.terms.term import Term, find, integer, offset_form, shifted, walk

Bindings = dict[Term, Term]
# With another function, `y = f(x)` is as often a model that the data `y_i` only come near.
_ACTIVATIONS = ("sigmoid", "tanh", "relu", "softplus")
_MAX_STEPS = 8
# In displays. Later on, `\theta_1` is as likely an entry as the first step.
_RECURRENCE_LASTS = 4


def definitions_for(term: Term, facts: Facts) -> Iterator[tuple[Definition, Bindings]]:
    """Newest first."""
    found = facts.matches.get(term)
    if found is None:
        found = facts.matches[term] = list(_matches(term, facts))
    return iter(found)


def may_unfold(term: Term, facts: Facts) -> bool:
    answer = facts.unfoldable.get(term)
    if answer is None:
        answer = facts.unfoldable[term] = (
            term.op == "symbol"
            and facts.defines(term.name)
            or any(definitions_for(term, facts))
            or any(may_unfold(arg, facts) for arg in term.args)
        )
    return answer


def _matches(term: Term, facts: Facts) -> Iterator[tuple[Definition, Bindings]]:
    for definition in reversed(facts.definitions.get(index_of(term), ())):
        bindings: Bindings = {}
        if term.op == "probability":
            fits = _match_probability(definition.head, term, bindings) and not _is_for_all(
                definition, bindings
            )
        else:
            fits = _match(definition.head, term, definition.parameters, bindings)
        if fits and not _is_out_of_range(definition, bindings, facts):
            yield definition, bindings
    if term.op == "symbol":
        yield from _recurrences(term, facts)
        yield from _entrywise(term, facts)
        # `\ell` for `\ell(\theta)`.
        for definition in reversed(facts.definitions.get(("call", term.name + "_" * len(term.args)), ())):
            if all(
                argument.op == "symbol" or argument.op == "power" and argument.args[1].free
                for argument in definition.head.args
            ):
                yield definition, dict(zip(definition.head.args, term.args, strict=False))
    elif term.op == "call" and all(argument.op == "symbol" for argument in term.args):
        # `L(w)` for `L`.
        for definition in reversed(facts.definitions.get(("symbol", term.name), ())):
            if not definition.head.args and definition.role is Role.DEFINITION:
                yield definition, {}


def _is_out_of_range(definition: Definition, bindings: Bindings, facts: Facts) -> bool:
    """`f(x) = x` for `x > 0` does not say what `f(-3)` is."""
    for parameter, argument in bindings.items():
        bounds = facts.bounds.get(key_of(parameter))
        if bounds and facts.distance(bounds[2]) == facts.distance(definition.origin):
            (low, high), (least, most) = _extremes(parameter, facts), _extremes(argument, facts)
            if most < low or least > high or least < most and (most == low or least == high):
                return True
    return False


def is_for_some(definition: Definition, facts: Facts) -> bool:
    """It was stated for some of its indices only, as `a_{ij} = 0` is for `i \\ne j`."""
    age, indices = facts.distance(definition.origin), definition.head.args
    return definition.head.op == "symbol" and any(
        facts.distance(origin) == age and test.args[0] in indices
        for test, origin in facts.restrictions
        if test.args[1] in indices or test.name in ("!=", ">")
    )


def _extremes(term: Term, facts: Facts) -> tuple[float, float]:
    """The least and the most that it can be, as far as stated bounds show."""
    if (value := constant(term)) is not None:
        return float(value), float(value)
    if term.op == "symbol" and (bounds := facts.bounds.get(key_of(term))):
        low, high, _ = bounds
        return -inf if low is None else float(low), inf if high is None else float(high)
    if term.op not in ("add", "neg"):
        return -inf, inf
    least, most = map(sum, zip(*(_extremes(part, facts) for part in term.args), strict=True))
    return (-most, -least) if term.op == "neg" else (least, most)


def _is_for_all(definition: Definition, bindings: Bindings) -> bool:
    """`p(y) = \\prod_i p(y_i)` is about the whole sample, and does not say what one `p(y_i)` is."""
    members = {new.name for old, new in bindings.items() if new.op == "symbol" and new.args and not old.args}
    return any(part.name in members and part.args for part in find("symbol", definition.versions[0].written))


def is_unrolled(term: Term, facts: Facts) -> bool:
    """Whether it is a numbered member of a sequence that only a recurrence defines."""
    return any(is_step(*found) for found in islice(definitions_for(term, facts), 1))


def is_step(definition: Definition, bindings: Bindings) -> bool:
    """Whether the use is one step of a recurrence, which may lead to the step before."""
    return bool(bindings) and not definition.parameters and definition.head.op == "symbol"


def _recurrences(term: Term, facts: Facts) -> Iterator[tuple[Definition, Bindings]]:
    """`z_2` by `z_{k+1} = F z_k`, as long as no index falls below 0."""
    place = integer(term.args[0]) if len(term.args) == 1 else None
    if place is None or not 0 < place <= _MAX_STEPS:
        return
    for known in reversed(facts.definitions.get(index_of(term), ())):
        body, origin = known.versions[0].written, known.origin
        is_near = origin.section == facts.section and facts.distance(origin) <= _RECURRENCE_LASTS
        if known.parameters or len(known.head.args) != 1 or not is_near:
            continue
        counter, shift = offset_form(known.head.args[0])
        members = [part for part in find("symbol", body) if part.name == term.name]
        earlier = [offset_form(part.args[0]) for part in members if len(part.args) == 1]
        goes_back = all(base is counter and shift - place <= own < shift for base, own in earlier)
        has_begun = place - shift >= (facts.bounds.get((counter.name, 0), (0,))[0] or 0)
        if counter.op == "symbol" and earlier and len(earlier) == len(members) and goes_back and has_begun:
            yield known, {counter: shifted(term.args[0], -shift)}


def _entrywise(term: Term, facts: Facts) -> Iterator[tuple[Definition, Bindings]]:
    """`y_i` by `y = \\tanh(z)`, whether the index is that of an entry or of a sample."""
    if len(term.args) != 1 or term.args[0].op != "symbol":
        return
    for known in reversed(facts.definitions.get(index_of(term), ())):
        body = known.versions[0].written
        inner = body.args[0] if body.op == "apply" and body.name in _ACTIVATIONS else body
        is_plain = inner is not body and inner.op == "symbol" and not inner.args and not known.head.args
        if is_plain and len(known.versions) == 1 and known.role is Role.DEFINITION:
            yield known, {inner: inner.with_args(term.args)}


def _match(pattern: Term, term: Term, parameters: tuple[Term, ...], bindings: Bindings) -> bool:
    base, shift = offset_form(pattern)
    if base in parameters and (not shift or integer(term) is not None or offset_form(term)[0].op == "symbol"):
        value = shifted(term, -shift) if shift else term
        return bindings.setdefault(base, value) is value
    if (pattern.op, pattern.name, len(pattern.args)) != (term.op, term.name, len(term.args)):
        return False
    if term.op == "mul" and term.tags and pattern.tags and term.tags != pattern.tags:
        # A dot product is no cross product.
        return False
    return all(
        _match(one, other, parameters, bindings) for one, other in zip(pattern.args, term.args, strict=True)
    )


def _label(item: Term) -> str:
    """Which variable an item of `p(...)` is about, whatever its accents and indices."""
    if item.op != "takes":
        return next((letter(part.name) for part in walk(item) if part.op == "symbol"), "")
    value = item.args[1]
    return letter(item.args[0].name[1:]) + "!" * (value.op == "symbol" and is_capital(value.name))


def _match_probability(pattern: Term, term: Term, bindings: Bindings) -> bool:
    """Parameters may be left out, and may stand before or after the semicolon."""
    if len(pattern.args[0].args) != len(term.args[0].args):
        return False
    parameters = tuple(part for part in walk(pattern) if part.op == "symbol" and not part.args)

    def labelled(items: tuple[Term, ...]) -> dict[str, list[Term]]:
        groups: dict[str, list[Term]] = {}
        for item in items:
            groups.setdefault(_label(item), []).append(item.args[1] if item.op == "takes" else item)
        return groups

    outcomes, found = labelled(pattern.args[0].args), labelled(term.args[0].args)
    if outcomes.keys() != found.keys():
        return False
    conditions, given = labelled(pattern.args[1].args), labelled(term.args[1].args)
    optional, passed = labelled(pattern.args[2:]), labelled(term.args[2:])
    if not conditions.keys() <= (given | passed).keys() or not given.keys() <= (conditions | optional).keys():
        return False
    for wanted, offered in ((outcomes, found), (conditions | optional, given | passed)):
        for label in wanted.keys() & offered.keys():
            if len(wanted[label]) != len(offered[label]):
                return False
            # `p(y \mid \sigma^2)` conditions on the same `\sigma` as `p(y \mid \sigma)`.
            pairs = [
                (one, other.args[0] if one.op == "symbol" and other.args[:1] == (one,) else other)
                for one, other in zip(wanted[label], offered[label], strict=True)
            ]
            if not all(_match(one, other, parameters, bindings) for one, other in pairs):
                return False
    return True
