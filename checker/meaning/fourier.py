"""Which Fourier transform a text means: the sign and the unit of its frequency, and its factor."""

from collections.abc import Callable

from checker.context.facts import Facts
from checker.meaning.factors import factors_of
from checker.operators.complex_numbers import IMAGINARY
from checker.terms.names import letter
from checker.terms.term import INFINITY, NOTHING, ONE, PI, TWO, Term, apply, make, mul, neg, symbol

# By each name for a frequency, whether it usually counts cycles and not radians.
FREQUENCIES = {"\\omega": False, "\\xi": True, "\\nu": True, "k": False, "f": True}
_TURN = mul(TWO, PI)
_FACTORS = {"plain": ONE, "unitary": make("div", ONE, apply("sqrt", _TURN)), "mean": make("div", ONE, _TURN)}
UNKNOWN_FACTOR = symbol("#factor")
_WHOLE_LINE = (NOTHING, make("interval", neg(INFINITY), INFINITY))


def kernel(frequency: Term, facts: Facts, decide: Callable[[str, bool], bool]) -> tuple[Term, Term, Term]:
    """The frequency, `r` and `c`, where the transform of `f` is `c \\int f(t) e^{-r t} dt`."""
    sign, unit, factor = facts.conventions.get("fourier", "unknown unknown unknown").split()
    if sign == "unknown" and decide("standard Fourier transform", False):
        sign, unit, factor = "minus", "cycles" if FREQUENCIES[frequency.name] else "radians", "plain"
    if sign == "unknown" or factor not in _FACTORS:
        # No edit mends a step for every convention, so one that is right under its own raises no alarm.
        return frequency, mul(IMAGINARY, symbol("#unit"), frequency), UNKNOWN_FACTOR
    rate = mul(IMAGINARY, *[_TURN] * (unit == "cycles"), frequency)
    return frequency, rate if sign == "minus" else neg(rate), _FACTORS[factor]


def learn_fourier(left: Term, right: Term, facts: Facts) -> None:
    """From the integral that a text writes for the transform of a signal that may be any."""
    if "imaginary" not in right.ops or "integral" not in right.ops:
        return
    *outer, total = factors_of(right)
    if (
        total.op != "integral"
        or total.tags
        or total.args[1] not in _WHOLE_LINE
        or total.args[0].name not in ("t", "x")
    ):
        return
    time, inner = total.args[0], factors_of(total.args[2])
    waves = [part for part in inner if part.op == "apply" and part.name == "exp"]
    signals = [part for part in inner if part.op == "call" and part.args == (time,)]
    if len(inner) != 2 or len(waves) != 1 or len(signals) != 1 or not _is_transform(left, signals[0]):
        return
    exponent = waves[0].args[0]
    parts = factors_of(exponent.args[0] if exponent.op == "neg" else exponent)
    rest = {part for part in parts if part not in (time, IMAGINARY) and part.name not in FREQUENCIES}
    factor = next((name for name, value in _FACTORS.items() if value is mul(*outer)), "other")
    is_usual = rest in (set(), {TWO, PI}) and len(parts) == len(rest) + 3
    words = (
        "minus" if exponent.op == "neg" else "plus",
        "cycles" if rest else "radians",
        factor if is_usual else "other",
    )
    facts.conventions["fourier"] = " ".join(words)


def name_of_transform(signal: Term) -> str:
    return f"\\mathcal{{F}}\\{{{signal.name}\\}}"


def _is_transform(left: Term, signal: Term) -> bool:
    is_akin = letter(left.name).lower() == letter(signal.name).lower() and left.name != signal.name
    return left.op == "call" and (is_akin or left.name == name_of_transform(signal))
