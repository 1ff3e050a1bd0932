"""What each LaTeX command is to the parser."""


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in table.items() for spelling in spellings.split()}


def _signatures(table: dict[str, str]) -> dict[str, str]:
    return {command: signature for signature, names in table.items() for command in _commands(names)}


# What Dirac's notation is spelled out with. No author can type them, and they share a letter with every ket.
BRA, KET = "\\ket**", "\\ket*"
LETTERS = {BRA, KET} | _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi "
    "pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi "
    "Sigma Upsilon Phi Psi Omega varSigma varPhi varGamma varLambda varTheta varOmega "
    "Re Im ell hbar infty partial nabla top intercal dagger emptyset varnothing imath jmath wp aleph "
    "varPi varPsi varXi varUpsilon"
)
IGNORED = _commands(
    "/ displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag "
    "small footnotesize scriptsize tiny normalsize large "
    "Large LARGE huge allowbreak relax strut mathstrut hfill noindent qedhere middle "
    "protect xspace hline centering it mit hdashline nobreak qed blacksquare checkmark Huge boldmath "
    "unboldmath smallskip medskip bigskip hfil displaylimits adjustlimits"
) | {" ", "$", "\\$"}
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
# Spaces of a given length.
SKIPS = _commands("hspace mspace kern mkern hskip mskip")
PHANTOMS = _commands("phantom hphantom")
# Dropped with their arguments, which `Arguments.skip` describes.
DROPPED = _signatures(
    {
        "*{": "vphantom vspace noalign cline footnote index tikzmark pagecolor",
        "<[{": "color",
        "[{{": "rule setlength addtolength",
        "{{{": "Rule Space",
        "L": "vskip raise lower arraycolsep",
        "[": "pause displaybreak MoveEqLeft footnotemark pagebreak nopagebreak",
    }
)
# These only change the look of their last argument. The others are dropped.
WRAPPERS = _signatures(
    {
        "": "boxed Aboxed fbox cancel bcancel xcancel mathop mathrel mathbin mathord mathpunct mathinner "
        "mathopen mathclose mathclap mathllap mathrlap clap llap rlap ensuremath lefteqn substack mathnormal "
        "shoveleft shoveright cramped vcenter",
        "<": "alert structure uncover visible invisible action",
        "*<": "onslide",
        "[": "smash bbox mathlarger mathsmaller smashoperator",
        "[[": "makebox mathmakebox framebox",
        "{": "cancelto scaleobj href class cssId style htmlClass htmlId htmlStyle tikzmarknode",
        "{[": "scalebox enclose",
        "{[[": "raisebox",
        "<[{": "textcolor mathcolor colorbox",
        "*{{": "resizebox fcolorbox multicolumn",
    }
)
# What these stand for is not computed.
UNREAD = {
    **dict.fromkeys(_commands("bra ket braket ketbra mel"), "bra-ket notation"),
    **dict.fromkeys(_commands("bigcup bigcap bigsqcup"), "a union or intersection of many sets"),
    **dict.fromkeys(_commands("bigvee bigwedge"), "a formula of logic"),
    **dict.fromkeys(_commands("oplus bigoplus"), "a direct sum"),
    **dict.fromkeys(_commands("oint oiint"), "an integral round a closed path"),
    **dict.fromkeys(_commands("prescript sideset"), "an index to the left of its symbol"),
    **dict.fromkeys(_commands("angle measuredangle"), "an angle"),
    **dict.fromkeys(_commands("liminf limsup"), "an upper or lower limit"),
    **dict.fromkeys(_commands("pmod pod mod"), "arithmetic modulo a number"),
    '"': "a string of characters",
}
TEXTS = _commands("text textrm mbox hbox textit textbf textsf texttt textnormal textup textsc emph")
UPRIGHT = _commands("mathrm operatorname operatornamewithlimits symup mathup mathsf mathit mathtt")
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
        **{
            f"\\{name}": f"\\{name}"
            for name in ("dot", "ddot", "dddot", "mathring", "acute", "grave", "check", "breve")
        },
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
    "arg Pr dim gcd ker deg"
)
OPTIMA = frozenset({"argmax", "argmin", "max", "min"})
# Each needs something after it.
OPERATOR_WORDS = frozenset({*(command[1:] for command in WORD_COMMANDS), *OPTIMA})
# Words that authors type without a backslash.
BARE_WORDS = (
    *("argmax", "argmin", "softmax", "sigmoid", "logit", "trace", "const", "tanh", "diag", "ReLU", "ELBO"),
    *(
        "sqrt",
        "tan",
        "log",
        "exp",
        "sin",
        "cos",
        "max",
        "min",
        "det",
        "Var",
        "var",
        "Cov",
        "cov",
        "Bias",
        "bias",
    ),
    *("MSE", "RSS", "SSE", "SSR", "SST", "TSS", "ESS", "NLL", "MLE", "MAP", "KL", "Pr", "Tr", "tr", "ln"),
)
# The names of functions in other languages.
FOREIGN_WORDS = _spellings(
    {"sin": "sen", "tan": "tg", "cot": "ctg cotg", "arctan": "arctg", "arcsin": "arcsen", "sinh": "senh"}
)
# Macros so widespread that they are read even when their definition is not to be found.
CUSTOMARY = {
    **{f"\\{word}": word for word in ("argmax", "argmin", "tr", "Tr", "trace", "diag", "sign", "sgn", "KL")},
    **{f"\\{word}": word for word in ("Var", "var", "Cov", "cov", "Corr", "softmax", "erf", "const", "sech")},
    **{f"\\{word}": word for word in FOREIGN_WORDS},
}
CUSTOMARY_LETTERS = {
    **{f"\\{name}": f"\\mathbb{{{name}}}" for name in "EPR"},
    **{"\\Exp": "\\mathbb{E}", "\\Prob": "\\mathbb{P}", "\\RR": "\\mathbb{R}", "\\EE": "\\mathbb{E}"},
    **{"\\ud": "d", "\\diff": "d", "\\T": "\\top", "\\eps": "\\epsilon"},
}
# Their first argument is a subscript, and their second stands in square brackets.
CUSTOMARY_OPERATORS = {"\\underE": "\\mathbb{E}"}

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
        "|->": r"\mapsto \longmapsto",
        "other": r"\ni \subset \subseteq \supset \supseteq \notin \succ \succeq \prec \preceq "
        r"\subsetneq \supsetneq \nsubseteq \succcurlyeq \preccurlyeq \lesssim \gtrsim \asymp "
        r"\nsim \nmid \nless \ngtr \nleq \ngeq \lessgtr \gtrless \leftrightarrow \longleftrightarrow",
    }
)
CONNECTIVES = _spellings(
    {
        "=>": r"\Rightarrow \implies \Longrightarrow \therefore",
        "<=>": r"\Leftrightarrow \iff \Longleftrightarrow",
        "->": r"\to \rightarrow \longrightarrow",
        "down": r"\downarrow \searrow",
        "up": r"\uparrow \nearrow",
        "remark": r"\because \forall \exists \Leftarrow \impliedby \Longleftarrow \nexists \lor \vee \land",
    }
)
OPERATORS = _spellings(
    {
        **{sign: sign for sign in "+-!"},
        "*": r"\cdot * \ast \cdotp \centerdot \bullet",
        "times": r"\times",
        "/": r"/ \div",
        "odot": r"\odot \circ",
        "otimes": r"\otimes",
        "+-": r"\pm",
        "-+": r"\mp",
        "cap": r"\cap \wedge",
        "cup": r"\cup",
        "%": r"\%",
        "mod": r"\bmod",
        "not": r"\neg \lnot",
        "mark": r"\star \setminus \backslash \triangle \bigtriangleup ? \#",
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
        ":": r"\colon \vcentcolon",
        "\\dagger": r"\dag",
        "\\Delta": r"\varDelta",
        "\\nabla": r"\triangledown \bigtriangledown",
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
# Each takes what is written above it, and before that in square brackets what is written below.
LONG_ARROWS = {"\\xrightarrow": "->", "\\xRightarrow": "=>", "\\xLeftrightarrow": "<=>"}
# These take an argument that only describes their columns.
WITH_COLUMNS = frozenset({"array", "alignat", "alignedat", "subarray", "IEEEeqnarray"})
