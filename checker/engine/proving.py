"""Turn `tested` into `proved`. A proof counts only where the numeric test agrees with it."""

from dataclasses import replace

from checker.diagnose.judgement import Judgement
from checker.engine.finding import Finding
from checker.findings import Remark, Verdict
from checker.numeric.trials import Status
from checker.proof.prover import Proof, prove
from checker.terms.claim import Claim

DISAGREEMENT = Remark(
    "internal", "the prover accepts a step that has a counterexample; this is a fault of the checker"
)


def prove_step(finding: Finding) -> Proof | None:
    """Update the finding's judgement. None if there is nothing to prove."""
    judgement, tried = finding.judgement, finding.judgement.attempt
    if tried is None or tried.posed is None:
        return None
    claim = tried.posed.claim
    if judgement.verdict is Verdict.WRONG and tried.status is Status.FAILS and _attempted(claim):
        finding.judgement = replace(judgement, warnings=(*judgement.warnings, DISAGREEMENT))
    if judgement.verdict is not Verdict.TESTED:
        return None
    proof = _attempted(claim)
    if proof and judgement.is_derived and finding.is_equivalence:
        back = _attempted(_converse(claim))
        proof = proof & back if back else Proof(obstacle=f"in the reverse direction, {back.obstacle}")
    finding.judgement = _concluded(judgement, proof)
    return proof


def _attempted(claim: Claim) -> Proof:
    try:
        return prove(claim)
    except Exception as error:
        return Proof(obstacle=f"the prover failed on it: {error!r}")


def _converse(claim: Claim) -> Claim:
    *assumed, (left, right) = claim.premises
    return replace(claim, left=left, right=right, premises=(*assumed, (claim.left, claim.right)))


def _concluded(judgement: Judgement, proof: Proof) -> Judgement:
    if proof:
        return replace(judgement, verdict=Verdict.PROVED)
    if judgement.carries:
        return judgement
    return replace(judgement, message=f"{judgement.message}, by testing; no proof: {proof.obstacle}")
