"""Fit the weights of the clues on folders of labelled notes: python -m benchmarks.fitting FOLDER...

A folder with `cases.tsv` (name, ext, line) holds pairs NAME.wrong.EXT and NAME.right.EXT. One with
`documents.txt` holds notes as they were published. Those, and the mended notes, are taken to be right, but
for the steps whose fingerprints are listed in `benchmarks/mistakes.tsv`. Slips are planted in the short
published notes, as further examples.
"""

import argparse
import csv
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from benchmarks.planting import planted
from benchmarks.regression import Example, fitted, held_out
from checker import Options, Step
from checker.diagnose import clues
from checker.documents import format_of, read_text
from checker.documents.decoding import decode
from checker.engine import Memo
from checker.engine.document import Examination, Found

MISTAKES = Path(__file__).with_name("mistakes.tsv")
WEIGHTS = Path(clues.__file__).with_name("weights.toml")
# What a slip that was collected or written counts for, beside one met in published notes.
SELECTED = 0.5
# The same for one that is planted here; how many a note gets; and the most steps that it may have.
PLANTED, SLIPS_A_NOTE, SHORT_NOTE = 0.1, 3, 60
# The priors are bolder than the fitted weights, by about this much.
CAUTION = 1.0
BANDS = (0, 0.05, 0.25, clues.WRONG_FROM, 0.8, 1.01)


@dataclass(frozen=True)
class Note:
    source: str
    right: Path
    wrong: Path | None = None
    line: int = 0
    is_published: bool = False


def fingerprint(before: str, after: str) -> str:
    return sha256("".join(f"{before}={after}".split()).encode()).hexdigest()[:12]


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def notes_in(folder: Path) -> Iterator[Note]:
    if (folder / "documents.txt").exists():
        names = (folder / "documents.txt").read_text(encoding="utf-8").splitlines()
        yield from (Note(name.partition("/")[0], folder / name, is_published=True) for name in names if name)
        return
    for row in table(folder / "cases.tsv"):
        right, wrong = (folder / f"{row['name']}.{side}.{row['ext']}" for side in ("right", "wrong"))
        source = row.get("origin", folder.name).partition("@")[0]
        yield Note(source, right, wrong, int(row["line"])) if "line" in row else Note(source, right)


def text_of(path: Path) -> str:
    return decode(path.read_bytes(), Options().encoding)


def examined(text: str, path: Path, memo: Memo) -> list[Found]:
    examination = Examination(read_text(text, format_of(path), Options(), path), True, memo)
    examination.run()
    return examination.found


def weighed(steps: Sequence[Found]) -> list[Found]:
    # A type error by itself keeps its prior: its rules were written against the notes that are fitted on.
    return [found for found in steps if "fails" in found.clues and found.step.code != "expected"]


def observed(note: Note) -> list[tuple[str, Example]]:
    # Which lines count as mended depends on the weights, so the last fit must have no say.
    clues.WEIGHTS.update(clues.PRIORS, fails=clues.PRIORS["fails"] - CAUTION)
    memo, text = Memo(), text_of(note.right)
    steps = examined(text, note.right, memo)
    found = {_key(one.step): Example(one.clues, False, 1, note.source) for one in weighed(steps)}
    is_short = note.is_published and len(steps) <= SHORT_NOTE
    for step, edit in planted(text, steps, SLIPS_A_NOTE) if is_short else ():
        spoiled = examined(text[: edit.start] + edit.text + text[edit.end :], note.right, memo)
        for one in weighed(spoiled):
            if abs(one.step.offset - step.offset) <= 1 and _key(one.step) not in found:
                found[_key(one.step)] = Example(one.clues, True, PLANTED, note.source)
    wrong = weighed(examined(text_of(note.wrong), note.wrong, memo)) if note.wrong else []
    slips = [
        one
        for one in wrong
        if one.step.line <= note.line <= one.step.end_line and _key(one.step) not in found
    ]
    for one in sorted(slips, key=lambda one: clues.log_odds(one.clues))[-1:]:
        found[_key(one.step)] = Example(one.clues, True, SELECTED, note.source)
    return list(found.items())


def _key(step: Step) -> str:
    return fingerprint(step.before, step.after)


def examples_in(folders: Sequence[Path], mistakes: set[str]) -> list[Example]:
    """A step that several notes share counts once."""
    examples: dict[str, Example] = {}
    with ProcessPoolExecutor() as pool:
        for found in pool.map(observed, [note for folder in folders for note in notes_in(folder)]):
            for key, example in found:
                if key in mistakes:
                    examples[key] = Example(example.clues, True, 1, example.source)
                elif example.is_slip or key not in examples:
                    examples[key] = example
    return list(examples.values())


def calibration(examples: Sequence[Example]) -> Iterator[str]:
    """On held-out sources, leaving out the slips that were selected."""
    scored = [pair for pair in held_out(examples, clues.PRIORS, folds=4) if pair[1].weight == 1]
    for low, high in pairwise(BANDS):
        band = [example.is_slip for chance, example in scored if low <= chance < high]
        yield f"suspicion {low:.2f} to {min(high, 1):.2f}: {sum(band)} slips in {len(band)} steps"


def as_toml(weights: dict[str, float]) -> str:
    lines = (f"{name} = {weight}\n" for name, weight in weights.items())
    return "# Made by python -m benchmarks.fitting, from the priors in clues.py.\n" + "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    examples = examples_in(arguments.folders, {row["fingerprint"] for row in table(MISTAKES)})
    arguments.output.write_text(as_toml(fitted(examples, clues.PRIORS)), encoding="utf-8")
    print(f"{len(examples)} failing steps, {sum(example.is_slip for example in examples)} of them slips")
    print(*calibration(examples), sep="\n")


if __name__ == "__main__":
    main()
