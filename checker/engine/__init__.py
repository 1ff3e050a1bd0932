"""A document to its findings."""

from checker.documents.model import Document
from checker.findings import Remark, Step
from checker.options import Options


def check_document(document: Document, options: Options) -> tuple[tuple[Step, ...], tuple[Remark, ...]]:
    return (), ()
