"""LaTeX as MathML for a page: every symbol as it was written, with the changed part highlighted."""

from html import escape

from checker.reports.excerpt import Marked, changed_part
from checker.reports.safety import one_line
from checker.reports.typesetting import breaks, changes
from checker.reports.typesetting.mathml import convert, markup

__all__ = ["as_source", "typeset"]


def typeset(latex: str, *, unlike: str | None = None, inline: bool = False, lead: str = "") -> str:
    """With `unlike`, highlight what differs from it. What cannot be typeset is shown as its source.

    `lead` is markup that stays on one line with the start of the formula.
    """
    rows, other = convert(latex), convert(unlike) if unlike else ()
    if rows is None or other is None:
        return lead + as_source(latex, unlike)
    marks = changes.marks(rows, other) if other else {}
    opening = "<math><mrow>" if inline else '<math displaystyle="true"><mrow>'
    lines = []
    for row in rows:
        line: list[str] = []
        for piece in breaks.pieces(row, marks):
            # Something must stand before a sign, or it is spaced as a prefix.
            operand = "<mi></mi>" * bool(line and piece[0].tag == "mo")
            line.append(f"{opening}{operand}{''.join(markup(node, marks) for node in piece)}</mrow></math>")
        lines.append(line)
    if lead and lines:
        lines[0][0], lead = f"<span class=joined>{lead}{lines[0][0]}</span>", ""
    return lead + "<br>".join(map("<wbr>".join, lines))


def as_source(latex: str, unlike: str | None = None) -> str:
    text = one_line(latex)
    left, mark, right = map(escape, changed_part(one_line(unlike), text) if unlike else Marked(text, "", ""))
    return f"<code>{left}{f'<mark class=changed>{mark}</mark>' if mark else ''}{right}</code>"
