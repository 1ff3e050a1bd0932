"""The functions of numbers that are understood. One entry teaches every stage a new one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Function:
    spellings: tuple[str, ...]
    # Of python-flint balls.
    value: Callable[..., Any]
    # Of the sympy module and SymPy expressions.
    symbolic: Callable[..., Any]
    arity: int = 1


def _plain(name: str, *spellings: str, ball: str = "", sympy: str = "") -> Function:
    return Function(
        spellings or (name,),
        lambda x: getattr(x, ball or name)(),
        lambda module, x: getattr(module, sympy or name)(x),
    )


def _choose(n: Any, k: Any) -> Any:
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()


def _root(x: Any) -> Any:
    # Rounding may push a true zero just below it.
    return (x.nonnegative_part() if x.contains(0) else x).sqrt()


def _normal_cdf(x: Any) -> Any:
    return (-x / type(x)(2).sqrt()).erfc() / 2


FUNCTIONS: dict[str, Function] = {
    **{name: _plain(name) for name in ("exp", "sin", "cos", "tan", "cot", "sec", "csc", "erf", "erfc")},
    **{name: _plain(name) for name in ("sinh", "cosh", "tanh", "coth", "sech")},
    **{f"a{name}": _plain(f"a{name}", f"arc{name}", f"a{name}") for name in ("sin", "cos", "tan", "tanh")},
    "log": _plain("log", "log", "ln", "lg"),
    "gamma": _plain("gamma", "\\Gamma"),
    "digamma": _plain("digamma", "\\psi", "digamma"),
    "sign": _plain("sign", "sign", "sgn", ball="sgn"),
    "floor": _plain("floor"),
    "ceil": _plain("ceil", sympy="ceiling"),
    "sqrt": Function(("sqrt",), _root, lambda s, x: s.sqrt(x)),
    "abs": Function(("abs",), abs, lambda s, x: s.Abs(x)),
    "factorial": Function((), lambda x: (x + 1).gamma(), lambda s, x: s.gamma(x + 1)),
    "sigmoid": Function(
        ("\\sigma", "sigmoid", "sigm", "logistic", "expit"),
        lambda x: 1 / (1 + (-x).exp()),
        lambda s, x: 1 / (1 + s.exp(-x)),
    ),
    "logit": Function(("logit",), lambda x: (x / (1 - x)).log(), lambda s, x: s.log(x / (1 - x))),
    "softplus": Function(("softplus",), lambda x: x.exp().log1p(), lambda s, x: s.log(1 + s.exp(x))),
    "relu": Function(("relu",), lambda x: (x + abs(x)) / 2, lambda s, x: s.Max(x, 0)),
    "normal_cdf": Function(("\\Phi",), _normal_cdf, lambda s, x: (1 + s.erf(x / s.sqrt(2))) / 2),
    "beta": Function(
        ("B",),
        lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma(),
        lambda s, a, b: s.gamma(a) * s.gamma(b) / s.gamma(a + b),
        arity=2,
    ),
    "binomial": Function((), _choose, lambda s, n, k: s.binomial(n, k), arity=2),
    "atan2": Function(
        ("atan2", "arctan2"), lambda y, x: type(x).atan2(y, x), lambda s, y, x: s.atan2(y, x), arity=2
    ),
    "max": Function((), lambda a, b: a.max(b), lambda s, a, b: s.Max(a, b), arity=2),
    "min": Function((), lambda a, b: a.min(b), lambda s, a, b: s.Min(a, b), arity=2),
}

BY_SPELLING = {spelling: name for name, function in FUNCTIONS.items() for spelling in function.spellings}
