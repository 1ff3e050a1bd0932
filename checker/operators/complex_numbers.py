"""The operators on complex numbers. `meaning.complex_parts` writes them all in real and imaginary parts."""

from checker.operators.entry import Operator
from checker.operators.shapes import Site, form, forms, unchanged
from checker.operators.stacks import column
from checker.terms.term import Term, make

IMAGINARY = make("imaginary")
REAL_VALUED = frozenset({"real_part", "imaginary_part", "argument", "bars", "norm", "p_norm"})
# To write one is to say that the step is about complex numbers.
ON_COMPLEX = frozenset(
    {"imaginary", "conjugate", "star", "adjoint", "real_part", "imaginary_part", "argument"}
)


def _conjugate(site: Site) -> Term:
    return make("conjugate", *site.args)


def _adjoint(site: Site) -> Term:
    return make("transpose", _conjugate(site))


OPERATORS = (
    Operator(
        "imaginary",
        r"e^{i \theta} = \cos \theta + i \sin \theta",
        forms("the imaginary unit", form("-> 11")),
        "i",
        for_arrays=False,
    ),
    Operator(
        "conjugate",
        r"\overline{e^{i \theta}} = e^{-i \theta}",
        forms("a conjugate", form("MN -> MN")),
        "conjugate({all})",
        for_arrays=False,
    ),
    Operator(
        "star",
        r"(z e^{i \theta})^* = z^* e^{-i \theta}",
        forms(
            "a conjugate",
            form("11 -> 11", 0, _conjugate),
            *(
                form(
                    f"{axes} -> {axes[::-1]}",
                    0,
                    _adjoint,
                    rival=("entrywise star", form(f"{axes} -> {axes}", 0, _conjugate)),
                )
                for axes in ("m1", "1n", "mn")
            ),
        ),
        "{0}^*",
        for_arrays=False,
    ),
    Operator(
        "adjoint",
        r"(A B)^\dagger = B^\dagger A^\dagger",
        forms("an adjoint", form("11 -> 11", 1.6, _conjugate), form("MN -> NM", 0, _adjoint)),
        "{0}^H",
    ),
    # What Dirac's notation says of the shapes of its names.
    Operator("state", "", forms("a ket", form("m1 -> m1", 0, unchanged)), "{0}"),
    Operator("acting", "", forms("an operator on states", form("nn -> nn", 0, unchanged)), "{0}"),
    Operator(
        "real_part",
        r"\Re(z e^{i t}) = \cos(t) \Re(z) - \sin(t) \Im(z)",
        forms("a real part", form("MN -> MN")),
        "Re({all})",
        for_arrays=False,
    ),
    Operator(
        "imaginary_part",
        r"\operatorname{Im}(z^2) = 2 \operatorname{Re}(z) \operatorname{Im}(z)",
        forms("an imaginary part", form("MN -> MN")),
        "Im({all})",
        for_arrays=False,
    ),
    Operator(
        "argument",
        r"\operatorname{Arg}(z^2) = \operatorname{Arg}(z \cdot z)",
        forms("an argument", form("11 -> 11")),
        "arg({all})",
        for_arrays=False,
    ),
    # A side of a complex equation: its real part above its imaginary part.
    Operator(
        "complex",
        "",
        forms("a complex number", form("MN MN -> rN")),
        "{0} + i * {1}",
        value=column,
        proof=lambda p, *parts: p.stacked(parts, across=False),
        symbolic=lambda s, *parts: s.entrywise(lambda x, y: x + s.sympy.I * y, *parts),
    ),
)
