"""Derivatives through a network of definitions: layers, recurrences, and entries of defined vectors.

A definition may be used at several layers at once. Only the part of the network between the variables of
the derivatives is spelled out, and then each layer's quantities get names, and so shapes, of their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from checker.context.facts import Definition, Facts, Role, key_of
from checker.findings import Place
from checker.meaning.dependence import Node, hidden_dependence, node_of, subject_of
from checker.meaning.layers import Layers, entrywise
from checker.meaning.plan import Plan
from checker.meaning.reading.cursor import Unreadable
from checker.terms.names import is_bold, is_capital, unbolded
from checker.terms.substitution import substitute
from checker.terms.term import (
    BINDERS,
    NOTHING,
    Term,
    find,
    has_any,
    integer,
    make,
    offset_form,
    rewrite,
    shifted,
    symbol,
)

_MAX_DEPTH = 12
_MAX_VISITS = 400


@dataclass
class Network:
    terms: list[Term]
    used: list[Definition] = field(default_factory=list)
    mistake: Place | None = None


class _TooWide(Exception):
    pass


def unrolled(terms: Sequence[Term], facts: Facts, plan: Plan, held: frozenset[str]) -> Network:
    """The terms as they are, unless they need more than plain unfolding gives."""
    may_open = _names_a_derivative(facts)
    if not may_open and not has_any(terms, "derivative"):
        return Network(list(terms))
    graph = _Graph(facts, plan, held)
    opened = [rewrite(term, graph.delta) for term in terms] if may_open else list(terms)
    derivatives = find("derivative", *opened)
    graph.variables = list(dict.fromkeys(part.args[0] for part in derivatives))
    if not derivatives:
        return Network(list(terms))
    graph.subjects, graph.written = list(map(subject_of, derivatives)), find("symbol", *opened)
    try:
        graph.settle_circles(opened)
        graph.unknown = {
            node_of(one) for part in derivatives if (one := subject_of(part)) and graph.is_unknown(one, part)
        }
        expanded = [graph.expand(term, ()) for term in opened]
        graph.check_circles(derivatives)
        of_unknowns = [
            part.args[0]
            for part in derivatives
            if (one := subject_of(part)) and node_of(one) in graph.unknown
        ]
        layers = Layers([*expanded, *(graph.expand(one, ()) for one in of_unknowns)], of_unknowns)
        wholes = {node_of(layers.named(one)): layers.named(graph.whole(one, layers)) for one in of_unknowns}
    except _TooWide:
        return Network(list(terms))
    passes_through = any("named" in whole.ops for whole in wholes.values())
    if not (graph.is_needed or layers.families or passes_through) or graph.recurs and graph.unknown:
        return Network(list(terms))
    settled = hidden_dependence([layers.named(term) for term in expanded], facts, wholes)
    return Network(entrywise(settled), list(graph.used), graph.mistake)


def _names_a_derivative(facts: Facts) -> bool:
    for (op, _), definitions in facts.definitions.items():
        for known in definitions if op == "symbol" else ():
            if "derivative" in (known.versions[0].written.op, known.versions[0].mended.op):
                return True
    return False


class _Graph:
    def __init__(self, facts: Facts, plan: Plan, held: frozenset[str]) -> None:
        self.facts, self.plan, self.held = facts, plan, held
        self.variables: list[Term] = []
        self.subjects: list[Term | None] = []
        self.written: list[Term] = []
        # Names that are left as they are: those defined in a circle, and losses that nothing spells out.
        self.circular: set[str] = set()
        self.unknown: set[Node] = set()
        self.used: dict[Definition, None] = {}
        self.mistake: Place | None = None
        self.reached: dict[tuple[Term, tuple[Term, ...]], bool] = {}
        self.visits = 0
        # Plain unfolding would not do, and whether that is for a recurrence.
        self.is_needed = self.recurs = False

    def definition(self, term: Term) -> tuple[Definition, dict[Term, Term]] | None:
        if term.op != "symbol" or term.name in self.circular or node_of(term) in self.unknown:
            return None
        if (
            f"={term.name}" in self.held
            or f"!{term.name}" in self.held
            or self.facts.has(key_of(term), "constant")
        ):
            return None
        for known in reversed(self.facts.definitions.get(("symbol", term.name), ())):
            if (
                known.role is Role.DEFINITION
                and not known.is_value
                and (found := _bound(known, term)) is not None
            ):
                return known, found
        return None

    def body(self, term: Term, keep: bool = False) -> Term | None:
        found = self.definition(term)
        if not found:
            return None
        known, values = found
        version = known.versions[0]
        if keep:
            self.used[known], self.mistake = None, self.mistake or version.mistake
        return _applied(version.term(self.plan.mended), tuple(values.items()))

    def delta(self, term: Term) -> Term | None:
        """`\\delta`, as the derivative that it names."""
        if term.op == "derivative":
            return term
        whole = term if self.definition(term) else self.owner(term)
        body = self.body(whole) if whole else None
        if not whole or not body or body.op != "derivative" or not subject_of(body):
            return None
        self.body(whole, keep=True)
        if whole is term:
            return body
        variable, rest = body.args[0], term.args[len(whole.args) :]
        return body.with_args([symbol(unbolded(variable.name), *variable.args, *rest), body.args[1]])

    def owner(self, term: Term) -> Term | None:
        """The defined vector or matrix that this is an entry of."""
        if term.op != "symbol" or is_bold(term.name) and not is_capital(term.name):
            return None
        letter, mark, rest = term.name.partition("^")
        for name in (f"\\mathbf{{{letter}}}{mark}{rest}", term.name):
            for count in range(len(term.args) - 1, max(len(term.args) - 3, bool(mark) - 1), -1):
                whole = symbol(name, *term.args[:count])
                body = self.body(whole)
                if body and (is_bold(name) or key_of(whole) in self.facts.shapes or _has_arrays(body)):
                    return whole
        return None

    def parts(self, term: Term) -> Sequence[Term]:
        source = term if self.definition(term) else self.owner(term)
        body = self.body(source) if source else None
        return _quantities(body) if body else ()

    def settle_circles(self, terms: Sequence[Term]) -> None:
        """In `a_j = \\sum_i w_{ji} z_i` with `z_j = h(a_j)`, only the letter of the index names the layer."""
        varied = {variable.name for variable in self.variables}
        for start in dict.fromkeys([*self.variables, *find("symbol", *terms)]):
            for middle in self.parts(start):
                back = [end for end in self.parts(middle) if key_of(end) == key_of(start)]
                if middle.name != start.name and any(not _offset(start, end) for end in back):
                    self.circular.add(middle.name if start.name in varied else start.name)
                    self.is_needed = True

    def check_circles(self, derivatives: Sequence[Term]) -> None:
        varied = {part.args[0] for part in derivatives if self.definition(part.args[0])}
        if self.circular and len(varied) > len({key_of(variable) for variable in varied}):
            raise Unreadable("units of different layers that have the same name")

    def is_unknown(self, subject: Term, derivative: Term) -> bool:
        """Whether nothing says how it depends on the variable."""
        if any(known.head.op == "call" for known in self.facts.definitions.get(("call", subject.name), ())):
            raise _TooWide
        if not self.parts(subject):
            return not _is_same(subject, derivative.args[0])
        # `C` is defined by the last layer, and differentiated by any.
        is_layered = derivative.args[0].name.endswith("^") and not subject.args
        return is_layered and not self.reaches(subject, (derivative.args[0],), ())

    def reaches(self, term: Term, targets: tuple[Term, ...], path: tuple[Term, ...]) -> bool:
        if (term, targets) not in self.reached:
            self.visits += 1
            if self.visits > _MAX_VISITS:
                raise _TooWide
            goes_on = len(path) < _MAX_DEPTH and not any(_offset(old, term) == 0 for old in path)
            self.reached[term, targets] = goes_on and any(
                any(_is_same(part, target) for target in targets)
                or self.reaches(part, targets, (*path, term))
                for part in self.parts(term)
            )
        return self.reached[term, targets]

    def repeats(self, term: Term, path: tuple[Term, ...] = ()) -> bool:
        """Whether its definition leads on for ever."""
        if len(path) > _MAX_DEPTH or any(
            key_of(old) == key_of(term) and _offset(old, term) != 0 and node_of(old) == node_of(term)
            for old in path
        ):
            return True
        self.visits += 1
        if self.visits > 10 * _MAX_VISITS:
            raise _TooWide
        return term in path or any(self.repeats(part, (*path, term)) for part in self.parts(term))

    def is_earliest(self, term: Term) -> bool:
        """Where a recurrence is cut, if a weight that it shares between all its steps is varied."""
        if not term.args or not self.reaches(
            term.with_args([shifted(term.args[0], -_MAX_DEPTH), *term.args[1:]]), tuple(self.variables), ()
        ):
            return False
        if any((_offset(term, other) or 0) < 0 for other in self.written):
            return False
        if term not in self.subjects:
            raise _TooWide
        return True

    def expand(self, root: Term, path: tuple[Term, ...], bound: frozenset[Term] = frozenset()) -> Term:
        def rule(term: Term) -> Term | None:
            if term.op == "derivative":
                return term.with_args([term.args[0], self.expand(term.args[1], path, bound)])
            if term.op in BINDERS:
                inner = self.expand(term.args[2], path, bound | {term.args[0]})
                return term.with_args([*term.args[:2], inner, *term.args[3:]])
            if (
                term.op == "call"
                and self.facts.defines(term.name, "call")
                or term.op in ("probability", "expect")
            ):
                raise _TooWide
            if term.op != "symbol":
                return None
            if term in bound or term in path or len(path) > _MAX_DEPTH or not self.parts(term):
                return term
            endless = self.repeats(term)
            if (endless or not self.plan.depth) and not self.reaches(term, tuple(self.variables), ()):
                return term
            if endless and self.is_earliest(term):
                return term
            self.is_needed |= endless or any(
                one.name == term.name and not _is_same(term, one) for one in self.variables
            )
            self.recurs |= endless and not term.name.endswith("^") and bool(term.args)
            if (body := self.body(term, keep=True)) is not None:
                return make("named", self.expand(body, (*path, term), bound), *term.args, name=term.name)
            whole = self.owner(term)
            assert whole is not None
            self.is_needed = True
            return make("entry", self.expand(whole, path, bound), *term.args[len(whole.args) :])

        return rewrite(root, rule)

    def whole(self, variable: Term, layers: Layers) -> Term:
        """All of the quantities like this variable in its layer, which a loss is a function of."""
        if not self.definition(variable) and (owner := self.owner(variable)):
            variable = owner
        kept = int(variable.name in layers.families)
        counters = [symbol(f"#all{at}") for at in range(len(variable.args) - kept)]
        if all(integer(index) is not None for index in variable.args):
            return self.expand(variable, ())
        whole = self.expand(variable.with_args([*variable.args[:kept], *counters]), ())
        for counter in counters:
            whole = make("each", counter, NOTHING, whole)
        return whole


def _bound(definition: Definition, term: Term) -> dict[Term, Term] | None:
    """What the indices of the defined name stand for here."""
    if len(definition.head.args) != len(term.args):
        return None
    recurs = term.name in definition.versions[0].written.free
    values: dict[Term, Term] = {}
    for pattern, index in zip(definition.head.args, term.args, strict=True):
        base, shift = offset_form(pattern)
        if base in definition.parameters or recurs and base.op == "symbol" and integer(index) is None:
            if values.setdefault(base, shifted(index, -shift)) is not shifted(index, -shift):
                return None
        elif offset_form(index) != (base, shift):
            return None
    return values


def _has_arrays(body: Term) -> bool:
    return any(
        part.op == "symbol" and is_capital(part.name)
        for product in find("mul", body)
        for part in product.args
    )


# A search for a repair walks the same network for each edit.
@lru_cache(maxsize=1024)
def _applied(body: Term, values: tuple[tuple[Term, Term], ...]) -> Term:
    return substitute(body, dict(values))


@lru_cache(maxsize=1024)
def _quantities(body: Term) -> tuple[Term, ...]:
    """Its symbols, but for those that are only indices."""
    symbols = find("symbol", body)
    indices = {name for part in symbols for index in part.args for name in index.free}
    return tuple(part for part in symbols if part.args or part.name not in indices)


def _offset(one: Term, other: Term) -> int | None:
    """How many layers or time steps apart two members of a family are."""
    if key_of(one) != key_of(other) or not one.args:
        return 0 if one is other else None
    (base, shift), (other_base, other_shift) = offset_form(one.args[0]), offset_form(other.args[0])
    return other_shift - shift if base is other_base else None


def _is_same(part: Term, variable: Term) -> bool:
    """Whether a change in the variable may be a change in this."""
    if unbolded(part.name) != unbolded(variable.name):
        return False
    if not part.args or not variable.args:
        return True
    (base, shift), (other, other_shift) = offset_form(part.args[0]), offset_form(variable.args[0])
    return shift == other_shift if base is other else not part.name.endswith("^")
