"""From the TEST arguments and options of a command to the cases that it works on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pts_py.harness import pts_variables
from pts_py.harness.catalog import locations
from pts_py.harness.catalog.cases import Mode, cases_of, distinct, resolve, written_case
from pts_py.harness.catalog.lookup import find, flattened
from pts_py.harness.catalog.model import Case, Choice, Profile
from pts_py.harness.catalog.names import BUNDLED, LOCAL
from pts_py.harness.catalog.option_requests import (
    chosen_for,
    names_profile,
    read_wishes,
    require_used,
)
from pts_py.harness.catalog.suites import Member, Suite
from pts_py.harness.catalog.support import refusals
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.terminal import plain

if TYPE_CHECKING:
    from pts_py.reporting.results.model import Result, Run
    from pts_py.reporting.results.sources import Source


class Selection(NamedTuple):
    cases: list[Case]
    # The result that is being repeated, which gains the new run.
    repeated: "Source | None"
    # Sentences to show before anything is installed.
    notes: list[str]
    # The `--variant` arguments: the user's, or those of the result.
    variants: list[str]


def select(
    tests: Sequence[str],
    options: Sequence[str] = (),
    every: bool = False,
    defaults_mode: bool = False,
    batch_mode: bool = False,
    variants: Sequence[str] | None = None,
    remember: bool = True,
) -> Selection:
    """The cases of profiles, suites and at most one result to repeat.

    `options` are `KEY=A[,B]` as typed. `every` is `--all`, and the two modes are those of PTS's
    `default-` and `batch-` commands. A command that measures gives its `variants`, as typed.
    """
    modes = {Mode.ALL: every, Mode.DEFAULTS: defaults_mode, Mode.BATCH: batch_mode}
    selector = _Selector(options, next((mode for mode, on in modes.items() if on), Mode.USUAL))
    for test in tests:
        found = find(test, remember=remember)
        if isinstance(found, Profile):
            selector.add_profile(found)
        elif isinstance(found, Suite):
            selector.add_suite(found)
        else:
            selector.add_result(found)
    return selector.finish(variants)


class _Selector:
    """A problem with a test that the user named is an error. One inside a suite or a result
    leaves that test out, with a note, so that the others still run."""

    def __init__(self, options: Sequence[str], mode: Mode) -> None:
        self.wishes = read_wishes(options)
        self.mode = mode
        self.cases: list[Case] = []
        self.profiles: list[Profile] = []
        self.notes = pts_variables.ignored()
        self.repeated: Source | None = None
        # The rows that are repeated.
        self.rows: list[tuple[Profile, Result]] = []
        # The `--option` flags without which the result would be repeated only in part.
        self.lacking: list[str] = []

    def add_profile(self, profile: Profile) -> None:
        if refused := _refusal(profile):
            raise InputError(f"{profile.id} cannot run: {refused}.")
        self.cases += cases_of(profile, self._chosen(profile), self.mode)

    def add_suite(self, suite: Suite) -> None:
        if suite.message:
            self.notes.append(suite.message)
        for member, profile in flattened(suite):
            if profile is None:
                self._leave_out(member.test, "there is no such profile or suite")
            elif refused := _refusal(profile):
                self._leave_out(profile.id, refused)
            else:
                self._add_member(member, profile)

    def add_result(self, source: "Source") -> None:
        from pts_py.harness.catalog.from_result import recorded_profile, results_by_profile

        if self.repeated:
            raise InputError("Only one result can be repeated. Join them with merge-results first.")
        self.repeated = source
        self.notes += source.messages
        if not source.file.results:
            self.notes.append(f"{source.name} holds no results.")
        if any(not s.startswith("option=") for run in source.file.runs for s in run.extras.variant):
            self.notes.append("The variables, packages and prefixes of its runs are not applied.")
        if preset := source.file.preset_environment.strip():
            self.notes.append(
                f"The result was made with {preset[:300]!r}, which is not applied. "
                "To apply a variable, give it as a NAME=value argument."
            )
        for id, results in results_by_profile(source.file).items():
            profile = recorded_profile(id)
            if profile is None:
                self._leave_out(id, "that profile is not here at that version")
            elif refused := _refusal(profile):
                self._leave_out(id, refused)
            else:
                self._add_recorded(profile, results, source.file.runs)

    def finish(self, variants: Sequence[str] | None) -> Selection:
        if self.profiles:
            require_used(self.wishes, self.profiles)
        notes = list(dict.fromkeys(map(plain, self.notes + _bundled_alternatives(self.profiles))))
        if not self.cases:
            raise InputError("\n".join(["There is nothing to run.", *notes]))
        cases = [case._replace(skip=_asked_skip(case) or case.skip) for case in self.cases]
        return Selection(distinct(cases), self.repeated, notes, self._variants(variants))

    def _variants(self, given: Sequence[str] | None) -> list[str]:
        if given is None or not self.repeated:
            return list(given or ())
        from pts_py.harness.catalog.replay import recorded_variants, replayed_variants

        if self.lacking:
            flags = plain(" ".join(self.lacking)[:1000])
            raise InputError(
                f"The result measured files that must be given again: {flags}\n"
                "In place of NAME@HASH, give the file's path, or leave it out to go without it."
            )
        names = {entry.run for _, result in self.rows for entry in result.entries}
        recorded = recorded_variants([run for run in self.repeated.file.runs if run.name in names])
        profiles = {profile.id: profile for profile, _ in self.rows}.values()
        chosen = [(profile, chosen_for(profile, self.wishes)) for profile in profiles]
        return replayed_variants(recorded, chosen, given)

    def _chosen(self, profile: Profile) -> dict[str, list[Choice]]:
        self.profiles.append(profile)
        return chosen_for(profile, self.wishes)

    def _add_member(self, member: Member, profile: Profile) -> None:
        chosen = self._chosen(profile)
        is_written_out = member.description or (member.arguments and not profile.options)
        if is_written_out and not member.mode and not chosen:
            self.cases.append(written_case(profile, member.arguments, member.description))
            return
        mode = Mode.DEFAULTS if member.mode == "DEFAULTS" else Mode.BATCH
        if self.mode in (Mode.ALL, Mode.DEFAULTS):
            mode = self.mode
        try:
            self.cases += cases_of(profile, resolve(profile, member.settings) | chosen, mode)
        except InputError as error:
            self._leave_out(profile.id, str(error).rstrip("."))

    def _add_recorded(
        self, profile: Profile, results: "list[Result]", runs: "Sequence[Run]"
    ) -> None:
        from pts_py.harness.catalog.from_result import file_flags, recorded_case, variant_options

        chosen = self._chosen(profile)
        if profile.id != results[0].profile.strip():
            self.notes.append(f"{profile.id} stands in for {results[0].profile}.")
        self.lacking += file_flags(profile, results, chosen)
        set_by = {run.name: dict(variant_options(run)) for run in runs}
        for result in results:
            varied = {key for entry in result.entries for key in set_by[entry.run]}
            case = recorded_case(profile, result, chosen, varied)
            if case is None:
                self._leave_out(
                    f"{profile.id} {result.description[:200]}",
                    f"its menus do not offer the arguments {result.arguments[:200]!r} "
                    "(a file or free text must be given again with --option)",
                )
            elif all(choice in chosen.get(choice.option, [choice]) for choice in case.choices):
                self.cases.append(case)
                self.rows.append((profile, result))

    def _leave_out(self, name: str, reason: str) -> None:
        self.notes.append(f"Left out {name.strip()[:300]!r}: {reason}.")


def _refusal(profile: Profile) -> str:
    refused = refusals(profile)
    return f"pts-py does not support {', '.join(refused)}" if refused else ""


def _bundled_alternatives(profiles: Sequence[Profile]) -> list[str]:
    bundled = {found.id.name for found in locations.bundled(locations.PROFILES)}
    return [
        f"{profile.id} is PTS's own profile, and its install can take a long time. The bundled "
        f"one (`pts-py benchmark {profile.name}`) is quick, but its numbers are not comparable."
        for profile in profiles
        if profile.name in bundled and profile.repository not in (BUNDLED, LOCAL)
    ]


def _asked_skip(case: Case) -> str:
    """Which of PTS's variables for skipping tests names a case."""
    return pts_variables.skip_reason(
        lambda item: names_profile(item, case.profile), case.description, case.profile.test_type
    )
