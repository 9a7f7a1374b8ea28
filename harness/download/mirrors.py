"""Fetches a file from the first mirror that has the right bytes, resuming where it stopped."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname, urlopen

import requests

from pts_py.harness.download.digests import Digest
from pts_py.harness.download.hub_access import at_chosen_hub, hub_headers, is_at_hub, is_hub_offline
from pts_py.harness.download.progress import DownloadProgress
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.harness.process.locks import locked
from pts_py.reporting.results.remote import without_secrets
from pts_py.reporting.version import USER_AGENT

_CHUNK = 64 * 1024
_CONNECT_SECONDS, _SILENT_SECONDS = 15, 60
# Attempts in a row that bring no new bytes, before the next mirror is tried.
_FRUITLESS_ATTEMPTS = 3
# Hugging Face counts requests in windows of five minutes.
_USUAL_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 300


class _MirrorFailed(Exception):
    """This mirror will not give the file."""


class _Interrupted(_MirrorFailed):
    """The transfer broke off, and another attempt may get further."""

    def __init__(self, reason: str, pause_seconds: int = 0) -> None:
        super().__init__(reason)
        self.pause_seconds = pause_seconds


def download(urls: Sequence[str], target: Path, digest: Digest | None = None) -> None:
    """Put the file at `target`, which appears only once it is whole and has the right hash."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = _Partial(target)
    problems: list[tuple[str, _MirrorFailed]] = []
    with locked(target.with_name(f".{target.name}.lock"), f"another download of {target.name}"):
        for url in map(at_chosen_hub, urls):
            try:
                _fetch(url, partial, digest)
            except _MirrorFailed as problem:
                problems.append((url, problem))
            else:
                partial.finish()
                if problems:
                    notify(f"{target.name} came from another mirror, after:{_listed(problems)}")
                return
    raise Failure(f"{target.name} could not be downloaded:{_listed(problems)}")


class _Partial:
    """The bytes fetched so far, and the server's mark for the version that they belong to."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.path = target.with_name(f"{target.name}.part")
        self.mark = target.with_name(f".{target.name}.etag")

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def resume_headers(self, checked: bool) -> dict[str, str]:
        """Without a hash or a mark, the rest might belong to another version of the file."""
        mark = self.mark.read_text("latin-1") if self.mark.exists() else ""
        if not self.size or not (checked or mark):
            return {}
        return {"Range": f"bytes={self.size}-"} | ({} if checked else {"If-Range": mark})

    def write(self, chunks: Iterator[bytes], start: int, total: int | None) -> None:
        with (
            self.path.open("ab" if start else "wb") as file,
            DownloadProgress(self.target.name, start, total) as progress,
        ):
            for chunk in chunks:
                file.write(chunk)
                progress.advance(len(chunk))
            file.flush()
            os.fsync(file.fileno())

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self.mark.unlink(missing_ok=True)

    def finish(self) -> None:
        self.path.replace(self.target)
        self.discard()


def _fetch(url: str, partial: _Partial, digest: Digest | None) -> None:
    inherited = partial.size > 0
    if inherited and digest and digest.of(partial.path) == digest.hex:
        return
    _transfer_with_retries(url, partial, checked=digest is not None)
    if digest is None:
        if not partial.size:
            raise _MirrorFailed("the file is empty")
    elif (actual := digest.of(partial.path)) != digest.hex:
        partial.discard()
        if not inherited:
            raise _MirrorFailed(
                f"wrong bytes: the {digest.algorithm.upper()} is {actual}, not {digest.hex}"
            )
        # The fault may lie in the part that came earlier, from elsewhere.
        _fetch(url, partial, digest)


def _transfer_with_retries(url: str, partial: _Partial, checked: bool) -> None:
    fruitless, furthest = 0, partial.size
    while True:
        try:
            return _transfer(url, partial, checked)
        except _Interrupted as problem:
            fruitless = 0 if partial.size > furthest else fruitless + 1
            furthest = max(furthest, partial.size)
            if fruitless == _FRUITLESS_ATTEMPTS:
                raise
            if problem.pause_seconds > _USUAL_PAUSE_SECONDS:
                notify(f"{partial.target.name}: {problem}; waiting {problem.pause_seconds} s.")
            time.sleep(problem.pause_seconds)


def _transfer(url: str, partial: _Partial, checked: bool) -> None:
    scheme = url.partition(":")[0].lower()
    try:
        if scheme in ("http", "https"):
            _transfer_http(url, partial, checked)
        elif scheme in ("ftp", "file"):
            _transfer_whole(url, partial)
        else:
            raise _MirrorFailed("only http, https, ftp and file addresses can be fetched")
    # The library's own messages quote whole addresses, with their passwords and signatures.
    except requests.exceptions.SSLError:
        raise _MirrorFailed("the server's TLS certificate could not be verified") from None
    except requests.exceptions.ConnectTimeout:
        raise _MirrorFailed(f"no connection within {_CONNECT_SECONDS} s") from None
    except requests.exceptions.ChunkedEncodingError:
        raise _Interrupted("the connection broke off") from None
    except (requests.ConnectionError, requests.Timeout):
        raise _Interrupted("the server could not be reached, or stopped answering") from None
    except (requests.RequestException, ValueError) as error:
        raise _MirrorFailed(f"the request failed ({type(error).__name__})") from None


def _transfer_http(url: str, partial: _Partial, checked: bool) -> None:
    if is_at_hub(url) and is_hub_offline():
        raise _MirrorFailed("HF_HUB_OFFLINE is set")
    resume = partial.resume_headers(checked)
    headers = {"Accept-Encoding": "identity", "User-Agent": USER_AGENT}
    # The library drops the token from a redirect to another host, port or scheme.
    headers |= hub_headers(url) | resume
    timeout = (_CONNECT_SECONDS, _SILENT_SECONDS)
    # Without an `auth`, a login in ~/.netrc would replace the token.
    auth = (lambda request: request) if "Authorization" in headers else None
    with requests.get(url, headers=headers, auth=auth, stream=True, timeout=timeout) as response:
        status = response.status_code
        start = partial.size if status == 206 else 0
        sent = re.match(r"bytes (\d+)-\d+/(\d+)?", response.headers.get("Content-Range", ""))
        if status == 416 or (status == 206 and (not sent or sent[1] != str(start))):
            partial.discard()
            raise _Interrupted("the server sent another part than the one asked for")
        if status not in (200, 206):
            raise _refusal(url, response)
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


def _refusal(url: str, response: requests.Response) -> _MirrorFailed:
    status = response.status_code
    reason = f"HTTP {status}"
    if status in (401, 403) and is_at_hub(url):
        reason += "; check the name, and for a gated model or an expired login set HF_TOKEN"
    if status == 429:
        reason += ", too many requests"
        reason += " (HF_TOKEN raises the limit)" if is_at_hub(url) and not hub_headers(url) else ""
    if status < 500 and status not in (408, 429):
        return _MirrorFailed(reason)
    if (pause := _pause_seconds(response)) > _LONGEST_PAUSE_SECONDS:
        return _MirrorFailed(f"{reason}; try again in {pause} s")
    # One more, as the server rounds its figure.
    return _Interrupted(reason, pause + _USUAL_PAUSE_SECONDS)


def _pause_seconds(response: requests.Response) -> int:
    """What a spent `RateLimit` (Hugging Face's way) or `Retry-After` asks for."""
    spent = re.search(r"\br=0\s*;\s*t=(\d{1,9})", response.headers.get("RateLimit", ""))
    asked = spent or re.fullmatch(r"(\d{1,9})", response.headers.get("Retry-After", "").strip())
    return int(asked[1]) if asked else 0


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


def _listed(problems: list[tuple[str, _MirrorFailed]]) -> str:
    return "".join(f"\n  {without_secrets(url)}: {problem}" for url, problem in problems)
