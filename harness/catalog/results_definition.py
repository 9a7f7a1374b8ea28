"""results-definition.xml: the metrics that a workload reports, or how to find them in a log."""

import math
from decimal import Decimal
from typing import NamedTuple

from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.xml_fields import Node, read_definition
from pts_py.reporting.results.extras import Role

FILE_NAME = "results-definition.xml"
# What marks a number's place in an `OutputTemplate`.
RESULT, MINIMUM, MAXIMUM = "#_RESULT_#", "#_MIN_RESULT_#", "#_MAX_RESULT_#"
# The `MultiMatch` that makes a line graph of all matches.
SERIES = "REPORT_ALL"

_ROLES: dict[str, Role] = {"PRIMARY": "primary", "SECONDARY": "secondary", "INFO": "info"}
_TIMER = "sys.time"
# As in PTS: a timed program that ends sooner has most likely failed without saying so.
_MINIMUM_SECONDS = 2.0
_MOST_DECIMALS = 30
_FRAME_TIME_TEMPLATES = (
    "libframetime-output",
    "libframetime-output-no-limit",
    "csv-dump-frame-latencies",
)


class ResultsParser(NamedTuple):
    """A `ResultsParser` block, or with a name a `Metric`. The spaces in its texts matter."""

    name: str = ""
    template: str = ""
    match_arguments: str = ""
    result_key: str = ""
    file_format: str = ""
    delete_before: str = ""
    delete_after: str = ""
    line_hint: str = ""
    line_before_hint: str = ""
    line_after_hint: str = ""
    turn_to_space: str = ""
    before_string: str = ""
    after_string: str = ""
    strip: str = ""
    strip_postfix: str = ""
    # Empty for the last match alone.
    multi_match: str = ""
    # An operand of zero is not applied.
    divide_by: Decimal = Decimal()
    dividend: Decimal = Decimal()
    multiply_by: Decimal = Decimal()
    scale: str = ""
    proportion: str = ""
    display_format: str = ""
    precision: int | None = None
    description: str = ""
    appended: str = ""
    role: Role = "primary"
    # Where it matches, it replaces the blocks that are not exclusive.
    exclusive: bool = False

    @property
    def suffix(self) -> str:
        return f" - {self.appended}" if self.appended else ""


class ResultsDefinition(NamedTuple):
    parsers: tuple[ResultsParser, ...] = ()
    # If the wall time is the result: the fewest seconds that count.
    timer_minimum: float | None = None
    # The names of the features that it uses and pts-py lacks.
    unsupported: tuple[str, ...] = ()

    @property
    def is_reported(self) -> bool:
        """Whether the workload reports its metrics by name, so that its log is not parsed."""
        return any(parser.name for parser in self.parsers)

    def without_suffixes(self, description: str) -> str:
        """A result's description as it was before a block appended its metric's name."""
        suffixes = [p.suffix for p in self.parsers if description.endswith(p.suffix)]
        return description.removesuffix(max(suffixes, key=len, default=""))


def read_results_definition(profile: Profile) -> ResultsDefinition:
    path = profile.file(FILE_NAME)
    if path is None:
        return ResultsDefinition()
    root = read_definition(path)
    parsers = tuple(_parser(block) for block in root.all("Metric") or root.all("ResultsParser"))
    monitors = {block.text("Sensor"): block for block in root.all("SystemMonitor")}
    lacking = [f"the result sensor {sensor}" for sensor in monitors if sensor not in (_TIMER, "")]
    if root.all("ImageParser"):
        lacking.append("ImageParser")
    if any(parser.template in _FRAME_TIME_TEMPLATES for parser in parsers):
        lacking.append("frame-time templates")
    return ResultsDefinition(parsers, _timer_minimum(monitors.get(_TIMER)), tuple(lacking))


def unsupported(profile: Profile) -> list[str]:
    return list(read_results_definition(profile).unsupported)


def _timer_minimum(block: Node | None) -> float | None:
    if block is None:
        return None
    return block.number("MinimumTime") if block.text("MinimumTime") else _MINIMUM_SECONDS


def _parser(block: Node) -> ResultsParser:
    multi_match = block.text("MultiMatch").upper()
    return ResultsParser(
        name=block.text("Name"),
        template=block.raw("OutputTemplate"),
        match_arguments=block.raw("MatchToTestArguments"),
        result_key=block.text("ResultKey"),
        file_format=block.text("FileFormat").upper(),
        delete_before=block.raw("DeleteOutputBefore"),
        delete_after=block.raw("DeleteOutputAfter"),
        line_hint=block.raw("LineHint"),
        line_before_hint=block.raw("LineBeforeHint"),
        line_after_hint=block.raw("LineAfterHint"),
        turn_to_space=block.raw("TurnCharsToSpace"),
        before_string=block.raw("ResultBeforeString"),
        after_string=block.raw("ResultAfterString"),
        strip=block.raw("StripFromResult"),
        strip_postfix=block.raw("StripResultPostfix"),
        multi_match="" if multi_match == "NONE" else multi_match,
        divide_by=_operand(block, "DivideResultBy"),
        dividend=_operand(block, "DivideResultDivisor"),
        multiply_by=_operand(block, "MultiplyResultBy"),
        scale=block.text("ResultScale"),
        proportion=block.text("ResultProportion").upper(),
        display_format=block.text("DisplayFormat").upper(),
        precision=_precision(block),
        description=block.text("ArgumentsDescription"),
        appended=block.text("AppendToArgumentsDescription"),
        exclusive=block.text("Exclusive").upper() == "TRUE",
        role=_ROLES.get(
            block.word("Role", tuple(_ROLES)) or block.text("Importance").upper(), "primary"
        ),
    )


def _operand(block: Node, field: str) -> Decimal:
    try:
        operand = float(block.text(field) or 0)
    except ValueError:
        operand = math.nan
    if not math.isfinite(operand):
        raise block.bad_value(field, "a plain number, such as 1000 or 0.5")
    return Decimal(repr(operand))


def _precision(block: Node) -> int | None:
    if not block.text("ResultPrecision"):
        return None
    return min(block.whole_number("ResultPrecision"), _MOST_DECIMALS)
