"""What is told of a long document before its check has ended."""

from checker import Options, Verdict, check_text
from checker.server.messages import Job, Result, Version
from checker.server.worker import Worker

FILLER = "".join(f"And\n\n$${n} + 1 = {n + 1}$$\n\n" for n in range(700, 722))
NOTE = (
    f"Define\n\n$$u = (a-b)^2$$\n\n{FILLER}Then\n\n$$u + 1 = a^2 - 2ab + b^2 + 1$$\n\n"
    "Last,\n\n$$(p+q)(p-q) = p^2 + q^2$$\n"
)


def results(worker, sent, text):
    sent.clear()
    last = worker.do(Job(Version("a.md", text, "markdown", None, Options())))
    return [*(one for one in sent if isinstance(one, Result)), last]


def mistakes(result):
    steps = [step for step in result.report.steps if step.verdict is Verdict.WRONG or step.is_suspect]
    assert all(result.report.sources[None].startswith(step.after, step.offset) for step in steps)
    return [step.after for step in steps]


def test_the_edited_display_comes_first_and_the_last_word_is_that_of_a_full_check():
    sent = []
    worker = Worker(sent.append, lambda: False)
    results(worker, sent, NOTE)
    edited = NOTE.replace("- 2ab", "+  2ab")
    first, *_, last = results(worker, sent, edited)
    assert sent.index(first) == 2, "after one formula has begun and ended"
    assert mistakes(first) == mistakes(last) == ["a^2 +  2ab + b^2 + 1", "p^2 + q^2"]
    assert last.report.steps == check_text(edited, options=Options(quick=True)).steps


def test_nothing_is_foreseen_if_the_text_round_the_display_has_changed_too():
    sent = []
    worker = Worker(sent.append, lambda: False)
    results(worker, sent, NOTE)
    edited = NOTE.replace("- 2ab", "+ 2ab").replace("Then", "<!-- stepcheck: ignore[sign, suspect] -->\nSo")
    assert [mistakes(one) for one in results(worker, sent, edited)] == [["p^2 + q^2"]]
