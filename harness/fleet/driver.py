"""A fleet job from its creation until every host has ended or been given up."""

import fcntl
import os
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from pts_py.harness.fleet import inventories
from pts_py.harness.fleet.bundles import code_contents, pack
from pts_py.harness.fleet.host_agent import MACHINE_LOCK
from pts_py.harness.fleet.request import REPEATED, FleetRequest, pack_request
from pts_py.harness.fleet.runs import FleetHost, FleetRun, job_folder, saved_jobs
from pts_py.harness.fleet.transport import Action, visit
from pts_py.harness.measure.plan import Destination
from pts_py.harness.messages import notify
from pts_py.reporting.results.writer import result_xml

# The first poll waits this long on the host, so that a short run is collected as it ends.
_FIRST_POLL_SECONDS = 10
_USUAL_POLL_SECONDS = 60


class Targets(NamedTuple):
    inventories: list[str]
    listed: str | None
    limit: str | None


class Polling(NamedTuple):
    # None: the usual time, and no poll while this machine is itself a measuring host.
    poll_seconds: float | None
    # How long a host that was running may stay out of reach.
    patience_seconds: float


def create_job(order: FleetRequest, targets: Targets, naming: Destination) -> FleetRun:
    job_id = secrets.token_hex(8)
    folder = job_folder(job_id)
    # Private, as it holds addresses and variables' values.
    folder.mkdir(mode=0o700, parents=True)
    try:
        if targets.listed is None:
            inventory = inventories.given_inventory(targets.inventories)
        else:
            inventory = inventories.write_inventory(targets.listed, folder)
        hosts = inventories.labelled(inventories.host_names(inventory, targets.limit), naming.run)
        request, models = pack_request(order, folder / "parcels")
        code = pack(code_contents(), folder / "parcels")
    except BaseException:
        shutil.rmtree(folder)
        raise
    if order.selection.repeated:
        (folder / REPEATED).write_bytes(result_xml(order.selection.repeated.file))
    job = FleetRun(
        id=job_id,
        fleet=_take_over(naming.result, hosts) or job_id,
        created=time.time(),
        result=naming.result,
        title=naming.title,
        description=naming.description,
        inventory=inventory,
        code=code,
        request=request,
        models=models,
        hosts=hosts,
    )
    job.save()
    return job


def begin(
    job: FleetRun, hosts: list[FleetHost], action: Action, on_change: Callable[[FleetHost], None]
) -> None:
    """Send the hosts what they lack, and start or resume their runs."""
    visit(job, hosts, action, on_change, send=True)


def follow(
    job: FleetRun, hosts: list[FleetHost], pace: Polling, on_change: Callable[[FleetHost], None]
) -> None:
    """Poll the running hosts until they end, resuming any whose run was killed."""
    last_seen = {host.name: time.monotonic() for host in hosts if host.state == "running"}
    began, first = time.monotonic(), True
    longest = pace.poll_seconds or _USUAL_POLL_SECONDS
    while waiting := [host for host in hosts if host.name in last_seen and not host.ended]:
        wait = min(_FIRST_POLL_SECONDS, longest) if first else 0
        if not first:
            # Sleep here and not in Ansible, whose waiting uses CPU: the controller may be a host.
            time.sleep(min(longest, time.monotonic() - began))
        with ExitStack() as stack:
            if pace.poll_seconds is None and _wait_for_this_machine(stack):
                wait, last_seen = 0, dict.fromkeys(last_seen, time.monotonic())
            visit(job, waiting, "advance", on_change, wait_seconds=wait)
        first = False
        now = time.monotonic()
        for host in waiting:
            if host.state != "unreachable":
                last_seen[host.name] = now
            elif now - last_seen[host.name] >= pace.patience_seconds:
                del last_seen[host.name]


def _wait_for_this_machine(stack: ExitStack) -> bool:
    """Hold the machine's fleet lock, as Ansible would disturb a run here. True if it waited."""
    try:
        lock = os.open(MACHINE_LOCK, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return False
    stack.callback(os.close, lock)
    try:
        fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        notify("This machine is measuring as a host, so the next report comes when it has ended.")
        fcntl.flock(lock, fcntl.LOCK_SH)
        return True
    return False


def release_bundles(job: FleetRun) -> None:
    """Free the copies of the user's models once no host can need them."""
    if all(host.state == "done" for host in job.hosts):
        shutil.rmtree(job.folder / "parcels", ignore_errors=True)


def _take_over(result: str, hosts: list[FleetHost]) -> str | None:
    """The fleet that these hosts complete, if the result's last one has no run of any of them.

    Earlier jobs forget the hosts that they got nothing from, as the new job stands in for them.
    """
    earlier = [job for job in saved_jobs() if job.result == result]
    if not earlier:
        return None
    names = {host.name for host in hosts}
    for job in earlier:
        job.hosts = [h for h in job.hosts if h.name not in names or not _came_to_nothing(h)]
        job.save()
    fleet = earlier[-1].fleet
    members = {host.name for job in earlier if job.fleet == fleet for host in job.hosts}
    return None if names & members else fleet


def _came_to_nothing(host: FleetHost) -> bool:
    return not host.reached or (host.ended and not host.trials)
