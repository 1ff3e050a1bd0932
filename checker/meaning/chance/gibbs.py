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
# In displays.
_NEAR = 4


def bare_likelihoods(*terms: Term) -> list[Term]:
    """Each `\\ell` or `L` that is differentiated."""
    bodies = (part.args[1] for part in find("derivative", *terms))
    return [body for body in bodies if body.op == "symbol" and body.name in _LIKELIHOODS and not body.args]


def _last(name: str) -> Term:
    return symbol(f"{letter(name)}_{{#last}}")


def learn_likelihood(left: Term, right: Term, facts: Facts, origin: Origin) -> None:
    """An `L` may as well be a loss, so it stands only for a log-likelihood that is maximised."""
    is_maximised = left.op == "objective" and left.name == "maximum"
    total = left.args[0] if is_maximised else left
    body = total.args[2] if total.op == "sum" else total
    if body.op == "apply" and body.name == "log" and body.args[0].op == "probability" and body is not total:
        for name in _LIKELIHOODS[: 1 + is_maximised]:
            facts.name(_last(name), right, origin)


def last_likelihood(name: Term, facts: Facts) -> Definition | None:
    """What an `\\ell` or `L` that nothing defines stands for."""
    if name.op != "symbol" or name.name not in _LIKELIHOODS or name.args or any(definitions_for(name, facts)):
        return None
    known = next((definition for definition, _ in definitions_for(_last(name.name), facts)), None)
    is_near = known and known.origin.section == facts.section and facts.distance(known.origin) <= _NEAR
    return known if is_near else None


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

    def position(self, definition: Definition) -> int:
        return self.facts.seniority(definition.origin)

    def unfolded(self, terms: Sequence[Term]) -> list[Term]:
        found = unfold(terms, self.facts, Plan(depth=EVERYTHING), frozenset())
        self.used += [definition.origin for definition in found.used]
        return found.terms

    def with_likelihood(self, terms: list[Term]) -> list[Term]:
        values = {}
        for name in bare_likelihoods(*terms):
            if known := last_likelihood(name, self.facts):
                (value,) = self.unfolded([known.versions[-1].mended])
                varied = {part.args[0].name for part in find("derivative", *terms) if name.name in part.free}
                if varied <= value.free:
                    self.used.append(known.origin)
                    values[name] = value
        return [rewrite(term, values.get) for term in terms] if values else terms

    def partition(self) -> Term | None:
        """The sum that `Z` was last defined as, unless the text has since written a probability out."""
        known = [
            definition
            for (op, name), group in self.facts.definitions.items()
            for definition in group
            if op in ("symbol", "call") and letter(name) == "Z" and definition.role is Role.DEFINITION
        ]
        latest = max(known, key=self.position, default=None)
        total = latest.versions[0].mended if latest else TRUE
        if latest is None or total.op != "sum" or total.args[0].args or "probability" in total.ops:
            return None
        variable = total.args[0]
        for (op, _), group in self.facts.definitions.items():
            for other in group if op == "probability" else ():
                is_about_it = stem(variable.name) in map(stem, other.head.args[0].free)
                uses_it = latest.head.name in other.versions[0].written.free
                if is_about_it and (uses_it or self.position(other) > self.position(latest)):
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


def _in_parts(root: Term, whole: Term) -> Term:
    """`x_c` is a part of the configuration `X`, and `x_c^{(i)}` that part of the sample `X_i`."""
    name = whole.name.lower()

    def configuration(*sample: Term) -> Term:
        # It is no matrix, whatever its letter, and a sample may be any value at all.
        return symbol("#sample" if sample else "#configuration", *sample)

    def rule(term: Term) -> Term | None:
        if term.op == "symbol" and term.name == whole.name:
            return configuration(*term.args)
        if term.op != "symbol" or (term.name, len(term.args)) not in ((name, 1), (f"{name}^", 2)):
            return None
        return make("call", term.args[-1], configuration(*term.args[:-1]), name="#part_")

    return rewrite(root, rule)
