"""Check one formula. The result depends on the arguments alone, so it can be kept and used again."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from checker.binder import statements
from checker.binder.entries import Fact, changes, flattened
from checker.binder.environment import Slice
from checker.binder.excerpts import Excerpt
from checker.context.facts import Definition, Earlier, Facts, Role, index_of, key_of
from checker.context.usage import Usage
from checker.diagnose.clues import Clues
from checker.diagnose.decision import unchecked, with_type_errors
from checker.diagnose.judgement import Judgement
from checker.elaborate.lines import Derivation, Line
from checker.engine.chains import Examiner, is_condition
from checker.engine.finding import Finding
from checker.engine.request import Ending, Request
from checker.engine.thread import Thread
from checker.findings import VERIFIED, Place, Step, Verdict
from checker.meaning.learning import head_of
from checker.meaning.reading.reader import Reader
from checker.numeric.trials import Bench
from checker.numeric.values import high_precision
from checker.steps.model import Link, Side
from checker.syntax.lexemes import Lexeme
from checker.terms.names import is_capital
from checker.terms.term import symbol

if TYPE_CHECKING:
    from checker.proof.prover import Proof


@dataclass(frozen=True)
class Evidence:
    finding: Finding
    # None if no proof was tried.
    proof: "Proof | None"


@dataclass(frozen=True)
class Checked:
    """Its places lie in the excerpt, and its derivations count from 0."""

    steps: tuple[Step, ...]
    # For each step. It holds every value that was computed, so it is dropped unless it is asked for.
    evidence: tuple[Evidence, ...] = ()
    # For each step, what its suspicion was made of.
    clues: tuple[Clues, ...] = ()
    exports: tuple[Fact, ...] = ()
    # What a citation of each of its statements stands for.
    stated: tuple[tuple[Earlier, ...], ...] = ()
    ending: Ending = Ending()
    derivations: int = 1
    # Where each fact that verified a step was stated.
    used: frozenset[Place | None] = frozenset()
    # The inline equations that are not listed as steps.
    passed_over: int = 0


def fault(error: Exception) -> Judgement:
    if isinstance(error, RecursionError):
        return unchecked("too-large", "it is nested too deeply")
    return unchecked("internal", f"the checker failed on it: {error!r}")


def check(request: Request, known: Slice, usage: Usage) -> Checked:
    excerpt = request.excerpt
    if isinstance(excerpt.layout, Exception):
        return alike(excerpt, unchecked("too-large", str(excerpt.layout)))
    facts = known.facts()
    before = known.slots
    derivation = Derivation(excerpt.statements, usage, facts, Bench(), request.resumed.held)
    thread, found = Thread(facts, list(map(Line.recalled, request.resumed.chain))), list[Finding]()
    try:
        _prefer_cited(request, facts)
        _suppose_condition(excerpt, Reader(usage, excerpt.usage, facts))
        # Neither of those is handed on.
        before = flattened(facts)
        with high_precision():
            _learn_asides(request, Reader(usage, excerpt.usage, facts))
            for finding in Examiner(request, derivation, thread).run():
                found.append(finding)  # noqa: PERF402 - the steps before a fault keep their verdicts
            reading = derivation.reading()
            ending = Ending(
                tuple(map(reading.written, thread.last_chain)), reading.setting.held if found else frozenset()
            )
    except Exception as error:
        found, ending = [*found, *_each_link(excerpt, fault(error))[len(found) :]], Ending()
    found += _ill_formed(request, found, thread.derivations)
    listed = [one for one in found if excerpt.formula.display or _is_worth_listing(one.judgement)]
    used = (origin for one in found if one.judgement.verdict in _HOLD for origin in _used(one.judgement))
    checked = _reported(listed, request.quick)
    return replace(
        checked,
        exports=changes(before, facts),
        stated=tuple(thread.stated),
        ending=ending,
        derivations=thread.derivations,
        used=frozenset(used),
        passed_over=sum(one.link.relation in ("=", "approx", "propto") for one in found if one not in listed),
    )


_HOLD = (*VERIFIED, Verdict.CONDITIONAL, Verdict.WRONG)


def _used(judgement: Judgement) -> list[Place | None]:
    return [origin.place for origin in judgement.attempt.used] if judgement.attempt else []


def _is_worth_listing(judgement: Judgement) -> bool:
    is_shown = judgement.verdict in (*VERIFIED, Verdict.WRONG) or judgement.is_suspect
    return is_shown or judgement.carries is not None or judgement.code == "internal"


def alike(excerpt: Excerpt, judgement: Judgement) -> Checked:
    """The same judgement for every step of a formula."""
    return _reported(_each_link(excerpt, judgement), quick=True)


def _each_link(excerpt: Excerpt, judgement: Judgement) -> list[Finding]:
    if isinstance(excerpt.layout, Exception):
        return [_whole(excerpt, judgement, (excerpt.formula.start, excerpt.formula.end), 1)]
    return [
        Finding(judgement, one.sides[at], link, one.sides[at + 1], one.sides[at].text, 1)
        for one in excerpt.statements
        for at, link in enumerate(one.links)
        if not one.aside
    ]


def _whole(excerpt: Excerpt, judgement: Judgement, span: tuple[int, int], derivation: int) -> Finding:
    empty = Side(excerpt.formula)
    return Finding(judgement, empty, Link(Lexeme("=", *span, kind="relation")), empty, "", derivation)


def _ill_formed(request: Request, found: list[Finding], derivation: int) -> list[Finding]:
    """A type error may stand where there is no step: in a bare expression, or a remark beside a row."""
    findings, is_verified = [], all(one.judgement.verdict in VERIFIED for one in found)
    for statement in request.excerpt.statements:
        has_no_step = statement.aside and not is_verified or not statement.links
        if has_no_step and all(side.lexemes for side in statement.sides):
            start, end = statement.sides[0].start, statement.sides[-1].end
            defects = [defect for defect in request.defects if start <= defect.span[0] < end]
            judgement = with_type_errors(
                unchecked("notation", "it claims nothing, but may be ill-formed"), defects
            )
            if judgement.defect and not any(one.span[0] < end and start < one.span[1] for one in found):
                findings.append(_whole(request.excerpt, judgement, (start, end), derivation))
    return findings


def _reported(findings: list[Finding], quick: bool) -> Checked:
    steps, evidence, reached = [], [], 0
    for finding in sorted(findings, key=lambda found: found.span):
        evidence.append(Evidence(finding, None if quick else _proof(finding)))
        steps.append(finding.step(reached))
        reached = steps[-1].offset + len(steps[-1].after)
    return Checked(tuple(steps), tuple(evidence), tuple(one.finding.judgement.clues for one in evidence))


def _proof(finding: Finding) -> "Proof | None":
    # Imported late, so that a quick run never loads the prover.
    from checker.engine.proving import prove_step

    return prove_step(finding)


def _learn_asides(request: Request, reader: Reader) -> None:
    """Remarks beside the rows, and what the sentence before says of symbols that it does not name."""
    facts = reader.facts
    for statement in request.excerpt.statements:
        if statement.aside and statement.links and not is_condition(statement):
            statements.learn_statement(statement, reader, statements.origin_of(statement, facts))
    if "operators" in request.lead.cues and request.excerpt.statements:
        letters = sorted(
            name for name in request.excerpt.names if name.isalpha() and len(name) == 1 or "\\hat" in name
        )
        marked = [name for name in letters if "\\hat" in name or is_capital(name)]
        origin = statements.origin_of(request.excerpt.statements[0], facts)
        for name in marked or letters:
            facts.give(key_of(symbol(name)), "operator", origin)


def _suppose_condition(excerpt: Excerpt, reader: Reader) -> None:
    """An "if" beside a row. Of several, each is for its own row, so none is used."""
    conditions = [one for one in excerpt.statements if one.aside and one.links and is_condition(one)]
    if len(conditions) == 1:
        statements.learn_statement(conditions[0], reader, statements.origin_of(conditions[0], reader.facts))


def _prefer_cited(request: Request, facts: Facts) -> None:
    """A cited equation says what its left side is here, whatever a later one has said of it."""
    cited = [
        one
        for label in (*request.excerpt.cites, *request.lead.cites)
        for one in facts.labelled.get(label, ())
    ]
    lefts = [one.left.version.written for one in cited if one.left.version and not one.stationary]
    for one in cited:
        left, right = one.left.version, one.right.version
        if left is None or right is None or one.stationary or lefts.count(left.written) > 1:
            continue
        rivals = [
            known for known in facts.definitions.get(index_of(left.written), ()) if known.head is left.written
        ]
        if rivals and all(version.written is not right.written for version in rivals[-1].versions):
            role = Role.DEFINITION if head_of(left.written) else Role.RESULT
            facts.define(Definition(left.written, rivals[-1].parameters, (right,), one.origin, role))
        facts.equations = [known for known in facts.equations if known.left.written is not left.written]
        facts.earlier = [
            known
            for known in facts.earlier
            if not known.left.version or known.left.version.written is not left.written
        ]
