"""Fits a table of the summary into 80 columns. No name or figure is ever cut off."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pts_py.reporting.analysis.case_labels import phrase
from pts_py.reporting.analysis.summary_tables import Column, SummaryTable
from pts_py.reporting.export.blocks import Block
from pts_py.reporting.export.terminal import COLUMNS, aligned, width, wrapped

_GAP = "  "
_COLOURS = {"faster": "\x1b[32m", "slower": "\x1b[31m"}
_RESET = "\x1b[0m"


class _Padded(NamedTuple):
    place: int
    column: Column
    # The title, then the cells, all of one width.
    texts: list[str]


def table_block(table: SummaryTable, colour: bool, every_column: bool) -> Block:
    """Labels that do not fit move to lines of their own, and columns to a second table."""
    padded = [
        _Padded(place, column, aligned([column.title, *column.cells], column.kind == "number"))
        for place, column in enumerate(table.columns)
    ]
    labels = [each for each in padded if each.column.kind == "label"]
    figures = padded[len(labels) :]
    moved = _labels_to_move(labels, figures)
    indent = _GAP if moved else ""
    lines: list[str] = []
    for part in _parts(figures, COLUMNS - len(indent) - _room(labels[moved:])):
        if every_column or any(each.column.need == "essential" for each in part):
            lines += [""] * bool(lines)
            lines += _lines(labels[:moved], labels[moved:], part, indent, colour)
    heading = wrapped(table.heading) if table.heading else []
    return Block(lines=heading + lines, follows=bool(moved and not heading))


def _room(columns: Sequence[_Padded]) -> int:
    """With the gap after each."""
    return sum(width(each.texts[0]) + len(_GAP) for each in columns)


def _labels_to_move(labels: list[_Padded], figures: list[_Padded]) -> int:
    lead = [each for each in figures if each.column.metric == 0]
    essential = [each for each in lead if each.column.need == "essential"]
    wanted = [each for each in lead if each.column.need != "extra"]
    if _room(labels + (wanted if len(labels) > 1 else essential)) - len(_GAP) <= COLUMNS:
        return 0
    fitting = (n for n in range(1, len(labels)) if _room(labels[n:] + essential) <= COLUMNS)
    return next(fitting, len(labels))


def _parts(figures: list[_Padded], room: int) -> list[list[_Padded]]:
    """The columns of each table. A metric's essential ones stay together."""
    metrics: dict[int, list[_Padded]] = {}
    for each in figures:
        if each.column.need == "essential":
            metrics.setdefault(each.column.metric, []).append(each)
    # Of the wanted ones the later say more: a cosine or a p99, rather than a p50.
    wanted = [[each] for each in reversed(figures) if each.column.need == "wanted"]
    extra = [[each] for each in figures if each.column.need == "extra"]
    parts: list[list[_Padded]] = []
    for columns in (*metrics.values(), *wanted, *extra):
        if fitting := [part for part in parts if _room(part + columns) - len(_GAP) <= room]:
            fitting[0] += columns
        else:
            parts.append(columns)
    return [sorted(part, key=lambda each: each.place) for part in parts]


def _lines(
    above: list[_Padded], beside: list[_Padded], figures: list[_Padded], indent: str, colour: bool
) -> Iterator[str]:
    fits = len(indent) + _room(beside + figures) - len(_GAP) <= COLUMNS
    titles = [each.column.title or "0" for each in above]
    headings = zip(*(each.column.cells for each in above), strict=True)
    columns = [each.texts for each in beside]
    if len(beside) > 1 and not above:
        columns[0] = _without_repeats(columns[0])
    columns += (_coloured(each) if colour and fits else each.texts for each in figures)
    last: Sequence[str] = ()
    for names, cells in zip_longest([(), *headings], zip(*columns, strict=True), fillvalue=()):
        if names != last:
            last = names
            yield from wrapped(", ".join(filter(None, map(phrase, titles, names))))
        if fits:
            yield indent + _GAP.join(cells).rstrip()
        else:
            yield from wrapped(_GAP.join(filter(None, map(str.strip, cells))), indent)


def _without_repeats(texts: list[str]) -> list[str]:
    blank = " " * width(texts[0])
    return [
        blank if text == above else text for above, text in zip(["", *texts], texts, strict=False)
    ]


def _coloured(padded: _Padded) -> list[str]:
    if not padded.column.verdicts:
        return padded.texts
    return [
        f"{_COLOURS[verdict]}{(shown := text.rstrip())}{_RESET}{text[len(shown) :]}"
        if verdict in _COLOURS
        else text
        for verdict, text in zip([None, *padded.column.verdicts], padded.texts, strict=True)
    ]
