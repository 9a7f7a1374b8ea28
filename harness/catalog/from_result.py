"""Finds the cases behind a result file.

The file is data, whoever wrote it. Its strings only pick among choices that the profile's menus
and checks, or the user, supply; every command line is built from those.
"""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from glob import escape

from pts_py.harness.catalog.cases import VARIABLE, Chosen, make_case
from pts_py.harness.catalog.choices import checked_choice, default_entry, entry_choice
from pts_py.harness.catalog.lookup import find_by_id
from pts_py.harness.catalog.model import Case, Choice, Option, Profile
from pts_py.harness.catalog.names import parse_id
from pts_py.harness.catalog.results_definition import read_results_definition
from pts_py.reporting.results.model import Result, ResultFile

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
    return found if isinstance(found, Profile) else None


def recorded_case(profile: Profile, result: Result, given: Chosen, varied: bool) -> Case | None:
    """The case whose Arguments are the result's.

    `given` adds the user's choices, such as a model file. If the runs were variants (`varied`),
    an option may be missing from the result's strings, and takes its default.
    """
    words = result.arguments.split()
    # For each number of words explained so far, the choices that best fit the description.
    paths: dict[int, tuple[int, tuple[Choice, ...]]] = {0: (0, ())}
    for option in profile.options:
        candidates = _candidates(profile, option, result, given.get(option.id, ()), varied)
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
    profile: Profile, option: Option, result: Result, given: Sequence[Choice], varied: bool
) -> list[Candidate]:
    choices = [entry_choice(profile, option, entry) for entry in option.entries]
    _, mentioned, rest = f" - {result.description}".partition(f" - {option.label}: ")
    if checked := checked_choice(option, rest.partition(" - ")[0].strip()):
        choices.append(checked)
    candidates = [(c, c.recorded_argument.split() if c.listed else []) for c in (*given, *choices)]
    if varied and not mentioned and (default := default_entry(profile, option)):
        candidates.insert(0, (given[0] if given else entry_choice(profile, option, default), []))
    return candidates


def _is_described(choice: Choice, description: str) -> bool:
    return f" - {choice.label}: {choice.name} - " in f" - {description} - "
