"""stepcheck: checks the derivations in lecture notes, step by step."""

from checker.api import check_file, check_text
from checker.findings import Edit, FileReport, Place, Remark, Step, Verdict
from checker.options import Options

__all__ = ["Edit", "FileReport", "Options", "Place", "Remark", "Step", "Verdict", "check_file", "check_text"]
