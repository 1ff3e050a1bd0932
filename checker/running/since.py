"""`--since`: find the documents that a change can have touched, and check them as they are and were."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from checker.documents import read_file
from checker.documents.model import DocumentError
from checker.findings import FileReport
from checker.options import Options
from checker.running.comparing import Comparison, compare, is_refuted
from checker.running.confinement import is_outside
from checker.running.discovery import find_documents, repository_root
from checker.running.errors import SetupError
from checker.running.git import Repository
from checker.running.past import Past, past_of
from checker.running.patterns import absolute
from checker.running.runner import Runner
from checker.silencing import findings_of


@dataclass(frozen=True)
class Review:
    comparison: Comparison
    # For standard error.
    notes: list[str]
    # Today's files that a document which was not checked depends on.
    dependencies: list[str]


def review(
    revision: str,
    paths: Sequence[str],
    documents: Sequence[str],
    runner: Runner,
    check: Callable[[Sequence[str]], list[FileReport]],
    *,
    everything: bool = False,
) -> Review:
    """`paths` led to `documents`, which `check` checks as they are. With `everything`, even the unchanged."""
    repository = _repository_of(documents, runner.settings.confined_to)
    commit = repository.fork_point(revision)
    with past_of(repository, commit, runner.settings) as past:
        history = _History(past, runner)
        removed = history.find_removed(paths)
        unchanged = history.unchanged(documents)
        changed = [name for name in documents if name not in unchanged]
        reports = check(documents if everything else changed)
        earlier = [report for report in reports if report.path in unchanged]
        if any(_has_doubts(report) for report in reports if report.path not in unchanged):
            earlier += history.check(changed, removed)
    notes = [f"files changed since {revision} ({commit[:7]}): {len(changed)} of {len(documents)}"]
    notes += [
        f"{report.path} could not be checked as it was at {revision}, so its findings are new: {report.error}"
        for report in earlier
        if report.error and report.path in changed
    ]
    return Review(compare(revision, earlier, reports), notes, list(map(str, history.consulted)))


def _repository_of(documents: Sequence[str], confined_to: Path | None) -> Repository:
    places = [absolute(name) for name in documents if not is_outside(name, confined_to)]
    root = repository_root(Path.cwd())
    if places and not (root and all(place.is_relative_to(root) for place in places)):
        root = repository_root(Path(os.path.commonpath(places)))
    if root is None:
        raise SetupError("--since needs the notes to be in one git repository")
    return Repository(root)


def _has_doubts(report: FileReport) -> bool:
    return any(findings_of(report)) or any(map(is_refuted, report.steps))


def _dependencies(path: Path, options: Options) -> tuple[str, ...]:
    with suppress(DocumentError):
        return read_file(path, options).dependencies
    return ()


class _History:
    def __init__(self, past: Past, runner: Runner) -> None:
        self._past, self._today = past, runner
        self._earlier = replace(runner, settings=past.settings)
        self.consulted: set[Path] = set()

    def find_removed(self, paths: Sequence[str]) -> list[Path]:
        """The documents that are gone, wherever they were: a new one may be one of them renamed."""
        past = self._past
        # As today's were found, so that each chapter is read under the root that led to it.
        found = find_documents([str(past.then(absolute(path))) for path in paths], past.settings)
        found += find_documents([str(past.then(past.repository.root))], past.settings, chapters=False)
        places = filter(None, (past.now(absolute(name)) for name in dict.fromkeys(found)))
        return [path for path in places if not os.path.lexists(path) and not past.today.excludes(path)]

    def unchanged(self, documents: Sequence[str]) -> set[str]:
        """Those whose text, options and every file that they depend on, then or now, are as they were."""
        past, places = self._past, {name: absolute(name) for name in documents}
        now = self._read(places, self._today)
        self.consulted = {path for paths in now.values() for path in paths}
        past.borrow(self.consulted | set(places.values()))
        same = {
            name: past.then(place)
            for name, place in places.items()
            if name in now and self._is_as_it_was(place) and not any(map(past.differs, now[name]))
        }
        then = self._read(same, self._earlier)
        return {name for name in then if not any(map(past.differs, filter(None, map(past.now, then[name]))))}

    def check(self, changed: Sequence[str], removed: Sequence[Path]) -> list[FileReport]:
        """Their earlier reports, under the paths that they have or would have today."""
        places = {name: absolute(name) for name in changed} | {str(path): path for path in removed}
        names = {str(self._past.then(place)): name for name, place in places.items() if self._existed(place)}
        return [replace(report, path=names[report.path]) for report in self._earlier.check(list(names))]

    def _existed(self, place: Path) -> bool:
        return place not in self._past.borrowed and os.path.isfile(self._past.then(place))

    def _is_as_it_was(self, place: Path) -> bool:
        past = self._past
        if is_outside(place, past.today.confined_to) or not self._existed(place) or past.differs(place):
            return False
        old, new = past.settings.options_for(past.then(place)), past.today.options_for(place)
        return (old.encoding, old.macros, old.facts) == (new.encoding, new.macros, new.facts)

    @staticmethod
    def _read(places: dict[str, Path], runner: Runner) -> dict[str, list[Path]]:
        """What each document depends on. One whose reading crashed or hung is left out."""
        options = runner.settings.options_for
        tasks = {name: partial(_dependencies, place, options(place)) for name, place in places.items()}
        found = replace(runner, progress=lambda progress: None).run(tasks)
        return {name: list(map(absolute, paths)) for name, paths in found.items() if isinstance(paths, tuple)}
