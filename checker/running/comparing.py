"""Today's reports against those of an earlier revision: which findings are old, and which steps broke."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from checker.findings import VERIFIED, FileReport, Place, Step, Verdict
from checker.running.baseline import accepting, text_of
from checker.running.gate import Gate
from checker.silencing import SUSPECT, Finding, findings_of, silence

# Not fitted: it only makes such a step a suspect, and reports list it first for being in `regressed`.
_SUSPICION_OF_A_BROKEN_STEP = 0.5
# The sides were read, and they differ or no shapes fit them, though no values may be shown.
_REFUTING_CODES = frozenset({"missing-fact", "cited", "shape-unknown"})
# How much of its text a step keeps if it is still the same step, when neither side is as it was.
_ALIKE = 0.7
# The pairs of steps that are compared character by character, in one rewritten stretch.
_PAIRS_COMPARED = 2_500

# A file, and the kind, code and place of a finding in it.
_Name = tuple[str, str, str, Place | None]


@dataclass(frozen=True)
class Comparison:
    revision: str
    # Today's, where each step of `regressed` says so.
    reports: list[FileReport]
    old: frozenset[_Name]
    # The steps that were verified and are now refuted.
    regressed: frozenset[tuple[str, Place]]

    def hide_old(self, reports: Sequence[FileReport], gate: Gate) -> tuple[list[FileReport], int]:
        """Silence the old suspects, and the old findings that would fail. Also says how many."""
        hidden: list[Finding] = []

        def hide(report: FileReport) -> FileReport:
            def hides(finding: Finding) -> bool:
                is_old = _name(report, finding) in self.old
                if is_hidden := is_old and (finding.kind == SUSPECT or gate.fails(finding)):
                    hidden.append(finding)
                return is_hidden

            return silence(report, "baseline", f"it was there at {self.revision}", hides)

        return list(map(hide, reports)), len(hidden)

    def regressed_in(self, reports: Sequence[FileReport]) -> frozenset[tuple[str, Place]]:
        """Those that no setting has silenced."""
        steps = [(report.path, step) for report in reports for step in report.steps]
        accused = {(path, s.place) for path, s in steps if s.verdict is Verdict.WRONG or s.is_suspect}
        return self.regressed & accused


def compare(revision: str, earlier: Sequence[FileReport], today: Sequence[FileReport]) -> Comparison:
    """A file has the same path in both lists, unless it was renamed, added or removed."""
    by_path = {report.path: report for report in earlier}
    present = {report.path for report in today}
    removed = {report.path: _sides(report) for report in earlier if report.path not in present}
    refuted_then = {_text(step) for report in earlier for step in report.steps if is_refuted(step)}
    reports, regressed = [], set()
    stayed: dict[tuple[str, Place], tuple[FileReport, Step]] = {}
    for report in today:
        former = by_path.get(report.path) or by_path.get(_renamed_from(report, removed), FileReport(""))
        broken = set()
        for old, new, has_stayed in _counterparts(former.steps, report.steps):
            if has_stayed:
                stayed[report.path, new.place] = former, old
            is_new = has_stayed or _text(new) not in refuted_then
            if old.verdict in VERIFIED and not is_refuted(old) and is_refuted(new) and is_new:
                broken.add(new.place)
        regressed |= {(report.path, place) for place in broken}
        steps = tuple(_accused(step, revision) if step.place in broken else step for step in report.steps)
        reports.append(replace(report, steps=steps))
    old_findings = frozenset(_old_findings(earlier, reports, stayed, regressed))
    return Comparison(revision, reports, old_findings, frozenset(regressed))


def is_refuted(step: Step) -> bool:
    if step.silenced or step.code in ("ignored", "expected"):
        return False
    if step.verdict is Verdict.WRONG or step.suspicion is not None:
        # A suspicion of exactly 0 is the author's word, in a comment.
        return step.verdict is Verdict.WRONG or step.suspicion != 0
    return step.verdict is Verdict.CONDITIONAL or bool(step.counterexample) or step.code in _REFUTING_CODES


def _accused(step: Step, revision: str) -> Step:
    if step.verdict is Verdict.WRONG:
        return step
    evidence = step.doubt or "check the change to this line, to the one before, or to what they use"
    suspicion = max(step.suspicion or 0, _SUSPICION_OF_A_BROKEN_STEP)
    return replace(
        step, suspicion=suspicion, doubt=f"it was verified at {revision} and fails now; {evidence}"
    )


def _old_findings(
    earlier: Sequence[FileReport],
    today: Sequence[FileReport],
    stayed: dict[tuple[str, Place], tuple[FileReport, Step]],
    regressed: set[tuple[str, Place]],
) -> Iterator[_Name]:
    """Each earlier finding excuses one of today's, so a mistake may move, even between files, but a copy is
    new. Of two copies the old one is that which stayed in its place, or else in its file."""
    unused: defaultdict[tuple[str, str], list[tuple[str, Place | None]]] = defaultdict(list)
    for report in earlier:
        for finding in findings_of(report):
            unused[finding.kind, _squeezed(text_of(finding, report))].append((report.path, finding.place))
    left = [(report, finding) for report in today for finding in findings_of(report)]
    left = [(report, finding) for report, finding in left if (report.path, finding.place) not in regressed]

    def distance(report: FileReport, finding: Finding, origin: tuple[str, Place | None]) -> int:
        former, old = (
            stayed.get((report.path, finding.place), (None, None)) if finding.place else (None, None)
        )
        return 0 if former and old and origin == (former.path, old.place) else 1 + (origin[0] != report.path)

    for allowed in range(3):
        waiting, left = left, []
        for report, finding in waiting:
            pools = [unused[kind, _squeezed(text_of(finding, report))] for kind in accepting(finding)]
            near = (
                (pool, one) for pool in pools for one in pool if distance(report, finding, one) <= allowed
            )
            if found := next(near, None):
                found[0].remove(found[1])
                yield _name(report, finding)
            else:
                left.append((report, finding))


def _counterparts(old: Sequence[Step], new: Sequence[Step]) -> Iterator[tuple[Step, Step, bool]]:
    """Each new step with the old one that it was, and whether it kept its text and its place in the order."""
    old_texts, new_texts = list(map(_text, old)), list(map(_text, new))
    changes = SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_opcodes()
    by_text = dict(zip(old_texts, old, strict=True))
    for change, old_start, old_end, start, end in changes:
        were, are = old[old_start:old_end], new[start:end]
        if change == "equal":
            yield from ((was, step, True) for was, step in zip(were, are, strict=True))
            continue
        closely = len(were) * len(are) <= _PAIRS_COMPARED
        for step in are:
            if was := by_text.get(_text(step)) or _edited_from(step, were, closely):
                yield was, step, False


def _edited_from(step: Step, candidates: Sequence[Step], closely: bool) -> Step | None:
    """An edit to a line leaves the other side of its step as it was, or else most of the text."""

    def likeness(old: Step) -> float:
        return SequenceMatcher(None, _text(old), _text(step), autojunk=False).ratio()

    sides = _sides_of(step)
    if sharing := [old for old in candidates if sides & _sides_of(old)]:
        return max(sharing, key=likeness)
    best = max(candidates, key=likeness, default=None) if closely else None
    return best if best and likeness(best) >= _ALIKE else None


def _renamed_from(report: FileReport, removed: dict[str, set[tuple[str, str]]]) -> str:
    sides = _sides(report)
    shared = Counter({path: len(sides & others) for path, others in removed.items()})
    return next((path for path, count in shared.most_common(1) if count), "")


def _sides(report: FileReport) -> set[tuple[str, str]]:
    return {side for step in report.steps for side in _sides_of(step)}


def _sides_of(step: Step) -> set[tuple[str, str]]:
    return {
        (role, _squeezed(text)) for role, text in (("before", step.before), ("after", step.after)) if text
    }


def _name(report: FileReport, finding: Finding) -> _Name:
    return report.path, finding.kind, finding.code, finding.place


def _text(step: Step) -> str:
    return _squeezed(f"{step.before}{step.relation}{step.after}")


def _squeezed(text: str) -> str:
    return "".join(text.split())
