"""The text export of PTS: the systems, then a bar graph of each result."""

from collections.abc import Iterator
from itertools import compress

from pts_py.reporting.export.terminal import COLUMNS, padded, plain, width
from pts_py.reporting.results.model import Entry, Result, ResultFile

_DIRECTIONS = {"HIB": " > Higher Is Better", "LIB": " < Lower Is Better"}
_SHORTEST_SCALE = 10
_BARS = ["=" * length for length in range(COLUMNS)]


def text_graphs(file: ResultFile) -> Iterator[str]:
    yield f"{plain(file.title)}\n{plain(file.description)}\n\n\n"
    for run in file.runs:
        yield f"{plain(run.name)}: \n\n"
        yield f"\t{plain(run.hardware_text)}\n\n\t{plain(run.software_text)}\n\n"
    names = {run.name: f"{plain(run.name)} " for run in file.runs}
    column = max(map(width, names.values()), default=0) + 1
    labels = {run: padded(name, column, ".") for run, name in names.items()}
    for result in file.results:
        unit = f"{result.unit}{_DIRECTIONS.get(result.proportion.strip(), '')}"
        heading = "\n".join(map(plain, (result.versioned_title, result.description, unit)))
        yield f"\n{heading}\n{_graph(result, labels, COLUMNS - column)}\n"


def _graph(result: Result, labels: dict[str, str], columns: int) -> str:
    values = result.values if result.is_bar else [None] * len(result.entries)
    values = [None if e.note("error") else v for e, v in zip(result.entries, values, strict=True)]
    texts = [entry.value_text.strip() for entry in result.entries]
    digits = max(map(len, compress(texts, values)), default=1)
    longest, top = max(columns - digits - 3, _SHORTEST_SCALE), max(filter(None, values), default=0)
    return "".join(
        [
            f"{labels[entry.run]} {words_for(result, entry)}\n"
            if value is None
            else f"{labels[entry.run]} {text.ljust(digits)} "
            f"|{_BARS[int(value / top * longest + 0.5)] if value > 0 else ''}\n"
            for entry, value, text in zip(result.entries, values, texts, strict=True)
        ]
    )


def words_for(result: Result, entry: Entry) -> str:
    """What stands in place of a bar."""
    if entry.failed:
        error = entry.note("error")
        return plain(f"failed: {error}") if error else "failed"
    if result.kind == "series" and (series := entry.series):
        return f"MIN: {min(series):g}  AVG: {entry.series_mean:g}  MAX: {max(series):g}"
    return "an image" if result.display_format == "IMAGE_COMPARISON" else plain(entry.value_text)
