"""Which job the worker does next: a question before any check, and the last edited document first."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

from checker.server.messages import Answer, Job, Result
from checker.server.supervisor import Supervisor


@dataclass(eq=False)
class _Check:
    # Made only when its turn comes. None if there turns out to be nothing to check.
    job: Callable[[], Job | None]
    on_result: Callable[[Result], None]


class Schedule:
    def __init__(self, timeout: float) -> None:
        self._supervisor = Supervisor(timeout)
        self._checks: dict[str, _Check] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._questions: list[tuple[Job, asyncio.Future[Answer]]] = []
        self._has_work = asyncio.Event()
        self._loop: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._loop = asyncio.create_task(self._work())

    async def stop(self) -> None:
        if self._loop:
            self._loop.cancel()
            await asyncio.wait([self._loop])

    def check(
        self, uri: str, job: Callable[[], Job | None], on_result: Callable[[Result], None], delay: float
    ) -> None:
        """What is under way for that document is stale from now on."""

        def release() -> None:
            del self._timers[uri]
            self._checks[uri] = _Check(job, on_result)
            self._wake()

        self._withdraw(uri)
        self._supervisor.interrupt()
        self._timers[uri] = asyncio.get_running_loop().call_later(delay, release)

    def close(self, uri: str) -> None:
        self._withdraw(uri)
        self._supervisor.interrupt(uri)

    async def ask(self, job: Job) -> Answer:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._questions.append((job, answer))
        self._wake()
        return await answer

    def _withdraw(self, uri: str) -> None:
        self._checks.pop(uri, None)
        if timer := self._timers.pop(uri, None):
            timer.cancel()
        for job, answer in self._questions:
            if job.version.uri == uri and not answer.done():
                answer.set_result(Answer())

    def _wake(self) -> None:
        self._supervisor.interrupt()
        self._has_work.set()

    async def _work(self) -> None:
        try:
            await self._supervisor.start()
            while True:
                self._questions = [question for question in self._questions if not question[1].done()]
                if self._questions:
                    await self._answer(*self._questions[-1])
                elif self._checks:
                    await self._check(*next(reversed(self._checks.items())))
                else:
                    self._has_work.clear()
                    await self._has_work.wait()
        finally:
            await self._supervisor.stop()

    async def _answer(self, job: Job, answer: asyncio.Future[Answer]) -> None:
        outcome = await self._supervisor.do(job, lambda _: None)
        if isinstance(outcome, Answer) and not answer.done():
            answer.set_result(outcome)

    async def _check(self, uri: str, check: _Check) -> None:
        def tell(result: Result) -> None:
            if self._checks.get(uri) is check:
                check.on_result(result)

        try:
            if job := check.job():
                outcome = await self._supervisor.do(job, tell)
                if not isinstance(outcome, Result):
                    return
                tell(outcome)
        except Exception:
            logging.getLogger(__name__).exception("internal error in %s, please report it", uri)
            await self._supervisor.stop()  # It may be in the middle of an answer.
        if self._checks.get(uri) is check:
            del self._checks[uri]
