"""The options that commands share: which documents, read how, by how many workers."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import click

from checker.cli.console import tell
from checker.findings import STANDARD_INPUT as STANDARD_INPUT
from checker.running.config import Config, RunConfig, Settings, known_codes, known_encoding, load_config
from checker.running.confinement import refuse_outside
from checker.running.discovery import find_documents, repository_root
from checker.running.errors import SetupError
from checker.running.patterns import Patterns, absolute
from checker.running.runner import DEFAULT_TIMEOUT_SECONDS

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)

_SHELL_EXPANDS_WILDCARDS = sys.platform != "win32"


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
    confine: bool
    baseline: Path | None
    no_baseline: bool

    @property
    def confined_to(self) -> Path | None:
        here = Path(os.path.realpath(Path.cwd()))
        return (repository_root(here) or here) if self.confine else None

    def settings(self, *, quick: bool = False) -> Settings:
        """Read afresh on each call."""
        if self.config and self.isolated:
            raise click.UsageError("--config and --isolated exclude each other")
        refuse_outside(self.config, self.confined_to)
        fixed = load_config(absolute(self.config)) if self.config else Config() if self.isolated else None
        return Settings(quick, self.encoding, self.ignore, self.exclude, fixed, self.confined_to)

    def run_config(self, settings: Settings, **options: object) -> RunConfig:
        """The configuration's keys for a whole run, under the `options` that were given."""
        if self.baseline and self.no_baseline:
            raise click.UsageError("--baseline and --no-baseline exclude each other")
        given: dict[str, Any] = {"baseline": self.baseline, "jobs": self.jobs} | options
        chosen = replace(settings.run_in(self.folder), **{k: v for k, v in given.items() if v is not None})
        if self.no_baseline:
            return replace(chosen, baseline=None)
        refuse_outside(chosen.baseline, settings.confined_to)
        return chosen

    @property
    def folder(self) -> Path:
        """The smallest that holds every path."""
        places = [absolute(path) for path in self.paths or (".",)]
        try:
            return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in places]))
        except (ValueError, OSError):  # They are on several drives, or one cannot be entered.
            return Path.cwd()

    def tell_unused_settings(self, settings: Settings, documents: Sequence[str]) -> None:
        used = {config.file for config in settings.configs_above(self.folder)}
        governing = (settings.config_in(absolute(path).parent) for path in documents)
        for file, keys in {c.file: c.run for c in governing if c.run and c.file not in used}.items():
            names = ", ".join(f"`{key.replace('_', '-')}`" for key in keys)
            tell(f"{file}: not applied, since this run is wider than its folder: {names}")
        if settings.confined_to and settings.fixed is None and used == {None}:
            above = (folder / "stepcheck.toml" for folder in settings.confined_to.parents)
            if file := next(filter(os.path.isfile, above), None):
                tell(f"{file}: not read, since --confine keeps the run within {settings.confined_to}")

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


def _expanded(_context: click.Context, _parameter: click.Parameter, paths: Sequence[str]) -> tuple[str, ...]:
    """What the shell has done everywhere but on Windows."""
    if _SHELL_EXPANDS_WILDCARDS:
        return tuple(paths)
    wanted = (os.path.expandvars(os.path.expanduser(path)) for path in paths)  # noqa: PTH111
    return tuple(name for path in wanted for name in sorted(glob(path, recursive=True)) or [path])  # noqa: PTH207


def complete_code(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    from checker.rules import RULES

    return [code for code in RULES if code.startswith(start)]


_OPTIONS = (
    click.argument(
        "paths",
        metavar="[PATH]...",
        nargs=-1,
        type=click.Path(readable=False, allow_dash=True),
        callback=_expanded,
    ),
    click.option("--baseline", type=FILE, help="Accept the findings in this file."),
    click.option("--no-baseline", is_flag=True, help="Do not use the baseline of the configuration."),
    click.option("--confine", is_flag=True, help="Read and write nothing outside the repository."),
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
