"""Lexemes to nodes. The parser takes all of its input or says where it stopped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.syntax import commands
from checker.syntax.bars import pair_bars
from checker.syntax.braces import decorated, spanning, splice, unwrapped
from checker.syntax.lexemes import Lexeme, TooDeep, check_nesting, embedded
from checker.syntax.tree import Node


class ParseError(Exception):
    def __init__(self, message: str, offset: int, code: str = "syntax", subject: str | None = None) -> None:
        super().__init__(message)
        self.offset, self.code, self.subject = offset, code, subject


@dataclass(frozen=True, slots=True)
class Parsed:
    nodes: Sequence[Node]
    # Brackets that were opened or closed to no purpose, as spans.
    strays: tuple[tuple[int, int], ...] = ()


_ROUND = (")", "]", "\\}")
_LAYOUT = frozenset({"&", "\\\\", "\\null", "\\quad"})
_SYMBOLS = frozenset(
    {*commands.LETTERS, *commands.CUSTOMARY_LETTERS.values(), *commands.CUSTOMARY_OPERATORS.values()}
)
_SEPARATORS = frozenset(",;:")
_GREEK_OPERATORS = {"\\Sigma": "sum", "\\Pi": "product"}
_DECIMALS = re.compile(r"\.(?:\d|\\overline|\\bar|\\dot(?!s))")


def parse(lexemes: Sequence[Lexeme]) -> Parsed:
    try:
        kept = lexemes
        if not {"label", "text"}.isdisjoint([lexeme.kind for lexeme in lexemes]):
            kept = [part for lexeme in lexemes if lexeme.kind != "label" for part in _opened(lexeme)]
        parser = _Parser(kept)
        nodes = parser.row(0)
        while parser.at < len(parser.lexemes):
            stray = parser.lexemes[parser.at]
            parser.at += 1
            # Only at the very end can a stray bracket not change the meaning.
            if stray.text not in _ROUND or parser.peek() not in (*_ROUND, ""):
                raise _unopened(stray)
            parser.strays.append((stray.start, stray.end))
    except TooDeep as error:
        raise ParseError(str(error), lexemes[0].start, "too-large") from None
    return Parsed(nodes, tuple(parser.strays))


def _opened(lexeme: Lexeme) -> list[Lexeme]:
    """`\\text{if $x > 0$}` as its word and its formula."""
    found = re.fullmatch(r"(\w*) ?\$+[^$]+\$+[.,]?", lexeme.text) if lexeme.kind == "text" else None
    if not found:
        return [lexeme]
    word = [lexeme._replace(text=found[1], inner=())] if found[1] else []
    return word + [part for formula in embedded(lexeme.inner) for part in formula]


class _Parser:
    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        self.lexemes, self.at = lexemes, 0
        self.strays: list[tuple[int, int]] = []

    def peek(self) -> str:
        return self.lexemes[self.at].text if self.at < len(self.lexemes) else ""

    def next(self, wanted: str) -> Lexeme:
        if self.at >= len(self.lexemes):
            raise ParseError(f"{wanted} is missing", self.lexemes[-1].end)
        self.at += 1
        return self.lexemes[self.at - 1]

    def row(self, depth: int, in_table: bool = False) -> list[Node]:
        check_nesting(depth)
        nodes: list[Node] = []
        while self.at < len(self.lexemes):
            lexeme = self.lexemes[self.at]
            text = lexeme.text
            if lexeme.kind == "end" or lexeme.kind == "plain" and (text == "}" or text in commands.CLOSERS):
                break
            if text in _LAYOUT:
                if in_table and text in ("&", "\\\\"):
                    break
                if text == "\\\\" and depth and _is_whole_condition(nodes):
                    # The rows of a `\substack`.
                    nodes.append(Node("separator", ",", lexeme.start, lexeme.end))
                self.at += 1
            elif text == "." and self.ends_cell():
                self.at += 1
            elif text in commands.INFIX_FRACTIONS:
                self.at += 1
                parts = [_group(pair_bars(nodes), lexeme), _group(self.row(depth + 1), lexeme)]
                return [Node(commands.INFIX_FRACTIONS[text], "", parts[0].start, parts[1].end, parts)]
            else:
                after_gap = self.at > 0 and self.lexemes[self.at - 1].kind == "gap"
                node = self.scripted(self.atom(depth), depth)
                node.spaced = commands.WIDE_SPACE if after_gap else lexeme.spaced
                splice(nodes, node)
        return pair_bars(nodes)

    def ends_cell(self) -> bool:
        """Whether nothing but a sign, or the end of a cell or a group, follows the full stop that is next."""
        after = self.lexemes[self.at + 1 : self.at + 2]
        return not after or after[0].kind == "end" or after[0].text in (*_LAYOUT, *"})]+-/", "\\cdot")

    def scripted(self, node: Node, depth: int) -> Node:
        node.core_end = node.core_end or node.end
        while (mark := self.peek()) in ("^", "_", "'"):
            lexeme = self.next(mark)
            if mark != "'" and node.kind not in ("big", "word"):
                self.refuse_unbraced(mark)
            script = None if mark == "'" else self.script(depth)
            primes = 1 if script is None else script.primes
            if script and not primes and not script.children and script.kind == "group":
                node.end = max(node.end, script.end)
                continue
            if not primes and (node.sub if mark == "_" else node.sup):
                node = Node("group", "{", node.start, node.end, [node], core_end=node.end)
            if primes:
                node.primes += primes
            elif mark == "_":
                node.sub = script
            else:
                node.sup = script
            node.end = max(node.end, (script or lexeme).end)
        limits = (
            node.sub.children if node.text in _GREEK_OPERATORS and node.sub and node.kind == "symbol" else ()
        )
        if limits and any(
            part.is_("relation", "in") or part.is_("relation", "=") and node.sup for part in limits
        ):
            node.kind, node.text = "big", _GREEK_OPERATORS[node.text]
        return node

    def refuse_unbraced(self, mark: str) -> None:
        """`2^10` and `x^-1` do not show what their author meant."""
        if self.peek() == "{" or self.peek().isalpha():
            return
        pair = self.lexemes[self.at : self.at + 2]
        text = "".join(lexeme.text for lexeme in pair)
        if (
            re.fullmatch(r"[-\d]\d", text)
            and pair[1:]
            and pair[0].end == pair[1].start
            and not pair[1].expanded
        ):
            message = f"only the `{text[0]}` of `{mark}{text}` is {'raised' if mark == '^' else 'lowered'}"
            raise ParseError(f"{message}; put the rest in braces with it", pair[0].start)

    def script(self, depth: int) -> Node:
        start = self.at
        if self.peek() == "\\prime":
            return Node("label", "", *self.next("")[1:3], primes=1)
        try:
            return self.argument(depth)
        except ParseError:
            if start >= len(self.lexemes) or self.lexemes[start].text != "{":
                raise
        self.at, level = start + 1, 1
        while level:
            text = self.next("`}`").text
            level += (text == "{") - (text == "}")
        inner = [lexeme.text for lexeme in self.lexemes[start + 1 : self.at - 1]]
        primes = len(inner) if set(inner) <= {"\\prime", "'"} else 0
        return Node(
            "label", "".join(inner), self.lexemes[start].start, self.lexemes[self.at - 1].end, primes=primes
        )

    def argument(self, depth: int) -> Node:
        """A command's argument, always as a group."""
        check_nesting(depth)
        if self.peek().isdigit():
            digit = self.next("")
            return _group([_leaf("number", digit.text, digit)], digit)
        if self.peek() in commands.BRACKETS:
            raise ParseError(
                "an exponent, index or argument is in brackets, and needs braces round them",
                self.lexemes[self.at].start,
            )
        braced = self.peek() == "{"
        first = self.lexemes[min(self.at, len(self.lexemes) - 1)]
        node = self.enclosed(self.next(""), depth) if braced else self.atom(depth + 1)
        return node if braced else _group([node], first)

    def atom(self, depth: int) -> Node:
        lexeme = self.next("an argument")
        text = lexeme.text
        if lexeme.kind != "plain":
            if lexeme.kind == "begin":
                return self.table(lexeme, depth)
            kinds = {"word": "word", "text": "word", "relation": "relation", "connective": "relation"}
            return _leaf(kinds.get(lexeme.kind, "label"), text, lexeme)
        if text.isalpha() or text in _SYMBOLS:
            return _leaf("symbol", text, lexeme)
        if text.isdecimal() or text == "." and self.peek().isdecimal():
            return self.number(lexeme)
        if text in ("\\triangle", "\\bigtriangleup") and (
            self.peek().isalpha() or self.peek() in commands.LETTERS
        ):
            return _leaf("symbol", "\\Delta", lexeme)
        if text in commands.OPERATORS:
            sign = _leaf("operator", commands.OPERATORS[text], lexeme)
            sign.written = text
            return sign
        if text == "{" or text in commands.BRACKETS:
            return unwrapped(self.enclosed(lexeme, depth))
        if text in commands.FRACTIONS:
            self.at += 3 * (text == "\\cfrac" and self.peek() == "[")
            parts = [self.argument(depth + 1), self.argument(depth + 1)]
            return spanning(commands.FRACTIONS[text], "", lexeme, parts)
        if text in commands.FONTS or text in commands.ACCENTS:
            return decorated(lexeme, self.argument(depth + 1))
        if text == "\\sqrt":
            degree = [self.enclosed(self.next(""), depth)] if self.peek() == "[" else []
            return spanning("root", "", lexeme, [self.argument(depth + 1), *degree])
        for kind, members in (("bar", commands.BARS), ("separator", _SEPARATORS), ("dots", commands.DOTS)):
            if text in members:
                return _leaf(kind, text, lexeme)
        if text in commands.BIG_OPERATORS:
            return _leaf("big", commands.BIG_OPERATORS[text], lexeme)
        if text == "." and self.peek() and self.at > 1 and self.lexemes[self.at - 2].kind != "relation":
            return _leaf("operator", "*", lexeme)
        raise _misplaced(lexeme)

    def number(self, first: Lexeme) -> Node:
        """All its digits and marks, `{,}` as a comma. What the marks mean is the reader's business."""
        node = _leaf("number", first.text, first)
        while True:
            ahead = "".join([lexeme.text for lexeme in self.lexemes[self.at : self.at + 4]])
            space = self.lexemes[self.at].spaced if ahead else 0
            if space >= commands.WIDE_SPACE or space > 0 and not _is_digit_group(node.text, ahead):
                return node
            if ahead[:1].isdecimal() or ahead[:1] == "." and _DECIMALS.match(ahead):
                node.text += ahead[0]
            elif ahead[:3] == "{,}" and ahead[3:4].isdecimal():
                node.text += ","
                self.at += 2
            else:
                return node
            node.end = max(node.end, self.next("").end)

    def enclosed(self, opener: Lexeme, depth: int) -> Node:
        children = self.row(depth + 1)
        node = Node("group", opener.text, opener.start, opener.end, children, expanded=opener.expanded)
        if (
            (self.peek() == "}") == (opener.text == "{")
            and self.peek()
            and self.lexemes[self.at].kind != "end"
        ):
            closer = self.next("")
            node.end, node.closer = closer.end, closer.text
        elif opener.text == "\\{" and len(children) == 1 and children[0].kind == "matrix":
            return replace(children[0], kind="cases", start=opener.start)
        else:
            raise ParseError(f"`{opener.text}` is never closed", opener.start)
        for child in children:
            if child.start < node.start or child.end > node.end:
                node.start, node.end = min(node.start, child.start), max(node.end, child.end)
        return node

    def table(self, begin: Lexeme, depth: int) -> Node:
        rows: list[list[Node]] = [[]]
        while True:
            cell = self.row(depth + 1, in_table=True)
            after = self.next(f"\\end{{{begin.text}}}")
            rows[-1].append(_group(cell, after))
            if after.kind == "end":
                break
            if after.text == "\\\\":
                rows.append([])
            elif after.text != "&":
                raise _unopened(after)
        filled = [
            Node("row", "", row[0].start, row[-1].end, row) for row in rows if any(c.children for c in row)
        ]
        if not filled:
            raise ParseError(f"the {begin.text} is empty", begin.start)
        kind = "cases" if begin.text in commands.CASES else "matrix"
        return Node(kind, commands.MATRICES.get(begin.text, ""), begin.start, after.end, filled)


def _is_digit_group(digits: str, ahead: str) -> bool:
    """`10\\,000` is one number, and `4 \\, 2^k` is two."""
    decimals = len(digits.partition(".")[2])
    return decimals > 2 if "." in digits else re.match(r"\d{3}(?![\d^])", ahead) is not None


def _leaf(kind: str, text: str, lexeme: Lexeme) -> Node:
    return Node(kind, text, lexeme.start, lexeme.end, (), None, None, 0, 0, lexeme.expanded, lexeme.upright)


def _group(nodes: list[Node], near: Lexeme) -> Node:
    start, end = (nodes[0].start, nodes[-1].end) if nodes else (near.start, near.start)
    return Node("group", "{", start, end, nodes, core_end=end, expanded=near.expanded)


def _misplaced(lexeme: Lexeme) -> ParseError:
    text = lexeme.text
    if text in commands.UNREAD:
        return ParseError(commands.UNREAD[text], lexeme.start, "notation", commands.UNREAD[text])
    if text[1:].isalpha():
        return ParseError(f"unknown command {text}", lexeme.start, "unknown-command", text)
    if text in ("^", "_", "'"):
        return ParseError(f"`{text}` has no symbol before it", lexeme.start)
    return ParseError(f"`{text}` has no meaning here", lexeme.start)


def _unopened(closer: Lexeme) -> ParseError:
    if closer.text == "\\rangle":
        return _misplaced(closer._replace(text="\\ket"))
    shown = f"\\end{{{closer.text}}}" if closer.kind == "end" else closer.text
    return ParseError(f"`{shown}` closes nothing", closer.start)


def _is_whole_condition(nodes: list[Node]) -> bool:
    return any(node.kind == "relation" for node in nodes) and nodes[-1].kind in ("symbol", "number")
