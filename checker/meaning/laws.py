"""What a stated law or moment adds to the facts."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from checker.context.facts import Facts, Law, Origin, key_of
from checker.meaning.chance import customs
from checker.meaning.chance.lookup import Laws, slot_of
from checker.meaning.reading import brackets, distributions, expectations, probability
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.reading.distributions import Instance
from checker.meaning.reading.families import BY_NAME, Domain
from checker.meaning.reading.reader import Reader
from checker.meaning.reading.subjects import subjects_of
from checker.syntax.tree import Node, split
from checker.terms.names import is_bold, is_capital, is_internal
from checker.terms.substitution import substitute
from checker.terms.term import TRUE, TWO, ZERO, Term, find, make, sub, symbol

# Names for two moments and no distribution, with what they say of a family's members.
_SECOND_ORDER = {"wn": ("uncorrelated",), "iid": ("independent", "identical"), "": ()}
_TRAITS = {
    Domain.POSITIVE: ("positive",),
    Domain.WEIGHTS: ("positive",),
    Domain.COUNT: ("positive", "whole"),
    Domain.WHOLE: ("whole",),
    Domain.CHANCES: ("normalised",),
}


def state_moments(
    variable: Term,
    mean: Term | None,
    variance: Term | None,
    facts: Facts,
    origin: Origin,
    given: tuple[Term, ...] = (),
    is_normal: bool = False,
) -> None:
    """A named law stays, and the moments may tell which of its forms is meant."""
    slot = slot_of(variable, given)
    law = facts.laws.get(slot)
    if law is None or law.given != given or len(law.variable.args) != len(variable.args):
        law = Law(variable, origin, given=given)
    indices = dict(zip(variable.args, law.variable.args, strict=True))
    mean, variance = (moment and substitute(moment, indices) for moment in (mean, variance))
    if is_normal and mean and variance and not law.family:
        law = replace(law, family=Instance(BY_NAME["normal"], (mean, variance)).term)
    facts.laws[slot] = replace(law, origin=origin, mean=mean or law.mean, variance=variance or law.variance)


def learn_moment(left: Term, right: Term, facts: Facts, origin: Origin) -> None:
    body, condition = left.args[:2]
    pair = [side.args[0] for side in body.args] if body.op == "outer" else []
    is_square = body.op == "power" and body.args[1] is TWO
    variables = pair or [body.args[0] if is_square else body]
    conditions = _conditions(condition, variables[0])
    if (
        conditions is None
        or any(v.op != "symbol" or v.name in right.free for v in variables)
        or not right.ops.isdisjoint({"sum", "integral", "probability", "expect"})
    ):
        return
    variable, given, right = variables[0], tuple(conditions.values()), substitute(right, conditions)
    law = facts.laws.get(slot_of(variable, given))
    if law and law.family:
        return
    if pair and pair[0] is not pair[1]:
        _learn_covariance(pair, right, facts, origin) if not given else None
    elif pair:
        state_moments(variable, None, right, facts, origin, given)
    elif not is_square:
        state_moments(variable, right, None, facts, origin, given)
    elif law and law.mean and law.variable is variable:
        spread = right if law.mean is ZERO else sub(right, make("power", law.mean, TWO))
        state_moments(variable, None, spread, facts, origin, given)


def _conditions(event: Term, subject: Term) -> dict[Term, Term] | None:
    """Each value that is conditioned on, with the variable that takes it. None if any is no plain name."""
    found = {}
    for item in event.args:
        if item.op != "takes" or item.tags or item.args[1].op != "symbol":
            return None
        target, value = item.args
        name = value.name if probability.cell(value) is target else target.name[1:]
        # In `Y \mid X = x`, the variables are the capitals.
        is_value = is_capital(subject.name) and len(name) == 1
        found[value] = symbol(name.upper() if is_value else name, *target.args)
    return found


def _learn_covariance(pair: list[Term], value: Term, facts: Facts, origin: Origin) -> None:
    one, other = pair
    if any(index.free for index in (*one.args, *other.args)):
        return
    law = facts.laws.get(slot_of(one)) or Law(one, origin)
    kept = tuple(known for known in law.covariances if known[0] is not other)
    facts.laws[slot_of(one)] = replace(law, covariances=(*kept, (other, value)))


def learn_law(reader: Reader, left: Sequence[Node], right: Sequence[Node], origin: Origin) -> bool:
    facts = reader.facts
    variables, *conditions = split(left, "separator", "|")
    subjects = subjects_of(reader, variables) or _stacked(reader, variables)
    if not conditions and any(subject in find("symbol", *_parameters(reader, right)) for subject in subjects):
        # The `k` of `x \mid z = k \sim N(m_k, 1)`, cut off at the equals sign.
        return False
    for subject in subjects:
        facts.give(key_of(subject), "random", origin)
    event = probability.event(reader, conditions[0]) if conditions else TRUE
    known = _conditions(event, subjects[0]) if subjects else None
    if known is None:
        return bool(subjects)
    given = tuple(known.values())
    written, moments = distributions.law(reader, right), _moments(reader, right)
    instance = written and replace(written, written=tuple(substitute(one, known) for one in written.written))
    moments = moments and [substitute(one, known) for one in moments]
    is_joint = len(subjects) > 1 and len(variables) == 1
    if instance and is_joint and _learn_blocks(subjects, instance, facts, origin, given):
        return True
    for subject in subjects:
        law = Law(subject, origin, given=given)
        if written and instance and not is_joint:
            law = replace(law, family=instance.term)
            _learn_domains(instance, facts, origin)
            _name_density(subject, written, event, facts, origin)
            if not given and not subject.args:
                _name_functions(subject, facts, origin)
        elif moments and not is_joint:
            law = replace(law, mean=moments[0], variance=moments[1])
            for trait in _SECOND_ORDER[right[0].text.lower() if right[1:] else ""]:
                facts.give(key_of(subject), trait, origin)
        elif not is_joint:
            law = replace(law, family=_unnamed(reader, right, subject))
        facts.laws[slot_of(subject, given)] = law
    return True


def _parameters(reader: Reader, nodes: Sequence[Node]) -> tuple[Term, ...]:
    instance = distributions.law(reader, nodes)
    return instance.written if instance else ()


def _stacked(reader: Reader, nodes: Sequence[Node]) -> tuple[Term, ...]:
    """The symbols of a column, or of `(X, Y)^T`."""
    whole = reader.expression(nodes) if len(nodes) == 1 else ZERO
    parts = _items(whole)
    return tuple(parts) if all(part.op == "symbol" for part in parts) else ()


def _items(term: Term) -> list[Term]:
    term = term.args[0] if term.op == "transpose" and term.args[0].op in ("tuple", "row") else term
    if term.op not in ("column", "row", "tuple"):
        return [term]
    return [part.args[0] if part.op == "row" and len(part.args) == 1 else part for part in term.args]


def _moments(reader: Reader, nodes: Sequence[Node]) -> list[Term] | None:
    """Those of `WN(0, v)` or of a bare `(m, v)`."""
    *name, group = nodes
    if len(name) > 1 or name and name[0].text.lower() not in _SECOND_ORDER or not group.is_("group", "("):
        return None
    moments = brackets.listed(reader, group.children)
    return moments if len(moments) == 2 else None


def _unnamed(reader: Reader, nodes: Sequence[Node], subject: Term) -> Term | None:
    """The density that `x_i \\sim q` draws from."""
    try:
        weight = expectations.weight_of(reader, nodes, [Node("symbol", subject.name.rstrip("^"), 0, 0)])
    except Unreadable:
        return None
    return weight and make("law", weight)


def _learn_blocks(
    subjects: Sequence[Term], instance: Instance, facts: Facts, origin: Origin, given: tuple[Term, ...]
) -> bool:
    """A normal law of a stack, whose covariance is written block by block."""
    if instance.distribution.name != "normal":
        return False
    mean, covariance = instance.written
    means = [ZERO] * len(subjects) if mean is ZERO or mean.op == "zeros" else _items(mean)
    rows = [list(row.args) for row in covariance.args] if covariance.op == "column" else []
    if {len(means), len(rows), *map(len, rows)} != {len(subjects)}:
        return False
    for before, at in combinations(range(len(subjects)), 2):
        above, below = rows[before][at], rows[at][before]
        is_named = below.op == "symbol" and below not in find("symbol", above)
        for block in (block for block in (above, below) if block.op == "symbol" and not block.args):
            facts.give(key_of(block), "not symmetric", origin)
        if above.op == "symbol" and above.args and is_named:
            # Its family holds the variances too, and so is taken to be symmetric.
            rows[before][at] = symbol(f"#C{before}{at}")
            facts.name(above, rows[before][at], origin)
        if is_named:
            rows[at][before] = make("transpose", rows[before][at])
            facts.name(below, rows[at][before], origin)
    for at, subject in enumerate(subjects):
        own = Instance(BY_NAME["normal"], (means[at], rows[at][at]))
        others = tuple(pair for pair in zip(subjects, rows[at], strict=True) if pair[0] is not subject)
        facts.laws[slot_of(subject, given)] = Law(subject, origin, None, None, own.term, given, others)
        _learn_domains(own, facts, origin)
    return True


def _learn_domains(instance: Instance, facts: Facts, origin: Origin) -> None:
    for domain, value in zip(instance.distribution.parameters.values(), instance.written, strict=True):
        if value.op != "symbol" or key_of(value) in facts.bounds:
            continue
        if domain is Domain.CHANCE:
            facts.bounds[key_of(value)] = (Fraction(0), Fraction(1), origin)
        for trait in _TRAITS.get(domain, ()):
            facts.give(key_of(value), trait, origin)
        if domain is Domain.SPREAD and is_capital(value.name):
            facts.give(key_of(value), "definite", origin)


def _name_density(subject: Term, instance: Instance, given: Term, facts: Facts, origin: Origin) -> None:
    """Where the form is open, a density that the text goes on to write is what settles it."""
    if instance.is_open(facts) and instance.distribution.name != "normal":
        return
    if instance.distribution.name == "categorical" and not is_bold(subject.name):
        # Its value may be an index, and no one-hot vector.
        return
    instance = instance.settled(facts, lambda doubt, default: default)
    conditions = find("symbol", given)
    parameters = [
        part
        for part in find("symbol", *instance.written)
        if not is_internal(part.name) and part not in conditions
    ]
    lowered = [symbol(subject.name.lower(), *subject.args)] if is_capital(subject.name) else []
    for value in (subject, *lowered):
        outcome = make("and", make("takes", probability.cell(subject), value))
        facts.name(
            make("probability", outcome, given, *parameters, name="p"), instance.density_at(value), origin
        )


def _name_functions(subject: Term, facts: Facts, origin: Origin) -> None:
    """With these known, `F_X(x) = ...` is a claim and no definition."""
    for head, point in (("F", subject.name.lower()), ("M", "t")):
        call = make("call", symbol(point), name=f"{head}_{{{subject.name}}}")
        if meaning := customs.named_function(call):
            facts.name(call, meaning, origin)


def is_determined(term: Term, facts: Facts) -> bool:
    """Whether it is a mean or a chance that a named law fixes, so that no equation can define it."""
    if term.op not in ("expect", "probability"):
        return False
    laws = Laws(facts, lambda doubt, default: default)
    taken = [laws.with_cell(one.name, one.args) for one in find("cell", term.args[0])]
    known = [laws.of(use) for use in (*find("symbol", term.args[0]), *filter(None, taken))]
    is_bare = term.op == "expect" or not taken
    return any(law and law.instance and (is_bare or not law.instance.is_open(facts)) for law in known) and (
        term.args[1] is TRUE
    )


def law_claims(reader: Reader, left: Sequence[Node], right: Sequence[Node]) -> list[tuple[Term, Term]]:
    """What `left \\sim right` claims of the mean and of the variance. Raises `Unreadable`.

    Check them before the law is learnt. They are necessary for it, and do not show it.
    """
    variable, *conditions = split(left, "separator", "|")
    instance = distributions.law(reader, right)
    moments = instance.settled(reader.facts, reader.decide).cumulants if instance else _moments(reader, right)
    if not moments or len(subjects_of(reader, variable)) > 1:
        return []
    value = reader.expression(variable)
    given = probability.event(reader, conditions[0]) if conditions else TRUE
    mean = make("expect", value, given)
    centred = sub(value, mean)
    return [(mean, moments[0]), (make("expect", make("outer", centred, centred), given), moments[1])]
