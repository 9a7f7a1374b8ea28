"""What differs between the runs, and so may be the cause of a verdict."""

from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Row
from pts_py.reporting.analysis.systems import components_of
from pts_py.reporting.results.extras import NO_EXTRAS
from pts_py.reporting.results.model import Run

# The System JSON's notes that bear on speed and are short enough to list.
_NOTES = {
    "cpu-scaling-governor": "Scaling governor",
    "cpu-microcode": "Microcode",
    "cpu-smt": "SMT",
    "python": "Python",
    "environment-variables": "Environment",
}


class Difference(NamedTuple):
    label: str
    # By run; empty where a run's system lacks the fact.
    values: dict[str, str]


def differences(comparison: Comparison) -> list[Difference]:
    facts = {name: _system_facts(run) for name, run in comparison.systems.items()}
    facts = {name: known for name, known in facts.items() if known}
    labels = dict.fromkeys(label for known in facts.values() for label in known)
    found = [
        Difference(label, {name: known.get(label, "") for name, known in facts.items()})
        for label in labels
    ]
    found += _within_results(comparison.rows)
    return [difference for difference in found if len(set(difference.values.values())) > 1]


def _system_facts(run: Run) -> dict[str, str]:
    data = run.data
    notes = {label: str(data[key]) for key, label in _NOTES.items() if data.get(key)}
    return components_of(run) | notes


def _within_results(rows: list[Row]) -> list[Difference]:
    """Versions and resolved settings, from the results in which the runs disagree on them."""
    texts: dict[str, dict[str, dict[str, None]]] = {}
    for row in rows:
        by_label: dict[str, dict[str, str]] = {}
        for run, cell in row.cells.items():
            if (extras := cell.extras) is not NO_EXTRAS:
                facts = {"Version": extras.version, "Profile files": extras.program}
                for label, text in (facts | extras.settings).items():
                    if text:
                        by_label.setdefault(f"{label} ({row.result.title})", {})[run] = text
        for label, by_run in by_label.items():
            if len(set(by_run.values())) > 1:
                for run, text in by_run.items():
                    texts.setdefault(label, {}).setdefault(run, {})[text] = None
    return [
        Difference(label, {run: " / ".join(each) for run, each in by_run.items()})
        for label, by_run in texts.items()
    ]
