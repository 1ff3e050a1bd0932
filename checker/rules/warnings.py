"""The codes of warnings: loose writing that a reader forgives, and trouble with the check's own inputs."""

from checker.rules.rule import Rule, of_kind

_SQUARE = "Let $A \\in \\mathbb{R}^{n \\times n}$, $x \\in \\mathbb{R}^n$ and $c \\in \\mathbb{R}$.\n\n"
_TRUE_STEP = "$$(a+b)^2 = a^2 + 2ab + b^2$$"
_NOT_IN_FORCE = "The author relies on a fact that is not in force. It fails only under `--strict`."

WARNINGS = of_kind(
    "warning",
    "An expert reads past it, but a student may not. The step is checked as it was meant, and the warning "
    "fails only under `--strict`.",
    "Rewrite the step.",
    Rule(
        "missing-identity",
        "missing identity matrix",
        "A scalar is added to a square matrix, and is read as that multiple of the identity.",
        _SQUARE + "$$Ax + cx = (A + c)x$$",
        remedy="Write the identity: `A + cI`.",
    ),
    Rule(
        "layout",
        "gradient changes layout",
        "A gradient is a row on one line and a column on the next.",
        _SQUARE + r"$$\frac{\partial}{\partial x} x^T A^T A x = 2 x^T A^T A = 2 A^T A x$$",
        remedy="Keep one layout, or write the transpose.",
    ),
    Rule(
        "loose-proportion",
        "loose proportionality",
        "`\\propto` stands for an added constant or a negative factor.",
        r"$$\ell(x) = -\frac{x^2}{2} \propto x^2$$",
        remedy="Write `= ... + \\text{const}`, and keep the sign.",
    ),
    Rule(
        "stray-bracket",
        "stray bracket",
        "A bracket has no partner, and the step holds without it.",
        "$$(a+b)^2 = a^2 + 2ab + b^2)$$",
        remedy="Remove the bracket.",
    ),
    Rule(
        "proof-disagrees",
        "proof and numbers disagree",
        "The symbolic proof and the numeric test came to different answers. The numbers decide the verdict.",
        None,
        why="One of the two has a bug: please report it with the formula.",
        remedy="`--quick` skips the proofs.",
    ),
    Rule(
        "bad-declaration",
        "unreadable declaration",
        "A `stepcheck:` comment is neither a fact that can be read, nor `ignore`, nor `expect wrong`.",
        "<!-- stepcheck: a = = -->\n" + _TRUE_STEP,
        why=_NOT_IN_FORCE,
        remedy="Write the fact as a formula: `<!-- stepcheck: A = A^T -->`.",
    ),
    Rule(
        "unused-declaration",
        "unused declaration",
        "No step uses the declared fact.",
        "<!-- stepcheck: z > 0 -->\n" + _TRUE_STEP,
        why="It names the wrong symbol, stands in the wrong place, or has outlived its formula.",
        remedy="Move it before the steps that need it, or remove it.",
    ),
    Rule(
        "impossible-fact",
        "impossible fact",
        "No value satisfies a fact together with the others, so it is dropped.",
        "<!-- stepcheck: a^2 = -1 - b^2 -->\n" + _TRUE_STEP,
        why="Every step would follow from a fact that nothing satisfies.",
        remedy="Correct the fact, or the one that it contradicts.",
    ),
    Rule(
        "expected-wrong-missing",
        "expected mistake not found",
        "A display is marked `expect wrong`, and none of its steps is wrong.",
        "<!-- stepcheck: expect wrong -->\n" + _TRUE_STEP,
        why="The text may call a correct step a mistake, and the mark would hide a later slip.",
        remedy="Restore the mistake, or remove the mark.",
    ),
    Rule(
        "missing-include",
        "missing include",
        "A file named by `\\input`, `\\include` or another format's include was not found.",
        "\\input{macros}\n\\[ (a+b)^2 = a^2 + 2ab + b^2 \\]",
        why="Its formulas are not checked, and nor are the steps that use its macros.",
        remedy="Correct the path, or define the macros under `macros` in `stepcheck.toml`.",
        format="latex",
    ),
    Rule(
        "include-limit",
        "include not followed",
        "A file includes itself, or includes go deeper or are more numerous than the limits allow. The "
        "example is a file named `note.tex`.",
        "\\input{note}\n\\[ (a+b)^2 = a^2 + 2ab + b^2 \\]",
        why="Macros in a file that was not read are unknown, so the steps that use them stay unchecked.",
        remedy="Break the cycle, or define the macros under `macros` in `stepcheck.toml`.",
        format="latex",
    ),
    Rule(
        "unreadable-include",
        "include in another encoding",
        "An included file, or the root file of a chapter, cannot be decoded.",
        None,
        why="Its macros and formulas may be lost or garbled, so steps stay unchecked.",
        remedy="Save all the files in one encoding, and name it with `--encoding` unless it is UTF-8.",
    ),
    Rule(
        "outside-include",
        "include refused",
        "Under `--confine`, an include, a package, a root file or a site's settings lie outside the "
        "repository, or a link leads there.",
        None,
        why="The file was not read, so its macros are unknown and its formulas are not checked.",
        remedy="Move the file into the repository, or define its macros under `macros` in `stepcheck.toml`.",
    ),
    Rule(
        "unread-maths",
        "mathematics not read",
        "The file holds mathematics in a form that is not read as a formula.",
        "So \\frac{a}{b} + 1 = \\frac{a + b}{b}.",
        why="Its steps are neither checked nor counted, and the page may not render as meant.",
        remedy="Put it between the usual delimiters, or define the macro or environment that opens it.",
        format="latex",
    ),
    Rule(
        "unclosed-formula",
        "unclosed formula",
        "A formula is opened and never closed.",
        "\\begin{equation}\n(a+b)^2 = a^2 + 2ab + b^2",
        why="Its steps are neither checked nor counted, and the page probably does not render as meant.",
        remedy="Close the formula.",
        format="latex",
    ),
)
