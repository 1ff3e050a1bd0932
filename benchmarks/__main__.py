"""Measure stepcheck against its speed targets, and print a Markdown table."""

import compileall
import os
import platform
import shlex
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click
import sympy

import checker
from benchmarks.editing import editing, sign_slips
from benchmarks.notes import book, chain_of_definitions, lecture, loose_files, scalar_note
from benchmarks.timing import Run, measure, median

SCALAR_STEPS = 400
LECTURE_SECTIONS = 40
SLIPS = 5
MEASURES = (
    "scalar",
    "note",
    "folder",
    "workers",
    "cache",
    "length",
    "chapters",
    "files",
    "definitions",
    "edit",
    "memory",
)
# The speed-ups that are asked for. Any other is shown for comparison.
TARGETS = {("scalar", "math-verify"): 20, ("folder", "the release"): 3}

# What was measured, the figures, their ratio, the target, and whether it is met.
Row = tuple[str, str, str, str, bool | None]


@dataclass
class Benchmark:
    notes: Path
    source_note: Path
    peers: dict[str, list[str]]
    repeats: int
    scratch: Path
    edited: Path | None

    def scalar(self) -> Iterator[Row]:
        path = self._write("scalar.md", scalar_note(SCALAR_STEPS))
        yield from self._against_peers("scalar", f"{SCALAR_STEPS} scalar steps", path, self._repeat(path))

    def note(self) -> Iterator[Row]:
        importing = [sys.executable, "-c", "import sympy"]
        pairs = [(_check(self.source_note), measure(importing)) for _ in range(max(self.repeats, 5))]
        ours, theirs = (median(runs) for runs in zip(*pairs, strict=True))
        ratio = ours.seconds / theirs.seconds
        yield (
            "The source note, `import sympy`",
            _times(ours, theirs),
            f"{ratio:.2f}x",
            "at most 3x",
            ratio <= 3,
        )

    def folder(self) -> Iterator[Row]:
        yield from self._against_peers("folder", "The folder", self.notes, self._one_worker)

    def workers(self) -> Iterator[Row]:
        one, two = self._one_worker, self._repeat(self.notes, jobs=2)
        ratio, same = one.seconds / two.seconds, one.output == two.output
        result, target = f"{ratio:.2f}x faster, {_sameness(same)}", "at least 1.6x"
        yield "The folder, `-j 2`, `-j 1`", _times(two, one), result, target, same and ratio >= 1.6

    def cache(self) -> Iterator[Row]:
        first, *later = (_check(self.notes, cache=self.scratch / "cache") for _ in range(1 + self.repeats))
        again = median(later)
        share, same = again.seconds / first.seconds, again.output == first.output
        result = f"{share:.1%}, {_sameness(same)}"
        yield (
            "The folder again, its first run",
            _times(again, first),
            result,
            "at most 5%",
            same and share <= 0.05,
        )

    def length(self) -> Iterator[Row]:
        long, short = (self._repeat(self._write(f"{n}.md", lecture(n * LECTURE_SECTIONS))) for n in (10, 1))
        ratio, figures = long.seconds / short.seconds, _times_and_steps(long, short)
        result, met = f"{ratio:.1f}x, {long.megabytes:.0f} MB", ratio <= 12 and long.megabytes < 500
        yield "A document ten times as long, the original", figures, result, "at most 12x, 500 MB", met

    def chapters(self) -> Iterator[Row]:
        yield self._growth("A book of 100 chapters, of 10", book, 100, "main.tex")

    def files(self) -> Iterator[Row]:
        yield self._growth("400 loose TeX files, 40", loose_files, 400, ".")

    def definitions(self) -> Iterator[Row]:
        title = "A chain of 100 definitions, of 10"
        yield self._growth(title, lambda size: {"chain.md": chain_of_definitions(size)}, 100, "chain.md")

    def edit(self) -> Iterator[Row]:
        path = self.edited or self._write("edited.md", lecture(LECTURE_SECTIONS))
        text, full, first, whole = path.read_text("utf-8"), _check(path), [], []
        slips = sign_slips(text, full.output, SLIPS)
        with editing(path) as editor:
            for line, slipped in slips:
                editor.show(text)
                editor.wait_until_idle()
                before, marks = editor.seconds, editor.show(slipped)
                shown = editor.seconds
                editor.wait_until_idle()
                # An edit that gets no diagnostic must not look fast.
                if any(
                    mark["range"]["start"]["line"] <= line <= mark["range"]["end"]["line"] for mark in marks
                ):
                    first.append(shown - before)
                    whole.append(editor.seconds - before)
        if not first:
            sys.exit(f"{path}: no slip in a verified step got a diagnostic")
        for title, costs in (("its diagnostic", first), ("the end of all that it touches", whole)):
            share = statistics.median(costs) / full.processor_seconds
            spread = f"{min(costs):.2f} to {max(costs):.2f}, {len(costs)} of {len(slips)} slips marked"
            figures = f"{statistics.median(costs):.2f} s ({spread}), {full.processor_seconds:.2f} s"
            target, met = ("at most 5%", share <= 0.05) if costs is first else ("", None)
            yield (
                f"Processor time from an edit to {title}, a full check",
                figures,
                f"{share:.1%}",
                target,
                met,
            )

    def memory(self) -> Iterator[Row]:
        text, used = lecture(2), {}
        with editing(self._write("typed.md", text)) as editor:
            editor.show(text)
            for n in range(1, 1001):
                # No two are alike, and every fifth is wrong.
                editor.show(
                    f"{text}Last,\n\n$$(z + {n})^2 = z^2 {'+' if n % 5 else '-'} {2 * n} z + {n * n}$$\n"
                )
                used[n] = editor.megabytes
        ratio, figures = used[1000] / used[10], f"{used[1000]:.0f} MB, {used[10]:.0f} MB"
        yield (
            "The server's memory after 1,000 edits, after 10",
            figures,
            f"{ratio:.2f}x",
            "at most 1.5x",
            ratio <= 1.5,
        )

    def _growth(self, title: str, make: Callable[[int], dict[str, str]], size: int, checked: str) -> Row:
        runs = []
        for count in (size, size // 10):
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            for name, text in make(count).items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_text(text, encoding="utf-8")
            runs.append(self._repeat(folder / checked))
        large, small = runs
        ratio = large.seconds / small.seconds
        # Giving up on the later steps must not look fast.
        met = ratio <= 12 and large.verified >= 10 * small.verified > 0
        return title, _times_and_steps(large, small), f"{ratio:.1f}x", "at most 12x", met

    @cached_property
    def _one_worker(self) -> Run:
        return self._repeat(self.notes)

    def _against_peers(self, name: str, title: str, path: Path, ours: Run) -> Iterator[Row]:
        for peer, command in self.peers.items():
            options = ["--quick", "--no-cache", "-j", "1"] if peer == "the release" else []
            # Once: they are slow.
            theirs = measure([*command, "check", "--format", "json", *options, str(path)], allowed=(0, 1))
            ratio, target = theirs.seconds / ours.seconds, TARGETS.get((name, peer))
            met = ratio >= target and ours.verified >= theirs.verified if target else None
            wanted = f"at least {target}x" if target else ""
            yield f"{title}, {peer}", _times_and_steps(ours, theirs), f"{ratio:.1f}x faster", wanted, met

    def _repeat(self, path: Path, jobs: int = 1) -> Run:
        return median([_check(path, jobs) for _ in range(self.repeats)])

    def _write(self, name: str, text: str) -> Path:
        (path := self.scratch / name).write_text(text, encoding="utf-8")
        return path


def _check(path: Path, jobs: int = 1, cache: Path | None = None) -> Run:
    caching = ["--cache-dir", str(cache)] if cache else ["--no-cache"]
    options = ["--format", "json", "--quick", "-j", str(jobs), *caching]
    return measure([sys.executable, "-m", "checker", "check", *options, str(path)], allowed=(0, 1))


def _times(*runs: Run) -> str:
    return ", ".join(f"{run.seconds:.2f} s" for run in runs)


def _times_and_steps(*runs: Run) -> str:
    return ", ".join(f"{run.seconds:.2f} s ({run.verified} verified)" for run in runs)


def _sameness(same: bool) -> str:
    return "same report" if same else "DIFFERENT REPORT"


@click.command()
@click.argument("notes", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("source_note", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--math-verify", metavar="COMMAND", help="math-verify behind stepcheck's command line.")
@click.option("--latex2sympy2", metavar="COMMAND", help="latex2sympy2 behind stepcheck's command line.")
@click.option("--release", metavar="COMMAND", help="An earlier stepcheck, installed beside this one.")
@click.option(
    "--edited",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The note of the edit measure.  [default: a generated one]",
)
@click.option("--only", type=click.Choice(MEASURES), multiple=True, help="Take only these measures.")
@click.option("--repeats", type=click.IntRange(min=1), default=3, help="Runs of stepcheck a median is of.")
def main(
    notes: Path,
    source_note: Path,
    math_verify: str | None,
    latex2sympy2: str | None,
    release: str | None,
    edited: Path | None,
    only: tuple[str, ...],
    repeats: int,
) -> None:
    """Time stepcheck on the folder NOTES, on SOURCE_NOTE and on generated notes.

    A peer's COMMAND is run as `COMMAND check --format json PATH`, and must print the JSON report.
    The scalar and folder measures need a peer. Exits with 1 if a target is missed.
    """
    commands = {"math-verify": math_verify, "latex2sympy2": latex2sympy2, "the release": release}
    peers = {name: shlex.split(command) for name, command in commands.items() if command}
    for package in (checker, sympy):
        compileall.compile_dir(package.__path__[0], quiet=2)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} processors\n")
    print("| Measure, compared with | Times | Result | Target | Met |\n| --- | --- | --- | --- | --- |")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(notes, source_note, peers, repeats, Path(scratch), edited)
        for name in only or MEASURES:
            for *cells, met in getattr(benchmark, name)():
                print("|", " | ".join([*cells, {True: "yes", False: "NO", None: ""}[met]]), "|", flush=True)
                missed |= met is False
    sys.exit(missed)


if __name__ == "__main__":
    main()
