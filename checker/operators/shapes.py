"""Shape rules as data. The search for kinds reads their strain, and the typer joins their axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NoReturn, Protocol

from checker.context.facts import Kind
from checker.findings import Remark
from checker.terms.term import Term

S, C, R, M = Kind.SCALAR, Kind.COLUMN, Kind.ROW, Kind.MATRIX
# None is the kind of what fits any shape, such as 0.
Kinds = tuple[Kind | None, ...]
# The names of the rows and of the columns. A digit is a length.
Axes = Sequence[str]
AXES: dict[Kind | None, Axes] = {None: "11", S: "11", C: "m1", R: "1n", M: "mn"}
# The strain of shapes that do not fit.
MISFIT = 3.0


class Site(Protocol):
    """One use of an operator, as the typer offers it to a form."""

    # As it was read, and every term of the step that it stands in.
    term: Term
    step: Sequence[Term]
    # Its operands, typed.
    args: Sequence[Term]
    kinds: Kinds
    # Whether the step has complex numbers.
    is_complex: bool

    def size(self, axis: str) -> Term: ...
    def fix(self, axis: str, size: Term) -> None: ...
    def unite(self, one: str, other: str) -> bool: ...
    def same(self, one: str, other: str) -> bool: ...
    def liken(self, axis: str, group: str) -> None:
        """Give all the axes of a group one size, if nothing speaks against it."""

    def leave_open(self, axis: str) -> None:
        """If no symbol fixes its size, it is that of the other axes left open."""

    def subscripts(self, indices: Sequence[Term], axes: Axes) -> list[Term]: ...
    def has(self, term: Term, trait: str) -> bool: ...
    def decide(self, doubt: str, default: bool) -> bool: ...
    def warn(self, remark: Remark) -> None: ...
    def refuse(self, reason: str) -> NoReturn:
        """The shapes do not fit."""

    def unmodelled(self, what: str) -> NoReturn:
        """It has a meaning, but none that can be checked."""


Builder = Callable[[Site], Term]


def kind_of(axes: Axes) -> Kind:
    return (S if axes[1] == "1" else R) if axes[0] == "1" else C if axes[1] == "1" else M


@dataclass(slots=True)
class Form:
    """One way to use an operator. Axes with the same name have the same length."""

    operands: Sequence[Axes]
    # None fits any shape.
    result: Axes | None
    # How unusual it is to write this.
    strain: float = 0
    # The typed term, where it is not simply the operator on its typed operands.
    becomes: Builder | None = None
    # Why the operands do not fit, if they do not. The result is then a guess.
    misfit: str = ""
    when: Callable[[Term], bool] | None = None
    # Further axes that have the same length.
    joins: Sequence[tuple[str, str]] = ()
    # A doubt, and the form to use if it is overturned.
    rival: tuple[str, "Form"] | None = None
    # The rival is as likely, so the search for kinds must leave room for both.
    is_open: bool = False
    kind: Kind | None = field(init=False)

    def __post_init__(self) -> None:
        self.kind = kind_of(self.result) if self.result and not self.is_open else None


def form(
    signature: str,
    strain: float = 0,
    becomes: Builder | None = None,
    *,
    misfit: str = "",
    when: Callable[[Term], bool] | None = None,
    rival: tuple[str, Form] | None = None,
) -> Form:
    """As in `mn n1 -> m1`. An axis named by a capital may also have length 1."""
    *operands, _, result = signature.split()
    return Form(operands, None if result == "any" else result, strain, becomes, misfit, when, (), rival)


def _arguments(term: Term) -> Sequence[Term]:
    return term.args


@dataclass(frozen=True, slots=True)
class ShapeRule:
    # What the messages call it.
    what: str
    fit: Callable[[Term, Kinds], Form]
    # The raw terms whose shapes count.
    operands: Callable[[Term], Sequence[Term]] = _arguments


def forms(
    what: str, *alternatives: Form, operands: Callable[[Term], Sequence[Term]] = _arguments
) -> ShapeRule:
    """The first form that fits counts."""
    table: dict[Kinds, list[Form]] = {}
    for general in alternatives:
        for special in _spelled_out(general):
            table.setdefault(tuple(map(kind_of, special.operands)), []).append(special)
    guess = Form((), alternatives[0].result, MISFIT, misfit=f"the shapes in {what} do not fit")
    keeps_shape = any(one.operands and one.operands[0] == one.result == "MN" for one in alternatives)

    def fit(term: Term, kinds: Kinds) -> Form:
        if None in kinds:
            found = fit(term, tuple(kind or S for kind in kinds))
            return Form((), None if keeps_shape and kinds[0] is None else found.result)
        for found in table.get(kinds, ()):
            if found.when is None or found.when(term):
                return found
        return guess

    return ShapeRule(what, fit, operands)


def _spelled_out(general: Form) -> list[Form]:
    loose = sorted({axis for axes in general.operands for axis in axes if axis.isupper()})
    special = []
    for lengths in product(*((axis.lower(), "1") for axis in loose)):
        names = str.maketrans(dict(zip(loose, lengths, strict=True)))
        *operands, result = (
            "".join(axes or "").translate(names) for axes in (*general.operands, general.result)
        )
        special.append(replace(general, operands=operands, result=result or None))
    return special


def unchanged(site: Site) -> Term:
    """The operator does nothing to such an operand."""
    return site.args[0]
