import ast
from pathlib import Path

import pytest

from checker import Options, check_file, check_text
from checker.findings import VERIFIED
from checker.rules import RULES, manual, page

EXAMPLES = [code for code, rule in RULES.items() if rule.example]
# What makes a finding, and which of its arguments is the code.
MAKERS = {"Judgement": 1} | dict.fromkeys(["Remark", "Candidate", "given", "remark", "warn", "_warn"], 0)
ROOT = Path(__file__).parents[2]


def spelled(node):
    if isinstance(node, ast.IfExp):
        return spelled(node.body) | spelled(node.orelse)
    if isinstance(node, ast.Tuple) and node.elts:
        return spelled(node.elts[0])
    return {node.value} if isinstance(node, ast.Constant) and isinstance(node.value, str) else set()


def codes_in(node):
    if isinstance(node, ast.Call):
        position = MAKERS.get(ast.unparse(node.func).split(".")[-1], len(node.args))
        return spelled(node.args[position]) if position < len(node.args) else set()
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).lstrip("(").split(",")[0] == "code":
        return spelled(node.value)
    return {text for text in spelled(node) if text.startswith("needs-")}


def test_every_code_in_the_source_has_a_page():
    trees = [ast.parse(path.read_bytes()) for path in (ROOT / "checker").rglob("*.py")]
    codes = {code for tree in trees for node in ast.walk(tree) for code in codes_in(node)}
    assert {"sign", "include-limit", "unclosed-formula", "missing-fact", "layout", "mismatch"} <= codes
    assert codes - {""} - set(RULES) == set()


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_example_gives_its_code(code, tmp_path):
    rule = RULES[code]
    if rule.format == "latex":  # Includes are looked for only beside a file.
        (path := tmp_path / "note.tex").write_text(rule.example)
        report = check_file(path, Options(quick=True))
    else:
        report = check_text(rule.example, rule.format, Options(quick=True))
    found = {("verified" if step.verdict in VERIFIED else step.verdict, step.code) for step in report.steps}
    found |= {("warning", warning.code) for owner in (report, *report.steps) for warning in owner.warnings}
    assert (rule.kind, code) in found


def test_only_codes_that_no_note_can_give_lack_an_example():
    need_other_files = {"outside-include", "unreadable-include"}
    assert set(RULES) - set(EXAMPLES) == {"baseline", "internal", "proof-disagrees", *need_other_files}


def test_a_page_says_what_why_and_how_to_silence():
    text = page("sign")
    for part in ("# sign", RULES["sign"].what, RULES["sign"].why, RULES["sign"].example, 'ignore = ["sign"]'):
        assert part in text


def test_the_manual_is_current():
    written = (ROOT / "docs" / "rules.md").read_text("utf-8")
    assert written == manual(), "run: python -m checker.rules > docs/rules.md"
