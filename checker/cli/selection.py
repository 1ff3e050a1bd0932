"""The options that commands share: which documents, read how, by how many workers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from checker.findings import STANDARD_INPUT as STANDARD_INPUT
from checker.running.config import Config, Settings, known_codes, known_encoding, load_config
from checker.running.discovery import find_documents
from checker.running.errors import SetupError
from checker.running.patterns import Patterns, absolute
from checker.running.runner import DEFAULT_TIMEOUT_SECONDS

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@dataclass(frozen=True)
class Selection:
    """The values of `selection_options`."""

    paths: tuple[str, ...]
    config: Path | None
    isolated: bool
    exclude: Patterns | None
    force_exclude: bool
    ignore: frozenset[str]
    encoding: str | None
    jobs: int | None
    timeout: float

    def settings(self, *, quick: bool = False) -> Settings:
        """Read afresh on each call."""
        if self.config and self.isolated:
            raise click.UsageError("--config and --isolated exclude each other")
        fixed = load_config(absolute(self.config)) if self.config else Config() if self.isolated else None
        return Settings(quick, self.encoding, self.ignore, self.exclude, fixed)

    def documents(self, settings: Settings, *, chapters: bool = True) -> list[str]:
        paths = self.paths or (".",)
        found = find_documents(paths, settings, force_exclude=self.force_exclude, chapters=chapters)
        # A hook may be handed nothing but excluded files, which is no fault.
        if not found and not (self.force_exclude and all(Path(path).is_file() for path in paths)):
            raise SetupError(f"no document found in {', '.join(paths)}")
        return found


def _checked(read: Callable[[Any], object]) -> Callable[[click.Context, click.Parameter, Any], object]:
    def callback(_context: click.Context, _parameter: click.Parameter, value: Any) -> object:
        try:
            return None if value is None else read(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return callback


def complete_code(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    from checker.rules import RULES

    return [code for code in RULES if code.startswith(start)]


_OPTIONS = (
    click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False, allow_dash=True)),
    click.option("--config", type=FILE, help="Use this configuration file for every document."),
    click.option("--isolated", is_flag=True, help="Read no configuration file."),
    click.option(
        "--exclude",
        metavar="PATTERN",
        multiple=True,
        callback=_checked(lambda lines: Patterns(Path.cwd(), lines) if lines else None),
        help="Leave out these files or folders too.",
    ),
    click.option("--force-exclude", is_flag=True, help="Apply include and exclude to named files too."),
    click.option(
        "--ignore",
        metavar="CODE",
        multiple=True,
        callback=_checked(lambda lists: known_codes(code for codes in lists for code in codes.split(","))),
        shell_complete=complete_code,
        help="Silence findings with these codes too (comma-separated).",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        callback=_checked(known_encoding),
        help="The encoding of the documents.  [default: utf-8]",
    ),
    click.option(
        "-j",
        "--jobs",
        metavar="N",
        type=click.IntRange(min=1),
        help="Worker processes.  [default: one a processor]",
    ),
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=click.FloatRange(0, 86400, min_open=True),
        default=DEFAULT_TIMEOUT_SECONDS,
        show_default=True,
        help="Give up on a file after this long.",
    ),
)


def selection_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
