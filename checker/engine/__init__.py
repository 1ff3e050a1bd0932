"""A document to its findings."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from checker.documents.model import Document, Source
from checker.engine.document import Examination
from checker.engine.judgement import Finding
from checker.findings import Remark, Step
from checker.numeric.values import high_precision
from checker.options import Options

if TYPE_CHECKING:
    from checker.proof.prover import Proof


@dataclass(frozen=True)
class Examined:
    """A step, with the evidence for its verdict."""

    step: Step
    finding: Finding
    # None if no proof was tried.
    proof: "Proof | None"


def examine(document: Document, options: Options) -> tuple[list[Examined], tuple[Remark, ...]]:
    with high_precision():
        examination = Examination(document)
        examination.run()
    order = {source: at for at, source in enumerate(document.sources)}
    results: list[Examined] = []
    reached: dict[Source, int] = {}
    for finding in sorted(examination.findings, key=lambda found: (order[found.formula.source], found.span)):
        proof = None if options.quick else _proof(finding, examination)
        step = finding.step(reached.get(finding.formula.source, 0))
        reached[finding.formula.source] = step.offset + len(step.after)
        results.append(Examined(step, finding, proof))
    return results, tuple(examination.remarks)


def _proof(finding: Finding, examination: Examination) -> "Proof | None":
    # Imported late, so that a quick run never loads the prover.
    from checker.engine.proving import prove_step

    return prove_step(finding, examination)


def check_document(document: Document, options: Options) -> tuple[tuple[Step, ...], tuple[Remark, ...]]:
    results, remarks = examine(document, options)
    return tuple(result.step for result in results), remarks
