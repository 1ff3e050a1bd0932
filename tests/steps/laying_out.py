from checker.documents.macros import Macros
from checker.documents.model import Formula, Source
from checker.steps.layout import statements_of


def laid_out(latex):
    return statements_of(Formula(Source(latex), 0, len(latex), True, Macros()))
