"""downloads.xml: the files that a profile needs, with their mirrors and hashes."""

import re
from typing import NamedTuple

from pts_py.harness.catalog.machine import architecture
from pts_py.harness.catalog.model import PLATFORM, Case, OptionPairs, Profile
from pts_py.harness.catalog.xml_fields import Node, read_definition

FILE_NAME = "downloads.xml"

# The strongest first.
_ALGORITHMS = ("SHA384", "SHA256", "MD5")
_GITHUB_PAGE = re.compile(r"^(https://github\.com/[^/]+/[^/]+)/blob/")


class ProfileFile(NamedTuple):
    name: str
    # If empty, the user must supply the file.
    urls: tuple[str, ...]
    size: int
    algorithm: str
    hash: str
    optional: bool
    # The choices that need the file. If empty, every case needs it.
    for_options: OptionPairs

    def is_chosen_by(self, case: Case) -> bool:
        return any(case.chooses(option, name) for option, name in self.for_options)


def read_downloads(profile: Profile) -> list[ProfileFile]:
    """The files for this operating system and architecture."""
    path = profile.folder / FILE_NAME
    if not path.is_file():
        return []
    packages = read_definition(path).all("Downloads/Package")
    return [_download(package) for package in packages if _is_for_this_machine(package)]


def _is_for_this_machine(package: Node) -> bool:
    ours = {"PlatformSpecific": PLATFORM.lower(), "ArchitectureSpecific": architecture()}
    return all(own in map(str.lower, package.items(field) or [own]) for field, own in ours.items())


def _download(package: Node) -> ProfileFile:
    # A `blob` address on GitHub is the file's web page, which some profiles give by mistake.
    urls = tuple(_GITHUB_PAGE.sub(r"\1/raw/", url) for url in package.items("URL"))
    name = package.text("FileName") or (urls[0].rpartition("/")[2] if urls else "")
    if name in ("", ".", "..") or "/" in name:
        raise package.bad_value("FileName", "the name of a file, without a folder")
    algorithm = next((field for field in _ALGORITHMS if package.text(field)), "")
    size = package.text("FileSize")
    return ProfileFile(
        name=name,
        urls=urls,
        size=int(size) if size.isdecimal() and len(size) < 20 else 0,
        algorithm=algorithm.lower(),
        hash=package.text(algorithm).lower() if algorithm else "",
        optional=package.flag("Optional"),
        for_options=tuple(pair for node in package.all("ForOption") for pair in node.settings(";")),
    )
