"""Keeping an author's text from acting on whatever shows it."""

import re

# Controls, lone surrogates, direction overrides, and the code points that XML forbids.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LAYOUT = re.compile(r"[ \t\r\n]+")


def visible(text: str) -> str:
    """Spell out each character that a terminal would obey or an XML parser refuse."""
    return _ACTIVE.sub(lambda found: f"<U+{ord(found[0]):04X}>", text)


def one_line(text: str) -> str:
    return _LAYOUT.sub(" ", visible(text))


def log_safe(line: str) -> str:
    """A CI runner obeys `::` at the start of a line, and `##[` or `##vso[` anywhere in it."""
    return re.sub(r"##(?=(vso)?\[)", "## ", re.sub(r"^(\s*)::", r"\1: :", line))
