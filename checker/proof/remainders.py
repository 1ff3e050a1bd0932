"""What the normal form leaves over, for SymPy: trigonometry, and explicit sums, integrals and limits."""

from typing import Any

from checker.proof import signs
from checker.proof.binding import opened, substitute
from checker.proof.bounded import SYMPY_LOCK, Stopped, within_calls
from checker.proof.moves import Move
from checker.proof.polynomial import ZERO, Atom, Monomial, Poly, inner_atoms
from checker.proof.rational import full_sign
from checker.proof.workspace import GiveUp, OutOfBudget, note
from checker.terms.functions import FUNCTIONS

CALLS = 400_000
_ELEMENTARY = frozenset({"group", "exp", "log", "abs", "power", "apply", "prime", "pi", "infinity"})
_TRIGONOMETRIC = frozenset({"sin", "cos", "asin", "acos", "atan"})
_ASSUMPTIONS = {
    signs.POSITIVE: "positive",
    signs.NEGATIVE: "negative",
    signs.NONNEGATIVE: "nonnegative",
    signs.NONPOSITIVE: "nonpositive",
    signs.NONZERO: "nonzero",
}


def settles(remainder: Poly) -> bool:
    """Whether it is zero. SymPy is imported only if there is something that it may know."""
    if not any(_is_explicit(part) or part.name in _TRIGONOMETRIC for part in _reachable(remainder)):
        return False
    import sympy

    try:
        with SYMPY_LOCK:
            # What is cached would otherwise change the count of calls, and so the verdict.
            sympy.core.cache.clear_cache()
            is_zero = within_calls(CALLS, lambda: _is_zero(sympy, _Converter(sympy).poly(remainder)))
    except Stopped:
        raise OutOfBudget from None
    except (GiveUp, OutOfBudget):
        raise
    except Exception as error:
        raise GiveUp(f"SymPy failed with {type(error).__name__}") from None
    if is_zero:
        note(Move.SYMPY)
    return is_zero


def _is_zero(sympy: Any, expression: Any) -> bool:
    expression = expression.doit()
    unsettled = (sympy.Integral, sympy.Limit, sympy.Sum, sympy.Piecewise, sympy.AccumBounds)
    if expression.has(*unsettled, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan):
        return False
    above = sympy.expand(sympy.numer(sympy.together(sympy.expand_trig(expression))))
    squares = {part**2: 1 - sympy.sin(part.args[0]) ** 2 for part in above.atoms(sympy.cos)}
    return bool(above == 0 or sympy.expand(above.subs(squares)) == 0 or sympy.simplify(expression) == 0)


def _reachable(value: Poly) -> list[Atom]:
    """The atoms that SymPy would see, and not just as part of a symbol."""
    inside = (part for outer in value.atoms if outer.kind in _ELEMENTARY for part in outer.args)
    return [*value.atoms, *(part for arg in inside for part in _reachable(arg))]


def _is_explicit(part: Atom) -> bool:
    """A sum, integral or limit in which all that varies is a known function."""
    if part.kind not in ("sum", "limit"):
        return False
    if any(dummy.domain.kind not in ("range", "interval", "near") for dummy in part.bound):
        return False
    varying = (inner for inner in inner_atoms(part.args[0]) if not inner.free.isdisjoint(part.bound))
    return all(
        a.kind in _ELEMENTARY or a.kind in ("dummy", "range", "interval") or _is_explicit(a) for a in varying
    )


def _may_have_pole(body: Poly, variables: list[Atom]) -> bool:
    """With symbolic ends, SymPy integrates straight across one."""
    values = [body, *(arg for part in inner_atoms(body) for arg in part.args)]
    below = [part for value in values for term in value.terms for part, power in term if power < 0]
    bases = [part.args[0] if part.kind in ("abs", "power") else part.poly for part in below]
    bases += [part.args[0] for part in inner_atoms(body) if part.kind == "power"]
    varying = (base for base in bases if not base.free.isdisjoint(variables))
    return any(signs.sign(base) not in (signs.POSITIVE, signs.NEGATIVE) for base in varying)


def _may_jump(body: Poly, variable: Atom) -> bool:
    """SymPy takes a leading coefficient to be nonzero, as `x^2` is not in the limit of `1/(1 + n x^2)`."""
    point = variable.domain.args[0]
    inner = [part for part in inner_atoms(body) if variable in part.free and part is not variable]
    if "infinity" in point.kinds:
        return not all(_has_firm_terms(arg, variable) for part in inner for arg in part.args)
    values = [body, *(arg for part in inner for arg in part.args)]
    below = {part for value in values for term in value.terms for part, power in term if power < 0}
    for group in (part.args[0] for part in below if part.kind == "group" and variable in part.free):
        there = substitute(group, {variable: point})
        if not (signs.within(full_sign(there), signs.NONZERO) if there else _has_firm_terms(group, variable)):
            return True
    return False


def _has_firm_terms(value: Poly, variable: Atom) -> bool:
    """Whether no choice of the other symbols removes a term that holds the variable."""
    coefficients: dict[Monomial, Poly] = {}
    for term, size in value.terms.items():
        if varying := tuple(factor for factor in term if variable in factor[0].free):
            fixed = Poly({tuple(factor for factor in term if factor not in varying): size})
            coefficients[varying] = coefficients.get(varying, ZERO) + fixed
    return all(signs.within(full_sign(each), signs.NONZERO) for each in coefficients.values())


class _Converter:
    def __init__(self, sympy: Any) -> None:
        self.sympy = sympy
        self.known: dict[Atom, Any] = {}

    def poly(self, value: Poly) -> Any:
        sympy = self.sympy
        return sympy.Add(
            *(
                sympy.Mul(sympy.Rational(size), *(self.atom(a) ** sympy.Rational(power) for a, power in term))
                for term, size in value.terms.items()
            )
        )

    def atom(self, part: Atom) -> Any:
        if part not in self.known:
            is_known = part.kind in _ELEMENTARY and (part.kind != "apply" or part.name in FUNCTIONS)
            convert = self.binder if _is_explicit(part) else self.function if is_known else self.symbol
            self.known[part] = convert(part)
        return self.known[part]

    def symbol(self, part: Atom) -> Any:
        assumptions = {"integer" if signs.is_whole(part.poly) else "real": True}
        # A limit may be taken from the side where its variable has another sign.
        if (name := _ASSUMPTIONS.get(signs.of_atom(part))) and "near" not in part.kinds:
            assumptions[name] = True
        return self.sympy.Symbol(f"x{len(self.known)}_{part.rank % 2**64}", **assumptions)

    def function(self, part: Atom) -> Any:
        sympy, args = self.sympy, [self.poly(arg) for arg in part.args]
        if part.kind == "apply":
            return FUNCTIONS[part.name].symbolic(sympy, *args)
        if part.kind == "log":
            return sympy.log(args[0] if signs.sign(part.args[0]) == signs.POSITIVE else sympy.Abs(args[0]))
        if part.kind in ("prime", "pi", "infinity"):
            return sympy.Integer(int(part.name)) if part.name else sympy.pi if part.kind == "pi" else sympy.oo
        return {"group": sympy.Add, "exp": sympy.exp, "abs": sympy.Abs, "power": sympy.Pow}[part.kind](*args)

    def binder(self, part: Atom) -> Any:
        sympy = self.sympy
        dummies, (body,) = opened(part)
        if _may_have_pole(body, [dummy for dummy in dummies if dummy.domain.kind == "interval"]):
            raise GiveUp("an integrand may have a pole")
        if any(dummy.domain.kind == "near" and _may_jump(body, dummy) for dummy in dummies):
            raise GiveUp("a limit may differ at a special value of its other symbols")
        result = self.poly(body)
        for dummy in dummies:
            variable, domain = self.atom(dummy), dummy.domain
            ends = [self.poly(end) for end in domain.args]
            if domain.kind != "near":
                result = (sympy.Sum if domain.kind == "range" else sympy.Integral)(result, (variable, *ends))
            elif ends[0].is_infinite:
                result = sympy.Limit(result, variable, ends[0])
            else:
                result = sympy.Limit(result, variable, ends[0], domain.name or "+-")
        return result
