from benchmarks import fitting
from benchmarks.regression import Example, fitted
from checker.diagnose.clues import PRIORS


def test_a_weight_moves_towards_the_labels_and_an_unseen_one_keeps_its_prior():
    priors = {"telling": 0.0, "misleading": 0.0, "unseen": 1.5}
    examples = [Example({name: 1}, name == "telling", 1, "notes") for name in ("telling", "misleading") * 20]
    weights = fitted(examples, priors)
    assert weights["telling"] > 1 and weights["misleading"] < -1 and weights["unseen"] == 1.5


def test_a_folder_of_labelled_notes_gives_the_same_weights_each_time(tmp_path):
    (tmp_path / "cases.tsv").write_text("name\text\tline\nsquare\tmd\t1\n")
    for side, sign in (("right", "-"), ("wrong", "+")):
        (tmp_path / f"square.{side}.md").write_text(
            f"$$(a - b)^2 = a^2 {sign} 2ab + b^2$$\n\n$$u = p + q = r s$$"
        )
    first, second = (fitting.examples_in([tmp_path], set()) for _ in range(2))
    assert sorted(example.is_slip for example in first) == [False, True]
    assert fitted(first, PRIORS) == fitted(second, PRIORS) != PRIORS


def test_slips_are_planted_in_a_published_note(tmp_path):
    (tmp_path / "documents.txt").write_text("square.md\n")
    (tmp_path / "square.md").write_text("$$u = (a - b)^2 = a^2 - 2ab + b^2$$")
    examples = fitting.examples_in([tmp_path], set())
    assert [example.is_slip for example in examples] == [True] * fitting.SLIPS_A_NOTE
    assert examples == fitting.examples_in([tmp_path], set())
