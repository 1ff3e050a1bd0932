"""What every format says about a step, and which steps it shows."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.findings import FileReport, Place, Step, Verdict
from checker.reports.outline import Found, is_suspect
from checker.reports.view import View

SUSPECTS_TITLE = "Worth a look"
_COMMENTS = {"latex": "% stepcheck: {}", "rst": ".. stepcheck: {}"}
_MOST_PLACES = 6
_LONGEST_NAME = 24


def is_finding(step: Step, view: View) -> bool:
    return step.verdict is Verdict.CONDITIONAL or step.verdict.fails(view.strict)


def fails(step: Step, view: View) -> bool:
    return step.verdict.fails(view.strict) or (view.fail_on_suspects and is_suspect(step))


def regression(view: View) -> str:
    return f"verified at {view.since}, and now refuted"


def likelihood(step: Step) -> str:
    """An estimate never reads as a certainty."""
    return f"{min(round(100 * (step.suspicion or 0)), 99)}% likely to be a slip"


def label(path: str, place: Place | None) -> str:
    if place is None:
        return path
    cell = "" if place.cell is None else f":cell {place.cell}"
    return f"{place.path or path}{cell}:{place.line}:{place.column}"


def short_label(place: Place) -> str:
    if place.path:
        return label(place.path, place)
    return ("" if place.cell is None else f"cell {place.cell} ") + f"{place.line}:{place.column}"


def relative_path(path: str, root: Path) -> str:
    """A file outside the repository keeps its absolute path. A linked file keeps its own name."""
    if path.startswith("<") and path.endswith(">"):
        return path
    absolute = Path(path).parent.resolve() / Path(path).name
    top = root.resolve()
    return (absolute.relative_to(top) if absolute.is_relative_to(top) else absolute).as_posix()


def declaration_comment(path: str, declaration: str) -> str:
    from checker.documents import format_of

    return _COMMENTS.get(format_of(Path(path)), "<!-- stepcheck: {} -->").format(declaration)


def headline(step: Step) -> str:
    return step.message or step.code.replace("-", " ")


def has_short_left_side(step: Step) -> bool:
    """Such as the `w` of a result, which is best shown on the same line."""
    return step.relation != "=>" and 0 < len(step.before) <= _LONGEST_NAME


def as_statement(step: Step, text: str) -> str:
    """The step's `text` as it would be quoted: after a short left side, and without alignment marks."""
    return unaligned(f"{step.before} {step.relation} {text}" if has_short_left_side(step) else text)


def unaligned(latex: str) -> str:
    """In a matrix, `&` is no alignment mark."""
    return latex if "\\begin" in latex else re.sub(r"(?<!\\)&", "", latex)


def details(report: FileReport, step: Step, spoiled: Sequence[Found] = ()) -> Iterator[tuple[str, str]]:
    """Labelled lines that follow a step's message."""
    if is_suspect(step):
        yield "suspect", likelihood(step) + (f": {step.doubt}" if step.doubt else "")
    for other in step.related:
        yield other.role, f"{unaligned(other.text).strip()} (at {short_label(other.place)})"
    if step.fix is not None:
        yield fix_label(step), step.fix
    for number, alternative in enumerate(step.alternatives):
        yield "or" if number else "either", alternative
    if step.counterexample:
        yield "counterexample", step.counterexample
    if step.declaration:
        yield "to state it", declaration_comment(report.path, step.declaration)
    if step.carries:
        yield "carries", f"the mistake at {short_label(step.carries)}"
    if spoiled:
        places = listed_places([later.place_from(report) for later in spoiled])
        yield "spoils", f"{len(spoiled)} later step{'s' * (len(spoiled) > 1)}, at {places}"


def fix_label(step: Step) -> str:
    """A suspect may be right as it stands."""
    return "would hold as" if is_suspect(step) and not step.carries else "should be"


def listed_places(found: Sequence[Place]) -> str:
    places = list(map(short_label, found))
    if len(places) > _MOST_PLACES:
        places[_MOST_PLACES - 1 : -1] = ["..."]
    return ", ".join(places)
