"""Immutable terms. Equal terms are the same object, so they are cheap to compare and to cache.

A term is *raw* as it is read, and *typed* once `meaning` has unfolded definitions and settled shapes.
`docs/architecture.md` lists the operators of both.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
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
    __slots__ = (
        "__weakref__",
        "args",
        "by_op",
        "free",
        "indices",
        "name",
        "op",
        "ops",
        "parts",
        "size",
        "tags",
    )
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
    by_op: dict[str, list["Term"]] | None

    def __repr__(self) -> str:
        head = (
            self.name if self.op in ("number", "symbol") else f"{self.op}{' ' * bool(self.name)}{self.name}"
        )
        return f"{head}({', '.join(map(repr, self.args))})" if self.args else head

    def with_args(self, args: Iterable["Term"]) -> "Term":
        changed = tuple(args)
        return self if changed == self.args else _interned((self.op, self.name, changed, self.tags))


_Key = tuple[str, str, tuple[Term, ...], frozenset[str]]
_SPARE_ENTRIES = 100_000


class _Table:
    """Every living term. Dead entries go in bulk, which costs far less than a callback for each."""

    def __init__(self) -> None:
        self.entries: dict[_Key, ref[Term]] = {}
        self.limit = _SPARE_ENTRIES
        # Held to replace or remove an entry, so that two threads never make two objects for one term.
        self.lock = RLock()

    def enter(self, key: _Key, term: Term) -> Term:
        """The term, or its equal if another thread came first."""
        own = ref(term)
        if self.entries.setdefault(key, own) is own and len(self.entries) <= self.limit:
            return term
        with self.lock:
            if len(self.entries) > self.limit:
                self.sweep()
            if (first := self.entries.setdefault(key, own)()) is not None:
                return first
            self.entries[key] = own
        return term

    def sweep(self) -> None:
        # Newest first: a dead term's entry is what keeps its arguments alive.
        keys = list(self.entries)
        while keys:
            if self.entries[key := keys.pop()]() is None:
                del self.entries[key]
        self.limit = 2 * len(self.entries) + _SPARE_ENTRIES


_INTERNED = _Table()
_FIRST_INDEX = {"variable": 2, "named": 1}


@lru_cache(maxsize=20_000)
def _union(one: frozenset[str], other: frozenset[str]) -> frozenset[str]:
    return one | other


@lru_cache(maxsize=20_000)
def _with(names: frozenset[str], name: str) -> frozenset[str]:
    return names | {name}


def make(op: str, *args: Term, name: str = "", tags: frozenset[str] = NO_TAGS) -> Term:
    return _interned((op, name, args, tags))


def _interned(key: _Key) -> Term:
    known = _INTERNED.entries.get(key)
    if known is not None and (term := known()) is not None:
        return term
    term = Term()
    term.op, term.name, term.args, term.tags = op, name, args, _ = key
    term.indices = args[_FIRST_INDEX[op] :] if op in _FIRST_INDEX else args
    free, ops, size = NO_TAGS, NO_TAGS, 1
    # The sets of an argument are shared wherever they serve.
    for arg in args:
        if size == 1:
            free, ops = arg.free, arg.ops
        else:
            if not arg.free <= free:
                free = arg.free if free <= arg.free else _union(free, arg.free)
            if not arg.ops <= ops:
                ops = _union(ops, arg.ops)
        size += arg.size
    if op not in ops:
        ops = _with(ops, op)
    if op in _NAMED:
        free = _with(free, name)
    elif op in BINDERS and not args[0].indices:
        free = (free - {args[0].name}) | args[1].free
    elif op == "expect" and len(args) > 2:
        free = (args[0].free - {variable.name for variable in args[2:]}) | args[1].free
    term.free, term.ops, term.size = free, ops, size
    term.parts = term.by_op = None
    return _INTERNED.enter(key, term)


def number(value: int | Fraction | str) -> Term:
    """A decimal keeps its spelling, because the digits printed say how exact it is."""
    return make("number", name=str(value))


def symbol(name: str, *indices: Term) -> Term:
    return _interned(("symbol", name, indices, NO_TAGS))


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
        _gather(root, seen)
        root.parts = tuple(seen)
    return root.parts


def _gather(root: Term, seen: dict[Term, None]) -> None:
    stack = [iter(root.args)]
    while stack:
        for term in stack[-1]:
            if term not in seen:
                seen[term] = None
                if term.args:
                    stack.append(iter(term.args))
                    break
        else:
            stack.pop()


def walk(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, in reading order."""
    found: list[Term] = []
    for root in roots:
        found.append(root)
        found += _parts(root)
    return iter(found if len(roots) < 2 else dict.fromkeys(found))


def find(op: str, *roots: Term) -> list[Term]:
    found: list[Term] = []
    holders = 0
    for root in roots:
        if op in root.ops:
            holders += 1
            if root.op == op:
                found.append(root)
            if root.args:
                found += (root.by_op or _grouped(root)).get(op, ())
    return found if holders < 2 else list(dict.fromkeys(found))


def _grouped(root: Term) -> dict[str, list[Term]]:
    groups: dict[str, list[Term]] = {op: [] for op in root.ops}
    for part in _parts(root):
        groups[part.op].append(part)
    root.by_op = groups
    return groups


def has_any(terms: Iterable[Term], *ops: str) -> bool:
    """Whether one of the operators occurs in one of the terms."""
    for term in terms:  # noqa: SIM110 - a generator takes twice as long
        if not term.ops.isdisjoint(ops):
            return True
    return False


def rewrite(root: Term, rule: Callable[[Term], Term | None], done: dict[Term, Term] | None = None) -> Term:
    """Apply `rule` from the top down. It returns None to look inside a term. `done`: its earlier results."""
    return _rewritten(root, rule, {} if done is None else done)


def _rewritten(term: Term, rule: Callable[[Term], Term | None], done: dict[Term, Term]) -> Term:
    result = rule(term)
    if result is None:
        args = []
        for arg in term.args:
            args.append(done.get(arg) or _rewritten(arg, rule, done))
        changed = tuple(args)
        result = term if changed == term.args else _interned((term.op, term.name, changed, term.tags))
    done[term] = result
    return result


def summands(term: Term) -> list[Term]:
    """The terms of a sum, without their signs."""
    if term.op in ("add", "neg"):
        return [part for arg in term.args for part in summands(arg)]
    return [term]
