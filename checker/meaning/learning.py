"""What an equation, or a statement of independence, adds to the facts."""

from collections.abc import Callable, Sequence

from checker.context.facts import (
    ONE_POINT,
    Definition,
    Equation,
    Facts,
    Kind,
    Origin,
    Role,
    Shape,
    Version,
    key_of,
)
from checker.meaning.chance.gibbs import last_likelihood, learn_likelihood
from checker.meaning.fourier import learn_fourier
from checker.meaning.laws import learn_moment
from checker.meaning.matching import definitions_for, is_step
from checker.meaning.reading import probability
from checker.meaning.reading.reader import Reader
from checker.meaning.related_symbols import learn_singular_vectors
from checker.syntax.tree import Node, split
from checker.terms.names import estimated, is_bold, is_capital, letter, stem
from checker.terms.term import (
    MINUS_ONE,
    ONE,
    TRUE,
    TWO,
    Term,
    apply,
    find,
    integer,
    make,
    number,
    rewrite,
    symbol,
    walk,
)

NAMES = ("symbol", "call", "probability")
_INDEX_LETTERS = frozenset([*"ijklmnstc", "\\ell"])
_IMMOVABLE = frozenset({"probability", "expect", "remainder", "constant", "argmax", "argmin", "integral"})
_ANYWHERE = symbol("#argument")


def head_of(left: Term) -> tuple[Term, Callable[[Term], Term]] | None:
    """The name that a left side defines, and how to get its value from the right side."""
    if left.op in NAMES:
        return left, lambda right: right
    inner = left.args[0] if left.args else None
    if inner is None or inner.op not in NAMES:
        return None
    if left.op == "apply" and left.name == "log":
        return inner, lambda right: apply("exp", right)
    if left.op == "power" and left.args[1] is TWO and not is_bold(inner.name):
        return inner, lambda right: apply("sqrt", right)
    if left.op in ("neg", "transpose") or left.op == "power" and left.args[1] is MINUS_ONE:
        return inner, lambda right: left.with_args([right, *left.args[1:]])
    return None


def is_defined(term: Term, facts: Facts) -> bool:
    return any(not (known.is_value or is_step(known, at)) for known, at in definitions_for(term, facts))


def is_slope(term: Term) -> bool:
    return term.op in ("derivative", "slope") or term.op in ("div", "neg") and is_slope(term.args[0])


def undefined_subject(term: Term, facts: Facts) -> str | None:
    """The name under a derivative, if nothing says what it is."""
    subject = term
    while subject.op == "derivative":
        subject = subject.args[1]
    is_name = subject is not term and subject.op in ("symbol", "call")
    is_known = is_defined(subject, facts) or last_likelihood(subject, facts)
    return subject.name.rstrip("_^") if is_name and not is_known else None


def learn_equality(
    left: Version,
    rights: Sequence[Version],
    facts: Facts,
    origin: Origin,
    *,
    follows: bool = False,
    solves: bool = False,
) -> None:
    """`follows`: it was verified from what was known, so the earlier lines of a definition still hold."""
    written, last = left.written, rights[-1].written
    learn_singular_vectors(last, facts, origin)
    learn_fourier(written, last, facts)
    learn_likelihood(written, rights[-1].mended, facts, origin)
    if _learn_trait(written, last, facts, origin) or written is last:
        return
    found = head_of(written) if left.written is left.mended else None
    if found and found[0] is not written and found[0].op == "symbol":
        rivals = (known for known, _ in definitions_for(found[0], facts) if not known.is_value)
        found = None if any(known.origin.place != origin.place for known in rivals) else found
    usable = [right for right in rights if not found or found[0] not in walk(right.written)]
    if not found or not usable:
        if written.free and left.written is left.mended and written not in walk(last):
            facts.define(
                Definition(
                    written,
                    _parameters(written, last, facts),
                    tuple(rights),
                    origin,
                    Role.SOLUTION if solves else Role.RESULT,
                )
            )
        return
    head, solved = found
    versions = tuple(Version(solved(right.written), solved(right.mended), right.mistake) for right in usable)
    if not follows and not solves:
        _learn_at_any_point(head, versions[0], facts, origin)
    earlier = next((known for known, _ in definitions_for(head, facts) if known.head is head), None)
    role = (
        Role.SOLUTION
        if solves
        else Role.MODEL
        if _has_noise(head, usable[0].written, facts)
        else Role.DEFINITION
    )
    if earlier and not earlier.is_value and (follows or earlier.origin.section == origin.section):
        versions = earlier.versions[:1] + versions
        role = earlier.role if follows else role
    facts.define(Definition(head, _parameters(head, usable[0].written, facts), versions, origin, role))


def _learn_at_any_point(head: Term, value: Version, facts: Facts, origin: Origin) -> None:
    """`f(x + h) = g(x + h)^2` and `L(y, f(x)) = y f(x)` hold at any point, as `x` stands nowhere else."""
    compounds = [arg for arg in head.args if arg.op in ("add", "call")] if head.op == "call" else []
    if (
        len(compounds) != 1
        or any(part.op != "symbol" or part.args for part in compounds[0].args)
        or value.mistake
    ):
        return
    general, body = (rewrite(term, {compounds[0]: _ANYWHERE}.get) for term in (head, value.written))
    # An explicit formula for a function that has one already is a claim, and no new meaning.
    is_open = compounds[0].op == "call" or "call" in body.ops or not is_defined(general, facts)
    is_plain = all(arg.op == "symbol" and not arg.args for arg in general.args) and head.name not in body.free
    if (
        is_open
        and is_plain
        and _ANYWHERE.name in body.free
        and compounds[0].free.isdisjoint(body.free | general.free)
    ):
        facts.define(Definition(general, general.args, (Version(body, body),), origin))


def _has_noise(head: Term, body: Term, facts: Facts) -> bool:
    noises = [part for part in body.args if body.op == "add" and part.op == "symbol"]
    return head.op == "symbol" and any(
        letter(n.name) in ("\\epsilon", "e", "E") or facts.has(key_of(n), "random") for n in noises
    )


def _parameters(head: Term, body: Term, facts: Facts) -> tuple[Term, ...]:
    if head.op == "symbol" and head.name in body.free:
        return ()
    inside = [
        index for part in walk(head) if part.op in ("symbol", "cell") for index in find("symbol", *part.args)
    ]
    letters = [
        index
        for index in inside
        if index.name in _INDEX_LETTERS and (head.op != "symbol" or index.name in body.free)
    ]
    points = head.args if head.op == "call" else head.args[1:2] if head.op == "slope" else ()
    general = any(known.head is not head and known.parameters for known, _ in definitions_for(head, facts))
    if general or not body.free or any(point.op not in ("symbol", "number", "each") for point in points):
        points = ()
    # The `x_1` of `f(x_1)` is one point, and that of `f(x_1, x_2)` is any first coordinate.
    are_coordinates = len(points) > 1 and all(
        p is symbol(points[0].name, number(at)) for at, p in enumerate(points, 1)
    )
    arguments = [
        p
        for p in points
        if p.op == "symbol"
        and not estimated(p.name)
        and not _is_one_point(p, facts)
        and (are_coordinates or all(integer(i) is None for i in p.args))
    ]
    return tuple(
        dict.fromkeys(
            [*arguments, *(index for index in letters if not any(index in a.args for a in arguments))]
        )
    )


def _is_one_point(argument: Term, facts: Facts) -> bool:
    said = facts.traits.get(key_of(argument), {}).get(ONE_POINT)
    return said is not None and not facts.distance(said)


def _learn_trait(left: Term, right: Term, facts: Facts, origin: Origin) -> bool:
    """Equations that are better met by how values are drawn. True if nothing more is to be learnt."""
    for one, other in ((left, right), (right, left)):
        if one.op == "symbol" and other is make("transpose", one):
            facts.give(key_of(one), "symmetric", origin)
            return True
        if one.op == "symbol" and other is make("transpose", make("power", one, MINUS_ONE)):
            facts.give(key_of(one), "orthonormal", origin)
        if (
            one.op == "symbol"
            and other is make("neg", make("transpose", one))
            or (one.op == "transpose" and one.args[0].op == "symbol" and other is make("neg", one.args[0]))
        ):
            facts.give(key_of(one.args[0] if one.op == "transpose" else one), "skew-symmetric", origin)
            return True
        if one.op == "symbol" and other in (make("mul", one, one), make("power", one, TWO)):
            facts.give(key_of(one), "idempotent", origin)
        if one.op == "mul" and len(one.args) == 2 and (other.op == "identity" or other is ONE):
            plain = next((part for part in one.args if part.op == "symbol"), None)
            if plain and make("transpose", plain) in one.args:
                facts.give(key_of(plain), "unit" if other is ONE else "orthonormal", origin)
                if one.args[0] is plain and other is not ONE:
                    facts.give(key_of(plain), "square", origin)
                return True
    if (
        left.op == "sum"
        and right is ONE
        and left.args[2].op == "symbol"
        and left.args[2].args[-1:] == left.args[:1]
    ):
        facts.give(key_of(left.args[2]), "normalised", origin)
    if left.op == "symbol" and right.op == "diag" or right.op == "tuple" and left.op == "diag":
        facts.shapes.setdefault(key_of(left), Shape(Kind.MATRIX, None, None, origin))
    if left.op == right.op == "probability" and left.args[0] is right.args[0] and right.args[1] is TRUE:
        _learn_independence(left.args[0], left.args[1], TRUE, facts, origin)
    if left.op == "inner" and right.op == "mul" and right.free > left.free and "transpose" in right.ops:
        facts.conventions["inner product"] = "other"
    if left.op == "expect":
        learn_moment(left, right, facts, origin)
    return left.op == "symbol" and _learn_stack(left, right, facts, origin)


def _learn_stack(whole: Term, right: Term, facts: Facts, origin: Origin) -> bool:
    """`X = [x_1 \\dots x_n]` only says how `X` and the `x_i` are related."""
    transposed = right.op == "transpose"
    stack = right.args[0] if transposed else right
    if stack.op not in ("row", "column", "tuple") or len(stack.args) != 1 or stack.args[0].op != "each":
        return False
    member = stack.args[0].args[2]
    while member.op in ("row", "transpose") and len(member.args) == 1:
        member = member.args[0]
    if (
        member.op != "symbol"
        or stem(member.name) != stem(whole.name)
        or stack.args[0].args[1].args[:1] != (ONE,)
    ):
        return False
    is_matrix = is_capital(whole.name) and not is_capital(member.name)
    if is_matrix:
        facts.by_columns[stem(whole.name)] = (stack.op != "column") != transposed
    if is_matrix or stack.op == "column":
        facts.shapes.setdefault(
            key_of(whole), Shape(Kind.MATRIX if is_matrix else Kind.COLUMN, None, None, origin)
        )
    return True


def learn_equation(left: Version, right: Version, facts: Facts, origin: Origin, stationary: bool) -> None:
    if can_be_assumed(left.written, right.written):
        facts.equations.append(Equation(left, right, origin, stationary))


def can_be_assumed(*sides: Term) -> bool:
    """Whether values can be moved until the two sides agree."""
    return all(side.ops.isdisjoint(_IMMOVABLE) for side in sides)


def learn_perpendicular(reader: Reader, left: Sequence[Node], right: Sequence[Node], origin: Origin) -> bool:
    other, *given = split(right, "separator", "|")
    events = [probability.event(reader, nodes) for nodes in (left, other, given[0] if given else ())]
    _learn_independence(events[0], events[1], events[2], reader.facts, origin)
    return True


def _learn_independence(one: Term, other: Term, given: Term, facts: Facts, origin: Origin) -> None:
    facts.independences.append((make("perp", one, other, given), origin))
    if given is TRUE and len(one.args) == len(other.args) == 1:
        for item in (*one.args, *other.args):
            if item.op == "takes" and item.args[1].op == "symbol" and not item.args[1].args:
                facts.give(key_of(item.args[1]), "independent", origin)
