"""The codes of steps that pass: verified or given."""

from checker.rules.rule import Rule, of_kind

VERIFIED = of_kind(
    "verified",
    "The verdict is `proved` when the step holds symbolically, and `tested` when it holds at high "
    "precision in several random instances.",
    "There is nothing to silence: the step passes.",
    Rule(
        "identity",
        "the two sides agree",
        "The relation holds for every size and value that the text allows.",
        "$$(a+b)^2 = a^2 + 2ab + b^2$$",
    ),
    Rule(
        "consequence",
        "follows from an earlier equation",
        "The equation holds wherever the equation that it is derived from holds.",
        r"$$2x + 3 = y \implies x = \frac{y - 3}{2}$$",
    ),
)

GIVEN = of_kind(
    "given",
    "It claims nothing that could be false. The steps that use it are checked instead.",
    "There is nothing to silence: a `given` step passes, under `--strict` too.",
    Rule(
        "definition",
        "a definition",
        "The equation gives a name to an expression. Later steps may use the name.",
        "Let\n\n$$f(x) = x^2 + 1$$",
    ),
    Rule(
        "assumption",
        "an assumption",
        "The relation restricts symbols that are already in use. Later steps may rely on it.",
        "Assume that\n\n$$a^2 + b^2 = 1$$",
    ),
    Rule(
        "update",
        "an update rule",
        "The equation assigns a new value to a symbol. It is no fact about the old value.",
        "Gradient descent repeats the update\n\n$$w = w - \\eta g$$",
    ),
    Rule(
        "equation",
        "an equation to solve",
        "The equation is posed, not claimed. It holds for its own derivation and for uses of its solution.",
        "Solve\n\n$$x^2 - 5x + 6 = 0$$",
    ),
    Rule(
        "expected",
        "a mistake shown on purpose",
        "The step is wrong, and its display is marked `expect wrong`.",
        "<!-- stepcheck: expect wrong -->\n$$(a+b)^2 = a^2 - 2ab + b^2$$",
        why="Notes often show a common slip. Unlike `ignore`, the mark warns when the slip is gone.",
    ),
    Rule(
        "ignored",
        "ignored",
        "A comment such as `ignore`, `ignore-row` or `off` silences the step, or the code of its finding is "
        "listed under `ignore` in the configuration.",
        "<!-- stepcheck: ignore -->\n$$(a+b)^2 = a^2 + b^2$$",
        why="The step is still counted, so that the summary shows how much is left out.",
    ),
    Rule(
        "baseline",
        "known to the baseline",
        "The finding is listed in the file given to `--baseline`. The entry survives moved lines, and "
        "expires when the formula changes. With `--since`, the finding was there at that revision.",
        None,
        why="A repository with old mistakes can still fail on new ones.",
    ),
)
