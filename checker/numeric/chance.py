"""Probabilities and expectations in one random joint distribution.

The joint is a mixture: given a hidden class, each variable has its own random law. That makes every
marginal a short sum, whatever the number of variables, and leaves no two of them independent by accident.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric import cubature
from checker.numeric.frame import Frame, Place
from checker.numeric.instance import Instance, inputs_of
from checker.operators.values import OverLimit, Unusable, Value, as_matrix, entries, plus
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator, Rule

MAX_OUTCOMES = 1024


@dataclass(slots=True)
class Variable:
    place: Place
    support: list[Value]
    tags: frozenset[str]


Assignment = dict[Place, tuple[Variable, Value]]


@dataclass(slots=True)
class World:
    """One outcome of an expectation. A variable that it lacks is noted in `met`, to be enumerated next."""

    values: Assignment
    met: list[Variable]


def _variable(evaluator: "Evaluator", cell: Term, frame: Frame) -> Variable:
    indices = tuple([evaluator.count(index, frame) for index in cell.args[1:]]) if len(cell.args) > 1 else ()
    return Variable((cell.name, indices), evaluator.value(cell.args[0], frame), cell.tags)


def _assigned(evaluator: "Evaluator", items: Sequence[Term], frame: Frame, into: Assignment) -> bool:
    """False if some variable is given two different values."""
    possible = True
    for item in items:
        if item.op == "each":
            place = evaluator.place(item.args[0], frame)
            for value in evaluator.value(item.args[1], frame):
                possible &= _assigned(evaluator, item.args[2:], frame.counting(place, value), into)
        elif item.op == "takes":
            variable, value = _variable(evaluator, item.args[0], frame), evaluator.value(item.args[1], frame)
            earlier = into.setdefault(variable.place, (variable, value))[1]
            possible &= earlier is value or as_matrix(earlier).overlaps(as_matrix(value))
    return possible


@dataclass(slots=True, eq=False)
class _Setting:
    """A law's parameters. An instance has one object for equal ones, which is then their key."""

    parameters: list[Value]
    # By law and by the identity of a value: the value, kept alive, and its weight.
    weights: dict[tuple[object, int], tuple[Value, Value]] = field(default_factory=dict)
    # By law and by the identity of a support: the support, kept alive, each value's chance, and their scale.
    tables: dict[tuple[object, int], tuple[list[Value], dict[int, Value], Value]] = field(
        default_factory=dict
    )


def _setting(instance: Instance, values: list[Value]) -> _Setting:
    """Balls have no exact equality, so their midpoints stand for them."""
    items = entries(values)
    key = ("#setting", *[entry.mid().man_exp() if entry.is_finite() else None for entry in items])
    setting: _Setting | None = instance.drawn.get(key)
    if setting is None:
        setting = instance.drawn[key] = _Setting(items)
    return setting


def _weight(instance: Instance, key: tuple[object, ...], value: Value, setting: _Setting) -> Value:
    known = setting.weights.get((key, id(value)))
    if known is None:
        # Some instances have rare outcomes, which are far out once a variable is scaled to a stated variance.
        sharpness = 14 if instance.number % 4 == 3 else 3
        weight = (sharpness * instance.smooth(key, inputs_of([value, *setting.parameters]))).exp()
        known = setting.weights[key, id(value)] = value, weight
    return known[1]


def _law(
    evaluator: "Evaluator",
    key: tuple[object, ...],
    support: list[Value],
    value: Value,
    setting: _Setting,
) -> Value:
    instance = evaluator.instance
    table = setting.tables.get((key, id(support)))
    if table is None:
        evaluator.budget.left -= 3 * len(support)
        weights = [_weight(instance, key, point, setting) for point in support]
        total = sum(weights, arb(0))
        chances = {id(point): weight / total for point, weight in zip(support, weights, strict=True)}
        table = setting.tables[key, id(support)] = (support, chances, total)
    chance = table[1].get(id(value))
    if chance is None:
        evaluator.budget.left -= 3
        return _weight(instance, key, value, setting) / table[2]
    return chance


_CLASSES = [arb(0), arb(1)]


def _joint(
    evaluator: "Evaluator", model: str, assignment: Assignment, parameters: list[Value], causes: list[Value]
) -> Value:
    if assignment and not any(variable.tags for variable, _ in assignment.values()):
        return _mixed(evaluator, model, assignment, parameters)
    groups: list[tuple[set[str], Assignment]] = []
    for place, (variable, value) in assignment.items():
        hidden, members = set(_hidden(variable)), {place: (variable, value)}
        for group in [group for group in groups if not hidden.isdisjoint(group[0]) or not hidden | group[0]]:
            groups.remove(group)
            hidden, members = hidden | group[0], group[1] | members
        groups.append((hidden, members))
    total = arb(1)
    for hidden, members in groups:
        total *= _linked(evaluator, model, members, sorted(hidden), parameters, causes)
    return total


def _mixed(evaluator: "Evaluator", model: str, assignment: Assignment, parameters: list[Value]) -> Value:
    """The usual case of `_linked`, in which all share one hidden class."""
    evaluator.budget.left -= 2 * len(assignment)
    setting, total = _setting(evaluator.instance, parameters), arb(0)
    for which, hidden in enumerate(_CLASSES):
        chance = _law(evaluator, (model, ""), _CLASSES, hidden, setting)
        for place, (variable, value) in assignment.items():
            chance = chance * _law(evaluator, (model, place, which), variable.support, value, setting)
        total += chance
    return total


def _linked(
    evaluator: "Evaluator",
    model: str,
    assignment: Assignment,
    names: list[str],
    parameters: list[Value],
    causes: list[Value],
) -> Value:
    """The probability of variables that share the hidden classes `names`."""
    if len(names) > 6:
        raise OverLimit("a variable may depend on more than 5 that are independent")
    evaluator.budget.left -= len(assignment) << len(names)
    shared = _setting(evaluator.instance, parameters)
    caused = (
        _setting(evaluator.instance, parameters + causes)
        if any("alone" in v.tags for v, _ in assignment.values())
        else shared
    )
    factors = [
        (
            variable.place[0] if "identical" in variable.tags else variable.place,
            [names.index(name) for name in _hidden(variable)],
            (variable.support, value, caused if "alone" in variable.tags else shared),
        )
        for variable, value in assignment.values()
    ]
    priors = [
        [_law(evaluator, (model, name.split("@")[0]), _CLASSES, which, shared) for which in _CLASSES]
        for name in names
    ]
    total = arb(0)
    for classes in product((0, 1), repeat=len(names)):
        chance = arb(1)
        for prior, which in zip(priors, classes, strict=True):
            chance *= prior[which]
        for owner, parents, law in factors:
            chance *= _law(evaluator, (model, owner, *[classes[at] for at in parents]), *law)
        total += chance
    return total


def _hidden(variable: Variable) -> list[str]:
    """The hidden classes that its law depends on."""
    if not variable.tags:
        return [""]
    if "alone" in variable.tags:
        return [f"pair@{variable.place[1]}"] if "paired" in variable.tags else []
    if "root" in variable.tags:
        return [variable.place[0]]
    part = next((tag for tag in variable.tags if tag.startswith("part:")), "")
    return [part, *sorted(tag[3:] for tag in variable.tags if tag.startswith("on:"))]


def _causes(given: Assignment) -> list[Value]:
    """Members of an independent family still depend on whatever they are all conditioned on."""
    return [given[place][1] for place in sorted(given) if given[place][0].tags.isdisjoint(("alone", "apart"))]


def _probability(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    given: Assignment = {}
    if not _assigned(evaluator, term.args[1].args, frame, given):
        raise Unusable
    both = dict(given)
    if not _assigned(evaluator, term.args[0].args, frame, both):
        return arb(0)
    parameters = [evaluator.value(arg, frame) for arg in term.args[2:]]

    is_plain = not any(variable.tags for variable, _ in both.values())

    def joint(assignment: Assignment) -> Value:
        return _joint(evaluator, term.name, assignment, parameters, [] if is_plain else _causes(assignment))

    if is_plain or not any("alone" in variable.tags for variable, _ in given.values()):
        return joint(both) / joint(given)
    # A sample that is given is evidence about what it depends on.
    unknown = [v for place, (v, _) in both.items() if place not in given and "alone" not in v.tags]
    evidence = arb(0)
    for count, values in enumerate(product(*(variable.support for variable in unknown))):
        if count >= MAX_OUTCOMES:
            raise OverLimit(f"a joint distribution has more than {MAX_OUTCOMES} outcomes")
        evidence += joint(given | {v.place: (v, value) for v, value in zip(unknown, values, strict=True)})
    return joint(both) / evidence


def _outcome(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    if term.args[1:]:
        return cubature.noise(evaluator, term, frame)
    variable, world = _variable(evaluator, term.args[0], frame), frame.worlds.get(term.name)
    if not isinstance(world, World) or not variable.support:
        raise Unusable
    if variable.place not in world.values:
        world.met.append(variable)
        world.values[variable.place] = (variable, variable.support[0])
    return world.values[variable.place][1]


def _expect(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    body, condition, *cells = term.args
    if cubature.is_over_noise(term):
        return cubature.mean(evaluator, term, frame)
    names, given = frozenset(cell.name for cell in cells), Assignment()
    if not _assigned(evaluator, condition.args, frame, given):
        raise Unusable
    tests = [test for test in condition.args if test.op not in ("takes", "each")]
    met: list[Variable] = []
    while True:
        variables, total, mass = list(met), arb(0), arb(0)
        for count, values in enumerate(product(*(variable.support for variable in variables))):
            if count >= MAX_OUTCOMES:
                raise OverLimit(f"a joint distribution has more than {MAX_OUTCOMES} outcomes")
            world = World(
                given | {v.place: (v, value) for v, value in zip(variables, values, strict=True)}, met
            )
            inner = frame.within(names, world)
            value = evaluator.value(body, inner)
            happens = all([evaluator.value(test, inner) for test in tests])  # noqa: C419 - each must be met
            if len(met) > len(variables):
                break
            if happens:
                chance = _joint(evaluator, "p", world.values, [], _causes(given))
                total, mass = plus(total, value * chance), mass + chance
        else:
            return total / mass


RULES: dict[str, "Rule"] = {"probability": _probability, "outcome": _outcome, "expect": _expect}
