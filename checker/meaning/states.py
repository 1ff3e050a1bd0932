"""Dirac's states: a ket is a complex column, and what stands beside one is a number or an operator."""

from collections.abc import Sequence

from checker.terms.names import is_capital, letter
from checker.terms.term import Term, find, make, rewrite, symbol

# The kets that a number or an index labels. They are orthonormal, and so may as well be real.
BASIS_KET = "\\ket"
_AMPLITUDES = frozenset([*"abcdzw", "\\alpha", "\\beta", "\\gamma", "\\delta", "\\lambda", "\\mu"])
_REALS = frozenset([*"EeNijklmnt", "\\ell", "\\hbar", "\\omega", "\\theta", "\\phi", "\\epsilon"])


def ket(label: str, *indices: Term) -> Term:
    return symbol(f"{BASIS_KET} {label}".strip(), *indices)


def bra(state: Term) -> Term:
    return make("adjoint", make("state", state))


def _is_ket(name: str) -> bool:
    return letter(name) == BASIS_KET


def is_free_ket(name: str) -> bool:
    return _is_ket(name) and name != BASIS_KET


def has_states(*terms: Term) -> bool:
    return any(_is_ket(name) for term in terms for name in term.free)


def _is_operator(term: Term) -> bool:
    """Taken for a number, it would commute with all. So a letter is one unless it is usual for numbers."""
    core = letter(term.name)
    is_weight = core in ("p", "P", "C") and bool(term.args)
    is_number = core in _AMPLITUDES | _REALS or is_weight
    return (
        term.name.startswith("\\hat")
        or not is_number
        and (core.isalpha() or is_capital(core) or core in ("\\rho", "\\sigma"))
    )


def with_shapes_marked(factors: Sequence[Term]) -> Sequence[Term]:
    """The factors of a product, if it has a state."""
    if len(factors) < 2 or not has_states(*factors):
        return factors

    def rule(term: Term) -> Term | None:
        if term.op == "adjoint" and term.args[0].op == "symbol" and not _is_ket(term.args[0].name):
            return term.with_args([make("acting", term.args[0])])
        if term.op == "call":
            return make("acting", term) if is_capital(term.name) and _is_operator(term) else term
        if term.op != "symbol":
            is_settled = term.op in ("state", "acting", "range") or term.op == "apply" and term.name != "exp"
            return term if is_settled else None
        return (
            make("state", term)
            if _is_ket(term.name)
            else make("acting", term)
            if _is_operator(term)
            else term
        )

    return [rewrite(factor, rule) for factor in factors]


def complex_beside_states(terms: Sequence[Term]) -> list[Term]:
    """The operators and the amplitudes. An angle is real."""
    if not has_states(*terms):
        return []
    angles = {name for part in find("apply", *terms) for name in part.free}
    return [
        *(part.args[0] for part in find("acting", *terms)),
        *(part for part in find("symbol", *terms) if letter(part.name) in _AMPLITUDES - angles),
    ]
