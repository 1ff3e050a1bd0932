"""A place in a run of tokens, and the arguments that a command takes from there."""

import re
from collections.abc import Sequence

from checker.documents.tokens import Token
from checker.syntax import commands

# In eighteenths of a quad.
_UNITS = {
    "mu": 1,
    "pt": 1.8,
    "bp": 1.8,
    "px": 1.35,
    "ex": 8,
    "em": 18,
    "mm": 5,
    "cm": 51,
    "in": 130,
    "pc": 22,
}
_DIMENSION = rf"(?P<size>[-+]?[\d.,]*) ?(?P<unit>{'|'.join(_UNITS)}|fil+|\\[A-Za-z]+)"
_LENGTH = re.compile(rf" ?=? ?{_DIMENSION}(?: ?(?:plus|minus) ?[-+]?[\d.]* ?(?:[a-z][a-z]l*|\\[A-Za-z]+))*")
_REGISTER = re.compile(r"\\(?:jot|fill|[a-z]*(?:skip|sep|width|amount|height|indent))")
_OVERLAY = re.compile(r"<(?:[\d\s,+.()|:@-]|handout|beamer|alert|article|trans|all)+>")


class Arguments:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = tokens, 0

    def peek(self) -> str:
        at = self.at
        while at < len(self.tokens) and self.tokens[at].text == " ":
            at += 1
        return self.tokens[at].text if at < len(self.tokens) else ""

    def take(self) -> Sequence[Token]:
        while self.at < len(self.tokens) and self.tokens[self.at].text == " ":
            self.at += 1
        taken = self.tokens[self.at : self.at + 1]
        self.at += len(taken)
        return taken

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def argument(self, opener: str = "{", closer: str = "}") -> Sequence[Token]:
        if not self.accept(opener):
            return self.take()
        start, depth = self.at, 1
        while self.at < len(self.tokens):
            text = self.tokens[self.at].text
            self.at += 1
            depth += -1 if text == closer else text == opener
            if not depth:
                return self.tokens[start : self.at - 1]
        return self.tokens[start:]

    def starred_argument(self) -> Sequence[Token]:
        self.accept("*")
        return self.argument()

    def optional(self, opener: str = "[", closer: str = "]") -> Sequence[Token] | None:
        return self.argument(opener, closer) if self.peek() == opener else None

    def ahead(self) -> str:
        return "".join(token.text for token in self.tokens[self.at : self.at + 40])

    def _matched(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.ahead())
        left = found.end() if found else 0
        while left > 0:
            left -= len(self.tokens[self.at].text)
            self.at += 1
        return found[0] if found else ""

    def overlay(self) -> str:
        """Beamer's `<2->`, without its angles."""
        return self._matched(_OVERLAY)[1:-1]

    def length(self) -> str:
        return spelled(self.argument()) if self.peek() == "{" else self._matched(_LENGTH)

    def skip_row_spacing(self) -> None:
        """What may follow `\\\\`. A row may also open with a bracket of its own."""
        self.at += self.ahead().startswith("*")
        found = re.match(rf" ?\[ ?{_DIMENSION} ?\]", self.ahead())
        if found and (_REGISTER.fullmatch(found["unit"]) or found["size"] and found["unit"] in _UNITS):
            self.optional()

    def closing_angle(self) -> int | None:
        """Where the `>` of a typed `<x, y>` is."""
        for at in range(self.at + 1, min(self.at + 60, len(self.tokens))):
            text = self.tokens[at].text
            if text in commands.RELATIONS or text in ("&", "\\\\", *commands.GAPS, *commands.TEXTS):
                return at if text == ">" and self.peek() != "=" else None
        return None

    def evaluation_bar(self) -> int | None:
        """Where the `\\right` is that closes this `\\left.`, if it is a bar with limits."""
        depth = 1
        for at in range(self.at, len(self.tokens)):
            text = self.tokens[at].text
            depth += (text == "\\left") - (text == "\\right")
            if not depth or text in ("&", "\\\\"):
                after = "".join(token.text for token in self.tokens[at + 1 : at + 5]).replace(" ", "")
                return at if not depth and re.match(r"(?:\||\\r?vert)[_^]", after) else None
        return None

    def skip(self, signature: str) -> None:
        """`*` is a star, `<` an overlay, `[` an optional argument, `{` a required one and `L` a length."""
        for kind in signature:
            match kind:
                case "*":
                    self.accept("*")
                case "<":
                    self.overlay()
                case "[":
                    self.optional()
                case "L":
                    self.length()
                case _:
                    self.argument()


def width(length: str) -> float:
    """In eighteenths of a quad. A length that only TeX knows counts as a quad."""
    found = _LENGTH.match(length)
    try:
        return float(found["size"].replace(",", ".")) * _UNITS[found["unit"]] if found else 18
    except (KeyError, ValueError):
        return 18


def spelled(tokens: Sequence[Token]) -> str:
    """The LaTeX for some tokens."""
    return "".join(
        f"{token.text} " if token.text[1:].isalpha() and following.text.isalpha() else token.text
        for token, following in zip(tokens, [*tokens[1:], Token("", 0, 0)], strict=False)
    )
