"""JUnit XML: a suite for each file and a test for each step."""

from collections.abc import Sequence
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from checker.findings import VERIFIED, FileReport
from checker.reports.diagnostics import Diagnostic, FileDiagnostics
from checker.reports.outline import Outline, is_suspect
from checker.reports.safety import one_line
from checker.reports.view import View
from checker.reports.wording import short_label

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    suites = Element("testsuites", name="stepcheck")
    outline = Outline(reports, view)
    suites.extend([_suite(report, outline) for report in reports])
    for element in (suites, *suites):
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(suites)
    # ASCII with character references is right whatever the stream's encoding.
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(suites).decode("ascii") + "\n")


def _suite(report: FileReport, outline: Outline) -> Element:
    diagnostics = FileDiagnostics(report, outline)
    suite = Element("testsuite", name=one_line(diagnostics.path))
    for number, diagnostic in enumerate(diagnostics.of_file(), 1):
        _add_case(suite, f"{diagnostic.code} {number}", [diagnostic], skipped=False)
    for step in report.steps:
        # Only what was verified counts as a pass.
        skipped = step.verdict not in VERIFIED or is_suspect(step)
        found = [diagnostics.of_step(step), *diagnostics.warnings_of(step)]
        _add_case(suite, f"step at {short_label(step.place)}", found, skipped=skipped)
    return suite


def _add_case(suite: Element, name: str, found: Sequence[Diagnostic], *, skipped: bool) -> None:
    """GitLab keeps one test of each class and name, so every name holds its place."""
    first, path = found[0], suite.attrib["name"]
    case = SubElement(suite, "testcase", name=name, classname=path, file=path, time="0")
    if first.region:
        case.set("line", str(first.region.line))
    lines = [f"{each.kind} ({each.code}): {each.full_text}" for each in found]
    text = "\n".join(lines + [f"written: {one_line(first.formula)}"] * bool(first.formula))
    if failure := next((each for each in found if each.level == "error"), None):
        tag = "error" if failure.kind == "error" else "failure"
        SubElement(case, tag, message=failure.message, type=failure.code).text = text
        return
    if skipped:
        SubElement(case, "skipped", message=f"{first.kind}: {first.message}")
    SubElement(case, "system-out").text = text
