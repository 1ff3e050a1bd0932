"""Operators with nothing to work on, and brackets that do not pair."""

import re
from collections.abc import Iterator, Sequence

from checker.defects.entries import Entry, Found, stretch
from checker.steps.model import Side
from checker.syntax.lexemes import Lexeme

_SIGNS = ("+", "-")
_BINARY = (*_SIGNS, "\\cdot", "\\times", "/")
_UPDATE = re.compile(r"(?:\\!|[{}&])*=|(?:\s|\\!)*\\!\s*=")
_OPENERS = ("(", "[", "\\{")
_CLOSERS = (")", "]", "\\}")


def search(entries: Sequence[Entry]) -> Iterator[Found]:
    for entry in entries:
        sides = [side for statement in entry.statements for side in statement.sides if side.lexemes]
        for statement in entry.statements:
            for side, following in zip(statement.sides, statement.sides[1:], strict=False):
                if following.lexemes:
                    yield from _ends_in_operator(entry, side)
        for side in sides:
            yield from _misplaced_operators(entry, side.lexemes)
        if any(_surplus(side.lexemes) for side in sides):
            yield from _unbalanced(entry, sides)


def _is_operand(lexeme: Lexeme) -> bool:
    return lexeme.text[-1:].isalnum() and lexeme.text not in _BINARY or lexeme.text in (*_CLOSERS, "}")


def _ends_in_operator(entry: Entry, side: Side) -> Iterator[Found]:
    if len(side.lexemes) > 1 and side.lexemes[-1].text in _SIGNS and _is_operand(side.lexemes[-2]):
        last = side.lexemes[-1]
        message = f"nothing follows this `{last.text}`, so a term is missing or the sign is left over"
        # `x += 1` is an update.
        if not _UPDATE.match(entry.formula.source.text, last.end):
            yield entry.defect("dangling-operator", last, "certain", message)


def _misplaced_operators(entry: Entry, lexemes: Sequence[Lexeme]) -> Iterator[Found]:
    for at in range(2, len(lexemes) - 1):
        sign = lexemes[at]
        if sign.text not in _SIGNS or not _is_operand(lexemes[at - 1]):
            continue
        after = lexemes[at + 1]
        between = entry.formula.source.text[sign.end : after.start]
        if after.text in _CLOSERS and between and lexemes[at - 2].text not in (*_OPENERS, ",", "-"):
            # `f(x+)` is a limit from the right.
            yield entry.defect("dangling-operator", sign, "likely", f"nothing follows this `{sign.text}`")
        elif after.text in ("+", "\\cdot", "\\times", "/") and not between.strip():
            operand = lexemes[at + 2].text if at + 2 < len(lexemes) else "}"
            if operand not in ("\\infty", "\\cdot", *_CLOSERS, "}"):
                both = stretch([sign, after])
                message = f"{entry.quote(both)} has no term between its two operators"
                yield entry.defect("doubled-operator", both, "likely", message)


def _surplus(lexemes: Sequence[Lexeme]) -> int:
    return sum((one.text in _OPENERS) - (one.text in _CLOSERS) for one in lexemes if one.kind == "plain")


def _unbalanced(entry: Entry, sides: Sequence[Side]) -> Iterator[Found]:
    """Any closing bracket pairs with any opening one, as in `[0, 1)`."""
    opened: list[Lexeme] = []
    strays: list[Lexeme] = []
    for lexeme in entry.lexemes:
        if lexeme.kind == "text":
            if lexeme.text.count("(") != lexeme.text.count(")"):
                return
        elif lexeme.text in _OPENERS:
            opened.append(lexeme)
        elif lexeme.text in _CLOSERS and opened:
            opened.pop()
        elif lexeme.text in _CLOSERS:
            strays.append(lexeme)
    has_relation = any(statement.links for statement in entry.statements)
    for bracket in [*opened, *strays]:
        side = next((side for side in sides if bracket in side.lexemes), None)
        if side is None or bracket.text in ("\\{", "\\}") or not has_relation:
            continue
        what = "is never closed" if bracket in opened else "closes nothing"
        yield entry.defect("unbalanced-bracket", bracket, "likely", f"this `{bracket.text}` {what}")
