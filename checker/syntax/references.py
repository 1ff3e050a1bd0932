"""The equations that a reason cites, and the numbers that authors type beside their own."""

import re

COMMANDS = frozenset(f"\\{name}" for name in "eqref ref cref Cref autoref vref labelcref".split())  # noqa: SIM905
_NUMBER = r"(?:[A-Z]\.)?\d{1,3}(?:[.-]\d{1,3})*[a-z]?'*"
_MARK = rf"{_NUMBER}|\*+"
_CITATION = re.compile(
    "|".join(
        [
            rf"(?:{'|'.join(map(re.escape, sorted(COMMANDS)))})\*?\s*\{{(?P<labels>[^{{}}]*)\}}",
            r"\\@ref\((?P<bookdown>[^()]*)\)",
            r"(?:\{|:)(?:eq|eqref|ref|numref)[}:]`(?P<role>[^`]*)`",
            r"@(?P<quarto>eq-[\w-]*\w)",
            # Not the 0 of `f(0)`.
            rf"(?<![A-Za-z0-9'_^])\((?P<numbers>(?:{_MARK})(?:\s*,\s*(?:{_MARK}))*)\)",
            rf"\b(?:[Ee]qn?s?|[Ee]quations?)\.?[\s~]*\(?(?P<named>{_NUMBER})",
        ]
    )
)
_TYPED_NUMBER = re.compile(rf"(?:[Ee]qn?\.?|式)?\s*\(\s*(?:[Ee]qn?\.?|式)?\s*({_MARK}|[ivx]{{1,4}})\s*\)")


def cited(latex: str) -> tuple[str, ...]:
    """Each label or number, in order and once."""
    targets = (
        target.strip()
        for found in _CITATION.finditer(latex)
        for target in found[found.lastindex or 0].split(",")
    )
    return tuple(dict.fromkeys(filter(None, targets)))


def typed_number(text: str) -> str | None:
    """The 3 of a text that is "(3)" and nothing else."""
    found = _TYPED_NUMBER.fullmatch(text.strip())
    return found[1] if found else None
