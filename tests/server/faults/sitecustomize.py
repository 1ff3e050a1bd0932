"""Makes the server's worker misbehave on a formula that holds a certain number, and log what it checks."""

import os
import sys
import time
from pathlib import Path

if "checker.server.worker" in sys.orig_argv:
    from checker.engine import display

    real, log = display.check, Path(os.environ["CHECKED_FORMULAS"])

    def faulty(request, known, usage):
        text = request.excerpt.text
        with log.open("a", encoding="utf-8") as stream:
            print(" ".join(text.split()), file=stream)
        print("a stray line")
        if "9001" in text:
            time.sleep(600)
        if "9002" in text:
            os._exit(3)
        while "9003" in text and not log.with_name("go on").exists():
            time.sleep(0.01)
        return real(request, known, usage)

    display.check = faulty
