"""Findings made by hand, so that the reports are tested apart from the engine."""

import io
from dataclasses import replace

from checker.documents.model import Source
from checker.findings import Edit, FileReport, Place, Related, Remark, Step, Verdict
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
    name = text.replace("\0", "")
    fields |= {"doubt": text, "suspicion": 0.5, "related": (Related(Place(1, 1, path=name), text, text),)}
    warnings = (Remark("layout", text),)
    steps = [
        step(source, text, verdict, "syntax", alternatives=(text,), warnings=warnings, **fields)
        for verdict in ("wrong", "unchecked")
    ]
    return [report(source, *steps, path=name, warnings=warnings), FileReport(name, error=text)]


def render(format, *reports, stream=None, **view):
    stream = stream or io.StringIO()
    write_report(format, reports, View(**view), stream)
    return stream.getvalue()


THEOREM = r"""Theorem. $$\operatorname{Var} X = \frac{1}{\lambda}$$

So $m = 2k + 1$, and $$s = \sum_i x_j = n \bar x$$
"""
PROOF = r"""Proof. $$E X^2 - (E X)^2 = \frac{1}{\lambda^2}$$
$$2 = 1 + 2$$
"""


def chapters():
    """Two files: three suspects, one of them silenced, and a mistake that is carried into the other file."""
    result = step(PROOF, r"\frac{1}{\lambda^2}", "proved", "identity", before="E X^2 - (E X)^2")
    mistake = step(PROOF, "1 + 2", before="2", suspicion=0.97, derivation=1)
    proof = Related(replace(result.place, path="proof.md"), "the proof ends with", result.after)
    theorem = {"before": r"\operatorname{Var} X", "related": (proof,), "message": "it is stated"}
    index = {"before": "s", "derivation": 2, "doubt": "`j` is free on one side only; say what it is"}
    carried = {"before": r"\sum_i x_j", "derivation": 2, "carries": replace(mistake.place, path="proof.md")}
    steps = (
        step(THEOREM, r"\frac{1}{\lambda}", "given", "definition", suspicion=0.4, doubt="a power", **theorem),
        step(THEOREM, "2k + 1", "given", "baseline", suspicion=0.9, silenced=True, inline=True, derivation=1),
        step(THEOREM, r"\sum_i x_j", "unchecked", "missing-fact", suspicion=0.62, **index),
        step(THEOREM, r"n \bar x", "tested", "identity", suspicion=0.1, **carried),
    )
    return [
        report(THEOREM, *steps, path="theorem.md", passed_over=12),
        report(PROOF, result, mistake, path="proof.md"),
    ]
