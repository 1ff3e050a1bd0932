"""What notes leave unsaid: that a bar is a mean, and that `dy/dx` makes `y` depend on `x`."""

from collections.abc import Sequence

from checker.context.facts import Key, key_of
from checker.terms.names import is_word
from checker.terms.term import NOTHING, ZERO, Term, add, find, integer, make, mul, rewrite, symbol, walk


def sample_means(terms: Sequence[Term]) -> list[Term]:
    symbols = find("symbol", *terms)
    if not any("\\bar{" in part.name for part in symbols):
        return list(terms)
    families = {key_of(term) for term in symbols}
    counter = symbol("#member")

    def rule(term: Term) -> Term | None:
        if term.op != "symbol" or not term.name.startswith("\\bar{"):
            return None
        inner = term.name.removeprefix("\\bar{").removesuffix("}")
        if (inner, 0) in families and not term.args and any("ones" in root.ops for root in terms):
            return make("named", make("mean", counter, NOTHING, symbol(inner, counter)), name=term.name)
        for name in (inner, f"{inner}^"):
            if (name, len(term.args) + 1) in families:
                # The mean runs over whichever index the barred symbol lacks.
                member = next(other for other in symbols if key_of(other) == (name, len(term.args) + 1))
                first = bool(term.args) and member.args[1:] == term.args
                indices = (counter, *term.args) if first else (*term.args, counter)
                return make(
                    "named",
                    make("mean", counter, NOTHING, symbol(name, *indices)),
                    *term.args,
                    name=term.name,
                )
        return None

    return [rewrite(term, rule) for term in terms]


def _node(term: Term) -> Term | Key:
    """`z_1` is a quantity of its own, and `z_i` stands for its family."""
    return term if all(integer(index) is not None for index in term.args) else key_of(term)


def hidden_dependence(terms: Sequence[Term]) -> list[Term]:
    """An undefined name becomes an unknown function of what it is differentiated by."""
    parents: dict[Term | Key, dict[Term | Key, Term]] = {}
    extra: dict[str, dict[Term, None]] = {}
    for derivative in find("derivative", *terms):
        variable, body = derivative.args
        while body.op in ("derivative", "transpose") or body.op == "apply" and body.name == "log":
            body = body.args[-1]
        meant = (
            "of a name" in derivative.tags
            or body.name in ("L", "J", "\\ell", "\\mathcal{L}")
            or is_word(body.name)
        )
        if body.op == "symbol" and meant and key_of(body) != key_of(variable) and body.name != variable.name:
            parents.setdefault(_node(body), {})[_node(variable)] = variable
        elif (
            body.op == "call"
            and "of a name" in derivative.tags
            and not variable.args
            and variable.name not in body.free
        ):
            extra.setdefault(body.name, {})[variable] = None
    if not parents and not extra:
        return list(terms)
    named = {_node(symbol(part.name, *part.indices)): part for part in find("named", *terms)}

    def ancestors(node: Term | Key, path: tuple[Term | Key, ...] = ()) -> set[Term | Key]:
        found = set(parents.get(node, ()))
        found |= {_node(part) for part in find("symbol", named[node])} if node in named else set()
        return found.union(*(ancestors(up, (*path, node)) for up in found if up not in path and up != node))

    def expand(root: Term, path: tuple[Term | Key, ...]) -> Term:
        def rule(term: Term) -> Term | None:
            if term.op == "derivative":
                return term.with_args([term.args[0], expand(term.args[1], path)])
            if term.op == "call" and term.name in extra:
                return term.with_args([expand(arg, path) for arg in (*term.args, *extra[term.name])])
            if term.op != "symbol" or (node := _node(term)) not in parents or node in path:
                return None
            indirect = {far for up in parents[node] for far in ancestors(up) if up not in ancestors(far)}
            direct = [
                named.get(up) or _whole(variable)
                for up, variable in parents[node].items()
                if up not in indirect
            ]
            function = make("call", *term.args, *(expand(up, (*path, node)) for up in direct), name=term.name)
            return make("named", function, *term.args, name=term.name)

        return rewrite(root, rule)

    return [expand(term, ()) for term in terms]


def _whole(variable: Term) -> Term:
    if isinstance(_node(variable), Term):
        return variable
    counters = [symbol(f"#all{at}") for at in range(len(variable.args))]
    whole = variable.with_args(counters)
    for counter in counters:
        whole = make("each", counter, NOTHING, whole)
    return whole


def differentials(terms: Sequence[Term]) -> list[Term]:
    """`dq` is the slope of `q` along the directions `dv`, for each plain `v` that has one."""
    moving = [part.args[0] for part in find("differential", *terms) if part.args[0].op == "symbol"]
    if not any("differential" in term.ops for term in terms):
        return list(terms)
    step = symbol("#step")

    def direction(variable: Term) -> Term:
        return make("direction", variable)

    def rule(term: Term) -> Term | None:
        if term.op != "differential":
            return None
        body = rewrite(term.args[0], rule)
        if body.op == "symbol":
            return direction(body)
        for variable in moving:
            if variable in walk(body):
                body = make("let", variable, add(variable, mul(step, direction(variable))), body)
        return make("slope", step, ZERO, body)

    return [rewrite(term, rule) for term in terms]
