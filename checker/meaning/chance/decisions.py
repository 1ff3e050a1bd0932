"""Expectations in a Markov decision process, by looking one step ahead.

Each is put in terms of the policy, the transitions, the rewards, and an unknown action value at the next
state. All of that follows from the Markov property, so the Bellman equations become identities.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from checker.meaning.reading.probability import cell
from checker.terms.names import letter, stem
from checker.terms.term import (
    INFINITY,
    NOTHING,
    ZERO,
    Term,
    add,
    find,
    make,
    mul,
    offset_form,
    rewrite,
    symbol,
    walk,
)

_NEXT_STATE, _REWARD = symbol("s'"), symbol("r")
_ACTION, _NEXT_ACTION = symbol("#a"), symbol("#a'")


class _Unmodelled(Exception):
    """The expectation looks further ahead than one step, or in a way that is not linear."""


def _takes(name: str, value: Term) -> Term:
    return make("takes", cell(symbol(name)), value)


@dataclass(frozen=True)
class _Present:
    """What an expectation is conditional on."""

    time: Term
    state: Term
    action: Term | None
    # The label of its policy, if it has one.
    policy: tuple[Term, ...]

    @classmethod
    def of(cls, expect: Term) -> "_Present | None":
        items = [item for item in expect.args[1].args if not item.args[-1].name.startswith("#under")]
        if expect.args[2:] or any(item.op != "takes" or len(item.args[0].args) != 1 for item in items):
            return None
        values = {item.args[0].name: item.args[1] for item in items}
        times = {item.args[0].args[0] for item in items}
        if len(times) != 1 or set(values) - {"~a"} != {"~s"}:
            return None
        labels = tuple(item.args[-1] for item in expect.args[1].args if item not in items)
        return cls(times.pop(), values["~s"], values.get("~a"), labels)

    def lead(self, use: Term) -> int | None:
        """How many steps ahead a member of a sequence is."""
        if len(use.indices) != 1:
            return None
        (base, shift), (own, now) = offset_form(use.indices[0]), offset_form(self.time)
        return shift - now if base is own else None


class _Process:
    """It is spelled as the step spells it, so that both sides speak of the same things."""

    def __init__(self, terms: Sequence[Term]) -> None:
        chances = find("probability", *terms)
        outcomes = {part: {one.name for one in find("cell", part.args[0])} for part in chances}
        self.policy = next((part for part in chances if outcomes[part] <= {"~a", "~a'"}), None)
        self.transition = next((part for part in chances if "~s'" in outcomes[part]), None)
        self.reward = next((part for part in find("call", *terms) if part.name in ("r", "R")), None)
        discounts = [known for part in walk(*terms) if (known := _discounting(part))]
        # The discount, and how far the first reward of a return is ahead of it.
        self.discount, self.delay = discounts[0] if discounts else (symbol("\\gamma"), 1)

    def over_actions(self, action: Term, state: Term, body: Term) -> Term:
        outcome, given = make("and", _takes("a", action)), make("and", _takes("s", state))
        like = self.policy or make("probability", outcome, given, name="\\pi")
        return make("sum", action, NOTHING, mul(like.with_args([outcome, given, *like.args[2:]]), body))

    def over_outcomes(self, state: Term, action: Term, body: Term) -> Term:
        """`body` is in terms of the next state and the reward."""
        is_drawn = self.reward is None
        outcome = [_takes("s'", _NEXT_STATE), *[_takes("r", _REWARD)] * is_drawn]
        given = make("and", _takes("s", state), _takes("a", action))
        weight = make(
            "probability", make("and", *outcome), given, name=self.transition.name if self.transition else "p"
        )
        if self.reward:
            arguments = (state, action, _NEXT_STATE)[: len(self.reward.args)]
            body = rewrite(body, {_REWARD: self.reward.with_args(arguments)}.get)
        total = make("sum", _REWARD, NOTHING, mul(weight, body)) if is_drawn else mul(weight, body)
        return make("sum", _NEXT_STATE, NOTHING, total)

    def value(self, present: _Present) -> Term:
        """The mean return, left unknown."""
        action = present.action or _NEXT_ACTION
        unknown = make("call", present.state, action, *present.policy, name="#value")
        return unknown if present.action else self.over_actions(action, present.state, unknown)

    def expectation(self, expect: Term, present: _Present) -> Term:
        body = expect.args[0]
        if self.return_lead(body, present) == 0 and ("'" in present.state.name or present.state.args):
            return self.value(present)
        action = present.action or _ACTION
        later = self.value(_Present(present.time, _NEXT_STATE, None, present.policy))
        now = {("s", 0): present.state, ("a", 0): action, ("s", 1): _NEXT_STATE, ("a", 1): _NEXT_ACTION}
        now["r", self.delay] = _REWARD

        def rule(term: Term) -> Term | None:
            if (lead := self.return_lead(term, present)) in (0, 1):
                return later if lead else add(_REWARD, mul(self.discount, later))
            if term.op == "expect":
                raise _Unmodelled
            if term.op not in ("symbol", "named") or not term.indices or stem(term.name) not in "sarg":
                return None
            lead = present.lead(term)
            if lead is None or (stem(term.name), lead) not in now:
                raise _Unmodelled
            return now[stem(term.name), lead]

        if not self.is_linear(body, present):
            raise _Unmodelled
        ahead = rewrite(body, rule)
        if _NEXT_ACTION.name in ahead.free:
            ahead = self.over_actions(_NEXT_ACTION, _NEXT_STATE, ahead)
        total = self.over_outcomes(present.state, action, ahead)
        return total if present.action else self.over_actions(action, present.state, total)

    def return_lead(self, term: Term, present: _Present) -> int | None:
        """If it is a return, how many steps ahead it starts."""
        if term.op in ("symbol", "named") and term.name == "G":
            return present.lead(term)
        if term.op == "sum" and _discounting(term) == (self.discount, self.delay):
            return 0 if present.time.free <= term.free and present.time.op == "symbol" else None
        return None

    def is_linear(self, term: Term, present: _Present) -> bool:
        """A reward or a return may be replaced by its mean only where it is no more than scaled."""

        def is_payoff(part: Term) -> bool:
            return any(
                one.op in ("symbol", "named") and stem(one.name) in "rg" and one.indices for one in walk(part)
            )

        if (
            not is_payoff(term)
            or term.op in ("symbol", "named")
            or self.return_lead(term, present) is not None
        ):
            return True
        holders = [arg for arg in term.args if is_payoff(arg)]
        is_alone = len(holders) == 1 and not any(
            use.args for arg in term.args if arg not in holders for use in find("symbol", arg)
        )
        is_linear = term.op in ("add", "neg") or term.op == "mul" and is_alone
        return is_linear and all(self.is_linear(arg, present) for arg in holders)


def _discounting(term: Term) -> tuple[Term, int] | None:
    """The discount and the delay in `\\sum_k \\gamma^k R_{t+k+1}`, or in a return defined step by step."""
    if term.op == "named" and term.name == "G" and term.args[0].op == "add" and len(term.args[0].args) == 2:
        reward, rest = term.args[0].args
        if (
            stem(reward.name) == "r"
            and len(reward.args) == 1
            and rest.op == "mul"
            and rest.args[-1].name == "G"
        ):
            return mul(*rest.args[:-1]), offset_form(reward.args[0])[1] - offset_form(term.args[1])[1]
    if term.op != "sum" or term.args[1].args != (ZERO, INFINITY) or term.args[2].op != "mul":
        return None
    counter, (weight, *rewards) = term.args[0], term.args[2].args
    if (
        weight.op != "power"
        or weight.args[1] is not counter
        or [letter(one.name).lower() for one in rewards] != ["r"]
    ):
        return None
    base, delay = offset_form(rewards[0].args[0]) if rewards[0].args else (ZERO, 0)
    return (weight.args[0], delay) if counter in base.args and len(base.args) == 2 and delay < 2 else None


def one_step_ahead(terms: list[Term]) -> list[Term]:
    if not any(_Present.of(part) for part in find("expect", *terms)):
        return terms
    process = _Process(terms)

    def rule(term: Term) -> Term | None:
        if term.op != "expect":
            return None
        inner = term.with_args([rewrite(term.args[0], rule), *term.args[1:]])
        present = _Present.of(inner)
        if present is None:
            raise _Unmodelled
        return process.expectation(inner, present)

    try:
        return [rewrite(term, rule) for term in terms]
    except _Unmodelled:
        return terms
