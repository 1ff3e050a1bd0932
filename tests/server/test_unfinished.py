"""Type right lines key by key, and see what would be shown after each."""

from math import inf

import pytest

from checker import Options, Verdict
from checker.server.messages import Job, Spot, Version
from checker.server.unfinished import PAUSE_SECONDS, Caret, patience
from checker.server.worker import Worker


def held_for(worker, before, after, is_typing=True):
    """None if there is nothing to hold back."""
    version = Version("a.md", before + after, "markdown", None, Options())
    result = worker.do(Job(version))
    steps = result.report.steps
    if result.report.warnings or any(step.verdict is Verdict.WRONG or step.is_suspect for step in steps):
        return patience(result, Caret(Spot(None, len(before)), is_typing))
    return None


@pytest.fixture
def worker():
    return Worker(lambda message: None, lambda: False)


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("So\n\n", "$$(a-b)^2 = a^2 - 2ab + b^2$$", "\n\nand so on.\n"),
        ("So $", r"\frac{x}{2} + x = \frac{3x}{2}", "$ holds."),
        ("$$\\begin{aligned}\n(x+1)^2 &= ", "x(x+2) + 1", " \\\\\n&= x^2 + 2x + 1\n\\end{aligned}$$"),
        ("Define\n\n$$u = ", "(t + 1)^2", "$$\n\nThen\n\n$$u - 1 = t^2 + 2t$$"),
    ],
)
def test_no_part_of_a_right_line_is_marked_while_it_is_typed(worker, before, typed, after):
    waits = [held_for(worker, before + typed[:end], after) for end in range(1, len(typed) + 1)]
    assert waits[-1] is None and any(waits) and 0 not in waits


@pytest.mark.parametrize(
    ("before", "after", "is_typing", "seconds"),
    [
        ("$$(a-b)^2 = a^2 - 2ab", "$$", True, inf),
        ("$$(a-b)^2 = (a-b)(a", "$$", True, inf),
        ("$$(a-b)^2 = a^2 + 2ab + b^2", "$$", True, PAUSE_SECONDS),
        ("$$(a-b)^2 = a^2 + 2ab + b^2$$", "", True, 0),
        ("$$(a-b)^2 = ", "-a^2 - 2ab + b^2$$", True, 0),
        ("$$(a-b)^2 = a^2 +", " 2ab + b^2$$", True, 0),
        ("$$(a-b)^2 = a^2 - 2ab + b^3", "$$", False, 0),
    ],
)
def test_a_finished_slip_is_not_held_back_for_good(worker, before, after, is_typing, seconds):
    assert held_for(worker, before, after, is_typing) == seconds
