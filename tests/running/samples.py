"""Findings made by hand, so that these tests need no engine."""

from checker.findings import FileReport, Step, Verdict


def step(verdict="wrong", after="a + b", line=1, code="sign", **more):
    return Step(
        line, 1, line, 1 + len(after), None, "=", "a - b", after, Verdict(verdict), code, "why", **more
    )


def report(*steps, path="note.md", **more):
    return FileReport(path, steps=steps, **more)
