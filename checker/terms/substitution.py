"""Putting terms in place of symbols, in raw terms."""

from collections.abc import Mapping

from checker.terms.term import BINDERS, Term, make, offset_form, rewrite, shifted, symbol


def substitute(root: Term, values: Mapping[Term, Term], families: Mapping[str, Term] | None = None) -> Term:
    """Replace all the symbols at once. `families` also replaces the entries `x_i` of a name `x`."""
    values = {old: new for old, new in values.items() if old is not new}
    whole = families or {}
    names = {old.name for old in values} | set(whole)
    incoming = {name for new in (*values.values(), *whole.values()) for name in new.free}

    def rule(term: Term) -> Term | None:
        if names.isdisjoint(term.free):
            return term
        if term in values:
            return values[term]
        if term.op == "symbol":
            indices = [_tidy(substitute(index, values)) for index in term.args]
            if term.name not in whole or not indices:
                return term.with_args(indices)
            parent = whole[term.name]
            if parent.op == "symbol":
                return symbol(parent.name, *parent.args, *indices)
            if parent.op == "add" and all(part.op == "symbol" for part in parent.args):
                return parent.with_args(symbol(part.name, *part.args, *indices) for part in parent.args)
            return make("entry", parent, *indices)
        if term.op == "cell":
            return term.with_args([_tidy(substitute(index, values)) for index in term.args])
        if term.op in BINDERS and not term.args[0].args:
            variable, domain, *bodies = term.args
            inner = {old: new for old, new in values.items() if old is not variable}
            if variable.name in incoming:
                inner[variable] = variable = symbol(f"#{variable.name}")
            bodies = [substitute(body, inner, whole) for body in bodies]
            return term.with_args([variable, substitute(domain, values, whole), *bodies])
        if term.op == "derivative" and (new := values.get(term.args[0])) and new.op != "symbol":
            # Differentiate first, and only then move to the point.
            variable = term.args[0]
            others = {old: value for old, value in values.items() if old is not variable}
            return make("let", variable, new, substitute(term, others, whole))
        return None

    return rewrite(root, rule) if names else root


def rename(root: Term, names: Mapping[str, str]) -> Term:
    """Give symbols other names, whatever their subscripts."""

    def rule(term: Term) -> Term | None:
        if term.op == "symbol" and term.name in names:
            return symbol(names[term.name], *term.args)
        return None

    return rewrite(root, rule) if names else root


def _tidy(index: Term) -> Term:
    return shifted(*offset_form(index))
