"""The slips that authors make, each as the edits that would undo it."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from checker.context.usage import is_transpose
from checker.findings import Edit
from checker.repair.draft import Candidate, Draft, Summand, summands_of
from checker.syntax.tree import Node, descend, outline, split

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_OPERANDS = ("symbol", "group", "frac", "root", "binom", "matrix")
_SWAPS = {"sum": "prod", "prod": "sum", "max": "min", "min": "max", "sin": "cos", "cos": "sin"}
_DIRECTIONS = {"leq": "geq", "le": "ge", "lt": "gt", "<": ">"}
Slips = Iterator[Candidate]


def _replace(node: Node, text: str) -> Edit:
    return Edit(node.start, node.end, text)


def _insert(at: int, text: str) -> Edit:
    return Edit(at, at, text)


def _shown(draft: Draft, *nodes: Node) -> str:
    text = " ".join(draft.text(*nodes).split())
    return f"`{text}`" if len(text) <= 40 else f"`{text[:37]}...`"


def _called(draft: Draft, term: Summand) -> str:
    on_top = len(draft.sides) == 1 and term.row is draft.sides[0].nodes
    if on_top and len(list(summands_of(term.row))) == 1:
        return "the whole expression"
    return (
        f"the {_ORDINALS[term.position]} term"
        if on_top and term.position < len(_ORDINALS)
        else _shown(draft, *term.nodes)
    )


def _values(draft: Draft) -> list[Summand]:
    return [term for term in draft.changed if id(term.nodes[0]) not in draft.scripts and not _is_mark(term)]


def _is_mark(term: Summand) -> bool:
    return term.nodes[0].is_("symbol", "T", "\\top", "\\partial") or term.nodes[0].kind == "dots"


def _factors(draft: Draft) -> Iterator[tuple[Summand, int, Node]]:
    return ((term, at, node) for term in _values(draft) for at, node in enumerate(term.nodes))


def _braced(draft: Draft, script: Node, text: str) -> Edit:
    was_braced = draft.source[script.start] == "{"
    return _replace(script, f"{{{text}}}" if was_braced or len(text) > 1 else text)


def _without_script(draft: Draft, script: Node) -> Edit:
    return Edit(draft.source.rfind("^", 0, script.start), script.end, "")


def flip(draft: Draft, term: Summand) -> Edit:
    sign = term.sign
    if sign is None:
        return _insert(term.start, "-")
    if sign.text == "-" and term.position == 0:
        return (
            Edit(sign.start, term.start, "")
            if draft.source[sign.start : term.start].strip() == "-"
            else _replace(sign, "+")
        )
    at = draft.source.find(sign.text, sign.start, sign.end)
    return (
        Edit(at, at + 1, "+" if sign.text == "-" else "-")
        if at >= 0
        else _replace(sign, "+" if sign.text == "-" else "-")
    )


def signs(draft: Draft) -> Slips:
    for term in draft.terms:
        if (
            term.sign
            or id(term.nodes[0]) not in draft.scripts
            and not _is_mark(term)
            and term in draft.changed
        ):
            span = ((term.sign or term.nodes[0]).start, term.end)
            yield Candidate("sign", (flip(draft, term),), f"{_called(draft, term)} has the wrong sign", span)
    for row in {id(term.row): term.row for term in _values(draft) if term.position}.values():
        terms = list(summands_of(row))
        span = (row[0].start, row[-1].end)
        yield Candidate(
            "sign",
            tuple(flip(draft, term) for term in terms),
            f"{_shown(draft, *row)} has the wrong sign",
            span,
        )
        if len(terms) > 2:
            yield Candidate(
                "sign",
                tuple(flip(draft, term) for term in terms[-2:]),
                "the last two terms have the wrong sign",
            )


def _scaled(draft: Draft, term: Summand, factor: str, divide: bool) -> Edit:
    first = term.nodes[0]
    if first.kind == "frac" and first.bare and not first.expanded:
        part = first.children[divide]
        inner = part.children
        if len(inner) == 1 and inner[0].is_("number", "1") and inner[0].bare:
            return _braced(draft, part, factor)
        if (
            inner
            and draft.source[part.start] == "{"
            and len(list(summands_of(inner))) == 1
            and inner[0].kind not in ("number", "operator")
        ) and not inner[0].is_("symbol", "\\partial", "d"):
            return _insert(
                inner[0].start,
                factor + " " * (not factor.isdigit() or draft.source[inner[0].start] != "\\"),
            )
    if first.is_("number", "1") and len(term.nodes) == 1 and first.bare and not divide:
        return _replace(first, factor)
    text = f"\\frac{{1}}{{{factor}}}" if divide else factor
    if first.kind == "number":
        return (
            _insert(first.end, f" {text}")
            if not factor.isdigit()
            else _insert(first.start, f"{text} \\cdot ")
        )
    return _insert(first.start, f"{text} ")


def _deleted(draft: Draft, term: Summand, at: int) -> Edit:
    """Take one factor out, with its multiplication sign."""
    nodes = term.nodes
    if len(nodes) == 1:
        return _replace(nodes[0], "1")
    if at + 1 < len(nodes):
        skip = 2 if nodes[at + 1].is_("operator", "*", "times") and at + 2 < len(nodes) else 1
        return Edit(nodes[at].start, nodes[at + skip].start, "")
    back = 2 if at > 1 and nodes[at - 1].is_("operator", "*", "times") else 1
    return Edit(nodes[at - back].end, nodes[at].end, "")


def factors(draft: Draft) -> Slips:
    sizes = sorted(draft.sizes)[:3]
    for term, at, node in _factors(draft):
        is_constant = (
            node.kind == "number"
            or node.kind == "frac"
            and all(n.kind != "symbol" or n.text in sizes for n in descend([node]))
        )
        if (is_constant or node.is_("symbol", *sizes) and sizes) and node.bare and node.text != "1":
            yield Candidate(
                "factor", (_deleted(draft, term, at),), f"the factor {_shown(draft, node)} does not belong"
            )
        if node.kind == "number" and node.text.isdigit() and node.bare and (value := int(node.text)):
            others = {
                value * 2,
                value * 3,
                value // 2 * (value % 2 == 0),
                value * value,
                value + 1,
                value - 1,
            } - {0, 1, value}
            for other in sorted(others):
                code = "factor" if other % value == 0 or value % other == 0 else "number"
                yield Candidate(code, (_replace(node, str(other)),), f"`{value}` should be `{other}`")
    for term in _values(draft):
        if term.nodes[0].kind != "number" or sizes:
            for factor in ["2"] * (term.nodes[0].kind != "number") + sizes:
                for divide in (False, True):
                    message = f"{_called(draft, term)} lacks a factor of {'1/' * divide}{factor}"
                    yield Candidate(
                        "factor", (_scaled(draft, term, factor, divide),), message, (term.start, term.end)
                    )


def exponents(draft: Draft) -> Slips:
    for term, at, node in _factors(draft):
        script = node.sup
        if (
            node.kind not in (*_OPERANDS, "number", "word")
            or is_transpose(script)
            or node.text == "\\partial"
        ):
            continue
        power = outline(script.children) if script else "1"
        if (
            script is None
            and node.kind not in ("frac", "word")
            and not (
                at + 1 < len(term.nodes)
                and term.nodes[at + 1].is_("group", "(")
                and node.kind == "symbol"
                and node.text in "pPEfg"
            )
        ):
            yield Candidate(
                "exponent",
                (_insert(node.end, "^2"),),
                f"{_shown(draft, node)} should be squared",
                (node.start, node.end),
            )
        elif script and power.lstrip("-").isdigit():
            for other in (int(power) - 1, int(power) + 1, int(power) * 2):
                edit = _without_script(draft, script) if other == 1 else _braced(draft, script, str(other))
                if other:
                    yield Candidate(
                        "exponent",
                        (edit,),
                        f"the power in {_shown(draft, node)} should be {other}",
                        (node.start, node.end),
                    )


def by_one(draft: Draft) -> Slips:
    for node in (node for term in draft.changed for node in term.nodes):
        places = [
            script
            for script in (node.sub, node.sup)
            if script and script.children and not is_transpose(script)
        ]
        places += node.children if node.kind == "binom" else []
        for script in places:
            inner = split(script.children, "relation", "=")[-1]
            if (
                not inner
                or node.kind != "big"
                and script is node.sub
                and len(inner) == 2
                or inner[0].is_("group", "(")
                and len(inner) == 1
            ):
                continue
            code = "limit" if node.kind == "big" else "off-by-one"
            message = f"{_shown(draft, *inner)} in {_shown(draft, node)} is off by one"
            start, written = script.children[0].start, draft.text(*script.children)
            for step in (1, -1):
                last = inner[-1]
                if (
                    last.kind == "number"
                    and last.text.isdigit()
                    and last.bare
                    and (len(inner) == 1 or inner[-2].is_("operator", "+", "-"))
                ):
                    value = int(last.text) + (-step if len(inner) > 1 and inner[-2].text == "-" else step)
                    text = (
                        written[: inner[-2].start - start].rstrip()
                        if value == 0 and len(inner) > 2
                        else written[: last.start - start] + str(value)
                    )
                else:
                    text = f"{written}{step:+d}"
                infix = node.kind == "binom" and draft.source[script.start] != "{"
                yield Candidate(
                    code,
                    (_replace(script, text) if infix else _braced(draft, script, text),),
                    message,
                    weak=script is node.sub and node.kind != "big",
                )


def symbols(draft: Draft) -> Slips:
    pool: dict[bool, dict[str, str]] = {True: {}, False: {}}
    for node, text in draft.earlier_texts:
        if (
            node.kind == "symbol"
            and node.text not in ("\\partial", "\\nabla", "\\top", "T", "d", "\\infty")
            and text
        ):
            if node.sup is None:
                pool[False].setdefault(outline([node]), text)
            if node.core_end > node.start:
                pool[False].setdefault(node.text, text[: node.core_end - node.start])
        for script in (node.sub, node.sup) if node.kind in ("symbol", "big") else ():
            for inner in descend(script.children) if script and not is_transpose(script) else ():
                if inner.kind in ("symbol", "number") and inner.bare and len(inner.text) == 1:
                    pool[True].setdefault(inner.text, inner.text)
    for node in (node for term in draft.changed for node in term.nodes if not _is_mark(term)):
        is_index = id(node) in draft.scripts
        if (
            node.kind == "symbol"
            and node.sub
            and len(letters := node.sub.children) == 2
            and letters[0].text != letters[1].text
        ):
            edits = (
                _replace(letters[0], draft.text(letters[1])),
                _replace(letters[1], draft.text(letters[0])),
            )
            yield Candidate(
                "index", edits, f"the indices of {_shown(draft, node)} are swapped", (node.start, node.end)
            )
        if node.kind == "symbol" or is_index and node.kind == "number":
            end = (
                node.end
                if node.sup is None
                else node.sub.end
                if node.sub and node.sub.start < node.sup.start
                else node.core_end
            )
            own = draft.source[node.start : end]
            options = list(pool[is_index].values()) + ([str(int(own) + 1)] if own.isdecimal() else [])
            for text in dict.fromkeys(options):
                if text != own:
                    padded = text + " " * (
                        text[-1].isalpha() and "\\" in text and draft.source[end : end + 1].isalpha()
                    )
                    padded = " " * (draft.source[node.start - 1].isalpha() and own.startswith("\\")) + padded
                    message = f"`{own.strip()}` should be `{text.strip()}`"
                    yield Candidate(
                        "index" if is_index else "symbol", (Edit(node.start, end, padded),), message
                    )


def transposes(draft: Draft) -> Slips:
    marks = [
        text[text.rfind("^") :]
        for node, text in draft.earlier_texts
        if is_transpose(node.sup) and not node.expanded and "^" in text
    ]
    mark = next((text for text in marks if text.count("{") == text.count("}") and "_" not in text), "^T")
    for term, at, node in _factors(draft) if draft.arrays else ():
        if node.kind not in ("symbol", "group") or not any(
            part.text in draft.arrays for part in descend([node])
        ):
            continue
        shown, span = _shown(draft, node), (node.start, node.end)
        if node.sup is None:
            gap = " " * (mark[-1].isalpha() and draft.source[node.end : node.end + 1].isalpha())
            yield Candidate(
                "transpose", (_insert(node.end, mark + gap),), f"{shown} should be transposed", span
            )
            yield Candidate("inverse", (_insert(node.end, "^{-1}"),), f"{shown} should be inverted", span)
        elif is_transpose(node.sup):
            yield Candidate(
                "transpose", (_without_script(draft, node.sup),), f"{shown} should not be transposed", span
            )
        elif outline(node.sup.children) == "-1":
            yield Candidate(
                "inverse", (_without_script(draft, node.sup),), f"{shown} should not be inverted", span
            )
        following = term.nodes[at + 1] if at + 1 < len(term.nodes) else None
        if following and any(part.text in draft.arrays for part in descend([following])):
            edits = (
                _replace(node, draft.text(following) + " " * (following.start == node.end)),
                _replace(following, draft.text(node)),
            )
            yield Candidate("order", edits, f"{shown} and {_shown(draft, following)} are in the wrong order")


def fractions(draft: Draft) -> Slips:
    for _, _, node in _factors(draft):
        if node.kind == "frac" and all(part.children for part in node.children):
            above, below = (draft.text(*part.children) for part in node.children)
            edits = (_braced(draft, node.children[0], below), _braced(draft, node.children[1], above))
            yield Candidate("inverse", edits, f"{_shown(draft, node)} is upside down", (node.start, node.end))


def operators(draft: Draft) -> Slips:
    for term, at, node in _factors(draft):
        core = draft.source[node.start : node.core_end]
        old = next((word for word in _SWAPS if word in core), None) if node.kind in ("big", "word") else None
        if old:
            start = node.start + core.rindex(old)
            message = f"`{core.strip()}` should be `{core.replace(old, _SWAPS[old]).strip()}`"
            yield Candidate(
                "operator", (Edit(start, start + len(old), _SWAPS[old]),), message, (node.start, node.end)
            )
        if node.kind == "big" and node.text != "integral" and at:
            whole = draft.text(node)
            for text in (whole, whole.replace(old or "", _SWAPS[old]) if old else whole):
                edits = (_insert(term.start, text), _replace(node, ""))
                message = f"{_shown(draft, *term.nodes[:at])} belongs inside the {node.text}"
                message = (
                    message
                    if text == whole
                    else f"the {node.text} should be a {'sum' if old == 'prod' else 'product'}, "
                    f"and cover {_shown(draft, *term.nodes[:at])} too"
                )
                yield Candidate(
                    "bracket" if text == whole else "operator", edits, message, (term.start, node.end)
                )
        if node.kind == "group" and len(parts := split(node.children, "separator", "|")) == 2 and all(parts):
            yield Candidate(
                "conditioning",
                tuple(Edit(a[0].start, a[-1].end, draft.text(*b)) for a, b in (parts, parts[::-1])),
                f"the conditioning in {_shown(draft, node)} is the wrong way round",
                (node.start, node.end),
            )


def logarithms(draft: Draft) -> Slips:
    used = [text for node, text in draft.earlier_texts if node.is_("word", "log", "ln") and node.bare]
    has_exponential = any(node.text in ("exp", "e") for node, _ in draft.earlier_texts)
    for term, at, node in _factors(draft) if used or has_exponential else ():
        if node.is_("word", "log", "ln", "exp") and node.bare and at + 1 < len(term.nodes):
            yield Candidate(
                "function", (_deleted(draft, term, at),), f"{_shown(draft, node)} does not belong here"
            )
        elif node.kind in (*_OPERANDS, "big") and not (at and term.nodes[at - 1].kind == "word"):
            log = used[0] if used else "\\ln"
            yield Candidate(
                "function",
                (_insert(node.start, f"{log} "),),
                f"a logarithm is missing before {_shown(draft, node)}",
                (node.start, node.end),
            )


def brackets(draft: Draft) -> Slips:
    for term, at, node in _factors(draft):
        if not node.is_("group", "(", "[") or not node.bare or node.expanded or not node.children:
            continue
        inner, span = list(summands_of(node.children)), (node.start, node.end)
        opener, closer = (
            draft.source[node.start : node.children[0].start],
            draft.source[node.children[-1].end : node.end],
        )
        message = f"a bracket of {_shown(draft, node)} is in the wrong place"
        unclosed = Edit(node.children[-1].end, node.end, "")
        for part in inner[:-1] if at + 1 == len(term.nodes) else ():
            yield Candidate("bracket", (_insert(part.end, closer), unclosed), message, span)
        for later in (
            [other for other in summands_of(term.row) if other.start > term.end][:3]
            if at + 1 == len(term.nodes)
            else ()
        ):
            yield Candidate("bracket", (unclosed, _insert(later.end, closer)), message, span)
        if at and len(inner) > 1 and term.nodes[at - 1].kind != "operator":
            yield Candidate(
                "bracket",
                (_insert(term.nodes[at - 1].start, opener), Edit(node.start, node.children[0].start, "")),
                message,
                span,
            )
    for term, following in (
        pair
        for row in {id(t.row): t.row for t in _values(draft)}.values()
        for pair in pairwise(summands_of(row))
    ):
        if len(term.nodes) > 1 and term.nodes[-1].kind != "operator" and following.position:
            edits = (_insert(term.nodes[-1].start, "("), _insert(following.end, ")"))
            yield Candidate(
                "bracket", edits, f"{_shown(draft, term.nodes[-1], following.nodes[-1])} needs brackets"
            )


def omissions(draft: Draft) -> Slips:
    """A factor or a term of the line before that this one lost, or one too many."""
    here = {outline([node]) for side in draft.sides for node in descend(side.nodes)}
    lost: dict[str, None] = {}
    for node, text in draft.earlier_texts:
        if (
            node.kind in ("symbol", "frac", "root")
            and node.text not in ("\\partial", "\\nabla", "\\top", "T", "d")
            and len(text) < 30
        ):
            lost[text] = None
    ordered = sorted(lost, key=lambda text: text in here)[:8]
    for term in _values(draft):
        for text in ordered:
            places = [
                node.start
                for node in term.nodes
                if node.kind == "big" or node is term.nodes[0] or draft.arrays
            ]
            places = [
                term.nodes[1].start if term.nodes[0].kind == "big" and term.nodes[1:] else places[0],
                *places[1:],
            ]
            for at in dict.fromkeys(places):
                yield Candidate(
                    "factor",
                    (_insert(at, f"{text} "),),
                    f"{_called(draft, term)} lacks the factor `{text}`",
                    (term.start, term.end),
                    weak=text not in here,
                )
    for term, at, node in _factors(draft):
        if node.kind in _OPERANDS and len(term.nodes) > 1:
            yield Candidate(
                "factor",
                (_deleted(draft, term, at),),
                f"the factor {_shown(draft, node)} does not belong",
                weak=True,
            )
    for term in _values(draft):
        if term.sign and term.position:
            edit = Edit(max(node.end for node in term.row if node.end <= term.sign.start), term.end, "")
            yield Candidate("term", (edit,), f"{_called(draft, term)} does not belong", weak=True)


def direction(draft: Draft) -> Slips:
    written = draft.source[draft.sign.start : draft.sign.end]
    pairs = [*_DIRECTIONS.items(), *((new, old) for old, new in _DIRECTIONS.items())]
    for old, new in [pair for pair in pairs if pair[0] in written][:1] if draft.sign.text[0] in "<>" else ():
        at = draft.sign.start + written.rindex(old)
        yield Candidate(
            "direction",
            (Edit(at, at + len(old), new),),
            "the inequality points the wrong way",
            (draft.sign.start, draft.sign.end),
        )


def replays(draft: Draft) -> Slips:
    """The edits that mended the mistake where it was made."""
    start, end = draft.sides[0].start, draft.sides[-1].end
    for old, new in draft.replays:
        hits = [at for at in range(start, end - len(old) + 1) if old and draft.source.startswith(old, at)]
        for chosen in dict.fromkeys([tuple(hits), *((at,) for at in hits)]) if hits else ():
            yield Candidate(
                "term", tuple(Edit(at, at + len(old), new) for at in chosen), "it repeats the mistake"
            )


# In order of how well each, when it fits, explains a step.
SLIPS: tuple[Callable[[Draft], Slips], ...] = (
    *(replays, direction, signs, operators, transposes, exponents, factors),
    *(logarithms, by_one, fractions, symbols, brackets, omissions),
)
