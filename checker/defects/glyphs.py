"""A side as it looks on the page: a flat list that two spellings of one formula share."""

from collections.abc import Sequence
from typing import NamedTuple

from checker.syntax import commands
from checker.syntax.lexemes import Lexeme

_UNSEEN = frozenset({"&", "\\\\", "\\null", "\\quad", "\\cdot", "\\times", "*"})
_LIKENESSES = {
    **{"[": "(", "]": ")", "\\mid": "|", "\\lvert": "|", "\\rvert": "|", "\\lVert": "\\|", "\\rVert": "\\|"},
    **{"\\top": "T", "\\intercal": "T", "\\varepsilon": "\\epsilon", "\\varphi": "\\phi", "\\ell": "l"},
    **{"\\prime": "'", "ln": "log", "\\ast": "*", ";": ","},
    **dict.fromkeys(commands.DOTS, "\\dots"),
    **{name: f"\\{kind}" for name, kind in commands.FRACTIONS.items()},
    **commands.ACCENTS,
}


class Glyph(NamedTuple):
    text: str
    start: int
    end: int
    expanded: bool
    # `_` or `^` inside a script.
    script: str = ""
    # letter, number, word, accent, mark (`_` or `^`), or empty.
    kind: str = ""


def glyphs_of(lexemes: Sequence[Lexeme]) -> list[Glyph]:
    """Braces and signs of multiplication go, a font joins its letter, and digits join their number."""
    glyphs: list[Glyph] = []
    # The script and the font inside each open brace.
    states = [("", "")]
    script = font = ""
    font_start: int | None = None
    # The script that the lexeme before stood in, and whether it was a digit.
    previous = ("", False)
    for lexeme in lexemes:
        text, start, end, expanded = lexeme[:4]
        if lexeme.kind == "label":
            continue
        in_script, in_font = script or states[-1][0], font or states[-1][1]
        if text in commands.FONTS:
            font, font_start = commands.FONTS[text], start
            continue
        script = font = ""
        if text == "{":
            states.append((in_script, in_font))
        elif text == "}":
            if states.pop()[1] if len(states) > 1 else False:
                glyphs[-1:] = [last._replace(end=max(end, last.end)) for last in glyphs[-1:]]
        elif text in ("_", "^"):
            glyphs.append(Glyph(text, start, end, expanded, in_script, "mark"))
            script = in_script or text
        elif text not in _UNSEEN or in_script and text == "*":
            text = _LIKENESSES.get(text, text)
            kind = _kind(text, lexeme)
            last = glyphs[-1] if glyphs else None
            if kind == "number" and last and previous == (in_script, True):
                glyphs[-1] = last._replace(text=last.text + text, end=end)
                continue
            if in_font and kind in ("letter", "number"):
                text, start, kind = f"{in_font}{{{text}}}", font_start or start, "letter"
            glyphs.append(Glyph(text, start, end, expanded, in_script, kind))
            font_start = None
        previous = (in_script, lexeme.text in "0123456789.")
    return glyphs


def _kind(text: str, lexeme: Lexeme) -> str:
    if lexeme.kind in ("word", "text"):
        return "word"
    if text.isdecimal() or text == ".":
        return "number"
    if lexeme.kind == "plain" and (text.isalpha() or text in commands.LETTERS):
        return "letter"
    return "accent" if text in commands.ACCENTS else ""
