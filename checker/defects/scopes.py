"""Which letters a side uses, in what role, and which sum or integral binds each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from checker.context.usage import is_transpose
from checker.defects.glyphs import Glyph
from checker.syntax.tree import Node, descend, split
from checker.terms.names import letter

Role = Literal["value", "index", "power", "limit", "variable"]

# An author writes one counter for another, and one variable for another.
COUNTERS = frozenset("ijklmnt")
VARIABLES = frozenset("xyzts")
_SEEKING = ("max", "min", "argmax", "argmin", "sup", "inf", "lim", "limsup", "liminf", "arg")
_APART = ("separator", "relation")
_ENDS_TERM = ("+", "-", "+-", "-+")
_NO_VARIABLES = frozenset(
    {"\\infty", "\\partial", "\\nabla", "\\top", "\\intercal", "\\dagger", "\\emptyset", "\\varnothing"}
)


@dataclass(eq=False, slots=True)
class Binder:
    node: Node
    # sum, product, integral, limit, extremum, or other for an expectation or a family in braces.
    kind: str
    variables: list[Node]
    # The rest of its row, since authors let a sum reach past a plus sign.
    body: Sequence[Node]
    outer: tuple["Binder", ...]
    uses: list["Use"] = field(default_factory=list)

    @property
    def term(self) -> Sequence[Node]:
        return self.body[: _term_end(self.body)]

    def binds(self, node: Node) -> bool:
        if self.kind in ("sum", "product") and self.node.sub is None:
            return node.text in COUNTERS
        return any(name_of(variable) == name_of(node) for variable in self.variables)


@dataclass(eq=False, slots=True)
class Use:
    node: Node
    role: Role
    # What carries it as a script.
    host: Node | None
    binders: tuple[Binder, ...]
    # The bracket that follows it at once.
    bracket: Node | None
    # It is part of a product or a sum, and no whole argument or side.
    is_operand: bool
    in_bracket: bool

    @property
    def name(self) -> str:
        return name_of(self.node)

    @property
    def is_free(self) -> bool:
        return self.role != "variable" and not any(binder.binds(self.node) for binder in self.binders)


@dataclass(slots=True)
class Scopes:
    uses: list[Use] = field(default_factory=list)
    binders: list[Binder] = field(default_factory=list)
    has_dots: bool = False


def name_of(node: Node) -> str:
    return node.text + "'" * node.primes


def core_of(node: Node | Glyph) -> str:
    """What `x`, `X`, `\\hat{x}` and `\\mathbf{x}` have in common."""
    return letter(node.text).lower()


def scopes_of(nodes: Sequence[Node]) -> Scopes:
    scopes = Scopes()
    _walk(scopes, nodes, _Position())
    return scopes


def differentials(row: Sequence[Node]) -> Iterator[tuple[Node, Node]]:
    """Each `d` of a row, or of a numerator in it, with what follows. Those of derivatives are left out."""
    for at, node in enumerate(row):
        if node.is_("symbol", "d") and node.sub is None and at + 1 < len(row):
            if row[at + 1].kind in ("symbol", "group"):
                yield node, row[at + 1]
        elif node.kind == "frac" and not any(part.is_("symbol", "d") for part in node.children[1].children):
            yield from differentials(node.children[0].children)


def is_label(script: Node) -> bool:
    """Whether a script spells a word, as in `x_{max}`, and not some indices."""
    run = [node for node in script.children if node.kind == "symbol" and len(node.text) == 1]
    if len(run) < 2 or len(run) < len(script.children):
        return False
    text = "".join(node.text for node in run)
    return text[0].isupper() or not set(text) <= set("ijklmnpqrst") or text in ("in", "min", "int", "init")


def _term_end(body: Sequence[Node]) -> int:
    ends = (at for at, node in enumerate(body) if at and node.is_("operator", *_ENDS_TERM))
    return next(ends, len(body))


class _Position(NamedTuple):
    role: Role = "value"
    host: Node | None = None
    binders: tuple[Binder, ...] = ()
    in_bracket: bool = False


def _walk(scopes: Scopes, row: Sequence[Node], start: _Position) -> None:
    here = start
    for at, node in enumerate(row):
        reaching = here.binders[len(start.binders) :]
        if reaching and node.is_("operator", *_ENDS_TERM) and _sums_afresh(row[at + 1 :], reaching):
            here = start
        if binder := _binder(row, at, here.binders):
            scopes.binders.append(binder)
            within = here._replace(binders=(*here.binders, binder))
            below = here if binder.kind == "integral" else within
            for script, position in ((node.sub, below), (node.sup, here)):
                _walk(scopes, script.children if script else (), position._replace(role="limit", host=None))
            here = within
            _walk(scopes, node.children, here)
            continue
        if node.kind == "symbol" and node.text not in _NO_VARIABLES:
            _add_use(scopes, row, at, here)
        scopes.has_dots |= node.kind == "dots"
        if node.children:
            is_bracket = node.kind == "group" and node.text != "{"
            _walk(scopes, node.children, here._replace(in_bracket=True) if is_bracket else here)
        if node.sub and not is_label(node.sub):
            _walk(scopes, node.sub.children, _in_script(here, node, "index"))
        if node.sup and not is_transpose(node.sup):
            inner = node.sup.children
            is_index = len(inner) == 1 and inner[0].is_("group", "(", "[") and node.text != "e"
            _walk(scopes, inner, _in_script(here, node, "index" if is_index else "power"))


def _in_script(position: _Position, host: Node, role: Role) -> _Position:
    return _Position("limit" if position.role == "limit" else role, host, *position[2:])


def _add_use(scopes: Scopes, row: Sequence[Node], at: int, here: _Position) -> None:
    node = row[at]
    is_variable = any(node in binder.variables for binder in here.binders)
    after = row[at + 1] if at + 1 < len(row) else None
    bracket = after if after and after.is_("group", "(", "[") else None
    is_operand = any(near and near.kind not in _APART for near in (row[at - 1] if at else None, after))
    role = "variable" if is_variable else here.role
    use = Use(node, role, here.host, here.binders, bracket, is_operand, here.in_bracket)
    scopes.uses.append(use)
    for binder in here.binders:
        if not is_variable and node.start >= binder.node.end:
            binder.uses.append(use)


def _sums_afresh(rest: Sequence[Node], reaching: Sequence[Binder]) -> bool:
    """Whether the next term binds a letter again, which shows that the sums before it have ended."""
    sums = (node.sub for node in rest[: _term_end(rest)] if node.kind == "big" and node.sub)
    variables = (variable for below in sums for variable in _variables(below.children))
    return any(binder.kind == "sum" and binder.binds(one) for one in variables for binder in reaching)


def _binder(row: Sequence[Node], at: int, outer: tuple[Binder, ...]) -> Binder | None:
    node = row[at]
    if node.is_("big", "integral"):
        body = row[at + 1 :]
        return Binder(node, "integral", [variable for _, variable in differentials(body)], body, outer)
    if node.sub is None:
        return Binder(node, node.text, [], row[at + 1 :], outer) if node.kind == "big" else None
    below = node.sub.children
    has_range = any(part.kind == "relation" for part in below)
    if node.kind == "big" or has_range and node.is_("symbol", "\\Sigma", "\\Pi"):
        kind = {"\\Sigma": "sum", "\\Pi": "product"}.get(node.text, node.text)
        return Binder(node, kind, _variables(below), row[at + 1 :], outer)
    is_average = node.text in ("\\mathbb{E}", "E") and at + 1 < len(row)
    if has_range or is_average or node.is_("word", *_SEEKING) or node.is_("operator", "cap", "cup"):
        variables = [part for part in descend(below) if part.kind == "symbol"]
        kind = "limit" if node.text == "lim" else "extremum" if node.text in _SEEKING else "other"
        return Binder(node, kind, _variables(below) or variables, row[at + 1 :], outer)
    return None


def _variables(below: Sequence[Node]) -> list[Node]:
    """The letters that a subscript such as `i=1`, `i,j`, `i<j` or `1 \\le i \\le n` brings in."""
    found: list[Node] = []
    for part in split(below, "separator") if not any(node.is_("operator", "times") for node in below) else ():
        pieces = split(part, "relation")
        signs = [node.text for node in part if node.kind == "relation"]
        if signs and signs[0] in ("<", "<=", ">", ">="):
            pieces = pieces[1:-1] if len(pieces) > 2 else pieces
        elif signs != ["!="]:
            pieces = pieces[:1]
        for node in (node for piece in pieces for node in piece):
            found += [one for one in (node.children or [node]) if one.kind == "symbol"]
    return [node for node in found if node.text not in _NO_VARIABLES]
