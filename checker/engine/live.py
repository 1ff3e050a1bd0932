"""A check that can be asked about, while it runs and afterwards, as an editor needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import replace

from checker.binder.environment import Environment
from checker.binder.excerpts import Excerpt
from checker.binder.leads import Lead
from checker.context.facts import Facts
from checker.context.usage import Usage
from checker.diagnose.decision import unchecked
from checker.documents.model import Document, Formula
from checker.engine import Examined, Findings, display
from checker.engine.display import Checked
from checker.engine.document import Examination
from checker.engine.memo import Memo
from checker.engine.placing import placed
from checker.engine.request import Ending
from checker.findings import Step
from checker.silencing import obey_comments

# The steps that each formula had when it was last reached, and the offset that it had then.
Earlier = dict[Excerpt, tuple[int, Sequence[Step]]]


class LiveExamination(Examination):
    """Tries no proofs until a step is asked about."""

    def __init__(
        self,
        document: Document,
        memo: Memo,
        skipped: Mapping[str, str],
        guard: Callable[[str], AbstractContextManager[object]],
    ) -> None:
        """`skipped` says, by their text, why some formulas are left alone. Each other runs within `guard`."""
        super().__init__(document, True, memo)
        self._skipped, self._guard = skipped, guard
        memo.atlas = self.atlas
        self.steps: dict[Formula, Sequence[Step]] = {}
        # What was known once each formula had been read, a mere mention too.
        self.known_after: dict[Excerpt, Environment] = {}
        # Told of each formula that has been checked. Whatever it raises ends the check.
        self.on_formula: Callable[[Formula], None] = lambda formula: None
        self._inputs: dict[Formula, tuple[Lead, Environment, Ending]] = {}
        # The formulas that something was learnt from before their turn.
        self._read_ahead_of_turn: set[Formula] = set()
        self._foreseen: dict[Formula, Sequence[Step]] = {}
        self._examined_last: tuple[Formula, list[Examined]] | None = None

    def learn(self, excerpts: Sequence[Excerpt], teach: Callable[[Usage, Facts], object]) -> None:
        super().learn(excerpts, teach)
        self.known_after |= dict.fromkeys(excerpts, self.environment)

    def examine(self, formula: Formula, lead: Lead) -> None:
        before = len(self.found)
        if self.excerpt(formula) in self.known_after:
            self._read_ahead_of_turn.add(formula)
        super().examine(formula, lead)
        self.steps[formula] = [one.step for one in self.found[before:]]
        self.known_after[self.excerpt(formula)] = self.environment
        self.on_formula(formula)

    def _checked(self, formula: Formula, lead: Lead) -> Checked:
        excerpt = self.excerpt(formula)
        if reason := self._skipped.get(excerpt.text):
            return display.alike(excerpt, unchecked("internal", reason))
        self._inputs[formula] = lead, self.environment, self._ending
        with self._guard(excerpt.text):
            return super()._checked(formula, lead)

    def foresee(self, previous: "LiveExamination") -> bool:
        """If only one display differs from the version before, check it first, with what was known there.

        The run that follows has the last word, and mostly finds the result in the memo.
        """
        old, new = _only_edit(previous, self) or (None, None)
        if (
            not new
            or old not in previous._inputs
            or old in previous._read_ahead_of_turn
            or new in self._orders
        ):
            return False
        again = copy(self)
        lead, again.environment, again._ending = previous._inputs[old]
        again._defects, again._results = {}, {}
        self._foreseen[new] = [placed(step, new, self.atlas, 0) for step in again._checked(new, lead).steps]
        return True

    def findings(self, earlier: Earlier | None = None) -> Findings:
        """With `earlier`, a formula that has not been reached yet keeps the steps that it had."""
        steps = [step for formula in self.formulas for step in self._steps_of(formula, earlier or {})]
        warnings = (*self.document.warnings, *self.remarks)
        kept, remarks = obey_comments(self.document, steps, warnings)
        # A comment may seem idle only because its step is still to come.
        return Findings(kept, remarks if earlier is None else tuple(filter(warnings.__contains__, remarks)))

    def remembered(self, earlier: Earlier) -> Earlier:
        """What the check of the next version may show until it knows better."""
        known = {
            excerpt: earlier[excerpt] for excerpt in map(self.excerpt, self.formulas) if excerpt in earlier
        }
        return known | {self.excerpt(one): (one.start, steps) for one, steps in self.steps.items()}

    def _steps_of(self, formula: Formula, earlier: Earlier) -> Iterator[Step]:
        if (known := self.steps.get(formula, self._foreseen.get(formula))) is not None:
            yield from known
            return
        start, steps = earlier.get(self.excerpt(formula), (0, ()))
        for step in steps:
            # Its repair, and the places that it names, may have gone stale.
            bare = replace(step, offset=step.offset - start, edits=(), fault=None, carries=None, related=())
            yield placed(bare, formula, self.atlas, 0)

    def examined(self, formula: Formula) -> list[Examined]:
        """Check one formula again, with its proofs, and keep the evidence."""
        if formula not in self._inputs:
            return []
        if self._examined_last is None or self._examined_last[0] is not formula:
            again = copy(self)
            again.memo, again.quick, again.keeps_evidence = None, False, True
            lead, again.environment, again._ending = self._inputs[formula]
            checked = Examination._checked(again, formula, lead)
            found = [
                Examined(placed(step, formula, self.atlas, 0), why.finding, why.proof, self.atlas)
                for step, why in zip(checked.steps, checked.evidence, strict=True)
            ]
            self._examined_last = formula, found
        return self._examined_last[1]


def _only_edit(before: Examination, after: Examination) -> tuple[Formula, Formula] | None:
    """The old and the new formula, if nothing outside them has changed."""
    if len(before.formulas) != len(after.formulas):
        return None
    pairs = zip(before.formulas, after.formulas, strict=True)
    changed = [(old, new) for old, new in pairs if before.excerpt(old) is not after.excerpt(new)]
    if len(changed) != 1:
        return None
    [(old, new)] = changed
    return (old, new) if _around(old, before.document) == _around(new, after.document) else None


def _around(formula: Formula, document: Document) -> list[str]:
    return [
        source.text[: formula.start] + source.text[formula.end :] if source is formula.source else source.text
        for source in document.sources
    ]
