"""Finds the cases behind a result file.

The file is data, whoever wrote it. Its strings only pick among choices that the profile's menus
and checks, or the user, supply; every command line is built from those.
"""

import shlex
from collections import defaultdict
from collections.abc import Collection
from fnmatch import fnmatchcase
from glob import escape

from pts_py.harness.catalog.cases import VARIABLE, Chosen, make_case
from pts_py.harness.catalog.choices import checked_choice, default_entry, entry_choice
from pts_py.harness.catalog.lookup import find_by_id
from pts_py.harness.catalog.model import Case, Choice, Option, Profile
from pts_py.harness.catalog.names import parse_id
from pts_py.harness.catalog.results_definition import read_results_definition
from pts_py.reporting.results.model import Result, ResultFile, Run
from pts_py.reporting.results.names import without_patch_version
from pts_py.reporting.results.options import choices_of

# A choice, and the words that it would have left in the result's Arguments.
Candidate = tuple[Choice, list[str]]


def results_by_profile(file: ResultFile) -> dict[str, list[Result]]:
    """The results that a profile made. Sensor and derived results have none."""
    grouped = defaultdict(list)
    for result in file.results:
        if result.profile.strip():
            grouped[result.profile.strip()].append(result)
    return grouped


def recorded_profile(id: str) -> Profile | None:
    """The profile at the recorded version, or else at one whose results share its graphs."""
    wanted = parse_id(id)
    if wanted is None or not wanted.repository:
        return None
    found = find_by_id(wanted) or find_by_id(wanted._replace(version=wanted.version[:2]))
    # `local/llama` must not find `local/llama-3.2`.
    is_same = found and without_patch_version(found.id).lower() == without_patch_version(id).lower()
    return found if isinstance(found, Profile) and is_same else None


def variant_options(run: Run) -> list[tuple[str, str]]:
    """The options that a run set as a variant: identifiers, and the names of the choices."""
    settings = (text.split("=", 2) for text in run.extras.variant)
    return [(parts[1], parts[2]) for parts in settings if parts[0] == "option" and parts[2:]]


def accepted_choice(profile: Profile, option: Option, name: str, given: Chosen) -> Choice | None:
    """The choice of a recorded name, if the user, the menu or the option's check supplies it."""
    menu = (entry_choice(profile, option, entry) for entry in option.entries)
    named = (choice for choice in (*given.get(option.id, ()), *menu) if choice.name == name)
    return next(named, None) or checked_choice(option, name)


def file_flags(profile: Profile, results: list[Result], given: Chosen) -> list[str]:
    """An `--option` flag for each option that held a user's file, and that the user left unset."""
    choices = [choice for result in results for choice in choices_of(result)]
    flags = []
    for option in profile.options:
        names = dict.fromkeys(c.name[:200] for c in choices if c.label == option.label)
        files = (n for n in names if "@" in n and not accepted_choice(profile, option, n, given))
        if option.accepts and option.id not in given and any(files):
            flags.append("--option " + shlex.quote(f"{option.id}={','.join(names)}"))
    return flags


def recorded_case(
    profile: Profile, result: Result, given: Chosen, varied: Collection[str]
) -> Case | None:
    """The case whose Arguments are the result's.

    `given` adds the user's choices, such as a model file. The options that variants set
    (`varied`) are missing from the result's strings, and hold a stand-in for variants to replace.
    """
    words = result.arguments.split()
    names = {choice.label: choice.name for choice in choices_of(result)}
    # For each number of words explained so far, the choices that best fit the description.
    paths: dict[int, tuple[int, tuple[Choice, ...]]] = {0: (0, ())}
    for option in profile.options:
        candidates = _candidates(profile, option, names.get(option.label, ""), given, varied)
        following: dict[int, tuple[int, tuple[Choice, ...]]] = {}
        for start, (fit, choices) in paths.items():
            for choice, own_words in candidates:
                end = start + len(own_words)
                new_fit = fit + _is_described(choice, result.description)
                if _fits(own_words, words[start:end]) and new_fit > following.get(end, (-1,))[0]:
                    following[end] = (new_fit, (*choices, choice))
        paths = following
    if len(words) not in paths:
        return None
    case = make_case(profile, paths[len(words)][1])
    return _on_same_graph(case, result) if case.arguments.split() == words else case


def _fits(own_words: list[str], recorded: list[str]) -> bool:
    """Whether the words are equal, but for the values that another machine gave its variables."""
    return own_words == recorded or (
        len(own_words) == len(recorded)
        and any("$" in word for word in own_words)
        and all(map(fnmatchcase, recorded, (VARIABLE.sub("*", escape(w)) for w in own_words)))
    )


def _on_same_graph(case: Case, result: Result) -> Case:
    """The case under the result's labels, which are part of a graph's identity.

    Releases of PTS space Arguments differently, and its suites word descriptions their own way.
    """
    if case.profile.is_python:
        return case
    definition = read_results_definition(case.profile)
    description = definition.without_suffixes(result.description.strip())
    is_reworded = (
        case.arguments
        and description
        and description.isprintable()
        and not description.startswith(case.description)
        and result.scale in (case.profile.scale, *(parser.scale for parser in definition.parsers))
        and not any(parser.description for parser in definition.parsers)
    )
    return case._replace(
        arguments=result.arguments.strip(),
        description=description if is_reworded else case.description,
    )


def _candidates(
    profile: Profile, option: Option, name: str, given: Chosen, varied: Collection[str]
) -> list[Candidate]:
    own = given.get(option.id, [])
    if option.id in varied and not name and (default := default_entry(profile, option)):
        return [(own[0] if own else entry_choice(profile, option, default), [])]
    menu = (entry_choice(profile, option, entry) for entry in option.entries)
    choices = filter(None, (*own, *menu, checked_choice(option, name)))
    return [(c, c.recorded_argument.split() if c.listed else []) for c in choices]


def _is_described(choice: Choice, description: str) -> bool:
    return f" - {choice.label}: {choice.name} - " in f" - {description} - "
