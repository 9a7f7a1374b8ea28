"""The reference probe: a fixed workload that shows when the machine itself changed speed."""

import os
import sys

import msgspec
from msgspec import Struct

from pts_py.harness.measure import probe_kernels
from pts_py.harness.process.supervisor import Supervisor
from pts_py.profiles.common.threads import auto_threads

_TIMEOUT_SECONDS = 60
# What the interpreter needs in order to start and find numpy. Tuning variables stay out, or
# the probe would take the change that the user is testing for a change in the machine.
_INHERITED = ("HOME", "PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH")


class ProbeReading(Struct, frozen=True, tag="probe"):
    library: str
    milliseconds: dict[str, float]
    round: int = 0
    version: int = 0
    threads: int = 0


def run_probe(supervisor: Supervisor, round_number: int) -> ProbeReading | None:
    """One reading, or None if the probe failed; verdicts then allow for more drift."""
    scratch = supervisor.scratch
    threads, reading = auto_threads(), scratch / "probe.json"
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    env |= {"READING": str(reading), "OMP_NUM_THREADS": str(threads)}
    finished = supervisor.run(
        [sys.executable, "-P", probe_kernels.__file__],
        cwd=scratch,
        env=env,
        output=scratch / "probe.log",
        timeout=_TIMEOUT_SECONDS,
    )
    if finished.problem:
        return None
    timed = msgspec.json.decode(reading.read_bytes(), type=ProbeReading)
    return msgspec.structs.replace(
        timed, round=round_number, version=probe_kernels.VERSION, threads=threads
    )
