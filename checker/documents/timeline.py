"""The blocks of a document in order, with those of the files that it includes gathered into pieces."""

from collections.abc import Hashable, Iterator

from checker.documents import limits
from checker.documents.model import (
    Block,
    Closing,
    Declaration,
    Document,
    Formula,
    Included,
    Opening,
    Prose,
    Source,
)

# Each piece by its content, so that what is worked out about one holds wherever it is met again.
_PIECES: dict[Hashable, Included] = {}


class Timeline:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        # The included file that is being read, and where its blocks start.
        self._included: Source | None = None
        self._start = 0

    def take_last_words(self) -> str:
        """Remove the prose that the file being read has just given, if that is its last block."""
        last = self.blocks[-1] if len(self.blocks) > self._start else None
        if not isinstance(last, Prose):
            return ""
        self.blocks.pop()
        return last.text

    def turn_to(self, included: Source | None) -> None:
        """The blocks from now on are those of an included file or, for None, the document's own."""
        if self._included:
            self.blocks[self._start :] = list(_in_pieces(self._included, self.blocks[self._start :]))
        self._included, self._start = included, len(self.blocks)


def _in_pieces(source: Source, blocks: list[Block]) -> Iterator[Block]:
    """A scope that goes on across an include belongs to no piece: its ends stand between them."""
    unpaired: list[int] = []
    for index, block in enumerate(blocks):
        if isinstance(block, Closing) and unpaired and isinstance(blocks[unpaired[-1]], Opening):
            unpaired.pop()
        elif isinstance(block, Opening | Closing):
            unpaired.append(index)
    start = 0
    for end in (*unpaired, len(blocks)):
        run = blocks[start:end]
        if not all(isinstance(block, Prose) and block.text.isspace() for block in run):
            yield _piece(source, run)
        yield from blocks[end : end + 1]
        start = end + 1


def _piece(source: Source, blocks: list[Block]) -> Included:
    content = (source.path, source.text, *map(_content, blocks))
    if len(_PIECES) > limits.PIECES_REMEMBERED:
        _PIECES.clear()
    return _PIECES.setdefault(content, Included(Document((source,), tuple(blocks))))


def _content(block: Block) -> Hashable:
    if isinstance(block, Declaration):
        return "Declaration", _content(block.formula)
    if isinstance(block, Formula):
        return block.start, block.end, block.display, block.label, block.numbers, block.macros.digest
    return type(block).__name__, *vars(block).values()
