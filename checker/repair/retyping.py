"""Type an edited step by the typing of the step itself, so that only the path to the edit is typed again.

What the edit took out still ties its sizes together. So the claim may be a special case of the true one:
enough to refute an edit, and never to accept it.
"""

from collections.abc import Sequence
from typing import Any

from checker.context.facts import Kind
from checker.meaning.dimensions import KindError, ShapeError
from checker.meaning.posing import Typing, TypingTask, typed_claim
from checker.meaning.reading.cursor import Unreadable
from checker.meaning.typer import Typer
from checker.meaning.unfolding import TooLarge
from checker.meaning.variables import Typed
from checker.terms.names import stem
from checker.terms.term import Term, rewrite

# To bring in or take out one of these changes nothing about how the rest is typed.
_ARITHMETIC = frozenset({"number", "add", "neg", "mul", "div", "power", "apply", "transpose"})


class Retyper:
    """For `pose`. The first step that it is given is the one that the later ones are edits of."""

    def __init__(self) -> None:
        self.is_primed = False
        self._originals: dict[tuple[bool, bool], _Original] = {}

    def __call__(self, task: TypingTask) -> Typing:
        key = (bool(task.kinds), task.stated)
        if not self.is_primed:
            self._originals[key] = _Original(task)
            return self._originals[key].first()
        typer = task.typer(Typer)
        original = self._originals.get(key)
        return original and original.edited(task, typer) or typed_claim(task, typer)


class _Remembering(Typer):
    is_recording = True
    visits: dict[tuple[object, ...], Typed]
    resolutions: dict[Term, Term]

    def visit(self, term: Term) -> Typed:
        key = (term, self.random, *self.scope.items())
        if not self.is_recording:
            return self.visits.get(key) or super().visit(term)
        typed = self.visits[key] = super().visit(term)
        return typed

    def resolved(self, term: Term) -> Term:
        if self.variables.sums:
            return super().resolved(term)
        return self.resolutions.get(term) or rewrite(term, self.variables.resolution, self.resolutions)


class _Original:
    def __init__(self, task: TypingTask) -> None:
        self.typer = typer = task.typer(_Remembering)
        typer.visits, typer.resolutions = {}, {}
        self.task, self.survey, self.uses = task, _survey(task, typer), typer.variables.uses
        self.symbols = {use for uses in self.uses.values() for use in uses}
        self.is_whole = False

    def first(self) -> Typing:
        """One that cannot be typed still shows which edits leave its kinds at odds."""
        typer = self.typer
        try:
            typing = typed_claim(self.task, typer)
            self.is_whole = not typer.variables.sums
            return typing
        finally:
            typer.is_recording = False
            self.dimensions, self.variables = typer.dimensions.snapshot(), _collections(typer.variables)
            self.known, self.resolutions = typer.known, typer.resolutions

    def edited(self, task: TypingTask, fresh: Typer) -> Typing | None:
        """None if the edit reaches further than its own path. Raises `KindError`."""
        if _survey(task, fresh) != self.survey or self._relates_entries(fresh):
            return None
        typer = self.typer
        typer.dimensions.restore(self.dimensions)
        vars(typer.variables).update(_copied(self.variables))
        typer.variables.uses = fresh.variables.uses | self.uses
        typer.known, typer.resolutions = self.known.copy(), self.resolutions.copy()
        typer.terms, typer.scope, typer.random = fresh.terms, {}, frozenset()
        typer.used.clear()
        try:
            typing = typed_claim(task, typer)
        except KindError:
            if typer.dimensions.comparisons == self.dimensions.comparisons:
                raise
            return None
        except (ShapeError, Unreadable, TooLarge):
            return None
        return typing if self.is_whole and typer.dimensions.only_extends(self.dimensions) else None

    def _relates_entries(self, fresh: Typer) -> bool:
        """A new `x` may make an entry of `x_i`, and a new `x_0` may renumber the entries."""
        uses = fresh.variables.uses
        return any(
            other != key
            and stem(other[0]) == stem(key[0])
            and {fresh.variables.kind(key), fresh.variables.kind(other)} != {Kind.SCALAR}
            for key in uses
            if not self.symbols.issuperset(uses[key])
            for other in uses | self.uses
        )


def _survey(task: TypingTask, typer: Typer) -> Sequence[object]:
    """All that a new typer has gathered from the whole step, apart from the uses of its symbols."""
    return (
        task.limits,
        frozenset().union(*[term.ops for term in typer.terms]) - _ARITHMETIC,
        typer.complex,
        typer.varying,
        typer.dimensions.snapshot(),
        list(typer.dimensions.wishes),
        _collections(typer.variables),
        _collections(typer.traits),
        typer.chance.landmarks,
        typer.chance.averages if task.plan.models else (),
    )


def _collections(owner: object) -> dict[str, Any]:
    """Copies of its sets, lists and tables."""
    return _copied(
        {
            name: value
            for name, value in vars(owner).items()
            if type(value) in (dict, list, set) and name not in ("kinds", "uses", "used")
        }
    )


def _copied(collections: dict[str, Any]) -> dict[str, Any]:
    return {name: _copied(value) if name == "ranks" else value.copy() for name, value in collections.items()}
