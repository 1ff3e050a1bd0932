"""What one chain leaves for the later ones: definitions, results, and equations to derive from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.binder.sentences import EQUALS
from checker.context.facts import Definition, Earlier, Facts, Origin, Standing
from checker.diagnose.inequalities import Inequality
from checker.diagnose.judgement import Judgement
from checker.diagnose.steps import Source
from checker.elaborate.lines import Line, Reading
from checker.elaborate.solutions import is_differential_equation
from checker.findings import VERIFIED, Verdict
from checker.meaning.learning import head_of, is_defined, is_slope, learn_equality, learn_equation
from checker.operators.arithmetic import is_zero
from checker.terms.names import estimated, is_internal
from checker.terms.term import ZERO, Term, make, mul, symbol, walk

_SOURCES_TRIED = 3
_RESULTS_KEPT = 6
# From the firmest to the least firm.
_STANDINGS = (Standing.VERIFIED, Standing.STATED, Standing.UNVERIFIED, Standing.REFUTED)


@dataclass(frozen=True)
class Chain:
    """`head`, then each relation with its line and the judgement on it."""

    head: Line
    relations: list[str]
    lines: Sequence[Line]
    judgements: list[Judgement]
    stated_at: Origin
    labels: tuple[str, ...]
    # The prose or the derivation round it sets something to zero.
    optimises: bool

    @property
    def origin(self) -> Origin:
        """It stands as its least firm link does."""
        standing = max((judged.standing for judged in self.judgements), key=_STANDINGS.index)
        return replace(self.stated_at, standing=standing)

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
            and not (judged.attempt.plan.depth or judged.attempt.plan.models or judged.attempt.assumed)
            for judged in self.judgements
        )

    @property
    def is_false_identity(self) -> bool:
        """Taken as a premise, it would pin its symbols to the few values at which it is true."""
        first = self.judgements[0]
        is_doubted = first.verdict is Verdict.WRONG or first.is_suspect
        return is_doubted and not first.is_derived and "fails" in first.clues


def unknowns(*terms: Term | None) -> set[str]:
    return {estimated(name) or name for term in terms if term for name in term.free if not is_internal(name)}


def _recalled(earlier: Earlier, cited: bool = False) -> Source:
    return Source(
        Line.recalled(earlier.left), Line.recalled(earlier.right), earlier.origin, earlier.stationary, cited
    )


def optimised(name: Term, facts: Facts) -> list[Source]:
    """The equation that the text leaves out: the function of `name` that was just defined is level."""
    variable = symbol(estimated(name.name) or name.name, *name.args)
    for one in facts.earlier[-1:] if name.op == "symbol" else ():
        head, body = one.left.version, one.right.version
        is_function = head and head.written.op == "call" and variable in head.written.args
        if is_function and body and not body.mistake and facts.distance(one.origin) <= 1:
            slope = Line.of(make("derivative", variable, body.written, name="partial"))
            return [Source(slope, Line.of(ZERO), one.origin, stationary=True)]
    return []


@dataclass
class Thread:
    """Serves one formula."""

    facts: Facts
    # The ends of the chain that a statement opening with `=` goes on with.
    last_chain: list[Line]
    derivations: int = 0
    # The statement before, if it is one inequality.
    last_inequality: Inequality | None = None
    # The formula's own equations, whose reading may still change.
    sources: list[Source] = field(default_factory=list)
    # What a citation of each of its statements stands for.
    stated: list[tuple[Earlier, ...]] = field(default_factory=list)

    # The same by label, since several equations may share one.
    labelled: dict[str, tuple[Earlier, ...]] = field(default_factory=dict)

    def learn(self, chain: Chain, reading: Reading) -> Origin:
        left, first, count, origin = (
            reading.version(chain.head),
            chain.judgements[0],
            chain.equalities,
            chain.origin,
        )
        rights = [version for line in chain.lines[:count] if (version := reading.version(line))]
        is_shape = chain.relations[0] == "propto" and first.verdict not in VERIFIED
        if left and is_shape and (right := reading.version(chain.lines[0])):
            factor = symbol(f"#factor of {left.written!r}")
            rights = [replace(right, written=mul(factor, right.written), mended=mul(factor, right.mended))]
        if left is None or not rights or first.code == "update":
            return origin
        found = head_of(left.written)
        if chain.is_pure_algebra and not (found and is_defined(found[0], self.facts)):
            return origin
        if not found and first.verdict is not Verdict.WRONG and first.standing is Standing.REFUTED:
            return origin
        holds = first.verdict in (*VERIFIED, Verdict.CONDITIONAL, Verdict.WRONG)
        solves = first.is_derived or first.code == "equation"
        learn_equality(left, rights, self.facts, origin, follows=holds and not solves, solves=solves)
        if first.is_derived and first.verdict in VERIFIED and left.written.op == "symbol":
            name, result = left.written.name, Definition(left.written, (), tuple(rights), origin)
            self.facts.results[name] = (*self.facts.results.get(name, ())[1 - _RESULTS_KEPT :], result)
        if (
            count
            and not found
            and (first.verdict not in VERIFIED or first.is_derived)
            and not chain.is_false_identity
        ):
            recent = [*self.facts.earlier, *self.sources][-8:]
            stationary = solves and (chain.optimises or any(source.stationary for source in recent))  # type: ignore[attr-defined]
            learn_equation(left, rights[0], self.facts, origin, stationary)
        return origin

    def remember(self, chain: Chain, origin: Origin, reading: Reading) -> None:
        lines = [chain.head, *chain.lines]
        self.last_chain = [chain.head, lines[-1]]
        is_inequality = len(chain.relations) == 1 and chain.relations[0] in ("<", "<=", ">", ">=")
        self.last_inequality = (
            Inequality(chain.head, chain.relations[0], lines[-1]) if is_inequality else None
        )
        first, last = reading.attempt(chain.head), reading.attempt(lines[-1])
        if first is None or last is None or not all(sign in EQUALS for sign in chain.relations):
            return
        whole = Source(lines[0], lines[-1], origin)
        if is_zero(last):
            source = Source(lines[-2], lines[-1], origin, is_slope(first))
        elif is_slope(first) and not is_differential_equation(first, last):
            source = Source(lines[-1], Line.of(ZERO), origin, stationary=True)
        else:
            source = whole
        is_identity = chain.is_pure_algebra or chain.is_false_identity and not head_of(first)
        is_chance = "probability" in first.ops and "derivative" not in first.ops
        if source is not whole or not (is_identity or is_chance):
            self.sources.append(source)
        cited = (
            () if is_identity else tuple(self._frozen(one, reading) for one in dict.fromkeys((whole, source)))
        )
        self.stated.append(cited)
        for label in chain.labels:
            self.facts.labelled[label] = self.labelled[label] = (*self.labelled.get(label, ()), *cited)

    def recall(self, name: Term, value: Term) -> None:
        """A summary repeats the one result that has its symbols. Of several, it may mean any."""
        results = [one for one in self.facts.results.get(name.name, ()) if one.head is name]
        alike = [one for one in results if one.versions[-1].written.free >= value.free]
        if len(alike) == 1 and value.free:
            self.facts.define(alike[0])

    def hand_on(self, reading: Reading) -> None:
        self.facts.earlier += [self._frozen(source, reading) for source in self.sources]

    @staticmethod
    def _frozen(source: Source, reading: Reading) -> Earlier:
        return Earlier(
            reading.written(source.left), reading.written(source.right), source.origin, source.stationary
        )

    def sources_for(
        self, left: Term, right: Term, reading: Reading, cites: Sequence[str], arrow: bool
    ) -> list[Source]:
        """The earlier equations that `left = right` may come from: those cited, and then the nearest."""
        names, found, facts = unknowns(left, right), head_of(left), self.facts
        cited = [_recalled(one, cited=True) for label in cites for one in facts.labelled.get(label, ())[::-1]]
        recent = [
            source
            for source in (*self.sources[::-1], *map(_recalled, facts.earlier[::-1]))
            if facts.distance(source.origin) <= (4 if source.stationary else 2)
        ]
        chosen: list[Source] = []
        for source in (
            recent[:1] * (arrow and bool(self.sources)) + cited + recent[arrow and bool(self.sources) :]
        ):
            earlier = reading.attempt(source.left)
            value = reading.attempt(source.right)
            theirs = unknowns(earlier, value)
            is_named_in_passing = source.origin.inline and earlier and head_of(earlier) and not source.cited
            if is_named_in_passing and (not found or facts.distance(source.origin)):
                # A name that a sentence defines is a source only for what is solved from it at once.
                continue
            # `v = r + P v` is still to be solved for `v`.
            is_next = arrow or facts.distance(source.origin) <= 1 and left not in walk(right)
            is_solved = earlier is left and not (is_next and value and left.name in value.free)
            is_unrelated = found and (is_solved or (estimated(found[0].name) or found[0].name) not in theirs)
            if not theirs or is_unrelated or source.stationary and is_slope(left) and not is_zero(right):
                continue
            if any(
                one.origin.place == source.origin.place and one.stationary == source.stationary
                for one in chosen
            ):
                continue
            if 2 * len(names & theirs) >= min(len(theirs), len(names) + 2) or arrow and not chosen:
                chosen.append(source)
        return chosen[:_SOURCES_TRIED]
