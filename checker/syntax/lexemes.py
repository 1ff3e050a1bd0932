"""Tokens without their decoration: spacing, sizes and colours go, and words and texts become one piece."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.documents.tokens import Token
from checker.syntax import commands, references, words
from checker.syntax.arguments import Arguments, width
from checker.syntax.arguments import spelled as spelled
from checker.syntax.packages import spelled_out

_SIDED = {("\\left", "|"): "\\lvert", ("\\right", "|"): "\\rvert"}
_SIDED |= {("\\left", "\\|"): "\\lVert", ("\\right", "\\|"): "\\rVert"}
_SIDED |= {("\\left", "<"): "\\langle", ("\\right", ">"): "\\rangle"}
_PAIRS = {(":", "="): ":=", ("=", ":"): "=:", ("<", "="): "<=", (">", "="): ">=", ("\\not", "="): "!="}
_PAIRS |= {("perp", "perp"): "perp", ("=", "="): "="}
_PAIRS |= {("\\hat", "="): "other", ("\\dot", "="): ":="}
_UNWRAPPED = {*commands.BRACKETS, *commands.CLOSERS, *commands.BARS, *commands.BIG_OPERATORS, "+", "-"}
_MAX_NESTING = 60


class TooDeep(Exception):
    """Brackets or braces are nested past the limit."""

    def __init__(self) -> None:
        super().__init__(f"it is nested more than {_MAX_NESTING} levels deep")


def check_nesting(depth: int) -> None:
    if depth > _MAX_NESTING:
        raise TooDeep


class Lexeme(NamedTuple):
    """Kinds: plain, word, text, relation, connective, gap, begin, end, label."""

    text: str
    start: int
    end: int
    expanded: bool = False
    kind: str = "plain"
    # The tokens of a text, or of what is written above a relation.
    inner: tuple[Token, ...] = ()
    # The width of the small spaces before it, such as `\,` or `~`, in eighteenths of a quad.
    spaced: float = 0
    # A letter in `\mathrm` or `\text`.
    upright: bool = False


@dataclass
class Scan:
    lexemes: list[Lexeme] = field(default_factory=list)
    # Each `\underbrace{part}_{name}`.
    braced: list[tuple[list[Lexeme], list[Lexeme]]] = field(default_factory=list)


def scan(tokens: Sequence[Token], depth: int = 0) -> Scan:
    check_nesting(depth)
    return _Scanner(spelled_out(tokens), depth).run()


class _Scanner(Arguments):
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        super().__init__(tokens)
        self.depth = depth
        self.result = Scan()
        self.out = self.result.lexemes
        # Where a dropped command began, so that the next lexeme's span includes it.
        self.pending: int | None = None
        # The width of the small spaces since the last lexeme.
        self.space = 0.0

    def run(self) -> Scan:
        tokens, count = self.tokens, len(self.tokens)
        while self.at < count:
            token = tokens[self.at]
            self.at += 1
            text = commands.ALIASES.get(token.text, token.text)
            if text in commands.IGNORED:
                continue
            if text in commands.SPACES:
                self.widen(token, commands.SPACES[text])
            elif text[0] == "\\":
                self.command(token, text)
            elif text.isalpha():
                self.letters(token)
            else:
                self.plain(token, text)
        return self.result

    def emit(self, text: str, first: Token, kind: str = "plain", inner: Sequence[Token] = ()) -> None:
        _, start, end, expanded = first
        if self.pending is not None:
            start, self.pending = min(self.pending, start), None
        last = self.tokens[self.at - 1].end
        fields = (text, start, last if last > end else end, expanded, kind, tuple(inner), self.space, False)
        # `Lexeme(...)` takes twice as long.
        self.out.append(tuple.__new__(Lexeme, fields))
        self.space = 0

    def widen(self, token: Token, by: float) -> None:
        self.space += by
        if self.space >= commands.WIDE_SPACE:
            self.emit("\\quad", token, "gap")

    def blank(self, token: Token, text: str) -> None:
        if text in commands.SKIPS:
            self.accept("*")
            self.widen(token, width(self.length()))
        elif text in commands.GAPS:
            self.widen(token, commands.WIDE_SPACE - min(self.space, 0))
        else:
            hidden = self.argument()
            if self.out and self.out[-1].text in ("^", "_"):
                self.group(token, [])
            elif any(commands.RELATIONS.get(part.text) for part in hidden):
                # It indents a row that goes on with the side above.
                self.emit("\\quad", token, "gap")

    def typed_root(self, token: Token) -> None:
        """`√` covers all of the number or the bracket after it."""
        self.emit("\\sqrt", token)
        start = self.at
        if self.peek() == "(":
            self.argument("(", ")")
        elif digits := re.match(r" ?\d+(?:\.\d+)?", self.ahead()):
            self.at += digits.end()
        if self.at > start:
            self.group(token, self.nested(self.tokens[start : self.at]))

    def nested(self, tokens: Sequence[Token]) -> list[Lexeme]:
        inner = scan(tokens, self.depth + 1)
        self.result.braced += inner.braced
        return inner.lexemes

    def group(self, first: Token, lexemes: list[Lexeme], brackets: tuple[str, str] = ("{", "}")) -> None:
        start = first.start if self.pending is None else self.pending
        self.pending = None
        end = max(first.end, self.tokens[self.at - 1].end)
        opener = Lexeme(brackets[0], start, first.end, first.expanded, spaced=self.space)
        self.space = 0
        self.out += [opener, *lexemes, Lexeme(brackets[1], end - 1, end, first.expanded)]

    def plain(self, token: Token, text: str) -> None:
        out = self.out
        meaning = commands.RELATIONS.get(text, text)
        if text == "<" and self.awaits_operand() and not self.in_script() and (stop := self.closing_angle()):
            inner, self.at = self.tokens[self.at : stop], stop + 1
            self.group(token, self.nested(inner), ("\\langle", "\\rangle"))
        elif out and (joined := _PAIRS.get((out[-1].text, meaning))):
            out[-1] = out[-1]._replace(text=joined, end=token.end, kind="relation")
        elif text in commands.RELATIONS and out and out[-1].text == "\\not":
            out[-1] = out[-1]._replace(text="other", end=token.end, kind="relation")
        elif text in commands.RELATIONS:
            self.emit(meaning, token, "relation")
        elif text == "." and self.peek() == ".":
            while self.peek() == ".":
                self.take()
            self.emit("\\dots", token)
        elif text == "." and self.peek() in ("\\end", "\\\\") and out and out[-1].kind == "plain":
            self.emit(",", token)
        elif text == "}" and len(out) > 1 and out[-2].text == "{" and self.stands_alone():
            # Converters write `(a+b{)}^2`, with the bracket alone in braces.
            out[-2:] = [out[-1]._replace(start=out[-2].start, end=token.end)]
        else:
            self.emit("'" if text in "‘’" else text, token)

    def in_script(self) -> bool:
        return any(lexeme.text in ("^", "_") for lexeme in self.out[-2:])

    def stands_alone(self) -> bool:
        if len(self.out) > 2 and self.out[-3].text in ("^", "_"):
            return False
        return self.out[-1].text in _UNWRAPPED or self.out[-1].kind in ("relation", "word")

    def letters(self, first: Token) -> None:
        tokens, start = self.tokens, self.at - 1
        latin = first.text.isascii()
        if first.text in "sie" and (short := words.ABBREVIATION.match(first.text + self.ahead())):
            self.at += short.end() - 1
            self.emit(short[0], first, "text")
            return
        while self.at < len(tokens) and (text := tokens[self.at].text).isalpha() and text.isascii() == latin:
            if tokens[self.at].expanded != first.expanded:
                break
            self.at += 1
        stop = self.at
        if latin and stop == start + 1:
            self.emit(first.text, first)
            return
        run = "".join(token.text for token in tokens[start:stop])
        if not latin:
            self.emit(run, first, "text")
            return
        self.at = start
        # A script or an accent takes one letter only.
        takes_one = bool(self.out) and self.out[-1].text in ("^", "_")
        while self.at < stop:
            token, rest = tokens[self.at], run[self.at - start :]
            word = None if takes_one or len(rest) == 1 else words.bare_word(rest, whole=self.at == start)
            self.at += len(word) if word else 1
            self.emit(word or token.text, token, "word" if word else "plain")
            takes_one = False

    def command(self, token: Token, text: str) -> None:
        if text in commands.LETTERS or text in commands.FRACTIONS:
            self.emit(text, token)
        elif text in ("\\left", "\\right") or text in commands.SIZES:
            self.sized(token, text)
        elif text in commands.GAPS or text in commands.SKIPS or text in commands.PHANTOMS:
            self.blank(token, text)
        elif text in commands.DROPPED:
            self.skip(commands.DROPPED[text])
        elif text in commands.WRAPPERS:
            self.skip(commands.WRAPPERS[text])
            if self.peek() == "{":
                self.pending = token.start if self.pending is None else self.pending
        elif text in commands.LONG_ARROWS:
            self.optional()
            self.emit(commands.LONG_ARROWS[text], token, "connective", self.argument())
        elif text == "\\&":
            self.emit("and", token, "text")
        elif text == "\\sqrt" and token.end - token.start == 1:
            self.typed_root(token)
        elif text in ("\\intertext", "\\shortintertext"):
            inner = self.argument()
            for part, kind in (("\\\\", "plain"), (spelled(inner), "text"), ("\\\\", "plain")):
                self.emit(part, token, kind, inner)
        elif text in commands.TEXTS or text in commands.UPRIGHT:
            self.text(token, self.starred_argument(), prose=text in commands.TEXTS)
        elif text in commands.FONT_SWITCHES:
            self.switch(token, commands.FONT_SWITCHES[text])
        elif text in commands.WORD_COMMANDS or text in commands.CUSTOMARY:
            self.word(commands.CUSTOMARY.get(text, text[1:]), token)
        elif text in commands.CONNECTIVES:
            is_denied = bool(self.out) and self.out[-1].text == "\\not" and bool(self.out.pop())
            self.emit("denied" if is_denied else commands.CONNECTIVES[text], token, "connective")
        elif text in ("\\begin", "\\end"):
            self.environment(token, text[1:])
        elif text in ("\\label", "\\tag"):
            self.label(token, self.starred_argument())
        elif text in references.COMMANDS:
            start = self.at - 1
            self.starred_argument()
            self.remark(token, self.tokens[start : self.at])
        elif text in ("\\overset", "\\stackrel", "\\underset"):
            self.stacked(token, below=text == "\\underset")
        elif text in ("\\underbrace", "\\overbrace"):
            self.braced(token)
        elif text in commands.CUSTOMARY_OPERATORS:
            self.emit(commands.CUSTOMARY_OPERATORS[text], token)
            self.emit("_", token)
            self.group(token, self.nested(self.argument()))
            self.group(token, self.nested(self.argument()), ("[", "]"))
        elif text == "\\\\":
            self.skip_row_spacing()
            self.emit(text, token)
        else:
            self.plain(token, commands.CUSTOMARY_LETTERS.get(text, text))

    def label(self, token: Token, inner: Sequence[Token]) -> None:
        text = spelled(inner).strip()
        if token.text == "\\tag":
            text = text.strip("$")
            number = references.typed_number(text)
            if not number and (references.cited(text) or len(text.split()) > 1):
                # Authors give their reasons as tags too.
                self.remark(token, inner)
            text = number or text
        self.emit(text, token, "label")

    def remark(self, token: Token, inner: Sequence[Token]) -> None:
        self.emit("\\quad", token, "gap")
        self.emit(spelled(inner), token, "text", inner)

    def sized(self, token: Token, size: str) -> None:
        text = commands.ALIASES.get(self.peek(), self.peek())
        self.pending = token.start
        side = size if size in ("\\left", "\\right") else {"l": "\\left", "r": "\\right"}.get(size[-1], "")
        if (size, text) == ("\\left", ".") and (stop := self.evaluation_bar()):
            self.take()
            inner, self.at = self.tokens[self.at : stop], stop
            self.group(token._replace(expanded=True), self.nested(inner), ("(", ")"))
        elif text == "." or (side, text) in _SIDED:
            self.take()
            self.emit(_SIDED.get((side, text), "\\null"), token)

    def word(self, text: str, token: Token) -> None:
        if text in ("max", "min") and self.out and self.out[-1].text == "arg":
            self.pending = self.out.pop().start
            text = f"arg{text}"
        self.emit(commands.FOREIGN_WORDS.get(text, text), token, "word")

    def text(self, token: Token, inner: Sequence[Token], prose: bool) -> None:
        shown = [part.text for part in inner if part.text in " $" or part.text not in commands.IGNORED]
        text = "".join(
            " " * (commands.SPACES[part] > 4) if part in commands.SPACES else part for part in shown
        )
        text = text.replace("{", "").replace("}", "").strip()
        if re.fullmatch(r"arg ?(max|min)", text):
            text = text.replace(" ", "")
        if not text:
            return
        is_padded = prose and len(inner) > 2 and inner[0].text == inner[-1].text == " "
        if re.fullmatch("-[a-z]{2,}", text) and self.out and self.out[-1].text.isalpha():
            self.pending = self.out[-1].start
            self.word(self.out.pop().text + text, token)
        elif is_padded and text.isalpha() and text.islower() and not self.awaits_operand():
            self.emit(text, token, "text", inner)
        elif len(text) == 1 and text.isascii() and (text.isalnum() or not prose):
            self.emit(text, token)
            self.out[-1] = self.out[-1]._replace(upright=True)
        elif text == "\\%":
            self.emit(text, token)
        elif words.FIGURE.fullmatch(text):
            # No space follows a comma in a text, as none follows `{,}`.
            marks = [(part, mark) for part in inner for mark in ("{,}" if part.text == "," else [part.text])]
            self.group(token, self.nested([part._replace(text=mark) for part, mark in marks]))
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9/-]*\.?", text) and not words.PROSE_WORDS.fullmatch(text):
            self.word(text.rstrip("."), token)
        elif prose or re.fullmatch(r"[^\\_^]+", text) and text.replace(" ", "").isalpha():
            self.emit(text, token, "text", inner)
        else:
            self.group(token, self.nested(inner))

    def awaits_operand(self) -> bool:
        last = self.out[-1] if self.out else None
        return last is None or last.kind == "relation" or last.text in (*commands.OPERATORS, *"{([^_")

    def switch(self, token: Token, font: str) -> None:
        """`{\\bf x}` is `{\\mathbf{x}}`."""
        start, depth = self.at, 0
        while self.at < len(self.tokens) and (depth or self.tokens[self.at].text not in ("}", "&", "\\\\")):
            depth += (self.tokens[self.at].text == "{") - (self.tokens[self.at].text == "}")
            self.at += 1
        inner = self.tokens[start : self.at]
        if font == "\\mathrm":
            self.text(token, inner, prose=False)
        else:
            self.out.append(Lexeme(font, token.start, token.end, token.expanded))
            self.group(token, self.nested(inner))

    def environment(self, token: Token, kind: str) -> None:
        name = spelled(self.argument()).rstrip("*")
        if kind == "begin":
            if re.match(r"\[[tbclr]\]", spelled(self.tokens[self.at : self.at + 3])):
                self.argument("[", "]")
            if name in commands.WITH_COLUMNS:
                self.argument()
        self.emit(name, token, kind)

    def stacked(self, token: Token, below: bool) -> None:
        note, base = self.argument(), self.nested(self.argument())
        if len(base) == 1 and base[0].kind in ("relation", "connective"):
            note = [*note, *base[0].inner]
            defines = re.search(r"def|triangle|Delta", spelled(note)) and "ref" not in spelled(note)
            self.emit(":=" if defines and base[0].text == "=" else base[0].text, token, base[0].kind, note)
        elif below:
            self.out += [lexeme._replace(start=token.start) for lexeme in base]
            self.out.append(Lexeme("_", token.start, token.end, token.expanded))
            self.group(token, self.nested(note))
        else:
            self.group(token, base)

    def braced(self, token: Token) -> None:
        part = self.nested(self.argument())
        if self.peek() in ("_", "^") and not all(lexeme.text in commands.OPTIMA for lexeme in part):
            self.take()
            if self.peek() in commands.TEXTS or self.peek() in commands.UPRIGHT:
                self.take()
            self.result.braced.append((part, self.nested(self.argument())))
        self.group(token, part)


def embedded(tokens: Sequence[Token]) -> list[list[Lexeme]]:
    """The formulas between dollar signs in a text."""
    dollars = [at for at, token in enumerate(tokens) if token.text in ("$", "\\(", "\\)")]
    dollars = [at for at in dollars if at + 1 not in dollars]
    return [
        scan(tokens[start + 1 : stop]).lexemes
        for start, stop in zip(dollars[::2], dollars[1::2], strict=False)
    ]
