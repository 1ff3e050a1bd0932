"""Files to formulas and prose, with source spans."""

from contextlib import suppress
from pathlib import Path

from checker.documents import limits
from checker.documents.decoding import BYTE_ORDER_MARK, decode
from checker.documents.files import Files
from checker.documents.formats import SUFFIXES, format_of
from checker.documents.glancing import may_have_chapters
from checker.documents.model import Document, DocumentError, Source
from checker.documents.notebook_positions import notebook_file_position
from checker.options import Options

__all__ = ["SUFFIXES", "chapters_of", "format_of", "notebook_file_position", "read_file", "read_text"]


def read_file(path: Path, options: Options) -> Document:
    return read_text(decode(Files(options).read(path), options.encoding), format_of(path), options, path)


def read_text(text: str, format: str, options: Options, path: Path | None = None) -> Document:
    """Includes are followed, and a project is looked for, only if `path` says where the text lies."""
    # Imported when needed, so that a run served from the cache loads no reader.
    from checker.documents.builder import Builder
    from checker.documents.chapters import Chapters
    from checker.documents.projects import begin
    from checker.documents.readers import read_source

    if format not in SUFFIXES.values():
        known = ", ".join(sorted(set(SUFFIXES.values())))
        raise DocumentError(f"unknown format {format!r}; the formats are {known}")
    if len(text) > limits.FILE_BYTES and format != "notebook":
        raise DocumentError(f"the text is larger than the limit of {limits.FILE_BYTES // 1_000_000} MB")
    source, builder = Source(text.removeprefix(BYTE_ORDER_MARK)), Builder(options)
    chapters = Chapters(builder, path)
    if path:
        begin(path, source, format, builder, chapters)
    return builder.finish(read_source(source, format, builder, chapters))


def chapters_of(path: Path, options: Options) -> tuple[Path, list[Path]]:
    """The root of a file's project, and the files with formulas that the file includes, in order.

    One that cannot be read has none: checking it tells why.
    """
    with suppress(DocumentError):
        if may_have_chapters(path, options.confined_to):
            from checker.documents.projects import chapters_under

            return chapters_under(path, options)
    return path, []
