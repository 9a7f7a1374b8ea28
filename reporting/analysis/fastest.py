"""Names the fastest set-up for each piece of work, or those that cannot be told apart."""

from collections.abc import Sequence

from msgspec.structs import replace

from pts_py.reporting.analysis.case_labels import Labels, case_names, labels_of, split_labels
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.sentences import TOO_FEW, is_too_few
from pts_py.reporting.analysis.summary_tables import unit_title
from pts_py.reporting.analysis.verdicts import compare_samples

# The identifiers of options that, like a paired one, change how the work is done and not the work.
_SETUP_OPTIONS = {"device", "precision", "threads", "weights"}
_MOST_NAMED = 3

_Setup = tuple[Labels, Row, Cell]


def fastest_text(comparison: Comparison) -> str:
    """Empty unless a paired option gave the same work to several set-ups."""
    works: dict[tuple[tuple[str, str], ...], list[_Setup]] = {}
    metrics: dict[tuple[str, ...], int] = {}
    for row in comparison.rows:
        labels = labels_of(row) if row.counted else {}
        for run, cell in row.cells.items() if labels else ():
            if (paired := cell.extras.paired_option) and cell.value and cell.value > 0:
                own = {
                    paired.name,
                    *(c.label for c in cell.extras.choices if c.id in _SETUP_OPTIONS),
                }
                case = (row.result.profile, row.result.arguments, run)
                metrics[case] = metrics.get(case, 0) + 1
                work = {label: name for label, name in labels.items() if label not in own}
                work |= {"Test": row.result.title, "Run": run}
                work["Metric"] = unit_title(row) if metrics[case] > 1 else ""
                setup = {label: labels[label] for label in reversed(labels) if label in own}
                works.setdefault(tuple(work.items()), []).append((setup, row, cell))
    works = {work: setups for work, setups in works.items() if len(setups) > 1}
    names = case_names(split_labels(list(map(dict, works))).columns, len(works))
    by_winner: dict[str, list[str]] = {}
    for name, setups in zip(names, works.values(), strict=True):
        first_metric = unit_title(setups[0][1]) if len(works) > 1 and not name else ""
        by_winner.setdefault(_winner(comparison, setups), []).append(name or first_metric)
    if len(by_winner) < 2:
        scope = f" in all {len(works)} comparisons" if len(works) > 1 else ""
        return "".join(f"Fastest{scope}: {winner}." for winner in by_winner)
    ranked = sorted(by_winner.items(), key=lambda item: -len(item[1]))
    parts = [f"for {_listed(each)}: {winner}" for winner, each in ranked]
    more = f"; and {len(parts) - 4} more" if len(parts) > 4 else ""
    return f"Fastest {'; '.join(parts[:4])}{more}."


def _listed(works: Sequence[str]) -> str:
    return " and ".join(works) if len(works) <= 2 else f"{len(works)} comparisons"


def _winner(comparison: Comparison, setups: Sequence[_Setup]) -> str:
    """The best, with every set-up that is not shown to be slower."""
    columns = split_labels([labels for labels, _, _ in setups]).columns
    names = [
        name + " (outputs disagree)" * any(c.disagrees for c in comparison.output_checks(row, cell))
        for name, (_, row, cell) in zip(case_names(columns, len(setups)), setups, strict=True)
    ]
    row, cells = setups[0][1], [cell for _, _, cell in setups]
    order = sorted(range(len(cells)), key=lambda n: -row.direction * (cells[n].value or 0))
    runs = [replace(comparison.systems[cells[n].run], name=str(n)) for n in order]
    samples = [replace(cells[n].sample, run=str(n)) for n in order]
    (judged,) = compare_samples(runs, [(row, samples)], comparison.table.thresholds, paired=True)
    best, *others = order
    if all(is_too_few(judged[str(n)]) for n in others):
        return TOO_FEW
    tied = [names[n] for n in others if judged[str(n)].verdict != "slower"]
    if len(tied) > 1 and (len(columns) > 1 or len(tied) >= _MOST_NAMED):
        return f"{names[best]} ties with {len(tied)} others"
    return f"{names[best]} ties with {' and '.join(tied)}" if tied else names[best]
