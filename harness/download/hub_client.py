"""Fetches from Hugging Face into the user's hub cache, through the hub's own library."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

# The library reads these as it is imported. Its warnings quote signed addresses.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "error")

import huggingface_hub as hub
from huggingface_hub import constants, errors

from pts_py.harness.download.checks import FileCheck
from pts_py.harness.download.hub_names import HubFile
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.reporting.results.tls import UNVERIFIED, causes, is_unverified

Answer = TypeVar("Answer")

_SHA256_DIGITS = 64


def fetch(file: HubFile, *, announce: bool = True) -> Path:
    """The file's path in the cache, which names its commit. Offline, the cached version serves."""
    where = (file.repository, file.path)

    def request(token: bool | None) -> Path:
        cached = hub.try_to_load_from_cache(*where, revision=file.revision, repo_type=file.kind)
        if announce and not isinstance(cached, str) and token is None:
            notify(f"Downloading {file}")
        path = hub.hf_hub_download(*where, revision=file.revision, repo_type=file.kind, token=token)
        return Path(path) if path == cached else _checked(Path(path))

    return _ask(request)


def list_files(repository: HubFile) -> list[str]:
    """The paths of a repository's files. Offline, those that the cache has."""
    name, revision, _, kind = repository
    try:
        return sorted(_ask(partial(hub.list_repo_files, name, revision=revision, repo_type=kind)))
    except Failure:
        cached = [
            str(file.file_path.relative_to(snapshot.snapshot_path))
            for found in (hub.scan_cache_dir().repos if _has_cache() else ())
            if (found.repo_id, found.repo_type) == (name, kind)
            for snapshot in found.revisions
            if revision in (snapshot.commit_hash, *snapshot.refs)
            for file in snapshot.files
        ]
        if not cached:
            raise
        return sorted(cached)


def _has_cache() -> bool:
    return Path(constants.HF_HUB_CACHE).is_dir()


def _checked(path: Path) -> Path:
    """Check a new file against the hash that the hub announced, which the library does not."""
    blob = path.parent / path.readlink() if path.is_symlink() else None
    is_hashed = blob and len(blob.name) == _SHA256_DIGITS
    if blob and is_hashed and (mismatch := FileCheck("sha256", blob.name).mismatch(path)):
        path.unlink()
        blob.unlink()
        raise Failure(f"wrong bytes: {mismatch}")
    return path


def _ask(request: Callable[..., Answer]) -> Answer:
    """Make a request with the user's token and, as a stale one blocks public files, without."""
    try:
        try:
            return request(token=None)
        except errors.HfHubHTTPError as error:
            if error.response.status_code != 401:
                raise
            return request(token=False)
    except Failure:
        raise
    # The library lets the errors of its HTTP and Xet clients through, which share no base.
    except Exception as error:
        raise Failure(_reason(error)) from None


def _reason(error: Exception) -> str:
    """Our own words, as the library's quote signed addresses and malformed tokens."""
    for cause in causes(error):
        if isinstance(cause, errors.OfflineModeIsEnabled):
            return "it is not in the hub cache, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set"
        if isinstance(cause, errors.FileMetadataError):
            return "the answer is not the hub's; check HF_ENDPOINT, and sign in to any proxy"
        if isinstance(cause, errors.HFValidationError):
            return "no repository can have that name"
        if isinstance(cause, errors.HfHubHTTPError):
            status = cause.response.status_code
            return f"HTTP {status}{_ADVICE.get(status, '')}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return UNVERIFIED if is_unverified(error) else "the hub could not be reached, or broke off"


_ADVICE = {
    **dict.fromkeys((401, 403), "; check the name, and for a private or gated model set HF_TOKEN"),
    404: "; there is no such repository, revision or file",
    429: ", too many requests (HF_TOKEN raises the limit)",
}
