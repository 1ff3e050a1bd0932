"""`stepcheck explain`."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from rich.text import Text

from checker.api import explain_file
from checker.cli.console import writing
from checker.cli.selection import FILE
from checker.documents.model import DocumentError
from checker.explaining.model import Explanation, NoStep
from checker.findings import Place
from checker.reports.safety import one_line
from checker.reports.terminal import Terminal
from checker.reports.wording import declaration_comment, label, likelihood
from checker.running.config import Config, Settings, known_encoding, load_config
from checker.running.errors import SetupError
from checker.running.patterns import absolute

# As the reports print it.
_PLACE = re.compile(r"(.+?)(?::cell ?(\d{1,9}))?:(\d{1,9})(?::(\d{1,9}))?:?", re.DOTALL)


@click.command()
@click.argument("place", metavar="PATH:LINE[:COLUMN]")
@click.option("--config", type=FILE, help="Use this configuration file.")
@click.option("--isolated", is_flag=True, help="Read no configuration file.")
@click.option("--encoding", metavar="NAME", help="The encoding of the document.  [default: utf-8]")
def explain(place: str, config: Path | None, isolated: bool, encoding: str | None) -> None:
    """Show how a step was read, and the evidence for its verdict.

    Without a COLUMN, every step on the line is shown. In a notebook, write PATH:cell 3:LINE.
    """
    found = _PLACE.fullmatch(place)
    if not found:
        raise click.UsageError("expected PATH:LINE or PATH:LINE:COLUMN, such as notes/ridge.md:12")
    if config and isolated:
        raise click.UsageError("--config and --isolated exclude each other")
    path, line = found[1], int(found[3])
    cell, column = (int(number) if number else None for number in found.group(2, 4))
    fixed = load_config(absolute(config)) if config else Config() if isolated else None
    options = Settings(encoding=_known(encoding), fixed=fixed).options_for(absolute(path))
    try:
        explanations = explain_file(path, line, column, options, cell=cell)
    except DocumentError as error:
        raise SetupError(f"{path}: {error}") from None
    except NoStep as error:
        raise SetupError(f"{place}: {error}") from None
    with writing(sys.stdout) as stream:
        terminal = Terminal(stream)
        for number, explanation in enumerate(explanations):
            if number:
                terminal.line()
            _show(terminal, path, explanation)


def _known(encoding: str | None) -> str | None:
    try:
        return encoding and known_encoding(encoding)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--encoding") from None


def _show(terminal: Terminal, path: str, explanation: Explanation) -> None:
    step = explanation.step
    terminal.heading(label(path, step.place), step.verdict, step.code, step.message)
    for title, lines in _sections(path, explanation):
        if lines:
            terminal.line()
            terminal.line((title, "bold cyan"))
            for line in lines:
                terminal.paragraph(Text(one_line(line)), "  ", "      ")


def _sections(path: str, explanation: Explanation) -> Iterator[tuple[str, Sequence[str]]]:
    step = explanation.step
    yield "Written", [step.before, f"{step.relation} {step.after}"][not step.before :]
    yield "Read as", explanation.reading
    yield "With names unfolded", explanation.unfolded
    yield "Given that", explanation.premises
    yield "Symbols", [f"{name}: {meaning}" for name, meaning in explanation.symbols.items()]
    yield "Facts used", [f"{_where(fact.place)}: {fact.text}" for fact in explanation.facts]
    yield "Proved by these moves", [f"- {move}" for move in explanation.moves]
    yield "Not proved, because", [explanation.obstacle] if explanation.obstacle else []
    yield "Tested with random values", explanation.instances
    yield "Counterexample", [explanation.counterexample] if explanation.counterexample else []
    yield "Worth a look", [likelihood(step), *filter(None, [step.doubt])] if step.is_suspect else []
    clues = sorted(explanation.clues, key=lambda clue: -abs(clue[2]))
    yield "For a slip", [f"{weight:+.1f} {says} [{name}]" for name, says, weight in clues if weight > 0]
    yield "Against a slip", [f"{weight:+.1f} {says} [{name}]" for name, says, weight in clues if weight < 0]
    yield "Rests on", [f"{_where(other.place)}: {other.role} {other.text}" for other in step.related]
    yield "Repeats", [f"the mistake on {_where(step.carries)}"] if step.carries else []
    yield "Should be", [step.fix] if step.fix else [f"- {fix}" for fix in step.alternatives]
    yield "To state the condition", [declaration_comment(path, step.declaration)] if step.declaration else []
    yield "Warnings", [f"{warning.code}: {warning.message}" for warning in step.warnings]
    for side in explanation.second_readings:
        notes = [f"note: {difference}" for difference in side.differences]
        yield (
            f"Two readings of {one_line(side.latex)}",
            [f"stepcheck: {side.ours}", f"latex2sympy2: {side.theirs}", *notes],
        )


def _where(place: Place | None) -> str:
    if place is None:
        return "the configuration"
    line = f"line {place.line}" if place.cell is None else f"cell {place.cell}, line {place.line}"
    return f"{line} of {place.path}" if place.path else line
