"""Which differences between two copies a slip of the pen could make."""

from collections.abc import Sequence

from checker.defects.glyphs import Glyph

_ATOMS = ("letter", "number")


def code_of(one: Sequence[Glyph], other: Sequence[Glyph]) -> str | None:
    """The finding code of writing one for the other, or None if no slip does that."""
    short, long = sorted((one, other), key=len)
    texts = [glyph.text for glyph in long]
    if not short:
        return _added(long, texts)
    if len(short) != len(long):
        return None
    if len(long) > 1:
        is_swap = (
            texts == [glyph.text for glyph in reversed(short)] and long[0].kind == long[-1].kind == "letter"
        )
        return "index" if is_swap and long[0].script else None
    a, b = short[0], long[0]
    if {a.text, b.text} == {"+", "-"}:
        return "sign"
    if a.kind in _ATOMS and b.kind in _ATOMS and a.script == b.script:
        if a.script:
            return "index" if a.script == "_" or a.kind == "letter" else "exponent"
        return None if a.kind != b.kind else "number" if a.kind == "number" else "symbol"
    return None


def _added(glyphs: Sequence[Glyph], texts: list[str]) -> str | None:
    kinds = [glyph.kind for glyph in glyphs]
    if texts == ["-"]:
        return "sign"
    if texts in (["+", "1"], ["-", "1"]):
        return "off-by-one"
    if texts == ["^", "-", "1"]:
        return "inverse"
    if texts == ["^", "T"]:
        return "transpose"
    if kinds[0] == "mark" and len(kinds) == 2 and kinds[1] in _ATOMS:
        return "index" if texts[0] == "_" else "exponent"
    if texts == ["\\sqrt"]:
        return "exponent"
    if texts == ["'"] or kinds == ["accent"]:
        return "symbol"
    if len(kinds) == 1 and kinds[0] in _ATOMS:
        return "index" if glyphs[0].script == "_" else "factor"
    return None


def difference(one: Sequence[str], other: Sequence[str]) -> tuple[int, int, int]:
    """Where two lists begin to differ, and where the difference ends in each."""
    shorter = min(len(one), len(other))
    start = next((at for at in range(shorter) if one[at] != other[at]), shorter)
    shared = next((at for at in range(shorter - start) if one[-1 - at] != other[-1 - at]), shorter - start)
    return start, len(one) - shared, len(other) - shared
