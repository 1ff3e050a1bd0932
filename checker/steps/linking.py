"""The words between two equations of a display, and whether they make the second a claim or a remark."""

import re
from enum import Enum, auto


class Linking(Enum):
    # "where", "since": what follows informs the steps and is none of them.
    EXPLAINS = auto()
    # "and": what follows is of the same kind as what came before.
    ADDS = auto()
    # "so", "or": what follows is a claim.
    CONCLUDES = auto()
    UNKNOWN = auto()


_WORDS = {
    Linking.EXPLAINS: r"where|with|if|for|when|since|because|using|as|by|s\.t|subject|such|given|provided|"
    r"unless|note|recall|let|assum\w+|otherwise|else|onde|com|se|para|pois|donde|con|si|où|avec|pour|car|"
    r"wobei|mit|falls|wenn|für|где|если|при|для|여기서|단",
    Linking.CONCLUDES: r"or|so|hence|thus|therefore|then|gives?|giving|get|yields?|implies|i\.e|that is|"
    r"equivalently|ou|logo|portanto|então|entonces|luego|donc|soit|oder|also|или|откуда|따라서|즉",
    Linking.ADDS: r"and|while|whereas|but|e|y|et|und|и|그리고",
}
# Written with no spaces round them.
_CHARACTERS = {
    Linking.EXPLAINS: "其中|令|当|若|因为|ここで|ただし",
    Linking.CONCLUDES: "或|即|所以|因此|则|または|よって",
    Linking.ADDS: "且|和|かつ",
}
_PATTERNS = {
    kind: re.compile(rf"\b(?:{words})\b|{_CHARACTERS[kind]}", re.I) for kind, words in _WORDS.items()
}


def linking(text: str) -> Linking:
    if text.count("(") > text.count(")"):
        return Linking.EXPLAINS
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(text)), Linking.UNKNOWN)
