"""A scalar formula as latex2sympy2 reads it. That reading is only shown: it decides no verdict."""

import re
from typing import Any

from checker.proof.bounded import Stopped, within_calls

_CALLS = 3_000_000
_LETTER = r"(?<![\\A-Za-z])[A-Za-z]"
# The notation that the two readers are known to take differently.
KNOWN_DIFFERENCES = {
    r"\\log(?![a-z_])": r"latex2sympy2 takes \log to base 10; stepcheck takes the natural logarithm",
    r"\^\s*\{?\s*(T|\\top)(?![a-z])": "latex2sympy2 reads every symbol as a number, and drops its transpose",
    rf"{_LETTER}\s*(\\left)?\(": "latex2sympy2 reads f(x) by its form; stepcheck by how the note uses f",
    rf"{_LETTER}_\s*\{{?\s*[A-Za-z]": "latex2sympy2 makes a subscript part of the name, not an index",
}
# It would compute the power of ten in `1E999999999`, in one call that cannot be stopped.
_SCIENTIFIC = re.compile(r"\d\s*E\s*[-+]?\s*[\d,]{4}")


class NotRead(Exception):
    """The message says why."""


def differences_in(latex: str) -> tuple[str, ...]:
    return tuple(note for pattern, note in KNOWN_DIFFERENCES.items() if re.search(pattern, latex))


def read(latex: str) -> Any:
    """Raises `NotRead`."""
    from latex2sympy2 import LatexCalculator

    if _SCIENTIFIC.search(latex):
        raise NotRead("a number in it is too large")
    try:
        return within_calls(_CALLS, lambda: LatexCalculator(real=True).parse(latex))
    except Stopped:
        raise NotRead("it takes too many operations") from None
    except Exception as error:
        raise NotRead(str(error).partition("\n")[0] or type(error).__name__) from None


def shown(latex: str) -> str:
    from sympy import sstr

    try:
        # Any other order would evaluate the numbers.
        return str(sstr(read(latex), order="none"))
    except NotRead as error:
        return f"not read ({error})"
