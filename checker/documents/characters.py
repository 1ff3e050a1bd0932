"""What a character outside ASCII stands for."""

import re
import unicodedata
from functools import lru_cache

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\ufe0e\ufe0f\ufeff"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀᵃᵇᶜᵈᵉʲᵏˡᵐᵖʳˢᵗˣʸ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ"
_WIDE_SPACES = "\u00a0\u2000-\u200a\u202f\u205f\u3000"
_BLANKS = f" \t{_WIDE_SPACES}{INVISIBLE}"
_ODD_BLANK = re.compile(f"[{_WIDE_SPACES}{INVISIBLE}]")
_BLANK_RUN = re.compile(f"[{_BLANKS}]+")

# Each entry is a character followed by its LaTeX.
_ENTRIES = r"""
α\alpha β\beta γ\gamma δ\delta ϵ\epsilon ε\varepsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
ϰ\varkappa λ\lambda μ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon
ϕ\phi φ\varphi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon
Φ\Phi Ψ\Psi Ω\Omega ΑA ΒB ΕE ΖZ ΗH ΙI ΚK ΜM ΝN ΟO ΡP ΤT ΧX ℓ\ell ℏ\hbar ℜ\Re ℑ\Im ℵ\aleph ℎh
−- –- —- ‐- ‑- ×\times ·\cdot ⋅\cdot ∙\cdot ・\cdot •\bullet ∗* ⋆\star ÷\div ∕/ ⁄/ ±\pm ∓\mp ∘\circ
⊙\odot ⊗\otimes ⊕\oplus ∧\wedge ∨\vee ¬\neg ∩\cap ∪\cup ∖\setminus √\sqrt †\dagger °^\circ
≤\leq ⩽\leq ≦\leq ≥\geq ⩾\geq ≧\geq ≠\neq ≈\approx ≃\simeq ≅\cong ≡\equiv ∼\sim ∝\propto ≪\ll ≫\gg
≜\triangleq ≔:= ≐\doteq ≺\prec ≻\succ ⪯\preceq ⪰\succeq ∈\in ∉\notin ∋\ni ⊂\subset ⊆\subseteq
⊃\supset ⊇\supseteq ⊥\perp ⟂\perp ⊤\top ⊺\top ∣\mid ∥\| ‖\| ∶: →\to ⟶\to ←\leftarrow ↔\leftrightarrow
↦\mapsto ⇒\Rightarrow ⟹\implies ⇐\Leftarrow ⇔\Leftrightarrow ⟺\iff ∴\therefore ∵\because
∑\sum ∏\prod ∫\int ∬\iint ∭\iiint ∮\oint ⋂\bigcap ⋃\bigcup ∂\partial ∇\nabla ∞\infty ∀\forall ∃\exists
∅\emptyset …\ldots ⋯\cdots ⋮\vdots ⋱\ddots ⟨\langle ⟩\rangle 〈\langle 〉\rangle ⌊\lfloor ⌋\rfloor
⌈\lceil ⌉\rceil ′' ″'' ‘' ’' 。. 、, 【[ 】] ｛\{ ｝\} ％\% △\triangle □\square ∎\square
"""
_LATEX = {entry[0]: entry[1:] for entry in _ENTRIES.split()}

# Words of a character's Unicode name; the first that matches decides.
_FONTS = {
    "DOUBLE-STRUCK": r"\mathbb",
    "SCRIPT": r"\mathcal",
    "FRAKTUR": r"\mathfrak",
    "BLACK-LETTER": r"\mathfrak",
    "BOLD ITALIC": r"\boldsymbol",
    "BOLD": r"\mathbf",
    "SANS-SERIF": r"\mathsf",
}


@lru_cache(maxsize=4096)
def latex_for(characters: str) -> str:
    """Translate one character, or a run of raised or lowered ones. An unknown character stays itself."""
    first = characters[0]
    if first in _LATEX:
        return _LATEX[first]
    plain = unicodedata.normalize("NFKC", characters)
    latex = "".join(_LATEX.get(character, character) for character in plain)
    if first in SUPERSCRIPTS or first in SUBSCRIPTS:
        return ("^" if first in SUPERSCRIPTS else "_") + "{" + latex + "}"
    kind, *parts = unicodedata.decomposition(first).split() or [""]
    if kind == "<fraction>":
        numerator, _, denominator = latex.partition("/")
        return rf"\frac{{{numerator}}}{{{denominator}}}"
    if kind == "<font>":
        # NFKC alone would merge the two forms of epsilon, theta and phi.
        latex = _LATEX.get(chr(int(parts[0], 16)), latex)
        words = f" {unicodedata.name(first)} "
        font = next((command for word, command in _FONTS.items() if f" {word} " in words), None)
        return f"{font}{{{latex}}}" if font else latex
    return latex if latex.isascii() else characters


def with_plain_spaces(text: str) -> str:
    """The text at the same length, with the blanks that would hide a heading or a fence made spaces."""
    return _BLANK_RUN.sub(_plain_run, text) if not text.isascii() and _ODD_BLANK.search(text) else text


def _plain_run(found: re.Match[str]) -> str:
    run, text = found[0], found.string
    if run.isascii():
        return run
    start, end = found.span()
    if end == len(text) or text[end] in "\r\n":
        is_space = True
    elif start == 0 or text[start - 1] in "\r\n":
        # Authors indent with odd blanks so that a paragraph is not taken for code.
        is_space = len(run) == 1 and text.startswith(("#", "```", "~~~"), end)
    else:
        is_space = bool(run.strip(INVISIBLE))  # A word may hold invisible characters.
    return " " * len(run) if is_space else run
