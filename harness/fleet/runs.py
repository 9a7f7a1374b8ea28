"""What the controller remembers of each `fleet run`, so that any later command can pick it up."""

import hashlib
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home
from pts_py.reporting.results.atomic import write_atomically

State = Literal["new", "running", "interrupted", "done", "failed", "stopped", "unreachable"]


class Inventory(Struct, frozen=True):
    sources: list[str]
    # Ansible reads `ansible.cfg` there, and resolves relative paths from it.
    directory: str


class FleetHost(Struct):
    # Its name in the inventory, and its run's name in the result.
    name: str
    label: str
    state: State = "new"
    # The cause of a failure, or what the host is doing.
    detail: str = ""
    trials: int = 0
    # Whether it has ever answered, and whether it has sent trials that the result lacks.
    reached: bool = False
    unmerged: bool = False

    @property
    def key(self) -> str:
        """Its folder's name, here and on the host. visit.yml computes the same."""
        return hashlib.sha1(self.name.encode(), usedforsecurity=False).hexdigest()[:16]

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed", "stopped")


class FleetRun(Struct, kw_only=True):
    id: str
    # Runs with the same value are compared as peers. A run that replaces failed hosts reuses it.
    fleet: str
    created: float
    result: str
    title: str
    description: str = ""
    inventory: Inventory
    code: str
    request: str
    models: list[str]
    hosts: list[FleetHost]

    @property
    def folder(self) -> Path:
        return job_folder(self.id)

    @property
    def bundles(self) -> list[str]:
        return [self.code, self.request, *self.models]

    def inbox(self, host: FleetHost) -> Path:
        return self.folder / "hosts" / host.key

    def save(self) -> None:
        write_atomically(self.folder / "job.json", msgspec.json.encode(self))


def job_folder(job_id: str) -> Path:
    return data_home() / "fleets" / job_id


def saved_jobs() -> list[FleetRun]:
    """Every job, oldest first."""
    paths = (data_home() / "fleets").glob("*/job.json")
    return sorted(map(_load, paths), key=lambda job: job.created)


def _load(path: Path) -> FleetRun:
    try:
        return msgspec.json.decode(path.read_bytes(), type=FleetRun)
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}). Remove its folder to go on.") from error
