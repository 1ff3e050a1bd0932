"""Which reader a file gets."""

from pathlib import Path

# In lower case; a file's own may be in any.
SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".tex", ".latex", ".ltx", ".rnw"), "latex"),
    ".txt": "text",
    ".rst": "rst",
    ".ipynb": "notebook",
}


def format_of(path: Path) -> str:
    """A file with an unknown extension is read as Markdown."""
    return SUFFIXES.get(path.suffix.lower(), "markdown")
