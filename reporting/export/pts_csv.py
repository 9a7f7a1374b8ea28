"""The two CSV files of PTS: values by run, and every sample."""

import re
from collections.abc import Iterator

from pts_py.reporting.export.cells import cell, quoted
from pts_py.reporting.results.model import Entry, Result, ResultFile

_SHORTER_UNITS = (
    ("Frames Per Second", "FPS"),
    (" Per Second", "/sec"),
    (" Per Minute", "/min"),
    ("Nanoseconds/Operation", "ns/op"),
    ("Nodes/second", "Nodes/s"),
    ("Nodes/sec", "Nodes/s"),
    ("Mbits/sec", "Mbits/s"),
    ("MiB/second", "MiB/s"),
    ("Milli-Seconds", "ms"),
    ("Microseconds", "us"),
    ("Request", "Req"),
    ("Seconds", "sec"),
    (" Per ", "/"),
    ("Total ", ""),
    ("Average ", ""),
)
_DIRECTIONS = {"HIB": "Higher Results Are Better\n", "LIB": "Lower Results Are Better\n"}
_ONLY_DIGITS = re.compile(r"[0-9.:]*")


def values_csv(file: ResultFile) -> Iterator[str]:
    names = [run.name for run in file.runs]
    header = f" ,,{','.join(map(quoted, names))}\n"
    yield f",{cell(file.title)},\n\n{header}"
    for systems in [run.hardware for run in file.runs], [run.software for run in file.runs]:
        for label in dict.fromkeys(label for system in systems for label in system):
            yield f"{cell(label)},,{','.join(cell(s.get(label, '')) for s in systems)}\n"
    yield f"\n{header}"
    for result in file.results:
        label = f"{result.title} - {result.description} ({_short_unit(result.scale)})"
        values = _values(result)
        cells = [values.get(name, "") for name in names]
        if not _ONLY_DIGITS.fullmatch("".join(cells)):
            cells = [cell(text.strip()) for text in cells]
        yield f"{quoted(label)},{cell(result.proportion)},{','.join(cells)}\n"
    yield "\n"


def samples_csv(file: ResultFile) -> Iterator[str]:
    names = {run.name: quoted(run.name) for run in file.runs}
    yield f"{cell(file.title)},\n\n"
    for result in file.results:
        label = quoted(f"{result.versioned_title} - {result.description}")
        rows = "".join(f"{names[e.run]},{_samples(result, e)}\n" for e in result.entries)
        yield f"{label},\n{_DIRECTIONS.get(result.proportion.strip(), '')}\n{rows}\n"
    yield "\n"


def _short_unit(scale: str) -> str:
    for long, short in _SHORTER_UNITS:
        scale = scale.replace(long, short)
    return scale


def _values(result: Result) -> dict[str, str]:
    if result.kind == "series":
        return {entry.run: _series_mean(entry) for entry in result.entries}
    return {entry.run: "" if entry.note("error") else entry.value_text for entry in result.entries}


def _series_mean(entry: Entry) -> str:
    """To two decimals like PTS, unless that would lose the figure."""
    if (mean := entry.series_mean) is None:
        return entry.value_text
    return f"{mean:.2f}" if abs(mean) >= 1 else f"{mean:.3g}"


def _samples(result: Result, entry: Entry) -> str:
    """Where there are no samples, the value or the series stands in for them."""
    text = entry.samples_text or entry.value_text
    if result.kind == "series":
        text = entry.value_text.replace(",", ":")
    if _ONLY_DIGITS.fullmatch(text):
        return text.replace(":", ",")
    return ",".join(cell(part.strip()) for part in text.split(":"))
