"""The commands of the physics, derivative, siunitx and beamer packages, spelled out in plain LaTeX.

They act like macros, but a document's own definition of one of these names comes first.
"""

import re
from collections.abc import Callable, Sequence

from checker.documents.tokens import Token, tokenize
from checker.syntax.arguments import Arguments, spelled
from checker.syntax.dirac import with_kets_named

# Pieces of LaTeX, and tokens of the author's. None leaves the command as it stands.
Spelling = list[str | Sequence[Token]] | None
Rule = Callable[[Arguments], Spelling]

_ROUND = {"(": ")", "[": "]"}
_NUMERAL = re.compile(r"([-+]?)([\d.,]*)(?:[eEdD]([-+]?\d+))?")
_PREFIXES = {"kilo": "k", "centi": "c", "milli": "m", "mega": "M", "giga": "G", "nano": "n", "micro": "u"}
_UNIT_NAMES = {"metre": "m", "meter": "m", "second": "s", "gram": "g", "kilogram": "kg", "per": "/"}
_UNIT_NAMES |= {"squared": "2", "cubed": "3", **_PREFIXES}


def _template(latex: str) -> Rule:
    """`#1` and so on are arguments in braces."""
    parts = re.split(r"#(\d)", latex)

    def rule(call: Arguments) -> Spelling:
        if parts[1:]:
            call.accept("*")
        given = [call.optional("{", "}") for _ in range(max(map(int, parts[1::2]), default=0))]
        if None in given:
            return None
        return [given[int(part) - 1] or "" if at % 2 else part for at, part in enumerate(parts)]

    return rule


def _items(tokens: Sequence[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text in "{([") - (token.text in "})]")
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return items


def _derivative(sign: str) -> Rule:
    def rule(call: Arguments) -> Spelling:
        call.accept("*")
        options = re.sub(r"\s|ord(?:er)?\s*=|[{}]", "", spelled(call.optional() or ()))
        groups: list[Sequence[Token]] = []
        while len(groups) < (3 if sign == "\\partial" else 2) and call.peek() == "{":
            groups.append(call.argument())
        if not groups or "=" in options:
            return None
        body, *rest = groups if groups[1:] else [(), *groups]
        variables = [item for group in rest for item in _items(group)]
        orders = [*filter(None, options.split(",")), *["1"] * len(variables)][: len(variables)]
        total = str(sum(map(int, orders))) if "".join(orders).isdecimal() else "+".join(orders)
        below: list[str | Sequence[Token]] = []
        for variable, order in zip(variables, orders, strict=True):
            below += [f"{sign} ", variable, "" if order == "1" else f"^{{{order}}}"]
        is_sum = any(token.text in "+-" for token in body)
        above = ["\\left(", body, "\\right)"] if is_sum else [body]
        return [f"\\frac{{{sign}", " " if total == "1" else f"^{{{total}}}", *above, "}{", *below, "}"]

    return rule


def _differential(call: Arguments) -> Spelling:
    """`\\dd[3]{x}`; a bare `\\dd` is only the letter."""
    order = call.optional() if re.match(r"\[\w\]\{", call.ahead()) else None
    return ["d^{", order, "}"] if order else ["d "]


def _two_groups(rule: Rule) -> Rule:
    """For a name that other notes use for a bare `d` or `\\partial`."""

    def guarded(call: Arguments) -> Spelling:
        start = call.at
        call.skip("*[")
        fits = call.optional("{", "}") is not None and call.peek() == "{"
        call.at = start
        return rule(call) if fits else None

    return guarded


def _evaluated(call: Arguments) -> Spelling:
    call.accept("*")
    if call.peek() not in ("{", *_ROUND):
        return None
    body = call.argument() if call.peek() == "{" else call.argument(call.peek(), "|")
    return ["\\left(", body, "\\right)|"]


def _matrix(call: Arguments) -> Spelling:
    call.accept("*")
    opener = call.peek()
    name = "vmatrix" if opener == "|" else "matrix"
    body = call.argument(opener, {**_ROUND, "|": "|"}.get(opener, "}"))
    return [f"\\begin{{{name}}}", body, f"\\end{{{name}}}"]


def _number(call: Arguments) -> Spelling:
    call.optional()
    given = call.argument()
    found = _NUMERAL.fullmatch(spelled(given).replace(" ", ""))
    if not found:
        return ["(", given, ")"]
    sign, digits, exponent = found.groups()
    digits = digits.replace(",", ".")
    if exponent is None:
        return [given if "," not in found[0] else sign + digits]
    return [f"({sign}{digits or 1} \\times 10^{{{int(exponent[:9])}}})"]


def _unit(call: Arguments) -> Spelling:
    call.optional()
    words = re.findall(r"\\[A-Za-z]+|[A-Za-z0-9/-]", spelled(call.argument()))
    name = "".join(_UNIT_NAMES.get(word[1:], word[1:]) if word[1:] else word for word in words)
    return ["\\%"] if name == "percent" else ["^\\circ"] if name == "degree" else [f"\\,\\mathrm{{{name}}}"]


def _measure(call: Arguments) -> Spelling:
    return [*(_number(call) or ()), *(_unit(call) or ())]


def _quantity(call: Arguments) -> Spelling:
    """Sized brackets in physics, and a number with its unit in siunitx."""
    if re.match(r"(?:\[[^][]*\])?\{[^{}]*\}\s?\{", call.ahead()):
        return _measure(call)
    return ["\\{", call.argument(), "\\}"] if call.peek() == "{" else []


def _inner_product(call: Arguments) -> Spelling:
    left, right = call.optional("{", "}"), call.optional("{", "}")
    return None if left is None else ["\\langle ", left, ",", right or left, "\\rangle "]


def _pair_of_states(latex: str) -> Rule:
    """Its second argument may be left out, if it repeats the first or the first has both."""
    opening, between, closing = latex.split("#")

    def rule(call: Arguments) -> Spelling:
        call.accept("*")
        left, right = call.optional("{", "}"), call.optional("{", "}")
        if left is None:
            return None
        return (
            [opening, left, closing]
            if right is None and _has_bar(left)
            else [opening, left, between, right or left, closing]
        )

    return rule


def _has_bar(tokens: Sequence[Token]) -> bool:
    return any(token.text in ("|", "\\vert", "\\mid") for token in tokens)


def _expectation_value(call: Arguments) -> Spelling:
    call.accept("*")
    body, state = call.optional("{", "}"), call.optional("{", "}")
    if body is None:
        return None
    return ["\\langle ", *([state, "|", body, "|", state] if state else [body]), "\\rangle "]


_TEMPLATES = {
    "ket Ket": r"|#1\rangle",
    "bra Bra": r"\langle#1|",
    "mel matrixel matrixelement": r"\langle#1|#2|#3\rangle",
    "pqty": r"\left(#1\right)",
    "bqty": r"\left[#1\right]",
    "Bqty": r"\left\{#1\right\}",
    "vqty abs absolutevalue": r"\left|#1\right|",
    "norm": r"\left\|#1\right\|",
    "floor": r"\lfloor#1\rfloor",
    "ceil": r"\lceil#1\rceil",
    "order": r"O(#1)",
    "comm commutator": r"((#1)(#2)-(#2)(#1))",
    "acomm anticommutator": r"((#1)(#2)+(#2)(#1))",
    "vb vectorbold": r"\mathbf{#1}",
    "va vectorarrow": r"\vec{#1}",
    "vu vectorunit": r"\hat{\mathbf{#1}}",
    "vdot dotproduct": r"\cdot",
    "cross crossproduct": r"\times",
    "grad gradient": r"\nabla",
    "laplacian": r"\Delta",
    "curl": r"\nabla\times",
    "divergence": r"\nabla\cdot",
    "flatfrac": r"\frac{#1}{#2}",
    "splitfrac splitdfrac": "#1 #2",
    "pmqty bmqty": r"\begin{matrix}#1\end{matrix}",
    "vmqty mdet": r"\begin{vmatrix}#1\end{vmatrix}",
    "qq qqtext": r"\quad\text{#1}\quad",
    "qc qcomma": r",\quad",
    **{f"q{word}": rf"\quad\text{{{word}}}\quad" for word in ("and", "or", "if", "for", "then", "since")},
    **{f"q{word}": rf"\quad\text{{{word}}}\quad" for word in ("otherwise", "using", "else")},
    "odif": "d#1",
    "pdif": r"\partial#1",
    "ang": r"#1^\circ",
    "degree": r"^\circ",
    "xlongequal": r"\overset{#1}{=}",
}
_RULES: dict[str, Rule] = {
    **{names: _template(latex) for names, latex in _TEMPLATES.items()},
    "dv derivative odv": _derivative("d"),
    "pdv partialderivative pderivative": _derivative("\\partial"),
    "od diff": _two_groups(_derivative("d")),
    "pd diffp": _two_groups(_derivative("\\partial")),
    "dd differential": _differential,
    "eval evaluated": _evaluated,
    "mqty matrixquantity smqty": _matrix,
    "ip innerproduct": _inner_product,
    "braket Braket": _pair_of_states(r"\langle#|#\rangle"),
    "ketbra dyad outerproduct": _pair_of_states(r"|#\rangle\langle#|"),
    "expval ev expectationvalue": _expectation_value,
    "qty quantity": _quantity,
    "num": _number,
    "si unit": _unit,
    "SI": _measure,
}
RULES = {f"\\{name}": rule for names, rule in _RULES.items() for name in names.split()}
# These choose what a slide shows, by the number of their choices.
_CHOICES = {"\\only": 1, "\\alt": 2, "\\temporal": 3}
_SPELLED_OUT = frozenset({*RULES, *_CHOICES})


def spelled_out(tokens: Sequence[Token], depth: int = 0) -> Sequence[Token]:
    """A command inside an argument is met on the next pass."""
    if depth > 20 or _SPELLED_OUT.isdisjoint([token.text for token in tokens]):
        return with_kets_named(tokens)
    call, out, changed = Arguments(tokens), list[Token](), False
    last_slide = _last_slide(tokens)
    while call.at < len(tokens):
        token = tokens[call.at]
        call.at = after = call.at + 1
        if token.text in _CHOICES:
            spelling = _shown(call, _CHOICES[token.text], last_slide)
        else:
            spelling = RULES[token.text](call) if token.text in RULES else None
        if spelling is None:
            call.at = after
            out.append(token)
            continue
        changed, end = True, max(token.end, tokens[call.at - 1].end)
        for piece in spelling:
            is_ours = isinstance(piece, str)
            written = tokenize(piece) if isinstance(piece, str) else piece
            out += [Token(new.text, token.start, end, True) for new in written] if is_ours else written
    return spelled_out(out, depth + 1) if changed else with_kets_named(out)


def _last_slide(tokens: Sequence[Token]) -> int:
    overlays = re.findall(r"\\[a-z]+<([^<>]*)>", "".join(token.text for token in tokens))
    return max(map(int, re.findall(r"\d{1,4}", " ".join(overlays))), default=1)


def _shown(call: Arguments, choices: int, slide: int) -> Spelling:
    """A formula that is built up over several slides is read as the last of them shows it."""
    overlay = call.overlay()
    options = [call.argument() for _ in range(choices)]
    spans = re.findall(r"(\d{0,4})(-?)(\d{0,4})", (overlay or call.overlay()).split("|")[0])
    ends = [int(high or slide) if dash else int(low) for low, dash, high in spans if low or dash]
    is_on = not ends or max(ends) >= slide
    if choices == 1:
        return ["{", options[0], "}"] if is_on else []
    return ["{", options[-2] if is_on else options[-1], "}"]
