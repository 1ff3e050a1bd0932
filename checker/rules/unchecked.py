"""The reasons why a step was not decided."""

from checker.rules.rule import Rule, of_kind

UNCHECKED = of_kind(
    "unchecked",
    "Nothing is known about the step: it may be right or wrong. It fails only under `--strict`.",
    "Put `<!-- stepcheck: ignore -->` before the display.",
    Rule(
        "syntax",
        "LaTeX that does not parse",
        "The formula is broken or incomplete. The message names the place where reading stopped.",
        r"$$(a+b)^2 = a^2 + \frac{2ab}$$",
        remedy="Mend the formula, or put `<!-- stepcheck: ignore -->` before the display.",
    ),
    Rule(
        "unknown-command",
        "unknown command",
        "The formula uses a command that is neither standard nor defined in a file that was read.",
        r"$$(a+b)^2 = \foo{a}{b} + b^2$$",
        remedy="Define it with `\\newcommand` in the document, or under `macros` in `stepcheck.toml`.",
    ),
    Rule(
        "notation",
        "unsupported notation",
        "The formula was read, but part of it has no meaning that can be evaluated.",
        r"$$\int_0^1 2 f(x) = 2 \int_0^1 f(x)$$",
        before_subject=": ",
    ),
    Rule(
        "shape-unknown",
        "unknown shape",
        "No choice of scalars, vectors and matrices fits all the uses of the symbols.",
        "For $A \\in \\mathbb{R}^{2 \\times 3}$ and $x \\in \\mathbb{R}^3$,\n\n"
        "$$2Ax = Ax + Ax = A + x^T A x$$",
        remedy=r"Declare the shapes: `<!-- stepcheck: X \in \mathbb{R}^{n \times d} -->`.",
    ),
    Rule(
        "missing-fact",
        "missing fact",
        "The sides differ for general values, and nothing suggests a slip. The step probably uses a fact "
        "that the text does not state. `-v` shows the counterexample.",
        "$$(a+b)^2 = a^2 + 2ab + b^2 = c^2 + k$$",
        remedy="Declare the fact before the display: `<!-- stepcheck: c = a + b -->`.",
        before_subject=" about ",
    ),
    Rule(
        "cited",
        "rests on a cited result",
        "The step does not follow from what was read, and it cites a result that was not read.",
        r"$$(a+b)^2 = a^2 + 2ab + b^2 \overset{\text{Lemma 3}}{=} c^2 + k$$",
        remedy="Repeat the cited result in a declaration: `<!-- stepcheck: c = a + b -->`.",
    ),
    Rule(
        "approximation",
        "approximation",
        "The step is approximate and does not say how closely it holds.",
        r"$$\sqrt{x + y} \approx \sqrt{x} + \sqrt{y}$$",
        remedy="State the remainder with `O(...)`, or put `<!-- stepcheck: ignore -->` before the display.",
    ),
    Rule(
        "undecided",
        "no usable numeric instance",
        "No random instance gave both sides a finite value that was precise enough to compare.",
        r"$$\frac{x + x}{x - x} = \frac{2x}{x - x}$$",
        remedy="Declare the domain in which the step makes sense: `<!-- stepcheck: x > 1 -->`.",
    ),
    Rule(
        "too-large",
        "too large to evaluate",
        "The step passes a limit on size, or needs more operations than its budget allows.",
        r"$$\sum_{i=1}^{10^{9}} \sin(i^2 x) = \sum_{j=1}^{10^{9}} \sin(x j^2)$$",
        remedy="Use a symbol for a large size, or put `<!-- stepcheck: ignore -->` before the display.",
    ),
    Rule(
        "internal",
        "internal error",
        "stepcheck failed on this step. That is a bug in stepcheck: please report it with the formula.",
        None,
    ),
)
