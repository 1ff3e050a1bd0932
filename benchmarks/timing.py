"""The cost of one whole process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Run:
    seconds: float
    # The peak of the largest process, workers included.
    megabytes: float
    output: bytes
    processor_seconds: float

    @property
    def verified(self) -> int:
        files = json.loads(self.output)["files"]
        return sum(step["verdict"] in ("proved", "tested") for file in files for step in file["steps"])


def measure(command: Sequence[str], allowed: Sequence[int] = (0,)) -> Run:
    """A command that ends with a status not `allowed` stops the benchmark: a crash must not look fast."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in allowed:
            errors.seek(0)
            last_words = errors.read().decode(errors="replace")[-1000:]
            sys.exit(f"{' '.join(command)} ended with status {process.returncode}:\n{last_words}")
        output.seek(0)
        return Run(
            seconds,
            usage.ru_maxrss * _BYTES_PER_RSS_UNIT / 1e6,
            output.read(),
            usage.ru_utime + usage.ru_stime,
        )


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
