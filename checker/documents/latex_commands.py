"""What the commands and environments of LaTeX's running text print."""

import re

from checker.documents.builder import PARAGRAPH
from checker.documents.includes import VERBATIM
from checker.documents.latex_delimiters import OPENS_DISPLAY

NOT_TEXT = re.compile(rf"{VERBATIM}|thebibliography|tikzcd|asy|sageblock|sagesilent|luacode\*?")
PICTURE = re.compile(r"tikzpicture|picture|pspicture|circuitikz")
# A picture that holds one of these is a frame round some text.
TEXT_IN_PICTURE = re.compile(rf"\\begin\s*\{{(?:minipage|varwidth)\}}|{OPENS_DISPLAY.pattern}")
# Commands and environments, with the number of their arguments that are not prose.
SETTINGS = {
    name: count
    for count, names in (
        (1, r"\label \cite \citep \citet \pageref \includegraphics \lstinputlisting \index"),
        (1, r"\vspace \hspace \color \textcolor \colorbox \scalebox \raisebox \parbox \cline \graphicspath"),
        (1, r"\bibliography \bibliographystyle \pagestyle \thispagestyle \tikzset \lstset \hypersetup"),
        (1, r"\newcounter minipage tabular longtable column multicols"),
        (1, r"\phantom \hphantom \vphantom \sout \xout \deleted \ce \si \unit \path \xymatrix"),
        (1, r"\ref \eqref \cref \Cref \autoref"),
        (2, r"\setlength \addtolength \resizebox \rule \fontsize"),
        (2, r"\multicolumn \multirow wrapfigure tabularx"),
        (3, r"\definecolor \addcontentsline"),
    )
    for name in names.split()
}
WORDS = {
    **dict.fromkeys(
        (r"\par", r"\medskip", r"\bigskip", r"\smallskip", r"\framebreak", r"\newpage"), PARAGRAPH
    ),
    **dict.fromkeys(("~", "&", "\\\\", "\\ ", "\\\n", "\\\r", r"\,", r"\;", r"\quad", r"\qquad"), " "),
    **dict.fromkeys((r"\newline", r"\xspace", r"\hfill"), " "),
    **dict.fromkeys((r"\dots", r"\ldots"), "..."),
    **dict.fromkeys((r"\noindent", r"\centering", r"\pause", r"\maketitle"), ""),
    **{"\\" + character: character for character in "%$&#_{}"},
    "^": "^",
}


def is_never_shown(overlay: str | None) -> bool:
    """Beamer has no slide 0."""
    return (
        overlay is not None
        and re.fullmatch(r"<\s*(?:all\s*:\s*)?0\s*(?:\|\s*\w+\s*:\s*0\s*)*>", overlay) is not None
    )
