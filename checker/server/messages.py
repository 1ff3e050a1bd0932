"""What the server and its worker say to each other."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from checker.explaining.model import Explanation, Mention
from checker.findings import FileReport
from checker.options import Options

HEADER_BYTES = 4


class Spot(NamedTuple):
    """An offset, in code points, in a file or in one cell of a notebook."""

    cell: int | None
    offset: int


class Span(NamedTuple):
    cell: int | None
    start: int
    end: int

    def holds(self, spot: Spot) -> bool:
        return self.cell == spot.cell and self.start <= spot.offset <= self.end


@dataclass(frozen=True)
class Version:
    """One state of a document, with all that its check depends on but other files."""

    uri: str
    text: str
    format: str
    path: Path | None
    options: Options


@dataclass(frozen=True)
class Job:
    """Check a version or, with a `spot`, say what stands there. Any later message cancels it."""

    version: Version
    spot: Spot | None = None
    wants_step: bool = False
    # By the text of each formula that has stopped a worker, what happened.
    skipped: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Forget:
    """Drop what is kept about these documents."""

    uris: tuple[str, ...] = ()


@dataclass(frozen=True)
class Working:
    # The text of the formula that is being checked. None between two formulas.
    formula: str | None


@dataclass(frozen=True)
class Result:
    report: FileReport
    formulas: tuple[Span, ...] = ()
    # If not, the later formulas have the steps that they had before.
    is_final: bool = True


@dataclass(frozen=True)
class Answer:
    mention: Mention | None = None
    explanation: Explanation | None = None


@dataclass(frozen=True)
class Cancelled:
    pass


def framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(HEADER_BYTES) + data
