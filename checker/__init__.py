"""stepcheck: checks the derivations in lecture notes, step by step."""

from checker.api import check_file, check_project, check_text, explain_file, explain_text
from checker.documents.model import DocumentError
from checker.explaining.model import Explanation, NoStep, NoSymPyForm
from checker.findings import Edit, FileReport, Place, Remark, Step, Verdict
from checker.options import Options

__all__ = [
    "DocumentError",
    "Edit",
    "Explanation",
    "FileReport",
    "NoStep",
    "NoSymPyForm",
    "Options",
    "Place",
    "Remark",
    "Step",
    "Verdict",
    "check_file",
    "check_project",
    "check_text",
    "explain_file",
    "explain_text",
]
