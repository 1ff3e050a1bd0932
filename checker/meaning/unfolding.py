"""Putting definitions in place of the names that they define."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.context.facts import Definition, Facts, Role
from checker.findings import Place
from checker.meaning.matching import Bindings, definitions_for, is_for_some, is_step, may_unfold
from checker.meaning.plan import EVERYTHING, Plan
from checker.terms.names import estimated, stem, unbolded
from checker.terms.substitution import substitute
from checker.terms.term import BINDERS, NOTHING, Term, find, has_any, integer, make, symbol, walk

MAX_SIZE = 20_000
_MAX_DEPTH = 25


class TooLarge(Exception):
    """The message names the limit."""


@dataclass
class Unfolded:
    terms: list[Term] = field(default_factory=list)
    # Each definition used, with the names that it hid.
    used: dict[Definition, frozenset[str]] = field(default_factory=dict)
    mistake: Place | None = None


class _Step(NamedTuple):
    """What became of one term, and all that this depended on or brought about."""

    result: Term
    answers: dict[Definition, bool]
    used: dict[Definition, frozenset[str]]
    mistake: Place | None
    # It met a circle of several definitions, or the limit of depth, so it holds only where it was made.
    is_local: bool


_Allowed = Callable[[Definition], bool]
_Steps = dict[tuple[Term, frozenset[Term]], _Step]


class Memory:
    """Earlier unfoldings. The plans and the edits of a step share most of their parts."""

    def __init__(self) -> None:
        self._matches: object = None
        self._steps: dict[tuple[object, ...], _Steps] = {}

    def steps(self, facts: Facts, plan: Plan, held: frozenset[str], varies: bool) -> _Steps:
        # The facts start new matches with each definition.
        if self._matches is not facts.matches:
            self._matches, self._steps = facts.matches, {}
        return self._steps.setdefault((plan.first, plan.models, plan.mended, held, varies), {})


def unfold(
    terms: Sequence[Term],
    facts: Facts,
    plan: Plan,
    held: frozenset[str],
    sides: int = 2,
    memory: Memory | None = None,
) -> Unfolded:
    """Solutions for the names in `held` are not used, nor any definition of `x` if it has `!x` or `=x`.

    `=x` also says that `x` varies.

    The first `sides` terms are the ones being compared.
    """
    varying = {stem(name[1:]) for name in held if name.startswith("=")}
    if has_any(terms, "derivative", "let", "differential"):
        lets = [part for part in find("let", *terms) if "#compound" in part.args[1].free]
        moved = (*find("derivative", *terms), *lets, *find("differential", *terms))
        varying |= {stem(part.args[0].name) for part in moved}
    if not plan.depth and not varying or not any(may_unfold(term, facts) for term in terms):
        return Unfolded(list(terms))
    earlier = (memory or Memory()).steps(facts, plan, held, bool(varying))

    def run(allowed: _Allowed, among: "Sequence[Term]" = terms) -> Unfolded:
        return _Unfolder(facts, plan, held, allowed, earlier, plan.models or bool(varying)).run(among)

    def lopsided(chosen: set[Definition]) -> set[Definition]:
        """The definitions that one side would use next and the other would not."""
        met: list[set[Definition]] = []
        for half in (terms[: sides // 2], terms[sides // 2 : sides]):
            met.append(set())
            run(lambda definition: met[-1].add(definition) or definition in chosen, half)  # type: ignore[func-returns-value]
        return met[0] ^ met[1]

    chosen: set[Definition] = set()
    if varying:
        # A derivative must see everything that depends on its variable.
        deep = run(lambda definition: definition.role is Role.DEFINITION)
        chosen = {
            definition
            for definition, names in deep.used.items()
            if not varying.isdisjoint(map(stem, names))
            and (plan.depth or definition.origin.section == facts.section)
        }
    if plan.depth == EVERYTHING:
        # A value such as `\lambda = 0` is a special case: it only explains why the name comes or goes.
        # So is a value of the variable of a derivative.
        def is_special(definition: Definition) -> bool:
            if definition.head.op == "symbol" and unbolded(definition.head.name) in map(unbolded, held):
                return definition not in chosen
            return definition.is_value and (not plan.models or _is_degenerate(definition))

        special: set[Definition] = set()
        unfolded = run(lambda d: not (is_special(d) and special.add(d) is None))  # type: ignore[func-returns-value]
        needed = special and special & lopsided(set(unfolded.used))
        return run(lambda d: not is_special(d) or d in needed) if needed else unfolded
    for _ in range(plan.depth):
        if (more := lopsided(chosen)) <= chosen:
            break
        chosen |= more
    return run(chosen.__contains__) if chosen else Unfolded(list(terms))


def _is_degenerate(definition: Definition) -> bool:
    return integer(definition.versions[-1].written) in (-1, 0, 1)


class _Unfolder:
    def __init__(
        self,
        facts: Facts,
        plan: Plan,
        held: frozenset[str],
        allowed: _Allowed,
        earlier: _Steps,
        ties_entries: bool,
    ) -> None:
        self.ties_entries = ties_entries
        self.facts, self.plan, self.held, self.allowed, self.earlier = facts, plan, held, allowed, earlier
        self.open: list[Definition] = []
        self.done: _Steps = {}
        self.circular: set[Definition] = set()
        # The record of the term that is being visited.
        self.answers: dict[Definition, bool] = {}
        self.used: dict[Definition, frozenset[str]] = {}
        self.mistake: Place | None = None
        self.is_local = False

    def run(self, terms: Sequence[Term]) -> Unfolded:
        known = -1
        # A circle of definitions loses its oldest member, and the work starts again.
        while known < len(self.circular):
            known, self.used, self.mistake, self.done = len(self.circular), {}, None, {}
            unfolded = [self.visit(term, frozenset()) for term in terms]
        return Unfolded(unfolded, self.used, self.mistake)

    def visit(self, term: Term, bound: frozenset[Term]) -> Term:
        if term.op in ("cell", "named") or not may_unfold(term, self.facts):
            return term
        key = term, bound
        step = self.done.get(key)
        if step is None:
            is_outermost = not self.open and not self.circular
            step = self.earlier.get(key) if is_outermost else None
            if step is None or step.answers and not self.answers_alike(step):
                step = self.recorded(term, bound)
                if is_outermost and not step.is_local:
                    self.earlier[key] = step
            self.done[key] = step
        if step.answers:
            self.answers |= step.answers
            for definition, names in step.used.items():
                self.note(definition, names)
            self.mistake = self.mistake or step.mistake
        self.is_local |= step.is_local
        return step.result

    def answers_alike(self, step: _Step) -> bool:
        return all(self.allowed(definition) == answer for definition, answer in step.answers.items())

    def recorded(self, term: Term, bound: frozenset[Term]) -> _Step:
        outer = self.answers, self.used, self.mistake, self.is_local
        self.answers, self.used, self.mistake, self.is_local = {}, {}, None, False
        result = self.defined(term, bound) or self.inside(term, bound)
        if result.size > MAX_SIZE:
            raise TooLarge(f"its definitions unfold to more than {MAX_SIZE} terms")
        step = _Step(result, self.answers, self.used, self.mistake, self.is_local)
        self.answers, self.used, self.mistake, self.is_local = outer
        return step

    def note(self, definition: Definition, names: frozenset[str]) -> None:
        self.used[definition] = self.used[definition] | names if definition in self.used else names

    def inside(self, term: Term, bound: frozenset[Term]) -> Term:
        if term.op in BINDERS:
            variable, domain, body = term.args
            inner = bound | {variable, *(variable.args if variable.op == "tuple" else ())}
            return term.with_args([variable, self.visit(domain, bound), self.visit(body, inner)])
        if term.op == "derivative":
            return term.with_args([term.args[0], self.visit(term.args[1], bound)])
        if term.op == "expect":
            inner = bound | set(term.args[2:])
            return term.with_args([self.visit(term.args[0], inner), *term.args[1:]])
        if term.op == "symbol":
            return self.part_or_whole(term, bound) or term
        if term.op == "takes" and not self.plan.models:
            return term
        return term.with_args([self.visit(arg, bound) for arg in term.args])

    def usable(self, definition: Definition) -> bool:
        if definition in self.circular or definition.role is Role.MODEL and not self.plan.models:
            return False
        is_result = definition.role is Role.RESULT or definition.head.op not in (
            "symbol",
            "call",
            "probability",
        )
        if is_result and self.plan.first:
            return False
        name, origin = definition.head.name, definition.origin
        if definition.is_value and self.facts.distance(origin) > (2 if _is_degenerate(definition) else 8):
            return False
        if definition.role is Role.SOLUTION:
            lasts = definition.head.op == "symbol" and estimated(name) is not None
            unknowns = {name} if definition.head.op == "symbol" else definition.head.free
            return set(map(unbolded, self.held)).isdisjoint(map(unbolded, unknowns)) and (
                lasts or self.facts.distance(origin) < 4
            )
        return f"={name}" not in self.held and f"!{name}" not in self.held

    def defined(self, term: Term, bound: frozenset[Term]) -> Term | None:
        self.is_local |= len(self.open) > _MAX_DEPTH
        if term in bound or len(self.open) > _MAX_DEPTH:
            return None
        found = next((pair for pair in definitions_for(term, self.facts) if self.usable(pair[0])), None)
        if found is None:
            return None
        definition, bindings = found
        is_moved = term is not definition.head or not bound.isdisjoint(term.args)
        if is_moved and is_for_some(definition, self.facts):
            return None
        self.answers[definition] = self.allowed(definition)
        if not self.answers[definition]:
            return None
        if definition in self.open and not is_step(definition, bindings):
            circle = self.open[self.open.index(definition) :]
            if len(circle) > 1:
                self.is_local = True
                self.circular.add(min(circle, key=lambda member: self.facts.seniority(member.origin)))
            return None
        version = definition.versions[0 if self.plan.first else -1]
        values = {old: self.visit(new, bound) for old, new in bindings.items() if old is not new}
        self.open.append(definition)
        body: Term | None = version.term(self.plan.mended)
        assert body is not None
        if definition.head.op == "symbol":
            body = self.visit(substitute(body, values), bound)
        else:
            # The names inside a function's body may depend on its parameters too.
            body = _applied(self.visit(body, bound | set(values)), values, definition)
        self.open.pop()
        if body is None:
            return None
        self.note(definition, body.free - term.free)
        self.mistake = self.mistake or version.mistake
        return make("named", body, *term.args, name=term.name) if term.op == "symbol" else body

    def part_or_whole(self, term: Term, bound: frozenset[Term]) -> Term | None:
        """`r_i` where `r` is defined, and `p` where `p_i` is."""
        if not self.ties_entries or term in bound:
            return None
        if term.args and all(integer(index) is None for index in term.args):
            whole = self.defined(symbol(term.name), bound)
            is_array = whole and not whole.ops.isdisjoint({"transpose", "tuple", "column", "row"})
            return make("entry", whole, *term.args) if whole and is_array else None
        counter = symbol("#entry")
        members = definitions_for(symbol(term.name, counter), self.facts)
        if all(known.origin.section != self.facts.section for known, _ in members):
            # The `\sigma_k` of another section are no entries of this `\sigma`.
            return None
        part = None if term.args else self.defined(symbol(term.name, counter), bound | {counter})
        return make("tuple", make("each", counter, NOTHING, part)) if part else None


def _applied(body: Term, values: Bindings, definition: Definition) -> Term | None:
    if not values:
        return body
    present = {part for part in walk(body) if part.op == "symbol"}
    families = {old.name: new for old, new in values.items() if old not in present and not old.args}
    # `L(w) = y^2` says nothing of `L(v)` until it is known how `y` depends on `w`.
    hidden = definition.head.op == "call" and body.free and body.free.isdisjoint(old.name for old in values)
    return None if hidden else substitute(body, values, families)
