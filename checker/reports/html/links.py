"""The ids of files and steps on the page, and links to them."""

from dataclasses import replace

from checker.findings import FileReport, Place
from checker.reports.html.markup import text
from checker.reports.outline import Found, Outline
from checker.reports.wording import label, relative_path, short_label


class Links:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._files = {
            id(report): (f"f{number}", relative_path(report.path, outline.view.root))
            for number, report in enumerate(outline.reports, 1)
        }

    def file_id(self, report: FileReport) -> str:
        return self._files[id(report)][0]

    def path(self, report: FileReport) -> str:
        return self._files[id(report)][1]

    def step_id(self, found: Found) -> str:
        return f"{self.file_id(found.report)}-{found.step.cell or 0}-{found.step.line}-{found.step.column}"

    def to_file(self, report: FileReport, place: Place | None = None) -> str:
        return f'<a href="#{self.file_id(report)}">{text(label(self.path(report), place))}</a>'

    def to_step(self, found: Found, origin: FileReport | None = None, words: str | None = None) -> str:
        """It names the file, unless that is `origin` or the only one."""
        place = found.step.place
        is_near = found.report is origin or len(self._files) == 1
        words = words or (_line(place) if is_near else label(self.path(found.report), place))
        return f'<a href="#{self.step_id(found)}">{text(words)}</a>'

    def to_place(self, origin: FileReport, place: Place) -> str:
        """Plain text where the page has no step."""
        if found := self._outline.step_at(origin, place):
            return self.to_step(found, origin)
        if place.path is None:
            return _line(place)
        return text(short_label(replace(place, path=relative_path(place.path, self._outline.view.root))))


def _line(place: Place) -> str:
    return ("" if place.cell is None else f"cell {place.cell}, ") + f"line\u00a0{place.line}:{place.column}"
