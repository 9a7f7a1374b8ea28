"""Reads a profile's `test-definition.xml`."""

import re
from pathlib import Path

from pts_py.harness.catalog.locations import BUNDLED_PROFILES, PROFILES, Location, locate_parent
from pts_py.harness.catalog.menus import with_machine_menu
from pts_py.harness.catalog.model import MenuEntry, Option, Profile, TrialLimits
from pts_py.harness.catalog.names import BUNDLED, local_id, parse_id, split_version
from pts_py.harness.catalog.xml_fields import Node, holder, read_definition
from pts_py.reporting.errors import InputError

ACCEPTED_KINDS = (
    *("file", "folder", "function", "hub-file", "hub-repository"),
    *("count", "batch", "rate", "shapes", "settings", "values"),
)
NEEDS = ("nvidia-gpu", "compiling")
_LONGEST_LINEAGE = 16


def load_profile(folder: Path, id: str | None = None, *, fetch: bool = True) -> Profile:
    """The profile in a folder. Without an ID it is a bundled or a local one.

    `fetch` allows fetching an upstream source for the profile that it extends.
    """
    return _load(folder.resolve(), id, (), fetch)[0]


def _load(
    folder: Path, id: str | None, children: tuple[Path, ...], fetch: bool
) -> tuple[Profile, list[Node]]:
    path = folder / PROFILES.definition
    if not path.is_file():
        raise InputError(f"{folder} is not a profile: it has no {PROFILES.definition}.")
    own = read_definition(path)
    parent, inherited = None, list[Node]()
    if own.text("TestProfile/Extends"):
        lineage = (*children, folder)
        found = _parent(own.at("TestProfile/Extends"), lineage, fetch)
        parent, inherited = _load(found.folder.resolve(), found.full_id, lineage, fetch)
    definitions = [own, *inherited]
    profile = _essentials(folder, id or _own_id(folder, own), definitions, parent)
    profile = _with_requirements(_with_listing(profile, definitions), definitions)
    return _with_options(profile, own), definitions


def _parent(extends: Node, lineage: tuple[Path, ...], fetch: bool) -> Location:
    wanted = parse_id(extends.text())
    found = locate_parent(wanted, lineage[-1], fetch=fetch) if wanted else None
    if found is None:
        raise extends.error(f"The profile extends {extends.text()!r}, which was not found.")
    if found.folder.resolve() in lineage or len(lineage) >= _LONGEST_LINEAGE:
        raise extends.error("Profiles extend each other in a circle, or too deeply.")
    return found


def _own_id(folder: Path, definition: Node) -> str:
    if folder.parent == BUNDLED_PROFILES:
        return f"{BUNDLED}/{folder.name}-{definition.text('TestProfile/Version')}"
    return local_id(folder.name)


def _essentials(folder: Path, id: str, definitions: list[Node], parent: Profile | None) -> Profile:
    def information(name: str) -> tuple[Node, str]:
        field = f"TestInformation/{name}"
        return holder(definitions, field), field

    def text(name: str) -> str:
        return Node.text(*information(name))

    def default(name: str) -> str:
        field = f"TestSettings/Default/{name}"
        return holder(definitions, field).text(field)

    name = split_version("", id.rpartition("/")[2]).name
    display_format = text("DisplayFormat").upper() or "BAR_GRAPH"
    runs_once = display_format.startswith(("MULTI_", "IMAGE_"))
    return Profile(
        id=id,
        name=name,
        folder=folder,
        title=text("Title") or name,
        app_version=text("AppVersion"),
        scale=text("ResultScale"),
        proportion=Node.word(*information("Proportion"), ("HIB", "LIB", "ABSTRACT")),
        display_format=display_format,
        executable=text("Executable") or name,
        times_to_run=1 if runs_once else Node.whole_number(*information("TimesToRun")) or 3,
        ignored_trials=frozenset(Node.whole_numbers(*information("IgnoreRuns"))),
        quantifier=Node.word(*information("ResultQuantifier"), ("AVG", "MIN", "MAX")) or "AVG",
        default_arguments=default("Arguments"),
        post_arguments=default("PostArguments"),
        prepares=definitions[0].flag("TestProfile/Prepare"),
        parent=parent,
        subtitle=text("SubTitle"),
        description=" ".join(text("Description").split()),
        pre_install_message=text("PreInstallMessage"),
        post_install_message=text("PostInstallMessage"),
        agreement=text("InstallationAgreement"),
    )


def _field(definitions: list[Node], name: str) -> tuple[Node, str]:
    field = f"TestProfile/{name}"
    return holder(definitions, field), field


def _with_listing(profile: Profile, definitions: list[Node]) -> Profile:
    def text(name: str) -> str:
        return Node.text(*_field(definitions, name))

    return profile._replace(
        version=text("Version"),
        test_type=text("TestType"),
        software_type=text("SoftwareType"),
        license=text("License"),
        status=text("Status"),
        maintainer=text("Maintainer"),
        project_url=text("ProjectURL"),
        tags=Node.items(*_field(definitions, "InternalTags")),
    )


def _with_requirements(profile: Profile, definitions: list[Node]) -> Profile:
    def field(name: str) -> tuple[Node, str]:
        return _field(definitions, name)

    dependencies = Node.items(*field("ExternalDependencies"))
    tags = {tag.lower() for tag in profile.tags}
    computes = tags & {"opencl", "cuda"} or "opencl" in dependencies
    draws = profile.test_type == "Graphics" and not computes
    return profile._replace(
        platforms=Node.items(*field("SupportedPlatforms")),
        architectures=Node.items(*field("SupportedArchitectures")),
        needs_display=Node.flag(*field("RequiresDisplay"), draws),
        needs_root=Node.flag(*field("RequiresRoot")),
        needs_root_to_install=Node.flag(*field("RequiresRootInstall")),
        core_version_min=Node.whole_number(*field("RequiresCoreVersionMin")),
        core_version_max=Node.whole_number(*field("RequiresCoreVersionMax")),
        external_dependencies=dependencies,
        system_dependencies=Node.items(*field("SystemDependencies")),
        python_imports=Node.items(*field("PythonImports")),
        cpu_index=Node.text(*field("CpuIndex")),
        install_mb=Node.number(*field("EnvironmentSize")),
        testing_mb=Node.number(*field("EnvironmentTestingSize")),
        keeps_install_folder=not Node.flag(*field("RemoveInstallDirectoryOnReinstall"), True),
    )


def _with_options(profile: Profile, own: Node) -> Profile:
    return profile._replace(
        limits=_limits(profile, own),
        options=tuple(_option(node, profile.is_python) for node in own.all("TestSettings/Option")),
        default_cases=tuple(node.settings(";") for node in own.all("TestSettings/DefaultCase")),
        exclusions=tuple(node.settings(";") for node in own.all("TestSettings/Exclude")),
        on_request=tuple(node.settings(";") for node in own.all("TestSettings/OnRequest")),
        unneeded=tuple(
            (case.settings(";"), node.items("Packages"))
            for node in own.all("TestSettings/Without")
            for case in node.all("Case")
        ),
        minimum_seconds=own.number("TestSettings/Default/MinimumLength"),
        maximum_seconds=own.number("TestSettings/Default/MaximumLength"),
    )


def _limits(profile: Profile, own: Node) -> TrialLimits:
    # One trial of a profile written for PTS may need many minutes.
    long = TrialLimits(profile.times_to_run, profile.limits.most, 20 * 60, 3 * 60 * 60)
    usual = profile.limits if profile.is_python else long
    return TrialLimits(
        own.whole_number("TestSettings/Trials/Least") or usual.least,
        own.whole_number("TestSettings/Trials/Most") or usual.most,
        own.number("TestSettings/Trials/CaseSeconds") or usual.case_seconds,
        own.number("TestSettings/Trials/TimeoutSeconds") or usual.timeout_seconds,
    )


def _option(node: Node, in_python_profile: bool) -> Option:
    identifier, label = node.text("Identifier"), node.text("DisplayName")
    if not identifier and not label:
        raise node.error("An Option needs an Identifier and a DisplayName.")
    accepts, pattern = node.words("Accepts", ACCEPTED_KINDS), _pattern(node)
    unlisted = node.flag("Unlisted")
    entries = tuple(_entry(entry) for entry in node.all("Menu/Entry"))
    option = Option(
        id=identifier or label,
        label=label or identifier,
        prefix=node.raw("ArgumentPrefix"),
        postfix=node.raw("ArgumentPostfix"),
        entries=entries or ((MenuEntry("Default", ""),) if unlisted else ()),
        default_entry=node.whole_number("DefaultEntry") or 1,
        message=node.text("Message"),
        paired_baseline=node.text("Paired"),
        unlisted=unlisted,
        accepts=accepts,
        pattern=pattern,
        omits_empty=in_python_profile or unlisted or bool(accepts or pattern),
    )
    return with_machine_menu(option)


def _pattern(option: Node) -> str:
    try:
        return re.compile(option.text("Pattern")).pattern
    except (re.error, OverflowError, RecursionError) as error:
        raise option.at("Pattern").error(f"Pattern is no regular expression: {error}.") from None


def _entry(node: Node) -> MenuEntry:
    name = node.text("Name") or node.text("Value")
    if not name:
        raise node.error("A menu Entry needs a Name.")
    return MenuEntry(
        name=name,
        value=node.raw("Value"),
        message=node.text("Message"),
        requirements=node.text("Requirements"),
        needs=node.word("Needs", NEEDS),
        means=tuple(pair for means in node.all("Means") for pair in means.settings(";")),
    )
