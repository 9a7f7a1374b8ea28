"""The regression check in words."""

from pts_py.reporting.analysis.gate import Gate, GateFinding
from pts_py.reporting.analysis.numbers import percent
from pts_py.reporting.wording import counted, first_few

_FAULTS = {
    "failed": "failed",
    "vanished": "vanished",
    "outputs": "gave other outputs",
}


def gate_lines(gate: Gate) -> list[str]:
    """The decision, the results behind it, what was left out, and how small a loss would show."""
    return [
        decision_text(gate),
        *(f"- {finding_text(found)}" for found in gate.findings),
        *(f"- Left out: {finding_text(found)}" for found in gate.left_out),
        *filter(None, (secondary_text(gate), _sensitivity(gate))),
    ]


def decision_text(gate: Gate) -> str:
    """One sentence, and one more if outputs disagree."""
    loss, rise, cosine = gate.limits
    if gate.status == "regression":
        results: dict[str, set[int]] = {}
        for found in filter(lambda found: found.is_failure, gate.findings):
            slower = f"lost more than {_percent(loss)}"
            if found.subject == "p99":
                slower = f"rose by more than {_percent(rise)} in p99"
            results.setdefault(_FAULTS.get(found.kind, slower), set()).add(id(found.row))
        faults = (f"{counted(len(rows), gate.noun)} {fault}" for fault, rows in results.items())
        text = f"Regression: {'; '.join(faults)}."
    elif gate.findings:
        count = counted(len({id(found.row) for found in gate.findings}), gate.noun)
        text = f"Undecided: {count} could be beyond the limit."
    elif gate.unchecked:
        text = f"Undecided: no {' or '.join(gate.unchecked)} could be compared with the baseline."
    else:
        shown = (
            "" if loss is None else f"No regression beyond {_percent(loss)} was found.",
            "" if rise is None else f"No p99 rose by more than {_percent(rise)}.",
            "" if cosine is None else f"No cosine is below {cosine:g}.",
        )
        text = " ".join(filter(None, shown))
    if left_out := len({id(found.row) for found in gate.left_out}):
        text += f" The check left out all or part of {counted(left_out, gate.noun)}."
    return f"{text} {gate.disagreement}".strip()


def finding_text(finding: GateFinding) -> str:
    result = finding.row.result
    name = ", ".join(filter(None, (result.title, result.description)))
    label = f"{name} ({result.unit})" if result.unit else name
    remedy = finding.remedy and f". To settle it, {finding.remedy}"
    return f"{label}: {finding.text}{remedy}"


def secondary_text(gate: Gate) -> str:
    return f"Secondary metrics are not checked: {first_few(gate.secondary, 3)}." * bool(
        gate.secondary
    )


def _percent(share: float | None) -> str:
    return f"{100 * (share or 0):g}%"


def _sensitivity(gate: Gate) -> str:
    lead = "Smallest loss that could have been detected:"
    if gate.limits.loss is None:
        return ""
    if gate.detectable is None or gate.detectable_at_best is None:
        return f"{lead} none, as no speed was compared."
    best, worst = percent(gate.detectable_at_best), percent(gate.detectable)
    sizes = best if best == worst else f"{best} in the steadiest result, {worst} in the noisiest"
    return f"{lead} {sizes}."
