"""A document to its findings."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from checker.binder.excerpts import Atlas
from checker.documents.model import Document
from checker.engine.document import Examination, Watcher
from checker.engine.finding import Finding
from checker.engine.memo import Memo
from checker.findings import Remark, Step
from checker.options import Options
from checker.silencing import obey_comments

if TYPE_CHECKING:
    from checker.proof.prover import Proof

__all__ = ["Examined", "Findings", "Memo", "Watcher", "check_document", "examine"]


@dataclass(frozen=True)
class Findings:
    steps: tuple[Step, ...]
    warnings: tuple[Remark, ...] = ()
    passed_over: int = 0


@dataclass(frozen=True)
class Examined:
    """A step, with the evidence for its verdict. The places in that are for the `atlas` to resolve."""

    step: Step
    finding: Finding
    # None if no proof was tried.
    proof: "Proof | None"
    atlas: Atlas


def check_document(
    document: Document, options: Options, memo: Memo | None = None, watcher: Watcher | None = None
) -> Findings:
    examination = Examination(document, options.quick, memo, watcher)
    examination.run()
    warnings = (*document.warnings, *examination.remarks)
    return Findings(
        *obey_comments(document, [one.step for one in examination.found], warnings), examination.passed_over
    )


def examine(document: Document, options: Options) -> list[Examined]:
    examination = Examination(document, options.quick, keeps_evidence=True)
    examination.run()
    steps, _ = obey_comments(document, [one.step for one in examination.found], ())
    return [
        Examined(step, one.evidence.finding, one.evidence.proof, examination.atlas)
        for step, one in zip(steps, examination.found, strict=True)
        if one.evidence
    ]
