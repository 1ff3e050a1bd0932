"""`f: A \\to B, x \\mapsto y` as the definition `f(x) := y`."""

from collections.abc import Sequence

from checker.steps.rows import depth_change, is_space, outermost
from checker.syntax import commands
from checker.syntax.lexemes import Lexeme

_SETS = ("\\mathbb", "\\mathcal")
_MARKS = frozenset({"{", "}", "_", *commands.FONTS, *commands.ACCENTS})


def with_maps_defined(lexemes: list[Lexeme]) -> list[Lexeme]:
    """A map that has no name, or whose value does not show its argument, stays as it is."""
    for at in reversed([at for at, lexeme in enumerate(lexemes) if lexeme.text == "|->"]):
        lexemes = _defined(lexemes, at) or lexemes
    return lexemes


def _defined(lexemes: list[Lexeme], at: int) -> list[Lexeme] | None:
    before, arrow, after = lexemes[:at], lexemes[at], lexemes[at + 1 :]
    start = _start_of_argument(before)
    colon = _colon_before(before[:start])
    if colon is None:
        return None
    first = colon
    while first and _may_be_in_name(before[first - 1]):
        first -= 1
    name, argument = before[first:colon], [lexeme for lexeme in before[start:] if not is_space(lexeme)]
    name = [lexeme for lexeme in name if not is_space(lexeme)]
    letters = {lexeme.text for lexeme in argument if _is_letter(lexeme)}
    is_set = any(commands.FONTS.get(lexeme.text) in _SETS for lexeme in argument)
    if is_set or letters.isdisjoint(lexeme.text for lexeme in after) or not _is_one_name(name):
        return None
    if argument[0].text != "(":
        argument = [_bracket("(", argument[0].start), *argument, _bracket(")", argument[-1].end)]
    head = [*name, *argument]
    if [lexeme.text for lexeme in after[: len(head)]] == [lexeme.text for lexeme in head]:
        return [*before[:first], *after]
    return [*before[:first], *head, arrow._replace(text=":="), *after]


def _bracket(text: str, at: int) -> Lexeme:
    return Lexeme(text, at, at, expanded=True)


def _is_letter(lexeme: Lexeme) -> bool:
    return lexeme.kind in ("plain", "word") and (lexeme.text.isalpha() or lexeme.text in commands.LETTERS)


def _may_be_in_name(lexeme: Lexeme) -> bool:
    return _is_letter(lexeme) or lexeme.text in _MARKS or lexeme.text.isdecimal() or lexeme.text == "&"


def _is_one_name(lexemes: Sequence[Lexeme]) -> bool:
    texts = [lexeme.text for lexeme in lexemes]
    head = lexemes[: texts.index("_")] if "_" in texts else lexemes
    return sum(map(_is_letter, head)) == 1 and sum(depth_change(one) for one in lexemes) == 0


def _start_of_argument(before: Sequence[Lexeme]) -> int:
    """Of the list in round brackets, or the one letter with its font, that these end in."""
    start, depth = len(before), 0
    while start:
        start -= 1
        depth += depth_change(before[start])
        if (
            not depth
            and not is_space(before[start])
            and (not start or before[start - 1].text not in _MARKS - {"{", "}"})
        ):
            break
    return start


def _colon_before(lexemes: Sequence[Lexeme]) -> int | None:
    """That of `f:`, if no more than a domain and a range stand after it."""
    colon = next((at for at in reversed(range(len(lexemes))) if lexemes[at].text == ":"), None)
    if colon is None or sum(depth_change(one) for one in lexemes[colon:]) != 0:
        return None
    between = [lexeme for lexeme in outermost(lexemes[colon + 1 :]) if not is_space(lexeme)]
    signs = [lexeme.text for lexeme in between if lexeme.kind in ("relation", "connective")]
    is_signature = bool(signs) and signs[-1] in ("->", "|->") and set(signs[:-1]) <= {"other"}
    return colon if is_signature or not between else None
