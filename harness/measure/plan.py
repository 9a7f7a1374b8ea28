"""The plan of a run: which case each variant measures, and how.

It holds paths and variables' values, so it is kept apart from the result, for its owner alone.
That it is here also shows that a journal was written in this data folder.
"""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import asdict, replace

from pts_py.harness.catalog.cases import has_option, with_option, without_options
from pts_py.harness.catalog.locations import BUNDLED_PROFILES
from pts_py.harness.catalog.model import Case, Choice
from pts_py.harness.catalog.names import BUNDLED
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.measure.record.resume import MachineSignature
from pts_py.harness.measure.settings import Settings
from pts_py.harness.measure.variants import Variant
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.home import data_home
from pts_py.reporting.results.atomic import write_atomically


class Job(Struct, frozen=True):
    """One case under one variant."""

    index: int
    group: int
    variant: int
    case: Case
    # The result's strings, without the options that variants differ in.
    arguments: str
    description: str
    varied: list[str]

    @property
    def title(self) -> str:
        return " - ".join(filter(None, (self.case.profile.title, self.description)))

    @property
    def paired(self) -> list[Choice]:
        """The choices that set it apart from the other jobs of its group and variant."""
        return [c for c in self.case.choices if c.paired_baseline and c.option not in self.varied]

    @property
    def set_up(self) -> str:
        """Their names, as in "OpenVINO int8"."""
        return " ".join(c.name for place, c in enumerate(self.paired) if c.listed or not place)


class Destination(Struct, frozen=True):
    """The result that a run is saved in, and its names."""

    result: str
    title: str
    description: str = ""
    run: str = ""
    price: float | None = None
    # A dry run's result is removed as it ends.
    temporary: bool = False


class Plan(Struct, frozen=True, kw_only=True):
    id: str
    naming: Destination
    settings: Settings
    variants: list[Variant]
    jobs: list[Job]
    seed: int
    machine: MachineSignature = field(default=MachineSignature(), name="surroundings")
    # By profile ID.
    program_digests: dict[str, str] = {}
    # By path.
    named_programs: dict[str, str] = {}

    def run_id(self, variant: int) -> str:
        return f"{self.id}-{variant}"

    def saved_as(self, result: str) -> "Plan":
        """The plan for a result that may have been renamed since."""
        return replace(self, naming=replace(self.naming, result=result))

    def wanted_name(self, variant: int, processor_name: str) -> str:
        parts = (self.naming.run, self.variants[variant].name)
        return " ".join(filter(None, parts)) or processor_name or "unnamed"


def plan_jobs(cases: list[Case], variants: list[Variant]) -> list[Job]:
    keys = {key for variant in variants for key in variant.options}
    for key in keys:
        if not any(has_option(case, key) for case in cases):
            raise unknown_name("option", key, {c.option for case in cases for c in case.choices})
    jobs: dict[tuple[int, str, str, str], Job] = {}
    groups: dict[tuple[str, str, str], int] = {}
    for case in cases:
        varied = {option.id for key in keys if (option := case.profile.option(key))}
        paired = {choice.option for choice in case.choices if choice.paired_baseline}
        group = groups.setdefault(
            (case.profile.id, *without_options(case, varied | paired)), len(groups)
        )
        strings = without_options(case, varied)
        for number, variant in enumerate(variants):
            job = Job(len(jobs), group, number, _under(variant, case), *strings, sorted(varied))
            # Cases that differed only in an option that the variants set are now one.
            if (
                jobs.setdefault((number, case.profile.id, *strings), job).case.choices
                != job.case.choices
            ):
                names = ", ".join(job.varied)
                raise InputError(
                    f"The variants differ in {names}, and so do the cases of {case.profile.name}. "
                    f"Give the variant {variant.name!r} one value, as in "
                    f"--variant {variant.name}:option={job.varied[0]}=VALUE."
                )
    return list(jobs.values())


def shuffled(jobs: Sequence[Job], order: random.Random) -> list[Job]:
    """A group's jobs in random order, with the variants of each case next to each other."""
    places = {description: order.random() for description in sorted({j.description for j in jobs})}
    return sorted(order.sample(jobs, len(jobs)), key=lambda job: places[job.description])


def _under(variant: Variant, case: Case) -> Case:
    for key, value in variant.options.items():
        if has_option(case, key):
            case = with_option(case, key, value)
    return case


def plan_path(plan_id: str) -> Path:
    return data_home() / "plans" / f"{plan_id}.json"


def save_plan(plan: Plan) -> None:
    stored = msgspec.to_builtins(replace(plan, jobs=[]))
    stored["jobs"] = [{**asdict(job), "case": _stored(job.case)} for job in plan.jobs]
    path = plan_path(plan.id)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Unlike msgspec's, this encoder keeps a path or a value that is not UTF-8.
    write_atomically(path, json.dumps(stored).encode())


def load_plan(plan_id: str) -> Plan:
    path = plan_path(plan_id)
    try:
        stored = json.loads(path.read_bytes())
        jobs = [Job(**{**job, "case": _restored(job["case"])}) for job in stored["jobs"]]
        return replace(msgspec.convert({**stored, "jobs": []}, Plan), jobs=jobs)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"The run's plan {path} is damaged: {error}") from error


def _stored(case: Case) -> dict[str, Any]:
    folder = str(case.profile.folder.absolute())
    profile = {"id": case.profile.id, "version": case.profile.version, "folder": folder}
    return {**case._asdict(), "profile": profile}


def _restored(stored: dict[str, Any]) -> Case:
    then = stored["profile"]
    folder = Path(then["folder"])
    # An upgrade may have moved the bundled profiles.
    folder = BUNDLED_PROFILES / folder.name if then["id"].startswith(f"{BUNDLED}/") else folder
    profile = load_profile(folder, then["id"])
    # Versions that differ only in the last part measure the same.
    if profile.version.split(".")[:2] != then["version"].split(".")[:2]:
        raise InputError(f"{profile.id} has changed to version {profile.version} since the run.")
    choices = msgspec.convert(stored["choices"], tuple[Choice, ...])
    for choice in choices:
        _check_files(choice)
    return Case(**{**stored, "profile": profile, "choices": choices})


def _check_files(choice: Choice) -> None:
    """The result names a user's file by its hash, so it must still hold what was measured."""
    from pts_py.harness.catalog.user_files import hash_of

    files = tuple(map(Path, choice.files))
    if files and not (all(map(Path.is_file, files)) and choice.name.endswith(hash_of(files))):
        raise InputError(f"{files[0]} is gone or has changed since the run began.")
