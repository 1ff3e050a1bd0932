import pytest

from checker.options import Options
from checker.running.config import RunConfig, Settings, load_config
from checker.running.errors import SetupError

FULL = r"""
macros = ['\newcommand{\R}{\mathbb{R}}']
encoding = "gbk"
ignore = ["sign"]

[facts]
"notes/" = ['A = A^T']
"ridge.md" = ['\lambda > 0']
"""


def test_settings_become_the_options_of_each_file(tree):
    root, settings = tree({"stepcheck.toml": FULL}), Settings()
    macros = (r"\newcommand{\R}{\mathbb{R}}",)
    facts = ("A = A^T", r"\lambda > 0")
    assert settings.options_for(root / "notes/1/ridge.md") == Options(False, "gbk", macros, facts)
    assert settings.options_for(root / "intro.md").facts == ()


def test_the_command_line_overrides_the_encoding_and_adds_codes(tree):
    note = tree({"stepcheck.toml": FULL}) / "note.md"
    settings = Settings(encoding="latin-1", ignore=frozenset({"factor"}))
    assert settings.options_for(note).encoding == "latin-1"
    assert settings.ignored_in(note) == {"sign", "factor"}


@pytest.mark.parametrize(
    ("files", "encoding"),
    [
        ({"a/pyproject.toml": "[tool.stepcheck]\nencoding = 'big5'"}, "big5"),
        ({"a/pyproject.toml": "[tool.stepcheck]\nencoding = 'big5'", "a/stepcheck.toml": ""}, "utf-8"),
        ({"a/pyproject.toml": "[project]\ndependencies = ['stepcheck']"}, "gbk"),
        ({"a/pyproject.toml": "broken, and not ours"}, "gbk"),
        ({"a/stepcheck.toml": "\ufeffencoding = 'big5'"}, "big5"),
    ],
)
def test_the_nearest_configuration_governs(tree, files, encoding):
    root = tree({"stepcheck.toml": FULL} | files)
    assert Settings().options_for(root / "a/b/note.md").encoding == encoding


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key `exlude`; the nearest known one is `exclude`"),
        ("ignore = ['sing']", "unknown code `sing`; the nearest known one is `sign`"),
        ("include = 'notes'", "`include`: expected a list of strings"),
        ("include = ['a\\']", "`include`: "),
        ("facts = ['A = A^T']", "`facts`: expected a table"),
        ("[facts]\nridge.md = ['A = A^T']", "quoted patterns"),
        ("strict = 'yes'", "`strict`: expected true or false"),
        ("fail_under = 60", "the nearest known one is `fail-under`"),
        ("fail-under = 101", "from 0 to 100"),
        ("fail-under = nan", "from 0 to 100"),
        ("jobs = 0", "1 or more"),
        ("jobs = true", "1 or more"),
        ("baseline = ''", "expected a path"),
        ("encoding = 'hex'", "unknown encoding `hex`"),
        ('macros = ["\\def\\R{R}"]', "single quotes"),
    ],
)
def test_a_bad_setting_is_named(tree, text, message):
    with pytest.raises(SetupError, match="stepcheck.toml") as raised:
        load_config(tree({"stepcheck.toml": text}) / "stepcheck.toml")
    assert message in str(raised.value)


def test_each_key_of_a_run_comes_from_the_nearest_file_that_sets_it(tree):
    course = "baseline = 'old.json'\nstrict = true\nfail-on-suspects = true"
    root = tree({"stepcheck.toml": course, "a/stepcheck.toml": "strict = false\njobs = 2"})
    assert Settings().run_in(root / "a/b") == RunConfig(root / "old.json", False, 0, True, 2)
