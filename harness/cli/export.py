"""The `result-file-to-*` commands, whose files have the shapes that PTS gives them."""

from argparse import ArgumentParser

from pts_py.harness.cli import status
from pts_py.harness.cli.output import STANDARD_OUTPUT, add_output_argument, export
from pts_py.harness.cli.result_arguments import RESULT_HELP, Opened, open_merged
from pts_py.reporting.export.pts_csv import samples_csv, values_csv
from pts_py.reporting.export.pts_json import result_json
from pts_py.reporting.export.pts_text import text_graphs


def to_csv(parser: ArgumentParser, argv: list[str]) -> int:
    opened, output = _parse(parser, argv)
    export(values_csv(opened.file), output, opened, ".csv")
    return status.DONE


def raw_to_csv(parser: ArgumentParser, argv: list[str]) -> int:
    opened, output = _parse(parser, argv)
    export(samples_csv(opened.file), output, opened, "-raw.csv", "Saved To")
    return status.DONE


def to_json(parser: ArgumentParser, argv: list[str]) -> int:
    opened, output = _parse(parser, argv)
    export(result_json(opened.file), output, opened, ".json")
    return status.DONE


def to_text(parser: ArgumentParser, argv: list[str]) -> int:
    opened, output = _parse(parser, argv)
    export(text_graphs(opened.file), output or STANDARD_OUTPUT, opened, ".txt")
    return status.DONE


def _parse(parser: ArgumentParser, argv: list[str]) -> tuple[Opened, str | None]:
    parser.add_argument("result", metavar="RESULT", help=RESULT_HELP)
    add_output_argument(parser)
    arguments = parser.parse_args(argv)
    return open_merged([arguments.result]), arguments.output
