"""What depends on what under a derivative, where no formula says so, and what is held fixed."""

from collections.abc import Mapping, Sequence

from checker.context.facts import Facts, Key, key_of
from checker.meaning.reading.cursor import Unreadable
from checker.terms.names import is_word, unbolded
from checker.terms.term import NOTHING, Term, find, has_any, integer, make, rewrite, symbol, walk

Node = Term | Key

_LOSSES = ("L", "J", "\\ell", "\\mathcal{L}")
_STOPS = frozenset({"sg", "stopgrad", "stopgradient", "stop-grad", "stop-gradient", "detach", "nograd"})
_OVER = ("integral", "sum", "product")
_DEPENDS = "depends on "


def node_of(term: Term) -> Node:
    """`z_1` is a quantity of its own, and `z_i` stands for its family."""
    return term if all(integer(index) is not None for index in term.args) else key_of(term)


def _inside(derivative: Term) -> Term:
    body = derivative.args[1]
    while body.op in ("derivative", "transpose") or body.op == "apply" and body.name == "log":
        body = body.args[-1]
    return body


def subject_of(derivative: Term) -> Term | None:
    """The `y` of `dy/dx`, which says that `y` depends on `x`."""
    body, variable = _inside(derivative), derivative.args[0]
    meant = "of a name" in derivative.tags or body.name in _LOSSES or is_word(body.name)
    return body if body.op == "symbol" and meant and body.name != variable.name else None


def stated_variables(name: Key, facts: Facts) -> list[str]:
    """The names that the text says this one is a function of."""
    return [
        trait.removeprefix(_DEPENDS) for trait in facts.traits.get(name, ()) if trait.startswith(_DEPENDS)
    ]


def hidden_dependence(
    terms: Sequence[Term], facts: Facts, wholes: Mapping[Node, Term] | None = None
) -> list[Term]:
    """An undefined name becomes an unknown function of what it is differentiated by, or said to depend on.

    `wholes` spells out the variables that have definitions.
    """
    if not has_any(terms, "derivative", *_OVER):
        return list(terms)
    parents: dict[Node, dict[Node, Term]] = {}
    extra: dict[str, dict[Term, None]] = {}
    derivatives = find("derivative", *terms)
    for derivative in derivatives:
        variable, body = derivative.args[0], _inside(derivative)
        if subject := subject_of(derivative):
            parents.setdefault(node_of(subject), {})[node_of(variable)] = variable
        elif body.op == "call" and "of a name" in derivative.tags and not _holds(body, variable):
            extra.setdefault(body.name, {})[_whole(variable)] = None
    varied = [part.args[0] for part in (*derivatives, *find("integral", *terms)) if not part.args[0].args]
    counters = {part.args[0].name for part in (*find("sum", *terms), *find("product", *terms))}
    waiting = [
        part
        for part in find("symbol", *terms)
        if varied or not part.args and not counters.isdisjoint(stated_variables(key_of(part), facts))
    ]
    for part in waiting:
        for variable in map(symbol, stated_variables(key_of(part), facts)):
            if variable is not part and variable not in parents.get(node_of(part), ()):
                parents.setdefault(node_of(part), {})[variable] = variable
                waiting.append(variable)
    if not parents and not extra:
        return list(terms)
    named = {node_of(symbol(part.name, *part.indices)): part for part in find("named", *terms)} | dict(
        wholes or {}
    )

    def ancestors(node: Node, path: tuple[Node, ...] = ()) -> set[Node]:
        found = set(parents.get(node, ()))
        inner = (
            [part for part in walk(named[node]) if part.op in ("symbol", "named")] if node in named else []
        )
        found |= {node_of(symbol(part.name, *part.indices)) for part in inner} - {node}
        return found.union(
            *(ancestors(up, (*path, node)) for up in found if up in parents and up not in path and up != node)
        )

    def expand(root: Term, path: tuple[Node, ...]) -> Term:
        def rule(term: Term) -> Term | None:
            if term.op in ("derivative", "integral"):
                return term.with_args([*term.args[:-1], expand(term.args[-1], (*path, *_bound_by(term)))])
            if term.op == "call" and term.name in extra:
                return term.with_args([expand(arg, path) for arg in (*term.args, *extra[term.name])])
            if term.op != "symbol" or (node := node_of(term)) not in parents or node in path:
                return None
            indirect = {far for up in parents[node] for far in ancestors(up) if up not in ancestors(far)}
            direct = [
                named.get(up) or _whole(variable)
                for up, variable in parents[node].items()
                if up not in indirect and not _is_entry(variable, indirect)
            ]
            arguments = dict.fromkeys(expand(up, (*path, node)) for up in direct)
            return make(
                "named", make("call", *term.args, *arguments, name=term.name), *term.args, name=term.name
            )

        return rewrite(root, rule)

    return [expand(term, ()) for term in terms]


def _holds(body: Term, variable: Term) -> bool:
    """An entry may stand in it as its vector does."""
    return variable.name in body.free or bool(variable.args) and variable.name in map(unbolded, body.free)


def _bound_by(term: Term) -> list[Node]:
    return [node_of(term.args[0])] if term.op == "integral" else []


def _is_entry(variable: Term, nodes: set[Node]) -> bool:
    """Whether one of the nodes is the vector or matrix that holds it."""
    whole = [node.name for node in nodes if isinstance(node, Term) and not node.args]
    return bool(variable.args) and unbolded(variable.name) in map(unbolded, whole)


def _whole(variable: Term) -> Term:
    if isinstance(node_of(variable), Term):
        return variable
    counters = [symbol(f"#all{at}") for at in range(len(variable.args))]
    whole = variable.with_args(counters)
    for counter in counters:
        whole = make("each", counter, NOTHING, whole)
    return whole


def held_fixed(terms: Sequence[Term], facts: Facts) -> list[Term]:
    """No derivative passes through a stop-gradient, or through a defined name that the text holds fixed."""
    if not has_any(terms, "derivative", "call"):
        return list(terms)
    derivatives = find("derivative", *terms)
    varied = {part.args[0].name for part in derivatives}
    moving = [part for part in find("named", *derivatives) if part.name not in varied and part.free & varied]
    fixed = {
        part.name
        for part in moving
        if facts.has(key_of(part), "constant") or _is_responsibility(part, derivatives)
    }
    if not fixed and not any(map(_is_stop, find("call", *terms))):
        return list(terms)

    def rule(term: Term) -> Term | None:
        if term.op == "named" and term.name in fixed:
            return symbol(term.name, *term.indices)
        if _is_stop(term):
            return rewrite(term.args[0], rule)
        if term.op != "derivative":
            return None
        variable = term.args[0]
        stopped = [part for part in find("call", term) if _is_stop(part) and variable.name in part.free]
        if not stopped:
            return None
        if variable.args:
            raise Unreadable("a stop-gradient under a derivative by one entry")
        # Inside the stop stands a copy, which has the variable's value and does not move with it.
        copy = symbol(f"#held {variable.name}")
        uses = {
            part: copy
            for part in walk(*stopped)
            if part.name == variable.name and part.op in ("symbol", "named") and not part.indices
        }
        frozen = {
            stop: rewrite(stop, lambda part: uses.get(part) or _unnamed(part, variable, uses))
            for stop in stopped
        }
        if not uses or any(variable.name in stop.free for stop in frozen.values()):
            raise Unreadable("a stop-gradient round part of the variable")
        return make("let", copy, rewrite(next(iter(uses)), rule), rewrite(rewrite(term, frozen.get), rule))

    return [rewrite(term, rule) for term in terms]


def _is_responsibility(term: Term, derivatives: Sequence[Term]) -> bool:
    """A posterior that weights a log-likelihood, which the M-step of EM leaves as the E-step made it."""
    body = term.args[0]
    is_posterior = (
        body.op == "div" and "sum" in body.args[1].ops and not body.ops.isdisjoint({"normal", "probability"})
    )
    logs = [part for part in find("apply", *derivatives) if part.name == "log"]
    weights = any(
        term in part.args and any(log in walk(part) for log in logs) for part in find("mul", *derivatives)
    )
    return is_posterior and weights and all(term.name not in log.free for log in logs)


def _unnamed(term: Term, variable: Term, uses: Mapping[Term, Term]) -> Term | None:
    """The copy of a defined quantity must not share its name."""
    if term.op != "named" or variable.name not in term.free:
        return None
    return rewrite(term.args[0], lambda part: uses.get(part) or _unnamed(part, variable, uses))


def _is_stop(term: Term) -> bool:
    return (
        term.op == "call"
        and len(term.args) == 1
        and term.name.lower().replace("_", "").replace("\\", "") in _STOPS
    )
