"""Every named distribution is complete, and its formulas agree with its density."""

from dataclasses import replace
from math import comb

import pytest

from checker.context.facts import Facts
from checker.meaning.plan import Plan
from checker.meaning.posing import Question, Setting, pose
from checker.meaning.reading.distributions import Instance, formula
from checker.meaning.reading.families import BY_NAME, DISTRIBUTIONS, Domain
from checker.numeric.trials import Bench, Status
from checker.numeric.values import high_precision
from checker.terms.term import ONE, add, make, mul, number, sub, symbol

# For a first and for a second parameter, large enough that every moment exists.
EXAMPLES = {
    Domain.REAL: ("1/2", "2"),
    Domain.POSITIVE: ("9", "3/4"),
    Domain.CHANCE: ("2/5", "2/5"),
    Domain.COUNT: ("3", "3"),
    Domain.WHOLE: ("2", "7"),
    Domain.SPREAD: ("3/2", "3/2"),
    Domain.CHANCES: ("(1/3, 2/3)", "(1/3, 2/3)"),
    Domain.WEIGHTS: ("(2, 7/2)", "(2, 7/2)"),
}
X = symbol("x")
INSTANCES = {
    f"{known.name} {word}".strip(): (known, form)
    for known in DISTRIBUTIONS
    for word, form in known.forms.items() or [("", None)]
}


def example(known, form=None):
    values = tuple(formula(EXAMPLES[domain][at]) for at, domain in enumerate(known.parameters.values()))
    return Instance(known, values, form) if form else Instance(known, values)


def equal(left, right):
    with high_precision():
        posed = pose(Question(left, "=", right), Setting(Facts()), Plan(explicit=True))
        return Bench().test(posed.claim, 10**7).status is Status.HOLDS


def mean(law, body, end=None):
    """Of `body(x)`, up to `end`. A vector has two entries, and the first fixes the second."""
    if law.support is None:
        size = law.values[0] if law.values[1:] else ONE
        point = make("tuple", X, sub(size, X))
        is_continuous = Domain.WEIGHTS in law.distribution.parameters.values()
        pieces = [make("interval" if is_continuous else "range", number(0), size)]
    elif law.support.op == "interval" and end is None and "neg" in law.support.args[0].ops:
        # A density may have a corner at its centre.
        centre = law.cumulants[0]
        point, pieces = (
            X,
            [make("interval", law.support.args[0], centre), make("interval", centre, law.support.args[1])],
        )
    else:
        point, pieces = X, [law.support.with_args([law.support.args[0], end or law.support.args[1]])]
    weighted = mul(law.density_on_support(point), body(point))
    return add(
        *(make("integral" if piece.op == "interval" else "sum", X, piece, weighted) for piece in pieces)
    )


def moments_agree(law):
    if law.support is None:
        centre, variance = law.cumulants
        spread = mean(law, lambda x: make("outer", sub(x, centre), sub(x, centre)))
        return equal(mean(law, lambda x: x), centre) and equal(spread, variance)
    moments = [ONE]
    for k in range(1, len(law.cumulants) + 1):
        parts = (
            mul(number(comb(k - 1, j - 1)), law.cumulants[j - 1], moments[k - j]) for j in range(1, k + 1)
        )
        moments.append(add(*parts))
    return all(
        equal(add(ONE, mean(law, lambda x, k=k: make("power", x, number(k)))), add(ONE, moments[k]))
        for k in range(1, len(moments))
    )


@pytest.mark.parametrize("known", DISTRIBUTIONS, ids=BY_NAME)
def test_an_entry_is_complete(known):
    assert known.spellings
    assert known.density or known.name == "normal"
    assert len(known.cumulants) in (2, 4)
    assert known.support or {Domain.CHANCES, Domain.WEIGHTS} & set(known.parameters.values())
    assert len(known.forms) != 1
    assert known.forms or not known.undecided
    for latex in (known.density, known.cumulative, *known.cumulants, *known.support[1:]):
        assert not latex or formula(latex).free <= {*known.parameters, "x"}


def test_no_two_entries_share_a_name_and_a_number_of_parameters():
    keys = [
        (name, len(known.parameters))
        for known in DISTRIBUTIONS
        for name in (*known.spellings, *known.loosely)
    ]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(("known", "form"), INSTANCES.values(), ids=INSTANCES)
def test_the_formulas_agree_with_the_density(known, form):
    law = example(known, form)
    assert equal(mean(law, lambda x: ONE), ONE)
    assert moments_agree(law)
    if known.cumulative:
        end = number(4) if law.support.op == "range" else formula("3/2")
        assert equal(mean(law, lambda x: ONE, end), law.cumulative_at(end))


@pytest.mark.parametrize("at", range(4))
def test_a_wrong_moment_is_noticed(at):
    known = BY_NAME["gamma"]
    cumulants = tuple(f"2 \\cdot {one}" if place == at else one for place, one in enumerate(known.cumulants))
    assert not moments_agree(example(replace(known, cumulants=cumulants)))
