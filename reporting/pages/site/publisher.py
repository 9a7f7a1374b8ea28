"""Writes the site: an index, and a page for each result, each test and each system's history."""

import hashlib
import shlex
from collections.abc import Callable, Iterable
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pts_py.reporting.analysis import numbers
from pts_py.reporting.analysis.sentences import verdict_text
from pts_py.reporting.catalog_info import About
from pts_py.reporting.pages.environment import environment
from pts_py.reporting.pages.page import page_files
from pts_py.reporting.pages.site.anonymous import Anonymiser
from pts_py.reporting.pages.site.folder import SiteFolder, site_folder
from pts_py.reporting.pages.site.history import histories
from pts_py.reporting.pages.site.profiles import profile_folder, profile_pages
from pts_py.reporting.pages.site.rankings import least_median_greatest
from pts_py.reporting.pages.site.uploads import (
    Addresses,
    Upload,
    day,
    measurements,
    with_published_runs,
)
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.names import folder_name
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.sources import Source
from pts_py.reporting.results.store import COMPOSITE, PAGE, trash_folder
from pts_py.reporting.results.writer import result_xml
from pts_py.reporting.wording import counted, duration_text

DEFAULT_TITLE = "Benchmark results"


class Published(NamedTuple):
    front_page: Path
    written: int
    # Results of earlier commands that stay in the site.
    kept: int
    # Where the copies of the pruned results are.
    removed: list[Path]


def publish(
    sources: Iterable[Source],
    output: Path,
    about_files: Callable[..., About],
    *,
    title: str | None = None,
    logs: bool = False,
    prune: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Published:
    """Add the results to the site in `output`. `about_files(*files)` describes their profiles.

    Without a title, the site keeps the one that it has.
    """
    progress("Taking private facts out of the results")
    given = _public_sources(sources)
    with site_folder(output) as folder:
        earlier = {upload.slug: upload for upload in _earlier_uploads(folder)}
        addresses = Addresses([*earlier.values()], taken=earlier)
        fresh = {}
        for file, name, _ in given:
            slug = addresses.claim(name, file)
            if slug in earlier and not prune:
                file = with_published_runs(file, earlier[slug].file)
            fresh[slug] = Upload(slug, name, file)
        kept = [] if prune else [upload for upload in earlier.values() if upload.slug not in fresh]
        uploads = sorted([*fresh.values(), *kept], key=lambda upload: upload.slug)
        about = about_files(*(upload.file for upload in uploads))
        for upload, (_, _, source) in zip(fresh.values(), given, strict=True):
            progress(f"Writing {upload.folder}")
            folder.write(f"{upload.folder}/{COMPOSITE}", result_xml(upload.file))
            _write_page(folder, upload, about, source if logs else None)
        for upload in kept:
            if not (folder.root / upload.folder / PAGE).exists():
                _write_page(folder, upload, about)
        folder.keep({upload.folder for upload in kept})
        progress("Writing the rankings and histories")
        title = title or folder.previous.title or DEFAULT_TITLE
        _write_overviews(folder, uploads, about, title)
        pruned = [old for old in earlier.values() if prune and _loses(old, fresh.get(old.slug))]
        copies = [_trashed(upload) for upload in pruned]
        folder.commit({upload.slug: upload.name for upload in uploads}, title)
    return Published(output / PAGE, len(fresh), len(kept), copies)


def _loses(old: Upload, new: Upload | None) -> bool:
    """Whether the old upload holds anything that the new one lacks."""
    return new is None or with_published_runs(new.file, old.file) != new.file


def _trashed(upload: Upload) -> Path:
    """A copy outside the site, which may have held the only one."""
    folder = trash_folder(upload.slug)
    write_atomically(folder / COMPOSITE, result_xml(upload.file))
    return folder


def _public_sources(sources: Iterable[Source]) -> list[tuple[ResultFile, str, Source]]:
    """Each with its public copy and name. A result that is given twice is published once."""
    anonymiser = Anonymiser()
    distinct: dict[tuple[str, bytes], tuple[ResultFile, str, Source]] = {}
    for source in sources:
        file, name = anonymiser.public_copy(source.file, source.name)
        digest = hashlib.sha256(result_xml(file)).digest()
        distinct.setdefault((name, digest), (file, name, source))
    return list(distinct.values())


def _earlier_uploads(folder: SiteFolder) -> list[Upload]:
    """Read back from the site's own XML. A result whose XML was deleted has been withdrawn."""
    uploads = []
    for slug, name in folder.previous.results.items():
        path = folder.root / "results" / slug / COMPOSITE
        if slug == folder_name(slug) and path.is_file():
            uploads.append(Upload(slug, name, read_result_file(path)))
    return uploads


def _write_page(
    folder: SiteFolder, upload: Upload, about: About, logged: Source | None = None
) -> None:
    tests = sorted(upload.tests.items())
    links = [
        ("All results", f"../../{PAGE}"),
        *((f"{title} rankings", f"../../{profile_folder(test)}/{PAGE}") for test, title in tests),
    ]
    file, logs = upload.file, None
    if logged:
        # The page shows no user, but needs the names to take them out of the logs.
        runs = zip(file.runs, chain(logged.file.users, repeat("")), strict=False)
        file = replace(file, runs=tuple(replace(run, user=user) for run, user in runs))
        logs = logged.folder
    files = page_files(file, about, logs=logs, reference=COMPOSITE, published=True, links=links)
    for path, content in files.items():
        folder.write(f"{upload.folder}/{path}", content)


def _write_overviews(folder: SiteFolder, uploads: list[Upload], about: About, title: str) -> None:
    def write(path: str, template: str, **values: object) -> None:
        page = environment().get_template(f"site/{template}.html")
        text = page.render(_TEMPLATE_FUNCTIONS, site_title=title, **values)
        folder.write(path, text.encode(errors="replace"))

    newest_first = sorted(uploads, key=lambda upload: upload.date, reverse=True)
    measured = measurements(uploads)
    tests, systems = profile_pages(newest_first, measured, about), histories(measured)
    for test in tests:
        write(f"{test.folder}/{PAGE}", "test", page=test)
    for system in systems:
        write(f"{system.folder}/{PAGE}", "history", history=system)
    write(PAGE, "index", uploads=newest_first, tests=tests, systems=systems)


_TEMPLATE_FUNCTIONS = {
    "counted": counted,
    "number": numbers.number,
    "percent": numbers.percent,
    "value_text": numbers.value_text,
    "verdict_text": verdict_text,
    "duration_text": duration_text,
    "least_median_greatest": least_median_greatest,
    "day": day,
    "quote": shlex.quote,
}
