"""Names are canonical LaTeX, such as `\\hat{\\mathbf{x}}'`. A family indexed above ends in `^`."""

import re
from functools import lru_cache

# In the name of a random variable less its mean, whose moments are known.
NOISE_MARK = "°"
_CORE = re.compile(r"(?:\\[A-Za-z]+\{)*(\\?[A-Za-z0-9]+|.)")
_ESTIMATE = re.compile(r"\\hat\{(.*)\}(.*)|(.*?)[_^]\{(?:\*|MAP|MLE?|OLS|LS|opt|ridge|max|min)\}(.*)", re.I)


@lru_cache(maxsize=4096)
def letter(name: str) -> str:
    """The letter or word under all fonts, accents and labels."""
    found = _CORE.match(name)
    return found[1].replace("\\var", "\\") if found else name


def is_bold(name: str) -> bool:
    return "\\mathbf{" in name


@lru_cache(maxsize=4096)
def is_capital(name: str) -> bool:
    core = letter(name)
    return core.lstrip("\\")[:1].isupper() and (len(core) == 1 or core.startswith("\\"))


def is_word(name: str) -> bool:
    return len(letter(name)) > 1 and not letter(name).startswith("\\")


@lru_cache(maxsize=4096)
def unbolded(name: str) -> str:
    return re.sub(r"\\math(?:bf|bb)\{([^{}]*)\}", r"\1", name).replace("\\var", "\\")


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """What a matrix, its rows and its entries have in common: `x` for `\\mathbf{X}` and `x^`."""
    return unbolded(name).rstrip("^").lower()


@lru_cache(maxsize=4096)
def cell_name(name: str) -> str:
    """The name of the random variable that takes this value."""
    return f"~{stem(name.lstrip('#'))}"


@lru_cache(maxsize=4096)
def estimated(name: str) -> str | None:
    """The unknown that a name such as `\\hat{w}` or `w^{*}` solves for."""
    found = _ESTIMATE.fullmatch(name)
    if not found:
        return None
    inner = "".join(part for part in found.groups() if part)
    return estimated(inner) or inner


def is_internal(name: str) -> bool:
    """Sizes and dummies that the checker made up."""
    return name.startswith("#")
