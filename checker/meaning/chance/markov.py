"""Given one state of a Markov chain, its past, its output and its future are independent."""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.context.facts import Facts, Origin
from checker.terms.names import cell_name, letter
from checker.terms.substitution import substitute
from checker.terms.term import Term, find, make, offset_form, rewrite, shifted

_PAST, _OUTPUT, _FUTURE = "past", "output", "future"
_ANY_TIME = frozenset({_PAST, _OUTPUT, _FUTURE})
# Of two sequences in a hidden Markov model, the state has the letter of the earlier group.
_ROLES = ("hqsz", "x", "eovy")


@dataclass(frozen=True)
class _Chain:
    """By the names of their cells."""

    state: str
    output: str
    origin: Origin

    def branches(self, item: Term, now: Term) -> frozenset[str]:
        """Those that an outcome or a condition may lie in."""
        member = item.args[2] if item.op == "each" else item
        target = member.args[0] if member.op == "takes" else member
        if target.op != "cell" or target.name not in (self.state, self.output) or len(target.args) != 1:
            return _ANY_TIME
        ends: Sequence[Term] = target.args * 2
        if item.op == "each":
            ends = item.args[1].args if item.args[1].op == "range" and target.args == item.args[:1] else ()
        first, last = (_lead(end, now) for end in ends) if ends else (None, None)
        has_past, has_future = first is None or first < 0, last is None or last > 0
        has_now = (first is None or first <= 0) and (last is None or last >= 0)
        found = {_PAST: has_past, _OUTPUT: has_now, _FUTURE: has_future}
        return frozenset(branch for branch, is_there in found.items() if is_there)

    def simplified(self, chance: Term) -> Term | None:
        if chance.op != "probability":
            return None
        outcome, listed = (
            chance.args[0].args,
            [one for item in chance.args[1].args for one in self.with_last_apart(item)],
        )
        given = listed
        for item in listed:
            if item in given and item.op == "takes" and item.args[0].name == self.state and item.args[0].args:
                now = item.args[0].args[0]
                needed = frozenset[str]().union(*(self.branches(one, now) for one in outcome))
                given = [one for one in given if _is_same_cell(one, item) or needed & self.branches(one, now)]
        return (
            chance
            if given == listed
            else chance.with_args([chance.args[0], make("and", *given), *chance.args[2:]])
        )

    def with_last_apart(self, item: Term) -> list[Term]:
        """A run of states, as the latest and those before it."""
        if item.op != "each" or item.args[1].op != "range" or item.args[2].args[0].name != self.state:
            return [item]
        counter, span, member = item.args
        first, last = span.args
        return [
            item.with_args([counter, make("range", first, shifted(last, -1)), member]),
            substitute(member, {counter: last}),
        ]


def _is_same_cell(one: Term, other: Term) -> bool:
    return one.op == "takes" and one.args[0] is other.args[0]


def _lead(time: Term, now: Term) -> int | None:
    (base, shift), (own, offset) = offset_form(time), offset_form(now)
    return shift - offset if base is own else None


def _role(name: str) -> int | None:
    return next((at for at, letters in enumerate(_ROLES) if letter(name[1:]) in tuple(letters)), None)


def _chain(terms: Sequence[Term], facts: Facts) -> _Chain | None:
    said = {
        (trait, cell_name(name)): traits[trait]
        for (name, _), traits in facts.traits.items()
        for trait in traits.keys() & {"Markov", "hidden Markov"}
    }
    names = sorted({part.name for part in find("cell", *terms) if part.args}) if said else []
    if len(names) == 1 and (origin := said.get(("Markov", names[0]))):
        return _Chain(names[0], "", origin)
    origin = next(filter(None, (said.get(("hidden Markov", name)) for name in names)), None)
    roles = {role: name for name in names if (role := _role(name)) is not None}
    if origin is None or not len(names) == len(roles) == 2:
        return None
    state, output = roles[min(roles)], roles[max(roles)]
    # In robotics `x` is the state and `z` is measured.
    is_turned = (state, output) == ("~z", "~x") and not any(
        _is_emission(part, state, output) for part in find("probability", *terms)
    )
    return None if is_turned else _Chain(state, output, origin)


def _is_emission(chance: Term, state: str, output: str) -> bool:
    return [{part.name for part in find("cell", event) if part.args} for event in chance.args[:2]] == [
        {output},
        {state},
    ]


def with_markov_property(terms: Sequence[Term], facts: Facts, used: list[Origin]) -> list[Term]:
    chain = _chain(terms, facts)
    simpler = [rewrite(term, chain.simplified) for term in terms] if chain else list(terms)
    if chain and simpler != list(terms):
        used.append(chain.origin)
    return simpler
