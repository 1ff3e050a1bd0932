"""Colouring the changes of a corrected document, for an errata hand-out.

An edit may be half of a `\\left..\\right` pair or a bare script, which cannot go in a group by itself. So
the colour goes around whole atoms: a symbol with its arguments and scripts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from checker.documents.cursor import Span
from checker.documents.model import Document, Formula
from checker.documents.tokens import tokenize
from checker.findings import Edit
from checker.fixing.splicing import Edits

_COLOUR = r"\textcolor{red}{"
_CLOSERS = {"{": "}", r"\left": r"\right", r"\begin": r"\end"}
_FRACTION = r"[dtc]?frac|[dt]?binom"
_TWO_ARGUMENTS = re.compile(rf"\\(?:{_FRACTION}|overset|underset|stackrel|textcolor)")
_ONE_ARGUMENT = re.compile(
    r"\\(?:sqrt|(?:wide)?(?:hat|tilde)|bar|vec|d?dot|check|(?:over|under)(?:line|brace)|math[a-z]+"
    r"|text(?!style)[a-z]*|bm|pmb|boldsymbol|operatorname|[Bb]igg?[lrm]?|not|middle|label|tag|color)"
)
_SHOWS_COLOUR_INSIDE = re.compile(rf"\\(?:{_FRACTION}|sqrt|boxed|(?:over|under)brace)")
_SCRIPTS = ("^", "_", "'", r"\limits", r"\nolimits")
# These act on the row or the group around them.
_STAYS_OUTSIDE = re.compile(
    r"&|\\(?:\\|newline|label|tag|nonumber|notag|over|choose|middle|hline|intertext|color|bf|rm|cal|[a-z]+style)"
)
_SIGN = re.compile(r"[-+=<>]|\\(?:[lg]eq?|cdot|times|pm|mp|approx|propto)")
_LOADS_COLOUR = re.compile(
    r"^[^%\r\n]*\\(?:usepackage|documentclass)[^%{]*\{[^}]*\b(?:x?color|beamer|tikz)\b", re.M
)


@dataclass
class _Atom:
    head: str
    start: int
    end: int
    # The groups within it in which a part can be coloured alone.
    groups: list[tuple[Span, list["_Atom"]]] = field(default_factory=list)


class _Parser:
    def __init__(self, formula: Formula) -> None:
        tokens = tokenize(formula.source.text[formula.start : formula.end], formula.start, formula.spelling)
        self._pending = [token for token in reversed(tokens) if token.text != " "]
        self._macros = formula.macros
        self._end = formula.start

    def atoms(self, closer: str | None = None) -> list[_Atom]:
        atoms = []
        while self._peek() not in ("", closer):
            atom = self._nucleus()
            while self._peek() in _SCRIPTS and not _STAYS_OUTSIDE.fullmatch(atom.head):
                atom.groups += self._argument() if self._take() in "^_" else []
            atom.end = self._end
            atoms.append(atom)
        return atoms

    def _peek(self) -> str:
        return self._pending[-1].text if self._pending else ""

    def _take(self) -> str:
        if not self._pending:
            return ""
        self._end = self._pending[-1].end
        return self._pending.pop().text

    def _argument(self) -> list[tuple[Span, list[_Atom]]]:
        if not self._pending:
            return []
        # A group that a character such as `²` stands for has no braces to put the colour in.
        written = not self._pending[-1].expanded
        groups = self._nucleus().groups
        return groups if written else []

    def _nucleus(self) -> _Atom:
        start = self._pending[-1].start
        atom = _Atom(self._take(), start, self._end)
        head, macro = atom.head, self._macros.lookup(atom.head)
        if head in _CLOSERS:
            self._enclosure(atom)
            return atom
        if macro:
            count = sum(parameter.kind == "required" for parameter in macro.parameters)
        else:
            count = (
                2
                if _TWO_ARGUMENTS.fullmatch(head)
                else int(bool(_ONE_ARGUMENT.fullmatch(head)) or head in "^_")
            )
        if count and self._peek() == "*":
            self._take()
        if self._peek() == "[" and (macro.parameters if macro else head in (r"\sqrt", "\\\\")):
            while self._take() not in ("", "]"):
                pass
        groups = [group for _ in range(count) for group in self._argument()]
        # A command that is not known here may take the groups that follow it.
        while head[1:].isalpha() and not macro and not count and self._peek() == "{":
            groups += self._argument()
        if _SHOWS_COLOUR_INSIDE.fullmatch(head):
            atom.groups = groups
        return atom

    def _enclosure(self, atom: _Atom) -> None:
        self._skip_name(atom.head)
        start, inside = self._end, self.atoms(_CLOSERS[atom.head])
        atom.groups.append(((start, self._pending[-1].start if self._pending else self._end), inside))
        self._skip_name(self._take())

    def _skip_name(self, command: str) -> None:
        if command in (r"\left", r"\right"):
            self._take()
        elif command in (r"\begin", r"\end"):
            name = "".join(atom.head for _, atoms in self._argument() for atom in atoms)
            if command == r"\begin" and re.search(r"array|align(?:ed)?at", name) and "eqn" not in name:
                self._argument()


def marks(document: Document, changes: dict[int | None, list[Span]]) -> Edits:
    """The insertions that colour the changed spans of a corrected document."""
    edits: dict[int | None, list[Edit]] = {}
    for block in document.blocks:
        if isinstance(block, Formula):
            cell = block.source.cell
            if spans := [span for span in changes.get(cell, ()) if block.start <= span[0] <= block.end]:
                edits.setdefault(cell, []).extend(_colour(_Parser(block).atoms(), spans))
    return edits


def colour_package(text: str) -> list[Edit]:
    """What a LaTeX file with a preamble needs to compile with colours. It goes last, so no option clashes."""
    begin = re.search(r"^[^%\r\n]*?(\\begin\s*\{document\})", text, re.M)
    if begin is None or _LOADS_COLOUR.search(text, 0, begin.start(1)) or "{subfiles}" in text:
        return []
    line_end = "\r\n" if "\r\n" in text else "\n"
    return [Edit(begin.start(1), begin.start(1), r"\usepackage{xcolor}" + line_end)]


def _colour(atoms: list[_Atom], spans: list[Span]) -> Iterator[Edit]:
    """In the order of the text."""
    chosen: set[int] = set()
    deeper: dict[Span, list[Span]] = {}
    groups = [bounds for atom in atoms for bounds, inside in atom.groups if inside]
    colourable = [index for index, atom in enumerate(atoms) if not _STAYS_OUTSIDE.fullmatch(atom.head)]
    for start, end in spans:
        if group := next((bounds for bounds in groups if bounds[0] <= start and end <= bounds[1]), None):
            deeper.setdefault(group, []).append((start, end))
        elif touched := [
            index for index in colourable if atoms[index].start < end and start < atoms[index].end
        ]:
            chosen.update(touched)
        elif colourable:
            # A deletion leaves nothing to colour, so its nearest neighbour shows the place.
            chosen.add(min(colourable, key=lambda at: max(atoms[at].start - start, start - atoms[at].end)))
    for coloured, indices in groupby(range(len(atoms)), chosen.__contains__):
        run = list(indices)
        if coloured:
            yield from _wrap(atoms, run[0], run[-1])
        else:
            for bounds, inside in (group for index in run for group in atoms[index].groups):
                yield from _colour(inside, deeper[bounds]) if bounds in deeper else ()


def _wrap(atoms: list[_Atom], first: int, last: int) -> Iterator[Edit]:
    # In a group of its own a sign loses the space around it.
    previous = atoms[first - 1].head if first else "("
    after_operand = previous not in "([," and not _SIGN.fullmatch(previous)
    before = r"\:" if after_operand and _SIGN.fullmatch(atoms[first].head) else ""
    after = r"\:" if (after_operand or last > first) and _SIGN.fullmatch(atoms[last].head) else ""
    yield Edit(atoms[first].start, atoms[first].start, before + _COLOUR)
    if before and last > first:
        yield Edit(atoms[first].end, atoms[first].end, before)
    yield Edit(atoms[last].end, atoms[last].end, "}" + after)
