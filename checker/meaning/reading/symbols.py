"""Symbols and their scripts: which are indices, labels, powers or transposes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.context.usage import TRANSPOSES, is_transpose
from checker.meaning.reading import algebra, series
from checker.meaning.reading.cursor import Unreadable
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.names import is_bold, is_capital, letter, unbolded
from checker.terms.term import INFINITY, MINUS_ONE, ONE, PI, Term, apply, make, number, symbol, walk

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

_INDEX_LETTERS = frozenset([*"ijklmnt", "\\ell", "N"])
_WORDS_OF_INDEX_LETTERS = frozenset({"min", "init", "int", "lin", "lim", "kin"})
CONSTANT = make("constant")


def is_index(reader: "Reader", name: str) -> bool:
    usage = reader.document
    known = (_INDEX_LETTERS, reader.bound, usage.counters, usage.sizes, usage.layers)
    return any(name in names for names in known)


def filled(reader: "Reader", op: str, node: Node) -> Term:
    """`I_n`, `1_n` or `0_{m \\times n}`."""
    parts = split(node.sub.children, "operator", "times") if node.sub else []
    sizes = [reader.expression(size) for part in parts for size in split(part, "separator")]
    return raised(reader, make(op, *sizes[: 1 if op == "identity" else 2]), node)


def read(reader: "Reader", node: Node) -> Term:
    name, plain = node.text, unbolded(node.text)
    if name == "\\infty":
        return INFINITY
    if node.kind == "word" and name.lower() in ("const", "constant", "cst", "constants"):
        return CONSTANT
    if node.is_("word", "bits", "bit", "nats"):
        return ONE
    if plain in ("0", "1"):
        return filled(reader, "ones" if plain == "1" else "zeros", node)
    if plain == "I" and not node.primes and reader.is_standard(name) and _is_identity(reader, node):
        return filled(reader, "identity", node)
    if node.sub is None and not node.primes and name not in reader.bound and not _index_above(reader, node):
        if name == "\\pi" and reader.decide("pi", name not in reader.local.differentiated):
            return raised(reader, PI, node)
        may_be_euler = reader.is_standard(name) or node.sup and not outline(node.sup.children).isdigit()
        if name == "e" and (node.upright or may_be_euler and reader.decide("euler", _is_euler(reader, node))):
            return apply("exp", reader.expression(node.sup.children) if node.sup else ONE)
    term, pending = named(reader, node)
    is_delta = term.name == "\\delta" and len(term.args) == 2 and reader.is_standard(name)
    if is_delta and reader.decide("kronecker", not reader.facts.defines(name)):
        term = make("indicator", make("compare", *term.args, name="="))
    return raised(reader, term, pending)


def _is_identity(reader: "Reader", node: Node) -> bool:
    among_matrices = reader.document.transposes_capitals and node.text in reader.local.operands
    likely = (reader.local.has_capitals or among_matrices) and node.text not in reader.local.differentiated
    return reader.decide("identity", (is_bold(node.text) or likely) and not reader.facts.defines("I"))


def _is_euler(reader: "Reader", node: Node) -> bool:
    if node.sup is None:
        is_free = not reader.facts.defines("e") and set(reader.facts.traits.get(("e", 0), ())) <= {"standard"}
        return is_free and ("\\pi" in reader.local.operands or not reader.document.habits.varies_e)
    is_variable = "e" in reader.local.unraised and outline(node.sup.children).isdigit()
    return not is_transpose(node.sup) and not is_variable


def named(reader: "Reader", node: Node) -> tuple[Term, Node]:
    """The symbol with its indices and labels, and a node with the scripts that are left to apply."""
    name, indices = node.text, list[Term]()
    pending = Node("symbol", "", node.start, node.end, sup=node.sup)
    if algebra.may_lose_font(reader, name) and reader.decide("fonts", False):
        name = unbolded(name)
    if node.primes == 1 and reader.document.primes_transpose:
        pending.primes = 1
    else:
        name += "'" * node.primes
    suffix, after = "", None
    if node.sup and _is_two_scripts(reader, node):
        script = node.sup
        node = replace(node, sup=replace(script, children=script.children[:1]))
        after = replace(script, children=script.children[1:])
    if node.sup and (above := _index_above(reader, node)):
        pending.sup = None
        label, indices = subscripts(reader, above)
        name, suffix = (f"{name}^{{{label}}}", "") if label else (name, "^")
        if node.sup.children[0].text == "[" and node.text in reader.local.algebra.round_above:
            name += "^{[]}"
    elif node.sup and (
        mark := _label_above(reader, node.sup) or _letter_above(reader, node) or _policy_above(node)
    ):
        pending.sup = None
        name += f"^{{{mark}}}"
    if node.sub:
        label, below = subscripts(reader, node.sub.children) if node.sub.children else (node.sub.text, [])
        if node.text in reader.document.numbered and outline(node.sub.children).isdecimal():
            below = [number(int(outline(node.sub.children)[:9]))]
        name += f"_{{{label}}}" if label else ""
        indices += below
    pending.sup = after or pending.sup
    return symbol(name + suffix, *indices), pending


def _is_two_scripts(reader: "Reader", node: Node) -> bool:
    """An index or a star and then a power, as in `x^{(i)T}` or `w^{*2}`."""
    first, *rest = node.sup.children if node.sup and node.sup.children else [node]
    if outline(rest) not in (*TRANSPOSES, "2", "-1", "*") or node.text == "e" or not first.bare:
        return False
    inner = first.children if first.is_("group", "(", "[") else ()
    counts = bool(inner) and all(part.kind != "symbol" or is_index(reader, part.text) for part in inner)
    return counts and outline(rest) != "-1" or first.is_("operator", "*", "mark")


def _index_above(reader: "Reader", node: Node) -> Sequence[Node] | None:
    inner = node.sup.children if node.sup else ()
    if len(inner) == 1 and inner[0].is_("group", "(", "[") and inner[0].bare:
        content = inner[0].children
        counts = all(part.kind != "symbol" or is_index(reader, part.text) for part in content)
        return content if counts or len(content) == 1 else None
    if (
        not inner
        or inner[0].kind != "symbol"
        or not is_index(reader, inner[0].text)
        or is_transpose(node.sup)
    ):
        return None
    if (
        len(inner) == 1
        or len(inner) == 3
        and inner[1].is_("operator", "+", "-")
        and inner[2].kind == "number"
    ):
        likely = is_bold(node.text) and not is_capital(node.text) or inner[0].text in reader.document.layers
        return inner if reader.decide(f"index-above {node.text}", likely) else None
    return None


def _letter_above(reader: "Reader", node: Node) -> str | None:
    """The `h` of `\\mathbf{\\Sigma}^h` is no power."""
    text = outline(node.sup.children) if node.sup else ""
    is_label = (
        len(text) == 1 and text in "abefghosuvwxyz" and not is_index(reader, text) and is_bold(node.text)
    )
    return text if is_label and reader.decide(f"index-above {node.text}", True) else None


def _policy_above(node: Node) -> str | None:
    """The `\\pi` of a value function `V^\\pi` is no power."""
    inner = node.sup.children if node.sup else ()
    is_policy = len(inner) == 1 and inner[0].is_("symbol", "\\pi") and node.text in tuple("VQAvqdJ")
    return outline(inner) if is_policy else None


def _label_above(reader: "Reader", script: Node) -> str | None:
    inner = script.children
    if not inner:
        return script.text or None
    if all(node.kind == "operator" or node.kind == "relation" for node in inner):
        return "*" if inner[0].text in ("*", "mark") else outline(inner)
    if len(inner) == 1 and inner[0].kind == "word" and inner[0].bare:
        return inner[0].text
    text = "".join(node.text if node.kind == "symbol" and node.bare else "?" for node in inner)
    return text if text in ("new", "old", "opt", "ML", "OLS", "LS") else None


def subscripts(reader: "Reader", nodes: Sequence[Node]) -> tuple[str, list[Term]]:
    """A label, empty when every part is an index, and the indices."""
    labels: list[str] = []
    indices: list[Term] = []
    letters = [node.text for node in nodes if node.kind == "symbol" and node.bare]
    if len(letters) == len(nodes) > 1:
        word, tail = "".join(letters), letters[1:]
        if word in _WORDS_OF_INDEX_LETTERS:
            return word, []
        if not all(is_index(reader, name) for name in letters[:-1]):
            # `w_{ojk}` is a label and two indices.
            is_labelled = all(name in ("i", "j", "k") for name in tail) and (
                tail[1:] or tail[0] in reader.document.counters
            )
            return (f"{letters[0]}.", list(map(symbol, tail))) if is_labelled else (word, [])
    for part in split(nodes, "separator", ","):
        for item in _items(part):
            index = _as_index(reader, item)
            if index is None:
                inner = [n for n in descend(item) if n.kind == "symbol" and is_index(reader, n.text)]
                is_dot = item[0].is_("operator", "*") and not item[0].is_star and not item[1:]
                labels.append("\\cdot" if is_dot else outline(item).replace("mark", "*"))
                indices += [symbol(node.text) for node in inner if node.bare]
            else:
                labels.append(".")
                indices += index
    return ("" if set(labels) <= {"."} else "".join(labels).strip(".") + "." * (labels[-1] == ".")), indices


def _items(part: Sequence[Node]) -> list[Sequence[Node]]:
    joined = any(
        node.is_("operator", "+", "-", "/") or node.kind in ("relation", "separator") for node in part
    )
    return [part] if joined else [[node] for node in part]


def _as_index(reader: "Reader", item: Sequence[Node]) -> list[Term] | None:
    if len(item) == 1 and item[0].kind == "number" and item[0].text.isdecimal() and item[0].bare:
        digits = item[0].text
        return [number(int(digit)) for digit in digits] if len(digits) == 2 else [number(int(digits[:9]))]
    ends = split(item, "separator", ":")
    if len(ends) == 2 and all(ends):
        return [make("range", *map(reader.expression, ends))]
    for node in item:
        by_data = (
            len(item) == 1 and not is_capital(node.text) and letter(node.text) in "yzc" and not node.bare
        )
        if node.kind == "symbol" and not (is_index(reader, node.text) or by_data or len(item) > 1):
            return None
        if node.kind not in ("symbol", "number", "operator", "group") or node.is_("operator", "*", "mark"):
            return None
    if item[0].kind == "operator":
        return None
    try:
        return [reader.expression(item)]
    except Unreadable:
        return None


def scripted(reader: "Reader", term: Term, node: Node) -> Term:
    """Apply the scripts of something that is not a symbol."""
    if node.sub:
        label, indices = subscripts(reader, node.sub.children)
        if term.op == "symbol":
            term = symbol(term.name + (f"_{{{label}}}" if label else ""), *term.args, *indices)
        elif label or not indices:
            term = make("call", term, *indices, name=f"?_{label}")
        else:
            term = make("entry", term, *indices)
    return raised(reader, term, node)


def raised(reader: "Reader", term: Term, node: Node) -> Term:
    if term.op == "symbol" and any(index.op == "range" for index in term.args):
        term = series.over_range(term)
    if node.primes:
        term = _primed(reader, term, node.primes)
    if node.sup is None:
        return term
    inner = node.sup.children
    if (marked := algebra.marked(reader, term, node.sup)) is not None:
        return marked
    if is_transpose(node.sup):
        counts = inner[0].text == "T" and ("T" in reader.local.sizes or "T" in reader.local.operands)
        if not counts or reader.decide("transpose-T", True):
            return make("transpose", term)
    elif len(inner) == 2 and inner[0].text == "-" and is_transpose(Node("group", "", 0, 0, inner[1:])):
        return make("transpose", make("power", term, MINUS_ONE))
    elif label := _label_above(reader, node.sup):
        return make("call", term, name=f"?^{label}")
    return make("power", term, reader.expression(inner))


def _primed(reader: "Reader", term: Term, primes: int) -> Term:
    if primes == 1 and reader.document.primes_transpose:
        return make("transpose", term)
    variables = [part for part in walk(term) if part.op == "symbol"]
    arguments = {part.args[-1] for part in walk(term) if part.op == "call" and part.args}
    if len(arguments) == 1 and arguments <= set(variables):
        variables = list(arguments)
    elif symbol("x") in variables or not variables:
        variables = [symbol("x")]
    if len(variables) != 1:
        raise Unreadable("a prime that does not name its variable")
    for _ in range(primes):
        term = make("derivative", variables[0], term, name="partial")
    return term
