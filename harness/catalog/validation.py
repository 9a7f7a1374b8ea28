"""Finds the mistakes in a profile or a suite, each with its file and line. Nothing is run."""

import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from packaging.requirements import InvalidRequirement, Requirement

from pts_py.harness.catalog.cases import resolve
from pts_py.harness.catalog.choices import short_name
from pts_py.harness.catalog.downloads import read_downloads
from pts_py.harness.catalog.locations import PROFILES, SUITES
from pts_py.harness.catalog.lookup import find_member
from pts_py.harness.catalog.model import KIND, Option, OptionPairs, Profile
from pts_py.harness.catalog.names import same_name
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.catalog.requirements import numbered_lines
from pts_py.harness.catalog.results_definition import read_results_definition
from pts_py.harness.catalog.schema import CHILDREN
from pts_py.harness.catalog.shell_scripts import is_utf16, script_text, shell
from pts_py.harness.catalog.suites import load_suite
from pts_py.harness.catalog.support import refusals
from pts_py.harness.catalog.xml_fields import Node, at_line, read_definition
from pts_py.reporting.errors import InputError, unknown_name

Subject = TypeVar("Subject")


def mistakes(folder: Path) -> list[str]:
    """Everything that is wrong with the profile or the suite in a folder."""
    folder = folder.resolve()
    is_profile = (folder / PROFILES.definition).is_file()
    files = sorted(path for path in folder.iterdir() if path.is_file())
    found = [mistake for path in files for mistake in _collected(_file_mistakes, path)]
    found += _collected(_profile_mistakes if is_profile else _suite_mistakes, folder)
    return list(dict.fromkeys(found))


def _collected(check: Callable[[Subject], Iterable[object]], subject: Subject) -> list[str]:
    """What a check yields, and the mistake that it may end with."""
    found = []
    try:
        for mistake in check(subject):
            found.append(str(mistake))
    except InputError as error:
        found.append(str(error))
    return found


def _file_mistakes(path: Path) -> Iterable[object]:
    if path.name in CHILDREN:
        return _unknown_elements(read_definition(path), CHILDREN[path.name])
    if path.suffix == ".py":
        return _python_mistakes(path)
    if path.suffix == ".sh" and not path.stem.endswith("_windows"):
        return _shell_mistakes(path)
    if path.match("requirements*.txt"):
        return _requirement_mistakes(path)
    return ()


def _unknown_elements(parent: Node, children: dict[str, str]) -> Iterator[InputError]:
    known = children[str(parent.element.tag)].split()
    for node in parent.all("*"):
        tag = str(node.element.tag)
        if tag not in known:
            yield node.error(str(unknown_name(f"{parent.element.tag!s} element", tag, known)))
        elif tag in children:
            yield from _unknown_elements(node, children)


def _python_mistakes(path: Path) -> Iterator[str]:
    try:
        compile(path.read_bytes(), path.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        cause = getattr(error, "msg", error)
        yield at_line(path, getattr(error, "lineno", None) or 1, f"Not valid Python: {cause}.")


def _shell_mistakes(path: Path) -> Iterator[str]:
    if is_utf16(path):
        yield at_line(path, 1, "A shell cannot read UTF-16; save the script as UTF-8.")
        return
    checked = subprocess.run([shell(), "-n"], input=script_text(path), capture_output=True)
    first = checked.stderr.decode(errors="replace").partition("\n")[0].removeprefix(f"{shell()}: ")
    if located := re.fullmatch(r"(?:line )?(\d+): (.*)", first):
        yield at_line(path, int(located[1]), f"Not valid shell: {located[2]}.")
    elif checked.returncode:
        yield at_line(path, 1, f"Not valid shell: {first}.")


def _requirement_mistakes(path: Path) -> Iterator[str]:
    for number, line in numbered_lines(path):
        text = re.split(r"(?:^|\s)-", line)[0].strip()
        # Skip paths and addresses, which only pip can check.
        if text and "/" not in text and not text.startswith("."):
            try:
                Requirement(text)
            except InvalidRequirement:
                yield at_line(path, number, f"{text!r} is no requirement; write NAME==VERSION.")


def _profile_mistakes(folder: Path) -> Iterator[object]:
    profile = load_profile(folder)
    root = read_definition(folder / PROFILES.definition)
    yield from _program_mistakes(profile, root)
    yield from _result_mistakes(profile, root)
    for index, node in enumerate(root.all("TestSettings/Option")):
        yield from _option_mistakes(profile, index, node)
    for name in ("DefaultCase", "Exclude", "OnRequest", "Without/Case"):
        for node in root.all(f"TestSettings/{name}"):
            yield from _setting_mistakes(profile, node.settings(";"), node)
    yield from _collected(_download_mistakes, profile)
    for feature in refusals(profile):
        yield root.error(f"pts-py does not support {feature}.")


def _program_mistakes(profile: Profile, root: Node) -> Iterator[InputError]:
    if not re.fullmatch(r"\d+\.\d+\.\d+", profile.version):
        yield root.at("TestProfile/Version").error("Version must be given, as in 1.0.0.")
    if profile.is_python:
        return
    scripts = [p.read_bytes() for each in profile.lineage for p in each.folder.glob("install*.sh")]
    executable = root.at("TestInformation/Executable")
    is_made = any(profile.executable.encode() in script for script in scripts)
    if profile.executable.endswith(".py") and not is_made:
        yield executable.error(f"There is no {profile.executable} in the profile's folder.")
    elif not scripts:
        yield executable.error(f"There is no install.sh to create {profile.executable}.")


def _result_mistakes(profile: Profile, root: Node) -> Iterator[InputError]:
    path = profile.file("results-definition.xml")
    if path is None:
        yield root.error("There is no results-definition.xml, so no trial can give a result.")
        return
    definition, results = read_results_definition(profile), read_definition(path)
    is_timed = definition.timer_minimum is not None
    if not (definition.parsers or is_timed or definition.unsupported):
        yield results.error("There is no ResultsParser, and no SystemMonitor of sys.time.")
    if definition.unsupported:
        return
    for parser, node in zip(definition.parsers, results.all("ResultsParser"), strict=False):
        if "#_" not in parser.template and parser.file_format != "XML":
            yield node.at("OutputTemplate").error(
                "OutputTemplate must mark the number: #_RESULT_#."
            )
    if profile.display_format != "BAR_GRAPH":
        return
    if not profile.scale and (is_timed or not all(p.scale for p in definition.parsers)):
        yield root.at("TestInformation/ResultScale").error("ResultScale must give the unit.")
    if not profile.proportion and (is_timed or not all(p.proportion for p in definition.parsers)):
        yield root.at("TestInformation/Proportion").error("Proportion must be HIB or LIB.")


def _option_mistakes(profile: Profile, index: int, node: Node) -> Iterator[InputError]:
    option, earlier = profile.options[index], profile.options[:index]
    if any(same_name(option.id, other.id) for other in earlier):
        yield node.at("Identifier").error(f"Another option is called {option.id!r} too.")
    if option.entries and option.default_entry > len(option.entries):
        yield node.at("DefaultEntry").error(f"The menu has only {len(option.entries)} entries.")
    if option.paired_baseline not in ("", *_names(option)):
        unknown = unknown_name("entry", option.paired_baseline, _names(option))
        yield node.at("Paired").error(str(unknown))
    seen = set()
    for entry in node.all("Menu/Entry"):
        name, requirements = short_name(entry.text("Name")), entry.text("Requirements")
        if name in seen:
            yield entry.at("Name").error(f"Another entry is called {name!r} too.")
        seen.add(name)
        if requirements and not profile.file(requirements):
            yield entry.at("Requirements").error(f"There is no file {requirements}.")
        for means in entry.all("Means"):
            yield from _setting_mistakes(profile, means.settings(";"), means)


def _names(option: Option) -> list[str]:
    return [short_name(entry.name) for entry in option.entries]


def _setting_mistakes(profile: Profile, settings: OptionPairs, node: Node) -> Iterator[InputError]:
    try:
        resolve(profile, tuple(pair for pair in settings if not KIND.match(pair[1])))
    except InputError as error:
        yield node.error(str(error))


def _download_mistakes(profile: Profile) -> Iterator[InputError]:
    if read_downloads(profile) and (path := profile.file("downloads.xml")):
        for node in read_definition(path).all("Downloads/Package/ForOption"):
            yield from _setting_mistakes(profile, node.settings(";"), node)


def _suite_mistakes(folder: Path) -> Iterator[InputError]:
    suite, root = load_suite(folder), read_definition(folder / SUITES.definition)
    if not suite.members:
        yield root.error("The suite has no Execute block.")
    for member, node in zip(suite.members, root.all("Execute"), strict=True):
        found = find_member(member)
        if found is None:
            yield node.at("Test").error(f"There is no profile or suite {member.test!r}.")
        elif isinstance(found, Profile):
            yield from _setting_mistakes(found, member.settings, node.at("OptionSelect"))
