"""A step, its context and a plan, to the claim that is put to the test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from checker.context.facts import FAR, Facts, Key, Kind, Origin, key_of
from checker.findings import Place, Remark
from checker.meaning import conventions, kinds
from checker.meaning.complex_parts import in_real_parts
from checker.meaning.dependence import held_fixed, hidden_dependence
from checker.meaning.dimensions import SCALAR, UNIT, KindError, ShapeError
from checker.meaning.implied_sums import with_implied_sums
from checker.meaning.learning import head_of
from checker.meaning.linear import agree
from checker.meaning.networks import unrolled
from checker.meaning.plan import Plan
from checker.meaning.randomness import Randomness, without_extra_conditions, without_implied
from checker.meaning.related_symbols import with_commutation, with_eigenpairs
from checker.meaning.transforms import without_inverses
from checker.meaning.typer import Typer
from checker.meaning.unfolding import Memory, unfold
from checker.meaning.unmodelled import require_modelled
from checker.meaning.variables import Typed
from checker.operators.arithmetic import is_zero
from checker.terms.claim import Claim
from checker.terms.names import is_capital, is_internal, stem
from checker.terms.term import MINUS_ONE, NOTHING, Term, find, make, mul, summands, walk

Equation = tuple[Term, Term]
SomeTyper = TypeVar("SomeTyper", bound=Typer)
LAYOUT = Remark("layout", "a row vector turns into a column, or the reverse")


@dataclass(frozen=True, slots=True)
class Question:
    """In raw terms."""

    left: Term
    relation: str
    right: Term
    # The equation that this one is derived from.
    source: Equation | None = None
    # Earlier equations, which hold for all values of their indices.
    assumed: tuple[Equation, ...] = ()
    focus: tuple[str, ...] = ()

    @property
    def sides(self) -> tuple[Term, ...]:
        return (*(self.source or ()), self.left, self.right)


@dataclass
class Setting:
    """What the derivation round a step says about how to read it."""

    facts: Facts
    flipped: frozenset[str] = frozenset()
    doubts: dict[str, None] = field(default_factory=dict)
    kinds: dict[Key, Kind] = field(default_factory=dict)
    # Names that its derivatives vary: what solved for them earlier does not hold here.
    held: frozenset[str] = frozenset()
    outside: set[str] = field(default_factory=set)
    averaged: set[str] = field(default_factory=set)
    has_derivative: bool = False
    # Many plans come to the same terms.
    posed: dict[tuple[object, ...], "Posed | ShapeError"] = field(default_factory=dict)
    unfoldings: Memory = field(default_factory=Memory)

    def decide(self, doubt: str, default: bool) -> bool:
        self.doubts[doubt] = None
        return default != (doubt in self.flipped)

    @property
    def layout(self) -> str:
        return "numerator" if "numerator" in self.flipped else ""


@dataclass(frozen=True, slots=True)
class Posed:
    claim: Claim
    kinds: dict[Key, Kind]
    used: tuple[Origin, ...]
    warnings: tuple[Remark, ...]
    # A mistake in a definition that was unfolded.
    mistake: Place | None
    # Matrices that only the new line needs to be square.
    squared: tuple[str, ...]


class TypingTask(NamedTuple):
    question: Question
    # Its sides and its assumed equations, with their context put in; and the restrictions on their names.
    terms: list[Term]
    limits: list[Term]
    setting: Setting
    plan: Plan
    kinds: dict[Key, Kind]
    # Whether the sizes that the text states count.
    stated: bool

    def typer(self, sort: Callable[..., SomeTyper]) -> SomeTyper:
        terms, setting, count = self.terms, self.setting, len(self.question.sides)
        assumed = [side for at in range(count, len(terms), 2) for side in _for_all(*terms[at : at + 2])]
        everything = [*terms[:count], *assumed, *self.limits]
        return sort(everything, setting.facts, self.plan, self.kinds, setting.decide, self.stated)


class Typing(NamedTuple):
    typer: Typer
    claim: Claim
    squared: tuple[str, ...]


def pose(
    question: Question,
    setting: Setting,
    plan: Plan,
    fixed: dict[Key, Kind] | None = None,
    retype: Callable[[TypingTask], Typing] | None = None,
) -> Posed:
    """Raises `ShapeError`, `Unreadable` or `TooLarge`.

    `fixed` skips the search for kinds. `retype` stands in for a typing from scratch.
    """
    facts = setting.facts
    require_modelled(question.sides, facts)
    raw = with_implied_sums(question.sides, facts)
    sides = len(raw)
    raw += [side for equation in question.assumed for side in equation]
    stated: list[Origin] = []
    if question.relation == "=":
        raw = with_eigenpairs(with_commutation(raw, facts, stated), facts, setting.decide, stated)
    held = setting.held | {f"={name}" for name in question.focus} | set(question.focus)
    if question.source:
        held |= question.source[0].free | question.source[1].free
        held |= {f"!{found[0].name}"} if (found := head_of(question.source[0])) else set()
    if not plan.models and (plan.depth or not question.source):
        raw = conventions.marked_derivatives(raw, facts)
    network = unrolled(raw, facts, plan, held)
    unfolded = unfold(network.terms, facts, plan, held, sides, setting.unfoldings)
    used = [*stated, *(definition.origin for definition in (*network.used, *unfolded.used))]
    mistake = network.mistake or unfolded.mistake
    terms = conventions.sample_means(without_inverses(unfolded.terms, question.relation == "="))
    if plan.supposes("irrelevant"):
        terms = without_extra_conditions(terms)
    if plan.supposes("implied"):
        terms = without_implied(terms, facts)

    def again(more: Sequence[Term]) -> list[Term]:
        nonlocal mistake
        further = unfold(more, facts, plan, held, sides, setting.unfoldings)
        mistake = mistake or further.mistake
        used.extend(definition.origin for definition in further.used)
        return further.terms

    settled = Randomness(facts, plan, setting.outside, setting.averaged, used, setting.decide).settle(
        terms, again
    )
    terms = conventions.differentials(hidden_dependence(held_fixed(settled, facts), facts))
    if retype:
        return _settled(question, terms, setting, plan, fixed, retype)
    key = (
        *terms,
        question.relation,
        question.focus,
        len(raw) - sides,
        plan.explicit and any("integral" in term.ops for term in terms),
        plan.models and any("cell" in term.ops or "expect" in term.ops for term in terms),
        plan.supposed,
        fixed is None,
    )
    if key not in setting.posed:
        try:
            setting.posed[key] = _settled(question, terms, setting, plan, fixed, _from_scratch)
        except ShapeError as error:
            setting.posed[key] = ShapeError(str(error))
    posed = setting.posed[key]
    if isinstance(posed, ShapeError):
        raise ShapeError(str(posed))
    origins = tuple(dict.fromkeys([*used, *posed.used]))
    return Posed(posed.claim, posed.kinds, origins, posed.warnings, mistake, posed.squared)


def _settled(
    question: Question,
    terms: list[Term],
    setting: Setting,
    plan: Plan,
    fixed: dict[Key, Kind] | None,
    typed: Callable[[TypingTask], Typing],
) -> Posed:
    facts = setting.facts
    pairs = [terms[at : at + 2] for at in range(0, len(terms), 2)]
    chosen = kinds.infer(pairs, facts, setting.kinds, setting.layout, firm=True) if fixed is None else fixed
    names = set().union(*(term.free for term in terms))
    limits = [pair for pair in facts.restrictions[-20:] if pair[0].free <= names]
    limits = [
        pair
        for pair in limits
        if all(chosen.get(key_of(s), Kind.SCALAR) is Kind.SCALAR for s in find("symbol", pair[0]))
    ]
    task = TypingTask(question, terms, [test for test, _ in limits], setting, plan, chosen, stated=True)
    try:
        typer, claim, squared = typed(task)
    except ShapeError as error:
        if kinds.may_be_scalars(terms, chosen, facts):
            # Notes often state a shape, and then work as if in one dimension.
            chosen = {}
        elif isinstance(error, KindError) or not _has_stale_shape(terms[0], chosen, facts):
            raise
        typer, claim, squared = typed(task._replace(kinds=chosen, stated=False))
    return Posed(
        claim, chosen, (*typer.used, *(origin for _, origin in limits)), tuple(typer.warnings), None, squared
    )


def _has_stale_shape(first: Term, chosen: dict[Key, Kind], facts: Facts) -> bool:
    """One was stated in another section, or long ago for a matrix that the step starts by inverting."""
    powers = [part.args for part in find("power", first) if part.args[1] is MINUS_ONE]
    inverted = {key_of(one) for base, _ in powers for one in summands(base) if one.op == "symbol"}
    return any(
        shape.origin.section != facts.section or key in inverted and facts.distance(shape.origin) >= FAR
        for key in chosen
        if (shape := facts.shapes.get(key))
    )


def _from_scratch(task: TypingTask) -> Typing:
    return typed_claim(task, task.typer(Typer))


def typed_claim(task: TypingTask, typer: Typer) -> Typing:
    question, terms, limits, setting = task.question, typer.terms, task.limits, task.setting
    count = len(question.sides)
    premises = [
        _equation(typer, terms[at], terms[at + 1], loose=True) for at in range(count, len(task.terms), 2)
    ]
    before, asked = None, typer.dimensions.comparisons
    if question.source:
        premises.append(_equation(typer, terms[0], terms[1], loose=True))
    else:
        before = typer.visit(terms[0])
    # A side that compared two sizes may read otherwise, now that more of them are known to be equal.
    before = before if asked == typer.dimensions.comparisons else None
    oblong = _oblong(typer, terms[: count // 2])
    left, right = _equation(typer, terms[count - 2], terms[count - 1], setting.has_derivative, before)
    still_oblong = _oblong(typer, terms[: count // 2]) if oblong else []
    squared = tuple(name for name in oblong if name not in still_oblong)
    tests = [typer.visit(test)[0] for test in limits]
    typer.variables.settle()
    resolve = typer.resolved
    claim = Claim(
        resolve(left),
        question.relation,
        resolve(right),
        tuple((resolve(one), resolve(other)) for one, other in premises),
        tuple(map(resolve, tests)),
        tuple(
            sorted(
                name
                for name in (left.free | right.free if question.focus else ())
                if stem(name) in map(stem, question.focus)
                and is_capital(name) in map(is_capital, question.focus)
            )
        ),
    )
    inverted = {
        part.args[0].name
        for part in find("inverse", claim.left, claim.right)
        for part in (part, *part.args)
        if part.args
    }
    return Typing(typer, in_real_parts(claim, typer.complex), tuple(filter(inverted.__contains__, squared)))


def _oblong(typer: Typer, before: Sequence[Term]) -> list[str]:
    """The matrices that the earlier line transposes and does not need to be square."""
    transposed = [part.args[0] for part in find("transpose", *before) if part.args[0].op == "symbol"]
    shapes = {
        matrix.name: tuple(map(typer.dimensions.root, typer.variables.shape(matrix)))
        for matrix in transposed
        if not typer.facts.has(key_of(matrix), "orthonormal")
    }
    return [name for name, shape in shapes.items() if UNIT not in shape and shape[0] != shape[1]]


def _equation(
    typer: Typer, left: Term, right: Term, loose: bool, typed_left: Typed | None = None
) -> Equation:
    (one, shape), (other, other_shape) = typed_left or typer.visit(left), typer.visit(right)
    while left.op == right.op == "each":
        left, right = left.args[2], right.args[2]
    if is_zero(left) and shape == SCALAR or is_zero(right) and other_shape == SCALAR:
        return one, other
    if (shape == SCALAR) != (other_shape == SCALAR) and typer.has_operators and other.op != "each":
        # Among operators, a number is that multiple of the identity.
        unit = make("identity", typer.dimensions.term(side := max(shape + other_shape)))
        agree(typer, max(shape, other_shape), (side, side), "the two sides")
        return (mul(one, unit), other) if shape == SCALAR else (one, mul(other, unit))
    crossed = shape != SCALAR != other_shape and (
        shape[0] == other_shape[1] == UNIT or shape[1] == other_shape[0] == UNIT
    )
    if crossed and (loose or "tuple" in (left.op, right.op)) and other.op != "each":
        if not {"derivative", "tuple"} & (left.ops | right.ops):
            typer.warnings[LAYOUT] = None
        other, other_shape = make("transpose", other), other_shape[::-1]
    agree(typer, shape, other_shape, "the two sides")
    return one, other


def _for_all(left: Term, right: Term) -> Equation:
    indices = {index for part in find("symbol", left, right) for index in part.args if index.op == "symbol"}
    limits = {part for span in find("range", left, right) for part in walk(span)}
    for index in sorted(indices - limits, key=lambda part: part.name):
        if index.name in left.free | right.free and not index.args and not is_internal(index.name):
            left, right = (make("each", index, NOTHING, side) for side in (left, right))
    return left, right
