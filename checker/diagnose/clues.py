"""The named clues that speak for or against a slip, and their weights in log-odds.

Each has a prior, which is a judgement. `weights.toml` holds what `benchmarks.fitting` makes of them.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from math import exp, log

# How strongly each clue is present, by name. Nearly all are simply 1.
Clues = dict[str, float]


@dataclass(frozen=True)
class Clue:
    prior: float
    sentence: str


CLUES = {
    "fails": Clue(-2.0, "it has a counterexample, as has any step that only lacks a fact"),
    # Where the step stands, and what the words round it say.
    "opens": Clue(-1.0, "it opens a chain, so it may be a new premise"),
    "restates": Clue(-0.2, "its left side has a definition already, which this may replace"),
    "derived": Clue(-1.0, "it is compared with an earlier equation that it may not come from"),
    "arrow": Clue(1.2, "an arrow or a citation says which equation it comes from"),
    "solves": Clue(1.0, "it solves that equation for one of its names"),
    "only-solves": Clue(1.6, "that equation is the one just before, and has the very same names"),
    "said-to-follow": Clue(0.4, "the text says that it follows"),
    "said-to-be-assumed": Clue(-4.5, "the text assumes it, defines it or asks to solve it"),
    "another-case": Clue(-1.5, "the text speaks of another case"),
    "sibling": Clue(-3.2, "it differs from the earlier equation only in signs and numbers, as two cases do"),
    "concludes": Clue(1.8, "it is the conclusion of a theorem, and is compared with its proof"),
    "cites-definition": Clue(1.0, "it is checked with the very equation that it cites"),
    "recalls": Clue(2.8, "it stands in a summary, and is compared with its derivation"),
    "fragment": Clue(-6.0, "it opens with a plus sign, so it is the rest of something"),
    "inline": Clue(-1.3, "it stands in a sentence"),
    "condition-like": Clue(-3.6, "it has the form of a condition, or of an equation to solve"),
    "identity-like": Clue(1.3, "it has the form of an identity, with the same letters on both sides"),
    "inequality": Clue(-1.2, "an inequality may be a condition, or rest on an unstated range"),
    "argued": Clue(-0.7, "the text gives a reason in words"),
    "disowned": Clue(-7.0, "the text calls it false, or a contradiction"),
    "cited": Clue(-1.5, "it cites a result that is not at hand"),
    # Its names.
    "brings-a-name": Clue(-2.4, "it brings in a name that nothing relates to the line before"),
    "brings-names": Clue(-4.8, "it brings in several names that nothing relates to the line before"),
    "new-member": Clue(-0.7, "it brings in a subscripted form of a name"),
    "loses-a-name": Clue(-0.7, "a name that matters is gone"),
    "loses-names": Clue(-2.5, "several names that matter are gone"),
    "unknown-objects": Clue(-0.4, "it holds functions or probabilities that the text does not define"),
    # How well the notation and the facts are known.
    "all-numbers": Clue(3.4, "it is all numbers"),
    "worked-out": Clue(4.6, "it works out a figure from values that the text has given"),
    "nearly-equal": Clue(-3.0, "the two sides are close, so a figure may have been rounded"),
    "domains-stated": Clue(3.6, "the text gives every symbol its domain"),
    "moment-differs": Clue(4.5, "the quantity has another mean or variance than the law that it is given"),
    "density-unnormalised": Clue(1.2, "it is a density with a normalising constant, and its total is not 1"),
    "does-not-solve": Clue(2.4, "the text calls it a solution, and it does not solve the equation before"),
    "solved-in-numbers": Clue(1.0, "that solution is a number"),
    "property-denied": Clue(5.0, "it needs a property that the text denies"),
    "property-rescues": Clue(-5.0, "it holds under a property that the text leaves open"),
    "property-may-rescue": Clue(-0.4, "it holds under an assumption that many slips would satisfy too"),
    "holds-sometimes": Clue(-2.2, "it holds for some ranges of values"),
    "piecewise": Clue(-1.8, "its cases may rest on an order that the text leaves unsaid"),
    "mixed-reading": Clue(-2.5, "one of its letters was read in two ways"),
    "shapes-clash": Clue(-0.6, "it fails only on shapes, which were partly guessed"),
    "ambiguous-notation": Clue(-6.0, "its notation has no one meaning"),
    "other-arithmetic": Clue(-9.0, "the text works in another arithmetic"),
    "unread-words": Clue(-1.6, "the text says something of its symbols that was not understood"),
    "unsettled-symbols": Clue(-0.8, "earlier displays on its symbols could not be verified either"),
    "lapsed-fact": Clue(-0.4, "an earlier assumption on its symbols may still be meant"),
    "unapplied-equation": Clue(-0.8, "an earlier equation on its symbols was not applied"),
    "outside-fact": Clue(-0.6, "it is checked against a definition from outside its display"),
    "distant-fact": Clue(-0.9, "that definition is several displays back, and words may have replaced it"),
    "newer-twin": Clue(
        -2.5, "a name like the one in that definition has been defined since, and may be meant"
    ),
    "self-contained": Clue(0.5, "it is plain algebra or calculus, and needs no fact to be read"),
    "far-fact": Clue(-0.3, "it is checked against a fact from another section"),
    "confirmed-fact": Clue(0.3, "other steps were verified with the definitions that it is checked against"),
    "computes": Clue(0.7, "it works out a derivative, a sum or a mean of something that the text defines"),
    "doubtful-fact": Clue(-1.2, "it is checked against a line that was not verified itself"),
    "after-a-mistake": Clue(-1.5, "it follows a wrong line"),
    # The lines round it.
    "neighbours-agree": Clue(4.2, "the lines on either side of it agree with each other"),
    "verified-nearby": Clue(0.6, "other steps of the display are verified, so the notation was read rightly"),
    "failed-nearby": Clue(-0.2, "another step of the display fails too"),
    "close-copy": Clue(0.5, "all but a few of its symbols are copied from the line before"),
    "near-copy": Clue(0.7, "most of it is copied from the line before"),
    # The edit that mends it.
    "sign-slip": Clue(5.4, "one changed sign mends it"),
    "number-slip": Clue(4.8, "one changed factor or number mends it"),
    "script-slip": Clue(4.8, "one changed power or limit mends it"),
    "form-slip": Clue(4.8, "one changed operator, bracket, order or transpose mends it"),
    "letter-slip": Clue(4.3, "one changed letter or index mends it"),
    "term-slip": Clue(3.4, "one term more or less mends it"),
    "edit-moves-names": Clue(-1.0, "the edit adds or removes a name, as an unstated fact would"),
    "inner-term": Clue(0.6, "the term lies inside a bracket, a power or a fraction"),
    "mixed-up": Clue(0.6, "both letters belong in the step, so no fact is needed to bring one in"),
    "edit-has-letters": Clue(-0.5, "the factor holds a symbol, which an unstated fact may set to 1"),
    "edit-divides": Clue(-0.8, "the edit divides by a symbol, which can undo almost any substitution"),
    "edit-restores": Clue(0.7, "the edit puts back letters that the line before has"),
    "term-cannot-vanish": Clue(2.4, "the term is a number or is positive, so no unstated fact removes it"),
    "long-line": Clue(0.6, "the line is long, and all the rest of it is right"),
    "miscopied": Clue(-1.0, "the edit puts back what a line nearby has in the same place"),
    "two-edits": Clue(-0.8, "it takes a change in two places"),
    "long-edit": Clue(-1.8, "the edit is longer than a slip of the pen"),
    "earlier-line": Clue(-1.0, "the edit is in the line before, which was not verified"),
    "rescaled": Clue(-2.2, "a constant factor makes no difference where a derivative is set to zero"),
    "rare-letter": Clue(2.5, "the edit removes a letter that stands nowhere else"),
    "negated-whole": Clue(-2.5, "the edit negates a whole quantity, whose sign is a convention"),
    "could-be-a-fact": Clue(-2.6, "the edit is as easily a fact that the text leaves out"),
    "announced": Clue(-6.0, "the text says that it leaves out a term, absorbs a factor or converts a figure"),
    "respelling": Clue(-5.0, "the edit only changes one loose spelling of a name for another"),
    "untidy-edit": Clue(-1.8, "no author would write the mended line so"),
    "edits-tried": Clue(-0.12, "many edits were tried, and one may fit by chance"),
    # The type errors of written mathematics. They need no counterexample.
    "certain-defect": Clue(2.6, "it is ill-formed as it is written"),
    "strong-defect": Clue(1.6, "it is ill-formed, unless the notation is very unusual"),
    "likely-defect": Clue(-0.3, "it breaks a pattern that the notes keep elsewhere"),
    "possible-defect": Clue(-3.0, "it departs a little from the pattern of the notes"),
    "defect-mended": Clue(2.5, "one edit of that kind, or in that place, makes the step hold"),
    "defect-agrees": Clue(1.8, "it is also ill-formed, or breaks a pattern of the notes"),
}
PRIORS = {name: clue.prior for name, clue in CLUES.items()}
WEIGHTS: dict[str, float] = PRIORS | tomllib.loads((files(__package__) / "weights.toml").read_text("utf-8"))
# The suspicion from which a step is `wrong`. It is set by the precision of the alarms, on labelled notes.
WRONG_FROM = 0.6


def log_odds(clues: Clues, weights: Mapping[str, float] = WEIGHTS) -> float:
    return sum(weights[name] * strength for name, strength in clues.items())


def probability(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def odds_of(chance: float) -> float:
    return log(chance / (1 - chance))


def present(tests: Mapping[str, object]) -> Clues:
    return {name: 1.0 for name, holds in tests.items() if holds}
