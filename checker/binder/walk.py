"""Walk a document, opening and closing its scopes, and hand each formula over with what is known there."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from checker.binder import occasions, revocations, sentences
from checker.binder.census import Census
from checker.binder.entries import changes
from checker.binder.environment import Environment, Extent
from checker.binder.excerpts import Excerpt
from checker.binder.introductions import introduced
from checker.binder.leads import CONCLUDES, RECALLS, Lead, lead_of_display, lead_of_inline
from checker.binder.passages import Passage, Sentence, passages
from checker.binder.theorems import structure_of
from checker.context.facts import Facts
from checker.context.languages import words
from checker.context.usage import Usage
from checker.documents.model import (
    Closing,
    Declaration,
    Document,
    Formula,
    Heading,
    Included,
    Opening,
    Part,
    Prose,
)

_EXTENTS = {
    Part.FRAME: Extent.OPEN,
    **dict.fromkeys((Part.DEFINITION, Part.PROOF, Part.SOLUTION, Part.REMARK), Extent.SECTION),
}
# A run-on "where" of at most this many characters leads into a display that defines the names.
_RUN_ON = 40
# The level of `\subsection`, and of `###`.
_SUBSECTION = 3


@dataclass(frozen=True)
class _Scope:
    # The level of a section. None for any other scope.
    level: int | None = None
    # An "if", which ends when the text moves on.
    is_clause: bool = False
    # A clause such as "at the optimum", of which only the values end.
    is_occasion: bool = False


class Walk(ABC):
    """A subclass says what becomes of a formula, a comment and an included file."""

    def __init__(
        self, document: Document, excerpt: Callable[[Formula], Excerpt], environment: Environment
    ) -> None:
        self.excerpt, self.environment = excerpt, environment
        self.parts: list[Passage] = list(passages(document.blocks))
        self.formulas = [block for block in document.blocks if isinstance(block, Formula)]
        prose = (block.text for block in document.blocks if isinstance(block, Prose))
        self.census = Census(map(excerpt, self.formulas), any(map(words("prime transposes").search, prose)))
        self._structure = structure_of(self.parts, excerpt)
        self._postponed: dict[Formula, Lead | None] = {
            formula: None for formulas, _ in self._structure.proofs.values() for formula in formulas
        }
        self._scopes: list[_Scope] = []
        self._titles: Counter[str] = Counter()
        self._path = document.sources[0].path if document.sources else None
        # The sentences that were read ahead of their turn, each with its chains that are still to be checked.
        self._read: dict[Sentence, list[tuple[Formula, Lead]]] = {}
        self._clause_has_display = self._is_summary = False
        # The ranks of the facts in the last sentence that assumed something, and in the last that may also
        # have only introduced it.
        self._supposed = self._introduced = range(0)

    @abstractmethod
    def examine(self, formula: Formula, lead: Lead) -> None: ...

    @abstractmethod
    def declare(self, declaration: Declaration) -> None: ...

    @abstractmethod
    def include(self, document: Document) -> None: ...

    @abstractmethod
    def fail(self, formula: Formula, error: Exception) -> None:
        """A fault in reading the text round the displays costs only its facts."""

    def run(self) -> None:
        self.environment = self.environment.in_section(self._path or "")
        lead: Sentence | None = None
        for at, part in enumerate(self.parts):
            following = self.parts[at + 1 : at + 4]
            match part:
                case Sentence():
                    self._sentence(part, following)
                case Formula():
                    self._display(part, lead, following)
                case Declaration():
                    self.declare(part)
                case Heading():
                    self._heading(part)
                case Opening():
                    self._opening(part, following)
                case Closing():
                    self._closing(part)
                case Included():
                    self._end_clause()
                    self.include(part.document)
            lead = part if isinstance(part, Sentence) else lead if isinstance(part, Declaration) else None
        for formula, postponed in self._postponed.items():
            if postponed:
                self.examine(formula, postponed)

    @property
    def has_headings(self) -> bool:
        return bool(self._titles)

    def close_all(self) -> None:
        while self._scopes:
            self._close()

    def learn(self, excerpts: Sequence[Excerpt], teach: Callable[[Usage, Facts], object]) -> None:
        """Let `teach` change a copy of the facts about these formulas, and keep its changes."""
        known = self.environment.slice(family for excerpt in excerpts for family in excerpt.families)
        facts = known.facts()
        try:
            teach(self.census.slice(known.families)[0], facts)
        except Exception as error:
            if not excerpts:
                raise
            self.fail(excerpts[0].formula, error)
        else:
            self.environment = self.environment.learnt(changes(known.slots, facts))

    def _open(self, extent: Extent, scope: _Scope) -> None:
        self._scopes.append(scope)
        self.environment = self.environment.opened(extent)

    def _close(self) -> None:
        self._scopes.pop()
        self.environment = self.environment.closed()

    def _end_clause(self) -> None:
        while self._scopes and self._scopes[-1].is_clause:
            self._close()

    def _heading(self, heading: Heading) -> None:
        self._end_clause()
        if heading.level >= 5 or any(scope.level is None for scope in self._scopes):
            return
        while self._scopes and (self._scopes[-1].level or 0) >= heading.level:
            self._close()
        self._titles[heading.text] += 1
        self._is_summary = words("summary").search(heading.text) is not None
        extent = Extent.SECTION if heading.level < _SUBSECTION else Extent.SUBSECTION
        self._open(Extent.OPEN if words("set-up").search(heading.text) else extent, _Scope(heading.level))
        self.environment = self.environment.in_section(
            f"{self._path} {self._titles[heading.text]} {heading.text}"
        )

    def _opening(self, opening: Opening, following: Sequence[Passage]) -> None:
        self._end_clause()
        first = following[0] if following else None
        is_case = isinstance(first, Sentence) and first.is_hypothetical
        is_plain_item = opening.is_item and not is_case
        self._open(Extent.OPEN if is_plain_item else _EXTENTS.get(opening.part, Extent.BLOCK), _Scope())
        if is_case and opening.part in (Part.CASE, Part.THEOREM, Part.EXAMPLE, Part.EXERCISE):
            # Its condition holds to its end.
            assert isinstance(first, Sentence)
            first.is_hypothetical = False

    def _closing(self, closing: Closing) -> None:
        if closing in self._structure.extended:
            # What a theorem supposes holds in its proof.
            while self._scopes and self._scopes[-1].is_clause:
                self._scopes.pop()
                self.environment = self.environment.closed(Extent.OPEN)
            return
        self._end_clause()
        conclusions, ends_theorem = self._structure.proofs.get(closing, ([], False))
        for formula in conclusions:
            if lead := self._postponed.pop(formula, None):
                self._examined(formula, lead.with_cues(CONCLUDES))
        for _ in range(1 + ends_theorem):
            self._end_clause()
            if self._scopes and self._scopes[-1].level is None:
                self._close()

    def _sentence(self, sentence: Sentence, following: Sequence[Passage]) -> None:
        first_rank = self.environment.rank
        if sentence not in self._read:
            first = following[0] if following and not sentence.is_closed else None
            display = self.excerpt(first) if isinstance(first, Formula) else None
            if not self._keeps_clause(sentence, leads_on=display is not None):
                self._end_clause()
            self._revoke(sentence)
            self._open_clause(sentence, display)
            self._read_sentence(sentence)
        for formula, lead in self._read.pop(sentence):
            self._examined(formula, lead)
        if sentence.formulas and sentence.says("supposes"):
            self._supposed = range(first_rank, self.environment.rank)
        elif sentence.says("contradiction"):
            self.environment = self.environment.without_restrictions(self._supposed)
        if sentence.formulas and sentence.says("assumes"):
            self._introduced = range(first_rank, self.environment.rank)

    def _revoke(self, sentence: Sentence) -> None:
        known = self.environment
        if sentence.opens_with("in general"):
            known = known.without_values()
        if sentence.says("drops"):
            known = known.without_assumptions(self._supposed)
        elif sentence.opens_with("other case"):
            known = known.without_restrictions(self._supposed)
        elif revocations.changes_it(sentence):
            known = known.without_restrictions(self._introduced)
        elif revocations.loosens(sentence):
            names = {name for formula in sentence.formulas for name in self.excerpt(formula).names}
            known = known.without_assumptions_on(names)
        properties = revocations.revoked(sentence)
        self.environment = known.without_properties(properties) if properties else known

    def _open_clause(self, sentence: Sentence, display: Excerpt | None) -> None:
        excerpts = list(map(self.excerpt, sentence.formulas))
        if sentence.is_hypothetical or occasions.names_a_region(sentence, excerpts):
            self._open(Extent.BLOCK, _Scope(is_clause=True))
        elif occasions.is_occasion(sentence, excerpts, display):
            self._open(Extent.SUBSECTION, _Scope(is_clause=True, is_occasion=True))
        else:
            return
        self._clause_has_display = False

    def _keeps_clause(self, sentence: Sentence, leads_on: bool) -> bool:
        """A derivation that began under a condition goes on under it."""
        if sentence.is_hypothetical:
            return sentence.says("also")
        if sentence.says("contrast") or sentence.says("moves on") or sentence.says("lasting"):
            return False
        if self._scopes and self._scopes[-1].is_occasion:
            if occasions.sets_a_scene(sentence):
                return False
            if sentence.says("derives") and leads_on:
                return True
        goes_on = leads_on or sentence.opening[:1].islower()
        return sentence.opens_with("so") or self._clause_has_display and goes_on

    def _read_sentence(self, sentence: Sentence) -> None:
        excerpts = list(map(self.excerpt, sentence.formulas))
        denied = {*sentence.after("denial"), *occasions.merely_mentioned(sentence, excerpts)}
        claims = [
            (formula, lead_of_inline(sentence, number))
            for number, formula in enumerate(sentence.formulas)
            if formula not in denied
            and (sentences.takes_its_turn(excerpts[number]) or formula in self._postponed)
        ]
        held_back = {self.excerpt(formula) for formula in (*denied, *dict(claims))}
        found: list[tuple[set[str], set[str]]] = []
        if excerpts and any(map(sentence.says, ("for any", "introduces", "renames", "moves on"))):
            self.learn(
                excerpts,
                lambda usage, facts: found.append(
                    introduced(sentences.mentions_of(sentence.text, excerpts, usage, facts))
                ),
            )
        for freed, new in found:
            self.environment = self.environment.afresh(freed, wholly=False).afresh(new, wholly=True)
        self.learn(
            excerpts,
            lambda usage, facts: sentences.learn_sentence(
                sentences.mentions_of(sentence.text, excerpts, usage, facts),
                excerpts,
                held_back,
                usage,
                facts,
            ),
        )
        self._read[sentence] = claims

    def _examined(self, formula: Formula, lead: Lead) -> None:
        if formula in self._postponed:
            self._postponed[formula] = lead
        else:
            self.examine(formula, lead.with_cues(RECALLS) if self._is_summary else lead)
        self.environment = self.environment.aged(formula.display)

    def _display(self, formula: Formula, before: Sentence | None, following: Sequence[Passage]) -> None:
        after = following[0] if following and isinstance(following[0], Sentence) else None
        lead = lead_of_display(before, after)
        self._clause_has_display = True
        leads_on = after is not None and not after.is_closed and following[1:2]
        next_display = following[1] if leads_on and isinstance(following[1], Formula) else None
        is_condition = False
        if after and after.explains_display:
            self._read_ahead(after, [next_display] if next_display and len(after.text) < _RUN_ON else [])
        elif after and after.qualifies_display and not next_display and not after.says("derives"):
            is_condition = not after.opening.startswith(("for", "as"))
            if is_condition:
                self._open(Extent.BLOCK, _Scope(is_clause=True))
            self._read_ahead(after, [])
        self._examined(formula, lead)
        if is_condition:
            self._close()

    def _read_ahead(self, sentence: Sentence, displays: Iterable[Formula]) -> None:
        """A "where" clause after a display is known before it."""
        self._read_sentence(sentence)
        claims = self._read[sentence]
        self._read[sentence] = [pair for pair in claims if sentences.equalities(self.excerpt(pair[0])) > 1]
        for formula, lead in claims:
            if (formula, lead) not in self._read[sentence]:
                self._examined(formula, lead)
        for formula in (*dict(self._read[sentence]), *displays):
            self._preview(self.excerpt(formula))

    def _preview(self, excerpt: Excerpt) -> None:
        self.learn([excerpt], lambda usage, facts: sentences.learn_definitions(excerpt, usage, facts))
