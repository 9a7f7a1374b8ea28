"""`compare`, and the comparison commands of PTS."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from pts_py.harness.cli import filters, status
from pts_py.harness.cli.output import STANDARD_OUTPUT, add_output_argument, export, show
from pts_py.harness.cli.result_arguments import RESULT_HELP, open_merged
from pts_py.harness.messages import notify
from pts_py.reporting.analysis import comparison as analysis
from pts_py.reporting.analysis.gate import Gate, check_gate
from pts_py.reporting.analysis.gate_text import gate_lines
from pts_py.reporting.errors import InputError
from pts_py.reporting.export import data, reports
from pts_py.reporting.export.blocks import Block, as_text
from pts_py.reporting.export.junit import comparison_junit
from pts_py.reporting.export.markdown import comparison_markdown
from pts_py.reporting.export.sections import near_matches_block
from pts_py.reporting.export.terminal import wants_colour
from pts_py.reporting.export.text import comparison_text
from pts_py.reporting.results.edits import keep_runs

_SUFFIXES = {
    "text": ".txt",
    "markdown": ".md",
    "json": ".json",
    "csv": ".csv",
    "junit": ".xml",
    "html": ".html",
}
_STATUSES = {
    "pass": status.DONE,
    "regression": status.REGRESSION,
    "undecided": status.POSSIBLE_REGRESSION,
}


def compare(parser: ArgumentParser, argv: list[str]) -> int:
    _add_results(parser)
    parser.add_argument("--baseline", metavar="RUN", help="default: the first run")
    parser.add_argument(
        "--format", choices=_SUFFIXES, type=str.lower, help="default: as --output ends, or text"
    )
    add_output_argument(parser)
    add_gate_arguments(parser)
    filters.add_filter_arguments(parser)
    arguments = parser.parse_args(argv)
    opened = open_merged(arguments.results)
    whole = analysis.compare(filters.prepared(opened.file, arguments), arguments.baseline)
    chosen = filters.chosen_results(filters.transformed(whole, arguments), arguments)
    gate = checked_gate(chosen, arguments)
    output = arguments.output or STANDARD_OUTPUT
    form = arguments.format or _format_of(output)
    shown = filters.shown_results(chosen, arguments)
    caveats = filters.caveats(arguments, hidden=len(chosen.rows) - len(shown.rows))
    content = _content(form, shown, gate, caveats, output == STANDARD_OUTPUT and wants_colour())
    export(content, output, opened, _SUFFIXES[form])
    if (form, output) != ("text", STANDARD_OUTPUT):
        _tell_what_matters(chosen, gate, caveats)
    return gate_status(gate)


def add_gate_arguments(parser: ArgumentParser) -> None:
    gate = parser.add_argument_group("the check (exit 3 if it fails, 4 if it cannot tell)")
    for flag, metavar, read, text in (
        ("--fail-on-regression", "PCT", percentage, "no result may lose more, fail or vanish"),
        ("--fail-on-p99-regression", "PCT", percentage, "no p99 may rise by more"),
        ("--min-cosine", "X", float, "outputs must agree with the baseline's this well"),
    ):
        gate.add_argument(flag, metavar=metavar, type=read, help=text)


def checked_gate(comparison: analysis.Comparison, arguments: Namespace) -> Gate | None:
    """None unless a flag asks for the check."""
    loss, rise = arguments.fail_on_regression, arguments.fail_on_p99_regression
    if loss is None and rise is None and arguments.min_cosine is None:
        return None
    return check_gate(comparison, loss, p99_percent=rise, min_cosine=arguments.min_cosine)


def gate_status(gate: Gate | None) -> int:
    return _STATUSES[gate.status] if gate else status.DONE


def compare_to_baseline(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("results", nargs=2, metavar="RESULT", help="the baseline, then the other")
    comparison = analysis.compare(open_merged(parser.parse_args(argv).results).file)
    _need_two_runs(comparison)
    show(reports.relative_text(comparison, *set(comparison.runs) - {comparison.baseline}))
    return status.DONE


def compare_two_way(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("result", metavar="RESULT", help=RESULT_HELP)
    parser.add_argument("runs", nargs="*", metavar="RUN", help="the baseline, then the other")
    arguments = parser.parse_args(argv)
    file = open_merged([arguments.result]).file
    comparison = analysis.compare(keep_runs(file, arguments.runs) if arguments.runs else file)
    _need_two_runs(comparison)
    show(comparison_text(comparison, colour=wants_colour()))
    return status.DONE


def wins_and_losses(parser: ArgumentParser, argv: list[str]) -> int:
    _add_results(parser)
    file = open_merged(parser.parse_args(argv).results).file
    show(reports.standings_text(analysis.compare(file)))
    return status.DONE


def result_file_stats(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.catalog.catalog_info import about

    _add_results(parser)
    file = open_merged(parser.parse_args(argv).results).file
    show(reports.statistics_text(analysis.compare(file), about(file).suites))
    return status.DONE


def percentage(text: str) -> float:
    return float(text.strip().removesuffix("%"))


def _add_results(parser: ArgumentParser) -> None:
    parser.add_argument("results", nargs="+", metavar="RESULT", help=RESULT_HELP)


def _format_of(output: str) -> str:
    suffix = Path(output).suffix.lower()
    if suffix == ".pdf":
        raise InputError("compare writes no PDF. Use `pts-py result-file-to-pdf`.")
    return next((form for form, own in _SUFFIXES.items() if own == suffix), "text")


def _content(
    form: str, comparison: analysis.Comparison, gate: Gate | None, caveats: list[str], colour: bool
) -> Iterable[str] | Iterable[bytes]:
    match form:
        case "markdown":
            return comparison_markdown(comparison, gate, caveats)
        case "json":
            return data.comparison_json(comparison)
        case "csv":
            return data.comparison_csv(comparison)
        case "junit":
            return comparison_junit(comparison, gate)
        case "html":
            return _page(comparison, caveats)
    return comparison_text(comparison, gate, caveats, colour=colour)


def _page(comparison: analysis.Comparison, caveats: list[str]) -> Iterable[str]:
    from pts_py.harness.catalog.catalog_info import about
    from pts_py.reporting.pages.page import comparison_page

    return comparison_page(comparison, about(comparison.file), caveats=caveats)


def _tell_what_matters(
    comparison: analysis.Comparison, gate: Gate | None, caveats: list[str]
) -> None:
    """What a reader of the log must know when the report itself goes to a file or a program."""
    blocks = [
        Block(sentences=caveats),
        near_matches_block(comparison),
        Block(sentences=gate_lines(gate) if gate else ()),
    ]
    for line in "".join(as_text(blocks)).splitlines():
        notify(line)


def _need_two_runs(comparison: analysis.Comparison) -> None:
    if len(comparison.runs) != 2:
        raise InputError(
            f"This needs exactly two runs, not {len(comparison.runs)} "
            f"({', '.join(comparison.runs)}). `pts-py compare` takes any number."
        )
