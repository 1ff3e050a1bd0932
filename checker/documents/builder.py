"""Collects the blocks that a reader finds, and the macros in force at each."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from checker.documents import limits
from checker.documents.characters import INVISIBLE
from checker.documents.citations import cited_by, with_references
from checker.documents.delimiters import BLANK_LINE
from checker.documents.files import Files
from checker.documents.macros import MacroTable
from checker.documents.model import (
    Block,
    Closing,
    Declaration,
    Document,
    Formula,
    Heading,
    Opening,
    Prose,
    Reference,
    Source,
)
from checker.documents.parts import END_OF_PROOF, FORMULA_ENDS_PROOF, part_led_in
from checker.documents.scopes import Scopes
from checker.documents.timeline import Timeline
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
_PARAGRAPH_START = re.compile(f"(?<={PARAGRAPH})")
_ONLY_A_MARK = re.compile(r"(?:[\s{$]|\\(?:hfill|q?quad|tag\*?|[,; ]))*")


@dataclass
class OpenFile:
    """What is kept apart for the document itself, and for each included file while it is read."""

    included: Source | None
    scopes: Scopes
    warnings: list[Remark] = field(default_factory=list)
    warned: Counter[str] = field(default_factory=Counter)
    has_maths: bool = False
    # The last place at which mathematics could not be read.
    warned_at: tuple[Source | None, int] = (None, 0)


class Builder:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.macros = MacroTable()
        for definition in options.macros:
            self.macros.learn(definition)
        self.files = Files(options)
        self._timeline = Timeline()
        self.blocks = self._timeline.blocks
        self._open = [OpenFile(None, Scopes(self.blocks.append))]
        self._prose: list[str] = []
        self._next_label: str | None = None
        # The labels that have been given outside a formula.
        self.labels: set[str | None] = set()

    @property
    def _file(self) -> OpenFile:
        return self._open[-1]

    def prose(self, text: str) -> None:
        self._prose.append(text)

    def reference(self, target: str) -> None:
        self._end_prose(before_reference=True)
        self.blocks.append(Reference(target.strip()))

    def heading(self, level: int, text: str) -> None:
        """One such as "Example 3" opens its part, as a lead-in does."""
        title = " ".join(_tidy(text).split())
        part = part_led_in(title) if level < FRAME_LEVEL else None
        self._end_prose()
        self._file.scopes.close_unmarked(part)
        self._next_label = None
        self.blocks.append(Heading(level, title))
        if part:
            self.open(Opening(part))

    def open(self, opening: Opening, key: Hashable = None) -> None:
        """Without a key to close it by, it lasts until the next part, heading or end-of-proof mark."""
        label = opening.label or (None if opening.is_item else self._take_label())
        self._end_prose()
        self._file.scopes.open(replace(opening, label=label), key)
        self.labels.add(label)

    def open_box(self, key: Hashable) -> None:
        self._end_prose()
        self._file.scopes.open_box(key)

    def close(self, key: Hashable) -> None:
        self._end_prose()
        self._file.scopes.close(key)

    def end_proof(self) -> None:
        self._end_prose()
        self._file.scopes.close_unmarked()

    def formula(
        self,
        source: Source,
        start: int,
        end: int,
        display: bool,
        spelling: Spelling = TEX,
        label: str | None = None,
    ) -> Formula | None:
        """The formula, unless it only defines macros, cites an equation or marks the end of a proof."""
        text = source.text[start:end]
        if not display and (target := cited_by(text)):
            self.reference(target)
            return None
        if "stepcheck" in text.lower():
            for found in _COMMENT.finditer(source.text, start, end):
                if found.lastindex:
                    self.comment(source, *found.span(found.lastindex), spelling)
        rest = self.macros.learn(text)
        mark = FORMULA_ENDS_PROOF.search(text, max(len(text) - 100, 0))
        formula = None
        if mark and _ONLY_A_MARK.fullmatch(text, 0, mark.start()):
            pass
        elif any(line.strip()[:1] not in ("", "%") for line in rest.splitlines()):
            display = display or bool(_ALIGNED.search(rest))
            anchor = self._take_label() if display else None
            formula = Formula(source, start, end, display, self.macros.current, label or anchor, spelling)
            self._add(formula)
            self.labels.add(formula.label)
            self._file.has_maths = True
        if mark and (formula is None or display):
            self.end_proof()
        return formula

    def number(self, formula: Formula, numbers: tuple[str, ...]) -> None:
        """Give its numbers to a formula that has just been added."""
        at = next(at for at in range(-1, -len(self.blocks) - 1, -1) if self.blocks[at] is formula)
        self.blocks[at] = replace(formula, numbers=numbers)

    def label_last_display(self, label: str) -> None:
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Formula) and not "".join(self._prose).strip():
            self.blocks[-1] = replace(last, label=label, display=True)

    def label_next(self, label: str) -> None:
        """Name the display or the part that follows, unless words come first."""
        self._end_prose()
        self._next_label = label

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
        remark, file = Remark(code, message, place), self._file
        if file.warned[code] < limits.WARNINGS_OF_A_KIND and remark not in file.warnings:
            file.warned[code] += 1
            file.warnings.append(remark)

    def unclosed(self, source: Source, start: int, end: int) -> None:
        message = f"{source.text[start:end]} is never closed, so this formula was not checked"
        self.warn("unclosed-formula", message, source.place(start))
        self._file.has_maths, self._file.warned_at = True, (source, start)

    def unread(self, source: Source, position: int, cause: str) -> None:
        """Say, once in a paragraph, that mathematics was passed over."""
        file, place = self._file, source.place(position)
        between = source.layout[file.warned_at[1] : position] if file.warned_at[0] is source else PARAGRAPH
        if re.search(BLANK_LINE, between):
            self.warn("unread-maths", f"{cause}, so the mathematics here was not checked", place)
        file.has_maths, file.warned_at = True, (source, position)

    @contextmanager
    def including(self, source: Source) -> Iterator[OpenFile]:
        """What is added meanwhile belongs to another file."""
        self.end_proof()
        self._timeline.turn_to(source)
        self._open.append(OpenFile(source, Scopes(self.blocks.append)))
        yield self._file
        self._end_file()
        self._open.pop()
        self._timeline.turn_to(self._file.included)

    def finish(self, sources: tuple[Source, ...]) -> Document:
        self._end_file()
        # A chapter may lie inside a scope of the file that includes it.
        unclosed = sum(isinstance(block, Opening) - isinstance(block, Closing) for block in self.blocks)
        # Facts are written in the notation of the document, so they see its macros.
        first = next((block for block in self.blocks if isinstance(block, Formula)), None)
        macros = first.macros if first else self.macros.current
        facts = [
            Declaration(Formula(Source(fact), 0, len(fact), False, macros)) for fact in self.options.facts
        ]
        blocks = (*facts, *self.blocks, *(Closing() for _ in range(unclosed)))
        return Document(sources, blocks, tuple(self._file.warnings), tuple(self.files.consulted))

    def _end_file(self) -> None:
        self._end_prose()
        self._file.scopes.close_down_to(0)

    def _take_label(self) -> str | None:
        self._end_prose()
        label, self._next_label = self._next_label, None
        return label

    def _add(self, block: Block) -> None:
        self._end_prose()
        self.blocks.append(block)

    def _end_prose(self, before_reference: bool = False) -> None:
        text = _tidy("".join(self._prose))
        self._prose.clear()
        if text.strip():
            self._next_label = None
        last = self.blocks[-1] if self.blocks else None
        in_sentence = isinstance(last, Reference) or (isinstance(last, Formula) and not last.display)
        starts = last.text.endswith(PARAGRAPH) if isinstance(last, Prose) else not in_sentence
        paragraphs, words = _PARAGRAPH_START.split(text), ""
        for index, paragraph in enumerate(paragraphs):
            is_last = index == len(paragraphs) - 1
            part = (starts or index) and part_led_in(paragraph, before_reference=before_reference and is_last)
            # The title of an environment is no second opening.
            if part and not (isinstance(last, Opening) and last.part is part and not words.strip()):
                self._add_words(words, starts)
                self._file.scopes.open(Opening(part), None)
                words, last = "", None
            words += paragraph
            if END_OF_PROOF.search(paragraph):
                self._add_words(words, starts)
                self._file.scopes.close_unmarked()
                words, last = "", None
        self._add_words(words, starts)

    def _add_words(self, words: str, starts_paragraph: bool) -> None:
        blocks = list(with_references(words, starts_paragraph))
        # An anchor, or the end of a box, does not part the words round it.
        if blocks and isinstance(blocks[0], Prose) and (before := self._timeline.take_last_words()):
            head, tail = before.rstrip(), blocks[0].text.lstrip()
            blocks[0] = Prose(head + _tidy(before[len(head) :] + blocks[0].text.removesuffix(tail)) + tail)
        self.blocks += blocks


def _tidy(text: str) -> str:
    return re.sub(r"\s{2,}|[^\S ]", _one_gap, _INVISIBLE.sub("", text))


def _one_gap(gap: re.Match[str]) -> str:
    return PARAGRAPH if len(_LINE_END.findall(gap[0])) > 1 else " "
