"""Files to formulas and prose, with source spans."""

from pathlib import Path

from checker.documents import limits
from checker.documents.builder import Builder
from checker.documents.decoding import BYTE_ORDER_MARK, decode, read_bytes
from checker.documents.latex import read_latex
from checker.documents.markdown import read_markdown
from checker.documents.model import Document, DocumentError, Source
from checker.documents.notebook import notebook_file_position, read_notebook
from checker.documents.plain import read_plain
from checker.documents.rst import read_rst
from checker.options import Options

__all__ = ["SUFFIXES", "format_of", "notebook_file_position", "read_file", "read_text"]

# In lower case; a file's own may be in any.
SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".tex", ".latex", ".ltx", ".rnw"), "latex"),
    ".txt": "text",
    ".rst": "rst",
    ".ipynb": "notebook",
}
_READERS = {"markdown": read_markdown, "text": read_plain, "rst": read_rst}


def format_of(path: Path) -> str:
    """A file with an unknown extension is read as Markdown."""
    return SUFFIXES.get(path.suffix.lower(), "markdown")


def read_file(path: Path, options: Options) -> Document:
    return read_text(decode(read_bytes(path), options.encoding), format_of(path), options, path)


def read_text(text: str, format: str, options: Options, path: Path | None = None) -> Document:
    """Includes are followed only if `path` says where the text lies."""
    source, builder = Source(text.removeprefix(BYTE_ORDER_MARK)), Builder(options)
    if format == "notebook":
        return builder.finish(read_notebook(source.text, builder))
    if len(text) > limits.FILE_BYTES:
        raise DocumentError(f"the text is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB")
    if format == "latex":
        read_latex(source, builder, path, options.encoding)
    elif format in _READERS:
        _READERS[format](source, builder)
    else:
        known = ", ".join(sorted(set(SUFFIXES.values())))
        raise DocumentError(f"unknown format {format!r}; the formats are {known}")
    return builder.finish((source,))
