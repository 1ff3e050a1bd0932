"""What an earlier file of a project hands on: its definitions and its labelled equations, taken on trust."""

from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

from checker.binder import sentences, statements
from checker.binder.environment import Environment
from checker.binder.excerpts import Excerpt
from checker.binder.leads import Lead
from checker.binder.walk import Walk
from checker.context.facts import FAR, Facts, Origin, Standing
from checker.context.usage import Usage
from checker.documents.model import Declaration, Document, Formula
from checker.meaning.reading.reader import Reader
from checker.silencing import is_directive

NOTHING_KNOWN = Environment()
# Every later chapter is handed the same documents, so each is read only once.
_HANDED_ON: WeakKeyDictionary[Document, tuple[Environment, Environment]] = WeakKeyDictionary()
_LOCK = Lock()


def after_chapter(document: Document, environment: Environment) -> Environment:
    with _LOCK:
        known = _HANDED_ON.get(document)
    if known is None or not known[0].is_like(environment):
        walk = _Trusting(document, environment)
        walk.run()
        walk.close_all()
        known = environment, walk.environment.aged(FAR * walk.has_headings).in_section(environment.section)
        with _LOCK:
            _HANDED_ON[document] = known
    return known[1]


class _Trusting(Walk):
    def __init__(self, document: Document, environment: Environment) -> None:
        excerpts: dict[Formula, Excerpt] = {}
        super().__init__(
            document, lambda formula: excerpts.setdefault(formula, Excerpt(formula)), environment
        )
        self.is_skipping = False

    def examine(self, formula: Formula, lead: Lead) -> None:
        excerpt = self.excerpt(formula)
        skips, self.is_skipping = (
            self.is_skipping and formula.display,
            self.is_skipping and not formula.display,
        )

        def teach(usage: Usage, facts: Facts) -> None:
            sentences.learn_definitions(excerpt, usage, facts, only_new=False)
            reader = Reader(usage, excerpt.usage, facts)
            for statement in excerpt.statements:
                origin = statements.origin_of(statement, facts)
                if all(link.relation in ("in", "sim", "perp") for link in statement.links):
                    statements.learn_relations(statement, reader, origin)
                labels = [*statement.labels, *filter(None, [formula.label]), *formula.numbers]
                if labels and (whole := statements.as_earlier(statement, reader, _unchecked(origin))):
                    facts.labelled |= dict.fromkeys(labels, (whole,))

        if not skips and "denial" not in lead.cues:
            self.learn([excerpt], teach)

    def declare(self, declaration: Declaration) -> None:
        excerpt = self.excerpt(declaration.formula)
        if " ".join(excerpt.text.split()) in sentences.ORDERS:
            self.is_skipping = True
        elif not is_directive(excerpt.text):
            parts = sentences.parts_of_declaration(excerpt)[1] or [excerpt]
            self.learn(parts, lambda usage, facts: sentences.learn_declaration(excerpt, usage, facts))

    def include(self, document: Document) -> None:
        self.environment = after_chapter(document, self.environment)

    def fail(self, formula: Formula, error: Exception) -> None:
        """The file's own report names it."""


def _unchecked(origin: Origin) -> Origin:
    return replace(origin, standing=Standing.UNVERIFIED)
