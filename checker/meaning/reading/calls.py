"""A name and what follows it: a function applied, or just a factor."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from checker.context.usage import is_simple_argument, is_transpose
from checker.meaning.reading import (
    algebra,
    brackets,
    chance,
    derivatives,
    dirac,
    distributions,
    probability,
    symbols,
    transforms,
)
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.meaning.reading.joining import is_applied_only, is_sequence_index
from checker.meaning.reading.orders import ORDERS, is_order
from checker.operators import BY_WORD
from checker.syntax.commands import BRA, KET
from checker.syntax.tree import Node, descend, outline, split
from checker.terms.functions import BY_SPELLING, FUNCTIONS
from checker.terms.names import is_bold, letter
from checker.terms.term import MINUS_ONE, Term, apply, make, mul, number, symbol, walk

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader


def _softmax(scores: Term) -> Term:
    return make("div", apply("exp", scores), make("total", apply("exp", scores)))


MATRIX_FUNCTIONS: dict[str, Callable[[Term], Term]] = {
    **{word: partial(make, name) for word, name in BY_WORD.items()},
    "softmax": _softmax,
}
_USUAL_FUNCTIONS = frozenset([*"fg", "\\Gamma", "\\phi", "\\varphi", "\\Phi"])
# Letters that name a standard function unless the notes define them; the others must be tried.
_STANDARD = {"\\sigma": True, "\\Gamma": True, "B": True, "\\Phi": False, "\\psi": False}
_BRACKETS = ("(", "[", "\\{", "{")


def is_function_word(word: str) -> bool:
    lower = word.lower()
    return lower in BY_SPELLING or lower in MATRIX_FUNCTIONS or lower in ("lim", "max", "min")


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    if node.text in (BRA, KET):
        return dirac.read(reader, node, cursor)
    word = node.text.lower()
    if node.kind == "word" and (word in BY_SPELLING or word in MATRIX_FUNCTIONS) and len(word) > 1:
        return _standard(reader, node, cursor)
    if (special := algebra.read(reader, node, cursor)) is not None:
        return special
    if (transform := transforms.read(reader, node, cursor)) is not None:
        return transform
    if (random := chance.read(reader, node, cursor)) is not None:
        return random
    group = cursor.peek()
    if group.kind != "group" or not _is_applied(reader, node, group):
        return symbols.read(reader, node)
    cursor.take()
    if is_order(node, group, reader.facts):
        term = make("remainder", reader.expression(group.children), name=ORDERS[node.text])
    else:
        term = distributions.density(reader, node, group) or _call(reader, node, group)
    return symbols.scripted(reader, term, group)


def _is_applied(reader: "Reader", node: Node, group: Node) -> bool:
    name, local = node.text, reader.local
    if group.text not in _BRACKETS or is_transpose(node.sup) or not group.children:
        return False
    if any(part.text in (BRA, KET) for part in descend(group.children)) and node.kind != "word":
        return False
    if (
        name in ("O", "\\mathcal{O}")
        or is_order(node, group, reader.facts)
        or any(part.is_("separator", "|", ";", "\\|") for part in group.children)
    ):
        return True
    if is_sequence_index(reader, node, group):
        return True
    is_operand = name in local.operands
    if group.text != "(":
        if node.kind == "word":
            return not is_operand
        return is_simple_argument(group) and not is_operand and group.children[0].kind != "number"
    if is_simple_argument(group):
        return not is_operand or len(group.children) > 1 or reader.decide(f"call {name}", group.bare)
    defined = reader.facts.defines(name + "_" * (node.sub is not None), "call")
    nearby = name in local.called or defined or transforms.is_step(reader, name)
    known = nearby or name in reader.document.called or name in _USUAL_FUNCTIONS or node.kind == "word"
    if not known and name != "\\sigma" and not node.primes:
        return is_applied_only(reader, node)
    if name == "\\sigma" and node.sup:
        return False
    likely = not is_operand and (
        nearby or name not in reader.document.operands or letter(name) in "fg\\Gamma" or name == "\\delta"
    )
    return reader.decide(f"call {name}", likely or name == "\\sigma" and not is_operand)


def _call(reader: "Reader", node: Node, group: Node) -> Term:
    parameters: list[Term] = []
    if node.sub and probability.is_parameter_list(reader, node.sub.children):
        parameters, node = brackets.listed(reader, node.sub.children), replace(node, sub=None)
    head, pending = symbols.named(reader, replace(node, primes=0))
    try:
        arguments = [
            term for part in split(group.children, "separator", "|", "\\|") for term in _listed(reader, part)
        ]
    except Unreadable:
        return symbols.raised(reader, opaque(reader, head.name, group.children), pending)
    name = head.name + "_" * (len(head.args) + len(parameters))
    term = make("call", *head.args, *parameters, *arguments, name=name)
    function = FUNCTIONS.get(BY_SPELLING.get(name, ""))
    fits = function and function.arity == len(arguments) and not reader.facts.defines(name, "call")
    if fits and reader.is_standard(name) and reader.decide(f"standard {name}", _STANDARD.get(name, True)):
        term = apply(BY_SPELLING[name], *arguments)
    if node.primes:
        term = derivatives.slope(term, node.primes)
    if pending.sup and outline(pending.sup.children) == "-1":
        return make("call", *term.args, name=f"{name}^{{-1}}")
    return symbols.raised(reader, term, pending)


def _listed(reader: "Reader", nodes: Sequence[Node]) -> list[Term]:
    """Arguments may be given by name, as in `\\phi(h = 0)`."""
    if not any(node.is_("relation", "=") for node in nodes):
        return brackets.listed(reader, nodes)
    return [reader.expression(split(part, "relation", "=")[-1]) for part in brackets.comma_parts(nodes)]


def opaque(reader: "Reader", name: str, nodes: Sequence[Node]) -> Term:
    """Something not understood, but the same wherever it is written the same."""
    inner = [node for node in descend(nodes) if node.kind == "symbol" and node.text != "\\infty"]
    return make(
        "call", *dict.fromkeys(symbols.named(reader, n)[0] for n in inner), name=f"?{name}({outline(nodes)})"
    )


def _standard(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    if (several := _of_several(reader, node, cursor)) is not None:
        return several
    word, group = node.text.lower(), cursor.peek()
    after: Node | None = None
    if group.is_("group", *_BRACKETS) and not _bracket_opens_run(reader, word, cursor):
        after = cursor.take()
        items = brackets.listed(reader, group.children)
        argument = items[0] if len(items) == 1 and items[0].op != "each" else make("tuple", *items)
    else:
        argument = _unbracketed(reader, word, cursor)
    if word in MATRIX_FUNCTIONS:
        term = MATRIX_FUNCTIONS[word](_listed_by_index(reader, argument) if word == "diag" else argument)
    else:
        term = algebra.in_stated_angles(reader, BY_SPELLING[word], argument)
    if node.primes:
        term = derivatives.slope(term, node.primes)
    if word in ("log", "lg"):
        term = logarithm(reader, argument, reader.expression(node.sub.children) if node.sub else None, word)
    elif node.sub:
        term = symbols.scripted(reader, term, replace(node, sup=None, primes=0))
    if node.sup:
        power = reader.expression(node.sup.children)
        inverse = power is MINUS_ONE and f"a{word}" in FUNCTIONS
        term = (
            algebra.in_stated_angles(reader, f"a{word}", argument) if inverse else make("power", term, power)
        )
    return symbols.scripted(reader, term, after) if after else term


def _of_several(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    """A function of several numbers. A digit that ends its name may stand apart, as in `\\arctan 2(y, x)`."""
    digit = cursor.peek().text if cursor.peek().kind == "number" else ""
    name, group = BY_SPELLING.get(node.text.lower() + digit), cursor.peek(bool(digit))
    if name is None or FUNCTIONS[name].arity == 1:
        return None
    if node.bare and group.is_("group", *_BRACKETS):
        arguments = brackets.listed(reader, group.children)
        if len(arguments) == FUNCTIONS[name].arity:
            cursor.at += 1 + bool(digit)
            return symbols.scripted(reader, algebra.in_stated_angles(reader, name, *arguments), group)
    if not digit:
        raise Unreadable(f"`{node.text}` without its {FUNCTIONS[name].arity} arguments")
    return None


def _bracket_opens_run(reader: "Reader", word: str, cursor: Cursor) -> bool:
    """Whether the bracket is only the start of the argument, as in `\\log (2\\pi)^n`."""
    group = cursor.peek()
    if word not in ("log", "ln", "tr", "det"):
        return False
    if group.sup is None:
        return cursor.peek(1).is_("group", "(") and reader.decide("brackets-inside", False)
    return reader.decide("power-inside", outline(group.sup.children) != "2")


def logarithm(reader: "Reader", argument: Term, base: Term | None, word: str = "log") -> Term:
    base = base or algebra.logarithm_base(reader, word)
    if base is None or base is symbol("e"):
        return apply("log", argument)
    return make("div", apply("log", argument), apply("log", base))


def _unbracketed(reader: "Reader", word: str, cursor: Cursor) -> Term:
    from checker.meaning.reading.reader import ends_run

    first = reader.signed(cursor, reader.factor)
    if word in ("log", "ln") and first is symbol("e") and reader.is_standard("e"):
        first = apply("exp", number(1))
    if not cursor.more or ends_run(cursor):
        return first
    apart = cursor.peek().is_("group", "(", "[") and first.op != "number" or first.op in ("div", "bars")
    apart &= "brackets-inside" not in reader.flipped
    # A cosine is seldom taken of a vector or a matrix.
    apart |= word in ("sin", "cos", "tan") and is_bold(cursor.peek().text)
    if not reader.decide("wide-argument", not apart):
        return first
    return mul(first, reader.product(cursor, ends_run))


def _listed_by_index(reader: "Reader", entry: Term) -> Term:
    """`diag(d_i)` lists `d_i` over its index."""
    indices = {index for part in walk(entry) if part.op == "symbol" for index in part.args}
    free = [i for i in indices if i.op == "symbol" and i.name in "ijk" and i.name in entry.free]
    if len(free) == 1 and free[0].name not in reader.bound and reader.decide("diagonal-by-index", True):
        return make("tuple", make("each", free[0], make("nothing"), entry))
    return entry
