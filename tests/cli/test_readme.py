import doctest
import re

from tests.cli.readme import README, ROOT, blocks, commands, real_first_screen


def test_the_first_screen_is_real_output(course):
    shown = blocks("console")[0]
    assert shown == real_first_screen(), "run: python -m tests.cli.readme"
    assert "wrong[sign]" in shown
    assert r"which should be: w = (X^T X + \lambda I)^{-1} X^T y" in shown


def test_the_python_example_is_real_output():
    failed, attempted = doctest.testfile(str(README), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_ci_runs_the_test_command():
    [command] = [line for line in commands() if line.endswith("pytest")]
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\(docs/([\w.]+)", README.read_text("utf-8")))
    assert linked == {page.name for page in (ROOT / "docs").iterdir()}
