"""Which letters a side uses, in what role, and which sum or integral binds each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from checker.context.usage import is_transpose
from checker.syntax.tree import Node, descend, split
from checker.terms.names import letter

Role = Literal["value", "index", "power", "limit", "variable"]

_SEEKING = ("max", "min", "argmax", "argmin", "sup", "inf", "lim", "limsup", "liminf", "arg")
_ENDS_TERM = ("+", "-", "+-", "-+")
_NO_VARIABLES = frozenset(
    {"\\infty", "\\partial", "\\nabla", "\\top", "\\intercal", "\\dagger", "\\emptyset", "\\varnothing"}
)


@dataclass(eq=False, slots=True)
class Binder:
    node: Node
    # sum, product, integral, or other for a maximum, an expectation or a family in braces.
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


def core_of(node: Node) -> str:
    """What `x`, `X`, `\\hat{x}` and `\\mathbf{x}` have in common."""
    return letter(node.text).lower()


def scopes_of(nodes: Sequence[Node]) -> Scopes:
    scopes = Scopes()
    _walk(scopes, nodes, "value", None, ())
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


def _walk(
    scopes: Scopes, row: Sequence[Node], role: Role, host: Node | None, binders: tuple[Binder, ...]
) -> None:
    for at, node in enumerate(row):
        if binder := _binder(row, at, binders):
            scopes.binders.append(binder)
            for script in (node.sub, node.sup):
                own = (*binders, binder) if script is node.sub and binder.kind != "integral" else binders
                _walk(scopes, script.children if script else (), "limit", None, own)
            binders = (*binders, binder)
            _walk(scopes, node.children, role, host, binders)
            continue
        if node.kind == "symbol" and node.text not in _NO_VARIABLES:
            is_variable = any(node in binder.variables for binder in binders)
            after = row[at + 1] if at + 1 < len(row) else None
            bracket = after if after and after.is_("group", "(", "[") else None
            use = Use(node, "variable" if is_variable else role, host, binders, bracket)
            scopes.uses.append(use)
            for binder in binders:
                if not is_variable and node.start >= binder.node.end or binder.kind == "other":
                    binder.uses.append(use)
        scopes.has_dots |= node.kind == "dots"
        if node.children:
            _walk(scopes, node.children, role, host, binders)
        if node.sub and not is_label(node.sub):
            _walk(scopes, node.sub.children, "limit" if role == "limit" else "index", node, binders)
        if node.sup and not is_transpose(node.sup):
            inner = node.sup.children
            is_index = len(inner) == 1 and inner[0].is_("group", "(", "[") and node.text != "e"
            _walk(
                scopes, inner, "limit" if role == "limit" else "index" if is_index else "power", node, binders
            )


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
    if has_range or node.is_("word", *_SEEKING) or node.text in ("\\mathbb{E}", "E") and at + 1 < len(row):
        variables = [part for part in descend(below) if part.kind == "symbol"]
        return Binder(node, "other", _variables(below) or variables, row[at + 1 :], outer)
    return None


def _variables(below: Sequence[Node]) -> list[Node]:
    """The letters that a subscript such as `i=1`, `i,j`, `i<j` or `1 \\le i \\le n` brings in."""
    found: list[Node] = []
    for part in split(below, "separator"):
        pieces = split(part, "relation")
        signs = [node.text for node in part if node.kind == "relation"]
        if signs and signs[0] in ("<", "<="):
            pieces = pieces[1:-1] if len(pieces) > 2 else pieces
        elif signs != ["!="]:
            pieces = pieces[:1]
        for node in (node for piece in pieces for node in piece):
            found += [one for one in (node.children or [node]) if one.kind == "symbol"]
    return found
