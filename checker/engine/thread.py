"""What one chain leaves for the later ones: definitions, results, and equations to derive from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.context.facts import Facts, Origin
from checker.elaborate.lines import Line, Reading
from checker.engine.blame import Blame
from checker.engine.judgement import Judgement
from checker.findings import VERIFIED, Verdict
from checker.meaning.learning import head_of, is_defined, learn_equality, learn_equation
from checker.meaning.linear import is_zero
from checker.terms.names import estimated, is_internal
from checker.terms.term import ZERO, Term, mul, symbol

EQUALS = ("=", ":=", "=:")
_SOURCES_TRIED = 3


@dataclass(frozen=True)
class Source:
    """An equation that a later one may be derived from."""

    left: Line
    right: Line
    origin: Origin
    labels: tuple[str, ...] = ()
    # It is a derivative set to zero, whether or not the text writes the zero.
    stationary: bool = False

    @property
    def text(self) -> str:
        return " = ".join(line.side.text if line.side else "0" for line in (self.left, self.right))


@dataclass(frozen=True)
class Chain:
    """`head`, then each relation with its line and the judgement on it."""

    head: Line
    relations: Sequence[str]
    lines: Sequence[Line]
    judgements: Sequence[Judgement]
    origin: Origin
    labels: tuple[str, ...]
    # The prose or the derivation round it sets something to zero.
    optimises: bool

    @property
    def equalities(self) -> int:
        """How many links say what the head is."""
        links = enumerate(zip(self.relations, self.judgements, strict=False))
        ends = (at for at, (sign, judged) in links if sign not in EQUALS or at and judged.code == "equation")
        return next(ends, len(self.judgements))

    @property
    def is_pure_algebra(self) -> bool:
        """It holds without any fact, so it teaches nothing."""
        return all(
            judged.verdict in VERIFIED
            and not (judged.carries or judged.is_derived)
            and judged.attempt is not None
            and not (judged.attempt.plan.depth or judged.attempt.assumed)
            for judged in self.judgements
        )


def unknowns(*terms: Term | None) -> set[str]:
    return {estimated(name) or name for term in terms if term for name in term.free if not is_internal(name)}


def is_slope(term: Term) -> bool:
    return term.op in ("derivative", "slope") or term.op in ("div", "neg") and is_slope(term.args[0])


@dataclass
class Thread:
    facts: Facts
    blame: Blame = field(default_factory=Blame)
    sources: list[Source] = field(default_factory=list)
    # The ends of the chain that a display opening with `=` goes on with.
    last_chain: list[Line] = field(default_factory=list)
    derivations: int = 0

    def learn(self, chain: Chain, reading: Reading) -> None:
        left, first, count = reading.version(chain.head), chain.judgements[0], chain.equalities
        rights = [version for line in chain.lines[:count] if (version := reading.version(line))]
        is_shape = chain.relations[0] == "propto" and first.verdict not in VERIFIED
        if is_shape and (right := reading.version(chain.lines[0])):
            factor = symbol(f"#factor{self.facts.age}")
            rights = [replace(right, written=mul(factor, right.written), mended=mul(factor, right.mended))]
        if left is None or not rights or first.code == "update":
            return
        found = head_of(left.written)
        if chain.is_pure_algebra and not (found and is_defined(found[0], self.facts)):
            return
        if any(judged.verdict is Verdict.UNCHECKED for judged in chain.judgements[1:]):
            self.facts.doubtful.add(chain.origin)
        holds = first.verdict in (*VERIFIED, Verdict.CONDITIONAL, Verdict.WRONG)
        solves = first.is_derived or first.code == "equation"
        learn_equality(left, rights, self.facts, chain.origin, follows=holds and not solves, solves=solves)
        if count and not found and (first.verdict not in VERIFIED or first.is_derived):
            stationary = solves and (chain.optimises or any(s.stationary for s in self.sources[-8:]))
            learn_equation(left, rights[0], self.facts, chain.origin, chain.labels, stationary)

    def remember(self, chain: Chain, reading: Reading) -> None:
        lines = [chain.head, *chain.lines]
        self.last_chain = [chain.head, lines[-1]]
        first, last = reading.attempt(chain.head), reading.attempt(lines[-1])
        if first is None or last is None or not all(sign in EQUALS for sign in chain.relations):
            return
        if is_zero(last):
            pair, stationary = lines[-2:], is_slope(first)
        elif is_slope(first):
            pair, stationary = [lines[-1], Line.of(ZERO)], True
        elif chain.is_pure_algebra or "probability" in first.ops and "derivative" not in first.ops:
            return
        else:
            pair, stationary = [lines[0], lines[-1]], False
        self.sources = [*self.sources[-40:], Source(pair[0], pair[1], chain.origin, chain.labels, stationary)]

    def sources_for(self, left: Term, right: Term, reading: Reading, cites: str, arrow: bool) -> list[Source]:
        """The earlier equations that `left = right` may come from, nearest first."""
        names, found, facts = unknowns(left, right), head_of(left), self.facts
        chosen: list[Source] = []
        for source in reversed(self.sources):
            cited = any(label and label in cites for label in source.labels)
            recent = source.origin.section == facts.section
            recent &= facts.age - source.origin.age <= (4 if source.stationary else 2)
            if not cited and not recent or source.stationary and is_slope(left) and not is_zero(right):
                continue
            earlier = reading.attempt(source.left)
            theirs = unknowns(earlier, reading.attempt(source.right))
            if (
                not theirs
                or found
                and (earlier is left or (estimated(found[0].name) or found[0].name) not in theirs)
            ):
                continue
            if 2 * len(names & theirs) >= min(len(theirs), len(names) + 2) or arrow and not chosen:
                chosen.append(source)
        return chosen[:_SOURCES_TRIED]
