"""Lays text out for a terminal of 80 columns. Text from a file can never act as a control code."""

import os
import sys
import textwrap
from collections.abc import Collection, Sequence
from itertools import repeat

COLUMNS = 80


def plain(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def wants_colour() -> bool:
    """Whether standard output is a terminal that may get colour."""
    is_terminal = bool(sys.stdout) and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return is_terminal and not os.environ.get("NO_COLOR")


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, columns: int, fill: str = " ") -> str:
    return text + fill * (columns - width(text))


def wrapped(text: str, indent: str = "", hanging: str = "  ") -> list[str]:
    """Lines that fit. `indent` starts the first; the others start below its end, plus `hanging`."""
    text = plain(text)
    if len(indent) + width(text) <= COLUMNS:
        return [f"{indent}{text}".rstrip()]
    # textwrap counts characters, and a wide one takes two columns.
    columns = COLUMNS if width(text) <= len(text) else COLUMNS // 2
    return textwrap.wrap(
        text,
        columns,
        initial_indent=indent,
        subsequent_indent=" " * len(indent) + hanging,
        break_on_hyphens=False,
    )


def table(
    rows: Sequence[Sequence[str]], right: Collection[int] = (), indent: str = "  "
) -> list[str]:
    """Aligned columns, those in `right` to the right. Nothing is ever cut off.

    If they do not fit, the first column gets lines of its own, and then the rest are wrapped.
    """
    columns = [aligned(cells, n in right) for n, cells in enumerate(zip(*rows, strict=True))]
    lines = _lines(columns, indent)
    if max(map(width, lines), default=0) <= COLUMNS:
        return lines
    rests = _lines(columns[1:], f"{indent}  ")
    return [
        line
        for row, rest in zip(rows, rests, strict=True)
        for line in (
            *wrapped(row[0], indent, ""),
            *([rest] if width(rest) <= COLUMNS else wrapped(rest.strip(), f"{indent}  ")),
        )
        if line
    ]


def aligned(cells: Sequence[str], to_right: bool) -> list[str]:
    """Cells of one width."""
    justify = str.rjust if to_right else str.ljust
    if (whole := "".join(cells)).isascii() and whole.isprintable():
        return list(map(justify, cells, repeat(max(map(len, cells)))))
    cells = list(map(plain, cells))
    widest = max(map(width, cells))
    return [justify(cell, widest - width(cell) + len(cell)) for cell in cells]


def _lines(columns: list[list[str]], indent: str) -> list[str]:
    filled = [column for column in columns if any(column)] or columns
    return [f"{indent}{'  '.join(row)}".rstrip() for row in zip(*filled, strict=True)]
