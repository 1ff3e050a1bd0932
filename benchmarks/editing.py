"""The real language server, driven as an editor would, with its processor time and memory."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

import psutil

_PATIENCE = 600
# It has finished once it has neither run nor waited to run for this long.
_IDLE_SECONDS = 0.6


class Editor:
    def __init__(self, process: subprocess.Popen[bytes], path: Path) -> None:
        self._process, self._uri, self._version = process, path.absolute().as_uri(), 0
        self._published: SimpleQueue[dict[str, Any]] = SimpleQueue()
        Thread(target=self._listen, daemon=True).start()
        self._send("initialize", {"processId": None, "rootUri": None, "capabilities": {}}, id=1)

    def show(self, text: str) -> list[dict[str, Any]]:
        """Make this the unsaved text, and return the first diagnostics that are published for it."""
        self._version += 1
        document = {"uri": self._uri, "version": self._version}
        if self._version == 1:
            self._send("textDocument/didOpen", {"textDocument": document | {"languageId": "", "text": text}})
        else:
            self._send(
                "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
            )
        while (published := self._published.get(timeout=_PATIENCE)).get("version") != self._version:
            pass
        return list(published["diagnostics"])

    def wait_until_idle(self) -> None:
        quiet_since, used = time.monotonic(), self.seconds
        while time.monotonic() - quiet_since < _IDLE_SECONDS:
            time.sleep(0.05)
            if used != self.seconds or any(one.status() == psutil.STATUS_RUNNING for one in self._processes):
                quiet_since, used = time.monotonic(), self.seconds

    @property
    def seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self._processes)

    @property
    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self._processes) / 1e6

    @property
    def _processes(self) -> list[psutil.Process]:
        server = psutil.Process(self._process.pid)
        return [server, *server.children()]

    def _send(self, method: str, params: object, **more: int) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _listen(self) -> None:
        stream = self._process.stdout
        assert stream
        while header := stream.readline():
            while stream.readline().strip():
                pass
            message = json.loads(stream.read(int(header.split()[-1])))
            if message.get("method") == "textDocument/publishDiagnostics":
                self._published.put(message["params"])


@contextmanager
def editing(path: Path) -> Iterator[Editor]:
    command = [sys.executable, "-m", "checker", "server"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        yield Editor(process, path)
    finally:
        process.kill()
        process.wait()


def sign_slips(text: str, report: bytes, count: int) -> list[tuple[int, str]]:
    """The text with one plus of a verified step made a minus, and that step's line, evenly spread."""
    lines, slips = text.splitlines(keepends=True), []
    for step in json.loads(report)["files"][0]["steps"]:
        if step["verdict"] == "tested" and (plus := step["after"].find(" + ")) > 0:
            at = sum(map(len, lines[: step["line"] - 1])) + step["column"] + plus
            slips.append((step["line"] - 1, f"{text[:at]}-{text[at + 1 :]}"))
    return slips[:: max(len(slips) // count, 1)][:count]
