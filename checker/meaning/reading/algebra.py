"""The notation of linear algebra and of complex numbers that looks like something else."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from checker.context.algebra_usage import UNITS
from checker.context.facts import Kind, key_of
from checker.context.usage import TRANSPOSES
from checker.meaning.complex_names import ComplexNames
from checker.meaning.reading.cursor import Cursor
from checker.operators.complex_numbers import IMAGINARY
from checker.syntax.commands import BRA, KET
from checker.syntax.tree import Node, outline, split
from checker.terms.names import is_bold, is_capital, letter, unbolded
from checker.terms.term import PI, Term, apply, find, integer, make, mul, number, symbol

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

DEGREE = make("div", PI, number(180))
# Nobody quotes so many radians, while `\sin 2` in degrees is a slip of the calculator.
_PAST_A_TURN = 10
_NORMS = {"1": "1", "2": "2", "\\infty": "\\infty", "*": "nuclear", "max": "max", "op": "spectral"}
_NORMS |= dict.fromkeys(("F", "Fro", "fro", "HS", "\\mathcal{F}"), "F")
# A function of a matrix, by its letter and its subscript.
_SPECTRAL = {
    ("\\lambda", "max"): "top_eigenvalue",
    ("\\lambda", "min"): "bottom_eigenvalue",
    ("\\sigma", "max"): "top_singular_value",
    ("\\sigma", "1"): "top_singular_value",
    ("\\sigma", "min"): "bottom_singular_value",
}
_PARTS = {"Re": "real_part", "\\Re": "real_part", "Im": "imaginary_part", "\\Im": "imaginary_part"}
_PARTS |= {"arg": "argument", "Arg": "argument"}


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    """A name that means an operator or a constant. None for any other."""
    if node.text in ("\\imath", "\\jmath") or node.text in UNITS and _is_unit(reader, node):
        return _raised(reader, IMAGINARY, node)
    if node.text in _PARTS and node.bare and cursor.peek().kind in ("group", "symbol", "frac"):
        return _applied(reader, _PARTS[node.text], cursor)
    if node.text.startswith("\\bar{") and _is_conjugated(reader, node.text[5:-1], node, "\\bar"):
        inner = replace(node, text=node.text[5:-1], sup=None)
        return _raised(reader, make("conjugate", _instead(reader, inner, cursor)), node)
    above = node.sup.children if node.sup else ()
    if (
        node.sup
        and len(above) == 2
        and above[0].is_("group", "(", "[")
        and above[1].is_("symbol", *TRANSPOSES)
    ):
        # `x^{(i) T}` is the transpose of a member.
        member = _instead(reader, replace(node, sup=replace(node.sup, children=above[:1])), cursor)
        return _raised(reader, member, replace(node, primes=0, sup=replace(node.sup, children=above[1:])))
    if node.sup and (op := _mark_of_name(reader, node)):
        return make(op, _instead(reader, replace(node, sup=None), cursor))
    return _subscripted(reader, node, cursor) if node.sub else None


def _raised(reader: "Reader", term: Term, node: Node) -> Term:
    from checker.meaning.reading.symbols import raised

    return raised(reader, term, node)


def _instead(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    """Read this node in place of the one just taken."""
    ahead = Cursor([node, *cursor.rest])
    term = reader.primary(ahead)
    cursor.at += ahead.at - 1
    return term


def _applied(reader: "Reader", op: str, cursor: Cursor) -> Term:
    if cursor.peek().kind != "group":
        return make(op, reader.factor(cursor))
    group = cursor.take()
    return _raised(reader, make(op, reader.expression(group.children)), group)


def may_lose_font(reader: "Reader", name: str) -> bool:
    """Notes mix `\\mathbf{x}` and `x`. But a vector that loses its font must not turn into a number."""
    plain, usage, facts = unbolded(name), reader.document, reader.facts
    if plain == name or not is_bold(name):
        return plain != name
    is_used = any(plain in names for names in (usage.unraised, usage.operands, usage.called))
    has_twin = is_used or facts.defines(plain) or facts.defines(plain, "call")
    return has_twin and not reader.local.algebra.needs_bold(name)


def _is_unit(reader: "Reader", node: Node) -> bool:
    name, local, facts = node.text, reader.local, reader.facts
    if node.sub or node.primes or name in reader.bound or not reader.is_standard(name):
        return False
    if any(
        name in names for names in (local.algebra.indices, local.counters, local.sizes, local.differentiated)
    ):
        return False
    stated = facts.conventions.get("imaginary unit")
    if stated or name in local.algebra.imaginary:
        return name == (stated or name)
    units = reader.document.algebra.imaginary
    is_likely = name in units or not units and name == "i" and ComplexNames(facts).are_stated
    return is_likely and name not in local.called or reader.decide(f"imaginary {name}", False)


def _is_conjugated(reader: "Reader", name: str, node: Node, mark: str) -> bool:
    """A bar may be a mean, and a star an optimum."""
    if reader.facts.defines(node.text if mark == "\\bar" else f"{name}^{{*}}"):
        return False
    if ComplexNames(reader.facts).has_name(name):
        return True
    if mark == "*" and (reader.local.algebra.imaginary or _has_states(reader)):
        return reader.decide("conjugate", True)
    return bool(reader.document.algebra.imaginary) and reader.decide("conjugate", name == "z")


def _has_states(reader: "Reader") -> bool:
    return BRA in reader.local.called or KET in reader.local.called


def _mark_of_name(reader: "Reader", node: Node) -> str | None:
    """The marks that would otherwise be part of the name."""
    mark = outline(node.sup.children) if node.sup else ""
    if mark == "*" and _is_conjugated(reader, node.text, node, mark):
        return "star"
    if mark == "+" and is_capital(node.text) and not reader.facts.defines(f"{node.text}^{{+}}"):
        return "pseudoinverse" if _is_pseudoinverse(reader) else None
    return None


def _is_pseudoinverse(reader: "Reader") -> bool:
    return reader.facts.conventions.get("dagger") == "pseudoinverse" or reader.decide("pseudoinverse", False)


def marked(reader: "Reader", term: Term, script: Node) -> Term | None:
    """A term under a dagger, a star, an `H`, a plus or a degree sign. None for any other script."""
    mark = outline(script.children) or script.text
    if mark == "\\dagger":
        is_operator = term.op == "symbol" and reader.facts.has(key_of(term), "operator")
        stated = reader.facts.conventions.get("dagger", "adjoint" if is_operator else None)
        # Who writes a transpose too does not mean another one by the dagger.
        is_real = reader.local.algebra.has_transpose and not ComplexNames(reader.facts).holds(term)
        inverts = stated == "pseudoinverse" if stated else is_real or reader.decide("pseudoinverse", False)
        return make("pseudoinverse" if inverts else "adjoint", term)
    if mark == "H" and term.free and not {"H"} & (reader.local.sizes | reader.document.counters):
        is_likely = (
            not script.children or script.children[0].upright or ComplexNames(reader.facts).holds(term)
        )
        return make("adjoint", term) if is_likely or reader.decide("adjoint", False) else None
    if mark == "*" and (
        reader.document.algebra.imaginary or _has_states(reader) or ComplexNames(reader.facts).holds(term)
    ):
        return make("star", term)
    if mark == "+" and any(map(is_capital, term.free)) and _is_pseudoinverse(reader):
        return make("pseudoinverse", term)
    return mul(term, DEGREE) if mark == "odot" and not term.free else None


def overlined(reader: "Reader", node: Node, body: Term) -> Term | None:
    is_complex = reader.local.algebra.imaginary or ComplexNames(reader.facts).holds(body)
    if node.text != "\\bar" or not is_complex and not reader.document.algebra.imaginary:
        return None
    return make("conjugate", body) if is_complex or reader.decide("conjugate", "z" in body.free) else None


def square_root(body: Term) -> Term:
    value = integer(body)
    if value is None or value >= 0:
        return apply("sqrt", body)
    return IMAGINARY if value == -1 else mul(IMAGINARY, apply("sqrt", number(-value)))


def _subscripted(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    assert node.sub is not None
    below, group = node.sub.children, cursor.peek()
    op = _SPECTRAL.get((node.text, outline(below) or node.sub.text))
    if op and group.is_("group", "(", "[") and any(map(_may_be_matrix, group.children)):
        return _raised(reader, _applied(reader, op, cursor), node)
    if unbolded(node.text) == "e" and len(below) == 1 and not reader.facts.defines(node.text):
        is_index = below[0].kind == "number" or below[0].is_("symbol", *"ijklmn")
        if is_index and reader.decide("basis vector", False):
            return _raised(reader, make("basis", reader.expression(below)), node)
    return _sliced(reader, node) if is_capital(node.text) and len(below) > 1 else None


def _may_be_matrix(node: Node) -> bool:
    return node.kind == "matrix" or node.kind == "symbol" and is_capital(node.text)


def _sliced(reader: "Reader", node: Node) -> Term | None:
    """`A_{i,:}` or `A_{\\cdot j}`."""
    assert node.sub is not None
    below = [part for part in node.sub.children if not part.is_("separator", ",")]
    matrix = symbol(node.text)
    stated = reader.facts.shapes.get(key_of(matrix))
    # In statistics a dot stands for a sum.
    has_dots = bool(stated and stated.kind is Kind.MATRIX) or is_bold(node.text)
    whole = [part.is_("separator", ":") or has_dots and part.is_("operator", "*", "mark") for part in below]
    if whole not in ([True, False], [False, True]) or node.text.startswith("\\bar"):
        return None
    index = reader.expression([below[whole.index(False)]])
    if whole[1]:
        return _raised(reader, make("row_of", matrix, index), node)
    return _raised(reader, make("transpose", make("row_of", make("transpose", matrix), index)), node)


def norm(reader: "Reader", body: Term, script: Node | None) -> Term | None:
    """The length of a vector is tagged with the norm that a matrix would have: in doubt if it ends in `?`."""
    below = script.children if script else ()
    stated, written = (
        reader.facts.conventions.get("matrix norm"),
        outline(below) or (script.text if script else ""),
    )
    marks_frobenius = any(_NORMS.get(mark) == "F" for mark in reader.document.algebra.norms)
    if written == "2":
        name = "spectral" if stated == "spectral" or marks_frobenius else "spectral?"
    elif not written and marks_frobenius:
        name = "spectral" if stated == "spectral" else "spectral?"
    elif not written:
        name = {"spectral": "spectral", "frobenius": "F"}.get(stated or "", "F?")
    elif written in _NORMS:
        name = _NORMS[written]
    else:
        return _p_norm(reader, body, below)
    if name in ("spectral", "spectral?", "F?") or not written:
        return make("norm", body, name="2", tags=frozenset({name}))
    return make("norm", body, name=name)


def _p_norm(reader: "Reader", body: Term, below: Sequence[Node]) -> Term | None:
    if len(below) != 1 or below[0].kind not in ("number", "symbol") or not below[0].bare:
        return None
    order = reader.expression(below)
    least = integer(order) if order.op == "number" else reader.facts.bounds.get(key_of(order), (None,))[0]
    return make("p_norm", body, order) if least is not None and least >= 1 else None


def commutator(reader: "Reader", node: Node) -> Term | None:
    """`[A, B]` or `\\{A, B\\}`."""
    parts = split(node.children, "separator", ",")
    if node.text not in ("[", "\\{") or len(parts) != 2 or not all(parts) or node.sub:
        return None
    if not all(any(part.kind == "group" or _may_be_operator(part) for part in side) for side in parts):
        return None
    sides = [reader.expression(part) for part in parts]
    stated = [[key_of(part) for part in find("symbol", side)] for side in sides]
    if not all(any(reader.facts.has(key, "operator") for key in keys) for keys in stated):
        is_square = all(any(reader.facts.has(key, "square") for key in keys) for keys in stated)
        is_matrix = all(any(is_capital(key[0]) for key in keys) for keys in stated)
        if node.text != "[" or not is_matrix or not reader.decide("commutator", is_square):
            return None
    return make("commutator", *sides, name="" if node.text == "[" else "anti")


def _may_be_operator(node: Node) -> bool:
    return node.kind == "symbol" and letter(node.text) not in ("\\infty", "\\pi")


def logarithm_base(reader: "Reader", word: str) -> Term | None:
    """None is the natural one."""
    stated = reader.facts.conventions.get(f"{word} base")
    if stated is None and word == "lg":
        stated = "2" if reader.decide("binary lg", False) else "10"
    if stated is None:
        stated = "2" if reader.decide("log2", False) else "10" if reader.decide("log10", False) else "e"
    return None if stated == "e" else number(stated)


def in_stated_angles(reader: "Reader", function: str, *arguments: Term) -> Term:
    """A trigonometric function. A figure may be in degrees, whether or not the text says so."""
    term = apply(function, *arguments)
    stated = reader.facts.conventions.get("angles")
    if stated == "radians" or not stated and term.free:
        return term
    if function in ("sin", "cos", "tan", "cot", "sec", "csc") and "pi" not in term.ops:
        # Notes that quote an angle in degrees still do their calculus in radians.
        is_large = (integer(arguments[0]) or 0) >= _PAST_A_TURN
        if stated and not term.free or (stated or is_large) and reader.decide("degrees", False):
            return apply(function, mul(*arguments, DEGREE))
    elif function in ("asin", "acos", "atan", "atan2") and reader.decide(
        "degrees", bool(stated) and not term.free
    ):
        return make("div", term, DEGREE)
    return term
