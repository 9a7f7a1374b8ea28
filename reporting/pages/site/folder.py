"""The site's folder. A manifest of digests tells our files from everybody else's."""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.wording import first_few

MANIFEST = "pts-py-site.json"


class Manifest(msgspec.Struct):
    # The name that each result was given under, by its folder.
    results: dict[str, str]
    # By path. While an update is under way, a file may hold its old content or its new.
    files: dict[str, list[str]]
    title: str = ""


class SiteFolder:
    """Collects an update beside the site, so that a refusal leaves the site as it was."""

    def __init__(self, root: Path, staging: Path) -> None:
        self.root = root
        self.previous = _read_manifest(root / MANIFEST)
        self._staging = staging
        self._files: dict[str, list[str]] = {}
        self._staged: dict[str, Path] = {}

    def write(self, path: str, content: bytes) -> None:
        self._files[path] = [hashlib.sha256(content).hexdigest()]
        self._staged[path] = self._staging / str(len(self._staged))
        self._staged[path].write_bytes(content)

    def keep(self, folders: set[str]) -> None:
        """Carry over what is not written anew in these folders, such as `results/NAME`."""
        for path, digests in self.previous.files.items():
            if "/".join(path.split("/")[:2]) in folders:
                self._files.setdefault(path, digests)

    def commit(self, results: dict[str, str], title: str) -> None:
        self._refuse_foreign_files()
        old = self.previous.files
        both = {
            path: [*old.get(path, ()), *self._files.get(path, ())] for path in old | self._files
        }
        self._save(Manifest(self.previous.results | results, both, title))
        for path, staged in self._staged.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            staged.replace(self.root / path)
        for path in old.keys() - self._files.keys():
            if self._is_ours(path):
                self._remove(self.root / path)
        self._save(Manifest(results, self._files, title))

    def _refuse_foreign_files(self) -> None:
        foreign = [
            path for path in self._staged if not (self._is_free(path) or self._is_ours(path))
        ]
        if foreign:
            raise InputError(
                f"Nothing was published, because pts-py would replace files in {self.root} that "
                f"it did not write, or that were changed since: {first_few(foreign, 5)}. "
                "Move them away, or choose another folder."
            )

    def _is_direct(self, path: str) -> bool:
        """Whether the path stays in the site, through no link and no `..`."""
        target = self.root / path
        return os.path.realpath(target) == str(target) and target.is_relative_to(self.root)

    def _is_free(self, path: str) -> bool:
        target = self.root / path
        nearest = next(place for place in (target, *target.parents) if os.path.lexists(place))
        return self._is_direct(path) and nearest != target and nearest.is_dir()

    def _is_ours(self, path: str) -> bool:
        target = self.root / path
        if not (self._is_direct(path) and target.is_file()):
            return False
        return hashlib.sha256(target.read_bytes()).hexdigest() in self.previous.files.get(path, ())

    def _remove(self, target: Path) -> None:
        target.unlink()
        # Stops at the first folder that still holds something; the root has the manifest.
        with suppress(OSError):
            for folder in target.parents:
                folder.rmdir()

    def _save(self, manifest: Manifest) -> None:
        text = msgspec.json.format(msgspec.json.encode(manifest, order="sorted"))
        write_atomically(self.root / MANIFEST, text + b"\n")


@contextmanager
def site_folder(output: Path) -> Iterator[SiteFolder]:
    """A second command on the same folder waits for the first."""
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; the site needs a folder.")
    output.mkdir(parents=True, exist_ok=True)
    root = output.resolve()
    # Locking the folder itself leaves no lock file to be published.
    handle = os.open(root, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        with TemporaryDirectory(prefix=".publishing-", dir=root) as staging:
            yield SiteFolder(root, Path(staging))
    finally:
        os.close(handle)


def _read_manifest(path: Path) -> Manifest:
    if not os.path.lexists(path):
        return Manifest({}, {})
    try:
        return msgspec.json.decode(path.read_bytes(), type=Manifest)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(
            f"{path} is not a site's list of files ({error}). Restore it, or choose another folder."
        ) from error
