"""The settings that can change what a check finds."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Options:
    # Skip the proofs that turn `tested` into `proved`.
    quick: bool = False
    encoding: str = "utf-8"
    # LaTeX definitions, such as `\newcommand{\R}{\mathbb{R}}`, in force from the top of the document.
    macros: tuple[str, ...] = ()
    # Declarations, such as `A = A^T`, that hold in the whole document.
    facts: tuple[str, ...] = ()
    # A folder outside which nothing is read, whatever a note includes or links to.
    confined_to: str | None = None
    # The root file of the project that the document is a chapter of. Otherwise it is looked for.
    root: str | None = None
