"""The clues in the edit that mends a step."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import log

from checker.context.facts import Facts
from checker.diagnose.clues import Clues, present
from checker.diagnose.setting_clues import COMPUTED
from checker.elaborate.attempts import Attempt
from checker.meaning.learning import head_of
from checker.properties.tags import range_of
from checker.repair.case import Case
from checker.repair.draft import WHOLE
from checker.repair.edits import TOKEN, applied
from checker.repair.rows import summands_of
from checker.repair.search import Repair
from checker.steps.model import Side
from checker.syntax.lexemes import spelled
from checker.syntax.tree import descend
from checker.terms.names import letter
from checker.terms.term import ZERO, find, walk

# The clue of each class of slip, with the finding codes in that class.
SLIP_CLASSES = {
    "sign-slip": ("sign",),
    "number-slip": ("factor", "number"),
    "script-slip": ("exponent", "limit", "off-by-one"),
    "form-slip": (
        "transpose",
        "order",
        "inverse",
        "operator",
        "bracket",
        "function",
        "conditioning",
        "direction",
    ),
    "letter-slip": ("symbol", "index"),
    "term-slip": ("term",),
}
CLASS_OF = {code: clue for clue, codes in SLIP_CLASSES.items() for code in codes}
# All that can mend shapes. Any other edit that seems to has only changed the reading.
_SHAPE_SLIPS = frozenset({"transpose", "order", "inverse", "index", "symbol", "operator", "bracket"})
# The most tokens that a slip of the pen leaves out.
_SHORT = 16
LONG_LINE = 28
_PLAIN_PARTS = frozenset({("operator", "+"), ("operator", "-"), ("group", "{")})
_SUBSCRIPTS = re.compile(r"_[{\s]*(\w+)")
_DECORATION = re.compile(r"\\(?:math\w+|bm|boldsymbol|vec)\b|_\s*(?:\{.*\}|\\?\w)|[{}\s]")


def edit_clues(repair: Repair, case: Case, tried: Attempt) -> Clues:
    # An equation that opens a chain may be there to say that the factor is 1.
    is_posed = repair.candidate.weak and "opening" in case.cues and not case.task.source
    code, restores = repair.candidate.code, _restores(repair, case) and not is_posed
    is_firm = code == "term" and not repair.candidate.is_double and _cannot_vanish(repair, case, tried)
    clues = present(
        {
            CLASS_OF[code]: True,
            "edit-has-letters": code in SLIP_CLASSES["number-slip"] and changes_letters(repair, case),
            "edit-divides": code in SLIP_CLASSES["number-slip"]
            and _divisors(repair.sides) > _divisors(case.task.own_sides)
            and not restores,
            "edit-restores": code in ("factor", "term") and restores,
            "term-cannot-vanish": is_firm,
            "long-edit": sum(
                len(TOKEN.findall(edit.text.replace(" ", ""))) for edit in repair.candidate.edits
            )
            > _SHORT,
            "miscopied": repair.candidate.is_copy,
            "two-edits": repair.candidate.is_double,
            "rare-letter": code in ("symbol", "index") and _removes_rare_letter(repair, case),
            "negated-whole": code == "sign" and _negates_whole(repair, case, tried),
            "rescaled": code == "factor" and "optimises" in case.cues and _rescales_a_slope(repair, case),
            "could-be-a-fact": repair.candidate.weak and not is_firm or _fits_by_chance(repair, case, tried),
            "announced": _is_announced(repair, case),
            "inner-term": code == "term" and _is_inside(repair, case),
            "long-line": length_of(repair.sides) >= LONG_LINE,
            "respelling": code in ("symbol", "index") and _only_respells(repair, case),
            "untidy-edit": not repair.is_tidy,
        }
    )
    start, end = repair.candidate.span if repair.candidate.edits else (0, 0)
    clues |= present(
        {"defect-agrees": any(one.span[0] <= end and start <= one.span[1] for one in case.defects)}
    )
    return clues | {"edits-tried": round(log(max(repair.tried, 1)), 2)}


def _letters(repair: Repair, case: Case) -> tuple[Counter[str], Counter[str]]:
    """Those of the line as it is written, and as it is mended."""
    old, new = (
        Counter(node.text for side in sides for node in descend(side.nodes) if node.kind == "symbol")
        for sides in (case.task.own_sides, repair.sides)
    )
    return old, new


def _is_announced(repair: Repair, case: Case) -> bool:
    code = repair.candidate.code
    if code == "term":
        return "omits" in case.cues and length_of(repair.sides) > length_of(case.task.own_sides)
    return "rescales" in case.cues and code in ("factor", "number", "sign")


def length_of(sides: Sequence[Side]) -> int:
    return sum(len(side.lexemes) for side in sides)


def _divisors(sides: Sequence[Side]) -> int:
    """How many symbols stand below a fraction's line."""
    fractions = (node for side in sides for node in descend(side.nodes) if node.kind == "frac")
    return sum(part.kind == "symbol" for node in fractions for part in descend(node.children[1:]))


def _restores(repair: Repair, case: Case) -> bool:
    """Every letter that the edit adds is one that was lost since the line before."""
    old, new = _letters(repair, case)
    sides = (line.side for line in case.task.source or (case.task.left,) if line.side)
    before = Counter(node.text for side in sides for node in descend(side.nodes) if node.kind == "symbol")
    return bool(new - old) and all(new[name] <= before[name] for name in new - old)


def _cannot_vanish(repair: Repair, case: Case, tried: Attempt) -> bool:
    """The term that comes or goes is a number, or a product of nonzero symbols, so no fact makes it 0."""
    old, new = (
        Counter((node.kind, node.text) for side in sides for node in descend(side.nodes))
        for sides in (case.task.own_sides, repair.sides)
    )
    moved = (old - new) + (new - old)
    nonzero = {("symbol", name) for name in nonzero_names(tried, case.derivation.facts)}
    # Some number closes any gap between figures, or between chances that are not known.
    right = tried.asked.question.right
    is_formula = bool(right.free) and "probability" not in right.ops and case.task.relation == "="
    return is_formula and all(
        part in nonzero or part in _PLAIN_PARTS or part[0] in ("number", "frac") for part in moved
    )


def nonzero_names(tried: Attempt, facts: Facts) -> set[str]:
    """The symbols that the facts keep from 0: by their range, or as factors of what has a sign."""
    variables = find("variable", *tried.posed.claim.terms) if tried.posed else ()
    signed = [test.args[0] for test, _ in facts.restrictions if test.name in "<>" and test.args[1] is ZERO]
    factors = {part.name for one in signed for part in (one.args if one.op == "mul" else (one,))}
    return factors | {part.name for part in variables if Fraction(0) not in range_of(part.tags - {"size"})}


def _is_inside(repair: Repair, case: Case) -> bool:
    """The edit leaves the line with as many terms, so it is no constant that was dropped on purpose."""
    old, new = (
        [len(list(summands_of(side.nodes))) for side in sides]
        for sides in (case.task.own_sides, repair.sides)
    )
    return old == new


def changes_letters(repair: Repair, case: Case) -> bool:
    old, new = _letters(repair, case)
    return old != new


def _removes_rare_letter(repair: Repair, case: Case) -> bool:
    old, new = _letters(repair, case)
    return not case.rare.isdisjoint(old.keys() - new.keys())


def _negates_whole(repair: Repair, case: Case, tried: Attempt) -> bool:
    """A loss and its negative go by one name, and two things that are both 0 agree with either sign."""
    side, left = case.task.right.side, tried.asked.question.left
    are_zero = {"opening", "vanishes"} <= case.cues and COMPUTED.isdisjoint(left.ops)
    if case.task.source or side is None or not (head_of(left) or are_zero) or "concludes" in case.cues:
        return False
    old, new = (list(summands_of(nodes)) for nodes in (side.nodes, repair.sides[-1].nodes))
    return len(old) == len(new) and all(a.is_negative != b.is_negative for a, b in zip(old, new, strict=True))


def _rescales_a_slope(repair: Repair, case: Case) -> bool:
    """A derivative that the text sets to zero loses its constant factor on the way."""
    is_whole = repair.candidate.message.startswith(WHOLE) and "opening" not in case.cues
    return is_whole and "zero" in case.cues and not changes_letters(repair, case)


def _fits_by_chance(repair: Repair, case: Case, tried: Attempt) -> bool:
    code = repair.candidate.code
    if tried.posed is None:
        return code not in _SHAPE_SLIPS
    claim = tried.posed.claim
    if case.task.relation[0] in "<>":
        return not claim.right.free
    is_lone = "opening" in case.cues and not case.task.source and not tried.used
    if code == "factor" and repair.candidate.renames and is_lone and COMPUTED.isdisjoint(claim.left.ops):
        # Some ratio of its symbols turns any short equation into an identity.
        return "add" not in claim.left.ops & claim.right.ops and "probability" not in claim.left.ops
    if code == "transpose" and "derivative" in claim.left.ops & claim.right.ops:
        # Which way round a derivative lies is a convention.
        return True
    if code in ("index", "off-by-one") and "indicator" in claim.left.ops & claim.right.ops:
        # The text may say that the event happens, and another index then only hides it.
        return True
    if code == "factor" and "expect" in claim.left.ops & claim.right.ops:
        # A symbol put outside an expectation stops being random, which hides a dependence.
        written = "".join(edit.text for edit in repair.candidate.edits)
        return bool(re.search("[A-Za-z]", re.sub(r"\\[dt]?frac", "", written)))
    return code in ("symbol", "index") and _is_lone_swap(repair, case, tried)


def _is_lone_swap(repair: Repair, case: Case, tried: Attempt) -> bool:
    """Some other letter often fits by chance: in a side of one name, or among conditions."""
    question, (start, end) = tried.asked.question, repair.candidate.span
    own = case.task.right.side
    edited = question.right if own is None or own.start <= start else question.left
    subscripts = {index for part in find("symbol", edited) for index in walk(*part.args) if part.args}
    is_computed = "derivative" in question.left.ops or "identity" in edited.ops
    if len(set(find("symbol", edited)) - subscripts) < 2 and not is_computed:
        return True
    conditions = {
        part.name for chance in find("probability", edited) for part in find("symbol", chance.args[1])
    }
    # A Markov assumption trades one condition for another.
    written = letter(own.source_text(start, end)) if own and repair.candidate.code == "symbol" else ""
    return written in map(letter, conditions)


def _only_respells(repair: Repair, case: Case) -> bool:
    """`x`, `X`, `\\mathbb{X}` and `X_1` are loosely used for one another."""
    side = case.task.right.side
    assert side is not None
    source, (start, end) = side.formula.source.text, repair.candidate.span
    spellings = (source[start:end], applied(source, start, end, repair.candidate.edits))
    old, new = (spelled(side.formula.retokenize(text, start)) for text in spellings)
    is_operator = "\\mathbb" in new
    if repair.candidate.code == "index" and ("_" in old) == ("_" in new):
        return is_operator
    is_another_member = "_" in old and "_" in new and _SUBSCRIPTS.findall(old) != _SUBSCRIPTS.findall(new)
    # Where the notes define `N_k`, `N` is no loose way to write it.
    defined = case.derivation.facts.definitions.get(("symbol", old), ())
    is_another_member |= "_" in new and "_" not in old and any(known.head.args for known in defined)
    is_same_letter = _DECORATION.sub("", old).lower() == _DECORATION.sub("", new).lower()
    return is_operator or is_same_letter and not is_another_member
