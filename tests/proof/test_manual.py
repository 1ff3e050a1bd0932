import doctest
import re
from pathlib import Path

from click.testing import CliRunner

from checker.cli import main
from checker.proof.moves import Move

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "proofs.md"
TEXT = MANUAL.read_text(encoding="utf-8")


def test_every_move_is_listed_with_its_condition():
    for move in Move:
        assert f"| {move.action} | {move.condition}".lower() in TEXT.lower()


def test_the_python_example_runs():
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


def test_the_command_prints_what_is_shown(monkeypatch):
    monkeypatch.chdir(ROOT)
    command, shown = re.findall(r"```(?:sh|text)\n(.*?)```", TEXT, re.DOTALL)[:2]
    output = CliRunner().invoke(main, command.split()[1:]).output
    assert doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS), output
