"""What the manual says about one finding code."""

from typing import NamedTuple


class Rule(NamedTuple):
    code: str
    # A few words. Those of `unchecked` codes read well with the step's subject after them.
    title: str
    what: str
    # A whole note that gives this code, or None when no note can be relied on to give it.
    example: str | None
    # Empty in a table when the reason or the remedy is that of the whole kind.
    why: str = ""
    remedy: str = ""
    # The example's format, as `check_text` names it.
    format: str = "markdown"
    # What stands between the title and a step's subject.
    before_subject: str = " "
    # `verified`, `warning`, or the verdict.
    kind: str = ""


def of_kind(kind: str, why: str, remedy: str, *rules: Rule) -> tuple[Rule, ...]:
    return tuple(
        rule._replace(kind=kind, why=rule.why or why, remedy=rule.remedy or remedy) for rule in rules
    )
