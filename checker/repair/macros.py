"""A slip in the body of a macro is found in the expanded text, and cannot be edited where it is used."""

from dataclasses import replace

from checker.repair.draft import Draft
from checker.repair.edits import TOKEN, Candidate
from checker.repair.ranking import Repair
from checker.steps.model import Side
from checker.syntax.lexemes import spelled


def _calls(draft: Draft) -> list[tuple[int, int]]:
    """The uses of macros whose bodies hold a sign or a number."""
    return [
        (lexeme.start, lexeme.end)
        for side in draft.sides
        for lexeme in side.lexemes
        if lexeme.expanded and (lexeme.text in ("+", "-") or lexeme.text.isdecimal())
        if draft.source[lexeme.start] == "\\"
    ]


def expanded(draft: Draft) -> Draft | None:
    if not _calls(draft):
        return None
    sides, offset = [], draft.sides[0].start
    for side in draft.sides:
        text = spelled(side.formula.retokenize(side.text, 0))
        # The second side of an equation moves along to make room for the first.
        offset = max(offset, side.start)
        lexemes = side.with_text(" " * (offset - side.start) + text).lexemes
        sides.append(Side(side.formula, lexemes, (text, offset)))
        offset += len(text) + 1
    return replace(draft, sides=sides)


def blamed(draft: Draft, repair: Repair) -> Repair:
    """A repair of the expanded text, as a finding about the text itself."""
    calls, slip = _calls(draft), repair.candidate
    names = dict.fromkeys(f"`{TOKEN.findall(draft.source[start:end])[0]}`" for start, end in calls)
    message = f"{slip.message}, in the body of {' or '.join(names)}"
    return replace(repair, candidate=Candidate(slip.code, (), message, (calls[0][0], calls[-1][1])))
