"""The results of a site, and the measurements in them, each counted once."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.systems import processor_name
from pts_py.reporting.results.edits import rename_runs, reorder_runs
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import Result, ResultFile, Run
from pts_py.reporting.results.names import folder_name

LONGEST_SLUG = 60


class Upload(NamedTuple):
    """One published result file."""

    slug: str
    name: str
    file: ResultFile

    @property
    def folder(self) -> str:
        return f"results/{self.slug}"

    @property
    def title(self) -> str:
        return self.file.title.strip() or self.name

    @property
    def date(self) -> str:
        """That of its newest run."""
        dates = (day(run.timestamp) for run in self.file.runs)
        return max(dates, default="") or day(self.file.last_modified)

    @property
    def processors(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(processor_name, self.file.runs))))

    @property
    def tests(self) -> dict[str, str]:
        """Titles by test."""
        return {r.test: r.title.strip() or r.test for r in reversed(self.file.results) if r.test}


class Measurement(NamedTuple):
    upload: Upload
    run: Run
    # What copies of the run share.
    identity: object
    row: Row
    cell: Cell

    @property
    def result(self) -> Result:
        return self.row.result

    @property
    def value(self) -> float:
        return self.cell.value or 0


def day(timestamp: str) -> str:
    """`2025-03-01`, or nothing if the text starts with no date."""
    found = re.match(r"[12]\d{3}-(0[1-9]|1[0-2])-[0-3]\d", timestamp.strip(), re.ASCII)
    return found[0] if found else ""


def slug_of(text: str) -> str:
    return folder_name(re.sub(r"[/_.]", " ", text))[:LONGEST_SLUG].strip("-")


def with_published_runs(file: ResultFile, published: ResultFile) -> ResultFile:
    """The file, and whatever else the published result at its address holds."""
    names = _unique_names(file)
    renamed = {old: names[key] for key, old in _unique_names(published).items() if key in names}
    staying = {run.name for run in published.runs} - renamed.keys()
    if staying.isdisjoint(renamed.values()):
        published = rename_runs(published, renamed)
    merged = merge([file, published], ["", "published"])
    if len(merged.file.runs) == len(file.runs):
        return merged.file
    return reorder_runs(merged.file, list(merged.run_names[1].values()))


def _unique_names(file: ResultFile) -> dict[object, str]:
    """The name of each run that its identity alone tells from the others."""
    counts = Counter(_identities(file))
    return {run.identity: run.name for run in file.runs if counts[run.identity] == 1}


class Addresses:
    """Gives each result its folder. A result that was published before keeps its address."""

    def __init__(self, published: Sequence[Upload], taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._claimed: set[str] = set()
        self._tried = Counter[str]()
        self._published: dict[tuple[str, object], list[str]] = {}
        for upload in published:
            for name in (upload.name, upload.slug):
                for identity in _identities(upload.file):
                    self._published.setdefault((name, identity), []).append(upload.slug)

    def claim(self, name: str, file: ResultFile) -> str:
        """A result updates the one of its name with which it shares a run, and no other."""
        # pts-py 0.1 published a saved result under its name without the punctuation.
        keys = product((name, folder_name(name)), _identities(file))
        earlier = (slug for key in keys for slug in self._published.get(key, ()))
        slug = next((s for s in earlier if s not in self._claimed), "") or self._new_slug(name)
        self._claimed.add(slug)
        return slug

    def _new_slug(self, name: str) -> str:
        slug = stem = slug_of(name) or "result"
        while slug in self._taken:
            self._tried[stem] += 1
            slug = f"{stem}-{self._tried[stem] + 1}"
        self._taken.add(slug)
        return slug


def measurements(uploads: Iterable[Upload]) -> list[Measurement]:
    """Every positive value of a test that has a direction. Of copies, the fullest is taken."""
    found: dict[object, Measurement] = {}
    for upload in uploads:
        comparison = compare(upload.file)
        runs = {name: comparison.systems[name] for name in comparison.primary_runs}
        identities = {name: run.identity for name, run in runs.items()}
        for row in comparison.rows:
            result = row.result
            if not (result.test and row.direction and row.kind == "bar") or result.parent:
                continue
            key = result.key
            for name, cell in row.cells.items():
                if name not in runs or (cell.value or 0) <= 0:
                    continue
                identity = identities[name]
                # Without an ID, only equal numbers show that two entries are one measurement.
                numbers = () if isinstance(identity, str) else (cell.value, cell.entry.samples_text)
                copy = found.get((identity, key, numbers))
                if copy is None or (cell.n or 0) > (copy.cell.n or 0):
                    found[identity, key, numbers] = Measurement(
                        upload, runs[name], identity, row, cell
                    )
    return list(found.values())


def by_configuration(measured: Iterable[Measurement]) -> list[list[Measurement]]:
    """Those that share a graph, the most measured first."""
    groups: dict[tuple[str, int], list[Measurement]] = {}
    for one in measured:
        groups.setdefault((one.result.key, one.row.direction), []).append(one)
    return sorted(groups.values(), key=len, reverse=True)


def _identities(file: ResultFile) -> list[object]:
    return [run.identity for run in file.runs] or [None]
