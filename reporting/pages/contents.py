"""How a page's results are grouped into tests and suites, and what is said of them together."""

from collections.abc import Sequence
from typing import NamedTuple

from pts_py.reporting.analysis import filters, means
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Means, Row
from pts_py.reporting.analysis.numbers import number
from pts_py.reporting.catalog_info import About
from pts_py.reporting.pages.graphs import Plot, graph_id, means_plot
from pts_py.reporting.wording import counted


class Test(NamedTuple):
    id: str
    title: str
    description: str
    # Of its results in the file.
    positions: list[int]


class SuiteGroup(NamedTuple):
    name: str
    title: str
    # Such as `3 tests`.
    tests: str
    positions: frozenset[int]


class Summary(NamedTuple):
    id: str
    title: str
    description: str
    plot: Plot
    is_compact: bool = False


class Notable(NamedTuple):
    position: int
    id: str
    label: str
    words: str


def tests_of(rows: Sequence[Row], about: About) -> list[Test]:
    """In the order of their first results. A sensor's series goes with the result it watched."""
    titles = {row.result.key: row.result.title for row in rows} if _has_children(rows) else {}
    groups: dict[str, list[int]] = {}
    for position, row in enumerate(rows):
        title = titles.get(row.result.parent.strip(), row.result.title)
        groups.setdefault(title, []).append(position)
    tests = []
    for title, positions in groups.items():
        first = rows[positions[0]]
        profile = about.profiles.get(first.result.test)
        description = profile.description if profile else ""
        tests.append(Test(f"test-{graph_id(first)}", title or "Untitled", description, positions))
    return tests


def suites_of(rows: Sequence[Row], about: About) -> list[SuiteGroup]:
    """Those that have a test in this file."""
    by_profile: dict[str, list[int]] = {}
    for position, row in enumerate(rows):
        by_profile.setdefault(row.result.profile, []).append(position)
    suites = []
    for suite in about.suites:
        members = [p for p, own in by_profile.items() if filters.in_suite(rows[own[0]], suite)]
        if members:
            count = counted(len({rows[by_profile[p][0]].result.test_name for p in members}), "test")
            positions = frozenset(position for p in members for position in by_profile[p])
            suites.append(SuiteGroup(suite.name, suite.title, count, positions))
    return suites


def summaries(comparison: Comparison) -> list[Summary]:
    """The overall geometric mean and, where there are several tests, one for each."""
    overall = comparison.means
    if len(comparison.primary_runs) < 2 or not overall.count:
        return []
    plot = means_plot({"": overall.values}, comparison, comparison.overall)
    found = [
        Summary(
            "geometric-mean",
            "Geometric Mean of All Results",
            _coverage(overall, comparison.noun),
            plot,
        )
    ]
    per_test = means.per_test(comparison.rows, comparison.primary_runs)
    if len(per_test) > 1:
        groups = {f"{title} ({mean.count})": mean.values for title, mean in per_test.items()}
        plot = means_plot(groups, comparison)
        found.append(Summary("per-test", "Geometric Mean per Test", "", plot, is_compact=True))
    return found


def notable_results(rows: Sequence[Row]) -> list[Notable]:
    positions = {id(row): position for position, row in enumerate(rows)}
    return [
        Notable(
            positions[id(row)],
            graph_id(row),
            row.result.label,
            f"{row.result.unit}: {number(filters.spread(row) or 1, 3)}x from best to worst",
        )
        for row in filters.notable(rows)
    ]


def skips(comparison: Comparison) -> list[str]:
    return [
        f"{name}: {skip.label}. {skip.reason}"
        for name, run in comparison.systems.items()
        for skip in run.extras.skipped
    ]


def _has_children(rows: Sequence[Row]) -> bool:
    return any(row.result.parent for row in rows)


def _coverage(mean: Means, noun: str) -> str:
    others = f"; {mean.left_out} left out because a run lacks them" if mean.left_out else ""
    return f"Over {counted(mean.count, noun)}{others}"
