"""What the converter needs to be told about the commands that authors use."""

from checker.syntax.commands import CUSTOMARY, CUSTOMARY_LETTERS


def _names(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {f"\\{name}": usual for usual, names in table.items() for name in names.split()}


# They print nothing, or only move or colour what follows. Each is dropped with this many arguments.
DROPPED = {
    **dict.fromkeys(
        _names(
            "nonumber notag allowbreak nobreak displaybreak relax protect xspace pause noindent centering "
            "hfill qedhere strut tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge "
            "mathclap mathllap mathrlap clap llap rlap smash lefteqn ensuremath alert mathnormal vcenter "
            "shoveleft shoveright boldmath unboldmath mit em"
        ),
        0,
    ),
    **dict.fromkeys(
        _names(
            "label tag vspace color textcolor colorbox scaleobj scalebox raisebox href class style cssId "
            "htmlClass htmlId htmlStyle require"
        ),
        1,
    ),
    "\\fcolorbox": 2,
}
WITH_OPTION = _names("color textcolor colorbox smash displaybreak")
SPACES = _names("hspace mspace kern mkern hskip mskip")
REFERENCES = _names("ref eqref cref Cref autoref")
# The converter would expand these, and a few lines of them can fill the memory.
DEFINITIONS = _names("newcommand renewcommand providecommand def gdef edef xdef let DeclareMathOperator")
ROW_ENDS = _names("\\ newline cr")
SIZES = _names(" ".join(f"{size}{end}" for size in ("big", "Big", "bigg", "Bigg") for end in ("", *"lrm")))
BIG_OPERATORS = _names(
    "sum prod coprod int iint iiint oint bigcup bigcap bigoplus bigotimes bigodot bigvee bigwedge bigsqcup"
)
TEXTS = {
    **_spellings({r"\text": "text textrm textnormal textup textmd textsc mbox hbox intertext url"}),
    **_spellings({r"\textit": "textit textsl emph"}),
    **{name: name for name in _names("textbf textsf texttt fbox")},
}
# In text the converter knows these. Any other command there is set as mathematics.
IN_TEXT = _names("""% & _ # $ { } ' ` " ^ ~ = . c v u H ss ae oe o l""") | {"\\ "}
FONT_SWITCHES = _names("rm bf it sf tt sc sl")

SPELLINGS = {
    **{name: rf"\operatorname{{{word}}}" for name, word in CUSTOMARY.items()},
    **CUSTOMARY_LETTERS,
    **{f"\\arg{end}": rf"\operatorname*{{arg\,{end}}}" for end in ("max", "min")},
    **{f"\\up{name[1:]}": rf"\mathrm{{{name}}}" for name in _names("alpha beta gamma delta mu pi tau")},
    **_spellings(
        {
            r"\mathbb": "mathds mathbbm Bbb",
            r"\boldsymbol": "pmb bm mathbfit",
            r"\mathrm{d}": "dd ud diff",
            r"\ldots": "dotsc dotso mathellipsis",
            r"\cdots": "dotsb dotsm dotsi",
            r"\cdot": "centerdot",
            r"\frac": "nicefrac sfrac",
            r"\int": "intop smallint",
            r"\left": "mleft",
            r"\right": "mright",
            r"\propto": "varpropto",
            r"\setminus": "smallsetminus",
            r"\sim": "thicksim",
            r"\approx": "thickapprox",
            r"\mid": "given",
            r"\copyright": "textcopyright",
            r"\imath": "i",
            r"\coloneqq": "defeq",
            "\\mathrel{\u2aeb}": "Perp indep independent",
            r"\;": "enskip space",
        }
    ),
}
MACROS = {
    "norm": r"\left\| #1 \right\|",
    "abs": r"\left| #1 \right|",
    "underE": r"\mathop{\mathbb{E}}_{#1}\left[ #2 \right]",
    "cancelto": r"{\cancel{#2}}^{\,\nearrow #1}",
}

# The environment that the converter knows in place of each. The others are passed on as they are.
ENVIRONMENTS = {
    **dict.fromkeys(["align", "flalign", "alignat", "alignedat", "split", "IEEEeqnarray"], "aligned"),
    **dict.fromkeys(["equation", "displaymath", "gather", "multline", "multlined"], "gathered"),
    "eqnarray": "darray",
    "smallmatrix": "matrix",
}
WITH_COLUMNS = frozenset({"array", "darray", "subarray", "alignat", "alignedat", "IEEEeqnarray"})
