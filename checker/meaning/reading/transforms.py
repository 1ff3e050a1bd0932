"""The signs of the Laplace, z and Fourier transforms, and of their inverses."""

from typing import TYPE_CHECKING

from checker.meaning import fourier, transforms
from checker.meaning.reading import symbols
from checker.meaning.reading.cursor import Cursor, Unreadable
from checker.syntax.tree import Node, outline
from checker.terms.names import letter
from checker.terms.term import Term, find, make, symbol, walk

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

_NAMES = {"\\mathcal{L}": "Laplace", "\\mathcal{F}": "Fourier", "\\mathcal{Z}": "z"}
_JUMPS = ("\\delta", "u", "H")


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term | None:
    """None where the letter is a name, such as that of a loss."""
    if node.text not in _NAMES:
        return None
    group, above = cursor.peek(), outline(node.sup.children) if node.sup else ""
    is_applied = group.is_("group", "\\{", "[", "(") and group.bare and bool(group.children)
    is_applied &= not any(part.kind in ("separator", "relation") for part in group.children)
    if is_applied and not node.sub and above in ("", "-1"):
        spelled_out = _fourier if letter(node.text) == "F" else _one_sided
        if (term := spelled_out(reader, letter(node.text), cursor, bool(above))) is not None:
            return term
    if group.text == "\\{" or above == "-1" and group.kind == "group":
        raise Unreadable(f"a {_NAMES[node.text]} transform whose value depends on the convention")
    return None


def is_step(reader: "Reader", name: str) -> bool:
    return name == "u" and any(sign in reader.local.unraised | reader.local.raised for sign in _NAMES)


def _one_sided(reader: "Reader", name: str, cursor: Cursor, is_inverse: bool) -> Term | None:
    """Texts differ on what comes before time 0, and on whether a transform looks there.

    So a signal that is not written out is read only at its own time, or beside an initial value.
    """
    group = cursor.peek()
    body = reader.expression(group.children)
    old, new = transforms.old_variable(name, body), symbol(transforms.VARIABLES[name][1])
    if is_inverse:
        cursor.at += new.name in body.free
        return make("inverse_transform", body, new, name=name) if new.name in body.free else None
    if new.name in body.free or group.text != "\\{" and (old.name not in body.free or group.text == "("):
        return None
    body = transforms.with_steps(body, old) if not reader.facts.defines("u", "call") else body
    signals = [part for part in walk(body) if part.op in ("call", "slope", "derivative", "symbol")]
    if any(letter(part.name) in _JUMPS or part.op == "symbol" and old in part.args for part in signals):
        return None
    starts = {old, *(test.args[1] for test in find("compare", body))}
    is_plain = all(
        part.op == "symbol" or part.op == "call" and starts.issuperset(part.args) for part in signals
    )
    names_signal = old.name not in body.free and body.free
    if names_signal or not is_plain and not reader.local.algebra.has_initial_value:
        return None
    cursor.take()
    return transforms.transformed(name, old, body, new)


def _fourier(reader: "Reader", name: str, cursor: Cursor, is_inverse: bool) -> Term | None:
    group, local = cursor.peek(), reader.local
    body = reader.expression(group.children)
    point = _point(reader, cursor.peek(1))
    written = body.free if is_inverse else (local.unraised | local.raised) - body.free
    frequencies = [one for one in fourier.FREQUENCIES if one in written and one not in local.called]
    has_waves = (
        "\\omega" in frequencies or "fourier" in reader.facts.conventions or reader.document.algebra.imaginary
    )
    if group.text != "\\{" and not is_inverse and not has_waves:
        return None
    if point and not is_inverse and point.name in fourier.FREQUENCIES:
        frequencies = [point.name]
    new = symbol([*frequencies, "\\omega"][0])
    if body.op == "symbol" and not body.args and (body.name in "fgh" or body.name in reader.document.called):
        body = make("call", new if is_inverse else symbol("t"), name=body.name)
    old = transforms.old_variable(name, body)
    has_jump = any(part.op == "call" and letter(part.name) in _JUMPS for part in walk(body))
    if has_jump or (new.name in body.free) != is_inverse or not is_inverse and old.name not in body.free:
        return None
    kernel = fourier.kernel(new, reader.facts, reader.decide)
    cursor.take()
    if is_inverse:
        term = make("inverse_transform", body, *kernel, name=name)
    elif (
        kernel[-1] is fourier.UNKNOWN_FACTOR
        and body.op == "call"
        and body.args == (old,)
        and old.name in local.differentiated
    ):
        # Beside an integral it is being defined.
        term = make("call", new, name=fourier.name_of_transform(body))
    else:
        term = transforms.transformed(name, old, body, *kernel)
    if point is None:
        return term
    if point is not new and not (is_inverse and point.name in transforms.VARIABLES[name][0]):
        raise Unreadable("a Fourier transform at another point")
    return symbols.scripted(reader, term, cursor.take())


def _point(reader: "Reader", node: Node) -> Term | None:
    return reader.expression(node.children) if node.is_("group", "(") and node.children else None
