"""Fetches a result from a URL or from OpenBenchmarking.org. Nothing else here uses the network."""

import io
import os
import re
import time
from pathlib import PurePosixPath
from urllib.parse import unquote

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.names import file_name
from pts_py.reporting.results.xml import check_size
from pts_py.reporting.version import USER_AGENT

_PUBLIC_ID = r"\d{7}-[A-Z0-9]{2,8}-[A-Z0-9]{3,16}"
_SILENCE_LIMIT_S = 30
_TIME_LIMIT_S = 600
# A login or a check for robots may stand in the way.
_SAVE_IT = "Open that exact address in a browser, save the XML, and give that file."


def is_remote(reference: str) -> bool:
    return reference.lower().startswith(("http://", "https://")) or bool(_public_id(reference))


def remote_name(reference: str) -> str:
    """A name for the result that holds nothing of the address's credentials or query."""
    if public_id := _public_id(reference):
        return public_id
    path = PurePosixPath(
        unquote(re.split("[?#]", reference)[0].split("//", 1)[1].partition("/")[2])
    )
    return file_name((path.parent.name if path.stem == "composite" else path.stem) or "download")


def without_secrets(url: str) -> str:
    """An address fit for a message: no login, query or fragment."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)


def download(reference: str) -> io.BytesIO:
    import requests
    import truststore

    from pts_py.reporting.results.tls import UNVERIFIED, is_unverified

    # Trust the system's certificates as well, as pip does.
    truststore.inject_into_ssl()
    url = _address(reference)
    shown = without_secrets(url)
    content, deadline = io.BytesIO(), time.monotonic() + _TIME_LIMIT_S
    headers = {"User-Agent": USER_AGENT}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=_SILENCE_LIMIT_S) as reply:
            if not reply.ok:
                advice = _SAVE_IT if reply.status_code in (401, 403) else ""
                raise InputError(
                    f"{shown} answered {reply.status_code} {reply.reason}. {advice}".strip()
                )
            for chunk in reply.iter_content(2**16):
                content.write(chunk)
                check_size(content.tell(), shown)
                if time.monotonic() > deadline:
                    raise requests.Timeout
    except (requests.RequestException, ValueError) as error:
        # The library's own words would repeat the query, which may hold a token.
        cause = "the server could not be reached, or stopped answering"
        if isinstance(error, requests.exceptions.ChunkedEncodingError):
            cause = "the connection broke off"
        elif isinstance(error, ValueError | requests.TooManyRedirects):
            cause = "the address, or the one that it leads to, is not valid"
        elif is_unverified(error):
            cause = UNVERIFIED
        raise InputError(f"{shown} could not be fetched: {cause}.") from error
    content.seek(0)
    if re.match(rb"\s*<(!doctype html|html)", content.getbuffer()[:200], re.IGNORECASE):
        raise InputError(f"{shown} sent a web page, not a result file. {_SAVE_IT}")
    return content


def _address(reference: str) -> str:
    if public_id := _public_id(reference):
        site = os.environ.get("PTS_PY_OPENBENCHMARKING_URL") or "https://openbenchmarking.org"
        return f"{site.rstrip('/')}/result/{public_id}&export=xml"
    return reference


def _public_id(reference: str) -> str:
    """The ID in `2302119-NE-ONNXRUNTI95`, or in the address of that result's page."""
    page = r"https?://(?:\w+\.)?openbenchmarking\.org/result/"
    match = re.fullmatch(rf"(?:{page})?({_PUBLIC_ID})(?:[&?#/].*)?", reference.strip(), re.I)
    return match[1].upper() if match else ""
