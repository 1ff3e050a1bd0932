"""The server's end of the worker. A formula that hangs it or kills it is left out, and the job done again."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from checker.findings import FileReport
from checker.server.messages import HEADER_BYTES, Answer, Cancelled, Forget, Job, Result, Working, framed

# Starting Python and reading a long file are no hang, however short the limit for a formula is.
_READING_SECONDS = 60


class Supervisor:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._process: Process | None = None
        self._skipped: dict[str, str] = {}
        self._formula: str | None = None

    async def start(self) -> Process:
        if self._process is None or self._process.returncode is not None:
            # With -P, no file in the folder of the notes is ever imported.
            command = (sys.executable, "-P", "-m", "checker.server.worker")
            variables = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            self._process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, env=variables
            )
        return self._process

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    def interrupt(self, *closed: str) -> None:
        """Cancel the job in hand, once its formula is done, and forget the `closed` documents."""
        self._send(Forget(closed))

    async def do(self, job: Job, on_interim: Callable[[Result], None]) -> Result | Answer | Cancelled:
        try:
            return await self._follow(job, on_interim)
        except TimeoutError:
            cause = f"it was given up after {self._limit:g} seconds"
        except (EOFError, OSError):
            cause = "the process that was checking it died"
        await self.stop()
        if self._formula is None:
            return Answer() if job.spot else Result(FileReport(job.version.uri, error=cause))
        self._skipped[self._formula] = cause
        return Cancelled()

    @property
    def _limit(self) -> float:
        return max(self._timeout, _READING_SECONDS) if self._formula is None else self._timeout

    async def _follow(self, job: Job, on_interim: Callable[[Result], None]) -> Result | Answer | Cancelled:
        self._formula = None
        output = (await self.start()).stdout
        assert output
        self._send(replace(job, skipped=self._skipped))
        while True:
            async with asyncio.timeout(self._limit):
                size = int.from_bytes(await output.readexactly(HEADER_BYTES))
                message: Working | Result | Answer | Cancelled = pickle.loads(await output.readexactly(size))
            if isinstance(message, Working):
                self._formula = message.formula
            elif isinstance(message, Result) and not message.is_final:
                on_interim(message)
            else:
                return message

    def _send(self, message: Job | Forget) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(framed(message))
