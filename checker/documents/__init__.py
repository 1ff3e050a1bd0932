"""Files to formulas and prose, with source spans."""

from pathlib import Path

from checker.documents import limits
from checker.documents.decoding import BYTE_ORDER_MARK, decode, read_bytes
from checker.documents.model import Document, DocumentError, Source
from checker.documents.notebook_positions import notebook_file_position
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


def format_of(path: Path) -> str:
    """A file with an unknown extension is read as Markdown."""
    return SUFFIXES.get(path.suffix.lower(), "markdown")


def read_file(path: Path, options: Options) -> Document:
    return read_text(decode(read_bytes(path), options.encoding), format_of(path), options, path)


def read_text(text: str, format: str, options: Options, path: Path | None = None) -> Document:
    """Includes are followed only if `path` says where the text lies."""
    # Imported when needed, as each reader is: compiling their patterns takes longer than reading a note.
    from checker.documents.builder import Builder

    source, builder = Source(text.removeprefix(BYTE_ORDER_MARK)), Builder(options)
    if len(text) > limits.FILE_BYTES and format != "notebook":
        raise DocumentError(f"the text is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB")
    if path and format in ("markdown", "notebook", "rst"):
        from checker.documents.web_macros import learn_site_macros

        learn_site_macros(path, builder)
    match format:
        case "notebook":
            from checker.documents.notebook import read_notebook

            return builder.finish(read_notebook(source.text, builder))
        case "latex":
            from checker.documents.latex import read_latex

            read_latex(source, builder, path, options.encoding)
        case "markdown":
            from checker.documents.markdown import read_markdown

            read_markdown(source, builder)
        case "rst":
            from checker.documents.rst import read_rst

            read_rst(source, builder)
        case "text":
            from checker.documents.plain import read_plain

            read_plain(source, builder)
        case _:
            known = ", ".join(sorted(set(SUFFIXES.values())))
            raise DocumentError(f"unknown format {format!r}; the formats are {known}")
    return builder.finish((source,))
