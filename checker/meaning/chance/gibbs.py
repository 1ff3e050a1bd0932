"""The model that a partition function stands for, and the log-likelihood that was just written.

Notes often give only `Z = \\sum_x w(x)`. Then `x` has the chance `w(x) / Z`, and a bare mean is under that.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.context.facts import Definition, Facts, Origin, Role
from checker.meaning.matching import definitions_for
from checker.meaning.plan import EVERYTHING, Plan
from checker.meaning.unfolding import unfold
from checker.terms.names import is_capital, letter, stem
from checker.terms.substitution import substitute
from checker.terms.term import TRUE, Term, find, make, mul, rewrite, symbol, walk

_LIKELIHOODS = ("\\ell", "L", "\\mathcal{L}")


def _position(definition: Definition) -> tuple[int, int]:
    place = definition.origin.place
    return (place.line, place.column) if place else (0, 0)


def bare_likelihoods(*terms: Term) -> list[Term]:
    """Each `\\ell` or `L` that is differentiated."""
    bodies = (part.args[1] for part in find("derivative", *terms))
    return [body for body in bodies if body.op == "symbol" and body.name in _LIKELIHOODS and not body.args]


@dataclass
class Gibbs:
    facts: Facts
    used: list[Origin]

    def spelled_out(self, terms: Sequence[Term]) -> list[Term]:
        result = self.with_likelihood(list(terms))
        is_open = any(
            part.args[1:] == (TRUE,) for part in (*find("expect", *result), *find("probability", *result))
        )
        partition = self.partition() if is_open or result != list(terms) else None
        modelled = partition and self.under(partition, result)
        return modelled or result

    def unfolded(self, terms: Sequence[Term]) -> list[Term]:
        found = unfold(terms, self.facts, Plan(depth=EVERYTHING), frozenset())
        self.used += [definition.origin for definition in found.used]
        return found.terms

    def with_likelihood(self, terms: list[Term]) -> list[Term]:
        names = [name for name in bare_likelihoods(*terms) if not any(definitions_for(name, self.facts))]
        results = [known for group in self.facts.definitions.values() for known in group] if names else []
        written = [known for known in results if known.role is Role.RESULT and _is_likelihood(known.head)]
        if not written:
            return terms
        latest = max(written, key=_position)
        self.used.append(latest.origin)
        (value,) = self.unfolded([latest.versions[-1].mended])
        return [rewrite(term, dict.fromkeys(names, value).get) for term in terms]

    def partition(self) -> Term | None:
        """The sum that `Z` was last defined as, unless the text has since written a probability out."""
        known = [
            definition
            for (op, name), group in self.facts.definitions.items()
            for definition in group
            if op in ("symbol", "call") and letter(name) == "Z" and definition.role is Role.DEFINITION
        ]
        latest = max(known, key=_position, default=None)
        total = latest.versions[0].mended if latest else TRUE
        if latest is None or total.op != "sum" or total.args[0].args or "probability" in total.ops:
            return None
        variable = total.args[0]
        for (op, _), group in self.facts.definitions.items():
            for other in group if op == "probability" else ():
                is_about_it = stem(variable.name) in map(stem, other.head.args[0].free)
                uses_it = latest.head.name in other.versions[0].written.free
                if is_about_it and (uses_it or _position(other) > _position(latest)):
                    return None
        self.used.append(latest.origin)
        return total

    def under(self, partition: Term, terms: list[Term]) -> list[Term] | None:
        variable, domain, weight = partition.args
        applied = {
            part.name.rstrip("_"): part
            for part in walk(weight)
            if part.op in ("symbol", "call") and variable in part.args
        }
        is_whole = is_capital(variable.name) and variable.name not in weight.free

        def chance(point: Term) -> Term:
            return make(
                "div",
                make("let", variable, point, weight) if is_whole else substitute(weight, {variable: point}),
                partition,
            )

        def as_applied(term: Term) -> Term | None:
            return applied.get(term.name, term) if term.op == "symbol" and not term.args else None

        def rule(term: Term) -> Term | None:
            if term.op == "probability" and term.name == "p" and term.args[1:] == (TRUE,):
                values = [item.args[1] for item in term.args[0].args if item.op == "takes"]
                is_point = len(values) == len(term.args[0].args) == 1 and values[0].name == variable.name
                return chance(values[0]) if is_point else None
            if term.op != "expect" or term.args[1:] != (TRUE,):
                return None
            body = rewrite(rewrite(term.args[0], rule), as_applied)
            if stem(variable.name) not in map(stem, body.free):
                return term
            return make("sum", variable, domain, mul(make("div", weight, partition), body))

        modelled = [rewrite(term, rule) for term in terms]
        if modelled == terms and not is_whole:
            return None
        return (
            [_in_parts(term, variable) for term in self.unfolded(modelled)]
            if is_whole
            else self.unfolded(modelled)
        )


def _is_likelihood(head: Term) -> bool:
    total = head.args[0] if head.op == "objective" else head
    body = total.args[2] if total.op == "sum" else total
    return body.op == "apply" and body.name == "log" and "probability" in body.ops


def _in_parts(root: Term, whole: Term) -> Term:
    """`x_c` is a part of the configuration `X`, and `x_c^{(i)}` that part of the sample `X_i`."""
    name = whole.name.lower()

    def rule(term: Term) -> Term | None:
        if term.op == "symbol" and term.name == whole.name:
            # A configuration is no matrix, whatever its letter.
            return symbol(f"#{name}", *term.args)
        if term.op != "symbol" or (term.name, len(term.args)) not in ((name, 1), (f"{name}^", 2)):
            return None
        return make("call", term.args[-1], symbol(f"#{name}", *term.args[:-1]), name="#part_")

    return rewrite(root, rule)
