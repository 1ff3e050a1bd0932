import random
import re

import pytest

from checker import Options, check_text
from checker.findings import VERIFIED, Verdict
from tests.properties.laws import MATRICES, MATRIX_LAWS, SCALAR_LAWS, SCALARS, Note, draw

SEEDS = range(4)
TOKEN = re.compile(r"\\(?:operatorname|mathbb)\{\w+\}|\\[A-Za-z]+|\\.|\S")
SPACES = [" ", "  ", "\t", "\n", " \u00a0"]
# Letters that no convention gives a meaning.
OTHER_SCALARS = [r"\alpha", r"\beta", r"\kappa", r"\omega", r"\xi", "s", "t", "r"]
OTHER_MATRICES = ["B", "C", "G", "M", "W", "Z", "A", "F"]

each_law = pytest.mark.parametrize("law", SCALAR_LAWS + MATRIX_LAWS)


def steps(note):
    return check_text(note.text, options=Options(quick=True)).steps


def verdicts(note):
    return [step.verdict for step in steps(note)]


def renamed(note, chance):
    names = dict(
        zip(
            SCALARS + MATRICES,
            chance.sample(OTHER_SCALARS, 6) + chance.sample(OTHER_MATRICES, 6),
            strict=True,
        )
    )

    def rename(formula):
        return TOKEN.sub(lambda token: names.get(token[0], token[0]), formula)

    return Note(re.sub(r"\$.*?\$", lambda inline: rename(inline[0]), note.prose), rename(note.formula))


def respaced(note, chance):
    tokens = TOKEN.findall(note.formula)
    # A line that starts with `+`, `-` or `=` would be Markdown's to read.
    loose = "".join(chance.choice(SPACES).replace("\n", "\n" if t.isalpha() else " ") + t for t in tokens)
    tight = "".join(token + " " * bool(re.fullmatch(r"\\[A-Za-z]+", token)) for token in tokens)
    thin = re.sub(" ([-+=]) ", lambda sign: rf" \, {sign[1]} \; ", note.formula)
    return [note._replace(formula=formula.strip()) for formula in (loose, tight, thin)]


@each_law
def test_a_true_identity_is_verified(law):
    for seed in SEEDS:
        true, _ = draw(law, seed)
        assert verdicts(true) == [Verdict.TESTED], true.text


@each_law
def test_proofs_agree_with_the_numbers(law):
    for note in draw(law, SEEDS[0]):
        [quick], [thorough] = steps(note), check_text(note.text).steps
        assert thorough.verdict == quick.verdict or {thorough.verdict, quick.verdict} == VERIFIED, note.text
        assert not thorough.warnings, note.text


@each_law
def test_a_planted_slip_is_never_verified(law):
    for seed in SEEDS:
        _, false = draw(law, seed)
        [verdict] = verdicts(false)
        assert verdict not in VERIFIED, false.text


@each_law
def test_a_repair_makes_its_step_hold(law):
    for seed in SEEDS:
        _, false = draw(law, seed)
        [step] = steps(false)
        if step.fix is not None:
            mended = false.text[: step.offset] + step.fix + false.text[step.offset + len(step.after) :]
            [mended_step] = check_text(mended, options=Options(quick=True)).steps
            assert mended_step.verdict is Verdict.TESTED, mended


@each_law
def test_names_and_spacing_change_no_verdict(law):
    chance = random.Random(law)
    for note in draw(law, SEEDS[-1] + 1):
        expected = verdicts(note)
        for other in (renamed(note, chance), *respaced(note, chance)):
            assert verdicts(other) == expected, f"{note.text}\n{other.text}"
