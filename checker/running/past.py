"""A repository as it was at a commit, laid out in a scratch folder so that any reader can read it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.documents.decoding import read_bytes
from checker.documents.model import DocumentError
from checker.running.config import CONFIG_NAMES, Config, Settings, load_config
from checker.running.confinement import is_outside
from checker.running.errors import SetupError
from checker.running.git import Repository
from checker.running.patterns import absolute


@contextmanager
def past_of(repository: Repository, commit: str, today: Settings) -> Iterator["Past"]:
    # Hidden, so that no walk enters it.
    with TemporaryDirectory(prefix=".stepcheck-", dir=today.confined_to) as scratch:
        past = Past(repository, Path(os.path.realpath(scratch)), today)
        past.lay_out(commit)
        yield past


@dataclass
class Past:
    """The scratch folder stands for the whole file system, so that `../shared/macros` has a place in it."""

    repository: Repository
    scratch: Path
    today: Settings
    # The files that git has no history of, which are taken to have been as they are.
    borrowed: set[Path] = field(default_factory=set)
    _differs: dict[Path, bool] = field(default_factory=dict)

    def lay_out(self, commit: str) -> None:
        root = self.repository.root
        for link, target in self.repository.export(commit, self.then(root)).items():
            if self._is_plain(link.parent):
                with suppress(OSError, ValueError):  # Windows lets few users make a link.
                    link.parent.mkdir(parents=True, exist_ok=True)
                    link.symlink_to(self.then(Path(target)) if Path(target).is_absolute() else target)
        self.borrow(folder / name for folder in root.parents for name in CONFIG_NAMES)

    def then(self, path: Path) -> Path:
        return self.scratch / path.relative_to(path.anchor)

    def now(self, path: Path) -> Path | None:
        inside = path.is_relative_to(self.scratch)
        return self.repository.root.anchor / path.relative_to(self.scratch) if inside else None

    @cached_property
    def settings(self) -> Settings:
        today = self.today
        settings = _EarlierSettings(today.quick, today.encoding, fixed=today.fixed)
        settings.past = self
        settings.confined_to = self.then(today.confined_to) if today.confined_to else None
        if today.fixed and today.fixed.file:
            earlier = self.then(today.fixed.file)
            self.borrow([today.fixed.file])
            if not is_outside(earlier, settings.confined_to):
                with suppress(SetupError):
                    settings.fixed = load_config(earlier)
        return settings

    def borrow(self, paths: Iterable[Path]) -> None:
        """Copy in those of today's files that are ignored by git or lie outside the repository."""
        for path in {Path(os.path.realpath(path)) for path in paths}:
            copy = self.then(path)
            if os.path.lexists(copy) or not self._is_plain(copy.parent) or not self._has_no_history(path):
                continue
            if (content := _content(path, self.today.confined_to)) is not None:
                with suppress(FileExistsError, NotADirectoryError):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(content)
                    self.borrowed.add(path)

    def differs(self, path: Path) -> bool:
        """Line ends do not count, since git may convert them."""
        if path not in self._differs:
            old = _content(self.then(path), self.settings.confined_to)
            new = _content(path, self.today.confined_to)
            self._differs[path] = (old and old.splitlines()) != (new and new.splitlines())
        return self._differs[path]

    def _has_no_history(self, path: Path) -> bool:
        return not path.is_relative_to(self.repository.root) or not self._ignored.isdisjoint(
            (path, *path.parents)
        )

    @cached_property
    def _ignored(self) -> set[Path]:
        return set(self.repository.ignored())

    @staticmethod
    def _is_plain(folder: Path) -> bool:
        """No link leads to it, so what is put in it stays in the scratch folder."""
        return os.path.realpath(folder) == str(folder)


class _EarlierSettings(Settings):
    past: Past

    def config_in(self, folder: Path) -> Config:
        """A configuration that was broken, and has been mended since, must not stop the run."""
        now = self.past.now(folder)
        if now is None:
            return Config()
        try:
            return super().config_in(folder)
        except SetupError:
            return self.past.today.config_in(absolute(now))


def _content(path: Path, confined_to: Path | None) -> bytes | None:
    with suppress(DocumentError):
        return None if is_outside(path, confined_to) else read_bytes(path)
    return None
