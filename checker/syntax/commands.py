"""What each LaTeX command is to the parser."""


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


LETTERS = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega varSigma varPhi varGamma varLambda varTheta varOmega varDelta "
    "Re ell hbar infty partial nabla top intercal dagger emptyset varnothing"
)
IGNORED = _commands(
    "/ displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "small footnotesize scriptsize tiny normalsize large "
    "Large LARGE huge allowbreak relax strut mathstrut displaybreak hfill noindent qedhere middle pause "
    "protect xspace hline centering it mit"
) | {" ", "$"}
# Small spaces, in eighteenths of a quad. A run of them as wide as `WIDE_SPACE` is a gap.
SPACES = {
    **dict.fromkeys(_commands(", thinspace"), 3),
    **dict.fromkeys(_commands(": > medspace"), 4),
    **dict.fromkeys(_commands("; thickspace"), 5),
    **dict.fromkeys(_commands("space nobreakspace") | {"~", "\\ ", "\\\n", "\\\r"}, 6),
    **dict.fromkeys(_commands("enspace enskip"), 9),
    **dict.fromkeys(_commands("! negthinspace negmedspace negthickspace"), -3),
}
WIDE_SPACE = 15
SIZES = _commands(" ".join(f"{size}{end}" for size in ("big", "Big", "bigg", "Bigg") for end in ("", *"lrm")))
GAPS = _commands("quad qquad")
# Dropped, with this many arguments.
DROPPED = {
    **dict.fromkeys(_commands("phantom hphantom vphantom vspace color mspace kern hskip"), 1),
    **dict.fromkeys(_commands("textcolor colorbox scaleobj scalebox raisebox href class cssId htmlClass"), 1),
    **dict.fromkeys(_commands("boxed cancel bcancel xcancel smash mathop mathrel mathbin mathord"), 0),
    **dict.fromkeys(_commands("mathclap mathllap mathrlap ensuremath lefteqn substack alert mathnormal"), 0),
}
TEXTS = _commands(
    "text textrm mbox hbox textit textbf textsf texttt textnormal textup textsc emph intertext shortintertext"
)
UPRIGHT = _commands("mathrm operatorname mathsf mathit mathtt")
FONTS = _spellings(
    {
        "\\mathbf": r"\mathbf \bm \boldsymbol \vec \pmb \bold \mathbfit \symbf \overrightarrow \underline",
        "\\mathcal": r"\mathcal \mathscr",
        "\\mathbb": r"\mathbb \mathds \mathbbm \Bbb",
        "\\mathfrak": r"\mathfrak",
    }
)
FONT_SWITCHES = {"\\bf": "\\mathbf", "\\cal": "\\mathcal", "\\rm": "\\mathrm", "\\sf": "\\mathrm"}
ACCENTS = _spellings(
    {
        "\\hat": r"\hat \widehat",
        "\\bar": r"\bar \overline",
        "\\tilde": r"\tilde \widetilde",
        **{f"\\{name}": f"\\{name}" for name in ("dot", "ddot", "check", "breve")},
    }
)
FRACTIONS = _spellings(
    {"frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", "binom": r"\binom \dbinom \tbinom"}
)
INFIX_FRACTIONS = {"\\over": "frac", "\\choose": "binom"}
BIG_OPERATORS = _spellings(
    {
        "sum": r"\sum",
        "product": r"\prod",
        "integral": r"\int \iint \iiint \intop",
    }
)
WORD_COMMANDS = _commands(
    "log ln lg exp sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan det max min sup inf lim "
    "arg Pr dim"
)
# Words that authors type without a backslash.
BARE_WORDS = (
    *("argmax", "argmin", "softmax", "sigmoid", "logit", "trace", "const", "tanh", "diag", "ReLU", "ELBO"),
    *("log", "exp", "sin", "cos", "max", "min", "det", "Var", "var", "Cov", "cov", "Bias", "bias"),
    *("MSE", "RSS", "SSE", "SSR", "SST", "TSS", "ESS", "NLL", "MLE", "MAP", "KL", "Pr", "Tr", "tr", "ln"),
)
# Macros so widespread that they are read even when their definition is not to be found.
CUSTOMARY = {
    **{f"\\{word}": word for word in ("argmax", "argmin", "tr", "Tr", "trace", "diag", "sign", "sgn", "KL")},
    **{f"\\{word}": word for word in ("Var", "var", "Cov", "cov", "Corr", "softmax", "erf", "const", "sech")},
}
CUSTOMARY_LETTERS = {
    **{f"\\{name}": f"\\mathbb{{{name}}}" for name in "EPR"},
    **{"\\Exp": "\\mathbb{E}", "\\Prob": "\\mathbb{P}", "\\RR": "\\mathbb{R}", "\\EE": "\\mathbb{E}"},
    **{"\\ud": "d", "\\dd": "d", "\\diff": "d", "\\T": "\\top", "\\eps": "\\epsilon"},
}
# Their first argument is a subscript, and their second stands in square brackets.
CUSTOMARY_OPERATORS = {"\\underE": "\\mathbb{E}"}
CUSTOMARY_BRACKETS = {"\\norm": "\\|", "\\abs": "|"}

RELATIONS = _spellings(
    {
        "=": "=",
        ":=": r"\triangleq \coloneqq \equiv \doteq \defeq \coloneq",
        "=:": r"\eqqcolon",
        "approx": r"\approx \simeq \cong \fallingdotseq \approxeq",
        "propto": r"\propto \varpropto",
        "<=": r"\le \leq \leqslant \leqq",
        ">=": r"\ge \geq \geqslant \geqq",
        "<": r"< \lt \ll",
        ">": r"> \gt \gg",
        "!=": r"\ne \neq",
        "sim": r"\sim",
        "in": r"\in",
        "<-": r"\leftarrow \gets \longleftarrow",
        "perp": r"\perp \bot \independent \indep \Perp",
        "other": r"\ni \subset \subseteq \supset \supseteq \notin \succ \succeq \prec \preceq \mapsto",
    }
)
CONNECTIVES = _spellings(
    {
        "=>": r"\Rightarrow \implies \Longrightarrow \therefore",
        "<=>": r"\Leftrightarrow \iff \Longleftrightarrow",
        "->": r"\to \rightarrow \longrightarrow",
        "remark": r"\because \forall \exists \Leftarrow \impliedby \lor \vee \land",
    }
)
OPERATORS = _spellings(
    {
        **{sign: sign for sign in "+-!"},
        "*": r"\cdot * \ast \cdotp \centerdot",
        "times": r"\times",
        "/": r"/ \div",
        "odot": r"\odot \circ",
        "otimes": r"\otimes",
        "+-": r"\pm",
        "-+": r"\mp",
        "cap": r"\cap \wedge",
        "cup": r"\cup",
        "%": r"\%",
        "mark": r"\bullet \star \setminus \backslash \neg \triangle \bigtriangleup ? \#",
    }
)
DOTS = _commands("dots ldots cdots vdots ddots dotsb dotsc dotsm dotsi")
ALIASES = _spellings(
    {
        "|": r"\vert",
        "\\|": r"\Vert \parallel",
        "\\{": r"\lbrace",
        "\\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "\\\\": r"\newline \cr",
        "\\mid": r"\given",
        ":": r"\colon",
    }
)
BRACKETS = {
    "(": ")",
    "[": "]",
    "\\{": "\\}",
    "\\langle": "\\rangle",
    "\\lfloor": "\\rfloor",
    "\\lceil": "\\rceil",
}
CLOSERS = frozenset(BRACKETS.values())
# Each bar as (kind, whether it can open, whether it can close).
BARS = {
    "|": ("|", True, True),
    "\\lvert": ("|", True, False),
    "\\rvert": ("|", False, True),
    "\\mid": ("|", False, False),
    "\\|": ("\\|", True, True),
    "\\lVert": ("\\|", True, False),
    "\\rVert": ("\\|", False, True),
}
MATRICES = {
    "matrix": "",
    "smallmatrix": "",
    "array": "",
    "pmatrix": "",
    "bmatrix": "",
    "Bmatrix": "",
    "vmatrix": "|",
}
CASES = frozenset({"cases", "dcases", "rcases"})
# These take an argument that only describes their columns.
WITH_COLUMNS = frozenset({"array", "alignat", "alignedat", "subarray", "IEEEeqnarray"})
