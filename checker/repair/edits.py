"""Edits of LaTeX text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from os.path import commonprefix

from checker.findings import Edit
from checker.syntax.tree import Node, descend

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|.", re.S)
_SPACES = ("\\,", "\\;", "\\:", "\\!", "\\ ")
_BETWEEN_FACTORS = re.compile(r"(\\[A-Za-z]+ ?)|([A-Za-z0-9}]) (?=[A-Za-z(]|$)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


@dataclass(frozen=True)
class Candidate:
    code: str
    edits: tuple[Edit, ...]
    message: str
    # The faulty part, where it is more than what the edits replace.
    fault: tuple[int, int] | None = None
    # A slip of this kind is as easily a fact that the checker lacks, so it is no evidence by itself.
    weak: bool = False
    # It may bring a name into the line, or take one out.
    renames: bool = False
    # It is two slips of one kind.
    is_double: bool = False
    # It makes a stretch of the line agree again with the one that it was copied from.
    is_copy: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.fault or (min(edit.start for edit in self.edits), max(edit.end for edit in self.edits))


def tokens_in(source: str, start: int, end: int) -> list[re.Match[str]]:
    return [
        token
        for token in TOKEN.finditer(source, start, end)
        if not (token[0].isspace() or token[0] in _SPACES)
    ]


def applied(source: str, start: int, end: int, edits: Sequence[Edit]) -> str:
    """The text at `start:end` with the edits that fall inside it."""
    pieces, at = [], start
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if at <= edit.start and edit.end <= end:
            pieces += [source[at : edit.start], edit.text]
            at = edit.end
    return "".join(pieces) + source[at:end]


def extent(*nodes: Node) -> tuple[int, int]:
    """The span of a run of nodes. One that begins in a macro's argument takes in the whole call."""
    first, last = nodes[0], nodes[-1]
    if not (first.children or last.children) and first.bare and last.bare:
        return first.start, last.end
    return min([part.start for part in descend(nodes[:1])]), max([part.end for part in descend(nodes[-1:])])


def replace(node: Node, text: str) -> Edit:
    return Edit(*extent(node), text)


def insert(at: int, text: str) -> Edit:
    return Edit(at, at, text)


def narrowed(source: str, edit: Edit) -> Edit:
    """The same change, without the tokens that it would leave as they are."""
    old, new = TOKEN.findall(source[edit.start : edit.end]), TOKEN.findall(edit.text)
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    start, end = edit.start + len("".join(old[:head])), edit.end - len("".join(old[len(old) - tail :]))
    return Edit(start, end, "".join(new[head : len(new) - tail]))


def spaced(source: str, edit: Edit) -> Edit:
    """With a space wherever a command would otherwise run into a letter."""
    before, after = source[max(edit.start - 30, 0) : edit.start], source[edit.end : edit.end + 1]
    text = edit.text
    if _ENDS_IN_COMMAND.search(before) and (text or after)[:1].isalpha():
        text = f" {text}"
    if _ENDS_IN_COMMAND.search(text) and after.isalpha():
        text += " "
    return Edit(edit.start, edit.end, text)


def tightened(edit: Edit) -> Edit:
    """Without the spaces between factors."""
    return Edit(edit.start, edit.end, _BETWEEN_FACTORS.sub(lambda found: found[1] or found[2], edit.text))


def are_apart(edits: Sequence[Edit]) -> bool:
    spans = sorted((edit.start, edit.end) for edit in edits)
    return all(one[1] <= other[0] and one != other for one, other in pairwise(spans))
