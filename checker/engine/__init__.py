"""A document to its findings."""

from checker.documents.model import Document, Source
from checker.engine.document import Examination
from checker.findings import Remark, Step
from checker.numeric.values import high_precision
from checker.options import Options


def check_document(document: Document, options: Options) -> tuple[tuple[Step, ...], tuple[Remark, ...]]:
    with high_precision():
        examination = Examination(document)
        examination.run()
    order = {source: at for at, source in enumerate(document.sources)}
    steps: list[Step] = []
    reached: dict[Source, int] = {}
    for finding in sorted(examination.findings, key=lambda found: (order[found.formula.source], found.span)):
        steps.append(step := finding.step(reached.get(finding.formula.source, 0)))
        reached[finding.formula.source] = step.offset + len(step.after)
    return tuple(steps), tuple(examination.remarks)
