"""What shows only once a statement is whole: steps left out, ranges, hypotheses and second roots."""

from collections.abc import Container

from checker.steps.model import Side, Statement
from checker.steps.pieces import is_heading
from checker.steps.rows import outermost
from checker.syntax import commands


def tidied(statements: list[Statement], listed: Container[Statement]) -> list[Statement]:
    kept: list[Statement] = []
    for statement in statements:
        _close_up(statement)
        if statement is statements[-1] and _ends_in_equals(statement):
            del statement.links[-1], statement.sides[-1]
            statement.runs_on = True
        statement.aside |= _is_range(statement) or _is_hypothesis(statement)
        if kept and statement in listed and _is_other_root(kept[-1], statement):
            kept[-1].alternatives.append(statement.sides[1])
        else:
            kept.append(statement)
    return kept


def _is_dots(side: Side) -> bool:
    return bool(side.lexemes) and all(lexeme.text in commands.DOTS for lexeme in side.lexemes)


def _ends_in_equals(statement: Statement) -> bool:
    has_sign = bool(statement.links) and statement.links[-1].relation == "="
    return has_sign and not statement.sides[-1].lexemes and bool(statement.sides[-2].lexemes)


def _close_up(statement: Statement) -> None:
    """`a = \\dots = b` claims `a = b`."""
    for at in range(len(statement.links), 0, -1):
        if _is_dots(statement.sides[at]):
            del statement.sides[at]
            keeps_first = at < len(statement.links) and statement.links[at].relation == "="
            is_weaker = keeps_first and statement.links[at - 1].relation != "="
            del statement.links[at if is_weaker else at - 1]


def _is_range(statement: Statement) -> bool:
    """`i = 1, \\dots, n` claims nothing."""
    if len(statement.links) != 1 or len(statement.sides[0].lexemes) > 3:
        return False
    texts = [lexeme.text for lexeme in outermost(statement.sides[1].lexemes)]
    dots = [at for at, text in enumerate(texts) if text in commands.DOTS]
    runs = bool(dots) and ("," in texts or dots == [1] and texts[0] in "01" and len(texts) in (3, 5))
    return statement.links[0].relation == "=" and (
        runs or texts.count(",") > 1 and "".join(texts)[:3] in _COUNTS
    )


_COUNTS = ("0,1", "1,2")


def _is_hypothesis(statement: Statement) -> bool:
    lexemes = statement.sides[0].lexemes
    colon = next((at for at, lexeme in enumerate(lexemes) if lexeme.text == ":"), 0)
    return lexemes[colon:][:1] != [] and is_heading(lexemes[:colon]) and lexemes[colon] in outermost(lexemes)


def _is_other_root(earlier: Statement, statement: Statement) -> bool:
    """A second value for the same left side, in the same row."""
    pair = (earlier, statement)
    lefts = [[lexeme.text for lexeme in one.sides[0].lexemes] for one in pair]
    is_plain = all([link.relation for link in one.links] == ["="] for one in pair)
    return is_plain and lefts[0] == lefts[1] and earlier.row == statement.row
