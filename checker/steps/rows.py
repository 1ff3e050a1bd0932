"""A formula's rows, seen through the environments and braces that only arrange them."""

from collections.abc import Iterator, Sequence

from checker.syntax import commands
from checker.syntax.lexemes import Lexeme

_OPENERS = frozenset({"{", *commands.BRACKETS})
_CLOSERS = frozenset({"}", *commands.CLOSERS})
_TAKE_ARGUMENT = frozenset({"^", "_", "\\sqrt", *commands.FRACTIONS, *commands.ACCENTS, *commands.FONTS})


def is_space(lexeme: Lexeme) -> bool:
    return lexeme.kind == "gap" or lexeme.text == "&"


def depth_change(lexeme: Lexeme) -> int:
    if lexeme.kind == "plain":
        return (lexeme.text in _OPENERS) - (lexeme.text in _CLOSERS)
    return (lexeme.kind == "begin") - (lexeme.kind == "end")


def outermost(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    """What stands in no bracket, up to a bracket that closes one opened earlier."""
    depth = 0
    for lexeme in lexemes:
        change = depth_change(lexeme)
        depth += change
        if depth < 0:
            return
        if not depth and not change:
            yield lexeme


def rows_of(lexemes: list[Lexeme]) -> Iterator[list[Lexeme]]:
    row: list[Lexeme] = []
    arranging: list[bool] = []
    for at, lexeme in enumerate(lexemes):
        if lexeme.kind == "begin" or lexeme.text == "{" and lexeme.kind == "plain":
            arranging.append(all(arranging) and _arranges(lexemes, at, row))
            if arranging[-1]:
                if lexeme.kind == "begin" and row and row[-1].text == "\\{" and _opens(row):
                    row.pop()
                continue
        elif (lexeme.kind == "end" or lexeme.text == "}") and arranging and arranging.pop():
            continue
        elif lexeme.text == "\\\\" and all(arranging):
            yield row
            row = []
            continue
        row.append(lexeme)
    yield row


def _opens(row: list[Lexeme]) -> bool:
    """Whether a statement could begin after this much of a row."""
    shown = (old for old in reversed(row) if not is_space(old) and old.kind != "label" and old.text != "\\{")
    last = next(shown, None)
    return last is None or last.kind in ("connective", "text") or last.text == ","


def _arranges(lexemes: list[Lexeme], at: int, row: list[Lexeme]) -> bool:
    name = lexemes[at].text
    if name == "{":
        # A box, a colour or an overlay may hold a relation, or whole rows.
        is_argument = bool(row) and (row[-1].text in (*_TAKE_ARGUMENT, "}", "]") or row[-1].kind == "word")
        if is_argument or sum(map(depth_change, row)) > 0 or row and row[-1].text in commands.BIG_OPERATORS:
            return False
    elif name not in commands.MATRICES and name not in commands.CASES:
        return _opens(row) or lexemes[at - 1].text != "\\{"
    elif not _opens(row):
        return False
    inside = list(outermost(lexemes[at + 1 :]))
    if name == "{":
        return any(lexeme.kind == "relation" or lexeme.text == "&" for lexeme in inside)
    # In `p, & \text{if } x = 1` the relation is a condition on a case.
    first = next((lexeme for lexeme in inside if lexeme.kind == "relation" or lexeme.text == "if"), None)
    return first is not None and first.kind == "relation"
