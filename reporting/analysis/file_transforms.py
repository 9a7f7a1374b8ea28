"""The transforms for programs that want a result file back."""

from collections.abc import Callable

from msgspec.structs import replace

from pts_py.reporting.analysis import transforms
from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.model import Sample
from pts_py.reporting.analysis.table import Table
from pts_py.reporting.results.edits import find_run
from pts_py.reporting.results.extras import NO_EXTRAS
from pts_py.reporting.results.model import Entry, ResultFile, json_text, tagless_json


def remove_outliers(file: ResultFile) -> ResultFile:
    return _transformed(file, transforms.without_outliers)


def normalize(file: ResultFile, run: str | None = None) -> ResultFile:
    return _transformed(
        file, lambda table: transforms.normalized(table, run and find_run(file, run))
    )


def per_unit(file: ResultFile, unit: transforms.Unit) -> ResultFile:
    return _transformed(file, lambda table: transforms.per(table, unit))


def _transformed(file: ResultFile, transform: Callable[[Table], Table]) -> ResultFile:
    rows = transform(compare(file).table).rows()
    results = (replace(row.result, entries=tuple(map(_entry, samples))) for row, samples in rows)
    return replace(file, results=tuple(results))


def _entry(sample: Sample) -> Entry:
    if not sample.computed:
        return sample.entry
    extremes = dict(zip(("min-result", "max-result"), sample.extremes, strict=True))
    data = {key: note for key, note in (sample.entry.data | extremes).items() if note is not None}
    extras = replace(sample.extras, rounds=sample.rounds)
    text = tagless_json(data) if sample.extras is NO_EXTRAS else json_text(data, extras)
    return Entry(sample.run, repr(sample.value), ":".join(map(repr, sample.trials)), text)
