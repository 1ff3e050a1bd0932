"""Lay a formula's rows, columns and remarks out as statements."""

import re
from collections.abc import Sequence

from checker.documents.model import Formula
from checker.steps.linking import Linking, linking
from checker.steps.maps import with_maps_defined
from checker.steps.model import Link, Side, Statement
from checker.steps.numbering import without_labels
from checker.steps.pieces import BINARY, PUNCTUATION, Piece, awaits_operand, pieces_of
from checker.steps.rows import depth_change, is_space, rows_of
from checker.steps.tidying import tidied
from checker.syntax import commands
from checker.syntax.arguments import spelled
from checker.syntax.lexemes import Lexeme, embedded, scan
from checker.syntax.references import cited

_NUMBERED_BY_ROW = frozenset({"align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray"})
_MODULUS = re.compile(r"\\[pb]?mod|\bmod(?:ulo)?\b|^\(?mod\w{1,3}\)?$")


def statements_of(formula: Formula) -> list[Statement]:
    """Raises `ExpansionError` or `TooDeep` past a limit."""
    scanned = scan(formula.tokens())
    statements = _lay_out(formula, with_maps_defined(scanned.lexemes))
    for part, name in scanned.braced:
        name = name[1:] if name and name[0].text in ("=", "=:", ":=") else name
        if part and name and not any(lexeme.kind in ("text", "relation", "connective") for lexeme in name):
            sign = Lexeme("=", part[-1].end, part[-1].end, kind="relation")
            sides = [name, part] if name[0].text.isalpha() and len(name) < len(part) else [part, name]
            statements.append(Statement([Side(formula, side) for side in sides], [Link(sign)], aside=True))
    return statements


def _lay_out(formula: Formula, lexemes: list[Lexeme]) -> list[Statement]:
    builder = _Builder(formula)
    for row in rows_of(lexemes):
        builder.add_row(row)
    labels = [lexeme.text for lexeme in lexemes if lexeme.kind == "label"]
    by_row = any(lexeme.kind == "begin" and lexeme.text in _NUMBERED_BY_ROW for lexeme in lexemes)
    for statement in builder.statements:
        # The one label of an `equation` names all of its rows.
        if len(labels) == 1 and not by_row and labels[0] not in statement.labels and not statement.aside:
            statement.labels += labels
        for side in statement.sides:
            while side.lexemes and side.lexemes[-1].text in PUNCTUATION:
                side.lexemes.pop()
    return tidied(builder.statements, builder.listed)


class _Builder:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.statements: list[Statement] = []
        # The statement that a row's first, second, ... aligned relation continues.
        self.columns: list[Statement] = []
        # Those that follow another in a list, so that they may be a second root.
        self.listed: set[Statement] = set()
        self.carried: set[str] = set()
        # A line of words between the rows, which gives the reason for the next.
        self.announced: list[Lexeme] = []
        self.latest: Statement | None = None
        # The statement that the row opens with.
        self.opener: Statement | None = None
        self.depth = self.row = 0

    def add_row(self, row: list[Lexeme]) -> None:
        row, labels = without_labels(row)
        shown = [lexeme for lexeme in row if not is_space(lexeme)]
        if shown and all(lexeme.text in commands.DOTS for lexeme in shown) and not self.awaits():
            return
        if row and all(lexeme.kind == "text" for lexeme in row) or _is_remark(shown) and not self.awaits():
            words = [lexeme for lexeme in shown if lexeme.kind == "text"]
            self.announced += words
            self.add_asides([formula for text in words for formula in embedded(text.inner)])
            return
        self.row += 1
        pieces, texts, self.depth = pieces_of(row, self.depth, is_first=not self.statements)
        column, links, loose = 0, [], []
        for piece in pieces:
            if not piece.lexemes:
                self.carried |= piece.breaks - {"mark", "gap", "row", "text"}
                continue
            piece.breaks |= self.carried
            self.carried = set()
            column += "column" in piece.breaks
            if statement := self.place(piece, column):
                links += self.extend(statement, piece)
                self.latest = statement
                self.opener = statement if piece.starts_row else self.opener
            else:
                loose.append("".join(lexeme.text for lexeme in piece.lexemes))
        main = [link for link in links if any(link in statement.links for statement in self.columns)]
        if main:
            _give_reason(main[0], self.announced, [])
            self.announced = []
        for link in main[-1:] or [link for statement in self.columns[:1] for link in statement.links[-1:]]:
            _give_reason(link, texts, loose)
        modular = any(_MODULUS.search(text) for text in (*loose, *(text.text for text in texts)))
        modular |= any(lexeme.text in ("\\pmod", "\\mod") for lexeme in row)
        for statement in self.columns:
            statement.labels += labels
            for side in statement.sides if modular else ():
                side.unread = commands.UNREAD["\\pmod"]
        for text in texts:
            self.add_asides(embedded(text.inner))

    def awaits(self) -> bool:
        return bool(self.columns) and awaits_operand(self.columns[0].sides[-1].lexemes)

    def place(self, piece: Piece, column: int) -> Statement | None:
        """The statement that a piece goes on with, or a new one."""
        current = self.columns[column] if column < len(self.columns) else None
        first = piece.lexemes[0]
        connective = next((word for word in ("=>", "<=>") if word in piece.breaks), "")
        if current and first.kind == "relation" and (piece.starts_row or "column" in piece.breaks):
            return current
        if current and piece.starts_row and not connective and _continues(current, piece):
            return current
        if "denied" in piece.breaks:
            # What does not follow is neither a claim nor a reason.
            return None
        if not piece.starts_row and not piece.relations:
            if first.text == "(" and piece.lexemes[-1].text == ")":
                self.add_asides([piece.lexemes[1:-1]])
            return None
        statement = Statement([Side(self.formula)], connective=connective, row=self.row, words=piece.words)
        statement.aside = (
            bool(self.columns) and (not connective or "(" in piece.words) and self.is_aside(piece)
        )
        self.statements.append(statement)
        follows = (
            "->" in piece.breaks or linking(piece.words) is Linking.CONCLUDES and "or" not in piece.words
        )
        if not statement.aside and (piece.starts_row or connective or follows or "colon" in piece.breaks):
            self.columns = [statement]
        elif not statement.aside and "mark" in piece.breaks:
            self.columns.append(statement)
        elif not piece.starts_row:
            self.listed.add(statement)
        return statement

    def is_aside(self, piece: Piece) -> bool:
        kind = linking(piece.words) if "text" in piece.breaks else None
        if kind is Linking.EXPLAINS or "remark" in piece.breaks:
            return True
        if "colon" in piece.breaks:
            return False
        if kind is Linking.CONCLUDES:
            # In a row of "let a = b, so c = d", both stand beside the chain.
            return self.latest is not None and self.latest.aside and self.opener is self.latest
        goes_on = kind is Linking.ADDS or not piece.starts_row
        if goes_on and self.latest and self.latest.aside and "column" not in piece.breaks:
            return True
        if piece.starts_row or "->" in piece.breaks:
            return False
        if kind is Linking.UNKNOWN:
            return True
        chain = self.columns[0]
        if piece.is_range and any(link.relation == "=" for link in chain.links):
            return True
        if len(chain.links) < 2 and kind is None:
            return False
        # Beside a chain it is a reason, unless it is listed like the chain and explains no name there.
        name = [lexeme.text for lexeme in piece.lexemes[: piece.relations[0]]]
        used = [lexeme.text for side in chain.sides[1:] for lexeme in side.lexemes]
        explains = any(used[at : at + len(name)] == name for at in range(len(used)))
        is_listed = kind is Linking.ADDS or "comma" in piece.breaks and chain.row == self.row
        return explains or not is_listed

    def extend(self, statement: Statement, piece: Piece) -> list[Link]:
        links = []
        for at, lexeme in enumerate(piece.lexemes):
            if at not in piece.relations:
                statement.sides[-1].lexemes.append(lexeme)
            elif statement.sides[-1].lexemes or not statement.links:
                note = spelled(lexeme.inner)
                links.append(Link(lexeme, note, cited(note)))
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


def _is_remark(row: Sequence[Lexeme]) -> bool:
    """Words in brackets, perhaps with a symbol among them."""
    is_bracketed = len(row) > 2 and (row[0].text, row[1].kind, row[-1].text) == ("(", "text", ")")
    return is_bracketed and all(lexeme.kind != "relation" and lexeme.text not in BINARY for lexeme in row)


def _give_reason(link: Link, texts: list[Lexeme], loose: list[str]) -> None:
    link.reason += " ".join(text.text for text in texts)
    written = [*(spelled(text.inner) or text.text for text in texts), *loose]
    link.cites = tuple(dict.fromkeys(link.cites + cited(" ".join(written))))


def _continues(current: Statement, piece: Piece) -> bool:
    """Whether a row that opens with no relation goes on with the side above."""
    side, first = current.sides[-1].lexemes, piece.lexemes[0]
    if not side or awaits_operand(side) or sum(map(depth_change, side)) > 0 and "comma" not in piece.breaks:
        return True
    if piece.breaks & {"comma", "text", "remark"}:
        return False
    indented = bool(piece.breaks & {"mark", "gap"})
    if piece.relations:
        return first.text in BINARY and (first.text != "-" or indented and len(current.links) > 1)
    return first.text in BINARY or indented and bool(current.links)
