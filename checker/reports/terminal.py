"""The pieces that the terminal reports are made of."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from checker.findings import FileReport, Step
from checker.reports.excerpt import Marked, changed_part, fit, source_lines
from checker.reports.safety import log_safe, one_line
from checker.reports.wording import details

STYLES = {
    **dict.fromkeys(("proved", "tested", "repaired"), "bold green"),
    **dict.fromkeys(("conditional", "warning", "left alone"), "bold yellow"),
    **dict.fromkeys(("wrong", "error"), "bold red"),
    "unchecked": "bold magenta",
    "given": "bold blue",
}
_FORMULA_LABELS = ("should be", "either", "or")
_LONGEST_FORMULA = 240
_PIPE_WIDTH = 100


class Terminal:
    """Writes `Text` only, so nothing that an author wrote is ever read as markup."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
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

    def heading(self, place: str, kind: str, code: str, message: str) -> None:
        tag = f"{kind}[{code}]" if code else kind
        head = Text.assemble((one_line(place), "bold"), ": ", (tag, STYLES[kind]))
        if self._stream.isatty() and head.cell_len + 2 + cell_len(message) > self.width:
            # The place stays whole, so that it can be clicked.
            self.line(head)
            self.paragraph(Text(one_line(message)), "  ")
        else:
            self.line(head, f": {one_line(message)}" if message else "")

    def source(self, report: FileReport, step: Step, style: str) -> None:
        gutter = len(str(step.end_line)) + 2
        for number, (left, mark, right) in source_lines(report, step, self.width - gutter - 3):
            self.line(
                (f"{number or '':>{gutter}} {'|' if number else ':'} ", "dim"), left, (mark, style), right
            )
            if number:
                carets = "^" * max(cell_len(mark), 1)
                self.line((" " * gutter + " | ", "dim"), " " * cell_len(left), (carets, style))

    def details(self, report: FileReport, step: Step, spoiled: Sequence[Step] = ()) -> None:
        for name, text in details(report, step, spoiled):
            if name in _FORMULA_LABELS:
                self.correction(name, step.after, text)
            else:
                self.detail(name, Text(one_line(text)))

    def detail(self, name: str, text: Text) -> None:
        self.paragraph(Text.assemble((f"{name}: ", "cyan"), text), "  ", "    ")

    def correction(self, name: str, old: str, new: str) -> None:
        self.formula(name, changed_part(one_line(old), one_line(new)), "bold green")

    def formula(self, name: str, parts: Marked, style: str) -> None:
        left, mark, right = fit(parts, _LONGEST_FORMULA)
        self.detail(name, Text.assemble(left, (mark, style), right))
