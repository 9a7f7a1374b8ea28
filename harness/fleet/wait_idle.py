"""Runs on a host: waits until the machine is idle, then becomes the pts-py command.

python -m pts_py.harness.fleet.wait_idle SECONDS DATA_FOLDER COMMAND...
"""

import os
import sys
import time

from pts_py.harness.messages import notify
from pts_py.harness.system import conditions
from pts_py.harness.system.software import mount_of
from pts_py.harness.system.sysfs import THIS_MACHINE
from pts_py.reporting.home import data_home

_BUSY_PERCENT = 20
_FIRST_LOOK_SECONDS = 0.3
_LATER_LOOK_SECONDS = 1
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "lustre", "gpfs", "beegfs", "ceph", "fuse", "afs")


def wait_until_idle(most_seconds: float) -> None:
    deadline = time.monotonic() + most_seconds
    if not most_seconds or (busy := _busy_percent(_FIRST_LOOK_SECONDS)) < _BUSY_PERCENT:
        return
    notify(f"Waiting for other processes, which use {busy:.0f}% of the CPUs")
    while _busy_percent(_LATER_LOOK_SECONDS) >= _BUSY_PERCENT:
        if time.monotonic() >= deadline:
            notify("The machine is still busy. Measuring anyway; the result will say so.")
            return


def _busy_percent(seconds: float) -> float:
    return conditions.watch_idle_machine(seconds).get(conditions.OTHER_CPU, 0)


def _share_the_users_lock() -> None:
    """Take turns with commands typed on this host, unless other machines see its data folder."""
    from pts_py.harness.measure.lock import lock_path

    if not mount_of(THIS_MACHINE, data_home().resolve()).file_system.startswith(
        _NETWORK_FILE_SYSTEMS
    ):
        os.environ["PTS_PY_LOCK"] = str(lock_path())


def main(idle_seconds: str, data_folder: str, *command: str) -> None:
    wait_until_idle(float(idle_seconds))
    _share_the_users_lock()
    os.environ["PTS_PY_HOME"] = data_folder
    os.execv(sys.executable, [sys.executable, "-I", "-m", "pts_py.harness", *command])


if __name__ == "__main__":
    main(*sys.argv[1:])
