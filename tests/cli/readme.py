"""The README's blocks. `python -m tests.cli.readme` brings its first screen up to date."""

import re
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"


def blocks(language):
    found = re.findall(rf"```{language}\n(.*?) *```", README.read_text("utf-8"), re.S)
    return [dedent(block) for block in found]


def commands():
    return [line for block in blocks("sh") for line in block.splitlines()]


def real_first_screen():
    prompt = blocks("console")[0].splitlines()[0]
    command = [sys.executable, "-m", "checker", *prompt.split()[2:], "--no-cache"]
    return f"{prompt}\n{subprocess.run(command, cwd=ROOT, capture_output=True, encoding='utf-8').stdout}"


if __name__ == "__main__":
    README.write_text(README.read_text("utf-8").replace(blocks("console")[0], real_first_screen()), "utf-8")
