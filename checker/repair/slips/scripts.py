"""A wrong power, and a power, an index or a limit that is off by one."""

from collections.abc import Iterator, Sequence

from checker.context.usage import is_transpose
from checker.findings import Edit
from checker.repair.draft import Draft
from checker.repair.edits import Candidate, extent, insert, replace
from checker.repair.rows import MARKS, OPERANDS, has_index_above, is_call, operands_of
from checker.syntax.tree import Node, outline, split


def exponents(draft: Draft) -> Iterator[Candidate]:
    for term, at, node in draft.factors():
        script, span = node.sup, extent(node)
        if node.kind not in (*OPERANDS, "number", "word") or node.is_("symbol", *MARKS[3:5]):
            continue
        power = outline(script.children) if script else ""
        if script is None and node.kind not in ("frac", "word"):
            is_name = at + 1 < len(term.nodes) and is_call(node, term.nodes[at + 1]) and node.text in "pPEfg"
            if not is_name and id(node) not in draft.unbraced and node.text != "1":
                yield Candidate(
                    "exponent",
                    (insert(span[1], "^2"),),
                    f"{draft.shown(node)} should be squared",
                    span,
                    weak=draft.may_be_projection(node),
                )
        elif script and not script.expanded and power.removeprefix("-").isdecimal() and len(power) < 9:
            for other in filter(None, (int(power) - 1, int(power) + 1, int(power) * 2)):
                edit = draft.without_power(script) if other == 1 else draft.argument(script, str(other))
                yield Candidate(
                    "exponent", (edit,), f"the power in {draft.shown(node)} should be {other}", span
                )


def squares(draft: Draft) -> Iterator[Candidate]:
    """A product that has lost its square, and with it its brackets."""
    for term in draft.multiplicands:
        nodes = term.nodes[term.nodes[0].kind in ("number", "frac") :]
        if len(operands_of(nodes)) == 2 and all(node.kind == "symbol" for node in nodes):
            start, end = extent(*nodes)
            message = f"{draft.shown(*nodes)} should be squared"
            yield Candidate("exponent", (insert(start, "("), insert(end, ")^2")), message, (start, end))


def primes(draft: Draft) -> Iterator[Candidate]:
    """A derivative of another order."""
    for _, _, node in draft.factors():
        at = draft.source.find("'", node.start, node.end) if node.primes and node.kind == "symbol" else -1
        for edit in (insert(at, "'"), Edit(at, at + 1, "")) if at >= 0 and not node.expanded else ():
            yield Candidate("exponent", (edit,), draft.should_be([node], edit), extent(node), renames=True)


def by_one(draft: Draft) -> Iterator[Candidate]:
    for node in (node for term in draft.focus for node in term.nodes):
        scripts = [script for script in (node.sub, node.sup) if script and not is_transpose(script)]
        for script in [*scripts, *(node.children if node.kind == "binom" else ())]:
            is_index = node.kind != "big" and script is node.sub
            inner = split(script.children, "relation", "=")[-1]
            if (
                not inner
                or script.expanded
                or is_index
                and (len(inner) == 2 or inner[0].kind == "number")
                or script is node.sup
                and has_index_above(node)
            ):
                continue
            for step in (1, -1):
                shifted = _shifted(draft, inner, step)
                text = draft.source[script.children[0].start : extent(*inner)[0]] + shifted
                is_infix = node.kind == "binom" and draft.source[script.start] != "{"
                edit = replace(script, text) if is_infix else draft.argument(script, text)
                if node.kind == "big":
                    end = "lower" if script is node.sub else "upper"
                    message = (
                        f"the {end} limit of the {node.text} should be `{shifted}`, not {draft.shown(*inner)}"
                    )
                    yield Candidate("limit", (edit,), message, extent(*inner))
                else:
                    yield Candidate(
                        "off-by-one", (edit,), draft.should_be([node], edit), extent(node), is_index
                    )


def _shifted(draft: Draft, nodes: Sequence[Node], step: int) -> str:
    last, before = nodes[-1], nodes[:-1]
    is_offset = not before or before[-1].is_("operator", "+", "-")
    if not (
        last.kind == "number" and last.text.isdecimal() and len(last.text) < 9 and last.bare and is_offset
    ):
        return f"{draft.text(*nodes)}{step:+d}"
    value = int(last.text) + (-step if before and before[-1].text == "-" else step)
    if value == 0 and before[1:]:
        return draft.text(*before[:-1])
    return draft.source[extent(*nodes)[0] : last.start] + str(value)
