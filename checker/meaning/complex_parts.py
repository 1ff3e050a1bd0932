"""A claim about complex numbers, as one about their real and imaginary parts.

The evaluator and the prover then see real numbers only, so nothing that they know of signs can mislead them.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from checker.meaning.reading.cursor import Unreadable
from checker.operators import OPERATORS
from checker.operators.complex_numbers import ON_COMPLEX
from checker.operators.entry import Linearity
from checker.properties.tags import STRUCTURES
from checker.terms.claim import Claim
from checker.terms.names import letter
from checker.terms.term import (
    BINDERS,
    ONE,
    TWO,
    ZERO,
    Term,
    add,
    apply,
    find,
    integer,
    make,
    mul,
    neg,
    rewrite,
    walk,
)

# None is zero, of whatever shape.
Part = Term | None
_MAX_MULTIPLIED = 8
_WHOLE_LETTERS = frozenset("kmnN")
_WHOLE_TAGS = frozenset({"whole", "size", "binary", "signs"})
_LINEAR_BINDERS = ("sum", "integral", "limit", "let", "slope", "each")


class Parts(NamedTuple):
    re: Part
    im: Part = None
    # Its logarithm, if it was written as an exponential. Products and powers of those stay simple.
    log: "Parts | None" = None

    @property
    def both(self) -> tuple[Term, Term]:
        """With zeros written out, in the shape of the other part."""
        zero = mul(ZERO, self.re or self.im or ONE)
        return self.re or zero, self.im or zero

    def mapped(self, function: Callable[[Term], Term]) -> "Parts":
        return Parts(self.re and function(self.re), self.im and function(self.im))

    @property
    def conjugate(self) -> "Parts":
        return Parts(self.re, self.im and neg(self.im), self.log and self.log.conjugate)

    @property
    def squared_modulus(self) -> Term:
        if self.log:
            return apply("exp", mul(TWO, self.log.re or ZERO))
        return _sum(part and make("power", part, TWO) for part in self[:2]) or ZERO


def _sum(parts: Iterable[Part]) -> Part:
    present = [part for part in parts if part]
    return add(*present) if present else None


def _plus(*terms: Parts) -> Parts:
    return Parts(_sum(term.re for term in terms), _sum(term.im for term in terms))


def _paired(product: Callable[[Term, Term], Term], one: Parts, other: Parts) -> Parts:
    def times(a: Part, b: Part) -> Part:
        return a and b and product(a, b)

    both = times(one.im, other.im)
    return Parts(
        _sum([times(one.re, other.re), both and neg(both)]),
        _sum([times(one.re, other.im), times(one.im, other.re)]),
    )


def _times(one: Parts, other: Parts) -> Parts:
    return _exp(_plus(one.log, other.log)) if one.log and other.log else _paired(mul, one, other)


def _exp(value: Parts) -> Parts:
    if value.im is None:
        return Parts(apply("exp", value.re or ZERO))
    turn = Parts(apply("cos", value.im), apply("sin", value.im))
    return turn.mapped(partial(_scaled, value.re and apply("exp", value.re)))._replace(log=value)


def _scaled(factor: Part, term: Term) -> Term:
    return make("hadamard", factor, term) if factor else term


def _reciprocal(value: Parts) -> Parts:
    if value.log:
        return _exp(value.log.mapped(neg))
    return value.conjugate.mapped(lambda part: make("div", part, value.squared_modulus))


def _inverse(matrix: Parts) -> Parts:
    """It needs the real part to be invertible too, as it is at all but a few points."""
    if not matrix.re or not matrix.im:
        return matrix.conjugate.mapped(partial(make, "inverse"))
    ratio = mul(make("inverse", matrix.re), matrix.im)
    real = make("inverse", add(matrix.re, mul(matrix.im, ratio)))
    return Parts(real, neg(mul(ratio, real)))


def _trigonometric(name: str, value: Parts) -> Parts:
    x, y = value.re or ZERO, value.im or ZERO
    if name in ("tan", "tanh"):
        sine, cosine = (_trigonometric(other + name[3:], value) for other in ("sin", "cos"))
        return _times(sine, _reciprocal(cosine))
    # For each: the functions of the real and the imaginary part that give its own two parts.
    (a, b), (c, d) = {
        "sin": (("sin", "cosh"), ("cos", "sinh")),
        "cos": (("cos", "cosh"), ("sin", "sinh")),
        "sinh": (("sinh", "cos"), ("cosh", "sin")),
        "cosh": (("cosh", "cos"), ("sinh", "sin")),
    }[name]
    imaginary = _scaled(apply(c, x), apply(d, y))
    return Parts(_scaled(apply(a, x), apply(b, y)), neg(imaginary) if name == "cos" else imaginary)


class _Splitter:
    def __init__(self, claim: Claim, names: frozenset[str]) -> None:
        self.names = names
        self.done: dict[Term, Parts] = {}
        parts = list(walk(*claim.terms))
        self.counters = {
            part.args[0].name for part in parts if part.op in BINDERS and part.args[1].op == "range"
        }
        self.transposed = {part.args[0] for part in parts if part.op == "transpose"}

    def __call__(self, term: Term) -> Parts:
        if self.names.isdisjoint(term.free) and ON_COMPLEX.isdisjoint(term.ops):
            return Parts(term)
        if term not in self.done:
            self.done[term] = self.split(term)
        return self.done[term]

    def real(self, term: Term, what: str) -> Term:
        parts = self(term)
        if parts.im:
            raise Unreadable(f"{what} of a complex number")
        return parts.re or ZERO

    def split(self, term: Term) -> Parts:
        op = term.op
        if op in _METHODS:
            return _METHODS[op](self, term)
        if op in BINDERS:
            return self.bound(term)
        args = [self(arg) for arg in term.args]
        if term.name in self.names and op in ("outcome", "pick"):
            raise Unreadable("a complex random variable")
        if op in _OF_PARTS:
            return _OF_PARTS[op](*args)
        if not any(arg.im for arg in args):
            return Parts(term.with_args(arg.re or ZERO for arg in args))
        linearity = OPERATORS[op].linearity if op in OPERATORS else _LINEARITY.get(op)
        if linearity is Linearity.FIRST:
            rest = [self.real(arg, "a subscript or a condition made") for arg in term.args[1:]]
            return args[0].mapped(lambda part: term.with_args([part, *rest]))
        if linearity is Linearity.JOINT:
            return Parts(*map(term.with_args, zip(*map(_filled, args), strict=True)))  # type: ignore[arg-type]
        if linearity is Linearity.EACH:
            return reduce(partial(_paired, partial(make, op)), args)
        raise Unreadable(f"`{term.name if op == 'compare' else op}` of complex numbers")

    def variable(self, term: Term) -> Parts:
        args = [self.real(arg, "a subscript made") for arg in term.args]
        if term.name not in self.names or "size" in term.tags:
            return Parts(term.with_args(args))
        structures, tags = term.tags & STRUCTURES.keys(), (term.tags & {"nonzero"}, frozenset[str]())
        if structures and term in self.transposed:
            raise Unreadable("the transpose of a Hermitian or a unitary matrix")
        if structures == {"symmetric"}:
            tags = frozenset({"symmetric"}), frozenset({"skew-symmetric"})
        elif structures == {"diagonal"}:
            tags = structures, structures
        elif structures == {"orthonormal"} and args[0] is args[1]:
            return _unitary(term.name, args)
        elif structures:
            raise Unreadable(f"a complex array that is {min(structures)}")
        return Parts(
            *(
                make(term.op, *args, name=f"{mark} {term.name}", tags=own)
                for mark, own in zip(_MARKS, tags, strict=True)
            )  # type: ignore[arg-type]
        )

    def function(self, term: Term) -> Parts:
        if term.name not in self.names:
            return Parts(term.with_args(self.real(arg, "a real function") for arg in term.args))
        args = [*term.args[:2], *(part for arg in term.args[2:] for part in _filled(self(arg)))]
        return Parts(*(make("function", *args, name=f"{mark} {term.name}") for mark in _MARKS))  # type: ignore[arg-type]

    def named(self, term: Term) -> Parts:
        parts = self(term.args[0])
        return parts if parts.im else Parts(term.with_args([parts.re or ZERO, *term.indices]))

    def bound(self, term: Term) -> Parts:
        variable, domain, body = term.args
        if variable.name in self.names:
            raise Unreadable("a sum, an integral or a limit over a complex variable")
        parts, domain = self(body), self.real(domain, "a limit or a point made")

        def around(part: Term) -> Term:
            return term.with_args([variable, domain, part])

        if term.op == "product" and parts.log:
            return _exp(parts.log.mapped(lambda part: make("sum", variable, domain, part)))
        if parts.im and term.op not in _LINEAR_BINDERS:
            raise Unreadable(f"a {term.op} of complex numbers")
        return parts.mapped(around)

    def derivative(self, term: Term) -> Parts:
        variable, body = term.args
        along = self(variable)
        if along.im:
            # Where it exists, it is the slope along the real axis.
            bent = [part for part in walk(body) if part.op in _NOT_ANALYTIC or part.name == "abs"]
            if variable.op != "variable" or any(variable.name in part.free for part in bent):
                raise Unreadable("a derivative by a complex variable, of what need not be analytic")
        return self(body).mapped(lambda part: term.with_args([along.re or ZERO, part]))

    def cases(self, term: Term) -> Parts:
        tests = [self.real(test, "a test") for test in term.args[1::2]]
        values = [self(value) for value in term.args[::2]]
        re, im = (
            make("cases", *(item for pair in zip(parts, tests, strict=True) for item in pair))
            for parts in zip(*map(_filled, values), strict=True)
        )
        return Parts(re, im if any(value.im for value in values) else None)

    def div(self, term: Term) -> Parts:
        above, below = map(self, term.args)
        if not below.im:
            return above.mapped(lambda part: make("div", part, below.re or ZERO))
        if above.log and below.log:
            return _times(above, _reciprocal(below))
        return _paired(partial(make, "hadamard"), above, _reciprocal(below))

    def apply(self, term: Term) -> Parts:
        value = self(term.args[0])
        if value.im and term.name == "abs":
            return Parts(apply("sqrt", value.squared_modulus))
        if value.im and term.name == "exp":
            return _exp(value)
        if value.im and term.name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
            return _trigonometric(term.name, value)
        return Parts(term.with_args(self.real(arg, f"`{term.name}`") for arg in term.args))

    def power(self, term: Term) -> Parts:
        base, exponent = map(self, term.args)
        if not base.im:
            real = base.re or ZERO
            if not exponent.im:
                return Parts(term.with_args([real, exponent.re or ZERO]))
            if term.op == "power":
                return _exp(exponent.mapped(lambda part: mul(apply("log", real), part)))
        is_matrix, count = term.op == "matrix_power", integer(term.args[1])
        if count and abs(count) <= _MAX_MULTIPLIED and not base.log:
            base = base if count > 0 else _inverse(base) if is_matrix else _reciprocal(base)
            return reduce(
                partial(_paired, mul if is_matrix else partial(make, "hadamard")), [base] * abs(count)
            )
        if is_matrix or not self.is_whole(term.args[1]):
            raise Unreadable("a complex number or matrix to a power that has several values or no formula")
        if base.log:
            return _exp(base.log.mapped(partial(mul, term.args[1])))
        size = make("power", apply("sqrt", base.squared_modulus), term.args[1])
        return _exp(Parts(None, mul(term.args[1], _angle(base)))).mapped(partial(_scaled, size))

    def is_whole(self, term: Term) -> bool:
        if term.op == "variable":
            return not _WHOLE_TAGS.isdisjoint(term.tags) or term.name in self.counters
        if term.op in ("add", "neg", "mul", "named"):
            return all(map(self.is_whole, term.args))
        return integer(term) is not None or term.op == "pick" and term.args[0].op == "range"

    def side(self, term: Term, is_complex: bool) -> Term:
        if term.op == "each":
            return term.with_args([*term.args[:2], self.side(term.args[2], is_complex)])
        parts = self(term)
        return make("complex", *parts.both) if is_complex and term is not ZERO else parts.re or ZERO

    def equation(self, *sides: Term) -> tuple[Term, Term]:
        left, right = (self.side(side, any(self(side).im for side in sides)) for side in sides)
        return left, right


def _filled(parts: Parts) -> tuple[Term, Term]:
    """As `both`, for what may be a list."""
    some = parts.re or parts.im
    if some is None or some.op != "each":
        return parts.both
    zero = some.with_args([*some.args[:2], _filled(Parts(some.args[2]))[1]])
    return parts.re or zero, parts.im or zero


def _unitary(name: str, args: list[Term]) -> Parts:
    """Cayley's `2 (I + K)^{-1} - I`, for a skew-Hermitian `K`, comes near to every unitary matrix."""
    unit = make("identity", args[0])
    skew, symmetric = (
        make("variable", *args, name=f"#{tag} {name}", tags=frozenset({tag}))
        for tag in ("skew-symmetric", "symmetric")
    )
    return _plus(_inverse(Parts(add(unit, skew), symmetric)).mapped(partial(mul, TWO)), Parts(neg(unit)))


def _angle(value: Parts) -> Term:
    return apply("atan2", *reversed(value.both))


def _length(value: Parts) -> Parts:
    squares = value.mapped(lambda part: make("norm", part, name="2"))
    return Parts(apply("sqrt", squares.squared_modulus) if value.im else squares.re)


_MARKS = ("\\Re", "\\Im")
_NOT_ANALYTIC = frozenset(
    {"conjugate", "real_part", "imaginary_part", "argument", "norm", "function", "cases"}
)
_LINEARITY = {"neg": Linearity.FIRST, "expect": Linearity.FIRST}
_OF_PARTS: dict[str, Callable[..., Parts]] = {
    "imaginary": lambda: Parts(None, ONE),
    "add": _plus,
    "mul": lambda *factors: reduce(_times, factors),
    "conjugate": lambda value: value.conjugate,
    "real_part": lambda value: Parts(value.both[0]),
    "imaginary_part": lambda value: Parts(value.both[1]),
    "argument": lambda value: Parts(_angle(value)),
    "inverse": _inverse,
    "norm": _length,
}
_METHODS: dict[str, Callable[[_Splitter, Term], Parts]] = {
    **{
        op: getattr(_Splitter, op)
        for op in ("variable", "function", "named", "derivative", "cases", "div", "apply")
    },
    **dict.fromkeys(("power", "matrix_power"), _Splitter.power),
}


def _with_whole_counts(claim: Claim, names: frozenset[str]) -> Claim:
    """`n` is whole in `z^n` and in `e^{2 \\pi i n}`, unless the text says what it is."""
    parts = list(walk(*claim.terms))
    turns = [part.args[0] for part in parts if part.name == "exp" and {"pi", "imaginary"} <= part.ops]
    turns += [
        part.args[1]
        for part in parts
        if part.op == "power" and ("imaginary" in part.args[0].ops or not names.isdisjoint(part.args[0].free))
    ]
    varied = {part.args[0].name for part in parts if part.op in BINDERS or part.op == "derivative"}
    counts = {
        count: make("variable", *count.args, name=count.name, tags=count.tags | {"whole"})
        for count in find("variable", *turns)
        if letter(count.name) in _WHOLE_LETTERS and count.name not in varied | names
        if count.tags.isdisjoint({"real", "size"})
    }
    return claim.with_terms(lambda term: rewrite(term, counts.get)) if counts else claim


def in_real_parts(claim: Claim, names: frozenset[str]) -> Claim:
    """`names` are complex. Raises `Unreadable` for what has no one value, such as a complex logarithm."""
    if not names and all(ON_COMPLEX.isdisjoint(term.ops) for term in claim.terms):
        return claim
    claim = _with_whole_counts(claim, names)
    split = _Splitter(claim, names)
    left, right = split.equation(claim.left, claim.right)
    if "complex" in (left.op, right.op) and claim.relation not in ("=", "const"):
        raise Unreadable("an order or a proportion between complex numbers")
    return replace(
        claim,
        left=left,
        right=right,
        premises=tuple(split.equation(*premise) for premise in claim.premises),
        restrictions=tuple(split.real(test, "a test") for test in claim.restrictions),
        focus=tuple(f"{mark} {name}" if name in names else name for name in claim.focus for mark in _MARKS),
    )
