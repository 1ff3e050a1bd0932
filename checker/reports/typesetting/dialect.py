"""A piece of an author's display, rewritten as whole formulas in the LaTeX that the converter knows."""

import re
from collections import deque
from collections.abc import Callable, Iterator

from checker.documents.tokens import tokenize
from checker.reports.typesetting import commands

# A token, or a group in braces.
Item = str | list["Item"]

_DEEPEST = 60
_LENGTH = re.compile(r"\s*[-+]?\s*[\d.]+\s*(pt|em|ex|mu|mm|cm|in|px|bp|\\[a-z]+)")
_LEADING_SIGN = re.compile(r"^((?:\\q?quad |\\[,; ]|~)*)(?=[-+])")
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_ESCAPED_IN_TEXT = {"_": r"\_", "&": r"\&", "#": r"\#", "^": r"\textasciicircum "}
_MATHS_IN_TEXT = {"$": "$", r"\(": r"\)"}


class UnsafeError(ValueError):
    """It cannot be trusted to the converter, or to a browser."""


def rows(latex: str, is_known: Callable[[str], bool]) -> list[str]:
    """One formula for each row. A command that is not known stays in place, as it was typed."""
    found = [row for row in _Rewriter(_grouped(latex), is_known).rows() if row.strip()]
    # The sign that starts a continued row stands between two terms, and is spaced so.
    return found[:1] + [_LEADING_SIGN.sub(r"\1{}", row) for row in found[1:]]


def _grouped(latex: str) -> list[Item]:
    """A step may start or end inside a group, so braces need not match."""
    groups: list[list[Item]] = [[]]
    for token in tokenize(latex):
        if token.text in commands.DEFINITIONS or len(groups) > _DEEPEST:
            raise UnsafeError(latex)
        if token.text == "{":
            inner: list[Item] = []
            groups[-1].append(inner)
            groups.append(inner)
        elif token.text != "}":
            groups[-1].append(token.text)
        elif len(groups) > 1:
            groups.pop()
    return groups[0]


def _typed(item: Item) -> str:
    return item if isinstance(item, str) else "".join(map(_typed, item))


def _inside(item: Item) -> list[Item]:
    return [item] if isinstance(item, str) else item


def _balanced(parts: list[str]) -> str:
    """A step may also start or end between a `\\left` and its `\\right`."""
    depth = lowest = 0
    for part in parts:
        depth += part.startswith("\\left ") - part.startswith("\\right ")
        lowest = min(lowest, depth)
    whole = [r"\left."] * -lowest + parts + [r"\right."] * (depth - lowest)
    return "".join(part + " " * ("\\" in part and part[-1].isalpha()) for part in whole)


class _Rewriter:
    def __init__(self, items: list[Item], is_known: Callable[[str], bool]) -> None:
        self._items, self._is_known = deque(items), is_known
        self._environments: list[str] = []

    def rows(self) -> Iterator[str]:
        parts: list[str] = []
        while self._items:
            item = self._items.popleft()
            if isinstance(item, list):
                parts.append(self._group(item))
            elif item in commands.ROW_ENDS:
                self._take("*")
                self._skip_row_gap()
                if self._environments:
                    parts.append("\\\\")
                else:
                    yield _balanced(parts)
                    parts = []
            elif item in (r"\limits", r"\nolimits"):
                parts += [item] * bool(parts and parts[-1] in commands.BIG_OPERATORS)
            elif part := self._token(item):
                parts.append(part)
        yield _balanced(parts + [rf"\end{{{name}}}" for name in reversed(self._environments)])

    def _group(self, item: Item, joint: str = " ") -> str:
        return "{" + joint.join(_Rewriter(_inside(item), self._is_known).rows()) + "}"

    def _token(self, token: str) -> str:
        token = commands.SPELLINGS.get(token, token)
        if token in (" ", "$", r"\/", r"\-") or (token in ("&", r"\hline") and not self._environments):
            return ""
        if token in commands.DROPPED:
            return self._drop(token)
        if token in commands.SPACES:
            return self._space()
        if token in commands.TEXTS:
            return "{" + "".join(self._text(commands.TEXTS[token], _inside(self._argument()))) + "}"
        if token in commands.REFERENCES:
            return "".join(self._text(r"\text", ["(", self._argument(), ")"]))
        if token in commands.SIZES or token in (r"\left", r"\middle", r"\right"):
            return self._delimiter(token)
        match token:
            case r"\begin":
                return self._begin()
            case r"\end":
                self._argument()
                return rf"\end{{{self._environments.pop()}}}" if self._environments else ""
            case r"\substack":
                stack = self._group(self._argument(), r"\\")[1:-1]
                return rf"{{\begin{{subarray}}{{c}}{stack}\end{{subarray}}}}"
            case r"\operatorname":
                return token + "*" * self._take("*")
            case r"\boldsymbol" if _typed(self._peek()).isdigit():
                return r"\mathbf"  # The converter has no bold for a digit otherwise.
        return (
            self._unknown(token)
            if re.fullmatch(r"\\[A-Za-z]+", token) and not self._is_known(token)
            else token
        )

    def _peek(self) -> Item:
        while self._items and self._items[0] == " ":
            self._items.popleft()
        return self._items[0] if self._items else []

    def _argument(self) -> Item:
        self._peek()
        return self._items.popleft() if self._items else []

    def _take(self, token: str) -> bool:
        return self._peek() == token and bool(self._items.popleft())

    def _skip_option(self) -> None:
        if self._take("["):
            while self._items and self._items.popleft() != "]":
                pass

    def _ahead(self) -> str:
        return "".join(_typed(self._items[index]) for index in range(min(len(self._items), 12)))

    def _skip_row_gap(self) -> None:
        """A row may also start with a bracket of its own."""
        ahead = self._ahead()
        if ahead.startswith("[") and (gap := _LENGTH.match(ahead, 1)) and ahead.startswith("]", gap.end()):
            self._skip_option()

    def _drop(self, command: str) -> str:
        if command in commands.WITH_OPTION:
            self._skip_option()
        for _ in range(commands.DROPPED[command]):
            self._take("*")
            self._argument()
        return ""

    def _space(self) -> str:
        """Always one small space: a large one would hide what follows, a negative one overprint it."""
        self._take("*")
        length = ""
        if isinstance(self._peek(), list):
            length = _typed(self._argument())
        elif found := _LENGTH.match(self._ahead()):
            while len(length) < found.end():
                length += _typed(self._items.popleft())
        return r"\!" if "-" in length else r"\;"

    def _delimiter(self, size: str) -> str:
        sign = _typed(self._argument()) or "."
        return "" if sign == "." and size in commands.SIZES else f"{size} {_ANGLES.get(sign, sign)}"

    def _begin(self) -> str:
        written = _typed(self._argument()).rstrip("*")
        name = commands.ENVIRONMENTS.get(written, written)
        if re.match(r"\[[tbclr]\]", self._ahead()) and "matrix" not in name:
            self._skip_option()
        columns = "rcl"
        if written in commands.WITH_COLUMNS:
            columns = "".join(c for c in _inside(self._argument()) if c in ("l", "c", "r", "|")) or "c"
        self._environments.append(name)
        return rf"\begin{{{name}}}" + (f"{{{columns}}}" if name in commands.WITH_COLUMNS else "")

    def _unknown(self, command: str) -> str:
        arguments = []
        while self._items and isinstance(self._items[0], list):
            arguments.append(rf"\texttt{{\{{}}{self._group(self._items.popleft())}\texttt{{\}}}}")
        return rf"{{\,\texttt{{\textbackslash {command[1:]}}}{''.join(arguments)}\,}}"

    def _text(self, font: str, items: list[Item]) -> Iterator[str]:
        """The converter knows no mathematics inside text, so the text stops for it."""
        rest, words = _Rewriter(items, self._is_known), ""
        while rest._items:
            item = rest._items.popleft()
            if isinstance(item, list):
                rest._items.extendleft(reversed(item))
            elif item in commands.IN_TEXT:
                words += item + " " * item[1:].isalpha()
            elif item not in _MATHS_IN_TEXT and not item.startswith("\\"):
                words += _ESCAPED_IN_TEXT.get(item, item)
            elif item not in commands.FONT_SWITCHES:
                yield f"{font}{{{words}}}" * bool(words)
                yield rest._maths_in_text(item) + " "
                words = ""
        yield f"{font}{{{words}}}" * bool(words)

    def _maths_in_text(self, opening: str) -> str:
        maths: list[Item] = []
        if opening in _MATHS_IN_TEXT:
            while self._items and (item := self._items.popleft()) != _MATHS_IN_TEXT[opening]:
                maths.append(item)
        elif opening in commands.DROPPED:
            return self._drop(opening)
        else:
            maths.append(opening)
            while self._items and isinstance(self._items[0], list):
                maths.append(self._items.popleft())
        return self._group(maths)
