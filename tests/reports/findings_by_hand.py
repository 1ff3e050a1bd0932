"""Findings made by hand, so that the reports are tested apart from the engine."""

import io

from checker.documents.model import Source
from checker.findings import Edit, FileReport, Remark, Step, Verdict
from checker.reports import View, write_report

NOTE = r"""# Ridge

$$\begin{aligned}
\nabla L &= \nabla (\|y - Xw\|^2 + \lambda w^T w) \\
  &= -2X^T(y - Xw) - 2\lambda w
\end{aligned}$$

$$w = (X^T X - \lambda)^{-1} X^T y$$

$$\nabla x^T A x = 2Ax = \foo{1} = \foo{2} = \frac{3}$$
"""


def step(source, after, verdict="wrong", code="sign", *, fault=None, cell=None, **fields):
    offset = source.index(after)
    start, end = Source(source).place(offset), Source(source).place(offset + len(after))
    if fault is not None:
        first = offset + after.index(fault)
        fields["fault"] = (first, first + len(fault))
    if fields.get("fix") is not None:
        fields.setdefault("edits", (Edit(offset, offset + len(after), fields["fix"]),))
    fields = {"relation": "=", "before": "a", "message": "it is off", "offset": offset, **fields}
    position = (start.line, start.column, end.line, end.column, cell)
    return Step(*position, after=after, verdict=Verdict(verdict), code=code, **fields)


def report(source, *steps, path="note.md", **fields):
    return FileReport(path, steps=steps, sources={steps[0].cell if steps else None: source}, **fields)


def ridge(path="note.md"):
    loss = r"\nabla (\|y - Xw\|^2 + \lambda w^T w)"
    mistake = step(
        NOTE,
        r"-2X^T(y - Xw) - 2\lambda w",
        before=loss,
        fault=r"- 2\lambda w",
        message="the second term has the wrong sign",
        fix=r"-2X^T(y - Xw) + 2\lambda w",
        counterexample="w = 1 gives 2 and -2",
    )
    result = {
        "relation": "=>",
        "before": "",
        "carries": mistake.place,
        "fix": r"w = (X^T X + \lambda I)^{-1} X^T y",
        "warnings": (Remark("missing-identity", "a scalar is added to a matrix"),),
    }
    open_fact = {"before": r"\nabla x^T A x", "declaration": "A = A^T", "message": "A must be symmetric"}
    unknown = {"subject": r"\foo", "derivation": 2}
    return report(
        NOTE,
        step(NOTE, loss, "proved", "identity", before=r"\nabla L", message=""),
        mistake,
        step(NOTE, r"w = (X^T X - \lambda)^{-1} X^T y", "tested", "consequence", derivation=1, **result),
        step(NOTE, "2Ax", "conditional", "needs-symmetric", derivation=2, **open_fact),
        step(NOTE, r"\foo{1}", "unchecked", "unknown-command", counterexample="x = 7", **unknown),
        step(NOTE, r"\foo{2}", "unchecked", "unknown-command", **unknown),
        step(NOTE, r"\frac{3}", "unchecked", "syntax", derivation=2),
        path=path,
    )


def everywhere(text):
    """Reports with `text` in every field that an author can reach."""
    source = f"$$a = {text}$$"
    fields = dict.fromkeys(("message", "before", "fix", "counterexample", "declaration", "subject"), text)
    warnings = (Remark("layout", text),)
    steps = [
        step(source, text, verdict, "syntax", alternatives=(text,), warnings=warnings, **fields)
        for verdict in ("wrong", "unchecked")
    ]
    name = text.replace("\0", "")
    return [report(source, *steps, path=name, warnings=warnings), FileReport(name, error=text)]


def render(format, *reports, stream=None, **view):
    stream = stream or io.StringIO()
    write_report(format, reports, View(**view), stream)
    return stream.getvalue()
