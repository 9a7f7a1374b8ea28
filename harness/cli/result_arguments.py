"""Opens the results that a command names, and passes on what there is to say about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.messages import notify
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.sources import Source, open_result, source_labels

RESULT_HELP = "a saved name, folder, XML file, zip, URL or OpenBenchmarking.org ID"


class Opened(NamedTuple):
    file: ResultFile
    name: str
    # Where the logs are, if there is one source and it has a folder.
    folder: Path | None
    sources: list[Source]
    # For each source, the name that each of its runs has in `file`.
    run_names: list[dict[str, str]]


def open_merged(references: Sequence[str], into: ResultFile | None = None) -> Opened:
    sources = [Source(into, into.title, None)] if into else []
    sources += map(open_result, references)
    merged = merge([source.file for source in sources], source_labels(sources))
    for message in [*(m for source in sources for m in source.messages), *merged.messages]:
        notify(message)
    folder = sources[0].folder if len(sources) == 1 else None
    return Opened(merged.file, sources[0].name, folder, sources, merged.run_names)
