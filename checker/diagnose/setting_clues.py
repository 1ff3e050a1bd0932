"""The clues in where a failing step stands, in its form, and in the words round it."""

from collections import Counter

from checker.context.facts import Facts
from checker.diagnose.clues import Clues, present
from checker.elaborate.attempts import Attempt
from checker.meaning.laws import is_determined
from checker.meaning.learning import NAMES, head_of
from checker.meaning.matching import definitions_for
from checker.operators.arithmetic import is_zero
from checker.repair.case import Case
from checker.syntax.tree import descend, outline
from checker.terms.term import Term, find, walk

# Nobody postulates the value of one of these: they are computed.
COMPUTED = frozenset({"derivative", "slope", "sum", "product", "integral", "limit", "expect"})
_ARITHMETIC = frozenset({"number", "neg", "add", "mul", "power"})
_COPIED, _CLOSELY_COPIED = 0.7, 0.87


def setting_clues(case: Case, tried: Attempt) -> Clues:
    task, cues, facts = case.task, case.cues, case.derivation.facts
    question = tried.asked.question
    left, right = question.left, question.right
    is_first, is_led = "opening" in cues, "arrow" in cues or "cites source" in cues
    opens = is_first and not task.source and bool(left.free | right.free)
    is_postulated = is_first and "arrow" not in cues and bool(left.free | right.free or task.source)
    found = head_of(left)
    known = [one for one, _ in definitions_for(found[0] if found else left, facts)] if opens else []
    shared = _shared(case)
    follows = is_led or not cues.isdisjoint({"derives", "stationary source"})
    solves = question.source and follows and _solves(question.source, left, right)
    is_unresolved = any(label not in facts.labelled for label in case.link.cites)
    return present(
        {
            "fails": True,
            "opens": opens,
            "restates": known and "concludes" not in cues and "cites source" not in cues,
            "derived": task.source,
            "arrow": is_first and is_led,
            "solves": solves,
            "only-solves": solves and "next to source" in cues and _keeps_names(question.source, left, right),
            "said-to-follow": is_postulated and "derives" in cues and "assumes" not in cues,
            "said-to-be-assumed": is_postulated and not cues.isdisjoint({"assumes", "solve"}),
            "another-case": is_postulated and "cases" in cues and (known or task.source),
            # An arrow says where it comes from, which is not the earlier equation for its left side.
            "sibling": (is_postulated and not is_led or opens and "arrow" in cues)
            and cues.isdisjoint({"concludes", "recalls"})
            and _is_sibling(tried, facts),
            "recalls": "recalls" in cues and known and "concludes" not in cues,
            "concludes": "concludes" in cues and known,
            "fragment": is_first and task.left.side and outline(task.left.side.nodes[:1]) == "+",
            "inline": "inline" in cues,
            "condition-like": not task.source
            and not is_evaluation(left, right, facts)
            and _is_condition(left, right, opens, "leads on" in cues),
            "identity-like": opens and not known and _is_identity(left, right),
            "inequality": task.relation[0] in "<>" and left.free | right.free,
            "argued": "argues" in cues and left.free | right.free,
            "disowned": not cues.isdisjoint({"denial", "refuted"}) and "last" in cues or "challenge" in cues,
            "cited": "citation" in cues or is_unresolved,
            "other-arithmetic": "arithmetic" in facts.conventions,
            "after-a-mistake": any(line.mistake for line in task.lines),
            "verified-nearby": "verified nearby" in cues,
            "failed-nearby": "failed nearby" in cues,
            "near-copy": shared >= _COPIED,
            "close-copy": shared >= _CLOSELY_COPIED,
            "defect-agrees": any(defect.strength != "possible" for defect in case.defects),
        }
    )


def is_evaluation(left: Term, right: Term, facts: Facts) -> bool:
    """Whether it gives the value, or the order of growth, of something that nobody is free to choose."""
    is_explicit = left.op in ("limit", "integral") and left.ops.isdisjoint({"call", "probability", "expect"})
    is_numeric = not left.free | right.free and "probability" not in left.ops | right.ops
    return is_explicit or is_numeric or "remainder" in right.ops or is_determined(left, facts)


def _solves(source: tuple[Term, Term], left: Term, right: Term) -> bool:
    """One unknown now stands alone, where it did not, and the other names are those of the equation."""
    names = source[0].free | source[1].free
    # Dots may hide it among the terms of a sum.
    is_there = left in walk(*source) or left.name in names and any("sum" in side.ops for side in source)
    is_isolated = left.op == "symbol" and left not in walk(right) and is_there
    was_isolated = any(side is left and left not in walk(other) for side, other in (source, source[::-1]))
    return is_isolated and not was_isolated and bool(right.free) and right.free <= names


def _keeps_names(source: tuple[Term, Term] | None, left: Term, right: Term) -> bool:
    """Two definitions in a row share their names too, so the source must be none."""
    return (
        source is not None
        and not head_of(source[0])
        and source[0].free | source[1].free == left.free | right.free
    )


def _is_condition(left: Term, right: Term, opens: bool, leads_on: bool) -> bool:
    if not opens:
        return is_zero(right) and bool(left.free) and COMPUTED.isdisjoint(left.ops)
    is_pinned = bool(left.free) != bool(right.free)
    is_sum = left.op in ("sum", "product") and left.args[2].free <= {left.args[0].name}
    return is_pinned and not is_sum or leads_on and COMPUTED.isdisjoint(left.ops)


def _is_identity(left: Term, right: Term) -> bool:
    if left.op == "probability":
        return "probability" in right.ops and right.free <= left.free
    old, new = ({part for part in find("symbol", side) if "number" in part.ops} for side in (left, right))
    return left.op not in NAMES and (
        left.free == right.free and old == new or not COMPUTED.isdisjoint(left.ops)
    )


def _is_sibling(tried: Attempt, facts: Facts) -> bool:
    """Two equations of one system, or of two cases."""
    question = tried.asked.question
    if question.source:
        # Two values, each of which is simply stated.
        are_values = all(
            (head_of(left) or left.op == "tuple") and not right.free
            for left, right in (question.source, question.sides[-2:])
        )
        # Two members of one family, each with its own formula.
        one, other = question.source[0], question.left
        are_members = one.op == other.op == "symbol" and one.name == other.name and one is not other
        are_values |= are_members and other not in walk(*question.source)
        if are_values or all(map(are_siblings, question.source, (question.left, question.right))):
            return True
    return is_another_case(question.left, question.right, facts)


def is_another_case(left: Term, right: Term, facts: Facts) -> bool:
    found = head_of(left)
    known = definitions_for(found[0] if found else left, facts)
    return any(are_siblings(one.written, right) for definition, _ in known for one in definition.versions)


def are_siblings(one: Term, other: Term) -> bool:
    """Whether they differ only in signs, numbers and limits, as two cases do, and a step does not."""
    return _skeleton(one) == _skeleton(other)


def _skeleton(term: Term) -> Counter[tuple[str, str]]:
    own = Counter([(term.op, term.name)] if term.op not in _ARITHMETIC else [])
    inner = sum(map(_skeleton, term.args), Counter[tuple[str, str]]()) if term.op != "range" else Counter()
    if term.op == "sum":
        # To take a symbol out of a sum is a step.
        inner = Counter({(f"sum {op}", name): count for (op, name), count in inner.items()})
    return own + inner


def _shared(case: Case) -> float:
    """The share of their symbols and signs that the two lines have in common."""
    task = case.task
    halves = (task.source, (task.left, task.right)) if task.source else ((task.left,), (task.right,))
    old, new = (
        Counter(node.text for line in lines if line.side for node in descend(line.side.nodes) if node.text)
        for lines in halves
    )
    return 2 * (old & new).total() / (old.total() + new.total()) if min(old.total(), new.total()) > 4 else 0
