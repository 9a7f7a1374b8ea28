"""Short names for cases: what several share is said once, and each keeps what sets it apart."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.model import Cell, Row

# By the option's label. Text that is no option's has a number as its key.
Labels = dict[str, str]

_FILE_HASH = re.compile(r"@[0-9a-f]{12}$")
_HUB_FILE = re.compile(r"hf://([\w.-]+/[\w.-]+)@\w+/(?:\S*/)?([^/\s]+)")
_USUAL_PRECISION = "f32"


class Labelled(NamedTuple):
    # In words, such as "batch 1".
    constants: list[str]
    # The labels that vary, each with a name for every case.
    columns: dict[str, list[str]]


def described(description: str) -> Labels:
    """The `Label: name` parts of a description."""
    labels: Labels = {}
    for part in filter(None, map(str.strip, description.split(" - "))):
        label, _, name = part.partition(": ")
        if name and label not in labels and not label.isdecimal():
            labels[label] = name
        else:
            labels[str(sum(map(str.isdecimal, labels)))] = part
    return labels


def lead_cell(row: Row) -> Cell | None:
    """The first that has a value, if any has."""
    cells = row.cells.values()
    return next((cell for cell in cells if not cell.failed), next(iter(cells), None))


def labels_of(row: Row) -> Labels:
    """The described parts, with a model's repository and the precision that really ran."""
    labels, cell = described(row.result.description), lead_cell(row)
    if cell is None or not cell.extras.choices:
        return labels
    extras = cell.extras
    footnote = str(cell.entry.note("install-footnote") or "")
    repositories = {file: repository for repository, file in _HUB_FILE.findall(footnote)}
    for label, name in labels.items():
        if repository := repositories.get(_FILE_HASH.sub("", name)):
            labels[label] = f"{repository}/{name}"
    paired = extras.paired_option.name if extras.paired_option else ""
    precision = extras.facts.precision
    if paired in labels and (types := precision.split()) and precision != _USUAL_PRECISION:
        stated = {word for name in labels.values() for word in name.split()}
        if types[0] not in stated:
            name = labels[paired].removesuffix(f" {types[-1]}")
            labels[paired] = f"{name} {'/'.join(dict.fromkeys((types[0], types[-1])))}"
    return labels


def default_labels(row: Row) -> Labels:
    """The options that the description leaves out because they are at their default."""
    cell = lead_cell(row)
    choices = cell.extras.choices if cell else []
    return {choice.label: choice.name for choice in choices if not (choice.listed or choice.varied)}


def split_labels(cases: Sequence[Labels], defaults: Iterable[Labels] = ()) -> Labelled:
    default = {label: name for each in defaults for label, name in each.items()}
    found = Labelled([], {})
    for label in dict.fromkeys(label for case in cases for label in case):
        names = [case.get(label) or default.get(label, "") for case in cases]
        short = [_FILE_HASH.sub("", name) for name in names]
        if len(set(names)) == 1:
            found.constants.append(phrase(label, short[0], alone=True))
        else:
            found.columns[label] = short if len(set(short)) == len(set(names)) else names
    return found


def phrase(label: str, name: str, *, alone: bool = False) -> str:
    """`batch 8`, or the bare name where that is clear. `alone`, no sibling explains it."""
    is_clear = name.isupper() or ":" in name if alone else name[:1].isalpha() and name != "Auto"
    if label.isdecimal() or is_clear or not name:
        return name
    return f"{label.lower() if label.istitle() else label} {name}"


def case_names(columns: dict[str, list[str]], count: int) -> list[str]:
    """A name for each of `count` cases, to use in a sentence."""
    parts = []
    for label, names in columns.items():
        files = [name.split("/", 2)[2] if name.count("/") > 1 else name for name in names]
        shown = files if len(set(files)) == len(set(names)) else names
        parts.append([phrase(label, name) for name in shown])
    cases = ([each[case] for each in parts if each[case]] for case in range(count))
    return [f"{own[0]} ({', '.join(own[1:])})" if own[1:] else "".join(own) for own in cases]
