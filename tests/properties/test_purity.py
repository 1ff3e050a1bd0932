"""A verdict depends on the facts in scope, and on nothing else."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from checker import Options, check_text
from checker.documents import read_text
from checker.engine import Memo, check_document

QUICK = Options(quick=True)
CHOICE = re.compile("«(.*?)¦(.*?)»")
NOTES = [
    path.read_text("utf-8") for path in sorted((Path(__file__).parents[1] / "engine/notes").glob("*.md"))
]
SEEDS = range(6)


def chosen(random, count):
    return [CHOICE.sub(random.choice([r"\1", r"\2"]), note) for note in random.sample(NOTES, count)]


def verdicts(text):
    return [(step.verdict, step.code, step.suspicion) for step in check_text(text, options=QUICK).steps]


def edited(text, random):
    paragraphs = text.split("\n\n")
    at = random.randrange(len(paragraphs))
    paragraphs[at] = random.choice(
        [
            lambda old: old.replace("+", "-", 1),
            lambda old: old.replace("2", "3", 1),
            lambda old: f"Some more words.\n\n{old}",
            lambda old: f"Let $x = 0$.\n\n$$w = x + 1$$\n\n{old}",
            lambda old: f"## A heading\n\n{old}",
            lambda old: "",
        ]
    )(paragraphs[at])
    return "\n\n".join(paragraphs)


@pytest.mark.parametrize("seed", SEEDS)
def test_incremental_equals_full(seed):
    random, memo = Random(seed), Memo()
    text = "\n".join(chosen(random, 3))
    for _ in range(4):
        incremental = check_document(read_text(text, "markdown", QUICK), QUICK, memo)
        assert incremental == check_document(read_text(text, "markdown", QUICK), QUICK)
        text = edited(text, random)


def test_only_what_an_edit_touches_is_checked_again():
    memo = Memo()
    text = "$$f = (a + b)^2 = a^2 + 2ab + b^2$$\n\n$$g = u v = v u$$\n\n$$f - b^2 = a (a + 2b)$$"
    misses = []
    for version in (
        text,
        f"New words.\n\n{text}",
        text.replace("v u", "v u + 0"),
        text.replace("2ab", "2ba"),
    ):
        check_document(read_text(text, "markdown", QUICK), QUICK, memo)
        check_document(read_text(version, "markdown", QUICK), QUICK, memo)
        misses.append(memo.misses)
    assert misses == [0, 0, 1, 2]


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_threads_equal_serial(seed):
    notes = chosen(Random(seed), 8)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(check_text, notes)) == list(map(check_text, notes))


UNRELATED = [
    "Let $\\Xi$ be a symmetric matrix, and $\\zeta = 0$. Write $\\Xi'\\Xi$ for its square.",
    "$$(\\zeta + \\chi)^2 = \\zeta^2 - 2 \\zeta \\chi + \\chi^2$$",
    "Set the derivative to zero:\n\n$$\\zeta - \\chi = 0$$",
    "Let $x = 0$, $n = 2$ and $w = 1$. Suppose that $x$ and $y$ are independent.",
    "**Example.** Let $A$ be a symmetric matrix, and $p > 1$.",
    "We work modulo 2, so that\n\n$$1 + 1 = 0$$",
]


@pytest.mark.parametrize("seed", range(12))
def test_an_unrelated_section_before_a_note_changes_none_of_its_verdicts(seed):
    random = Random(seed)
    [note], other = chosen(random, 1), "\n\n".join(random.sample(UNRELATED, 3))
    alone = verdicts(note)
    assert verdicts(f"# Something else\n\n{other}\n\n{note}")[-len(alone) :] == alone


MATRIX = r"Let $«A» \in \mathbb{R}^{3 \times 3}$ be %s, and $«a» \in \mathbb{R}^3$.¶"
RENAMED = [
    r"For any real $«a»$,¶$$\sqrt{«a»^2} = «a»$$",
    r"For any real $«a»$,¶$$\sqrt{«a»^2} = |«a»|$$",
    r"Let $«a» > 0$ and $«b» < 0$.¶$$|«a» «b»| = -«a» «b»$$",
    r"Let $«a», «b» \in \mathbb{R}$.¶$$(«a» - «b»)^2 = «a»^2 + 2 «a» «b» + «b»^2$$",
    r"Let $«a», «b» \in \mathbb{R}$.¶$$|«a»| + |«b»| \ge «a» + «b»$$",
    MATRIX % "any matrix" + r"$$«A» «a» = «A»^T «a»$$",
    MATRIX % "symmetric" + r"$$«A» «a» = «A»^T «a»$$",
    MATRIX % "symmetric" + r"$$|«a»^T «A» «a»| = «a»^T «A» «a»$$",
]
SMALL = [
    *"xyzuwnkpq",
    *(f"\\{name} " for name in ("sigma", "tau", "lambda", "mu", "epsilon", "theta", "rho")),
]
CAPITAL = [*"BMQXW", "\\Sigma ", "\\Lambda ", "\\Omega "]


@pytest.mark.parametrize("note", RENAMED)
def test_renaming_changes_no_verdict_once_the_domains_are_stated(note):
    def renamed(a, b, capital):
        text = note.replace("«a»", a).replace("«b»", b).replace("«A»", capital)
        text = re.sub(r"(\\[A-Za-z]+) \$(?=[ ,.])", r"\1$", text.replace("¶", "\n\n"))
        return [verdict[:2] for verdict in verdicts(text)]

    random, plain = Random(note), renamed("a", "b", "A")
    assert plain
    names = [("\\sigma ", "\\tau ", "\\Sigma "), ("\\tau ", "\\sigma ", "\\Lambda ")]
    for letters in [*names, *((*random.sample(SMALL, 2), random.choice(CAPITAL)) for _ in range(5))]:
        assert renamed(*letters) == plain, letters
