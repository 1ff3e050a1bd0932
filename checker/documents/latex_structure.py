"""The commands and environments of LaTeX that make its sections, theorems, items and citations."""

import re
from collections.abc import Callable

from checker.documents.builder import FRAME_LEVEL, PARAGRAPH, Builder
from checker.documents.chapters import Chapters
from checker.documents.cursor import OVERLAY, Cursor
from checker.documents.definitions import Macro
from checker.documents.groups import Groups
from checker.documents.model import Opening, Part
from checker.documents.parts import part_led_in, part_named

_HEADINGS = {
    r"\part": 1,
    r"\chapter": 1,
    r"\section": 2,
    r"\subsection": 3,
    r"\subsubsection": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
    **dict.fromkeys((r"\frametitle", r"\exercise", r"\problem"), FRAME_LEVEL),
}
_FRAME = re.compile(r"(?:vb)?frame[a-z2]?(?<!framed)")
_EXERCISE = re.compile(r"(?:exercise|problem|question|homeworkProblem)\*?", re.I)
_STATEMENT = re.compile(
    r"(?:theorem|lemma|proposition|corollary|definition|example|proof|solution|remark)\*?"
)
_BOX = re.compile(r".*(?:box|block|framed|shaded|quote|quotation|leftbar)\*?", re.I)
# Each starts an item, if only in this environment.
_ITEMS = {r"\item": "", r"\part": "parts", r"\subpart": "", r"\subsubpart": "", r"\task": "tasks"}
_REFERENCES = re.compile(r"\\(?:eq|[cCvV]|[aA]uto|labelc|name|z|th|sub|hyper)?ref|\\refeq|\\[cC]refrange")
_MATTER = {r"\frontmatter": True, r"\mainmatter": False, r"\backmatter": True}
_LABEL = re.compile(r"(?:\s*+(?:\[[^\]]{0,300}\]|\{[^{}]{0,300}\}|%.*+)){0,5}\s*\\label\s*\{([^{}]*)\}")


class Structure:
    """`read_title` takes the title at a cursor, and gives its words if it has one."""

    def __init__(
        self,
        builder: Builder,
        chapters: Chapters,
        groups: Groups,
        read_title: Callable[[Cursor], str | None],
        is_whole: bool,
    ) -> None:
        self._builder = builder
        self._chapters = chapters
        self._groups = groups
        self._read_title = read_title
        # The file is a whole document, or its place in one is known.
        self._is_placed = is_whole or len(chapters.open) > 1

    def obey(self, name: str, cursor: Cursor) -> bool:
        """Act on a command of the running text, and say whether it was one of these."""
        builder, numbering = self._builder, self._chapters.setting.numbering
        if name in _ITEMS and _ITEMS[name] in ("", self._groups.environment):
            cursor.take(OVERLAY)
            builder.prose(PARAGRAPH)
            self._groups.begin_item()
        elif name in _HEADINGS:
            if not cursor.take(r"\*"):
                self._count_section(name[1:])
            builder.heading(_HEADINGS[name], self._read_title(cursor) or "")
            if name in (r"\exercise", r"\problem"):
                builder.open(Opening(Part.EXERCISE))
        elif _REFERENCES.fullmatch(name):
            self._cite(name, cursor)
        elif name == r"\question" and not builder.macros.lookup(name):
            builder.prose(PARAGRAPH)
            builder.open(Opening(Part.EXERCISE))
        elif name == r"\frame" and cursor.take(rf"(?:{OVERLAY})?(?:\[[^\]\n]*\])?\s*\{{"):
            builder.open(Opening(Part.FRAME), name)
            self._groups.begin("{", name)
        elif name in (r"\qed", r"\qedsymbol", r"\QED"):
            builder.end_proof()
        elif name == r"\appendix":
            numbering.begin_appendix()
        elif name in _MATTER:
            numbering.in_front_matter = _MATTER[name]
        else:
            return False
        return True

    def begin(self, name: str, defined: Macro | None, cursor: Cursor) -> bool:
        """Open an environment that holds text, and say whether it is a theorem or the like."""
        builder = self._builder
        part, label = self._part(name, defined), _LABEL.match(cursor.text, cursor.position)
        if part is Part.FRAME or _EXERCISE.fullmatch(name):
            default = "" if part is Part.FRAME else name.capitalize()
            builder.heading(FRAME_LEVEL, self._read_title(cursor) or default)
        else:
            builder.prose(PARAGRAPH)
        if part:
            builder.open(Opening(part, label[1].strip() if label else None), name)
        elif _BOX.fullmatch(name):
            builder.open_box(name)
        if _STATEMENT.fullmatch(name):
            builder.prose(name.rstrip("*").capitalize() + ". ")
        if name == "subequations":
            self._chapters.setting.numbering.begin_subequations()
        return part is not None

    def _part(self, name: str, defined: Macro | None) -> Part | None:
        if _FRAME.fullmatch(name):
            return Part.FRAME
        parts = self._chapters.setting.parts
        if name in parts or defined is None:
            return parts.get(name) or part_named(name)
        inner = re.findall(r"\\begin\s*\{([^{}]*)\}", defined.body)
        wrapped = next(filter(None, (parts.get(other) or part_named(other) for other in inner)), None)
        return wrapped or part_led_in(re.sub(r"\\[A-Za-z]+|[{}\[\]]", "", defined.body)) or part_named(name)

    def _count_section(self, counter: str) -> None:
        numbering = self._chapters.setting.numbering
        if counter == "chapter" and numbering.top != counter:
            numbering.known &= self._is_placed
            numbering.use_chapters()
        numbering.step(counter)

    def _cite(self, name: str, cursor: Cursor) -> None:
        cursor.take(r"\*")
        labels = (cursor.option() if name == r"\hyperref" else cursor.group()) or ""
        if name.endswith("range"):
            labels = f"{labels},{cursor.group() or ''}"
        is_list = name.lower().startswith((r"\c", r"\labelc"))
        for index, label in enumerate(filter(str.strip, labels.split(",") if is_list else [labels])):
            self._builder.prose(" " if index else "")
            self._builder.reference(label)
