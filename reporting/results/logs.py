"""Log files: reading their ends, and taking them along when a run is copied or renamed."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from pts_py.reporting.results.names import file_name


def read_end(path: Path, most_bytes: int) -> str:
    """The end of a log, which may start in mid-line. A log that was never written is empty."""
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - most_bytes, 0))
        return stream.read(most_bytes).decode(errors="replace")


def copy_logs(source: Path, target: Path, names: Mapping[str, str]) -> None:
    """`names` gives the new name of each run that is copied."""
    for old, new in _logs(source, target, names):
        if not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(old, new)


def move_logs(source: Path, target: Path, names: Mapping[str, str]) -> None:
    for old, new in list(_logs(source, target, names)):
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(old, new)


def _logs(source: Path, target: Path, names: Mapping[str, str]) -> Iterator[tuple[Path, Path]]:
    stems = {file_name(old): file_name(new) for old, new in names.items()}
    source = source.resolve()
    for path in source.glob("*-logs/*/*"):
        kind, group, name = path.relative_to(source).parts
        # A link in somebody else's result could lead to any file of ours.
        if path.resolve() != path or not path.is_file():
            continue
        if kind == "test-logs" and path.stem in stems:
            yield path, target / kind / group / f"{stems[path.stem]}{path.suffix}"
        elif kind != "test-logs" and group in stems:
            yield path, target / kind / stems[group] / name
