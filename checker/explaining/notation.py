"""A term, raw or typed, as plain text in which brackets leave nothing to precedence."""

import re
from collections.abc import Callable

from checker.operators import OPERATORS
from checker.terms.term import Term

_INFIX = {"div": " / ", "power": "^", "or": " or "}
_CONSTANTS = {"pi": "pi", "infinity": "infinity", "constant": "const", "nothing": "anything"}
# The weights of the sum that stands for an integral that need not be computed.
MEASURE = "#measure"
_DOMAINS = ("range", "values", "points")
_BINDER_NAMES = {"maximum": "max", "minimum": "min", "each": "list"}
_FUNCTION_NAMES = {"remainder": "O"}
_COMPOUND = [name for name, entry in OPERATORS.items() if entry.text[0] == "{" and entry.text[-1] != "]"]


def shown_name(name: str) -> str:
    """Without the marks that tell the kinds of name apart."""
    if size := re.fullmatch(r"#size(\d+)", name):
        return f"size{int(size[1]) + 1}"
    return name.lstrip("#~?").rstrip("_^") or "t"


def bracketed(term: Term) -> str:
    """All but the outermost brackets."""
    if term.op in _CONSTANTS:
        return _CONSTANTS[term.op]
    if term.op in OPERATORS:
        return _registered(term)
    if term.op in _FORMATS:
        return _FORMATS[term.op](term)
    if term.op in _INFIX:
        return _INFIX[term.op].join(map(_operand, term.args))
    return _applied(_FUNCTION_NAMES.get(term.op, term.op), *term.args)


def _operand(term: Term) -> str:
    if term.op in ("named", "density"):
        return _operand(term.args[term.op == "density"])
    is_compound = term.op in (*_INFIX, "add", "mul", "neg", "compare", "and", *_COMPOUND)
    is_signed = term.op == "number" and not term.name.replace(".", "").isdigit()
    return f"({bracketed(term)})" if is_compound or is_signed else bracketed(term)


def _registered(term: Term) -> str:
    text = OPERATORS[term.op].text
    operands = [_operand(arg) for arg in term.args] if "{0}" in text or "{sum}" in text else []
    lists = {"all": term.args, "rest": term.args[1:]}
    listed = {field: _listed(*args) for field, args in lists.items() if f"{{{field}}}" in text}
    return text.format(*operands, sum=" + ".join(operands), name=term.name, **listed)


def _listed(*terms: Term) -> str:
    return ", ".join(map(bracketed, terms))


def _applied(name: str, *args: Term) -> str:
    return f"{name}({_listed(*args)})"


def _subscripted(name: str, *indices: Term) -> str:
    return f"{name}[{_listed(*indices)}]" if indices else name


def _add(term: Term) -> str:
    def signed(part: Term) -> str:
        if part.op == "number" and part.name.startswith("-"):
            return f" - {part.name[1:]}"
        return f" - {_operand(part.args[0])}" if part.op == "neg" else f" + {_operand(part)}"

    return _operand(term.args[0]) + "".join(map(signed, term.args[1:]))


def _product(term: Term) -> str:
    return " * ".join(bracketed(part) if part.op == "transpose" else _operand(part) for part in term.args)


def _call(name: str, args: tuple[Term, ...]) -> str:
    """A function's name ends in one `_` for each of its subscripts."""
    count = len(name) - len(name.rstrip("_"))
    return _applied(_subscripted(shown_name(name), *args[:count]), *args[count:])


def _binder(term: Term) -> str:
    variable, domain, body = term.args[:3]
    span = "" if domain.op in ("nothing", "points") else f" in {bracketed(domain)}"
    return f"{_BINDER_NAMES.get(term.op, term.op)}({bracketed(body)}, over {bracketed(variable)}{span})"


def _at_point(word: str, sign: str) -> Callable[[Term], str]:
    def text(term: Term) -> str:
        variable, point, body = map(bracketed, term.args)
        return f"{word}({body}, {sign.format(variable, point)}{term.name})"

    return text


def _takes(term: Term) -> str:
    variable, value = map(bracketed, term.args)
    return value if variable.lower() == value.lower() else f"{variable} = {value}"


def _conditioned(subject: str, given: Term, *parameters: Term) -> str:
    text = f"{subject} | {_listed(*given.args)}" if given.args else subject
    return f"{text}; {_listed(*parameters)}" if parameters else text


def _cases(term: Term) -> str:
    pairs = zip(term.args[::2], term.args[1::2], strict=True)
    return f"cases({'; '.join(f'{bracketed(value)} if {bracketed(test)}' for value, test in pairs)})"


_FORMATS: dict[str, Callable[[Term], str]] = {
    "number": lambda t: t.name,
    **dict.fromkeys(("symbol", "variable"), lambda t: _subscripted(shown_name(t.name), *t.indices)),
    "cell": lambda t: _subscripted(shown_name(t.name), *(i for i in t.args if i.op not in _DOMAINS)),
    "pick": lambda t: _subscripted(shown_name(t.name), *t.args[1:]),
    **dict.fromkeys(("named", "outcome"), lambda t: bracketed(t.args[0])),
    "density": lambda t: bracketed(t.args[1]),
    "call": lambda t: _call(t.name, t.args),
    "function": lambda t: _call(t.name, t.args[2:3] if t.name == MEASURE else t.args[2:]),
    "apply": lambda t: _applied(t.name, *t.args),
    "add": _add,
    "mul": _product,
    "neg": lambda t: f"-{_operand(t.args[0])}",
    "derivative": lambda t: f"derivative({bracketed(t.args[1])}, by {bracketed(t.args[0])})",
    **dict.fromkeys(("sum", "product", "mean", "integral", "each"), _binder),
    **dict.fromkeys(("maximum", "minimum", "argmax", "argmin"), _binder),
    "limit": _at_point("limit", "as {} -> {}"),
    "let": _at_point("value", "at {} = {}"),
    "slope": _at_point("derivative", "by {0} at {0} = {1}"),
    "range": lambda t: "..".join(map(_operand, t.args)),
    "interval": lambda t: f"[{_listed(*t.args)}]",
    "values": lambda t: f"{{{_listed(*t.args)}}}",
    "compare": lambda t: f" {t.name} ".join(map(_operand, t.args)),
    "and": lambda t: " and ".join(map(bracketed, t.args)) or "true",
    "member": lambda t: f"({_operand(t.args[0])} {_subscripted(shown_name(t.name), *t.args[1:])})",
    "takes": _takes,
    "cases": _cases,
    "probability": lambda t: f"{t.name}({_conditioned(_listed(*t.args[0].args), *t.args[1:])})",
    "expect": lambda t: f"E[{_conditioned(bracketed(t.args[0]), t.args[1])}]",
}
