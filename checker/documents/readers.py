"""The reader of each format."""

from pathlib import Path

from checker.documents.builder import Builder
from checker.documents.chapters import Chapters
from checker.documents.model import Source
from checker.documents.web_macros import learn_site_macros


def read_source(source: Source, format: str, builder: Builder, chapters: Chapters) -> tuple[Source, ...]:
    """Give `builder` all that a file holds, and return the texts that its formulas lie in."""
    # Each is imported when needed: compiling their patterns takes longer than reading a note.
    match format:
        case "notebook":
            from checker.documents.notebook import read_notebook

            return read_notebook(source.text, builder, chapters)
        case "latex":
            from checker.documents.latex import read_latex

            read_latex(source, builder, chapters)
        case "markdown":
            from checker.documents.markdown import read_markdown

            read_markdown(source, builder, chapters)
        case "rst":
            from checker.documents.rst import read_rst

            read_rst(source, builder, chapters)
        case _:
            from checker.documents.plain import read_plain

            read_plain(source, builder)
    return (source,)


def start_afresh(path: Path, format: str, builder: Builder) -> None:
    """Take what is in force at the top of a file that no other includes."""
    if format in ("markdown", "notebook", "rst"):
        learn_site_macros(path, builder)
