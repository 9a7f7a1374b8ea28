"""The machine and the variables that a run began with. A resumed run needs the same."""

import os

from msgspec import Struct

from pts_py.harness.messages import notify
from pts_py.harness.system.cpu import allowed_cpus
from pts_py.harness.system.facts import SystemFacts
from pts_py.profiles.common.threads import auto_threads
from pts_py.reporting.results.privacy import affects_speed


class MachineSignature(Struct, frozen=True):
    machine: str = ""
    speed_variables: dict[str, str] = {}
    virtual: bool | None = None


def machine_signature(facts: SystemFacts) -> MachineSignature:
    processor = facts.hardware.get("Processor", "an unknown processor")
    machine = f"{processor}, CPUs allowed: {len(allowed_cpus())}, Auto threads: {auto_threads()}"
    return MachineSignature(machine, _speed_variables(), facts.virtual)


def restore_variables(wanted: dict[str, str]) -> None:
    present = _speed_variables()
    if changed := sorted({name for name, _ in present.items() ^ wanted.items()}):
        notify(f"As they were when the run began, not as they are now: {', '.join(changed)}.")
    for name in present:
        del os.environ[name]
    os.environ.update(wanted)


def _speed_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if affects_speed(name)}
