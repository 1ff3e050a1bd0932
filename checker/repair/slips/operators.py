"""One operator, function or relation for another."""

import re
from collections.abc import Iterator

from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, extent, insert
from checker.repair.rows import OPERANDS, Summand, is_call
from checker.repair.slips.factors import without
from checker.syntax.tree import descend, split

_SWAPS = {"sum": "prod", "prod": "sum", "max": "min", "min": "max", "sin": "cos", "cos": "sin"}
_INEQUALITY = re.compile(r"\\[lg](?:t|e|eq|eqq|eqslant)(?![A-Za-z])|[<>≤≥⩽⩾]")
_MIRRORED = str.maketrans("lg<>≤≥⩽⩾", "gl><≥≤⩾⩽")


def direction(draft: Draft) -> Iterator[Candidate]:
    sign = draft.sign
    found = list(_INEQUALITY.finditer(draft.source, sign.start, sign.end)) if sign.text[0] in "<>" else []
    for match in found[-1:]:
        edit = Edit(*match.span(), match[0][:2].translate(_MIRRORED) + match[0][2:])
        yield Candidate("direction", (edit,), "the inequality points the wrong way", match.span())


def operators(draft: Draft) -> Iterator[Candidate]:
    for term, at, node in draft.factors():
        core, span = draft.source[node.start : node.core_end], extent(node)
        old = next((word for word in _SWAPS if word in core), "") if node.kind in ("big", "word") else ""
        if old:
            edit = Edit(node.start, node.core_end, core.replace(old, _SWAPS[old]))
            yield Candidate("operator", (edit,), f"`{core.strip()}` should be `{edit.text.strip()}`", span)
        if node.kind == "big" and node.text != "integral" and at and term.nodes[at + 1 :]:
            yield from _reaching_back(draft, term, at, old)
        if node.kind == "group" and len(parts := split(node.children, "separator", "|")) == 2 and all(parts):
            edits = tuple(Edit(*extent(*one), draft.text(*other)) for one, other in (parts, parts[::-1]))
            message = f"the conditioning in {draft.shown(node)} is the wrong way round"
            yield Candidate("conditioning", edits, message, span)


def _reaching_back(draft: Draft, term: Summand, at: int, word: str) -> Iterator[Candidate]:
    """The factors before a sum or a product belong inside it."""
    node, before = term.nodes[at], draft.shown(*term.nodes[:at])
    text, span, removal = draft.text(node), (term.start, node.end), without(term, at)
    message = f"{before} belongs inside the {node.text}"
    yield Candidate("bracket", (insert(term.start, f"{text} "), removal), message, span, renames=True)
    if word:
        edits = (insert(term.start, f"{text.replace(word, _SWAPS[word])} "), removal)
        other = "sum" if word == "prod" else "product"
        yield Candidate(
            "operator", edits, f"the {node.text} should be a {other}, and cover {before} too", span
        )


def logarithms(draft: Draft) -> Iterator[Candidate]:
    nearby = [(side, node) for side in draft.neighbours for node in descend(side.nodes)]
    used = [side.source_text(n.start, n.end) for side, n in nearby if n.is_("word", "log", "ln") and n.bare]
    if not used and not any(node.text in ("exp", "e", "\\nabla") for _, node in nearby):
        return
    log = used[0] if used else "\\ln"
    for term, at, node in draft.factors():
        before = term.nodes[at - 1] if at else None
        if node.is_("word", "log", "ln", "exp") and node.bare and term.nodes[at + 1 :]:
            yield Candidate(
                "function", (without(term, at),), f"{draft.shown(node)} does not belong here", extent(node)
            )
        elif (node.kind in (*OPERANDS, "big") or node.is_("word", "Pr", "Prob")) and not (
            before and (before.kind == "word" or is_call(before, node))
        ):
            edit = draft.rewrite([node], f"{log} {draft.text(node)}")
            yield Candidate(
                "function", (edit,), f"a logarithm is missing before {draft.shown(node)}", extent(node)
            )
