"""Immutable terms. Equal terms are the same object, so they are cheap to compare and to cache.

A term is *raw* as it is read, and *typed* once `meaning` has unfolded definitions and settled shapes.
`docs/architecture.md` lists the operators of both.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from threading import RLock
from weakref import ref

# Their arguments are (variable, domain, body, ...), and the variable is bound in all after the domain.
BINDERS = frozenset(
    {"sum", "product", "mean", "integral", "limit", "let", "slope", "each"}
    | {"maximum", "minimum", "argmax", "argmin"}
)
_NAMED = frozenset({"symbol", "variable", "named", "call", "function", "outcome", "pick"})
NO_TAGS: frozenset[str] = frozenset()


class Term:
    __slots__ = ("__weakref__", "args", "free", "indices", "name", "op", "ops", "parts", "size", "tags")
    op: str
    name: str
    args: tuple["Term", ...]
    tags: frozenset[str]
    # The names that the value depends on, and every operator inside.
    free: frozenset[str]
    ops: frozenset[str]
    size: int
    # The subscripts of a symbol, a variable or a named quantity.
    indices: tuple["Term", ...]
    # Every distinct term inside, once something has asked. Itself would make a cycle for the collector.
    parts: tuple["Term", ...] | None

    def __repr__(self) -> str:
        head = (
            self.name if self.op in ("number", "symbol") else f"{self.op}{' ' * bool(self.name)}{self.name}"
        )
        return f"{head}({', '.join(map(repr, self.args))})" if self.args else head

    def with_args(self, args: Iterable["Term"]) -> "Term":
        changed = tuple(args)
        return self if changed == self.args else make(self.op, *changed, name=self.name, tags=self.tags)


class _Table(dict[tuple[str, str, tuple[Term, ...], frozenset[str]], "ref[Term]"]):
    """Every living term. Dead entries go in bulk, which costs far less than a callback for each."""

    limit = 100_000

    def sweep(self) -> None:
        # Newest first: a dead term's entry is what keeps its arguments alive.
        keys = list(self)
        while keys:
            if self[key := keys.pop()]() is None:
                del self[key]
        self.limit = 2 * len(self) + 100_000


_INTERNED = _Table()
# Held to change the table, so that two threads never make two objects for one term.
_INTERNING = RLock()
_FIRST_INDEX = {"variable": 2, "named": 1}


@lru_cache(maxsize=20_000)
def _union(one: frozenset[str], other: frozenset[str]) -> frozenset[str]:
    return one | other


def make(op: str, *args: Term, name: str = "", tags: frozenset[str] = NO_TAGS) -> Term:
    key = (op, name, args, tags)
    known = _INTERNED.get(key)
    if known is not None and (term := known()) is not None:
        return term
    term = Term()
    term.indices = args[_FIRST_INDEX[op] :] if op in _FIRST_INDEX else args
    term.op, term.name, term.args, term.tags = key
    free, ops, size = NO_TAGS, NO_TAGS, 1
    # The sets of an argument are shared wherever they serve.
    for arg in args:
        if not arg.free <= free:
            free = arg.free if free <= arg.free else free | arg.free
        if not arg.ops <= ops:
            ops = arg.ops if ops <= arg.ops else _union(ops, arg.ops)
        size += arg.size
    if op not in ops:
        ops = _union(ops, frozenset((op,)))
    if op in _NAMED:
        free |= {name}
    elif op in BINDERS and not args[0].indices:
        free = (free - {args[0].name}) | args[1].free
    elif op == "expect" and len(args) > 2:
        free = (args[0].free - {variable.name for variable in args[2:]}) | args[1].free
    term.free, term.ops, term.size, term.parts = free, ops, size, None
    with _INTERNING:
        if len(_INTERNED) > _INTERNED.limit:
            _INTERNED.sweep()
        known = _INTERNED.get(key)
        if known is not None and (rival := known()) is not None:
            return rival
        _INTERNED[key] = ref(term)
    return term


def number(value: int | Fraction | str) -> Term:
    """A decimal keeps its spelling, because the digits printed say how exact it is."""
    return make("number", name=str(value))


def symbol(name: str, *indices: Term) -> Term:
    return make("symbol", *indices, name=name)


ZERO, ONE, TWO, HALF, MINUS_ONE = (number(value) for value in (0, 1, 2, "1/2", -1))
PI, INFINITY, TRUE, NOTHING = make("pi"), make("infinity"), make("and"), make("nothing")
# What `\pm` multiplies by.
EITHER_SIGN = symbol("#sign")


def add(*terms: Term) -> Term:
    return ZERO if not terms else terms[0] if len(terms) == 1 else make("add", *terms)


def mul(*factors: Term) -> Term:
    return ONE if not factors else factors[0] if len(factors) == 1 else make("mul", *factors)


def neg(term: Term) -> Term:
    return number(-Fraction(term.name)) if integer(term) is not None else make("neg", term)


def sub(left: Term, right: Term) -> Term:
    return add(left, neg(right))


def apply(function: str, *args: Term) -> Term:
    """One of `functions.FUNCTIONS`, entry by entry."""
    return make("apply", *args, name=function)


def integer(term: Term) -> int | None:
    return int(term.name) if term.op == "number" and term.name.lstrip("-").isdigit() else None


def offset_form(term: Term) -> tuple[Term, int]:
    """`n - 1` as (n, -1), and `3` as (0, 3)."""
    if (value := integer(term)) is not None:
        return ZERO, value
    if term.op == "add":
        rest = [part for part in term.args if integer(part) is None]
        if len(rest) < len(term.args):
            base, shift = offset_form(add(*rest))
            return base, shift + sum(integer(part) or 0 for part in term.args)
    return term, 0


def shifted(term: Term, by: int) -> Term:
    base, shift = offset_form(term)
    return number(shift + by) if base is ZERO else add(base, number(shift + by)) if shift + by else base


def _parts(root: Term) -> tuple[Term, ...]:
    if root.parts is None:
        seen: dict[Term, None] = {}
        stack = list(root.args[::-1])
        while stack:
            term = stack.pop()
            if term not in seen:
                seen[term] = None
                if term.parts is None:
                    stack += term.args[::-1]
                else:
                    seen.update(dict.fromkeys(term.parts))
        root.parts = tuple(seen)
    return (root, *root.parts)


def walk(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, in reading order."""
    return iter(
        _parts(roots[0]) if len(roots) == 1 else dict.fromkeys(chain.from_iterable(map(_parts, roots)))
    )


def find(op: str, *roots: Term) -> list[Term]:
    holders = [root for root in roots if op in root.ops]
    return [term for term in walk(*holders) if term.op == op] if holders else []


def rewrite(root: Term, rule: Callable[[Term], Term | None]) -> Term:
    """Apply `rule` from the top down. It returns None to look inside a term."""
    return _rewritten(root, rule, {})


def _rewritten(term: Term, rule: Callable[[Term], Term | None], done: dict[Term, Term]) -> Term:
    result = done.get(term)
    if result is None:
        result = rule(term)
        if result is None:
            result = term.with_args([_rewritten(arg, rule, done) for arg in term.args]) if term.args else term
        done[term] = result
    return result


def summands(term: Term) -> list[Term]:
    """The terms of a sum, without their signs."""
    if term.op in ("add", "neg"):
        return [part for arg in term.args for part in summands(arg)]
    return [term]
