"""What a sentence says that the notation means."""

import re

from checker.context.facts import Facts

_LOG = r"(?:log\w*|\\log)"
# The convention, its value, and the words that state it. Of two that match, the later counts.
_STATED = (
    ("log base", "e", rf"natural {_LOG}|{_LOG}.{{0,40}}\b(?:base[- ]e\b|are natural)"),
    ("log base", "2", rf"{_LOG}.{{0,40}}\bbase[- ](?:2|two)\b|base[- ](?:2|two) {_LOG}|binary {_LOG}"),
    ("log base", "10", rf"{_LOG}.{{0,40}}\bbase[- ](?:10|ten)\b|base[- ](?:10|ten) {_LOG}|common {_LOG}"),
    ("angles", "degrees", r"\bin degrees\b"),
    ("angles", "radians", r"\bin radians\b"),
    (
        "normal parameter",
        "deviation",
        r"(?:N|Normal)\W{0,8}\([^,]+, ?([^(),]+?)(?:\\right)?\).*standard deviation (?:of |is )?\1(?![\w^])"
        r"|second (?:parameter|argument).{0,50}standard deviation",
    ),
    (
        "normal parameter",
        "precision",
        r"(?:N|Normal)\W{0,8}\([^,]+, ?([^(),]+?)(?:\\right)?\).*precision (?:of |is )?\1(?![\w^])"
        r"|second (?:parameter|argument).{0,50}precision",
    ),
    ("normal parameter", "variance", r"second (?:parameter|argument) (?:\w+ ){1,5}variance"),
    ("exponential parameter", "rate", r"\bexp(?:onential|o)?\b.{0,60}\brate\b"),
    ("exponential parameter", "scale", r"\bexp(?:onential|o)?\b.{0,60}\bscale\b"),
    ("gamma parameter", "rate", r"(?<!\\)\bgam(?:ma)?\b.{0,80}\brate\b"),
    ("gamma parameter", "scale", r"(?<!\\)\bgam(?:ma)?\b.{0,80}(?<!inverse )\bscale\b"),
    ("geometric parameter", "trials", r"\bgeo(?:m|metric)?\b.{0,80}\b(?:trials|tosses|flips|attempts)\b"),
    ("geometric parameter", "failures", r"\bgeo(?:m|metric)?\b.{0,80}\bfailures\b"),
    ("matrix norm", "frobenius", r"frobenius norm"),
    ("matrix norm", "spectral", r"(?:spectral|operator|induced) (?:\S+ )?norm"),
    (
        "vector norm",
        "other",
        r"(?:\\cdot ?\\\S+ (?:be|is|denotes?)|we use) (?:any|an arbitrary|a general"
        r"|the (?:\S+_\{?(?:1|\\infty)\}?|max\w*|sup\w*))[- ]norm",
    ),
    ("vector norm", "Euclidean", r"euclidean norm"),
    ("inner product", "other", r"\b(?:any|arbitrary|general|weighted) inner product"),
    ("inner product", "complex", r"\bcomplex (?:inner[- ]product|hilbert) space"),
    ("inner product", "standard", r"\b(?:standard|euclidean|usual) inner product"),
    (
        "calculus",
        "stochastic",
        r"brownian motion|wiener process|\bit[oô]'?s? (?:calculus|integral|lemma|formula)",
    ),
    ("operations", "inexact", r"\b(?:in|with|using) (?:floating[- ]point arithmetic|integer division)"),
    ("dagger", "adjoint", r"\badjoint\b|conjugate[- ]transpose|hermitian conjugate"),
    ("dagger", "pseudoinverse", r"pseudo[- ]?inverse|penrose"),
    ("imaginary unit", "i", r"\bi ?(?:= ?\\sqrt ?\{? ?-|\^ ?\{?2\}? ?= ?-)1|\bi\b.{0,20}imaginary unit"),
    ("imaginary unit", "j", r"\bj ?(?:= ?\\sqrt ?\{? ?-|\^ ?\{?2\}? ?= ?-)1|\bj\b.{0,20}imaginary unit"),
    ("factors", "singular", r"\bSVD\b|singular[- ]value decomposition|奇异值分解"),
    (
        "imaginary unit",
        "i",
        r"(?<![\w\\])i\W* (?:is|be|denotes?|for) the imaginary unit|imaginary unit \W*i\b",
    ),
    (
        "imaginary unit",
        "j",
        r"(?<![\w\\])j\W* (?:is|be|denotes?|for) the imaginary unit|imaginary unit \W*j\b",
    ),
    ("sums", "implied", r"einstein(?:'s)? (?:summation|notation|convention)|summation convention"),
    ("limit", "0", r"\\(?:to|rightarrow|downarrow) ?0(?![.\d])|\bfor small\b"),
    ("limit", "infinity", r"\\(?:to|rightarrow) ?\+?\\infty|\bfor large\b"),
    # Numbers that do not add and multiply as the reals do.
    (
        "arithmetic",
        "other",
        r"\bmodul(?:o|ar arith)|\\[pb]?mod\b|characteristic (?:two|2|p)\b|\bin (?:binary|octal|hex\w*|base)\b"
        r"|\bboolean (?:algebra|ring|arith)|finite field|\bGF\(|\\mathbb ?\{?[FZ]\}?(?:_\{?[\dpnqm]|/)"
        r"|\bquaternion|\btropical|\bsemiring|\bxor\b|floating[- ]point|\bordinals?\b|integer division"
        r"|\b(?:min|max)terms?\b|logic (?:gate|circuit)|regular expression|hour clock|two's complement"
        r"|\bideals\b|homogeneous coordinates|sums? of (?:sub|vector )spaces",
    ),
)
_PATTERNS = [(name, value, re.compile(pattern, re.I)) for name, value, pattern in _STATED]


def stated_conventions(sentence: str) -> dict[str, str]:
    """The sentence has its formulas written out."""
    stated = {name: value for name, value, pattern in _PATTERNS if pattern.search(sentence)}
    if "log base" in stated and re.search(r"\\(?:lg|ln|log_)", sentence) and "\\log " not in f"{sentence} ":
        # It explains another spelling, and says nothing of a plain `\log`.
        base = stated.pop("log base")
        stated |= {"lg base": base} if "\\lg" in sentence else {}
    return stated


def learn_conventions(sentence: str, facts: Facts) -> None:
    facts.conventions |= stated_conventions(sentence)
