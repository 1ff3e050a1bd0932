"""The factors of a product, through its brackets."""

from checker.terms.term import Term


def factors_of(term: Term) -> list[Term]:
    return [factor for arg in term.args for factor in factors_of(arg)] if term.op == "mul" else [term]
