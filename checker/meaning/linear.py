"""Typing an operator by its shape rule: join the axes that its form names, and build its typed term."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

from checker.context.facts import key_of
from checker.findings import Remark
from checker.meaning.dimensions import SCALAR, UNIT, KindError, Shape, ShapeError
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.variables import Typed
from checker.operators.shapes import Axes, C, Kinds, M, R, S, ShapeRule
from checker.terms.term import ZERO, Term, make, mul, number

if TYPE_CHECKING:
    from checker.meaning.typer import Typer


def filled(typer: "Typer", op: str, shape: Shape) -> Term:
    return ZERO if shape == SCALAR and op == "zeros" else make(op, *map(typer.dimensions.term, shape))


def agree(typer: "Typer", one: Shape, other: Shape, what: str) -> None:
    for ours, theirs in zip(one, other, strict=True):
        typer.dimensions.require(ours, theirs, what)


def fitted(typer: "Typer", term: Term, rule: ShapeRule, operands: Sequence[Typed]) -> Typed:
    args, found = [], []
    for arg, (rows, columns) in operands:
        args.append(arg)
        found.append((S if columns == UNIT else R) if rows == UNIT else C if columns == UNIT else M)
    kinds = tuple(found)
    form = rule.fit(term, kinds)
    if form.rival and typer.decide(form.rival[0], False):
        form = form.rival[1]
    if form.misfit:
        raise KindError(form.misfit)
    if form.kind is S and kinds.count(S) == len(kinds):
        if not form.becomes:
            return make(term.op, *args, name=term.name), SCALAR
        if term.op == "mul":
            return mul(*args), SCALAR
    site, require = _Site(typer, term, args, kinds), typer.dimensions.require
    for names, (_, shape) in zip(form.operands, operands, strict=False):
        for at in (0, 1):
            if (own := shape[at]) != UNIT:
                name = names[at]
                axis = site.axis(name) if name.isdigit() else site.axes.setdefault(name, own)
                if axis != own:
                    require(axis, own, rule.what)
    for one, other in form.joins:
        require(site.axis(one), site.axis(other), rule.what)
    result = form.becomes(site) if form.becomes else make(term.op, *args, name=term.name)
    return result, (site.axis(form.result[0]), site.axis(form.result[1])) if form.result else SCALAR


class _Site:
    def __init__(self, typer: "Typer", term: Term, args: Sequence[Term], kinds: Kinds) -> None:
        self.typer, self.dimensions = typer, typer.dimensions
        self.term, self.step, self.args, self.kinds = term, typer.terms, args, kinds
        self.axes = {"1": UNIT}
        self.is_complex = bool(typer.complex)

    def axis(self, name: str) -> int:
        if name not in self.axes:
            dimensions = self.dimensions
            self.axes[name] = dimensions.sized(number(name)) if name.isdigit() else dimensions.axis()
        return self.axes[name]

    def size(self, axis: str) -> Term:
        return self.dimensions.term(self.axis(axis))

    def fix(self, axis: str, size: Term) -> None:
        self.axes[axis] = self.dimensions.of(size)

    def unite(self, one: str, other: str) -> bool:
        return self.dimensions.unite(self.axis(one), self.axis(other))

    def same(self, one: str, other: str) -> bool:
        return self.dimensions.are_united(self.axis(one), self.axis(other))

    def liken(self, axis: str, group: str) -> None:
        self.dimensions.wish(self.axis(axis), self.dimensions.named(group))

    def leave_open(self, axis: str) -> None:
        self.typer.variables.open_axes.append(self.axis(axis))

    def subscripts(self, indices: Sequence[Term], axes: Axes) -> list[Term]:
        return self.typer.variables.indices(indices, [self.axis(name) for name in axes])

    def has(self, term: Term, trait: str) -> bool:
        return term.op in ("symbol", "named", "call") and self.typer.traits.has(key_of(term), trait)

    def decide(self, doubt: str, default: bool) -> bool:
        return self.typer.decide(doubt, default)

    def warn(self, remark: Remark) -> None:
        self.typer.warnings[remark] = None

    def refuse(self, reason: str) -> NoReturn:
        raise ShapeError(reason)

    def unmodelled(self, what: str) -> NoReturn:
        raise Unreadable(what)
