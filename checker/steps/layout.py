"""Lay a formula's rows, columns and remarks out as statements."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checker.documents.model import Formula
from checker.documents.tokens import Token
from checker.steps.model import Link, Side, Statement
from checker.steps.numbering import without_labels
from checker.syntax import commands
from checker.syntax.lexemes import Lexeme, scan, spelled
from checker.syntax.references import cited

_OPENERS = frozenset({"{", *commands.BRACKETS})
_CLOSERS = frozenset({"}", *commands.CLOSERS})
_BINARY = frozenset({"+", "-", "\\cdot", "\\times", "*", "/", "\\odot", "\\pm", "\\mp"})
_PUNCTUATION = frozenset(".,;:。、")
_NUMBERED_BY_ROW = frozenset({"align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray"})


@dataclass
class _Piece:
    """A stretch of a row with no break in it."""

    lexemes: list[Lexeme] = field(default_factory=list)
    # What parts it from the piece before: row, indent, column, gap, comma, text or a connective.
    breaks: set[str] = field(default_factory=set)
    relations: list[int] = field(default_factory=list)

    @property
    def starts_row(self) -> bool:
        return "row" in self.breaks


def statements_of(formula: Formula) -> list[Statement]:
    """Raises `ExpansionError` or `TooDeep` past a limit."""
    scanned = scan(formula.tokens())
    statements = _lay_out(formula, scanned.lexemes)
    for part, name in scanned.braced:
        name = name[1:] if name and name[0].kind == "relation" else name
        if part and name and not any(lexeme.kind in ("text", "relation") for lexeme in name):
            sign = Lexeme("=", part[-1].end, part[-1].end, kind="relation")
            sides = [name, part] if name[0].text.isalpha() and len(name) < len(part) else [part, name]
            statements.append(Statement([Side(formula, side) for side in sides], [Link(sign)], aside=True))
    return statements


def _lay_out(formula: Formula, lexemes: list[Lexeme]) -> list[Statement]:
    builder = _Builder(formula)
    for row in _rows(lexemes):
        builder.add_row(row)
    if not any(lexeme.kind == "begin" and lexeme.text in _NUMBERED_BY_ROW for lexeme in lexemes):
        # One `\label` of an `equation` names all of its rows.
        labels = [lexeme.text for lexeme in lexemes if lexeme.kind == "label"]
        for statement in builder.statements if len(labels) == 1 else ():
            statement.labels += labels if labels[0] not in statement.labels and not statement.aside else []
    for statement in builder.statements:
        for side in statement.sides:
            while side.lexemes and side.lexemes[-1].text in _PUNCTUATION:
                side.lexemes.pop()
    return _with_alternatives(builder.statements)


def _with_alternatives(statements: list[Statement]) -> list[Statement]:
    """A second value for the same left side, in the same row, is another root."""
    kept: list[Statement] = []
    for statement in statements:
        pair = [*kept[-1:], statement]
        lefts = [[lexeme.text for lexeme in one.sides[0].lexemes] for one in pair]
        is_plain = all([link.relation for link in one.links] == ["="] for one in pair)
        if (
            kept
            and is_plain
            and lefts[0] == lefts[1]
            and kept[-1].row == statement.row
            and not statement.connective
        ):
            kept[-1].alternatives.append(statement.sides[1])
        else:
            kept.append(statement)
    return kept


def _rows(lexemes: list[Lexeme]) -> Iterator[list[Lexeme]]:
    """Split at `\\\\`, looking through the environments and braces that only arrange rows."""
    row: list[Lexeme] = []
    arranging: list[bool] = []
    for at, lexeme in enumerate(lexemes):
        if lexeme.kind == "begin" or lexeme.text == "{" and lexeme.kind == "plain":
            opening = all(earlier.text in ("\\{", "&") or earlier.kind != "plain" for earlier in row)
            arranging.append(all(arranging) and _arranges(lexemes, at, opening))
            if arranging[-1]:
                row = [earlier for earlier in row if earlier.text != "\\{" or not opening]
                continue
        elif (lexeme.kind == "end" or lexeme.text == "}") and arranging and arranging.pop():
            continue
        elif lexeme.text == "\\\\" and all(arranging):
            yield row
            row = []
            continue
        row.append(lexeme)
    yield row


def _arranges(lexemes: list[Lexeme], at: int, opening: bool) -> bool:
    name = lexemes[at].text
    if name != "{" and name not in commands.MATRICES and name not in commands.CASES:
        return opening or lexemes[at - 1].text != "\\{"
    if not opening or at and lexemes[at - 1].kind in ("relation", "word"):
        return False
    depth = 0
    for lexeme in lexemes[at:]:
        depth += _depth_change(lexeme)
        if depth <= 0:
            return False
        if depth == 1 and lexeme.kind == "relation":
            return True
    return False


def _depth_change(lexeme: Lexeme) -> int:
    if lexeme.kind == "plain":
        return (lexeme.text in _OPENERS) - (lexeme.text in _CLOSERS)
    return (lexeme.kind == "begin") - (lexeme.kind == "end")


def _pieces(row: list[Lexeme], depth: int, is_first: bool) -> tuple[list[_Piece], list[Lexeme], int]:
    """The pieces of a row, its texts, and how many brackets it leaves open."""
    pieces, texts = [_Piece(breaks={"row"})], []
    pending: set[str] = set()
    marked_relations = tables = 0
    for at, lexeme in enumerate(row):
        piece = pieces[-1]
        last = piece.lexemes[-1] if piece.lexemes else None
        if lexeme.kind == "relation" and (last is None or "mark" in pending):
            depth = 0
        if lexeme.text == "&" or lexeme.kind == "gap":
            if tables <= 0:
                pending.add("mark" if lexeme.text == "&" else "gap")
                continue
        elif depth == 0 and _is_remark(row, at, pending, last) and not (is_first and _is_name(row, at)):
            texts.append(lexeme)
            pending.add("text")
            continue
        elif depth == 0 and lexeme.kind == "connective":
            pending.add(lexeme.text)
            continue
        elif depth == 0 and last and lexeme.text in _PUNCTUATION and _ends_statement(row, at, piece):
            pending.add("comma")
            continue
        if lexeme.kind == "relation" and "mark" in pending:
            marked_relations += 1
            if marked_relations > 1 and piece.relations:
                pending.add("column")
        if last is None:
            piece.breaks |= pending
        elif pending and depth == 0 and not _joins(piece.lexemes, lexeme, pending):
            pieces.append(piece := _Piece(breaks=pending))
        pending = set()
        if lexeme.kind == "relation" and depth == 0:
            piece.relations.append(len(piece.lexemes))
        piece.lexemes.append(lexeme)
        depth = max(0, depth + _depth_change(lexeme))
        tables += (lexeme.kind == "begin") - (lexeme.kind == "end")
    pieces.append(_Piece(breaks=pending))
    return pieces, texts, depth


def _is_remark(row: list[Lexeme], at: int, pending: set[str], last: Lexeme | None) -> bool:
    lexeme = row[at]
    if lexeme.kind not in ("text", "word") or last and last.text in ("^", "_"):
        return False
    ends_row = all(later.kind in ("gap", "text") or later.text in ("&", ".", ",") for later in row[at + 1 :])
    needed = last is not None and (last.kind == "relation" or last.text in _BINARY)
    if lexeme.kind == "word":
        return bool(pending) and ends_row and not needed
    following = row[at + 1] if at + 1 < len(row) else None
    used = following is not None and following.text in (*_BINARY, "_", "^") and not pending
    return not (needed or used)


def _is_name(row: list[Lexeme], at: int) -> bool:
    """The words in `\\text{Total cost} = ...`."""
    first, *rest = (lexeme for lexeme in row if lexeme.text != "&" and lexeme.kind != "gap")
    return first is row[at] and bool(rest) and rest[0].kind == "relation" and first.text[0] != "("


def _ends_statement(row: list[Lexeme], at: int, piece: _Piece) -> bool:
    following = row[at + 1] if at + 1 < len(row) else None
    if following is None or following.kind in ("gap", "text", "connective") or following.text == "&":
        return True
    if row[at].text in ".:" or not piece.relations:
        return False
    depth = 0
    for lexeme in row[at + 1 :]:
        depth += _depth_change(lexeme)
        if depth == 0 and lexeme.kind == "relation":
            return True
    return False


def _joins(before: list[Lexeme], lexeme: Lexeme, pending: set[str]) -> bool:
    """Whether a mark or a gap only spaces out one formula."""
    if pending - {"mark", "gap"}:
        return False
    last = before[-1]
    if last.kind == "relation" or lexeme.kind == "relation" or last.text in _BINARY or lexeme.text in _BINARY:
        return True
    since_relation = before[
        max((at for at, old in enumerate(before) if old.kind == "relation"), default=-1) + 1 :
    ]
    waits = since_relation[0].text in ("argmax", "argmin", "max", "min") and len(since_relation) < 12
    return waits or pending == {"mark"} and len(since_relation) == len(before) and lexeme.text in "([ "


class _Builder:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.statements: list[Statement] = []
        # The statement that a row's first, second, ... aligned relation continues.
        self.columns: list[Statement] = []
        self.carried: set[str] = set()
        self.depth = self.row = 0

    def add_row(self, row: list[Lexeme]) -> None:
        row, labels = without_labels(row)
        if _is_bracketed_prose(row):
            return
        self.row += 1
        pieces, texts, self.depth = _pieces(row, self.depth, is_first=not self.statements)
        column, links, loose = 0, [], []
        for piece in pieces:
            if not piece.lexemes:
                self.carried |= piece.breaks - {"mark", "gap", "row", "text"}
                continue
            piece.breaks |= self.carried
            self.carried = set()
            column += "column" in piece.breaks
            statement = self.place(piece, column)
            links += self.extend(statement, piece) if statement else []
            loose += [] if statement else ["".join(lexeme.text for lexeme in piece.lexemes)]
        main = [link for link in links if any(link in statement.links for statement in self.columns)]
        if reasons := main[-1:] or [link for statement in self.columns[:1] for link in statement.links[-1:]]:
            reasons[0].reason += " ".join(text.text for text in texts)
            written = " ".join(spelled(text.inner) or text.text for text in texts)
            reasons[0].cites = tuple(dict.fromkeys(reasons[0].cites + cited(f"{written} {' '.join(loose)}")))
        for statement in self.columns:
            statement.labels += labels
        for text in texts:
            self.add_asides(_embedded(text.inner))

    def place(self, piece: _Piece, column: int) -> Statement | None:
        """The statement that a piece goes on with, or a new one."""
        current = self.columns[column] if column < len(self.columns) else None
        first = piece.lexemes[0]
        connective = next((word for word in ("=>", "<=>") if word in piece.breaks), "")
        if current and first.kind == "relation" and (piece.starts_row or "column" in piece.breaks):
            return current
        if current and piece.starts_row and not connective and _continues(current, piece):
            return current
        if not piece.starts_row and not piece.relations:
            if first.text == "(" and piece.lexemes[-1].text == ")":
                self.add_asides([piece.lexemes[1:-1]])
            return None
        statement = Statement([Side(self.formula)], connective=connective, row=self.row)
        remark = bool(piece.breaks & {"text", "remark"}) and not connective and bool(self.columns)
        beside_chain = (
            not piece.starts_row and not connective and bool(current) and len(self.columns[0].links) > 1
        )
        statement.aside = remark or beside_chain
        self.statements.append(statement)
        if piece.starts_row and not statement.aside or connective or "->" in piece.breaks:
            self.columns = [statement]
        elif not statement.aside and "mark" in piece.breaks:
            self.columns.append(statement)
        return statement

    def extend(self, statement: Statement, piece: _Piece) -> list[Link]:
        links = []
        for at, lexeme in enumerate(piece.lexemes):
            if at not in piece.relations:
                statement.sides[-1].lexemes.append(lexeme)
            elif statement.sides[-1].lexemes or not statement.links:
                links.append(Link(lexeme, spelled(lexeme.inner), cited(spelled(lexeme.inner))))
                statement.links.append(links[-1])
                statement.sides.append(Side(self.formula))
                if any(token.text == "=" for token in lexeme.inner):
                    self.add_asides([scan(lexeme.inner).lexemes])
        return links

    def add_asides(self, formulas: Sequence[list[Lexeme]]) -> None:
        for lexemes in formulas:
            for statement in _lay_out(self.formula, lexemes):
                statement.aside, statement.row = True, self.row
                self.statements.append(statement)


def _continues(current: Statement, piece: _Piece) -> bool:
    """Whether a row that opens with no relation goes on with the side above."""
    side, first = current.sides[-1].lexemes, piece.lexemes[0]
    if (
        not side
        or side[-1].text in _BINARY
        or sum(map(_depth_change, side)) > 0
        and "comma" not in piece.breaks
    ):
        return True
    if piece.breaks & {"comma", "text"}:
        return False
    indented = bool(piece.breaks & {"mark", "gap"})
    if piece.relations:
        return first.text in _BINARY and (first.text != "-" or indented and len(current.links) > 1)
    return first.text in _BINARY or indented and bool(current.links)


def _is_bracketed_prose(row: list[Lexeme]) -> bool:
    content = [lexeme for lexeme in row if lexeme.text != "&" and lexeme.kind != "gap"]
    prose = sum(len(lexeme.text) for lexeme in content if lexeme.kind == "text")
    return prose > len(content) and not any(lexeme.kind == "relation" or lexeme.inner for lexeme in content)


def _embedded(tokens: Sequence[Token]) -> list[list[Lexeme]]:
    """The formulas between dollar signs in a text."""
    dollars = [at for at, token in enumerate(tokens) if token.text == "$"]
    return [
        scan(tokens[start + 1 : stop]).lexemes
        for start, stop in zip(dollars[::2], dollars[1::2], strict=False)
    ]
