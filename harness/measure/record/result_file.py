"""Puts a run's present state into its result file, beside whatever else the file holds."""

from collections.abc import Iterator

from msgspec.structs import replace

from pts_py.harness.measure.metrics import expected_metrics
from pts_py.harness.measure.plan import Plan
from pts_py.harness.measure.probe import ProbeReading
from pts_py.harness.measure.record.entries import job_results, result_of
from pts_py.harness.measure.record.journal import Trial
from pts_py.harness.measure.record.outputs import output_agreement
from pts_py.harness.measure.record.state import Group, JobState, RunState
from pts_py.harness.system.facts import SystemFacts
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.extras import (
    EntryExtras,
    OutputAgreement,
    PairedOption,
    Probe,
    RunExtras,
    Skip,
)
from pts_py.reporting.results.model import (
    Entry,
    Result,
    ResultFile,
    Run,
    components_text,
    json_text,
)
from pts_py.reporting.results.names import distinct_name
from pts_py.reporting.results.store import timestamp
from pts_py.reporting.version import VERSION


def check_rows(file: ResultFile, plan: Plan) -> None:
    """Refuse to add to a row that another program, or one with the opposite direction, made."""
    rows = {result.key: result for result in file.results}
    for job in plan.jobs:
        profile = job.case.profile
        digest = plan.program_digests.get(profile.id)
        for metric in expected_metrics(job.case):
            if not (row := rows.get(result_of(job, metric).key)):
                continue
            programs = {entry.extras.program for entry in row.entries if not entry.failed}
            if {row.proportion, metric.proportion} == {"HIB", "LIB"}:
                change = "the opposite direction"
            elif digest and programs - {"", digest}:
                change = "other scripts or code"
            else:
                continue
            raise InputError(
                f"{plan.naming.result} holds {job.title} with {change}, and a graph holds one "
                f"program. Rename the profile's folder to a new version, such as {profile.name}-"
                "2.0.0, or give another --name."
            )


def run_names(file: ResultFile | None, plan: Plan, facts: SystemFacts) -> list[str]:
    """Each variant's name: the one it has in the file, or else a free one."""
    file = file or ResultFile()
    by_id = {run.extras.id: run.name for run in file.runs}
    taken = {run.name for run in file.runs}
    names = []
    for number in range(len(plan.variants)):
        wanted = plan.wanted_name(number, facts.processor_name)
        names.append(by_id.get(plan.run_id(number)) or distinct_name(wanted, taken))
        taken.add(names[-1])
    return names


def with_run(file: ResultFile | None, state: RunState, facts: SystemFacts) -> ResultFile:
    plan = state.plan
    names = run_names(file, plan, facts)
    file = file or ResultFile(title=plan.naming.title)
    runs = list(file.runs)
    for number, name in enumerate(names):
        run = _run(name, number, plan, state, facts)
        place = next((i for i, old in enumerate(runs) if old.name == name), None)
        if place is None:
            runs.append(run)
        else:
            runs[place] = replace(runs[place], json_text=run.json_text)
    return replace(
        file,
        description=plan.naming.description or file.description,
        client=f"pts-py v{VERSION}",
        runs=tuple(runs),
        results=_with_entries(file.results, set(names), _results(state, names)),
    )


def _run(name: str, number: int, plan: Plan, state: RunState, facts: SystemFacts) -> Run:
    jobs = [job for job in state.jobs if job.job.variant == number]
    installs = {job.job.case.profile.id: job.installed for job in jobs if job.installed}
    options = {
        f"option={choice.option}={choice.name}": None
        for job in jobs
        for choice in job.job.case.choices
        if choice.option in job.job.varied
    }
    extras = RunExtras(
        id=plan.run_id(number),
        pairing=plan.id if len(plan.variants) > 1 else "",
        variant=[*plan.variants[number].recordable_settings(), *options],
        virtual=facts.virtual,
        probe=_probe(state.probes, state.rounds),
        skipped=[Skip(j.job.case.profile.title, j.job.description, j.skip) for j in jobs if j.skip],
        seed=plan.seed,
        duration_s=round(sum(job.seconds for job in jobs), 1),
        install_s={profile: round(done.seconds, 1) for profile, done in installs.items()},
        packages={profile: done.packages for profile, done in installs.items() if done.packages},
    )
    return Run(
        name=name,
        hardware_text=components_text(facts.hardware),
        software_text=components_text(facts.software),
        timestamp=timestamp(),
        client_version=VERSION,
        json_text=json_text(facts.notes, extras),
        price_text=f"{plan.naming.price:.10g}" if plan.naming.price else "",
    )


def _probe(readings: list[ProbeReading], rounds: int) -> Probe | None:
    if not readings:
        return None
    first = latest = readings[0]
    kind = (first.version, first.threads, first.library)
    by_round = {r.round: r for r in readings if (r.version, r.threads, r.library) == kind}
    kernels: dict[str, list[float]] = {name: [] for name in first.milliseconds}
    for number in range(max(rounds, 1)):
        # Very short rounds share a reading.
        latest = by_round.get(number, latest)
        for name, series in kernels.items():
            series.append(float(f"{latest.milliseconds[name]:.5g}"))
    return Probe(first.version, first.threads, kernels, library=first.library)


def _results(state: RunState, names: list[str]) -> Iterator[Result]:
    for group in state.groups:
        for job in group.jobs:
            run = names[job.job.variant]
            stop = (group.stop or "interrupted") if job.active else "failures"
            digest = state.plan.program_digests.get(group.profile.id, "")
            shared = EntryExtras(stop=stop, agreement=_agreement(job, group, names), program=digest)
            shared = replace(shared, paired_option=_paired_option(job, group))
            results = job_results(job, run, shared)
            yield from results
            if results:
                yield from _sensor_results(job.good, run, results[0])
    for number, run in enumerate(names):
        trials = [t for t in state.trials if state.jobs[t.job].job.variant == number]
        yield from _sensor_results(trials, run, None)


def _agreement(job: JobState, group: Group, names: list[str]) -> OutputAgreement | None:
    for baseline in group.baselines(job)[:1]:
        if baseline.job.variant != job.job.variant:
            return output_agreement(job, baseline, names[0])
        return output_agreement(job, baseline, baseline.job.set_up)
    return None


def _paired_option(job: JobState, group: Group) -> PairedOption | None:
    if not any(choice.listed for each in group.jobs for choice in each.job.paired):
        return None
    first, *others = job.job.paired
    return PairedOption(first.label, first.paired_baseline, [choice.label for choice in others])


def _sensor_results(trials: list[Trial], run: str, parent: Result | None) -> Iterator[Result]:
    """A line graph per sensor, over one case's trials or, with no parent, over the whole run."""
    joined: dict[tuple[str, str], list[float]] = {}
    for trial in trials:
        for part in trial.series:
            if part.readings:
                joined.setdefault((part.sensor, part.unit), []).extend(part.readings)
    for (title, unit), readings in joined.items():
        heading = f"{title} Monitor"
        yield Result(
            title=parent.title if parent else "Whole run",
            arguments=parent.arguments if parent else "",
            description=" - ".join(filter(None, (parent.description if parent else "", heading))),
            scale=unit,
            display_format="LINE_GRAPH",
            parent=parent.key if parent else "",
            entries=(Entry(run, ",".join(f"{reading:g}" for reading in readings)),),
        )


def _with_entries(
    old: tuple[Result, ...], names: set[str], new: Iterator[Result]
) -> tuple[Result, ...]:
    """The old results, with the entries of the named runs replaced by the new ones.

    Results that only these runs have take the plan's order, whichever of them came in first.
    """
    ours = {r.key: r for r in old if r.entries and all(e.run in names for e in r.entries)}
    headers = [result for result in old if result.key not in ours]
    entries = [[entry for entry in result.entries if entry.run not in names] for result in headers]
    places = {result.key: place for place, result in enumerate(headers)}
    for result in new:
        place = places.setdefault(result.key, len(headers))
        if place == len(headers):
            headers.append(replace(ours.get(result.key, result), parent=result.parent))
            entries.append([])
        entries[place] += result.entries
    return tuple(
        replace(header, entries=tuple(kept)) for header, kept in zip(headers, entries, strict=True)
    )
