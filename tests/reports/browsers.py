"""Chromium and Firefox behind one small client of WebDriver BiDi.

Firefox speaks the protocol itself, and chromedriver speaks it for Chromium, so nothing is downloaded.
"""

import base64
import json
import os
import re
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

import psutil
from websockets.sync.client import connect

PROGRAMS = {"chromium": ("chromedriver",), "firefox": ("firefox-esr", "firefox")}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Shift": "\ue008", "Control": "\ue009"}
_PATIENCE = 120
_CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
_FIREFOX_PREFERENCES = {"layout.css.prefers-color-scheme.content-override": 1, "network.dns.disabled": True}
_HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const seen = (selector) => all(selector).filter((node) => node.checkVisibility());
const box = (node) => node.getBoundingClientRect().toJSON();
const frame = () => new Promise(requestAnimationFrame);
"""


def program(name):
    return next(filter(None, map(shutil.which, PROGRAMS[name])), None)


@contextmanager
def start(name, folder):
    if name == "firefox":
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _FIREFOX_PREFERENCES.items())
        (folder / "user.js").write_text("".join(lines))
        flags = ["--headless", "--no-remote", "--profile", str(folder), "--remote-debugging-port", "0"]
        wanted = {}
    else:
        flags = ["--port=0"]
        wanted = {"goog:chromeOptions": {"args": [*_CHROMIUM_FLAGS, f"--user-data-dir={folder / 'profile'}"]}}
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        process = subprocess.Popen([program(name), *flags], stdout=log, stderr=log)
        stack.callback(_stop, process)
        address = f"ws://127.0.0.1:{_port(folder / 'log', process)}/session"
        socket = stack.enter_context(connect(address, proxy=None, max_size=None, ping_interval=None))
        yield Browser(socket, folder, wanted)


def _port(log, process):
    deadline = time.monotonic() + _PATIENCE
    while not (
        found := re.search(r"(?:successfully on port |BiDi listening on \S+:)(\d+)\D", log.read_text())
    ):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)
    return found[1]


def _stop(process):
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
    process.kill()
    process.wait()


class Browser:
    def __init__(self, socket, folder, capabilities):
        self._socket, self._folder, self._numbers = socket, folder, count(1)
        self.events = []
        self._send("session.new", capabilities={"alwaysMatch": capabilities})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("session.subscribe", events=["log.entryAdded"], contexts=[self._tab])

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(_PATIENCE))).get("id") != number:
            self.events.append(answer)
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, html, width=1200, height=800, *, scripts=True):
        if not scripts:
            html = re.sub('script-src [^";]*', "script-src 'none'", html, count=1)
        path = self._folder / f"page{next(self._numbers)}.html"
        path.write_text(html, "utf-8")
        self.events.clear()
        self.resize(width, height)
        self._send("browsingContext.navigate", context=self._tab, url=path.as_uri(), wait="complete")
        self("document.fonts.ready.then(frame).then(frame)")
        return self

    def resize(self, width, height):
        self._send(
            "browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height}
        )

    def __call__(self, expression):
        """The value of a JavaScript expression, once the page has been drawn."""
        body = f"{_HELPERS} await frame(); await frame(); return JSON.stringify(await ({expression}) ?? null)"
        target = {"context": self._tab}
        answer = self._send(
            "script.evaluate", expression=f"(async () => {{{body}}})()", target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def texts(self, selector):
        return self(f"seen({json.dumps(selector)}).map((node) => node.textContent)")

    def click(self, selector):
        """With the mouse, so it misses what is hidden or covered."""
        node = f"seen({json.dumps(selector)})[0]"
        area = self(f"({node}.scrollIntoView({{block: 'nearest'}}), {node}.getClientRects()[0].toJSON())")
        middle = {"x": int(area["x"] + area["width"] / 2), "y": int(area["y"] + area["height"] / 2)}
        buttons = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", **middle}, *buttons])

    def press(self, *names):
        keys = [KEYS.get(name, name) for name in names]
        strokes = [("keyDown", key) for key in keys] + [("keyUp", key) for key in reversed(keys)]
        self._act("key", [{"type": kind, "value": key} for kind, key in strokes])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot", context=self._tab)["data"])
