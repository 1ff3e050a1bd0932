"""Operators with nothing to work on, relations that clash, and brackets that do not pair."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from checker.defects.census import Census
from checker.defects.entries import Entry, Found, stretch
from checker.defects.model import Strength
from checker.steps.model import Side, Statement
from checker.syntax.lexemes import Lexeme
from checker.syntax.parser import ParseError

_SIGNS = ("+", "-")
_BINARY = (*_SIGNS, "\\cdot", "\\times", "/")
# `+=` is an update, and `->` an arrow.
_JOINED = re.compile(r"(?:\\!|[{}&])*[=>]|(?:\s|\\!)*\\!\s*=")
# A gap or a phantom after a sign is a blank to fill in.
_NOTHING = re.compile(r"(?:\s|&|\\nonumber|\\notag)*(?:\\\\|[=<>]|\\(?:[lg]eq?|approx|overset|stackrel)\b)")
_OPENERS = ("(", "[", "\\{")
_CLOSERS = (")", "]", "\\}")
_DIRECTIONS = {"<": -1, "<=": -1, ">": 1, ">=": 1}


def search(section: Sequence[Entry], census: Census) -> Iterator[Found]:
    for entry in section:
        for statement in entry.statements:
            yield from _clashing_relations(entry, statement)
            for side, following in pairwise(statement.sides):
                if following.lexemes:
                    yield from _ends_in_operator(entry, side, side is statement.sides[0])
                    yield from _empty_sum(entry, side)
            for side in statement.sides:
                yield from _misplaced_operators(entry, side.lexemes)
    surpluses = [sum(_surplus(side.lexemes) for side in entry.scopes) for entry in section]
    for at, entry in enumerate(section):
        # A long formula may go on in the next display.
        if surpluses[at] and -surpluses[at] not in surpluses[max(at - 2, 0) : at + 3]:
            yield from _unbalanced(entry)


def _is_operand(lexeme: Lexeme) -> bool:
    return lexeme.text[-1:].isalnum() and lexeme.text not in _BINARY or lexeme.text in (*_CLOSERS, "}")


def _ends_in_operator(entry: Entry, side: Side, is_first: bool) -> Iterator[Found]:
    # A name may end in a sign, as the likelihood ratio `LR+` does.
    if len(side.lexemes) < (6 if is_first else 2):
        return
    last = side.lexemes[-1]
    if last.text in _SIGNS and _is_operand(side.lexemes[-2]) and not last.expanded:
        source = entry.formula.source.text
        if _NOTHING.match(source, last.end) and not _JOINED.match(source, last.end):
            message = f"nothing follows this `{last.text}`, so a term is missing or the sign is left over"
            yield entry.defect("dangling-operator", last, "certain", message)


def _misplaced_operators(entry: Entry, lexemes: Sequence[Lexeme]) -> Iterator[Found]:
    for at in range(1, len(lexemes) - 1):
        sign = lexemes[at]
        if sign.text not in _SIGNS or not _is_operand(lexemes[at - 1]):
            continue
        after = lexemes[at + 1]
        between = entry.formula.source.text[sign.end : after.start]
        operand = lexemes[at + 2].text if at + 2 < len(lexemes) else "}"
        # `f(x+)` is a limit from the right.
        if after.text in _CLOSERS and between and lexemes[at - 2].text not in (*_OPENERS, ",", "-"):
            yield entry.defect("dangling-operator", sign, "likely", f"nothing follows this `{sign.text}`")
        elif after.text in ("+", "\\cdot", "\\times", "/") and between.isspace():
            if operand in ("\\infty", "\\cdot", *_CLOSERS, "}"):
                continue
            both = stretch([sign, after])
            message = f"{entry.quote(both)} has no term between its two operators"
            edits = entry.replacing(both, "+") if sign.text == after.text else ()
            yield entry.defect("doubled-operator", both, "likely", message, edits)


def _empty_sum(entry: Entry, side: Side) -> Iterator[Found]:
    last = side.nodes[-1] if len(side.nodes) > 1 else None
    if last and last.is_("big", "sum", "product") and last.sub and last.sup:
        yield entry.defect("dangling-operator", last, "likely", f"this {last.text} has no terms")


def _clashing_relations(entry: Entry, statement: Statement) -> Iterator[Found]:
    for link in statement.links:
        if re.fullmatch(r"=\s+=", entry.text(link.sign)):
            edits = entry.replacing(link.sign, "=")
            yield entry.defect("doubled-operator", link.sign, "likely", "the `=` is doubled", edits)
    if len(statement.links) != 2 or not all(0 < len(entry.glyphs[side]) < 6 for side in statement.sides):
        return
    first, second = (_DIRECTIONS.get(link.relation, 0) for link in statement.links)
    # In `<a, b> + <c, d>` they are angle brackets.
    if first * second < 0 and [node.kind != "operator" for node in statement.sides[1].nodes] == [True]:
        signs = stretch([link.sign for link in statement.links])
        yield entry.defect(
            "opposed-inequalities", signs, "strong", "the two inequalities point opposite ways"
        )


def _surplus(lexemes: Sequence[Lexeme]) -> int:
    return sum((one.text in _OPENERS) - (one.text in _CLOSERS) for one in lexemes if one.kind == "plain")


def _unbalanced(entry: Entry) -> Iterator[Found]:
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
    sides = [side for statement in entry.statements if statement.links for side in statement.sides]
    for bracket in [*opened, *strays]:
        side = next((side for side in sides if bracket in side.lexemes), None)
        # A brace may gather cases, and `]0, 1[` and `\langle 0, 1)` are intervals.
        if side is None or bracket.text in ("\\{", "\\}") or opened and strays:
            continue
        texts = [lexeme.text for lexeme in side.lexemes]
        if "," in texts and texts.count("\\langle") != texts.count("\\rangle"):
            continue
        at = side.lexemes.index(bracket)
        # In `a)` it labels an item, and at the end of an inline formula it closes a remark.
        is_last = at == len(side.lexemes) - 1
        if strays and (at < 2 or set(texts[:at]) <= set("iv") or is_last and not entry.formula.display):
            continue
        is_sure = entry.formula.display and bracket.text in "()" and not is_last and not bracket.expanded
        # A macro that is not known may be the other bracket.
        is_sure &= not (isinstance(side.parsed, ParseError) and side.parsed.code == "unknown-command")
        strength: Strength = "certain" if is_sure and entry.text(bracket) == bracket.text else "likely"
        what = "is never closed" if opened else "closes nothing"
        yield entry.defect("unbalanced-bracket", bracket, strength, f"this `{bracket.text}` {what}")
