"""Small notes that the tests of the command share."""

import json
import subprocess
from pathlib import Path

RIGHT = "$$(a-b)^2 = (a-b)(a-b) = a^2 - 2ab + b^2$$\n"
WRONG = "$$(a-b)^2 = (a-b)(a-b) = a^2 + 2ab + b^2$$\n"
OTHER_WRONG = "$$(x+y)(x-y) = x^2 - xy + yx - y^2 = x^2 + y^2$$\n"
UNREAD = "$$(u+v)^2 = (u+v)(u+v) = \\frac{u^2}{$$\n"


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, capture_output=True, text=True).stdout.strip()


def commit(texts):
    for name, text in texts.items():
        write(name, text)
    git("add", "--all")
    git("commit", "--allow-empty", "--message", "Edit")


def files(done):
    return json.loads(done.stdout)["files"]


def steps(done, verdict):
    return [step for file in files(done) for step in file["steps"] if step["verdict"] == verdict]
