"""A row as the stretches of mathematics between its columns, gaps, commas and words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from checker.steps.rows import depth_change, is_space, outermost
from checker.syntax import commands
from checker.syntax.lexemes import Lexeme

BINARY = frozenset({"+", "-", "\\cdot", "\\times", "*", "/", "\\odot", "\\otimes", "\\pm", "\\mp"})
PUNCTUATION = frozenset(".,;:。、")
_COUNTING = frozenset({*"0123456789", *commands.DOTS})
_RANGES = ("<", ">", "<=", ">=", "!=", "in")


@dataclass
class Piece:
    """A stretch of a row with no break in it."""

    lexemes: list[Lexeme] = field(default_factory=list)
    # What parts it from the piece before: row, mark, column, gap, comma, text or a connective.
    breaks: set[str] = field(default_factory=set)
    relations: list[int] = field(default_factory=list)
    # The words just before it.
    words: str = ""

    @property
    def starts_row(self) -> bool:
        return "row" in self.breaks

    @property
    def is_range(self) -> bool:
        """Such as `x > 0`, `0 \\le t < T` or `|r| < 1`."""
        ends = pairwise([-1, *self.relations, len(self.lexemes)])
        is_short = all(stop - start < 7 for start, stop in ends)
        return is_short and all(self.lexemes[at].text in _RANGES for at in self.relations)

    @property
    def last_side(self) -> list[Lexeme]:
        return self.lexemes[self.relations[-1] + 1 if self.relations else 0 :]


def pieces_of(row: list[Lexeme], depth: int, is_first: bool) -> tuple[list[Piece], list[Lexeme], int]:
    """The pieces of a row, its texts, and how many brackets it leaves open."""
    pieces, texts = [Piece(breaks={"row"})], list[Lexeme]()
    pending: set[str] = set()
    marks = marked_relations = tables = words_used = 0
    for at, lexeme in enumerate(row):
        piece = pieces[-1]
        last = piece.lexemes[-1] if piece.lexemes else None
        if lexeme.kind == "relation" and (last is None or "mark" in pending):
            depth = 0
        if is_space(lexeme):
            if tables <= 0:
                pending.add("mark" if lexeme.text == "&" else "gap")
                marks += lexeme.text == "&"
                continue
        elif depth == 0 and _is_remark(row, at, pending, last) and not (is_first and _is_name(row, at)):
            texts.append(lexeme._replace(text="and") if lexeme.text == "\\wedge" else lexeme)
            pending.add("text")
            continue
        elif depth == 0 and last and _is_margin_bar(row, at, pending):
            pending.add("remark")
            continue
        elif depth == 0 and lexeme.kind == "connective":
            pending.add(lexeme.text)
            texts += [lexeme._replace(text="")] if lexeme.inner else []
            continue
        elif depth == 0 and last and lexeme.text in PUNCTUATION and _ends_statement(row, at, piece):
            pending |= {"comma", "colon"} if lexeme.text == ":" else {"comma"}
            continue
        elif depth == 0 and not pending and _is_trailing_condition(row, at, piece):
            pending.add("gap")
        if lexeme.kind == "relation" and "mark" in pending:
            marked_relations += 1
            if marked_relations > 1 and piece.relations and not _is_table(row, at):
                pending.add("column")
        if last is None:
            piece.breaks |= pending
        elif pending and depth == 0 and not _joins(piece, row[at:], pending, marks):
            pieces.append(piece := Piece(breaks=pending))
        if not piece.lexemes:
            piece.words, words_used = " ".join(text.text for text in texts[words_used:]), len(texts)
            if sum(text.text.count("(") - text.text.count(")") for text in texts) > 0:
                piece.breaks.add("remark")
        if lexeme.kind == "relation" and depth == 0 and not _conditions_a_law(piece, row[at:]):
            piece.relations.append(len(piece.lexemes))
        piece.lexemes.append(lexeme._replace(spaced=commands.WIDE_SPACE) if "gap" in pending else lexeme)
        pending = set()
        depth = max(0, depth + depth_change(lexeme))
        tables += (lexeme.kind == "begin") - (lexeme.kind == "end")
    pieces.append(Piece(breaks=pending))
    return pieces, texts, depth


def _is_margin_bar(row: list[Lexeme], at: int, pending: set[str]) -> bool:
    """The bar of `\\quad | \\cdot 2`, after which stands what is done to both sides."""
    following = next((lexeme for lexeme in row[at + 1 :] if not is_space(lexeme)), None)
    if row[at].text not in ("|", "\\mid") or following is None or not (pending or row[at].spaced > 0):
        return False
    is_single = all(lexeme.text not in commands.BARS for lexeme in outermost(row[at + 1 :]))
    has_partner = sum(lexeme.text in commands.BARS for lexeme in outermost(row[:at])) % 2
    is_order = following.kind in ("text", "word") or following.text in (*BINARY, ":")
    return is_single and is_order and not has_partner


def _conditions_a_law(piece: Piece, rest: list[Lexeme]) -> bool:
    """The `=` of `Y \\mid X = x \\sim N(x, 1)`."""
    if rest[0].text != "=" or piece.relations:
        return False
    bars = sum(lexeme.text in ("|", "\\mid") for lexeme in outermost(piece.lexemes))
    signs = (lexeme.text for lexeme in outermost(rest) if lexeme.kind == "relation" and lexeme.text != "=")
    return bars == 1 and next(signs, "") == "sim"


def _is_table(row: list[Lexeme], at: int) -> bool:
    """`a &=& b &=& c` is one chain, with each sign in a column of its own."""
    return [lexeme.text for lexeme in row[at + 1 : at + 2]] == ["&"] and not _has_left_side(row, at)


def _has_left_side(row: list[Lexeme], at: int) -> bool:
    signs = [before for before in range(at) if row[before].kind == "relation"]
    between = row[signs[-1] + 2 : at - 1] if signs else []
    return any(is_space(lexeme) or lexeme.text == "," for lexeme in outermost(between))


def _is_remark(row: list[Lexeme], at: int, pending: set[str], last: Lexeme | None) -> bool:
    lexeme = row[at]
    following = row[at + 1] if at + 1 < len(row) else None
    if lexeme.upright or lexeme.text == "\\wedge":
        # "And" in Portuguese, in Spanish and in logic.
        is_apart = "gap" in pending and following is not None and following.kind == "gap"
        return is_apart and lexeme.text in ("e", "y", "\\wedge")
    if lexeme.kind not in ("text", "word") or last and last.text in ("^", "_"):
        return False
    needed = last is not None and (last.kind == "relation" or last.text in BINARY) and "comma" not in pending
    if lexeme.kind == "word":
        if not pending or needed or lexeme.text in commands.OPERATOR_WORDS:
            return False
        ends_row = all(
            later.kind in ("gap", "text", "word") or later.text in "&.," for later in row[at + 1 :]
        )
        opens_another = following is not None and (following.kind == "gap" or following.spaced >= 6)
        if ends_row or not opens_another or last is None:
            return ends_row
        shown = next((later for later in row[at + 1 :] if not is_space(later)), lexeme)
        return shown.kind != "relation" and shown.text not in (*BINARY, "(", "[")
    used = following is not None and following.text in (*BINARY, "_", "^") and not pending
    return not (needed or used)


def _is_name(row: list[Lexeme], at: int) -> bool:
    """The words in `\\text{Total cost} = ...`."""
    first, *rest = (lexeme for lexeme in row if not is_space(lexeme))
    return first is row[at] and bool(rest) and rest[0].kind == "relation" and first.text[0] != "("


def _ends_statement(row: list[Lexeme], at: int, piece: Piece) -> bool:
    mark, following = row[at], row[at + 1] if at + 1 < len(row) else None
    if following is None or following.kind in ("gap", "text", "connective") or following.text == "&":
        return mark.text != ":" or not is_heading(piece.lexemes)
    is_decimal = following.start == mark.end and row[at - 1].text.isdecimal() and following.text.isdecimal()
    if mark.text == ":":
        return "remark" in piece.breaks or "text" in piece.breaks and bool(piece.relations)
    if mark.text == "." or is_decimal or not piece.relations and "remark" not in piece.breaks:
        return False
    rest = row[at + 1 :]
    if all(later.kind in ("word", "text", "gap") or later.text in PUNCTUATION for later in rest):
        return True
    outer = outermost(rest)
    if any(earlier.text in commands.DOTS for earlier in piece.last_side) or rest[0].text in _COUNTING:
        # The commas of `i = 1, \dots, n, \ j = 1` end nothing until the last.
        outer = takewhile(lambda lexeme: lexeme.text != ",", outer)
    return any(lexeme.kind == "relation" for lexeme in outer)


def is_heading(lexemes: Sequence[Lexeme]) -> bool:
    """The `H_0` of `H_0: \\mu = 0`."""
    return 1 < len(lexemes) < 9 and lexemes[1].text == "_" and all(x.kind != "relation" for x in lexemes)


def _is_trailing_condition(row: list[Lexeme], at: int, piece: Piece) -> bool:
    """`f(x) = e^{-x} \\ x > 0` or `... \\ (x > 0)`, with too small a space to be a gap."""
    lexeme = row[at]
    if lexeme.spaced < 5 or not piece.relations or not piece.last_side:
        return False
    last = piece.lexemes[-1]
    if last.text in BINARY or last.kind == "word" or last.text in ("P", "p", "I", "d", "^", "_"):
        return False
    if lexeme.text == "(":
        return last.text not in "}1" and any(x.kind == "relation" for x in outermost(row[at + 1 :]))
    ahead = row[at + 1 : at + 4]
    sign = ahead[2:] if ahead and ahead[0].text == "_" else ahead[:1]
    is_name = lexeme.text.isalpha() or lexeme.text in commands.LETTERS
    is_range = bool(sign) and sign[0].kind == "relation" and (sign[0].text in _RANGES or lexeme.spaced >= 8)
    return is_name and is_range and not awaits_operand(piece.last_side)


def awaits_operand(side: Sequence[Lexeme]) -> bool:
    """Whether a side ends in an operator, or in a sum or an optimum with its limits."""
    at = len(side)
    while at:
        start, depth = at - 1, depth_change(side[at - 1])
        while depth < 0 < start:
            start -= 1
            depth += depth_change(side[start])
        if not start or side[start - 1].text not in ("^", "_"):
            break
        at = start - 1
    last = side[at - 1].text if at else ""
    return (
        last in commands.BIG_OPERATORS
        or last in commands.OPERATOR_WORDS
        or last in BINARY
        and at == len(side)
    )


def _joins(piece: Piece, rest: list[Lexeme], pending: set[str], marks: int) -> bool:
    """Whether a mark or a gap only spaces out one formula."""
    if pending - {"mark", "gap"}:
        return False
    first, side = rest[0], piece.last_side
    if first.text == "/" and "gap" in pending and rest[1:] and rest[1].text in (*BINARY, ":"):
        # What is done to both sides.
        return False
    if not side or first.kind == "relation" or first.text in (*BINARY, ":") or awaits_operand(side):
        return True
    if side[-1].text == ":" or first.text in ("\\pmod", "\\mod"):
        return True
    if pending != {"mark"} or side[-1].text.isdecimal() and (first.text.isdecimal() or first.text == "."):
        return False
    # A row's first mark leaves no space on the page.
    has_relation = any(lexeme.kind == "relation" for lexeme in rest)
    return not piece.relations and first.text in "([" or marks == 1 and not (piece.relations and has_relation)
