"""Which runs of letters in a formula are words, and which texts are figures."""

import re

from checker.syntax import commands

PROSE_WORDS = re.compile(
    r"and|or|for|if|where|with|since|by|so|then|otherwise|when|as|thus|hence|else|gives|note|let|using|"
    r"because|therefore|implies|recall|para|onde|und|oder|mit|avec|donc",
    re.I,
)
ABBREVIATION = re.compile(r"s\.t\.|i\.e\.|e\.g\.")
FIGURE = re.compile(r"[-+]?(?:\\\$)?\d[\d,.]*(?<![,.])(?: ?\\%)?")
_BARE_WORD = re.compile("|".join(commands.BARE_WORDS))


def bare_word(letters: str, whole: bool) -> str | None:
    found = _BARE_WORD.match(letters)
    if found and found[0] == letters:
        return letters
    if whole and re.fullmatch(r"[A-Za-z][a-z]{3,}", letters) and re.search("[aeiou]", letters[1:]):
        return None if re.search("log|exp", letters) or "d" in letters[::2] else letters
    return found[0] if found and found[0] in ("log", "exp", "tr", "sin", "cos") else None
