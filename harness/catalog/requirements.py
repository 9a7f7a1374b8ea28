"""A profile's requirements file, and a variant's changes to it."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from pts_py.harness.catalog.locations import RECORD, environments_root
from pts_py.harness.catalog.model import REQUIREMENTS, Profile
from pts_py.reporting.errors import InputError

_NAME = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(?:$|[\[(<>=!~;@]|--hash)")
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(\S.*)")
# Other builds of a package, which install the same modules and so cannot stand beside it.
_BUILD_SUFFIX = re.compile(r"-(?:cpu|gpu|nightly|openvino|rocm|directml)$")


def pinned_lines(profile: Profile, file_name: str) -> list[str]:
    """The lines of a requirements file and of those that it includes, without comments."""
    path = profile.file(file_name)
    if path is None and file_name != REQUIREMENTS:
        raise InputError(f"{profile.folder} has no requirements file {file_name}.")
    return list(_lines(path.resolve(), ())) if path else []


def is_installed(profile: Profile, file_name: str) -> bool:
    """Whether an environment was built from these pins. It keeps a copy of them."""
    pins = pinned_lines(profile, file_name)
    copies = (environments_root() / profile.id).glob(f"*/{REQUIREMENTS}")
    return any(
        copy.read_text("utf-8").splitlines() == pins and copy.with_name(RECORD).exists()
        for copy in copies
    )


def package_of(requirement: str) -> str:
    """The package that a requirement names. An option, a path or a URL names none."""
    match = _NAME.match(requirement)
    is_file = match and match[1].endswith((".whl", ".gz", ".zip"))
    return canonicalize_name(match[1]) if match and not is_file else ""


def without_packages(lines: list[str], packages: Collection[str]) -> list[str]:
    replaced = {_BUILD_SUFFIX.sub("", package) for package in packages}
    return [line for line in lines if _BUILD_SUFFIX.sub("", package_of(line)) not in replaced]


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """A requirements file's lines, with continuations joined and without comments or blanks."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    for written in re.finditer(r"(?:\\\n|.)+", text):
        if line := re.sub(r"(?:^|\s)#.*", "", written[0].replace("\\\n", " ")).strip():
            yield text.count("\n", 0, written.start()) + 1, line


def _lines(path: Path, includers: tuple[Path, ...]) -> Iterator[str]:
    if path in includers:
        raise InputError(f"{path} includes itself.")
    for _, line in numbered_lines(path):
        if included := _INCLUDE.fullmatch(line):
            yield from _lines((path.parent / included[1]).resolve(), (*includers, path))
        else:
            yield line
