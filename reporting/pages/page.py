"""The result page: one self-contained file that reads whole without its script."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

from markupsafe import escape
from msgspec.structs import replace

from pts_py.reporting.analysis.backends import backend_tables
from pts_py.reporting.analysis.comparison import Comparison, compare
from pts_py.reporting.analysis.fleet import Fleet, fleet_notes, host_groups
from pts_py.reporting.catalog_info import About
from pts_py.reporting.export.experiment import experiment_toml
from pts_py.reporting.pages import contents, downloads, graphs, systems
from pts_py.reporting.pages.answer import answer_of
from pts_py.reporting.pages.backends import backend_view
from pts_py.reporting.pages.cases import families
from pts_py.reporting.pages.environment import environment
from pts_py.reporting.pages.hosts import host_chart
from pts_py.reporting.pages.load_curves import load_charts
from pts_py.reporting.pages.logs import read_logs
from pts_py.reporting.pages.script_data import other_baselines, prepared_json
from pts_py.reporting.pages.side_by_side import case_graphs
from pts_py.reporting.pages.sweeps import sweep_charts
from pts_py.reporting.pages.trade_offs import trade_off_charts
from pts_py.reporting.pages.trials import trial_charts
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.names import folder_name
from pts_py.reporting.results.near_matches import near_matches
from pts_py.reporting.results.store import PAGE
from pts_py.reporting.wording import counted

# They share one scope, in this order.
SCRIPTS = (
    *("dom", "prepared", "numbers", "selection", "view", "scaling", "means"),
    *("graphs", "bars", "pie", "entries", "combined", "summaries", "runs", "results"),
    *("snapshot", "main"),
)


class Options(TypedDict, total=False):
    baseline: str | None
    # The result's folder, if the page should show the ends of its logs.
    logs: Path | None
    # What follows `pts-py benchmark` to repeat the result; by default the page's XML download.
    reference: str
    # `reference` is an address relative to the page.
    published: bool
    # What the reader must know of how the values were chosen or changed.
    caveats: Sequence[str]
    # Labels and addresses, above the title.
    links: Sequence[tuple[str, str]]


class RepeatCommand(NamedTuple):
    argument: str
    # To be resolved against the page's own address.
    address: str
    # What the reader must know to use it.
    hint: str


def render_page(file: ResultFile, about: About, **options: Unpack[Options]) -> str:
    return "".join(page_chunks(file, about, **options))


def page_files(
    file: ResultFile, about: About, name: str = PAGE, **options: Unpack[Options]
) -> dict[str, bytes]:
    """The page and, for a very large result, the downloads beside it, by relative path."""
    beside = downloads.files_beside(file, name)
    page = "".join(page_chunks(file, about, beside, **options)).encode(errors="replace")
    return {name: page} | {path: b"".join(chunks) for path, chunks in beside.items()}


def page_chunks(
    file: ResultFile, about: About, beside: Iterable[str] = (), **options: Unpack[Options]
) -> Iterator[str]:
    """The page piece by piece. `beside` are the paths of the downloads written next to it."""
    return comparison_page(compare(file, options.get("baseline")), about, beside, **options)


def comparison_page(
    comparison: Comparison, about: About, beside: Iterable[str] = (), **options: Unpack[Options]
) -> Iterator[str]:
    """The page of a comparison as it stands. Its downloads hold the stored values of its rows."""
    results = tuple(comparison.file.results[number] for number in comparison.row_numbers)
    file = replace(comparison.file, results=results)
    # A fleet's page shows groups of identical hosts in place of the runs.
    fleet = host_groups(comparison)
    comparison = fleet.comparison if fleet else comparison
    stem = folder_name(file.title) or "result"
    return (
        environment()
        .get_template("page.html")
        .generate(
            **_results(comparison, about, is_fleet=bool(fleet)),
            file=file,
            facts=_facts(file, comparison, fleet),
            fleet=fleet and host_chart(fleet),
            caveats=[*options.get("caveats", ()), *(fleet_notes(fleet) if fleet else ())],
            near_matches=[str(match) for match in near_matches(file)],
            command=_command(options, stem),
            experiment=experiment_toml(file),
            links=options.get("links", ()),
            logs=read_logs(comparison, options.get("logs")),
            downloads=downloads.offered(file, stem, beside),
            scripts=SCRIPTS,
        )
    )


def _results(comparison: Comparison, about: About, *, is_fleet: bool) -> dict[str, Any]:
    """Graphs and table rows are made as the template reaches them, to keep memory low."""
    rows, runs = comparison.rows, comparison.runs
    others = other_baselines(comparison)
    suites = contents.suites_of(rows, about)
    related, tables = families(rows), backend_tables(comparison)
    sweeps, undrawn_sweeps = sweep_charts(comparison, related)
    # A fleet's samples are hosts, which have no order in time.
    trials = () if is_fleet else trial_charts(comparison)
    texts = list(map(graphs.value_texts, rows))
    titled = downloads.distinct_titles([row.result for row in rows])
    return {
        "comparison": comparison,
        "is_compared": len(comparison.primary_runs) > 1,
        "case_graphs": case_graphs(comparison, related),
        "chart_groups": [
            *load_charts(comparison),
            *sweeps,
            *trade_off_charts(comparison, tables),
            *trials,
        ],
        "undrawn_sweeps": undrawn_sweeps,
        "runs": runs,
        "names": [str(escape(run)) for run in runs],
        "answer": answer_of(comparison),
        "answer_of": answer_of,
        "other_baselines": others,
        "summaries": contents.summaries(comparison),
        "notable": contents.notable_results(rows),
        "backends": [backend_view(table, comparison) for table in tables],
        "durations": systems.durations(comparison),
        "skips": contents.skips(comparison),
        "systems": systems.system_table(list(comparison.systems.values())),
        "suites": suites,
        "tests": contents.tests_of(rows, about),
        "table_rows": (
            graphs.table_row(row, own, result.label, runs)
            for row, own, result in zip(rows, texts, titled, strict=True)
        ),
        "graph_at": lambda at: graphs.result_graph(rows[at], texts[at], comparison),
        "prepared": lambda: prepared_json(comparison, others, suites, related),
    }


def _facts(file: ResultFile, comparison: Comparison, fleet: Fleet | None) -> list[str]:
    runs = (
        counted(len(file.runs), "host") if fleet else counted(len(comparison.primary_runs), "run")
    )
    groups = f" in {counted(len(fleet.groups), 'group')}" if fleet else ""
    results = counted(len(comparison.primary_rows or comparison.rows), comparison.noun)
    facts = file.title.strip(), runs + groups, results, file.last_modified[:10].strip()
    return list(filter(None, facts))


def _command(options: Options, stem: str) -> RepeatCommand:
    reference = options.get("reference", "")
    if options.get("published"):
        return RepeatCommand(shlex.quote(reference), reference, "")
    if reference:
        return RepeatCommand(
            shlex.quote(reference), "", "on another machine, give the XML file instead"
        )
    return RepeatCommand(f"{stem}.xml", "", "download the XML first")
