"""Whether typesetting keeps every symbol, judged without the converter.

`python -m tests.reports.symbol_census FOLDER` tries every formula of the notes in a folder.
"""

import re
import sys
import unicodedata
from collections import Counter
from html import unescape
from pathlib import Path

from checker.documents import SUFFIXES, read_file
from checker.documents.model import Formula
from checker.options import Options
from checker.reports.typesetting import typeset
from checker.syntax.lexemes import spelled

_GLYPHS = r"""
cdot· times× div÷ pm± mp∓ ast* star⋆ circ∘ bullet∙ odot⊙ otimes⊗ oplus⊕ wedge∧ land∧ vee∨ lor∨ neg¬ cap∩ cup∪
le≤ leq≤ leqslant⩽ ge≥ geq≥ geqslant⩾ lt< gt> ll≪ gg≫ ne≠ neq≠ approx≈ sim∼ simeq≃ cong≅ equiv≡ propto∝ doteq≐
triangleq≜ coloneqq:= succeq⪰ preceq⪯ succ≻ prec≺ in∈ notin∉ ni∋ subset⊂ subseteq⊆ perp⊥ bot⊥ top⊤ intercal⊺
to→ rightarrow→ longrightarrow⟶ leftarrow← gets← leftrightarrow↔ mapsto↦ Rightarrow⇒ Longrightarrow⟹ implies⟹
Leftrightarrow⇔ Longleftrightarrow⟺ iff⟺ therefore∴ because∵ forall∀ exists∃ emptyset∅ varnothing∅ infty∞
sum∑ prod∏ int∫ iint∬ oint∮ bigcup⋃ bigcap⋂ partial∂ nabla∇ ellℓ hbarℏ Reℜ triangle△ dagger† prime' colon:
ldots... dots... cdots... dotsc... dotsb... vdots⋮ ddots⋱ langle⟨ rangle⟩ lbrace{ rbrace} backslash\ setminus\
mid| vert| lvert| rvert| Vert‖ lVert‖ rVert‖ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ textcopyright© iı
hatˆ widehatˆ bar¯ overline¯ underline_ tilde~ widetilde~ vec→ overrightarrow→ dot˙ ddot¨
underbrace⏟ overbrace⏞ sqrt√ frac⁄ dfrac⁄ tfrac⁄ cfrac⁄ over⁄ binom(⁄) dbinom(⁄) choose(⁄) eqref() ref()
"""
_PRINTS = {
    **dict(re.findall(r"([A-Za-z]+)(\S+)", _GLYPHS)),
    **{"not": "\u0338", "|": "‖", "E": "E", "underE": "E[]", "'": "\u0301"},
    **{sign: sign for sign in "{}%$#&_^"},
    **{
        word: word
        for word in re.findall(r"\w+", "log ln exp sin cos tan tanh max min sup inf lim arg det Pr")
    },
}
_SILENT = set(
    re.findall(
        r"\S+",
        r"""left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr limits nolimits quad qquad
        , ; : ! \ space newline nonumber notag displaystyle textstyle small scriptsize Large noindent
        hline mathbf mathrm mathcal mathbb mathds mathbbm mathsf mathit mathscr boldsymbol bm pmb bf rm
        text textrm textsf texttt textbf textit mbox url operatorname mathop mathrel overset underset
        stackrel substack boxed cancel phantom hphantom""",
    )
)
_UNPRINTED = re.compile(
    r"\\(?:label|tag|color|textcolor|[hvm]space|scaleobj)\*?\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\operatorname\s*\*"
    r"|\\begin\s*\{(?:array|alignat\*?|alignedat)\}\s*\{[^{}]*\}|(?<=\\\\)\s*\[-?[\d.]+\s*[a-z]{2}\]"
    r"|\\(?:left|right|[bB]igg?[lr]?)\s*\.|(?<=\{aligned\})\[[tbc]\]"
)
_FENCES = {"pmatrix": "()", "bmatrix": "[]", "Bmatrix": "{}", "vmatrix": "||", "cases": "{", "dcases": "{"}
# Forms of one symbol, and the characters that only give space.
_SAME = str.maketrans(
    {
        **dict(zip("−∗⋅′’∣∥⟂∖⧵\u0302˜\u20d7⌀", "-*·''|‖⊥\\\\ˆ~→∅", strict=True)),
        **{"⋯": "...", "^": "ˆ", "″": "''", "≔": ":="},
        **dict.fromkeys("\u2061\u2063\ufe00\ufe01"),
    }
)
_DRAWN = {"<mfrac": "⁄", "<msqrt": "√", "<mroot": "√", 'class="overline': "¯", 'class="underline': "_"}


def _count(text):
    return Counter("".join(unicodedata.normalize("NFKD", text.translate(_SAME)).translate(_SAME).split()))


def _greek(name):
    plain = name.removeprefix("var").replace("ambda", "amda")
    try:
        return unicodedata.lookup(f"GREEK {'SMALL' if plain.islower() else 'CAPITAL'} LETTER {plain.upper()}")
    except KeyError:
        return None


def written(latex):
    """The symbols that TeX prints. A command that is not in the tables is expected to be shown by name."""
    latex = re.sub(r"(\\left\s*)<|(\\right\s*)>", lambda found: "⟨" if found[1] else "⟩", latex)
    latex = re.sub(r"\\sqrt\[(.*?)\]", r"\\sqrt \1", latex)
    latex = re.sub(r"\\(?:eq)?ref\{.*?\}", lambda found: re.sub("[_^]", r"\\\g<0>", found[0]), latex)
    symbols = []
    for token in re.finditer(
        r"\\(begin|end)\s*\{(.*?)\}|\\([A-Za-z]+|.)|(.)", _UNPRINTED.sub("", latex), re.S
    ):
        edge, environment, command, character = token.groups()
        if edge:
            symbols.append(_FENCES.get(environment, "") if edge == "begin" else "")
        elif character:
            symbols.append("" if character in "{}^_&~$" else character)
        elif command not in _SILENT and not command.isspace():
            symbols.append(_PRINTS.get(command) or _greek(command) or token[0])
    return _count("".join(symbols).replace("ς", "σ"))


def shown(markup):
    drawn = "".join(sign * markup.count(start) for start, sign in _DRAWN.items())
    # Whether dots are raised depends on what follows them.
    text = unescape(re.sub("<[^>]*>", "", markup)).replace("\u00b7" * 3, "...")
    return _count(text.replace("ς", "σ") + drawn)


def difference(latex):
    """The symbols lost and the symbols gained, or None if the formula is shown as its source."""
    markup = typeset(latex)
    if markup.startswith("<code>"):
        return None
    wanted, found = written(latex), shown(markup)
    return "".join((wanted - found).elements()), "".join((found - wanted).elements())


def formulas(folder):
    notes = [path for path in sorted(Path(folder).rglob("*")) if path.suffix.lower() in SUFFIXES]
    blocks = (block for path in notes for block in read_file(path, Options()).blocks)
    return sorted({spelled(block.tokens()) for block in blocks if isinstance(block, Formula)})


if __name__ == "__main__":
    outcomes = Counter()
    for formula in formulas(sys.argv[1]):
        found = difference(formula)
        outcome = "shown as source" if found is None else "differs" if any(found) else "faithful"
        outcomes[outcome] += 1
        if outcome != "faithful":
            print(outcome, found or "", formula)
    print(dict(outcomes))
