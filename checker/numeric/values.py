"""The precision of balls, and their powers."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from flint import arb, ctx

from checker.operators.values import (
    OverLimit,
    Unusable,
    Value,
    whole,
)

PRECISION = 384
TOO_EXTREME = "a number is above 10^70 or below 10^-70"


class _SharedPrecision:
    """python-flint has one precision for all threads: the first to come sets it, the last puts it back."""

    def __init__(self) -> None:
        self.lock, self.users, self.earlier = Lock(), 0, 0

    @contextmanager
    def held(self) -> Iterator[None]:
        with self.lock:
            if not self.users:
                self.earlier = ctx.prec
            self.users += 1
            ctx.prec = PRECISION
        try:
            yield
        finally:
            with self.lock:
                self.users -= 1
                if not self.users:
                    ctx.prec = self.earlier


high_precision = _SharedPrecision().held


def power(base: Value, exponent: Value) -> Value:
    if (
        not base > 0
        and exponent.is_exact()
        and exponent.is_integer()
        and 0 <= exponent <= 64
        and base.contains(0)
    ):
        # `**` gives NaN for a ball round zero.
        result = arb(1)
        for _ in range(whole(exponent)):
            result *= base
        return result
    if abs(exponent) > 1e25:
        raise OverLimit(TOO_EXTREME) if base.is_integer() and base > 1 else Unusable
    return base**exponent
