"""Tokens waiting to be expanded, and the ways that TeX takes arguments from them."""

from checker.documents.tokens import Token


class Stream:
    def __init__(self, tokens: list[Token]) -> None:
        # Reversed, so that taking a token and putting an expansion back are both cheap.
        self.pending = tokens[::-1]
        # The furthest that any token taken as an argument reached.
        self.reached = 0
        # Tokens taken so far, which counts against the limit on expansion.
        self.work = 0

    def push(self, tokens: list[Token]) -> None:
        self.pending += reversed(tokens)
        self.work += len(tokens) + 1

    def take(self) -> Token:
        token = self.pending.pop()
        self.reached = max(self.reached, token.end)
        self.work += 1
        return token

    def peek(self) -> str:
        """The next token other than a space, or nothing at the end."""
        return next((token.text for token in reversed(self.pending) if token.text != " "), "")

    def accept(self, text: str) -> bool:
        if self.peek() != text:
            return False
        while self.take().text != text:
            pass
        return True

    def until(self, closer: str) -> list[Token] | None:
        """The tokens before the next `closer` outside braces. None if the formula ends first."""
        taken: list[Token] = []
        depth = 0
        while self.pending:
            token = self.take()
            if depth == 0 and token.text == closer:
                return taken
            depth += (token.text == "{") - (token.text == "}")
            taken.append(token)
        return None

    def argument(self) -> list[Token] | None:
        """A group without its braces, or one token."""
        if self.accept("{"):
            return self.until("}")
        if self.peek() in ("", "}"):
            return None
        while (token := self.take()).text == " ":
            pass
        return [token]

    def text_argument(self) -> str:
        return spell(self.argument() or [])


def spell(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
