"""The CSV, JSON and XML that a page offers: inside it, or beside it if they are large."""

import gzip
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.export.pts_csv import values_csv
from pts_py.reporting.export.pts_json import result_json
from pts_py.reporting.results.model import Entry, Result, ResultFile
from pts_py.reporting.results.writer import xml_chunks

MOST_ENTRIES_INSIDE = 10_000


class DownloadLink(NamedTuple):
    label: str
    # A file name, or for a file beside the page its relative address.
    name: str
    # Gzip in base64; empty for a file beside the page.
    packed: str = ""


def distinct_titles(results: Sequence[Result]) -> list[Result]:
    """Results that would read the same in a table get their version, or else their profile."""
    counts = Counter((result.label, result.unit) for result in results)
    versions = Counter((result.label, result.unit, result.app_version) for result in results)

    def titled(result: Result) -> Result:
        if counts[result.label, result.unit] == 1:
            return result
        is_shared = versions[result.label, result.unit, result.app_version] > 1
        profile = f" [{result.profile}]" if is_shared and result.profile else ""
        return replace(result, title=result.versioned_title + profile)

    return list(map(titled, results))


def _csv_lines(file: ResultFile) -> Iterator[str]:
    """PTS's table, in which a failure reads `failed` and every row has a label of its own."""
    results = tuple(
        replace(r, entries=tuple(Entry(e.run, "failed") if e.failed else e for e in r.entries))
        for r in distinct_titles(file.results)
    )
    yield from values_csv(replace(file, results=results))


def _fits_inside(file: ResultFile) -> bool:
    return file.entry_count <= MOST_ENTRIES_INSIDE


def _exports(file: ResultFile) -> dict[str, Iterable[bytes]]:
    """Lazily, by suffix. A page gets passed on, so the user names that PTS records stay out."""
    file = replace(file, runs=tuple(replace(run, user="") for run in file.runs))
    csv = (line.encode(errors="replace") for line in _csv_lines(file))
    return {"csv": csv, "json": result_json(file), "xml": xml_chunks(file)}


def offered(file: ResultFile, stem: str, beside: Iterable[str]) -> list[DownloadLink]:
    if not _fits_inside(file):
        return [DownloadLink(path.rpartition(".")[2].upper(), path) for path in beside]
    return [
        DownloadLink(suffix.upper(), f"{stem}.{suffix}", _packed(chunks))
        for suffix, chunks in _exports(file).items()
    ]


def files_beside(file: ResultFile, page_name: str) -> dict[str, Iterable[bytes]]:
    """By path relative to the page. They have their own folder, where they replace no source."""
    if _fits_inside(file):
        return {}
    folder = f"{page_name.removesuffix('.html')}-downloads"
    return {f"{folder}/result.{suffix}": chunks for suffix, chunks in _exports(file).items()}


def _packed(chunks: Iterable[bytes]) -> str:
    return b64encode(gzip.compress(b"".join(chunks), compresslevel=3, mtime=0)).decode()
