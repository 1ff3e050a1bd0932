"""What limits, series and integrals share: their bodies, their infinite ends, and when they have settled."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from flint import arb

from checker.numeric.frame import Frame
from checker.operators.values import Unusable, Value, entrywise, is_matrix
from checker.terms.term import Term

if TYPE_CHECKING:
    from checker.numeric.evaluator import Evaluator


class Diverges(Unusable):
    """It has no value at all, and not merely none that could be computed. The message says what."""

    def __init__(self, message: str, sign: int = 0) -> None:
        super().__init__(message)
        # Of the infinity that it tends to, if it surely does.
        self.sign = sign


def common_sign(values: Sequence[Value]) -> int:
    signs = {0 if is_matrix(value) else (value > 0) - (value < 0) for value in values}
    return signs.pop() if len(signs) == 1 else 0


def body_of(
    evaluator: "Evaluator", term: Term, frame: Frame, body: Term | None = None
) -> Callable[[Value], Value]:
    """A binder's body, or a part of it, as a function of the bound variable."""
    place, part = evaluator.place(term.args[0], frame), body or term.args[2]
    return lambda value: evaluator.value(part, frame.binding(place, value))


def infinite(value: Value) -> int:
    """The sign of an infinite value, and 0 for a finite one."""
    if is_matrix(value):
        raise Unusable
    if value.is_finite():
        return 0
    if value.mid().is_nan() or value.mid().is_finite():
        raise Unusable
    return 1 if value.mid() > 0 else -1


def end_value(evaluator: "Evaluator", term: Term, frame: Frame) -> Value:
    """Ball arithmetic loses the sign of infinity in sums, so an infinite end is worked out by hand."""
    if "infinity" in term.ops and term.op in ("neg", "add", "mul", "div"):
        far = next(arg for arg in term.args if "infinity" in arg.ops)
        sign = infinite(end_value(evaluator, far, frame)) * (-1 if term.op == "neg" else 1)
        for other in term.args if term.op in ("mul", "div") else ():
            factor = evaluator.value(other, frame)
            sign *= -1 if other is not far and not infinite(factor) and factor < 0 else 1
        if sign and (term.op != "div" or far is term.args[0]):
            return arb.pos_inf() if sign > 0 else arb.neg_inf()
    return evaluator.value(term, frame)


def trusted(estimate: Value, error: Value) -> Value:
    """Where its parts cancel, the error is no longer small beside the result, so the ball must show it."""
    return entrywise(lambda entry: entry.mid() + arb(0, error * (abs(entry.mid()) < 1e8 * error)), estimate)
