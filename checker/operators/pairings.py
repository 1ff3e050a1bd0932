"""The products of two arrays that are not the matrix product."""

from functools import reduce
from math import prod

from checker.operators.arithmetic import entry_by_entry
from checker.operators.entry import Array, Expression, Linearity, Operator, Poly, Prover, Symbolic
from checker.operators.shapes import AXES, Site, form, forms, unchanged
from checker.operators.values import Value, array, as_matrix, axis, entries, entrywise, shape_of, transposed
from checker.terms.term import ONE, Term, add, make, mul, neg


def _product(site: Site) -> Term:
    return mul(*site.args)


def _outer(site: Site) -> Term:
    return mul(site.args[0], make("transpose", site.args[1]))


def _sesquilinear(site: Site) -> list[Term]:
    args = list(site.args)
    if site.is_complex:
        at = int(site.decide("conjugate second", False))
        args[at] = make("conjugate", args[at])
    return args


def _inner(site: Site) -> Term:
    return make("total", make("hadamard", *_sesquilinear(site)))


def _commutator(site: Site) -> Term:
    turned = mul(*site.args[::-1])
    return add(mul(*site.args), turned if site.term.name == "anti" else neg(turned))


def _pairs(slow: Term, fast: Term) -> Term:
    return fast if slow is ONE else slow if fast is ONE else make("pairs", slow, fast)


def _typed_kronecker(site: Site) -> Term:
    left, right = AXES[site.kinds[0]], "".join(AXES[site.kinds[1]]).translate(str.maketrans("mn", "pq"))
    for name, slow, fast in zip("rc", left, right, strict=True):
        site.fix(name, _pairs(site.size(slow), site.size(fast)))
    return make("kronecker", *site.args)


def _kronecker(one: Value, other: Value) -> Value:
    rows, columns = (axis(slow * fast) for slow, fast in zip(shape_of(one), shape_of(other), strict=True))
    left, right = as_matrix(one).tolist(), as_matrix(other).tolist()
    return array(rows, columns, [a * b for slow in left for fast in right for a in slow for b in fast])


def _kronecker_proof(p: Prover, a: Array, b: Array) -> Array:
    def entry(row: Poly, column: Poly) -> Poly:
        (i, k), (j, m) = p.unpaired(row, a.rows, b.rows), p.unpaired(column, a.columns, b.columns)
        return a.at(i, j) * b.at(k, m)

    return p.array(p.pairs(a.rows, b.rows), p.pairs(a.columns, b.columns), entry)


def _typed_vec(site: Site) -> Term:
    site.fix("r", _pairs(site.size("n"), site.size("m")))
    return make("vec", *site.args)


def _vec_proof(p: Prover, a: Array) -> Array:
    return p.array(
        p.pairs(a.columns, a.rows), 1, lambda at, _: a.at(*p.unpaired(at, a.columns, a.rows)[::-1])
    )


def _vec_symbolic(s: Symbolic, a: Expression) -> Expression:
    rows, columns = s.shape(a)
    return s.tabulated(rows * columns, 1, lambda at, _: s.at(a, at % rows, at // rows))


def _crossed(u: list[Value], v: list[Value]) -> list[Value]:
    return [u[at - 2] * v[at - 1] - u[at - 1] * v[at - 2] for at in range(3)]


def _cross_proof(p: Prover, *vectors: Array) -> Array:
    places = [p.constant(at) for at in (1, 2, 3)]
    x, y, z = _crossed(*([vector.along(at) for at in places] for vector in vectors))
    return p.stacked([p.number(lambda: x), p.number(lambda: y), p.number(lambda: z)], across=False)


def _cross_symbolic(s: Symbolic, *vectors: Expression) -> Expression:
    return s.stacked(_crossed(*([s.at(v, at, 0) for at in range(3)] for v in vectors)), across=False)


OPERATORS = (
    Operator(
        "hadamard",
        r"a^T (b \odot c) = b^T (a \odot c)",
        entry_by_entry("an entrywise product"),
        "{0} .* {1}",
        value=lambda *factors: entrywise(lambda *items: reduce(lambda a, b: a * b, items), *factors),
        proof=lambda p, *factors: p.entrywise(lambda first, *rest: prod(rest, start=first), *factors),
        symbolic=lambda s, *factors: s.entrywise(s.sympy.Mul, *factors),
        signs=("odot",),
        for_arrays=False,
        linearity=Linearity.EACH,
    ),
    Operator(
        "inner",
        r"\langle A x, y \rangle = \langle x, A^T y \rangle",
        forms(
            "an inner product",
            form("11 11 -> 11", 1, lambda site: mul(*_sesquilinear(site))),
            form("MN MN -> 11", 0, _inner),
        ),
        "inner({all})",
    ),
    Operator(
        "commutator",
        r"[A, B C] = [A, B] C + B [A, C]",
        forms("a commutator", form("nn nn -> nn", 0, _commutator)),
        "{name}commutator({all})",
    ),
    # The product inside a covariance.
    Operator(
        "outer",
        "",
        forms(
            "a covariance",
            form("mN pN -> mp", 0, _outer),
            form("11 11 -> 11", 0, _product),
            form("m1 11 -> m1", 3, _product),
            form("11 p1 -> 1p", 3, _outer),
            form("1n 1n -> 11", 1, _outer),
        ),
        "outer({all})",
        for_arrays=False,
    ),
    Operator(
        "kronecker",
        r"(A \otimes B)(C \otimes D) = AC \otimes BD",
        forms(
            "a Kronecker product",
            form("11 11 -> 11", 6, _product),
            form("11 PQ -> PQ", 3, _product),
            form("MN 11 -> MN", 3, _product),
            form("m1 p1 -> r1", 0, _typed_kronecker, rival=("outer product", form("m1 p1 -> mp", 0, _outer))),
            form("1n 1q -> 1c", 0, _typed_kronecker),
            form("MN PQ -> rc", 0, _typed_kronecker),
        ),
        "{0} (x) {1}",
        value=_kronecker,
        proof=_kronecker_proof,
        symbolic=lambda s, a, b: s.sympy.KroneckerProduct(s.matrix(a), s.matrix(b)),
        signs=("otimes",),
        linearity=Linearity.EACH,
    ),
    Operator(
        "vec",
        r"\operatorname{vec}(A X B) = (B^T \otimes A) \operatorname{vec}(X)",
        forms(
            "`vec`",
            form("mn -> r1", 0, _typed_vec),
            form("11 -> 11", 3, unchanged),
            form("m1 -> m1", 1, unchanged),
            form("1n -> n1", 1, lambda site: make("transpose", *site.args)),
        ),
        "vec({all})",
        value=lambda a: array(len(entries(a)), 1, entries(transposed(a))),
        proof=_vec_proof,
        symbolic=_vec_symbolic,
        words=("vec",),
        linearity=Linearity.FIRST,
    ),
    # The length of an axis whose places are pairs.
    Operator(
        "pairs",
        "",
        forms("a size", form("11 11 -> 11")),
        "{0} * {1}",
        value=lambda slow, fast: slow * fast,
        proof=lambda p, slow, fast: p.number(lambda: p.pairs(slow.value, fast.value)),
        symbolic=lambda s, slow, fast: slow * fast,
    ),
    Operator(
        "cross",
        r"\vec{u} \times \vec{v} = -\vec{v} \times \vec{u}",
        forms("a cross product", form("31 31 -> 31")),
        "{0} x {1}",
        value=lambda u, v: array(3, 1, _crossed(entries(u), entries(v))),
        proof=_cross_proof,
        symbolic=_cross_symbolic,
        linearity=Linearity.EACH,
    ),
)
