"""What is shown for the symbol, and the step, under the cursor."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from checker.explaining.model import Explanation, Fact, Mention
from checker.reports.safety import one_line
from checker.reports.wording import fix_label, likelihood
from checker.server.messages import Answer


def hover_text(answer: Answer) -> str:
    """Markdown. The author's text stands only in code blocks, where it cannot become a link or an image."""
    sections = [_of_mention(answer.mention)] if answer.mention and answer.mention.facts else []
    sections += ["\n\n".join(_of_step(answer.explanation))] if answer.explanation else []
    return "\n\n---\n\n".join(sections)


def _of_mention(mention: Mention) -> str:
    return _block([f"{mention.name}: {_with_place(fact)}" for fact in mention.facts])


def _of_step(explanation: Explanation) -> Iterator[str]:
    step = explanation.step
    doubt = f", {likelihood(step)}" if step.is_suspect else ""
    yield f"**{step.verdict}** `{step.code}`{doubt}"
    sections: dict[str, Sequence[str | None]] = {
        "": [step.message, step.doubt if step.is_suspect else None],
        "Read as": explanation.reading,
        fix_label(step).capitalize(): [step.fix] if step.fix else step.alternatives,
        "Symbols": [f"{name}: {meaning}" for name, meaning in explanation.symbols.items()],
        "Facts used": list(map(_with_place, explanation.facts)),
    }
    for title, lines in sections.items():
        if shown := [line for line in lines if line]:
            yield f"{title}\n{_block(shown)}".lstrip()


def _with_place(fact: Fact) -> str:
    if (place := fact.place) is None:
        return fact.text
    where = [Path(place.path).name if place.path else "", f"cell {place.cell}" if place.cell else ""]
    return f"{fact.text} ({', '.join(filter(None, [*where, f'line {place.line}']))})"


def _block(lines: Sequence[str]) -> str:
    text = "\n".join(map(one_line, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
