"""Numbers as they are written: commas, exponents, repeating decimals and mixed numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from checker.meaning.reading import symbols
from checker.meaning.reading.cursor import Cursor, PastLimit, Unreadable
from checker.meaning.reading.progressions import affine, term_of
from checker.syntax.tree import Node, outline
from checker.terms.term import ONE, TWO, Term, add, apply, make, mul, number, sub

if TYPE_CHECKING:
    from checker.meaning.reading.reader import Reader

_MAX_DIGITS = 300
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_CONTINENTAL_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_MULTIPLES = {"percent": -2, "per cent": -2, "thousand": 3, "million": 6, "billion": 9}
_REPEATED = re.compile(r"\\(?:bar|dot)\{(\d+)\)\)")


def read(reader: "Reader", node: Node, cursor: Cursor) -> Term:
    if len(node.text) > _MAX_DIGITS:
        raise PastLimit(f"a number of more than {_MAX_DIGITS} digits")
    if node.sub and node.text in ("0", "1") and not reader.local.habits.has_bases:
        return symbols.filled(reader, "ones" if node.text == "1" else "zeros", node)
    base = outline(node.sub.children) if node.sub else ""
    if (
        base in ("2", "3", "4", "5", "8", "10", "16")
        and node.text.isdecimal()
        and int(max(node.text)) < int(base)
    ):
        return symbols.raised(reader, number(int(node.text, int(base))), node)
    digits = _plain(reader, node.text)
    if node.bare and (whole := _repeating(digits, cursor) or _scientific(reader, digits, cursor)):
        return whole
    if cursor.peek().kind == "dots" and "." in digits:
        cursor.take()
    value = number(digits.rstrip(".") if "." in digits else int(digits))
    if node.bare and "." not in digits and _is_mixed(reader, cursor):
        return add(value, reader.factor(cursor))
    if node.bare and cursor.peek().kind == "word" and cursor.peek().text in _MULTIPLES:
        return mul(value, make("power", number(10), number(_MULTIPLES[cursor.take().text])))
    return symbols.scripted(reader, value, node)


def _plain(reader: "Reader", written: str) -> str:
    """With a decimal point, and nothing between the thousands."""
    marks = [mark for mark in written if mark in ",."]
    if marks in ([], ["."]):
        return written
    if _THOUSANDS.fullmatch(written) and not (
        marks == [","] and reader.decide("decimal-comma", reader.document.habits.decimal_commas)
    ):
        return written.replace(",", "")
    if marks == [","] or _CONTINENTAL_THOUSANDS.fullmatch(written):
        return written.replace(".", "").replace(",", ".")
    raise Unreadable(f"the number `{written}`, whose points and commas could be read in several ways")


def _repeating(digits: str, cursor: Cursor) -> Term | None:
    """`0.1\\overline{6}`."""
    after = cursor.peek()
    found = _REPEATED.fullmatch(outline([after])) if "." in digits and after.kind == "accent" else None
    if not found or len(found[1]) > _MAX_DIGITS:
        return None
    cursor.take()
    if after.text == "\\dot" and cursor.peek().kind in ("number", "accent"):
        raise Unreadable("a repeating decimal marked with dots")
    places = len(digits.partition(".")[2])
    value = Fraction(digits + "0") + Fraction(int(found[1]), (10 ** len(found[1]) - 1) * 10**places)
    return make("div", number(value.numerator), number(value.denominator))


def _scientific(reader: "Reader", digits: str, cursor: Cursor) -> Term | None:
    """`1.5e-3`. In `2e-1` the letter may be Euler's number."""
    signed = cursor.peek(1).is_("operator", "+", "-")
    letter, exponent = cursor.peek(), cursor.peek(1 + signed)
    is_written = (
        letter.is_("symbol", "e", "E") and letter.bare and exponent.kind == "number" and exponent.bare
    )
    if not is_written or not exponent.text.isdecimal() or not all(map(cursor.touches, range(2 + signed))):
        return None
    likely = not signed or digits == "1" or "." in digits or exponent.text not in ("1", "2")
    if not reader.decide("scientific", likely):
        return None
    power = int(cursor.peek(1).text * signed + exponent.text[:9])
    cursor.at += 2 + signed
    return mul(number(digits), make("power", number(10), number(power)))


def _is_mixed(reader: "Reader", cursor: Cursor) -> bool:
    """`3\\frac{1}{2}` is three and a half, or half of three."""
    fraction = cursor.peek()
    parts = [outline(part.children) for part in fraction.children] if fraction.kind == "frac" else []
    if not parts or not fraction.bare or not all(part.isdecimal() and len(part) < 5 for part in parts):
        return False
    ends_term = cursor.peek(1).kind in ("end", "operator", "separator", "word")
    return 0 < int(parts[0]) < int(parts[1]) and reader.decide("mixed-number", ends_term)


def with_commas_joined(
    reader: "Reader", nodes: Sequence[Node], bracket: Node | None = None, is_list: bool = False
) -> Sequence[Node]:
    """A row in which each plain comma that is part of a number, as in `1,000` or `0,5`, has joined it."""
    if not any(node.text == "," for node in nodes) or bracket and bracket.text == "\\{":
        return nodes
    joined: list[Node] = []
    at = 0
    while at < len(nodes):
        stop = at + 1
        while nodes[at].kind == "number" and _is_comma_and_digits(nodes[stop - 1 : stop + 2]):
            stop += 2
        text = "".join(node.text for node in nodes[at:stop])
        others = [*nodes[:at], *nodes[stop:]]
        if stop > at + 1 and _is_one_number(reader, text, others, bracket, is_list):
            joined.append(replace(nodes[stop - 1], text=text, start=nodes[at].start))
        else:
            joined += nodes[at:stop]
        at = stop
    return joined


def _is_comma_and_digits(nodes: Sequence[Node]) -> bool:
    if len(nodes) < 3 or not nodes[0].bare or nodes[1].text != "," or nodes[2].kind != "number":
        return False
    return nodes[0].end == nodes[1].start and nodes[1].end == nodes[2].start


def _is_one_number(
    reader: "Reader", text: str, others: list[Node], bracket: Node | None, is_list: bool
) -> bool:
    if any(node.kind == "dots" for node in others):
        return False
    may_be_list = is_list or bracket is not None and bracket.sup is None
    if _THOUSANDS.fullmatch(text):
        return not may_be_list or ",0" in text or bool(others) and reader.decide("thousands", False)
    if not re.fullmatch(r"\d+,\d+", text) and not _CONTINENTAL_THOUSANDS.fullmatch(text):
        return False
    if may_be_list and re.fullmatch(r"0,\d\d+", text) and any(node.kind == "operator" for node in others):
        return reader.decide("comma-in-brackets", True)
    if may_be_list:
        is_figure = bool(others) or len(text) > 3
        return reader.document.habits.decimal_commas and reader.decide("comma-in-brackets", is_figure)
    # `i = 1,2` counts, in any language.
    in_arithmetic = any(node.is_("operator", "*", "times", "/") for node in others)
    return (
        in_arithmetic
        or reader.document.habits.decimal_commas
        and (bool(others) or text not in ("0,1", "1,2"))
    )


def double_factorial(term: Term) -> Term:
    """`n (n - 2) \\cdots`, which has a closed form once it is known whether `n` is even."""
    form = affine(term)
    if any(factor % 2 for atom, factor in form.items() if atom is not ONE):
        raise Unreadable("a double factorial of a number that may be odd or even")
    is_odd = form.get(ONE, 0) % 2
    half = term_of({atom: (factor + (atom is ONE)) // 2 for atom, factor in form.items()})
    even = mul(make("power", TWO, half), apply("factorial", half))
    return make("div", apply("factorial", mul(TWO, half)), even) if is_odd else even


def residue(value: Term, modulus: Term) -> Term:
    return sub(value, mul(modulus, apply("floor", make("div", value, modulus))))


def constant(term: Term) -> Fraction | None:
    if term.op == "number":
        return Fraction(term.name)
    parts = [constant(arg) for arg in term.args]
    if term.op == "neg" and parts[0] is not None:
        return -parts[0]
    return parts[0] / parts[1] if term.op == "div" and parts[0] is not None and parts[1] else None
