"""Profiles, their options, and the cases that choices of options make."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog.names import same_name

REQUIREMENTS = "requirements.txt"
RUN_SCRIPTS = ("pre", "interim", "post", "support-check")
# The operating system as profiles spell it.
PLATFORM = {"linux": "Linux", "darwin": "MacOSX", "win32": "Windows"}.get(sys.platform, "BSD")
# Pairs of option and entry name, as in `model=ResNet-50; batch=1`.
OptionPairs = tuple[tuple[str, str], ...]
# What may stand for an entry's name where cases are matched.
KIND = re.compile(r"menu|folder|function|\.\w+")


class MenuEntry(NamedTuple):
    name: str
    value: str
    message: str = ""
    # A requirements file that replaces the profile's own.
    requirements: str = ""
    # Hardware without which the entry is skipped.
    needs: str = ""
    # For a shorthand, the entries that it stands for.
    means: OptionPairs = ()


class Option(NamedTuple):
    id: str
    label: str
    prefix: str = ""
    postfix: str = ""
    entries: tuple[MenuEntry, ...] = ()
    # 1-based, and not yet limited to the menu's length.
    default_entry: int = 1
    message: str = ""
    paired_baseline: str = ""
    unlisted: bool = False
    # What is allowed besides the menu, such as `count` or `file`.
    accepts: tuple[str, ...] = ()
    pattern: str = ""
    # PTS writes the prefix even before an empty value; options with our additions do not.
    omits_empty: bool = False

    def is_called(self, key: str) -> bool:
        return same_name(key, self.id) or same_name(key, self.label)


class TrialLimits(NamedTuple):
    """What a case of the profile gets unless the user asks for more or less."""

    least: int
    most: int
    case_seconds: float
    timeout_seconds: float


class Profile(NamedTuple):
    # `repo/name-X.Y.Z`; a local profile may have no version.
    id: str
    # The ID without repository and version.
    name: str
    folder: Path
    title: str
    app_version: str
    scale: str
    proportion: str
    display_format: str
    # A file that the install leaves in the install folder, or a `.py` file in the profile's own.
    executable: str
    times_to_run: int
    ignored_trials: frozenset[int]
    quantifier: str
    default_arguments: str
    post_arguments: str
    # Whether the workload wants one untimed call per case before the rounds.
    prepares: bool
    parent: "Profile | None"

    version: str = ""
    subtitle: str = ""
    description: str = ""
    test_type: str = ""
    software_type: str = ""
    license: str = ""
    status: str = ""
    maintainer: str = ""
    project_url: str = ""
    tags: tuple[str, ...] = ()

    limits: TrialLimits = TrialLimits(6, 30, 5 * 60, 15 * 60)
    options: tuple[Option, ...] = ()
    default_cases: tuple[OptionPairs, ...] = ()
    exclusions: tuple[OptionPairs, ...] = ()
    # Combinations that are cases only if the user names the last of their options.
    on_request: tuple[OptionPairs, ...] = ()
    # Combinations, each with the pinned packages that it is installed without.
    unneeded: tuple[tuple[OptionPairs, tuple[str, ...]], ...] = ()
    # Bounds on the seconds of all trials together; 0 is none.
    minimum_seconds: float = 0
    maximum_seconds: float = 0

    platforms: tuple[str, ...] = ()
    architectures: tuple[str, ...] = ()
    needs_display: bool = False
    needs_root: bool = False
    needs_root_to_install: bool = False
    core_version_min: int = 0
    core_version_max: int = 0
    external_dependencies: tuple[str, ...] = ()
    system_dependencies: tuple[str, ...] = ()
    python_imports: tuple[str, ...] = ()
    cpu_index: str = ""
    # Free disk space needed to install, and to run.
    install_mb: float = 0
    testing_mb: float = 0
    keeps_install_folder: bool = False
    pre_install_message: str = ""
    post_install_message: str = ""
    agreement: str = ""

    @property
    def is_python(self) -> bool:
        return self.executable.endswith(".py") and (self.folder / self.executable).is_file()

    @property
    def repository(self) -> str:
        return self.id.partition("/")[0]

    @property
    def lineage(self) -> "tuple[Profile, ...]":
        """This profile, then the one it extends, and so on."""
        return (self, *self.parent.lineage) if self.parent else (self,)

    @property
    def has_case_scripts(self) -> bool:
        return any(p.script(step) for p in self.lineage for step in ("pre", "interim", "post"))

    def script(self, step: str) -> Path | None:
        """This profile's own script for a step such as `install`; the platform's form wins."""
        forms = (self.folder / f"{step}_{PLATFORM.lower()}.sh", self.folder / f"{step}.sh")
        return next((path for path in forms if path.is_file()), None)

    def file(self, name: str) -> Path | None:
        """A file of this profile, or else of the nearest one that it extends."""
        paths = (profile.folder / name for profile in self.lineage)
        return next((path for path in paths if path.is_file()), None)

    def option(self, key: str) -> Option | None:
        """The option with this identifier or display name."""
        called = [option for option in self.options if option.is_called(key)]
        return min(called, key=lambda option: not same_name(key, option.id), default=None)


class Choice(NamedTuple):
    """One option's setting in a case."""

    option: str
    label: str
    name: str
    # Prefix, value and postfix as the program gets them.
    argument: str
    # The same as the result file has it: a user's file by name and hash, never by path.
    recorded_argument: str
    # False for a seldom-used option at its default, which the result's strings leave out.
    listed: bool = True
    # The name of the baseline entry, if this option's choices are measured in pairs.
    paired_baseline: str = ""
    requirements: str = ""
    # The user's files as absolute paths. All lie in or below the folder of the first.
    files: tuple[str, ...] = ()
    # Why this machine cannot run the choice.
    skip: str = ""
    # For a user's model: `folder`, `function` or its file's suffix, and the text that names it.
    kind: str = "menu"
    source: str = ""
    # The option whose shorthand made this choice.
    via: str = ""

    def fits(self, option: str, names: str) -> bool:
        """Whether it is a choice of that option with one of the names or kinds in `A[,B]`."""
        wanted = {name.strip().casefold() for name in (names, *names.split(","))}
        is_option = same_name(option, self.option) or same_name(option, self.label)
        return is_option and not wanted.isdisjoint((self.name.casefold(), self.kind))


class Case(NamedTuple):
    profile: Profile
    choices: tuple[Choice, ...]
    # `Arguments` and `Description` of the result.
    arguments: str
    description: str
    # Default, option and post arguments, for a shell to evaluate.
    command_line: str
    # Why this machine cannot run the case, if that is known before installing.
    skip: str = ""

    @property
    def requirements(self) -> str:
        """The name of the requirements file that this case is installed from."""
        named = [choice.requirements for choice in self.choices if choice.requirements]
        return named[-1] if named else REQUIREMENTS

    @property
    def files(self) -> list[Path]:
        """The user's files that the case reads, companions included."""
        return [Path(file) for choice in self.choices for file in choice.files]

    @property
    def unneeded(self) -> frozenset[str]:
        """The pinned packages that this case is installed without."""
        rules = self.profile.unneeded
        return frozenset(name for pairs, names in rules if self.fits(pairs) for name in names)

    def chooses(self, option: str, name: str) -> bool:
        return any(choice.fits(option, name) for choice in self.choices)

    def fits(self, pairs: OptionPairs) -> bool:
        return bool(pairs) and all(self.chooses(*pair) for pair in pairs)
