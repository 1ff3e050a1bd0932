"""What notes leave unsaid: that a bar is a mean, that a prime or a dot is a derivative, and what `dq` is."""

import re
from collections.abc import Sequence

from checker.context.facts import Facts, Role, key_of
from checker.meaning.dependence import stated_variables
from checker.meaning.matching import definitions_for
from checker.meaning.reading.derivatives import MAX_ORDER, OF_A_NAME
from checker.terms.term import NOTHING, ZERO, Term, add, find, has_any, make, mul, rewrite, symbol, walk

_MARKED = re.compile(r"(?P<primed>.*?)(?P<primes>'+)|\\(?P<dots>d+)ot\{(?P<dotted>.*)\}")


def _names(terms: Sequence[Term]) -> str:
    """One a line, to be searched all at once."""
    return "\n".join(["\n".join(term.free) for term in terms]) + "\n"


def sample_means(terms: Sequence[Term]) -> list[Term]:
    if "\\bar" not in _names(terms):
        return list(terms)
    symbols = find("symbol", *terms)
    families = {key_of(term) for term in symbols}
    counter = symbol("#member")

    def rule(term: Term) -> Term | None:
        if term.op == "call" and term.name == "?\\bar":
            # `\overline{xy}`, where the step also has `x_i` and `y_i`.
            members = {part: symbol(part.name, counter) for part in find("symbol", term)}
            is_sample = all(not part.args and (part.name, 1) in families for part in members)
            return make("mean", counter, NOTHING, rewrite(term.args[0], members.get)) if is_sample else None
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


def marked_derivatives(terms: Sequence[Term], facts: Facts) -> list[Term]:
    """`y''` and `\\dot{y}`, once it is known what `y` is a function of."""

    def rule(term: Term) -> Term | None:
        found = _MARKED.fullmatch(term.name) if term.op == "symbol" else None
        if not found or (order := len(found["primes"] or found["dots"])) > MAX_ORDER:
            return None
        name = found["primed"] or found["dotted"]
        body = symbol(name, *term.args)
        variable = _variable_of(body, facts, "xt" if found["primes"] else "t")
        for _ in range(order if variable else 0):
            body = make("derivative", variable or body, body, name="partial", tags=OF_A_NAME)
        return body if variable else None

    names = _names(terms)
    marked = "'\n" in names or "dot{" in names
    return [rewrite(term, rule) for term in terms] if marked else list(terms)


def _variable_of(function: Term, facts: Facts, usual: str) -> Term | None:
    names = stated_variables(key_of(function), facts)
    known = next(
        (found for found, _ in definitions_for(function, facts) if found.role is not Role.MODEL), None
    )
    if known and known.head.op == "call":
        names = [argument.name for argument in known.head.args[len(function.args) :]]
    elif known and not names:
        names = [name for name in usual if name in known.versions[-1].written.free]
    return symbol(names[0]) if len(names) == 1 and names[0] != function.name else None


def differentials(terms: Sequence[Term]) -> list[Term]:
    """`dq` is the slope of `q` along the directions `dv`, for each plain `v` that has one."""
    if not has_any(terms, "differential"):
        return list(terms)
    moving = [part.args[0] for part in find("differential", *terms) if part.args[0].op == "symbol"]
    if not moving:
        # In `dM = d(q q^T)`, what the differentials have in common is what moves.
        bodies = [set(find("symbol", part)) for part in find("differential", *terms)]
        moving = [
            part for part in find("symbol", *terms) if bodies[1:] and all(part in body for body in bodies)
        ]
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
