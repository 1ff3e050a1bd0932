"""Finding the stated law of one random variable, or of one member of a family."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from checker.context.facts import FAR, Facts, Kind, Law, Origin, key_of, member_key
from checker.meaning.reading.distributions import Decide, Instance
from checker.meaning.reading.families import BY_NAME
from checker.terms.names import is_bold, stem, unbolded
from checker.terms.substitution import substitute
from checker.terms.term import Term, integer, symbol


def slot_of(variable: Term, given: Sequence[Term] = ()) -> str:
    """Its key in `Facts.laws`."""
    return member_key(variable)[0] + "|" * bool(given)


@dataclass(frozen=True)
class Known:
    """A law, as it applies to one use of a variable."""

    variable: Term
    origin: Origin
    # The mean, the variance and any further ones. Either of the first two may be unknown.
    cumulants: tuple[Term | None, ...]
    instance: Instance | None
    given: tuple[Term, ...]
    covariances: tuple[tuple[Term, Term], ...]

    @property
    def is_normal(self) -> bool:
        return self.instance is not None and self.instance.distribution.name == "normal"

    @property
    def is_discrete(self) -> bool:
        return self.instance is not None and self.instance.distribution.support[:1] in (
            ("range",),
            ("values",),
        )

    @property
    def parameters(self) -> list[Term]:
        return [*filter(None, self.cumulants), *self.given]


@dataclass(frozen=True)
class Laws:
    facts: Facts
    decide: Decide

    def stated(self, use: Term, conditional: bool = False) -> Law | None:
        bar = "|" * conditional
        own = self.facts.laws.get(member_key(use)[0] + bar)
        law = own or self.facts.laws.get(use.name + bar)
        if law is None and use.args:
            # An entry of a bold vector, or a member that is indexed the other way.
            names = (f"\\mathbf{{{use.name}}}", use.name.rstrip("^"), f"{use.name}^")
            law = next(filter(None, (self.facts.laws.get(name + bar) for name in names)), None)
        elif (
            law is None and (member := self.facts.laws.get(unbolded(use.name) + bar)) and member.variable.args
        ):
            law = member
        if law and law.origin.section != self.facts.section and self.facts.distance(law.origin) >= FAR:
            return None
        if law is None and use.args and self.facts.has(key_of(use), "identical"):
            alike = (known for known in self.facts.laws.values() if key_of(known.variable) == key_of(use))
            return next((known for known in alike if bool(known.given) == conditional), None)
        return law

    def is_vector(self, law: Law) -> bool:
        shape = self.facts.shapes.get(key_of(law.variable))
        if shape:
            return shape.kind is not Kind.SCALAR
        spread = law.family.args[-1] if law.family and law.family.args else law.variance
        is_listed = law.family and law.family.name and not Instance.of(law.family).distribution.support
        return bool(is_bold(law.variable.name) or is_listed or spread and _is_matrix(spread))

    def is_vector_use(self, use: Term) -> bool:
        law = self.stated(use)
        return self.is_vector(law) if law else is_bold(use.name)

    def whole(self, use: Term) -> Term | None:
        """The vector with a law that `use` is an entry of."""
        law = self.stated(use) or self.stated(use, conditional=True)
        if law and len(use.args) == len(law.variable.args) + 1 and self.is_vector(law):
            return symbol(law.variable.name, *use.args[:-1])
        return None

    def of(self, use: Term, conditional: bool = False) -> Known | None:
        law = self.stated(use, conditional)
        if law is None:
            return None
        if len(use.args) != len(law.variable.args):
            is_sample = not law.variable.args and self.facts.has(key_of(use), "identical")
            # A figure that was worked out for `X` is about one example.
            is_general = law.family or any(moment and moment.free for moment in (law.mean, law.variance))
            if not is_sample or not is_general or self.is_vector(law):
                return None
        elif law.variable.name != use.name and is_bold(use.name) and use.args:
            return None
        pairs = zip(law.variable.args, use.args, strict=False)
        indices = {old: new for old, new in pairs if old.op == "symbol"}

        def here(term: Term) -> Term:
            return substitute(term, indices)

        instance = self.instance(law)
        instance = instance and replace(instance, written=tuple(map(here, instance.written)))
        moments = [moment and here(moment) for moment in (law.mean, law.variance)]
        cumulants = _existing(instance) if instance else tuple(moments)
        return Known(use, law.origin, cumulants, instance, tuple(map(here, law.given)), law.covariances)

    def instance(self, law: Law) -> Instance | None:
        """Moments that are stated beside a name beat the usual meaning of its parameters."""
        if law.family is None or not law.family.name:
            return None
        instance = Instance.of(law.family)
        known = instance.distribution
        if known.name == "uniform" and any(
            self.facts.has(key_of(law.variable), t) for t in ("whole", "discrete")
        ):
            return Instance(BY_NAME["discrete uniform"], instance.written)
        if known.name == "normal" and law.variance:
            return Instance(known, (instance.written[0], law.variance))
        if known.name == "exponential" and law.mean is instance.written[0]:
            return replace(instance, form=known.forms["scale"])
        return instance.settled(self.facts, self.decide)

    def with_cell(self, name: str, indices: Sequence[Term]) -> Term | None:
        """The variable with a law that a cell such as `~x` stands for."""
        named = [law.variable for law in self.facts.laws.values() if f"~{stem(law.variable.name)}" == name]
        names = {variable.name for variable in named}
        return symbol(names.pop(), *indices) if len(names) == 1 else None


def _existing(law: Instance) -> tuple[Term | None, ...]:
    limit = integer(law.written[0]) if law.distribution.has_heavy_tail else None
    return tuple(
        None if limit is not None and order >= limit else one for order, one in enumerate(law.cumulants, 1)
    )


def _is_matrix(spread: Term) -> bool:
    return not spread.ops.isdisjoint({"identity", "transpose", "diag", "column"}) or any(
        is_bold(name) or name.startswith("\\Sigma") for name in spread.free
    )
