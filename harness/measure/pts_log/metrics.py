"""Finds a trial's metrics in its log, and rounds an entry's value, as PTS does."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from msgspec.structs import replace

from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.results_definition import (
    FILE_NAME,
    ResultsParser,
    read_results_definition,
)
from pts_py.harness.errors import Failure
from pts_py.harness.measure.metrics import Metric, blocks_for, label_of
from pts_py.harness.measure.pts_log.block import (
    FEWEST_FIGURES,
    Block,
    NoResult,
    Reading,
    Trace,
    mean_of,
    quoted,
)
from pts_py.harness.measure.pts_log.rounding import (
    decimals_for,
    exact,
    most_decimals,
    plain,
    printed,
    rounded,
)
from pts_py.reporting.results.logs import read_end
from pts_py.reporting.results.model import PASS_FAIL_FORMATS
from pts_py.reporting.results.privacy import scrub

LARGEST_LOG = 32 * 1024 * 1024

# A mean of trials keeps enough figures for rounding to stay far below any standard error.
_FIGURES_OF_A_MEAN = 6
_LONGEST_OVERRIDE = 1024
# Files that a profile's program may leave in the install folder, and the field that each sets.
_OVERRIDES = {
    "pts-footnote": "footnote",
    "pts-test-description": "description_override",
    "pts-results-scale": "scale",
    "pts-results-proportion": "proportion",
    "pts-results-quantifier": "quantifier",
    "pts-test-version": "app_version",
}


def read_log(path: Path, case: Case) -> str:
    """A trial's log. Of a huge one only the end is read, if only the last match counts."""
    text = read_end(path, LARGEST_LOG)
    if not text or path.stat().st_size <= LARGEST_LOG:
        return text
    for parser in read_results_definition(case.profile).parsers:
        if parser.multi_match or parser.delete_before or parser.delete_after or parser.file_format:
            raise Failure(f"the log is larger than the limit of {LARGEST_LOG >> 20} MB")
    return text.partition("\n")[2]


def read_metrics(
    case: Case, log: str, wall_seconds: float, folder: Path, trace: Trace | None = None
) -> list[Metric]:
    """The trial's metrics, one for each result. `trace` is told each step of the search."""
    definition = read_results_definition(case.profile)
    trace = trace or (lambda _: None)
    misses = []
    if (shortest := definition.timer_minimum) is not None:
        trace(f"sys.time: the program ran for {wall_seconds:.3f} s")
        if wall_seconds >= shortest:
            seconds = exact(wall_seconds)
            seconds = rounded(seconds, max(3, decimals_for(seconds, 4)))
            return _overridden([replace(label_of(case), value=float(seconds))], folder)
        misses.append(
            f"the program ended after {wall_seconds:.3f} s, and a time under {shortest:g} s is "
            "taken for a failure (MinimumTime in the SystemMonitor block sets that limit)"
        )
    log = log.removeprefix("\ufeff").replace("\r\n", "\n")
    parsers = blocks_for(definition, case)
    metrics, reasons = _read_blocks(parsers, case, log, trace)
    if metrics:
        return _overridden(metrics, folder)
    if parsers:
        misses.append(_why_nothing(log, reasons))
    elif not misses:
        misses.append(f"no block of {FILE_NAME} applies to the arguments {case.command_line!r}")
    raise Failure("no result: " + "; ".join(misses))


def value_text(metrics: Sequence[Metric], quantifier: str = "AVG") -> str:
    """An entry's `Value`, from its metric in each trial."""
    samples = [exact(metric.value) for metric in metrics if metric.value is not None]
    if not samples:
        texts = [metric.text for metric in metrics]
        return next((text for text in texts if "FAIL" in text), texts[0] if texts else "")
    quantifier = (metrics[0].quantifier or quantifier).upper()
    if quantifier in ("MIN", "MAX"):
        return plain(min(samples) if quantifier == "MIN" else max(samples))
    mean = sum(samples, Decimal()) / len(samples)
    precision = metrics[0].precision
    if len(samples) > 1:
        decimals = max(precision or 0, decimals_for(mean, _FIGURES_OF_A_MEAN))
        return plain(rounded(mean, decimals))
    if precision is not None and precision >= decimals_for(mean, 2):
        return f"{rounded(mean, precision):f}"
    decimals = most_decimals([printed(mean)])
    if decimals > 9 and decimals_for(mean, FEWEST_FIGURES) <= 2:
        return f"{rounded(mean, 2):f}"
    return plain(printed(mean) if decimals else mean)


def _read_blocks(
    parsers: list[ResultsParser], case: Case, log: str, trace: Trace
) -> tuple[list[Metric], list[str]]:
    """The metrics that the blocks give, and why the others gave none."""
    found: dict[tuple[str, str, str], tuple[Metric, list[Reading]]] = {}
    reasons = []
    for parser in parsers:
        label = label_of(case, parser, follows=bool(found))
        trace(f"Template {quoted(parser.template)}, in {label.scale}")
        block = Block(parser, case, log, trace)
        try:
            reading = (
                block.verdict() if label.display_format in PASS_FAIL_FORMATS else block.figure()
            )
        except NoResult as reason:
            trace(f"  no result: {reason}")
            reasons.append(str(reason))
            continue
        _, readings = found.setdefault(label.key, (label, []))
        # Blocks for two formats of one program's output may both match the same figure.
        if all(reading[:2] != earlier[:2] for earlier in readings):
            readings.append(reading)
    return [_metric(label, readings, case) for label, readings in found.values()], reasons


def _metric(label: Metric, readings: list[Reading], case: Case) -> Metric:
    """One sample from all the blocks that feed a result, because N counts trials."""
    values = [reading.value for reading in readings if reading.value is not None]
    if not values:
        return replace(label, text=value_text([Metric(text=r.text) for r in readings]))
    value = values[0] if len(values) == 1 else mean_of(values)
    figures = _FIGURES_OF_A_MEAN if case.profile.is_python else 2
    lows = [_extreme(r.minimum, figures) for r in readings if r.minimum]
    highs = [_extreme(r.maximum, figures) for r in readings if r.maximum]
    if case.profile.is_python and label.precision is None:
        label = replace(label, precision=decimals_for(value, figures))
    return replace(
        label,
        value=float(value),
        minimum=min((low for low in lows if 0 < low < float(value)), default=None),
        maximum=max((high for high in highs if float(value) < high < float("inf")), default=None),
    )


def _extreme(number: Decimal, figures: int) -> float:
    """Two decimals, as in PTS, or more for a small figure."""
    if number >= 10**15 or number < 0:
        return float(number)
    return float(rounded(number, max(2, decimals_for(number, figures))))


def _overridden(metrics: list[Metric], folder: Path) -> list[Metric]:
    fields = {}
    for name, field in _OVERRIDES.items():
        if text := " ".join(
            read_end(folder / name, _LONGEST_OVERRIDE).removeprefix("\ufeff").split()
        ):
            fields[field] = scrub(text)
    return [replace(metrics[0], **fields), *metrics[1:]]


def _why_nothing(log: str, reasons: list[str]) -> str:
    if not log.strip():
        return "the log is empty (only what the program writes to $LOG_FILE is read)"
    if "\0" in log[:4]:
        return "the log is in UTF-16 or binary, and it must be UTF-8 text"
    distinct = list(dict.fromkeys(reasons))
    shown = "; ".join(distinct[:3]) + "; ..." * (len(distinct) > 3)
    last_line = quoted(log.rstrip().rpartition("\n")[2])
    return shown if last_line in shown else f"{shown}. The log ends with {last_line}"
