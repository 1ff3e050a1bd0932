"""Files to formulas and prose, with source spans."""

import re
from pathlib import Path

from checker.documents.macros import Macros
from checker.documents.model import Block, Document, Formula, Prose, Source
from checker.options import Options


def read_file(path: Path, options: Options) -> Document:
    return read_text(path.read_text(encoding=options.encoding), "markdown", options)


def read_text(text: str, format: str, options: Options) -> Document:
    source, position = Source(text), 0
    blocks: list[Block] = []
    for found in re.finditer(r"(\$\$?)(.+?)\1", text, re.S):
        blocks.append(Prose(text[position : found.start()]))
        blocks.append(Formula(source, *found.span(2), found[1] == "$$", Macros()))
        position = found.end()
    return Document((source,), (*blocks, Prose(text[position:])))
