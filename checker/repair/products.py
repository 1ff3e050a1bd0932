"""Multiply a term by a monomial, and cancel what cancels, in the author's own text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from checker.context.usage import is_transpose
from checker.repair.draft import Draft
from checker.repair.edits import extent
from checker.repair.pieces import Piece, base_of
from checker.repair.rows import Summand, has_index_above, is_derivative, operands_of, summands_of
from checker.syntax.tree import Node, outline

_TIMES = ("*", "times")


@dataclass(frozen=True)
class Monomial:
    """Without its sign."""

    ratio: Fraction = Fraction(1)
    powers: Sequence[tuple[Piece, int]] = ()

    def part(self, sense: int) -> str:
        """The numerator for 1, and the denominator for -1."""
        number = (self.ratio**sense).numerator
        texts = [raised(piece.text, power * sense) for piece, power in self.powers if power * sense > 0]
        return " ".join([str(number)] * (number != 1) + texts)

    @property
    def text(self) -> str:
        above, below = self.part(1) or "1", self.part(-1)
        return f"\\frac{{{above}}}{{{below}}}" if below else above


def raised(text: str, power: int) -> str:
    if power == 1:
        return text
    base = f"({text})" if text.endswith("}") and "^{(" in text else text
    return f"{base}^{power}" if 0 <= power < 10 else f"{base}^{{{power}}}"


@dataclass
class _Factor:
    nodes: Sequence[Node]
    text: str
    # The space before it.
    gap: str = " "

    def is_(self, kind: str, *texts: str) -> bool:
        return len(self.nodes) == 1 and self.nodes[0].is_(kind, *texts)

    @property
    def integer(self) -> int | None:
        return int(self.text) if self.text.isdecimal() and int(self.text) else None


@dataclass
class _Run:
    """Factors side by side: above the line for a `sense` of 1, and below it for -1."""

    sense: int
    factors: list[_Factor] = field(default_factory=list)

    @classmethod
    def of(cls, draft: Draft, nodes: Sequence[Node], sense: int) -> "_Run":
        run, end = cls(sense), None
        for operand in operands_of(nodes):
            start = extent(*operand)[0]
            run.factors.append(
                _Factor(operand, draft.text(*operand), draft.source[end:start] if end else " ")
            )
            end = extent(*operand)[1]
        return run

    def add(self, text: str, is_below: bool) -> None:
        """In the place of a factor that was cancelled; or else first, after any number."""
        empty = [factor for factor in self.factors if not factor.text]
        if empty and not (text.isdecimal() and empty[0] is not self.factors[0]):
            empty[0].text, empty[0].nodes = text, ()
        else:
            leads = bool(self.factors) and self.factors[0].text[:1].isdecimal()
            # A symbol that joins a denominator goes last, as in `2 x y`.
            is_last = (
                is_below
                and not text.isdecimal()
                and not any(f.is_("word") or f.is_("big") for f in self.factors)
            )
            self.factors.insert(len(self.factors) if is_last else int(leads), _Factor((), text))

    @property
    def text(self) -> str:
        kept: list[_Factor] = []
        for factor in self.factors:
            dangles = factor.is_("operator", *_TIMES) and (not kept or kept[-1].is_("operator", *_TIMES))
            kept += [factor] if factor.text and not dangles else []
        kept = kept[:-1] if kept and kept[-1].is_("operator", *_TIMES) else kept
        text = ""
        for factor in kept:
            clashes = text[-1:].isdecimal() and factor.text[0].isdecimal()
            needs_space = "\\" in text and text[-1].isalpha() and factor.text[0].isalpha()
            gap = " \\cdot " if clashes else factor.gap or " " * needs_space
            text += gap * bool(text) + factor.text
        return text


class _Product:
    def __init__(self, draft: Draft, term: Summand) -> None:
        self.draft, self.term = draft, term
        nodes = term.nodes
        slash = next((at for at, node in enumerate(nodes) if node.is_("operator", "/")), len(nodes))
        self.top = _Run.of(draft, nodes[:slash], 1)
        self.after_slash = _Run.of(draft, nodes[slash + 1 :], -1)
        # After a function's name, a factor may be part of its argument.
        reach = next((at for at, f in enumerate(self.top.factors) if f.is_("word")), len(self.top.factors))
        self.fraction = next((f for f in self.top.factors[:reach] if _is_quotient(f)), None)
        parts = self.fraction.nodes[0].children if self.fraction else ()
        self.parts = {
            sense: _Run.of(draft, part.children, sense)
            for part, sense in zip(parts, (1, -1), strict=False)
            if next(summands_of(part.children)).is_alone
        }
        self.editable = [(factor, 1) for factor in self.top.factors[:reach]]
        self.editable += [
            (f, run.sense) for run in (*self.parts.values(), self.after_slash) for f in run.factors
        ]

    def cancel(self, monomial: Monomial) -> Monomial:
        """Merge it with the factors that are there, and return the rest."""
        ratio, powers = monomial.ratio, []
        for factor, sense in self.editable:
            if factor.integer and (monomial.ratio != 1 or factor.integer == 1):
                ratio, factor.text = ratio * Fraction(factor.integer) ** sense, ""
        for piece, power in monomial.powers:
            for factor, sense in self.editable:
                base, own = self.power_of(factor)
                if power and factor.text and base and base.spelling == piece.spelling:
                    total = own + sense * power
                    factor.text = raised(base.text, total) if total > 0 or total and own < 0 else ""
                    power = 0 if factor.text else sense * total
            powers += [(piece, power)] if power else []
        return Monomial(ratio, powers)

    def power_of(self, factor: _Factor) -> tuple[Piece | None, int]:
        last = factor.nodes[-1]
        power = outline(last.sup.children) if last.sup and not has_index_above(last) else "1"
        if is_transpose(last.sup) or not power.removeprefix("-").isdecimal():
            return None, 0
        return base_of(self.draft.side_of(last), factor.nodes), int(power)

    def multiply(self, monomial: Monomial) -> None:
        below = self.parts.get(-1) or (self.after_slash if self.after_slash.factors else None)
        if monomial.part(-1) and below is None and not self.is_in_exponent:
            self.top.factors.insert(0, _Factor((), monomial.text))
            return
        has_room = any(not factor.text for factor in self.top.factors)
        above = self.parts[1] if 1 in self.parts and not has_room else self.top
        for run in (above, below or self.after_slash):
            number = (monomial.ratio**run.sense).numerator
            is_below = run.sense < 0 or self.draft.fraction_parts.get(id(self.term.row), False)
            for text in [str(number)] * (number != 1):
                run.add(text, is_below)
            for piece, power in monomial.powers:
                if power * run.sense > 0:
                    run.add(raised(piece.text, power * run.sense), is_below)

    @property
    def is_in_exponent(self) -> bool:
        return any(node.sup and node.sup.children is self.term.row for node in self.draft.nodes)

    @property
    def text(self) -> str:
        if self.fraction:
            self.fraction.text = self.fraction_text(self.fraction.nodes[0])
        below = self.after_slash.text
        is_long = sum(bool(factor.text) for factor in self.after_slash.factors) > 1
        return (self.top.text or "1") + (f"/({below})" if is_long else f"/{below}" * bool(below))

    def fraction_text(self, node: Node) -> str:
        draft = self.draft
        above, below = (
            self.parts[sense].text if sense in self.parts else draft.text(*part.children)
            for part, sense in zip(node.children, (1, -1), strict=True)
        )
        if not below:
            return above if 1 in self.parts else f"({above})"
        command = draft.source[node.start : node.children[0].start]
        unchanged = [above or "1", below] == [draft.text(*part.children) for part in node.children]
        return draft.text(node) if unchanged else f"{command}{{{above or 1}}}{{{below}}}"


def _is_quotient(factor: _Factor) -> bool:
    node = factor.nodes[0]
    if not factor.is_("frac") or not node.bare or node.expanded or node.start == node.children[0].start:
        return False
    return all(any(summands_of(part.children)) for part in node.children) and not is_derivative(node)


def merged(draft: Draft, term: Summand, monomial: Monomial) -> str:
    """The term times the monomial, simplified. It need not mean that, so it must be verified."""
    product = _Product(draft, term)
    product.multiply(product.cancel(monomial))
    return product.text


def prefixed(draft: Draft, term: Summand, factor: str) -> str:
    """The term with a factor written before it."""
    text = draft.text(*term.nodes)
    if text == "1":
        return factor
    return f"{factor} \\cdot {text}" if term.nodes[0].kind == "number" else f"{factor} {text}"
