"""Fetches a file from the first mirror that has the right bytes, resuming where it stopped."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname, urlopen

import requests
import truststore

from pts_py.harness.download.checks import FileCheck
from pts_py.harness.download.hub_names import HubFile, parse_hub_file
from pts_py.harness.download.progress import with_progress
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.harness.process.locks import locked
from pts_py.reporting.results.remote import without_secrets
from pts_py.reporting.results.tls import UNVERIFIED, is_unverified
from pts_py.reporting.version import USER_AGENT

_CHUNK = 64 * 1024
_CONNECT_SECONDS, _SILENT_SECONDS = 15, 60
# The pauses between passes over the mirrors whose fault may go away.
_PAUSES_SECONDS = (1, 2, 4, 8)
_LONGEST_PAUSE_SECONDS = 300


class _MirrorFailed(Exception):
    """This mirror will not give the file."""


class _Interrupted(_MirrorFailed):
    """The transfer broke off, and another attempt may get further."""

    def __init__(self, reason: str, pause_seconds: int = 0) -> None:
        super().__init__(reason)
        self.pause_seconds = pause_seconds


def download(urls: Sequence[str], target: Path, check: FileCheck | None = None) -> None:
    """Put the file at `target`, which appears only once it is whole and passes the check."""
    # Trust the system's certificates as well, as pip does.
    truststore.inject_into_ssl()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial, pending = _Partial(target), list(urls)
    problems: dict[str, _MirrorFailed] = {}
    with locked(target.with_name(f".{target.name}.lock"), f"another download of {target.name}"):
        for pause in (*_PAUSES_SECONDS, 0):
            for url in pending:
                try:
                    _fetch(url, partial, check or FileCheck())
                except _MirrorFailed as problem:
                    problems[url] = problem
                    continue
                partial.finish()
                problems.pop(url, None)
                if problems:
                    notify(f"{target.name} came from another mirror, after:{_listed(problems)}")
                return
            passing = {url: p for url, p in problems.items() if isinstance(p, _Interrupted)}
            if not (pause and (pending := list(passing))):
                break
            pause = max(pause, *(problem.pause_seconds for problem in passing.values()))
            notify(f"{target.name}: {passing[pending[0]]}; trying again in {pause} s.")
            time.sleep(pause)
    raise Failure(f"{target.name} could not be downloaded:{_listed(problems)}")


class _Partial:
    """The bytes fetched so far, and the ETag or date of the version that they belong to."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.path = target.with_name(f"{target.name}.part")
        self.mark = target.with_name(f".{target.name}.etag")

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def resume_headers(self, checked: bool) -> dict[str, str]:
        """Ask for the rest only if a hash or ETag can show that it is of the same version."""
        mark = self.mark.read_text("latin-1") if self.mark.exists() else ""
        if not self.size or not (checked or mark):
            return {}
        return {"Range": f"bytes={self.size}-"} | ({} if checked else {"If-Range": mark})

    def write(self, chunks: Iterator[bytes], start: int, total: int | None) -> None:
        with self.path.open("ab" if start else "wb") as file:
            file.writelines(with_progress(chunks, self.target.name, start, total))
            file.flush()
            os.fsync(file.fileno())

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.mark.unlink(missing_ok=True)

    def finish(self) -> None:
        self.path.replace(self.target)
        self.discard()


def _fetch(url: str, partial: _Partial, check: FileCheck) -> None:
    inherited = partial.size > 0
    if inherited and check.hash and not check.mismatch(partial.path):
        return
    _transfer_while_it_advances(url, partial, checked=bool(check.hash))
    if mismatch := check.mismatch(partial.path):
        partial.discard()
        if not inherited:
            raise _MirrorFailed(f"wrong bytes: {mismatch}")
        # The fault may lie in the part that came earlier, from elsewhere.
        _fetch(url, partial, check)


def _transfer_while_it_advances(url: str, partial: _Partial, checked: bool) -> None:
    while True:
        furthest = partial.size
        try:
            return _transfer(url, partial, checked)
        except _Interrupted:
            if partial.size <= furthest:
                raise


def _transfer(url: str, partial: _Partial, checked: bool) -> None:
    scheme = url.partition(":")[0].lower()
    try:
        if scheme in ("http", "https") and (file := parse_hub_file(url)) and file.path:
            _transfer_from_hub(file, partial)
        elif scheme in ("http", "https"):
            _transfer_http(url, partial, checked)
        elif scheme in ("ftp", "file"):
            _transfer_whole(url, partial)
        else:
            raise _MirrorFailed("only http, https, ftp and file addresses can be fetched")
    # The library's own messages quote whole addresses, with their passwords and signatures.
    except requests.exceptions.SSLError as error:
        if is_unverified(error):
            raise _MirrorFailed(UNVERIFIED) from None
        raise _Interrupted("the secure connection broke off") from None
    except requests.exceptions.ConnectTimeout:
        raise _MirrorFailed(f"no connection within {_CONNECT_SECONDS} s") from None
    except requests.exceptions.ChunkedEncodingError:
        raise _Interrupted("the connection broke off") from None
    except (requests.ConnectionError, requests.Timeout):
        raise _Interrupted("the server could not be reached, or stopped answering") from None
    except requests.TooManyRedirects:
        raise _MirrorFailed("the server redirects without end") from None
    except (requests.RequestException, ValueError):
        raise _MirrorFailed("the address, or the server's answer, is malformed") from None


def _transfer_from_hub(file: HubFile, partial: _Partial) -> None:
    from pts_py.harness.download.hub_client import fetch

    try:
        cached = fetch(file)
    except Failure as error:
        raise _MirrorFailed(str(error)) from None
    partial.discard()
    shutil.copyfile(cached, partial.path)


def _transfer_http(url: str, partial: _Partial, checked: bool) -> None:
    headers = {"Accept-Encoding": "identity", "User-Agent": USER_AGENT}
    headers |= partial.resume_headers(checked)
    timeout = (_CONNECT_SECONDS, _SILENT_SECONDS)
    with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
        status = response.status_code
        start = partial.size if status == 206 else 0
        sent = re.match(r"bytes (\d+)-\d+/(\d+)?", response.headers.get("Content-Range", ""))
        if status == 416 or (status == 206 and (not sent or sent[1] != str(start))):
            partial.discard()
            raise _Interrupted("the server sent another part than the one asked for")
        if status not in (200, 206):
            raise _refusal(response)
        if not start:
            etag = response.headers.get("ETag", "")
            mark = response.headers.get("Last-Modified", "") if etag[:1] != '"' else etag
            partial.discard()
            partial.mark.write_text(mark, "latin-1")
        length = (sent and sent[2]) or response.headers.get("Content-Length", "")
        # Servers label a .tar.gz as gzip-encoded, and the hash is that of the packed bytes.
        if url.endswith("gz") and "Content-Encoding" in response.headers:
            del response.headers["Content-Encoding"]
            response.raw.headers.discard("Content-Encoding")
        total = int(length) if length.isdecimal() else None
        partial.write(response.iter_content(_CHUNK), start, total)
        if total and partial.size < total and "Content-Encoding" not in response.headers:
            raise _Interrupted("the connection broke off")


def _refusal(response: requests.Response) -> _MirrorFailed:
    status = response.status_code
    reason = f"HTTP {status}" + (", too many requests" if status == 429 else "")
    if status < 500 and status not in (408, 429):
        return _MirrorFailed(reason)
    asked = re.fullmatch(r"\d{1,9}", response.headers.get("Retry-After", "").strip())
    if (pause := int(asked[0]) if asked else 0) > _LONGEST_PAUSE_SECONDS:
        return _MirrorFailed(f"{reason}; try again in {pause} s")
    # One more, as the server rounds its figure.
    return _Interrupted(reason, pause + 1)


def _transfer_whole(url: str, partial: _Partial) -> None:
    partial.discard()
    if url.lower().startswith("file:") and not Path(url2pathname(urlsplit(url).path)).is_file():
        raise _MirrorFailed("there is no such file")
    try:
        source = urlopen(url, timeout=_SILENT_SECONDS)
    except OSError as error:
        raise _MirrorFailed(str(getattr(error, "reason", error))) from None
    with closing(source):
        length = source.headers.get("Content-Length")
        total = int(length) if length else None
        try:
            partial.write(iter(lambda: source.read(_CHUNK), b""), 0, total)
        except (TimeoutError, ConnectionError):
            raise _Interrupted("the connection broke off") from None
    if total and partial.size < total:
        raise _Interrupted("the connection broke off")


def _listed(problems: dict[str, _MirrorFailed]) -> str:
    return "".join(f"\n  {without_secrets(url)}: {why}" for url, why in problems.items())
