"""A report as headings, sentences and tables, which print as plain text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pts_py.reporting.export.terminal import table, wrapped


class Block(NamedTuple):
    heading: str = ""
    sentences: Sequence[str] = ()
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    # The columns that hold numbers.
    numeric: Sequence[int] = ()
    # It belongs to the block before it, so no empty line parts them.
    follows: bool = False
    # Laid out already.
    lines: Sequence[str] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.sentences or self.rows or self.lines)


def as_text(blocks: Iterable[Block]) -> Iterator[str]:
    gap = ""
    for block in blocks:
        if not block.is_empty:
            yield gap * (not block.follows) + "\n".join(_text_lines(block)) + "\n"
            gap = "\n"


def _text_lines(block: Block) -> list[str]:
    indent = "  " if block.heading else ""
    rows = [block.header, *block.rows] if block.header and block.rows else block.rows
    return [
        *(wrapped(block.heading, hanging="") if block.heading else ()),
        *table(rows, block.numeric, indent),
        *block.lines,
        *(line for sentence in block.sentences for line in wrapped(sentence, indent)),
    ]
