"""The regression check: `--fail-on-regression`, `--fail-on-p99-regression` and `--min-cosine`."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.intervals import check_limit
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.paired import FEWEST_ROUNDS
from pts_py.reporting.analysis.sentences import cosine_text, disagreement_text, verdict_sentence
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.extras import LATENCY

FindingKind = Literal["slower", "failed", "vanished", "outputs", "unclear", "left-out", "pass"]
Subject = Literal["speed", "p99", "outputs"]

# Beyond this, more rounds are no useful advice.
_MOST_ROUNDS = 1000


class GateFinding(NamedTuple):
    row: Row
    # The key in `row.cells`, unless the result has vanished.
    run: str
    kind: FindingKind
    # What was found, and for an `unclear` one what would settle it.
    text: str = ""
    remedy: str = ""
    subject: Subject = "speed"
    # The text only words a verdict and its interval.
    is_interval: bool = False

    @property
    def is_failure(self) -> bool:
        return self.kind in ("slower", "failed", "vanished", "outputs")


class GateLimits(NamedTuple):
    """None for what is not checked. `loss` is a share of the speed, `p99_rise` of the p99."""

    loss: float | None
    p99_rise: float | None
    cosine: float | None


class Gate(NamedTuple):
    status: Literal["pass", "regression", "undecided"]
    # Failures, then what is unclear.
    findings: list[GateFinding]
    left_out: list[GateFinding]
    # The subjects that were asked for, and of which nothing could be compared.
    unchecked: list[Subject]
    # The smallest loss that would have been called slower, as a share: in whichever result it
    # had happened, and in the steadiest result. None when nothing was compared.
    detectable: float | None
    detectable_at_best: float | None
    limits: GateLimits
    # The units of the secondary metrics, which are not checked.
    secondary: list[str]
    disagreement: str
    noun: str


def check_gate(
    comparison: Comparison,
    percent: float | None,
    *,
    p99_percent: float | None = None,
    min_cosine: float | None = None,
) -> Gate:
    """Passes only if every primary result is shown to be within the limits that are given."""
    limits = checked_limits(percent, p99_percent, min_cosine)
    if len(comparison.runs) < 2 and (percent is not None or p99_percent is not None):
        raise InputError("Checking for a regression needs two runs: a baseline and a candidate.")
    found = [
        finding
        for position, row in enumerate(comparison.rows)
        if row.role == "primary"
        for finding in _row_findings(comparison, position, limits)
    ]
    compared = {finding.subject for finding in found if finding.kind != "left-out"}
    subjects: tuple[Subject, ...] = ("speed", "p99", "outputs")
    asked = (subject for subject, limit in zip(subjects, limits, strict=True) if limit is not None)
    unchecked = [subject for subject in asked if subject not in compared]
    failures = [finding for finding in found if finding.is_failure]
    unclear = [finding for finding in found if finding.kind == "unclear"]
    losses = comparison.where(lambda row: row.role == "primary").detectable_losses()
    return Gate(
        status="regression" if failures else "undecided" if unclear or unchecked else "pass",
        findings=failures + unclear,
        left_out=[finding for finding in found if finding.kind == "left-out"],
        unchecked=unchecked,
        detectable=max(losses, default=None),
        detectable_at_best=min(losses, default=None),
        limits=limits,
        secondary=[*dict.fromkeys(r.result.unit for r in comparison.rows if r.role == "secondary")],
        disagreement=disagreement_text(comparison),
        noun=comparison.noun,
    )


def checked_limits(percent: float | None, p99: float | None, cosine: float | None) -> GateLimits:
    if percent is not None and not 0 <= percent < 100:
        raise InputError(f"The loss allowed must be at least 0 and below 100%, not {percent:g}.")
    if p99 is not None and not 0 <= p99 <= 10_000:
        raise InputError(f"The rise allowed in p99 must be from 0 to 10000%, not {p99:g}.")
    if cosine is not None and not -1 <= cosine <= 1:
        raise InputError(f"A cosine lies between -1 and 1, such as 0.99, not {cosine:g}.")
    return GateLimits(percent and percent / 100, p99 and p99 / 100, cosine)


def _row_findings(
    comparison: Comparison, position: int, limits: GateLimits
) -> Iterator[GateFinding]:
    row = comparison.rows[position]
    base = row.cells.get(comparison.baseline)
    for run in comparison.runs:
        cell = row.cells.get(run)
        is_candidate = comparison.baseline not in (run, comparison.table.repeats.get(run))
        if cell is None:
            if is_candidate and base and run not in comparison.table.repeats:
                kind: FindingKind = "left-out" if base.failed else "vanished"
                yield GateFinding(row, run, kind, f"{run} lacks this result")
            continue
        if not cell.failed:
            yield from _output_findings(comparison, row, cell, limits.cosine)
        if not is_candidate:
            continue
        if cell.failed:
            yield GateFinding(row, run, "failed", f"{run} failed{cell.error and ': '}{cell.error}")
        elif base is None or base.failed:
            yield GateFinding(
                row, run, "left-out", f"the baseline {'failed' if base else 'lacks it'}"
            )
        else:
            if limits.loss is not None:
                yield _loss_finding(row, cell, base, limits.loss)
            if limits.p99_rise is not None:
                yield _p99_finding(row, comparison.p99.rows[position], cell, base, limits.p99_rise)


def _loss_finding(row: Row, cell: Cell, base: Cell, limit: float) -> GateFinding:
    versus, run = cell.versus, cell.run
    if versus.ratio is None or versus.low is None or versus.high is None:
        return _without_ratio(row, cell, base, limit)
    decision = check_limit(math.log(versus.low), math.log(versus.high), limit)
    if decision == "pass":
        return GateFinding(row, run, "pass")
    found = GateFinding(row, run, "unclear", verdict_sentence(run, versus), is_interval=True)
    if decision == "fail" or (versus.verdict == "slower" and 1 - versus.ratio > limit + 1e-12):
        return found._replace(kind="slower")
    if not versus.paired:
        return found._replace(remedy="measure both again, in one run with --variant")
    if min(cell.n or 0, base.n or 0) < FEWEST_ROUNDS:
        return found._replace(remedy=f"measure {FEWEST_ROUNDS} rounds or more")
    # An interval narrows with the root of the rounds, and must end short of the limit.
    margin = abs(math.log(versus.ratio / (1 - limit)))
    shrink = math.log(versus.high / versus.ratio) / max(margin, 1e-9)
    rounds = math.floor((cell.n or 2) * shrink**2) + 1
    remedy = f"measure about {rounds} rounds" if rounds <= _MOST_ROUNDS else "set another limit"
    return found._replace(remedy=remedy)


def _without_ratio(row: Row, cell: Cell, base: Cell, limit: float) -> GateFinding:
    if row.kind == "pass-fail":
        return GateFinding(row, cell.run, "pass")
    if cell.value is None or base.value is None:
        return GateFinding(row, cell.run, "left-out", "it is not one number")
    change = cell.value - base.value
    why = "a value is not positive" if row.direction else "it does not say whether more is better"
    if row.direction * change > 0 or abs(change) <= limit * abs(base.value):
        return GateFinding(row, cell.run, "left-out", why)
    text = f"{cell.run} went from {base.value:g} to {cell.value:g}, and {why}"
    remedy = "exclude it with --exclude-title" if row.direction else "give it a Proportion"
    return GateFinding(row, cell.run, "unclear", text, remedy)


def _p99_finding(row: Row, tail: Row, cell: Cell, base: Cell, rise: float) -> GateFinding:
    run = cell.run
    if run in tail.cells and base.run in tail.cells:
        found = _loss_finding(tail, tail.cells[run], tail.cells[base.run], 1 - 1 / (1 + rise))
        return found._replace(row=row, text=f"in p99, {found.text}", subject="p99")
    if LATENCY not in cell.extras.distributions | base.extras.distributions:
        return GateFinding(row, run, "left-out", "it has no p99", subject="p99")
    remedy = "time 1,000 calls with a longer --trial-seconds"
    return GateFinding(row, run, "unclear", "there were too few calls for a p99", remedy, "p99")


def _output_findings(
    comparison: Comparison, row: Row, cell: Cell, least: float | None
) -> Iterator[GateFinding]:
    checks = comparison.output_checks(row, cell)
    for check in checks:
        fault = ", though the model and the inputs are the same" if check.is_regression else ""
        if least is not None and check.cosine < least:
            fault = f", below {least:g}"
        text = f"{cell.run} has {cosine_text(check)}{fault}"
        yield GateFinding(row, cell.run, "outputs" if fault else "pass", text, "", "outputs")
    base = row.cells.get(comparison.baseline)
    if checks or base is None or base is cell or base.failed:
        return
    if cell.extras.fingerprint and base.extras.fingerprint:
        text, remedy = (
            "the inputs differ, so the outputs were not compared",
            "give both the same inputs",
        )
        if least is None:
            yield GateFinding(row, cell.run, "left-out", text, "", "outputs")
        else:
            yield GateFinding(row, cell.run, "unclear", text, remedy, "outputs")
    elif least is not None:
        yield GateFinding(row, cell.run, "left-out", "it has no outputs to compare", "", "outputs")
