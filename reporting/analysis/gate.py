"""The decision behind `--fail-on-regression`."""

from typing import Literal, NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.numbers import percent
from pts_py.reporting.analysis.sentences import verdict_sentence
from pts_py.reporting.errors import InputError
from pts_py.reporting.wording import counted


class Finding(NamedTuple):
    row: Row
    # The key in `row.cells`, unless the result has vanished.
    run: str
    kind: Literal["slower", "failed", "vanished", "unclear"]


class Gate(NamedTuple):
    status: Literal["pass", "regression", "undecided"]
    findings: list[Finding]
    # The smallest loss that would have been called slower, as a share: in whichever result it
    # had happened, and in the steadiest result. None when nothing was compared.
    detectable: float | None
    detectable_at_best: float | None
    limit: float


def check_gate(comparison: Comparison, percent: float) -> Gate:
    """Whether any run has lost more than `percent` of the baseline's speed in any result."""
    if not 0 <= percent < 100:
        raise InputError(f"The loss allowed must be at least 0 and below 100%, not {percent:g}.")
    if len(comparison.runs) < 2:
        raise InputError("Checking for a regression needs two runs: a baseline and a candidate.")
    limit = percent / 100
    findings = [found for row in comparison.rows for found in _findings(comparison, row, limit)]
    losses = comparison.detectable_losses()
    gate = Gate("pass", findings, max(losses, default=None), min(losses, default=None), limit)
    if any(finding.kind != "unclear" for finding in findings):
        return gate._replace(status="regression")
    if findings or not (losses or _passes_were_compared(comparison)):
        return gate._replace(status="undecided")
    return gate


def gate_lines(gate: Gate) -> list[str]:
    """The decision, the results behind it, and how small a loss could have been seen."""
    limit = f"{gate.limit * 100:g}%"
    doubts = sum(finding.kind == "unclear" for finding in gate.findings)
    if gate.status == "regression":
        count = counted(len(gate.findings) - doubts, "result")
        decision = f"Regression: {count} lost more than {limit}, failed or vanished."
    elif doubts:
        decision = (
            f"Possible regression: {counted(doubts, 'result')} lost more than {limit}, "
            "but too noisily to decide."
        )
    elif gate.status == "undecided":
        decision = "Undecided: no result could be compared with the baseline."
    else:
        decision = f"No regression beyond {limit} was found."
    return [decision, *(f"- {finding_text(found)}" for found in gate.findings), _sensitivity(gate)]


def finding_text(finding: Finding) -> str:
    result, run = finding.row.result, finding.run
    name = ", ".join(filter(None, (result.title, result.description)))
    label = f"{name} ({result.scale})" if result.scale else name
    if finding.kind == "vanished":
        return f"{label}: {run} lacks this result"
    cell = finding.row.cells[run]
    return f"{label}: {verdict_sentence(run, cell.versus)}{cell.error and f': {cell.error}'}"


def _findings(comparison: Comparison, row: Row, limit: float) -> list[Finding]:
    # Sensors come and go with --monitor, and say nothing of a regression.
    if not row.result.profile and (row.result.parent or row.kind == "series"):
        return []
    base = row.cells.get(comparison.baseline)
    found = []
    for run, cell in row.cells.items():
        if comparison.baseline in (run, comparison.table.repeats.get(run)):
            continue
        ratio, verdict = cell.versus.ratio, cell.versus.verdict
        if cell.failed:
            found.append(Finding(row, run, "failed"))
        elif ratio is not None and 1 - ratio > limit + 1e-12 and verdict != "same":
            kind: Literal["slower", "unclear"] = "slower" if verdict == "slower" else "unclear"
            found.append(Finding(row, run, kind))
        elif ratio is None and base and _is_worse(row, cell, base):
            found.append(Finding(row, run, "unclear"))
    if base and not base.failed:
        absent = (run for run in comparison.primary_runs if run not in row.cells)
        found += [Finding(row, run, "vanished") for run in absent]
    return found


def _is_worse(row: Row, cell: Cell, base: Cell) -> bool:
    """For values that have no ratio, such as a rate that fell to zero."""
    if cell.value is None or base.value is None:
        return False
    return row.direction * (cell.value - base.value) < 0


def _passes_were_compared(comparison: Comparison) -> bool:
    return any(row.kind == "pass-fail" and len(row.cells) > 1 for row in comparison.rows)


def _sensitivity(gate: Gate) -> str:
    lead = "Smallest loss that could have been detected:"
    if gate.detectable is None or gate.detectable_at_best is None:
        return f"{lead} none, as no speed was compared."
    best, worst = percent(gate.detectable_at_best), percent(gate.detectable)
    sizes = best if best == worst else f"{best} in the steadiest result, {worst} in the noisiest"
    if gate.detectable <= gate.limit:
        return f"{lead} {sizes}."
    return f"{lead} {sizes}. That is above the limit, so a regression could go unseen."
