"""The process that checks. It keeps a memo for each open document, and does one job at a time."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from checker.documents import read_text
from checker.documents.model import DocumentError, Formula
from checker.engine import Memo
from checker.engine.live import Earlier, LiveExamination
from checker.explaining.gathering import explanation_of
from checker.explaining.mentions import mention_at
from checker.explaining.model import Explanation
from checker.findings import VERIFIED, FileReport, Step, Verdict
from checker.running.workers import COLLECTOR_THRESHOLDS, failure_of
from checker.server.messages import (
    HEADER_BYTES,
    Answer,
    Cancelled,
    Forget,
    Job,
    Result,
    Span,
    Spot,
    Version,
    Working,
    framed,
)

# With more formulas than this still to come, a change in the findings is told at once.
_LONG_WAY = 20


class _Stop(BaseException):
    """Ends a check. No handler of faults may take it for one."""


@dataclass
class _Kept:
    memo: Memo = field(default_factory=Memo)
    earlier: Earlier = field(default_factory=dict)
    # Whether or not it was finished.
    last: LiveExamination | None = None
    finished: tuple[Version, LiveExamination] | None = None


class Worker:
    def __init__(self, send: Callable[[object], None], is_interrupted: Callable[[], bool]) -> None:
        self._send, self._is_interrupted = send, is_interrupted
        self._kept: dict[str, _Kept] = {}

    def forget(self, uris: Sequence[str]) -> None:
        for uri in uris:
            self._kept.pop(uri, None)

    def do(self, job: Job) -> Result | Answer | Cancelled:
        kept = self._kept.setdefault(job.version.uri, _Kept())
        try:
            return self._answer(job, job.spot, kept) if job.spot else self._check(job, kept)
        except _Stop:
            return Cancelled()
        except Exception as error:
            cause = str(error) if isinstance(error, DocumentError) else failure_of(error).message
            return Answer() if job.spot else Result(FileReport(_name(job.version), error=cause))

    @contextmanager
    def _working(self, formula: str) -> Iterator[None]:
        if self._is_interrupted():
            raise _Stop
        self._send(Working(formula))
        yield
        self._send(Working(None))

    def _begin(self, job: Job, kept: _Kept) -> LiveExamination:
        version = job.version
        document = read_text(version.text, version.format, version.options, version.path)
        return LiveExamination(document, kept.memo, job.skipped, self._working)

    def _check(self, job: Job, kept: _Kept) -> Result:
        kept.finished = None
        examination, earlier = self._begin(job, kept), kept.earlier

        def tell_changes(formula: Formula) -> None:
            old, new = earlier.get(examination.excerpt(formula)), examination.steps[formula]
            # An edit may have mended what was shown.
            is_edited = (
                bool(earlier) and old is None and formula.start <= furthest.get(formula.source.cell, -1)
            )
            has_changed = is_edited or _shown(old[1] if old else ()) != _shown(new)
            if has_changed and len(examination.formulas) - len(examination.steps) > _LONG_WAY:
                self._send(_result(job.version, examination, earlier))

        furthest = {
            formula.source.cell: formula.start
            for formula in examination.formulas
            if examination.excerpt(formula) in earlier
        }
        examination.on_formula = tell_changes
        try:
            if kept.last and len(examination.formulas) > _LONG_WAY and examination.foresee(kept.last):
                self._send(_result(job.version, examination, earlier))
            examination.run()
        finally:
            kept.last = examination
            kept.earlier = examination.remembered(earlier)
            examination.on_formula = lambda formula: None
        kept.finished = job.version, examination
        return _result(job.version, examination, None)

    def _answer(self, job: Job, spot: Spot, kept: _Kept) -> Answer:
        finished = kept.finished[1] if kept.finished and kept.finished[0] == job.version else None
        examination = finished or self._begin(job, kept)
        formula = next((one for one in examination.formulas if _span(one).holds(spot)), None)
        if formula is None:
            return Answer()
        if not finished:
            _run_as_far_as(examination, formula)
        explanation = _explanation(examination, formula, spot.offset) if job.wants_step else None
        return Answer(mention_at(examination, formula, spot.offset), explanation)


def _run_as_far_as(examination: LiveExamination, formula: Formula) -> None:
    class Reached(BaseException):
        pass

    def stop_there(_done: Formula) -> None:
        is_mention = not formula.display and examination.excerpt(formula) in examination.known_after
        if formula in examination.steps or is_mention and _done.display:
            raise Reached

    examination.on_formula = stop_there
    with suppress(Reached):
        examination.run()


def _explanation(examination: LiveExamination, formula: Formula, offset: int) -> Explanation | None:
    """A left side, and a relation sign, belong to the step that follows them."""
    steps = (
        step for step in examination.findings().steps if _span(formula).holds(Spot(step.cell, step.offset))
    )
    step = next((step for step in steps if offset <= step.offset + len(step.after)), None)
    if step is None:
        return None
    examined = next((one for one in examination.examined(formula) if one.step.offset == step.offset), None)
    if examined is None:
        return Explanation(step)
    if step.verdict in VERIFIED:
        step = replace(
            step, verdict=examined.step.verdict, code=examined.step.code, message=examined.step.message
        )
    return replace(explanation_of(examined), step=step, claim=None)


def _shown(steps: Sequence[Step]) -> list[tuple[str, str]]:
    alarming = (Verdict.WRONG, Verdict.CONDITIONAL)
    return [(step.code, step.after) for step in steps if step.verdict in alarming or step.is_suspect]


def _span(formula: Formula) -> Span:
    return Span(formula.source.cell, formula.start, formula.end)


def _name(version: Version) -> str:
    return str(version.path or version.uri)


def _result(version: Version, examination: LiveExamination, earlier: Earlier | None) -> Result:
    found, document = examination.findings(earlier), examination.document
    sources = {source.cell: source.text for source in document.sources}
    report = FileReport(_name(version), None, found.steps, found.warnings, sources, document.dependencies)
    return Result(report, tuple(map(_span, examination.formulas)), is_final=earlier is None)


def _listen(stream: BinaryIO, inbox: "SimpleQueue[Job | Forget]") -> None:
    while header := stream.read(HEADER_BYTES):
        inbox.put(pickle.loads(stream.read(int.from_bytes(header))))
    os._exit(0)  # The server is gone, and a display may never end.


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A stray print must not corrupt a message.
    gc.freeze()
    gc.set_threshold(*COLLECTOR_THRESHOLDS)

    def send(message: object) -> None:
        output.write(framed(message))
        output.flush()

    inbox: SimpleQueue[Job | Forget] = SimpleQueue()
    Thread(target=_listen, args=(sys.stdin.buffer, inbox), daemon=True).start()
    worker = Worker(send, lambda: not inbox.empty())
    with suppress(BrokenPipeError):
        while True:
            message = inbox.get()
            if isinstance(message, Forget):
                worker.forget(message.uris)
            else:
                send(worker.do(message))
            if inbox.empty():
                gc.collect(0)
    os._exit(0)


if __name__ == "__main__":
    main()
