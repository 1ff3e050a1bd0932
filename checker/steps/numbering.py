"""The labels of a row: `\\label`, `\\tag`, and an item or equation number that is typed like a factor."""

from checker.steps.rows import is_space
from checker.syntax import commands
from checker.syntax.lexemes import Lexeme
from checker.syntax.references import typed_number

_LONGEST = 12
_FILLERS = frozenset({"&", *".,;", *commands.DOTS})


def without_labels(row: list[Lexeme]) -> tuple[list[Lexeme], list[str]]:
    labels = [lexeme.text for lexeme in row if lexeme.kind == "label"]
    row = [lexeme for lexeme in row if lexeme.kind != "label" and lexeme.text != "\\null"]
    for find in (_leading, _trailing):
        if found := find(row):
            row = found[0]
            labels.append(found[1])
    return row, labels


def _number(lexemes: list[Lexeme]) -> str | None:
    return typed_number("".join(lexeme.text for lexeme in lexemes))


def _leading(row: list[Lexeme]) -> tuple[list[Lexeme], str] | None:
    """`(1) \\quad a = b`, `1. \\ a = b` or `1) \\ a = b`."""
    start = next((at for at, lexeme in enumerate(row) if not is_space(lexeme)), len(row))
    for stop in range(start + 1, min(start + _LONGEST, len(row))):
        text = "".join(lexeme.text for lexeme in row[start:stop])
        number = typed_number(text) or (text[:-1] if text[-1] in ".)" and text[:-1].isdecimal() else None)
        rest = [lexeme for lexeme in row[stop:] if not is_space(lexeme)] if number else []
        is_apart = is_space(row[stop]) or row[stop].spaced > 0 or row[start].kind == "text"
        if number and rest and is_apart:
            is_operand = rest[0].kind == "relation" or rest[0].text in ("^", "(", *commands.OPERATORS)
            opens_anew = rest[0].text in "(-" and (row[stop].kind == "gap" or number in _ITEMS)
            if not is_operand or opens_anew and (rest[0].text == "-" or not _is_figure(rest[1:])):
                return row[:start] + row[stop:], number
    return None


_ITEMS = frozenset([*map(str, range(1, 10)), "i", "ii", "iii", "iv", "v"])


def _is_figure(lexemes: list[Lexeme]) -> bool:
    """What follows the second bracket of `(2) \\ (0.5)`."""
    return bool(lexemes) and (lexemes[0].text.isdecimal() or lexemes[0].text in "-.")


def _trailing(row: list[Lexeme]) -> tuple[list[Lexeme], str] | None:
    """`a = b \\qquad (3)`, also after leaders of dots."""
    stop = len(row)
    while stop and (row[stop - 1].text in _FILLERS or is_space(row[stop - 1])):
        stop -= 1
    for start in range(stop - 1, max(stop - _LONGEST, 0), -1):
        if not (number := _number(row[start:stop])):
            continue
        kept = row[:start]
        is_apart = (
            row[start].kind == "text" or row[start].spaced > 0 and len(number) > 1 and "." not in number[:2]
        )
        while kept and (is_space(kept[-1]) or kept[-1].text in _FILLERS):
            is_apart |= kept.pop().text not in commands.DOTS or bool(kept) and kept[-1].text in commands.DOTS
        needed = bool(kept) and (kept[-1].kind in ("relation", "text") or kept[-1].text in commands.OPERATORS)
        if is_apart and kept and (not needed or kept[-1].text in ("!", "\\%")):
            return kept, number
    return None
