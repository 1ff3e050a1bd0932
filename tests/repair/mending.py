from checker import Options, Verdict, check_text
from checker.fixing.splicing import edits_of, splice

QUICK = Options(quick=True)


def steps_of(note):
    return check_text(note, "markdown", QUICK).steps


def mistakes(note):
    return [step for step in steps_of(note) if step.verdict is Verdict.WRONG]


def mended(note):
    return splice(note, edits_of(steps_of(note)))


def chain(*lines):
    return "$$\n\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}\n$$\n"
