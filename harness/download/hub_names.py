"""The ways to write a file or a repository on Hugging Face."""

import re
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import quote, unquote

_NAME = r"\w[\w.-]{0,199}"
_OWNED = rf"(?P<repository>{_NAME}/{_NAME})"
# The oldest repositories have no owner.
_REPOSITORY = rf"(?:(?P<kind>model|dataset|space)s/)?(?P<repository>{_NAME}(?:/{_NAME})?)"
_PATH = r"(?P<path>[^@?#:]+\.\w{1,16})"
# Pull requests, where many ONNX exports wait, are revisions with slashes in their names.
_REVISION = rf"(?P<revision>refs/(?:pr|convert)/{_NAME}|[\w.%+-]+)"
_LAST_REVISION = r"(?:@(?P<revision>[\w.%+/-]+))?"
_SITE = r"https?://(?:huggingface|hf)\.co"
_FORMS = (
    rf"{_SITE}/{_REPOSITORY}/(?:blob|resolve)/{_REVISION}/{_PATH}(?:[?#].*)?",
    rf"{_SITE}/{_REPOSITORY}(?:/tree/{_REVISION})?/?",
    rf"hf://(?:(?P<kind>model|dataset|space)s/)?{_OWNED}(?:@{_REVISION})?/{_PATH}",
    rf"(?:hf:(?://)?)?{_OWNED}[/:]{_PATH}{_LAST_REVISION}",
    rf"hf:(?://)?{_REPOSITORY}/?{_LAST_REVISION}",
)
_IN_CACHE = r".*/(model|dataset|space)s--([^/]+)/snapshots/([0-9a-f]{40})(?:/|$)(.*)"


class HubFile(NamedTuple):
    repository: str
    revision: str = "main"
    # Empty for the repository as a whole.
    path: str = ""
    kind: str = "model"

    @classmethod
    def cached_at(cls, path: Path) -> Self | None:
        """The commit, and any file, that a path in the layout of the hub's cache stands for."""
        found = re.fullmatch(_IN_CACHE, str(path))
        return cls(found[2].replace("--", "/"), found[3], found[4], found[1]) if found else None

    @property
    def cache_path(self) -> str:
        repository = self.repository.replace("/", "--")
        return f"{self.kind}s--{repository}/snapshots/{self.revision}/{self.path}"

    def __str__(self) -> str:
        kind = "" if self.kind == "model" else f"{self.kind}s/"
        revision = "" if self.revision == "main" else f"@{quote(self.revision, safe='')}"
        return f"hf://{kind}{self.repository}{revision}/{self.path}".rstrip("/")


def parse_hub_file(text: str) -> HubFile | None:
    """`[hf:]OWNER/REPO/PATH[@REVISION]`, `hf:OWNER/REPO`, an `hf://` URI or a web address."""
    found = next(filter(None, (re.fullmatch(form, text) for form in _FORMS)), None)
    if not found:
        return None
    # Decoded only after the split, as a revision's own slash is written %2F.
    file = HubFile(**{key: unquote(part) for key, part in found.groupdict().items() if part})
    parts = f"{file.revision}/{file.path or 'any'}".split("/")
    return file if all(part.strip(".") and part.isprintable() for part in parts) else None
