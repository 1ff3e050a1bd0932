"""The filter bar and the key to the verdicts.

A filter is a link, and the page's address says which is on. So it needs no script, the Back button undoes it,
and a link to a step always shows that step.
"""

from collections import Counter

from checker.findings import Verdict
from checker.reports.html.markup import badge
from checker.reports.html.steps import kinds
from checker.reports.outline import Outline

# The name and the meaning of each kind of step, the most urgent first.
_KINDS = {
    "regressed": ("now refuted", "It was verified at the earlier revision, and now has a counterexample."),
    Verdict.WRONG: ("wrong", "It has a counterexample and looks like a slip, or it is malformed."),
    "carried": ("spoiled", "It carries an earlier mistake, even if it follows from the line before."),
    "suspect": ("worth a look", "It may be a slip, but the evidence is not enough to call it wrong."),
    Verdict.CONDITIONAL: ("conditional", "It holds only under a condition that the text leaves open."),
    Verdict.UNCHECKED: ("unchecked", "It was not read or not decided, so it may be right or wrong."),
    Verdict.PROVED: ("proved", "It follows symbolically, for every size and value that the text allows."),
    Verdict.TESTED: ("tested", "It holds at high precision in several random instances, with no proof."),
    Verdict.GIVEN: ("given", "It is taken on trust: a definition, an assumption or a hidden finding."),
    "warned": ("warned", "Its notation has a warning, whatever its verdict."),
}


def count_kinds(outline: Outline) -> dict[str, int]:
    counts = Counter(kind for found in outline for kind in kinds(found, outline))
    return {kind: counts[kind] for kind in _KINDS if counts[kind]}


def key(counts: dict[str, int]) -> str:
    shown = {kind: entry for kind, entry in _KINDS.items() if kind in counts or isinstance(kind, Verdict)}
    rows = "".join(
        f"<dt>{badge(kind, name)}</dt><dd>{meaning}</dd>" for kind, (name, meaning) in shown.items()
    )
    return (
        f"<section id=key><h2>What the verdicts mean</h2><dl>{rows}</dl>"
        "<p class=quiet>A claim is a step that is not given. A verdict is about one step, not about the "
        "lines above it. A grey \u21d2 marks an equation that was checked against the one before."
        "</p></section>"
    )


def bar(counts: dict[str, int]) -> str:
    total = sum(counts.get(verdict, 0) for verdict in Verdict)
    links = [f'<a href="#only-all"><span class="badge all">all {total}</span></a>']
    links += [f'<a href="#only-{k}">{badge(k, f"{count} {_KINDS[k][0]}")}</a>' for k, count in counts.items()]
    targets = "".join(
        f"<span class={'only' if k in counts else 'any'} id=only-{k}></span>" for k in ("all", *counts)
    )
    return f'{targets}<nav class=filter aria-label="Steps to show">{"".join(links)}</nav>'


def rules(counts: dict[str, int]) -> str:
    return "".join(
        f"#only-{kind}:target ~ main :is(.step:not(.{kind}), :is(.derivation, .file):not(:has(.step.{kind})))"
        " { display: none }\n"
        f'#only-{kind}:target ~ .filter [href="#only-{kind}"] .badge'
        " { background: var(--tone); color: var(--card); border-color: var(--tone) }\n"
        for kind in counts
    )
