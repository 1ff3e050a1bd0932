import pytest
from flint import arb

from checker.numeric.chance import Variable, _linked, _mixed
from checker.numeric.evaluator import Budget, Evaluator
from checker.numeric.instance import TAME, Instance
from checker.numeric.values import high_precision

SUPPORT = [arb(1), arb(2), arb(5)]


@pytest.mark.parametrize("parameters", [[], [arb(3)]])
@pytest.mark.parametrize("values", [[SUPPORT[0]], SUPPORT[1:], [*SUPPORT, arb(7)]])
@pytest.mark.parametrize("number", [0, 3])
def test_the_short_sum_for_one_hidden_class_is_the_general_one(number, values, parameters):
    variables = [Variable(("x", (at,)), SUPPORT, frozenset()) for at in range(len(values))]
    assignment = {one.place: (one, value) for one, value in zip(variables, values, strict=True)}
    first, second = (Evaluator(Instance(number, TAME), Budget(1000)) for _ in range(2))
    with high_precision():
        short = _mixed(first, "p", assignment, parameters)
        general = _linked(second, "p", assignment, [""], parameters, [])
        assert short > 1e-30
        assert abs(short - general) < 1e-100
    assert first.budget.left == second.budget.left
