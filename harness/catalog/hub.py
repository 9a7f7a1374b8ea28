"""Model files in Hugging Face repositories."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote

from pts_py.reporting.home import data_home

_NAME = r"\w[\w.-]{0,199}"
_REPOSITORY = rf"(?P<repository>{_NAME}/{_NAME})"
_PATH = r"(?P<path>(?:\w[\w.+ -]{0,199}/){0,16}\w[\w.+ -]{0,199}\.\w{1,16})"
# Pull requests, where many ONNX exports wait, are revisions with slashes in their names.
_REVISION = rf"(?P<revision>refs/(?:pr|convert)/{_NAME}|{_NAME})"
_FORMS = (
    rf"https?://(?:huggingface|hf)\.co/{_REPOSITORY}/(?:blob|resolve)/{_REVISION}/{_PATH}(?:\?.*)?",
    rf"hf://(?:models/)?{_REPOSITORY}(?:@{_REVISION})?/{_PATH}",
    rf"(?:hf:(?://)?)?{_REPOSITORY}[/:]{_PATH}(?:@{_REVISION})?",
)


class HubFile(NamedTuple):
    repository: str
    revision: str
    path: str


def parse_hub_file(text: str) -> HubFile | None:
    """`[hf:]OWNER/REPO/PATH[@REVISION]`, the hub's own `hf://` URI, or a file's web address."""
    for form in _FORMS:
        if match := re.fullmatch(form, unquote(text)):
            return HubFile(match["repository"], match["revision"] or "main", match["path"])
    return None


def fetch_hub_file(model: HubFile) -> Path:
    """The file and its companions in the data folder; each is downloaded once."""
    from pts_py.harness.catalog.user_files import companion_names

    path = _fetch(model)
    for name in companion_names(path):
        _fetch(model._replace(path=str(PurePosixPath(model.path).parent / name)))
    return path


def _fetch(file: HubFile) -> Path:
    revision = quote(file.revision, safe="")
    target = data_home() / "hub" / file.repository / revision / file.path
    if not target.is_file():
        from pts_py.harness.download.hub_access import hub_endpoint
        from pts_py.harness.download.mirrors import download

        path = f"{file.repository}/resolve/{revision}/{quote(file.path)}"
        download([f"{hub_endpoint()}/{path}"], target)
    return target
