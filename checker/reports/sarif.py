"""SARIF 2.1.0, for code scanning."""

import json
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from checker.findings import FileReport
from checker.reports.diagnostics import FILE_ERROR, Diagnostic, Link, Region, diagnose, fingerprints
from checker.reports.tally import count_verdicts
from checker.reports.view import View
from checker.rules import RULES, page

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "%SRCROOT%"
_DEFAULT_LEVELS = {"wrong": "error", "conditional": "warning", "warning": "warning"}
_REGION_KEYS = ("startLine", "startColumn", "endLine", "endColumn")

Json = dict[str, object]


def write(reports: Sequence[FileReport], view: View, stream: TextIO) -> None:
    diagnostics = diagnose(reports, view)
    failures = [found for found in diagnostics if found.code == FILE_ERROR]
    findings = [found for found in diagnostics if found.code != FILE_ERROR]
    codes = sorted({found.code for found in findings})
    driver = {"name": "stepcheck", "version": version("stepcheck"), "rules": list(map(_rule, codes))}
    invocation = {
        "executionSuccessful": not failures,
        "toolExecutionNotifications": list(map(_notice, failures)),
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "originalUriBaseIds": {_ROOT: {"uri": view.root.resolve().as_uri().removesuffix("/") + "/"}},
        "invocations": [invocation],
        "results": [
            _result(found, codes.index(found.code), fingerprint)
            for found, fingerprint in zip(findings, fingerprints(findings), strict=True)
        ],
        "properties": {"summary": count_verdicts(reports), "baselined": view.baselined},
    }
    stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n")


def _rule(code: str) -> Json:
    if code not in RULES:
        return {"id": code}
    rule = RULES[code]
    return {
        "id": code,
        "shortDescription": _message(rule.title),
        "fullDescription": _message(rule.what),
        "help": {**_message(f"{rule.what} {rule.why} {rule.remedy}"), "markdown": _doubled(page(code))},
        "defaultConfiguration": {"level": _DEFAULT_LEVELS.get(rule.kind, "note")},
        "properties": {"tags": [rule.kind]},
    }


def _notice(diagnostic: Diagnostic) -> Json:
    return {
        "level": diagnostic.level,
        "message": _message(diagnostic.full_text),
        "locations": [_location(diagnostic.path, diagnostic.region)],
    }


def _result(diagnostic: Diagnostic, rule_index: int, fingerprint: str) -> Json:
    result: Json = {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        **_notice(diagnostic),
        "partialFingerprints": {"stepcheck/v1": fingerprint},
    }
    if diagnostic.suspicion is not None:
        result["rank"] = round(100 * diagnostic.suspicion, 1)
    if diagnostic.kind == "suspect":
        result["properties"] = {"tags": ["suspect"]}
    if diagnostic.links:
        result["message"] = {"text": f"{_plain(diagnostic.full_text)}\nSee {_embedded(diagnostic.links)}."}
        result["relatedLocations"] = [
            {"id": number, "message": _message(link.role), **_location(link.path, link.region)}
            for number, link in enumerate(diagnostic.links, 1)
        ]
    if diagnostic.fix is not None and diagnostic.region:
        replacement = {
            "deletedRegion": _region(diagnostic.region),
            "insertedContent": {"text": diagnostic.fix},
        }
        change = {"artifactLocation": _artifact(diagnostic.path), "replacements": [replacement]}
        result["fixes"] = [
            {"description": _message("Apply the verified repair"), "artifactChanges": [change]}
        ]
    return result


def _embedded(links: Sequence[Link]) -> str:
    """GitHub shows a related place only where the message links to its id."""
    labels = (re.sub(r"[][\\]", r"\\\g<0>", _doubled(link.label)) for link in links)
    return ", ".join(f"[{label}]({number})" for number, label in enumerate(labels, 1))


def _location(path: str, region: Region | None) -> Json:
    # Code scanning shows nothing for a result without a line.
    lines = _region(region) if region else {"startLine": 1}
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": lines}}


def _artifact(path: str) -> Json:
    if Path(path).is_absolute():
        return {"uri": Path(path).as_uri()}
    return {"uri": quote(os.fsencode(path)), "uriBaseId": _ROOT}


def _region(region: Region) -> dict[str, int]:
    return dict(zip(_REGION_KEYS, region, strict=True))


def _message(text: str) -> Json:
    return {"text": _plain(text)}


def _plain(text: str) -> str:
    # `[a](b)` is a link even in plain text, and the standard has no escape for it outside a link.
    return _doubled(text).replace("](", "] (")


def _doubled(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
