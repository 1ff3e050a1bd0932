"""Facts that are stated in words."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from checker.binder.dependence import learn_dependence
from checker.binder.descriptions import learn_descriptions
from checker.binder.mentions import Mentions, Owners, subjects_in
from checker.binder.passages import MARKS, without_marks
from checker.context.facts import ONE_POINT, Facts, Kind, Shape, key_of, member_key, shape_of
from checker.context.languages import words
from checker.meaning.laws import state_moments
from checker.properties import PROPERTIES, Property, Subject
from checker.properties.tags import SIGNS, STRUCTURES
from checker.terms.names import is_bold, is_capital, stem
from checker.terms.term import ONE, TRUE, TWO, ZERO, Term, make, mul, sub, symbol

_INDEPENDENCE = ("independent", "pairwise independent", "uncorrelated")
_OPPOSITES = {"invertible": "singular"}
_TENDS = re.compile(r"\\(?:to|rightarrow|downarrow)\s*\+?(?:(0)(?![.\d])|\\infty)")
_KINDS = {"matrix": Kind.MATRIX, "row": Kind.ROW, "column": Kind.COLUMN, "scalar": Kind.SCALAR}
# What follows a symbol when the sentence says something of it: "is even", "commute", "projects onto".
_PREDICATE = re.compile(r" (?:(?:is|are|be) (?:\w+ly )?([a-z][\w-]{2,})|(\w*commutes?|[a-z]{4,}s onto))\b")
# Articles, participles and words that restrict no value.
_PLAIN_PREDICATES = re.compile(
    r"the|our|its|not|all|also|then|now|just|some|any|one|two|given|known|unknown|equal|drawn|chosen|\w+ed"
    r"|seen|held|taken|written|shown|made|found|built|kept|set"
    r"|\w+ing|discrete|continuous|differentiable|smooth|normal|gaussian|large|small|simply|often|\w+s"
)


def learn_from_words(sentence: Mentions, facts: Facts) -> None:
    if not sentence.marks:
        return
    for word, kind in _KINDS.items():
        for found in words(word).finditer(sentence.text):
            _learn_shape(sentence, found, word, kind, facts)
    understood = [
        found for entry, found in _properties(sentence.text) if _learn(sentence, entry, found, facts)
    ]
    _learn_unread(sentence, understood, facts)
    learn_descriptions(sentence, facts)
    learn_dependence(sentence, facts)
    _learn_moments(sentence, facts)
    for word in ("rows", "columns"):
        for run in sentence.runs if words(word).search(sentence.text) else ():
            matrices = (subject.name for subject, _ in subjects_in(run) if is_capital(subject.name))
            facts.by_columns |= dict.fromkeys(map(stem, matrices), word == "columns")
    for at, mention in sentence.marks:
        before = sentence.text[max(0, at - 20) : at]
        if mention.interval and words("within").search(before):
            for subject, origin in subjects_in(sentence.run_before(at)):
                facts.bounds[key_of(subject)] = (*mention.interval, origin)
        tends = _TENDS.search(mention.origin.text)
        ends = {"0": tends and tends[1] or words("small").search(before)}
        ends["infinity"] = tends and not tends[1] or words("large").search(before)
        for subject in mention.subjects:
            for end in filter(ends.get, ends):
                facts.traits.get(key_of(subject), {}).pop(
                    f"tends to {'0' if end != '0' else 'infinity'}", None
                )
                facts.give(key_of(subject), f"tends to {end}", mention.origin)
        if words("one point").search(before):
            for subject in mention.subjects:
                facts.give(key_of(subject), ONE_POINT, mention.origin)
        if words("varies").search(before):
            for subject, origin in subjects_in(sentence.run_after(at)[:3] if mention.subjects else []):
                facts.give(key_of(subject), "varies", origin)


def _properties(text: str) -> Iterator[tuple[Property, re.Match[str]]]:
    """In the order of the sentence. A match inside a longer one, as in "skew-symmetric", does not count."""
    matches = [(entry, found) for entry in PROPERTIES.values() for found in entry.pattern.finditer(text)]
    spans = {found.span() for _, found in matches}
    for entry, found in sorted(matches, key=lambda pair: pair[1].start()):
        if not any(start <= found.start() and found.end() <= end for start, end in spans - {found.span()}):
            yield entry, found


def _learn(sentence: Mentions, entry: Property, found: re.Match[str], facts: Facts) -> bool:
    """False if the words round the property make it one that is not known."""
    before = sentence.text[max(0, found.start() - 24) : found.start()]
    before = re.split("[,;]| but ", before)[-1]
    denial = words("denial").search(sentence.text, 0, found.start())
    denied = (
        words("negation").search(before) or denial and "," not in sentence.text[denial.end() : found.start()]
    )
    owners = _owners(sentence, entry, found, facts)
    phrase = _unknown_phrase(sentence.text, before, found, entry) or _of_a_part(sentence, found, owners)
    if phrase and not denied:
        for subject, origin in owners:
            facts.unread[subject.name] = replace(origin, text=without_marks(phrase))
        return False
    for subject, origin in owners:
        name = "orthonormal" if entry.name == "orthogonal" and is_capital(subject.name) else entry.name
        trait = _OPPOSITES.get(name, f"not {name}".removeprefix("not not ")) if denied else name
        is_own = entry.subject is not Subject.FAMILY and name in (*SIGNS, *STRUCTURES)
        facts.give(member_key(subject) if is_own else key_of(subject), trait, origin)
        if entry.subject is Subject.MATRIX and key_of(subject) not in facts.shapes and trait in PROPERTIES:
            facts.shapes[key_of(subject)] = Shape(Kind.MATRIX, None, None, origin)
    if owners and not denied:
        _learn_partners(sentence, entry, found, owners, facts)
    return True


def _unknown_phrase(text: str, before: str, found: re.Match[str], entry: Property) -> str:
    """The property with the words round it, if they make it another one or leave it open."""
    modifier = None if words("emphasis").search(before) else words("modifier").search(before)
    ahead = modifier or words("doubt").search(before) or words("wish").search(text, 0, found.start())
    behind = words("qualifier").match(text, found.end())
    if entry.name == "orthogonal":
        # Columns that are orthogonal may have any length.
        behind = behind or words("columns").match(text, found.end() + 1)
    elif behind and entry.name not in _INDEPENDENCE and " or " not in behind[0]:
        behind = None
    behind = behind or words("in part").match(text, found.end())
    if entry.name in STRUCTURES:
        behind = behind or words("in another sense").match(text, found.end())
    elif entry.name in _INDEPENDENCE:
        behind = behind or words("of no variable").match(text, found.end())
    if not ahead and not behind:
        return ""
    return (ahead[0] if ahead else "") + text[found.start() : behind.end() if behind else found.end()]


def _of_a_part(sentence: Mentions, found: re.Match[str], owners: Owners) -> str:
    """In "`x` has positive mean", it is the mean that is positive."""
    text, earlier = sentence.text, subjects_in(sentence.run_before(found.start()))
    is_had = words("has").search(text[max(0, found.start() - 24) : found.start()])
    part = words("part").match(text, found.end()) if is_had and set(owners) & set(earlier) else None
    return text[found.start() : part.end()] if part else ""


def _learn_partners(
    sentence: Mentions, entry: Property, found: re.Match[str], owners: Owners, facts: Facts
) -> None:
    """Who is independent of whom, and whose eigenvalue it is."""
    later = sentence.run_after(found.end())
    if later[1:] and words("copula").match(sentence.text, later[-1][0] + 2):
        # The last one begins the next clause.
        later = later[:-1]
    link = sentence.text[found.end() : later[0][0]] if later else ""
    others = [subject for subject, _ in subjects_in(later)] if words("of").fullmatch(link) else []
    ones, origin = [subject for subject, _ in owners if subject not in others], owners[0][1]
    if entry.name in _INDEPENDENCE and ones and others:
        facts.independences.append(
            (make("apart", make("tuple", *ones), make("tuple", *others), name=entry.name), origin)
        )
    elif entry.name in _INDEPENDENCE and not words("pairs").search(sentence.text):
        facts.independences.append((make("group", *ones, name=entry.name), origin))
    if not others and words("having").search(sentence.text[max(0, found.start() - 24) : found.start()]):
        earlier = subjects_in(sentence.run_before(found.start()))
        others = [subject for subject, _ in earlier if is_capital(subject.name) and len(earlier) == 1]
    for matrix in others[:1] if entry.name.startswith("eigen") else ():
        if is_capital(matrix.name):
            facts.shapes.setdefault(key_of(matrix), Shape(Kind.MATRIX, None, None, origin))
        for subject in ones:
            facts.give(key_of(subject), f"{entry.name} of {matrix.name}", origin)


def _owners(sentence: Mentions, entry: Property, found: re.Match[str], facts: Facts) -> Owners:
    def suits(subject: Term) -> bool:
        shape = facts.shapes.get(key_of(subject))
        is_matrix = shape.kind is Kind.MATRIX if shape else is_capital(subject.name)
        if entry.subject is Subject.MATRIX:
            return is_matrix or is_capital(subject.name)
        return is_matrix or bool(subject.args) if entry.name.startswith("ortho") else True

    is_loose = entry.subject in (Subject.FAMILY, Subject.GROUP) and entry.name != "operator"
    owners = sentence.owners(found, suits, 0 if entry.name == "constant" else 3, is_loose)
    if entry.subject is Subject.FAMILY:
        # "U has orthonormal columns u_i" speaks of both.
        has_columns = words("columns").match(sentence.text[found.end() :].lstrip())
        matrices = [
            pair
            for run in sentence.runs
            if run[-1][0] < found.start()
            for pair in subjects_in(run)
            if suits(pair[0])
        ]
        earlier = matrices[-1:] if has_columns else []
        later = subjects_in(sentence.run_after(found.end())) if not owners else []
        owners += [pair for pair in (*earlier, *later) if suits(pair[0])]
    return owners


def _learn_unread(sentence: Mentions, understood: list[re.Match[str]], facts: Facts) -> None:
    for run in sentence.runs:
        said = _PREDICATE.match(sentence.text, run[-1][0] + 1)
        if not said or _PLAIN_PREDICATES.fullmatch(said[1] or "") or run[-1][1].relation:
            continue
        if not any(found.start() < said.end() and said.start() < found.end() for found in understood):
            for subject, origin in subjects_in(run):
                facts.unread.setdefault(subject.name, replace(origin, text=said[0].strip()))


def _suits_kind(word: str, subject: Term) -> bool:
    if word == "matrix":
        return is_capital(subject.name)
    return word == "scalar" or subject.name not in "ijklmnd" or is_bold(subject.name)


def _learn_shape(sentence: Mentions, found: re.Match[str], word: str, kind: Kind, facts: Facts) -> None:
    near = [
        mention
        for at, mention in sentence.marks
        if 0 < found.start() - at < 32 and (mention.sizes or mention.value)
    ]
    sizes = near[-1].sizes if near and kind is not Kind.SCALAR else None
    owners = sentence.owners(found, partial(_suits_kind, word), reach=0)
    if word == "matrix" and not owners:
        # A small letter is a matrix only where the sentence says just that.
        owners = sentence.owners(found, lambda subject: subject.name not in "ijklmnd", reach=0)
        subject_ends = sentence.run_before(found.start())[-1:]
        phrase = sentence.text[subject_ends[0][0] + 1 : found.start()] if subject_ends else ""
        is_said = re.fullmatch(r" (?:be|are|is) (?:[\w-]+ ){0,3}", MARKS.sub("n", phrase))
        owners = (
            owners if is_said and not re.match(r" ?\w+ of\b| \w+s\b", sentence.text[found.end() :]) else []
        )
    for subject, origin in owners:
        known = facts.shapes.get(key_of(subject))
        if sizes or not known or facts.distance(known.origin) and known.kind is not kind:
            facts.state_shape(subject, shape_of(*sizes, origin) if sizes else Shape(kind, None, None, origin))


def _learn_moments(sentence: Mentions, facts: Facts) -> None:
    moments: dict[str, Term] = {}
    first = len(sentence.text)
    for moment, value, implied in (
        ("mean", ZERO, "zero mean"),
        ("variance", ONE, "unit variance"),
        ("deviation", None, ""),
        ("correlation", None, ""),
    ):
        for found in words(moment).finditer(sentence.text):
            is_other = words("other moment").search(sentence.text, 0, found.start())
            if not is_other and (stated := sentence.value_after(found)):
                moments[moment], first = stated, min(first, found.start())
        if value and (said := words(implied).search(sentence.text)):
            moments[moment], first = value, min(first, said.start())
    subjects = subjects_in(sentence.run_before(first)) if moments else []
    if deviation := moments.pop("deviation", None):
        moments.setdefault("variance", make("power", deviation, TWO))
    correlation = moments.pop("correlation", None)
    for subject, origin in subjects if moments else ():
        if all(subject.name not in moment.free for moment in moments.values()):
            is_normal = bool(words("normal").search(sentence.text)) and not words("other law").search(
                sentence.text
            )
            mean, variance = moments.get("mean"), moments.get("variance")
            state_moments(subject, mean, variance, facts, origin, is_normal=is_normal)
            facts.give(key_of(subject), "random", origin)
    if correlation and correlation.op == "symbol" and len(subjects) == 2:
        for subject, origin in subjects:
            facts.give(key_of(subject), "not independent", origin)
        facts.name(correlation, _correlation(subjects[0][0], subjects[1][0]), subjects[0][1])


def _correlation(one: Term, other: Term) -> Term:
    def covariance(*pair: Term) -> Term:
        names = (symbol(one.name), symbol(other.name))
        return make(
            "expect", mul(*(sub(term, make("expect", term, TRUE, *names)) for term in pair)), TRUE, *names
        )

    return make(
        "div",
        covariance(one, other),
        make("apply", mul(covariance(one, one), covariance(other, other)), name="sqrt"),
    )
