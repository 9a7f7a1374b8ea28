"""Drives the harness's pip for another environment, and keeps CUDA out of a CPU install."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pts_py.harness.errors import Failure
from pts_py.harness.install.steps import Steps
from pts_py.harness.messages import notify

_CUDA_PACKAGE = re.compile(r"nvidia-|cuda-")


class _Metadata(Struct):
    name: str
    version: str
    requires_dist: list[str] = []


class _Chosen(Struct):
    metadata: _Metadata


class Resolution(Struct):
    """pip's report of what it would install."""

    install: list[_Chosen]
    environment: dict[str, str]

    @property
    def packages(self) -> set[str]:
        return {canonicalize_name(chosen.metadata.name) for chosen in self.install}

    @property
    def dependencies(self) -> set[str]:
        needs = (Requirement(text) for c in self.install for text in c.metadata.requires_dist)
        return {
            canonicalize_name(need.name)
            for need in needs
            if not need.marker or need.marker.evaluate(self.environment | {"extra": ""})
        }

    @property
    def cuda_packages(self) -> list[str]:
        builds = (c.metadata for c in self.install if "+cu" in c.metadata.version)
        named = filter(_CUDA_PACKAGE.match, self.packages | self.dependencies)
        return [*(f"{build.name} {build.version}" for build in builds), *sorted(named)]


class Pip(NamedTuple):
    steps: Steps
    python: Path

    def command(self, *arguments: str | Path) -> list[str | Path]:
        quiet = ("--disable-pip-version-check", "--no-input", "--no-color")
        return [sys.executable, "-m", "pip", "--python", self.python, *quiet, *arguments]

    def run(self, *arguments: str | Path) -> None:
        self.steps.run("pip", self.command(*arguments))

    def resolve(self, *arguments: str | Path) -> Resolution:
        report = self.steps.log.with_suffix(".json")
        self.run(
            "install",
            "--no-user",
            "--dry-run",
            "--ignore-installed",
            "--report",
            report,
            *arguments,
        )
        resolution = msgspec.json.decode(report.read_bytes(), type=Resolution)
        report.unlink()
        return resolution

    def cpu_sources(self, wanted: Sequence[str | Path], cpu_index: str) -> list[str]:
        """The options that make pip choose CPU builds: none, if its own sources have them."""
        if not self._cuda_packages(*wanted):
            return []
        notify("pip's sources offer a CUDA build, so the index of CPU builds is added.")
        sources = ["--extra-index-url", os.environ.get("PTS_PY_CPU_INDEX") or cpu_index]
        if cuda := self._cuda_packages(*wanted, *sources):
            raise Failure(
                f"{self.steps.task} was stopped: pip found no CPU build, and would install "
                f"gigabytes of CUDA ({', '.join(cuda[:3])}). Set PTS_PY_CPU_INDEX to an index of "
                f"CPU builds, or use --python with an environment of your own. "
                f"The log is {self.steps.log}"
            )
        return sources

    def _cuda_packages(self, *wanted: str | Path) -> list[str]:
        # Where an index serves no metadata, a dry run downloads. So try the named packages first.
        resolution = self.resolve("--no-deps", *wanted)
        if not resolution.cuda_packages and resolution.dependencies - resolution.packages:
            resolution = self.resolve(*wanted)
        return resolution.cuda_packages
