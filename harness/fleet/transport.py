"""One visit to a job's hosts: tell them to act, and keep what they report."""

import base64
import re
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from pts_py.harness.fleet.host_agent import REPORT_MARK
from pts_py.harness.fleet.playbook import TaskResult, play
from pts_py.harness.fleet.runs import FleetHost, FleetRun, State
from pts_py.reporting.export.terminal import plain
from pts_py.reporting.results.atomic import write_atomically
from pts_py.reporting.results.store import COMPOSITE

# `advance` starts or resumes a run that has not ended; `retry` also one that failed or was stopped.
Action = Literal["look", "advance", "retry", "stop"]

TEST_LOGS = "test-logs.json"
HOST_LOG = "log"

# A connection that died without a word is given up after this long.
_ANSWER_SECONDS = 90
_LARGEST_REPORT_BYTES = 2**28
_LONGEST_DETAIL = 400
_CAUSE = re.compile(r"^(?:pts-py[\w -]*: (.*)|Failed: (.*\n.*))", re.MULTILINE)


class HostStatus(Struct):
    state: State
    trials: int
    log: str
    composite: str
    test_logs: dict[str, str]


def visit(
    job: FleetRun,
    hosts: list[FleetHost],
    action: Action,
    on_change: Callable[[FleetHost], None],
    *,
    send: bool = False,
    wait_seconds: float = 0,
) -> None:
    """Update the hosts. With `wait_seconds`, each answers when its run ends or the time is up."""
    if not hosts:
        return
    unanswered = {host.name: host for host in hosts}

    def limit(private: Path) -> str:
        # Use regular expressions, as Ansible would take a name's `*` or `!` for a pattern.
        (private / "limit").write_text("\n".join(f"~^{re.escape(h.name)}$" for h in hosts))
        return f"@{private / 'limit'}"

    def variables(private: Path) -> dict[str, object]:
        # Pass a link, as Ansible would take braces in the data folder's path for a template.
        (private / "outbox").symlink_to(job.folder / "parcels")
        return {
            "pts_outbox": str(private / "outbox"),
            "pts_parcels": [f"{bundle}.zip" for bundle in job.bundles],
            "pts_hosts": [host.key for host in hosts],
            "pts_job": job.id,
            "pts_request": job.request,
            "pts_action": action,
            "pts_deadline": time.time() + wait_seconds,
            "pts_timeout": int(wait_seconds) + _ANSWER_SECONDS,
        }

    def on_answer(answer: TaskResult) -> None:
        is_last = answer.outcome != "ok" or answer.task == "report"
        if is_last and (host := unanswered.pop(answer.host, None)):
            _take_answer(job, host, answer)
            on_change(host)

    try:
        skip = "" if send else "send"
        complaint = play(
            "visit.yml", job.inventory, on_answer, limit=limit, variables=variables, skip=skip
        )
        for host in unanswered.values():
            host.state = "unreachable"
            host.detail = _one_line(
                f"Ansible did not visit it; is it in the inventory? {complaint}"
            )
            on_change(host)
    finally:
        job.save()


def _take_answer(job: FleetRun, host: FleetHost, answer: TaskResult) -> None:
    if answer.outcome != "ok":
        # A failed report marks the host unreachable, not failed: its run may still be going.
        lost = answer.outcome == "unreachable" or answer.task == "report"
        host.state = "unreachable" if lost else "failed"
        host.detail = _one_line(answer.error.rpartition("via ssh: ")[2])
        return
    try:
        report = _decode(answer.output)
    except (ValueError, zlib.error) as error:
        host.state, host.detail = "unreachable", _one_line(f"Its report is damaged: {error}")
        return
    host.state, host.trials, host.reached = report.state, report.trials, True
    host.detail = _one_line(_detail(report).replace(job.id, host.label))
    inbox = job.inbox(host)
    write_atomically(inbox / HOST_LOG, report.log.encode(), durable=False)
    if report.composite:
        write_atomically(inbox / COMPOSITE, report.composite.encode())
        write_atomically(inbox / TEST_LOGS, msgspec.json.encode(report.test_logs))
        host.unmerged = True


def _decode(output: str) -> HostStatus:
    # A login script may print before the report.
    packed = base64.b64decode(output.rpartition(REPORT_MARK)[2].partition("\n")[0])
    text = zlib.decompressobj().decompress(packed, _LARGEST_REPORT_BYTES)
    return msgspec.json.decode(text, type=HostStatus)


def _detail(report: HostStatus) -> str:
    if report.state == "failed" and (causes := _CAUSE.findall(report.log)):
        return "".join(causes[-1]).replace("\n", ": ")
    if report.state == "interrupted":
        return "The run is not going; `pts-py fleet collect` resumes it."
    return "" if report.state in ("done", "stopped") else report.log.rpartition("\n")[2]


def _one_line(text: str) -> str:
    """A host's words, made safe for a terminal."""
    return plain(" ".join(text[: 10 * _LONGEST_DETAIL].replace("@@", "").split()))[:_LONGEST_DETAIL]
