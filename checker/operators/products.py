"""The shape of factors side by side: which multiply as matrices, and where a dot or a cross stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from checker.operators.shapes import MISFIT, C, Form, Kinds, M, R, S, ShapeRule, Site
from checker.terms.term import Term, make, mul

# A product has this tag if a sign is written between some of its factors.
DOTTED = "dotted"
_TWO_COLUMNS = "two column vectors are multiplied"


def crossed(place: int) -> str:
    """The tag of a product that has `\\times` before that factor."""
    return f"times {place}"


@dataclass(frozen=True)
class _Run:
    """Factors that multiply. With no `parts` it is the operand at `first`."""

    rows: str
    columns: str
    first: int
    last: int
    op: str = ""
    parts: tuple["_Run", ...] = ()

    @property
    def is_column(self) -> bool:
        return self.columns == "1"

    def typed(self, site: Site) -> list[Term]:
        if not self.parts:
            return [site.args[self.first]]
        if self.op == "mul":
            return [factor for part in self.parts for factor in part.typed(site)]
        if self.op == "cross" and not site.unite(self.rows, "3"):
            site.unmodelled("a cross product of vectors that do not have three entries")
        return [make(self.op, *(mul(*part.typed(site)) for part in self.parts))]


class _Plan:
    def __init__(self, kinds: Kinds, tags: frozenset[str], entrywise: bool) -> None:
        self.tags, self.entrywise = tags, entrywise
        self.axes = [
            (f"r{at}" if kind in (C, M) else "1", f"c{at}" if kind in (R, M) else "1")
            for at, kind in enumerate(kinds)
        ]
        self.joins: list[tuple[str, str]] = []
        self.misfits: list[tuple[str, float]] = []
        self.numbers: list[_Run] = []
        # A row vector may open a run that closes to a number.
        self.open: list[_Run] = []
        for run in self.with_crosses([_Run(*axes, at, at) for at, axes in enumerate(self.axes)]):
            self.take(run)
        self.misfits += [("the shapes in a product do not fit", MISFIT)] * len(self.open[1:])

    def is_cross(self, left: _Run, right: _Run) -> bool:
        between = map(crossed, range(left.last + 1, right.first + 1))
        return left.is_column and right.is_column and not self.tags.isdisjoint(between)

    def with_crosses(self, factors: Sequence[_Run]) -> list[_Run]:
        """A cross binds before a dot, but after a matrix."""
        runs: list[_Run] = []
        for run in factors:
            arrays = [known for known in runs if (known.rows, known.columns) != ("1", "1")]
            is_free = bool(arrays) and all(known.is_column for known in arrays[-2:])
            if is_free and run.rows != "1" and self.is_cross(arrays[-1], run):
                runs.remove(arrays[-1])
                run = self.paired("cross", arrays[-1], run)
            runs.append(run)
        return runs

    def paired(self, op: str, left: _Run, right: _Run) -> _Run:
        self.joins.append((left.rows, right.rows))
        return _Run(left.rows, "1", left.first, right.last, op, (left, right))

    def take(self, run: _Run) -> None:
        if run.rows == "1" == run.columns:
            self.numbers.append(run)
        elif not self.open or run.rows == "1" and not self.open[-1].is_column:
            self.open.append(run)
        else:
            self.extend(self.open.pop(), run)

    def extend(self, left: _Run, right: _Run) -> None:
        if self.is_cross(left, right):
            self.open.append(self.paired("cross", left, right))
            return
        if left.is_column and right.is_column:
            if DOTTED not in self.tags:
                self.misfits += [] if self.entrywise else [(_TWO_COLUMNS, 2)]
                self.open.append(self.paired("hadamard", left, right))
                return
            left = _Run("1", left.rows, left.first, left.last, "transpose", (left,))
        if left.is_column != (right.rows == "1"):
            self.misfits.append(("the shapes in a product do not fit", MISFIT))
            self.open.append(left)
            return
        self.joins.append((left.columns, right.rows))
        run = _Run(left.rows, right.columns, left.first, right.last, "mul", (left, right))
        (self.numbers if run.rows == "1" == run.columns else self.open).append(run)


def _typed(plan: _Plan, site: Site) -> Term:
    numbers = [mul(*run.typed(site)) for run in plan.numbers]
    return mul(*numbers, *(factor for run in plan.open for factor in run.typed(site)))


@lru_cache(maxsize=4096)
def _form(kinds: Kinds, tags: frozenset[str], entrywise: bool = False) -> Form:
    if all(kind is S or kind is None for kind in kinds):
        return Form((), None if None in kinds else "11", becomes=lambda site: mul(*site.args))
    plan = _Plan(kinds, tags, entrywise)
    result = (plan.open[0].rows, plan.open[0].columns) if plan.open else None if None in kinds else "11"
    misfit = plan.misfits[0][0] if plan.misfits else ""
    rival = ("entrywise", _form(kinds, tags, True)) if misfit == _TWO_COLUMNS else None
    strain = sum(cost for _, cost in plan.misfits)
    return Form(plan.axes, result, strain, partial(_typed, plan), misfit, joins=plan.joins, rival=rival)


PRODUCT = ShapeRule("a product", lambda term, kinds: _form(kinds, term.tags))
