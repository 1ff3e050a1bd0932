"""Every finding code and its page. `python -m checker.rules > docs/rules.md` writes the manual."""

from itertools import groupby

from checker.rules.conditional import CONDITIONAL
from checker.rules.passing import GIVEN, VERIFIED
from checker.rules.rule import Rule
from checker.rules.unchecked import UNCHECKED
from checker.rules.warnings import WARNINGS
from checker.rules.wrong import WRONG

__all__ = ["RULES", "Rule", "manual", "page"]

RULES = {rule.code: rule for rule in (*WRONG, *CONDITIONAL, *UNCHECKED, *WARNINGS, *VERIFIED, *GIVEN)}

_INTRODUCTION = """# Finding codes

<!-- Generated from checker/rules: python -m checker.rules > docs/rules.md -->

Every step and every warning has a code. `stepcheck rule CODE` shows one of the pages below.
Comments are shown for Markdown: write `% stepcheck: ...` in LaTeX and `.. stepcheck: ...` in
reStructuredText."""


def page(code: str, level: int = 1) -> str:
    """One rule as Markdown, under a heading of the given level."""
    rule = RULES[code]
    silence = rule.remedy
    if rule.kind not in ("verified", "given"):
        silence += f' To silence the code everywhere, set `ignore = ["{code}"]` in `stepcheck.toml`.'
    parts = [
        f"{'#' * level} {code}",
        f"{rule.kind.capitalize()}: {rule.title}.",
        f"**What it means.** {rule.what}",
        f"**Why it matters.** {rule.why}",
        *(["**Example.**", f"```{rule.format}\n{rule.example}\n```"] if rule.example else []),
        f"**How to silence it.** {silence}",
    ]
    return "\n\n".join(parts) + "\n"


def manual() -> str:
    kinds = {kind: [rule.code for rule in rules] for kind, rules in groupby(RULES.values(), lambda r: r.kind)}
    index = ["| Kind | Codes |", "| --- | --- |"]
    pages = []
    for kind, codes in kinds.items():
        index.append(f"| {kind} | " + ", ".join(f"[`{code}`](#{code})" for code in codes) + " |")
        pages += [f"## Kind: {kind}\n", *(page(code, 3) for code in codes)]
    return "\n".join([_INTRODUCTION, "", *index, "", *pages])
