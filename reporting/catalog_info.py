"""What reports need to know of profiles and suites, as plain records filled by the harness."""

from typing import NamedTuple


class Revision(NamedTuple):
    version: str
    date: str
    change: str


class ProfileInfo(NamedTuple):
    id: str
    title: str
    description: str = ""
    project_url: str = ""
    test_type: str = ""
    maintainer: str = ""
    platforms: tuple[str, ...] = ()
    # Newest first.
    revisions: tuple[Revision, ...] = ()


class SuiteInfo(NamedTuple):
    name: str
    title: str
    # Bare names such as `onnx`, nested suites flattened, so `py/` and `pts/` results group alike.
    tests: frozenset[str]


class About(NamedTuple):
    # By ID without its version, such as `py/onnx`.
    profiles: dict[str, ProfileInfo]
    suites: tuple[SuiteInfo, ...]
