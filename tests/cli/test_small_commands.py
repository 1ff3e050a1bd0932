from importlib.metadata import version

import pytest

from checker.cli import COMMANDS
from checker.rules import RULES, page


def test_version(stepcheck):
    assert stepcheck("--version").stdout == f"stepcheck {version('stepcheck')}\n"


def test_help_lists_every_command(stepcheck):
    listing = stepcheck("--help").stdout.partition("Commands:")[2]
    assert [line.split()[0] for line in listing.strip().splitlines()] == list(COMMANDS)


def test_rule_shows_a_page_or_the_list(stepcheck):
    assert stepcheck("rule", "sign").stdout == page("sign")
    assert [line.split()[0] for line in stepcheck("rule").stdout.splitlines()] == list(RULES)


def test_a_misspelt_rule_names_the_nearest(stepcheck):
    done = stepcheck("rule", "sing")
    assert done.returncode == 2
    assert "`sign`" in done.stderr


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_script(stepcheck, shell):
    done = stepcheck("completion", shell)
    assert done.returncode == 0
    assert f"_STEPCHECK_COMPLETE={shell}_complete" in done.stdout


@pytest.mark.parametrize(
    ("words", "offer"),
    [("che", "check"), ("rule sig", "sign"), ("check --format sa", "sarif"), ("check --stri", "--strict")],
)
def test_completion_offers(stepcheck, words, offer):
    typed = {"COMP_WORDS": f"stepcheck {words}", "COMP_CWORD": str(len(words.split()))}
    assert f"plain,{offer}" in stepcheck(_STEPCHECK_COMPLETE="bash_complete", **typed).stdout.splitlines()
