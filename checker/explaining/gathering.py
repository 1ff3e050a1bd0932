"""Collect the evidence for one verdict from what the engine kept."""

from collections.abc import Iterator

from checker.context.facts import Facts, Origin
from checker.diagnose.clues import CLUES, WEIGHTS
from checker.elaborate.attempts import Attempt
from checker.engine import Examined
from checker.engine.finding import Finding
from checker.explaining import instances, second_reading
from checker.explaining.model import Explanation, Fact, SecondReading
from checker.explaining.notation import bracketed, shown_name
from checker.explaining.symbols import symbols_of
from checker.findings import VERIFIED
from checker.numeric.counterexamples import describe
from checker.numeric.values import high_precision
from checker.proof.moves import Move
from checker.proof.multipliers import Multiplier
from checker.proof.prover import Proof
from checker.terms.claim import Claim
from checker.terms.term import ONE, Term, find

_RELATIONS = {
    "const": "equals, up to an added term without {},",
    "propto": "is proportional, as {} varies, to",
    "same-optimum": "rises and falls, as {} varies, with",
    "order": "equals, up to the remainder in {},",
}
_NOT_SCALAR = frozenset({"probability", "expect", "identity", "ones", "zeros", "row", "column"})


def explanation_of(examined: Examined) -> Explanation:
    step, finding, proof = examined.step, examined.finding, examined.proof
    tried = finding.judgement.attempt
    if tried is None:
        return Explanation(
            step, _untested_reading(finding), counterexample=step.counterexample, clues=_clues(finding)
        )
    question = tried.asked.question
    reading = _sides(question.left, question.relation, question.right, question.focus)
    if tried.posed is None or tried.trial is None:
        return Explanation(step, reading, counterexample=step.counterexample, clues=_clues(finding))
    claim = tried.posed.claim
    unfolded = _sides(claim.left, claim.relation, claim.right, claim.focus)
    with high_precision():
        return Explanation(
            step,
            reading,
            unfolded if _without_brackets(unfolded) != _without_brackets(reading) else (),
            premises=(
                *(f"{bracketed(left)} = {bracketed(right)}" for left, right in claim.premises),
                *map(bracketed, claim.restrictions),
            ),
            symbols=symbols_of(claim),
            facts=_facts(examined, tried),
            clues=_clues(finding),
            moves=tuple(_moves(proof)) if proof else (),
            obstacle="" if proof is None else proof.obstacle,
            instances=tuple(
                instances.described(claim, tried.trial.passed if step.verdict in VERIFIED else ())
            ),
            counterexample=step.counterexample or _counterexample(tried, claim),
            second_readings=tuple(_second_readings(finding, tried)) if _is_scalar(claim) else (),
            claim=claim,
        )


def _sides(left: Term, relation: str, right: Term, focus: tuple[str, ...]) -> tuple[str, ...]:
    varying = ", ".join(map(shown_name, focus)) or "the variable"
    return bracketed(left), f"{_RELATIONS.get(relation, relation).format(varying)} {bracketed(right)}"


def _without_brackets(lines: tuple[str, ...]) -> list[str]:
    """Typing regroups a product, which is not worth showing twice."""
    return [line.replace("(", "").replace(")", "") for line in lines]


def _untested_reading(finding: Finding) -> tuple[str, ...]:
    task = finding.judgement.task
    if task is None or task.left.version is None or task.right.version is None:
        return ()
    return bracketed(task.left.version.written), f"{task.relation} {bracketed(task.right.version.written)}"


def _clues(finding: Finding) -> tuple[tuple[str, str, float], ...]:
    clues = finding.judgement.clues
    weighed = [(name, CLUES[name].sentence, round(WEIGHTS[name] * clues[name], 2)) for name in clues]
    return tuple(sorted((clue for clue in weighed if clue[2]), key=lambda clue: -clue[2]))


def _facts(examined: Examined, tried: Attempt) -> tuple[Fact, ...]:
    finding = examined.finding
    facts = [_fact(origin, tried.reading.derivation.facts) for origin in tried.used]
    task = finding.judgement.task
    if task and task.source and (side := task.source[0].side) and side.lexemes:
        facts.append(Fact(" ".join(finding.before.split()), side.formula.source.place(side.start)))
    inputs = (task.source or (task.left,)) if task and tried.plan.mended else ()
    facts += [Fact("the earlier line, as it should be", line.mistake) for line in inputs if line.mended]
    facts = [Fact(fact.text, fact.place and examined.atlas.in_document(fact.place)) for fact in facts]
    return tuple(
        sorted(
            dict.fromkeys(facts),
            key=lambda fact: (fact.place.cell or 0, fact.place.line) if fact.place else (0, 0),
        )
    )


def _fact(origin: Origin, facts: Facts) -> Fact:
    """A property that is stated in words has only its symbol as its text."""
    stated = {trait: None for traits in facts.traits.values() for trait in traits if traits[trait] is origin}
    text = " ".join(origin.text.split())
    return Fact(f"{text} ({', '.join(stated)})" if stated and not origin.declared else text, origin.place)


def _moves(proof: Proof) -> Iterator[str]:
    if proof.multiplier:
        yield _multiplication(proof.multiplier)
    for move in proof.moves:
        if not proof.multiplier or move not in (Move.SCALE, Move.MULTIPLY):
            yield f"{move.action} ({move.condition})" if move.condition else move.action


def _multiplication(by: Multiplier) -> str:
    factors = [] if by.factor is ONE else [f"by {bracketed(by.factor) if by.factor else 'a number'}"]
    if by.matrix:
        factors.insert(0, f"on the {'left' if by.on_left else 'right'} by {bracketed(by.matrix)}")
    if not factors:
        return "take the equation before, and move terms across"
    return f"multiply the equation before {' and '.join(factors)}, and move terms across"


def _counterexample(tried: Attempt, claim: Claim) -> str | None:
    found = tried.trial.counterexample if tried.trial else None
    return describe(claim, found, tried.reading.derivation.bench) if found else None


def _is_scalar(claim: Claim) -> bool:
    sides = (claim.left, claim.right)
    shaped = [*find("variable", *sides), *find("function", *sides)]
    is_plain = all(_NOT_SCALAR.isdisjoint(side.ops) for side in sides)
    return is_plain and all(part.args[:2] == (ONE, ONE) for part in shaped)


def _second_readings(finding: Finding, tried: Attempt) -> Iterator[SecondReading]:
    task = finding.judgement.task
    for line in (task.left, task.right) if task else ():
        if line.side and (term := tried.reading.attempt(line)):
            latex = " ".join(finding.expanded(line.side.text).replace("\\\\", " ").replace("&", " ").split())
            theirs = second_reading.shown(latex)
            yield SecondReading(latex, bracketed(term), theirs, second_reading.differences_in(latex))
