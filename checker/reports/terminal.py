"""The pieces that the terminal reports are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from checker.findings import FileReport, Step
from checker.reports.excerpt import Marked, changed_part, fit, source_lines
from checker.reports.outline import Found
from checker.reports.safety import log_safe, one_line
from checker.reports.wording import details

STYLES = {
    **dict.fromkeys(("proved", "tested", "repaired"), "bold green"),
    **dict.fromkeys(("conditional", "suspect", "warning", "left alone"), "bold yellow"),
    **dict.fromkeys(("wrong", "error"), "bold red"),
    "unchecked": "bold magenta",
    "given": "bold blue",
}
_FORMULA_LABELS = ("should be", "would hold as", "either", "or")
_SHORT_FORMULA, _LONGEST_FORMULA = 70, 240
# What is kept around a change, however narrow the terminal.
_LEAST_CONTEXT = 30
_PIPE_WIDTH = 100


class Terminal:
    """Writes `Text` only, so nothing that an author wrote is ever read as markup."""

    def __init__(self, stream: TextIO, *, whole_formulas: bool = False) -> None:
        self._stream, self._whole_formulas = stream, whole_formulas
        self._console = Console(file=stream, markup=False, emoji=False, highlight=False)
        self._plain = self._console.color_system is None or self._console.no_color
        # What goes down a pipe must not depend on the window that it was started from.
        self.width = max(self._console.width, 24) if stream.isatty() else _PIPE_WIDTH

    def line(self, *parts: str | tuple[str, str] | Text) -> None:
        text = Text.assemble(*parts)
        if (safe := log_safe(text.plain)) != text.plain:
            text = Text(safe)
        if self._plain:
            self._stream.write(text.plain.rstrip() + "\n")
        else:
            self._console.print(text, soft_wrap=True)

    def paragraph(self, text: Text, first: str = "", rest: str = "  ") -> None:
        """Wrapped at spaces on a terminal. A pipe gets one line, for `grep` and editors."""
        rows: Iterable[Text] = [text]
        if self._stream.isatty() and cell_len(first) + text.cell_len > self.width:
            rows = text.wrap(
                self._console, self.width - max(cell_len(first), cell_len(rest)), overflow="fold"
            )
        for number, row in enumerate(rows):
            row.rstrip()
            self.line(rest if number else first, row)

    def items(self, items: Sequence[Text], separator: str) -> None:
        """Like `paragraph`, but a line ends between two items if it can."""
        row, indent = items[0], ""
        for item in items[1:]:
            joined = Text.assemble(row, f"{separator} ", item)
            if self._stream.isatty() and len(indent) + joined.cell_len + len(separator) > self.width:
                self.paragraph(Text.assemble(row, separator), indent)
                row, indent = item, "  "
            else:
                row = joined
        self.paragraph(row, indent)

    def heading(self, place: str, kind: str, code: str, message: str) -> None:
        tag = f"{kind}[{code}]" if code else kind
        head = Text.assemble((one_line(place), "bold"), ": ", (tag, STYLES[kind]))
        if self._stream.isatty() and head.cell_len + 2 + cell_len(message) > self.width:
            # The place stays whole, so that it can be clicked.
            self.line(head)
            self.paragraph(Text(one_line(message)), "  ")
        else:
            self.line(head, f": {one_line(message)}" if message else "")

    def source(self, report: FileReport, step: Step, style: str) -> list[str]:
        """Underline the fault. Returns the source that was shown."""
        gutter, shown = len(str(step.end_line)) + 2, []
        for number, (left, mark, right) in source_lines(report, step, self.width - gutter - 3):
            self.line(
                (f"{number or '':>{gutter}} {'|' if number else ':'} ", "dim"), left, (mark, style), right
            )
            shown.append(left + mark + right)
            if number:
                carets = "^" * max(cell_len(mark), 1)
                self.line((" " * gutter + " | ", "dim"), " " * cell_len(left), (carets, style))
        return shown

    def whole_source(self, report: FileReport, step: Step, style: str) -> None:
        """For a remark that is not about the step's fault."""
        self.source(report, replace(step, fault=None), style)

    def details(self, report: FileReport, step: Step, spoiled: Sequence[Found] = ()) -> None:
        for name, text in details(report, step, spoiled):
            if name in _FORMULA_LABELS:
                self.correction(name, step.after, text)
            elif name == "counterexample":
                values, colon, outcome = one_line(text).rpartition(": ")
                self.detail(name, Text(values + colon.strip() or outcome))
                if values:
                    self.paragraph(Text(outcome), "    ", "    ")
            else:
                self.detail(name, Text(one_line(text)))

    def detail(self, name: str, text: Text) -> None:
        self.paragraph(Text.assemble((f"{one_line(name)}: ", "cyan"), text), "  ", "    ")

    def correction(self, name: str, old: str, new: str) -> None:
        self.formula(name, changed_part(one_line(old), one_line(new)), "bold green")

    def quote(self, name: str, formula: str) -> None:
        """A long formula keeps its two ends."""
        parts = Marked("", formula, "")
        self.detail(name, Text(formula if self._whole_formulas else fit(parts, self._room(name)).mark))

    def _room(self, name: str) -> int:
        return max(self.width - len(f"  {name}: "), _LEAST_CONTEXT)

    def formula(self, name: str, parts: Marked, style: str) -> None:
        """Trimmed to one line around the mark, unless the mark needs more or the whole is short."""
        needed = min(max(cell_len(parts.mark) + _LEAST_CONTEXT, _SHORT_FORMULA), _LONGEST_FORMULA)
        left, mark, right = parts if self._whole_formulas else fit(parts, max(self._room(name), needed))
        self.detail(name, Text.assemble(left, (mark, style), right))
