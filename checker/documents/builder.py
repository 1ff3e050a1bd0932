"""Collects the blocks that a reader finds, and the macros in force at each."""

import re
from collections import Counter
from dataclasses import replace

from checker.documents import limits
from checker.documents.characters import INVISIBLE
from checker.documents.macros import MacroTable
from checker.documents.model import Block, Declaration, Document, Formula, Heading, Prose, Source
from checker.documents.tokens import TEX, Spelling
from checker.findings import Place, Remark
from checker.options import Options

PARAGRAPH = "\n\n"
# Frame titles and exercises lie below every level of section.
FRAME_LEVEL = 7

_DECLARATION = re.compile(r"[\s%]*stepcheck[ \t]*[:：]\s*", re.I)
_COMMENT = re.compile(r"\\.|%([^\r\n]*)|<!--((?:(?!<!--).)*?)-->", re.S)
_ALIGNED = re.compile(r"\\begin\s*\{(?:align|eqnarray|equation|gather|split|multline|flalign)")
_LINE_END = re.compile(r"\r\n?|\n")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")


class Builder:
    def __init__(self, options: Options) -> None:
        self.macros = MacroTable()
        self.dependencies: dict[str, None] = {}
        self._options = options
        self._blocks: list[Block] = []
        self._prose: list[str] = []
        self._warnings: list[Remark] = []
        self._warned: Counter[str] = Counter()
        self.reset_macros()

    def reset_macros(self) -> None:
        """Go back to the macros of the options."""
        self.macros = MacroTable()
        for definition in self._options.macros:
            self.macros.learn(definition)

    def prose(self, text: str) -> None:
        self._prose.append(text)

    def heading(self, level: int, text: str) -> None:
        self._add(Heading(level, " ".join(_tidy(text).split())))

    def formula(
        self,
        source: Source,
        start: int,
        end: int,
        display: bool,
        spelling: Spelling = TEX,
        label: str | None = None,
    ) -> None:
        text = source.text[start:end]
        if "stepcheck" in text.lower():
            for found in _COMMENT.finditer(source.text, start, end):
                if found.lastindex:
                    self.comment(source, *found.span(found.lastindex), spelling)
        rest = self.macros.learn(text)
        if any(line.strip()[:1] not in ("", "%") for line in rest.splitlines()):
            display = display or bool(_ALIGNED.search(rest))
            self._add(Formula(source, start, end, display, self.macros.current, label, spelling))

    def label_last_display(self, label: str) -> None:
        last = self._blocks[-1] if self._blocks else None
        if isinstance(last, Formula) and not "".join(self._prose).strip():
            self._blocks[-1] = replace(last, label=label, display=True)

    def comment(self, source: Source, start: int, end: int, spelling: Spelling = TEX) -> bool:
        """Add the text of a comment if it is a declaration, and say whether it was."""
        found = _DECLARATION.match(source.text, start, end)
        if found:
            end = found.end() + len(source.text[found.end() : end].rstrip())
            self.macros.learn(source.text[found.end() : end])
            self._add(
                Declaration(Formula(source, found.end(), end, False, self.macros.current, None, spelling))
            )
        return found is not None

    def warn(self, code: str, message: str, place: Place) -> None:
        remark = Remark(code, message, place)
        if self._warned[code] < limits.WARNINGS_OF_A_KIND and remark not in self._warnings:
            self._warned[code] += 1
            self._warnings.append(remark)

    def unclosed(self, source: Source, start: int, end: int) -> None:
        message = f"{source.text[start:end]} is never closed, so this formula was not checked"
        self.warn("unclosed-formula", message, source.place(start))

    def finish(self, sources: tuple[Source, ...]) -> Document:
        self._end_prose()
        # Facts are written in the notation of the document, so they see its macros.
        first = next((block for block in self._blocks if isinstance(block, Formula)), None)
        macros = first.macros if first else self.macros.current
        facts = [
            Declaration(Formula(Source(fact), 0, len(fact), False, macros)) for fact in self._options.facts
        ]
        return Document(sources, (*facts, *self._blocks), tuple(self._warnings), tuple(self.dependencies))

    def _add(self, block: Block) -> None:
        self._end_prose()
        self._blocks.append(block)

    def _end_prose(self) -> None:
        if text := _tidy("".join(self._prose)):
            self._blocks.append(Prose(text))
        self._prose.clear()


def _tidy(text: str) -> str:
    return re.sub(r"\s{2,}|[^\S ]", _one_gap, _INVISIBLE.sub("", text))


def _one_gap(gap: re.Match[str]) -> str:
    return PARAGRAPH if len(_LINE_END.findall(gap[0])) > 1 else " "
