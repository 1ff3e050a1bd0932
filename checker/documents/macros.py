"""The macros in force at one place of a document."""

from checker.documents.tokens import Token, tokenize


class ExpansionError(Exception):
    """A formula's macros passed a limit. The message names the macro."""


class Macros:
    def expand(self, text: str, offset: int) -> list[Token]:
        return tokenize(text, offset)
