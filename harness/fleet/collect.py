"""Merges what the hosts sent into one saved result. Doing so again changes nothing."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from pts_py.harness.fleet.request import REPEATED
from pts_py.harness.fleet.runs import FleetHost, FleetRun
from pts_py.harness.fleet.transport import TEST_LOGS
from pts_py.reporting.errors import InputError
from pts_py.reporting.results import store
from pts_py.reporting.results.edits import keep_runs, rename_runs, reorder_runs
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import ResultFile, Run, json_text
from pts_py.reporting.results.names import distinct_name
from pts_py.reporting.results.reader import read_result_file

_ABSENCE_NOTE = "Hosts that did not finish: "


class _Delivery(NamedTuple):
    job: FleetRun
    host: FleetHost
    file: ResultFile


def gather(jobs: list[FleetRun]) -> ResultFile | None:
    """The result of jobs that share one, or None while no host has sent anything."""
    name = jobs[0].result
    exists = (store.result_folder(name) / store.COMPOSITE).exists()
    deliveries = [
        delivery
        for job in jobs
        for host in job.hosts
        if (host.unmerged or not exists) and (delivery := _delivery(job, host))
    ]
    if not deliveries and not exists:
        return None
    file = store.update_result(name, lambda saved: _merged(saved, deliveries, jobs))
    names = {run.extras.id: run.name for run in file.runs}
    for delivery in deliveries:
        _save_logs(delivery, names, store.result_folder(name))
        delivery.host.unmerged = False
    for job in jobs:
        job.save()
    return file


def _delivery(job: FleetRun, host: FleetHost) -> _Delivery | None:
    path = job.inbox(host) / store.COMPOSITE
    if not path.exists():
        return None
    try:
        file = read_result_file(path)
    except InputError as error:
        host.state, host.detail = "failed", str(error)
        return None
    # Keep the runs named after the job's ID. The others come from a repeated result.
    own = [run.name for run in file.runs if run.name.startswith(job.id)]
    return _Delivery(job, host, keep_runs(file, own))


def _merged(
    saved: ResultFile | None, deliveries: list[_Delivery], jobs: list[FleetRun]
) -> ResultFile:
    saved = saved or _first_file(jobs[0], deliveries[0].file)
    by_id = {run.extras.id: run for run in saved.runs}
    taken = {run.name for run in saved.runs}
    files = []
    for job, host, file in deliveries:
        names = {}
        for run in file.runs:
            wanted = host.label + run.name.removeprefix(job.id)
            earlier = by_id.get(run.extras.id)
            names[run.name] = earlier.name if earlier else distinct_name(wanted, taken)
            taken.add(names[run.name])
        runs = tuple(_in_fleet(run, job, by_id.get(run.extras.id)) for run in file.runs)
        files.append(rename_runs(replace(file, runs=runs), names))
    renewed = {run.name for file in files for run in file.runs}
    kept = keep_runs(saved, [run.name for run in saved.runs if run.name not in renewed])
    merged = reorder_runs(merge([kept, *files]).file, [run.name for run in saved.runs])
    return replace(merged, notes=_notes(saved.notes, jobs))


def _first_file(job: FleetRun, delivered: ResultFile) -> ResultFile:
    if (repeated := job.folder / REPEATED).exists():
        return replace(read_result_file(repeated), title=job.title)
    return ResultFile(title=job.title, description=job.description, client=delivered.client)


def _in_fleet(run: Run, job: FleetRun, earlier: Run | None) -> Run:
    # Keep the price and notes that the user has added since the last merge.
    edited = earlier or run
    return replace(
        run,
        json_text=json_text(run.data, replace(run.extras, fleet=job.fleet)),
        price_text=edited.price_text,
        notes=edited.notes,
    )


def _notes(notes: str, jobs: list[FleetRun]) -> str:
    """Name the missing hosts to the result's readers. Causes hold addresses, so they stay out."""
    lines = [line for line in notes.splitlines() if not line.startswith(_ABSENCE_NOTE)]
    absent = [f"{h.label} ({h.state})" for job in jobs for h in job.hosts if h.state != "done"]
    return "\n".join([*lines, *([_ABSENCE_NOTE + ", ".join(absent)] if absent else [])])


def _save_logs(delivery: _Delivery, names: dict[str, str], folder: Path) -> None:
    job, host, file = delivery
    path = job.inbox(host) / TEST_LOGS
    logs = msgspec.json.decode(path.read_bytes(), type=dict[str, str]) if path.exists() else {}
    for sent, text in logs.items():
        key, _, file_name = sent.partition("/")
        # The folder must look like a result's key, so that a host cannot choose a path here.
        for run in file.runs if re.fullmatch(r"[\w-]{1,100}", key) else ():
            if text and file_name == store.log_path(folder, key, run.name).name:
                name = names[run.extras.id]
                target = store.log_path(folder, key, name)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(text.replace(run.name, name) + "\n", encoding="utf-8")
