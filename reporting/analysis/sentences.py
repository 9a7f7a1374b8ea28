"""Verdicts in words, for the terminal and the pages."""

import re
from collections import Counter
from collections.abc import Iterable

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.model import Cell, Verdict, Versus
from pts_py.reporting.analysis.numbers import number, percent, percentage
from pts_py.reporting.analysis.outputs import OutputCheck
from pts_py.reporting.analysis.thresholds import DEFAULT_THRESHOLDS, Thresholds
from pts_py.reporting.results.extras import EntryExtras
from pts_py.reporting.wording import counted

_STOPS = {
    "stable": "stopped when stable",
    "fixed": "fixed number of trials",
    "trial-limit": "not stable at the trial limit",
    "time-limit": "not stable at the time limit",
    "interrupted": "interrupted",
    "failures": "stopped because its trials kept failing",
}
TOO_FEW = "too few trials to tell"
# An unclear interval that reaches beyond this factor on both sides says nothing.
_WIDEST_REACH = 2
_MORE_TRIALS = {
    "fixed": "raise --trials",
    "trial-limit": "raise --max-trials",
    "time-limit": "raise --max-trials or --budget",
    "interrupted": "run `pts-py finish-run`",
}


def is_too_few(versus: Versus) -> bool:
    ratio, low, high = versus.ratio, versus.low, versus.high
    if ratio is None or low is None or high is None:
        return False
    return versus.verdict == "unclear" and _WIDEST_REACH * low < ratio < high / _WIDEST_REACH


def more_trials_advice(cells: Iterable[Cell]) -> str:
    """The flag that would give these cells more trials, by why most of them stopped."""
    ((stop, _),) = Counter(cell.stop for cell in cells).most_common(1)
    return _MORE_TRIALS.get(stop or "", "lower --tolerance")


def speed_up_text(versus: Versus) -> str:
    """`1.25x (1.20 to 1.31)`, with a question mark if the verdict is unclear."""
    if is_too_few(versus):
        return TOO_FEW
    ratio, low, high = (
        f"{each:.2f}" if 0.1 <= each < 10 else number(each, 2)
        for each in (versus.ratio or 0, versus.low or 0, versus.high or 0)
    )
    return f"{ratio}x{'?' * (versus.verdict == 'unclear')} ({low} to {high})"


def verdict_text(versus: Versus) -> str:
    """`5.1% faster (4.2 to 6.0%)`, `same (-0.4 to +0.9%)` or `unclear: +3.0% (-2.7 to +9.0%)`."""
    ratio, low, high = versus.ratio, versus.low, versus.high
    if ratio is None or low is None or high is None:
        return versus.verdict or ""
    verdict = versus.verdict
    if verdict == "unclear" and is_too_few(versus):
        return TOO_FEW
    if verdict == "faster":
        if ratio >= 2:
            return f"{number(ratio, 3)}x as fast ({number(low, 3)} to {number(high, 3)}x)"
        return f"{percentage(ratio - 1)}% faster ({percentage(low - 1)} to {percentage(high - 1)}%)"
    if verdict == "slower":
        if ratio <= 0.1:
            return f"{number(ratio, 2)}x as fast ({number(low, 2)} to {number(high, 2)}x)"
        return f"{percentage(1 - ratio)}% slower ({percentage(1 - high)} to {percentage(1 - low)}%)"
    interval = f"({percentage(low - 1, True)} to {percentage(high - 1, True)}%)"
    if verdict == "same":
        return f"same {interval}"
    return f"unclear: {percentage(ratio - 1, True)}% {interval}"


def verdict_sentence(
    run: str, versus: Versus, baseline: str = "", thresholds: Thresholds = DEFAULT_THRESHOLDS
) -> str:
    """`new is 5.1% faster (4.2 to 6.0%)`, naming the baseline if one is given."""
    claim, _, interval = verdict_text(versus).partition(" (")

    def with_baseline(joint: str) -> str:
        return f" {joint} {baseline}" if baseline else ""

    if is_too_few(versus):
        return f"there are {TOO_FEW} {run} from {baseline or 'the baseline'}"
    match versus.verdict:
        case "faster" | "slower":
            joint = "as" if claim.endswith("as fast") else "than"
            return f"{run} is {claim}{with_baseline(joint)} ({interval}"
        case "same":
            within = percent(thresholds.smallest_difference).replace(".0", "")
            return f"{run} is the same{with_baseline('as')} within {within} ({interval}"
        case "unclear":
            measured = claim.removeprefix("unclear")
            return f"{run} is not clearly different{with_baseline('from')}{measured} ({interval}"
        case "baseline":
            return f"{run} is the baseline"
        case "failed":
            return f"{run} failed"
    return f"{run} cannot be compared{with_baseline('with')}"


def answer(comparison: Comparison) -> list[str]:
    """Which run is faster, by how much and how surely. Outputs that disagree come first."""
    return list(filter(None, [disagreement_text(comparison), *speed_answer(comparison)]))


def disagreement_text(comparison: Comparison) -> str:
    """Names the worst of the outputs that disagree, if any do."""
    found = [
        (check, row, cell)
        for row in comparison.primary_rows
        for cell in row.cells.values()
        for check in comparison.output_checks(row, cell)
        if check.disagrees
    ]
    if not found:
        return ""
    check, row, cell = min(found, key=lambda each: each[0].cosine)
    name = (check.against not in row.cells and cell.extras.set_up) or cell.run
    cases = counted(len({id(row) for _, row, _ in found}), comparison.noun)
    scope = f" in {cases}, at worst" if len(comparison.primary_rows) > 1 else ""
    return f"Outputs disagree{scope}: {name} has {cosine_text(check)}."


def cosine_text(check: OutputCheck) -> str:
    """A cosine ignores the size of the outputs, so they can disagree at a cosine of 1."""
    scale = ", at another scale" if check.disagrees and check.cosine > 0.99999 else ""
    return f"cosine {check.cosine:.6g} with {check.against}{scale}"


def speed_answer(comparison: Comparison) -> list[str]:
    return [overall_answer(comparison), *tallies(comparison)]


def overall_answer(comparison: Comparison) -> str:
    runs, baseline, thresholds = comparison.runs, comparison.baseline, comparison.table.thresholds
    rows = comparison.primary_rows or comparison.rows
    if not any(not cell.failed for row in comparison.rows for cell in row.cells.values()):
        return "No result has a value."
    if len(runs) == 1:
        return f"{counted(len(rows), comparison.noun)} of one run, {baseline}."
    others = {run: versus for run, versus in comparison.overall.items() if run != baseline}
    ranked = sorted(
        (run for run in others if others[run].ratio), key=lambda run: -(others[run].ratio or 0)
    )
    if not ranked:
        return _why_no_mean(comparison)

    def clause(run: str, against: str) -> str:
        return verdict_sentence(run, others[run], against, thresholds)

    if len(ranked) <= 3:
        text = "; ".join(clause(run, baseline) for run in ranked)
    else:
        verdicts = Counter(versus.verdict for versus in others.values())
        text = (
            f"{len(others)} runs against {baseline}: {_tally_text(verdicts)}; at the top, "
            f"{clause(ranked[0], '')}; at the bottom, {clause(ranked[-1], '')}"
        )
    if len(rows) > 1:
        return f"Over {counted(comparison.means.count, comparison.noun)}, {text}."
    return re.sub("^there are", "There are", f"{text}.")


def method_notes(comparison: Comparison) -> list[str]:
    """Whether the runs were paired, how to settle what is unclear, and what the means leave out."""
    compared = [
        cell
        for row in comparison.rows
        for cell in row.cells.values()
        if cell.versus.paired is not None
    ]
    notes = []
    pairings = {cell.versus.paired for cell in compared}
    unclear = {cell.versus.paired for cell in compared if cell.versus.verdict == "unclear"}
    if True in pairings:
        lead = "Paired" if len(pairings) == 1 else "Partly paired"
        notes.append(f"{lead}: variants ran in the same rounds, so drift cancels. Intervals: 95%.")
    if False in pairings:
        notes.append("Not paired: separate runs drift, and the 95% intervals allow for that.")
    if any(cell.se is None for cell in compared):
        notes.append("Entries without samples cannot show their noise, so they get wide intervals.")
    if True in unclear:
        cells = (c for c in compared if c.versus.paired and c.versus.verdict == "unclear")
        notes.append(f"To settle what is unclear, {more_trials_advice(cells)}.")
    if False in unclear:
        notes.append(
            "To settle an unclear result on one machine, measure the set-ups together with "
            "--variant. Between machines, use --spread or several hosts of each kind."
        )
    return notes + _notes_on_means(comparison)


def stop_text(extras: EntryExtras) -> str:
    return _STOPS.get(extras.stop or "", "")


def throughput_text(extras: EntryExtras) -> str:
    items = extras.items_per_second
    return f"{number(items)} items per second" if items else ""


def percentiles_ms(extras: EntryExtras) -> dict[str, dict[str, float]]:
    """By distribution, the percentiles that it has, such as `{"latency": {"p50": 3.1}}`."""
    return {
        name: {rank: ms for rank in ("p50", "p90", "p99") if (ms := getattr(found, rank))}
        for name, found in extras.distributions.items()
    }


def rerun_text(comparison: Comparison, cell: Cell) -> str:
    share = comparison.rerun_allowance(cell)
    if share is None:
        return ""
    return f"a rerun may differ by {percent(share) if share < 1 else 'a factor of two or more'}"


def agreement_text(cell: Cell) -> str:
    """How far the model's output lies from its baseline's, where that was measured."""
    agreement = cell.extras.agreement
    if agreement is None:
        return ""
    if agreement.largest_error == 0:
        return f"output identical to {agreement.against}"
    return (
        f"output against {agreement.against}: cosine similarity {agreement.cosine:.6f}, "
        f"largest error {agreement.largest_error:.2g}"
    ) + ("" if agreement.top_1 is None else f", top-1 agreement {agreement.top_1:.1%}")


def _why_no_mean(comparison: Comparison) -> str:
    if not any(row.counted for row in comparison.rows):
        return "There is no overall mean: no result is a test's speed with a direction."
    return "There is no overall mean: no result has a value in every run."


def tallies(comparison: Comparison) -> list[str]:
    """Single results by verdict, because a mean can hide gains and losses that cancel."""
    others = [run for run in comparison.runs if run != comparison.baseline]
    rows = comparison.primary_rows
    if len(rows) < 2 or len(others) > 3:
        return []
    sentences = []
    for run in others:
        verdicts = Counter(cell.versus.verdict for row in rows if (cell := row.cells.get(run)))
        if text := _tally_text(verdicts):
            sentences.append(f"{run} has {text}" if len(others) > 1 else text)
    return [f"By {comparison.noun}: {'; '.join(sentences)}."] if sentences else []


def _tally_text(verdicts: Counter[Verdict | None]) -> str:
    order: tuple[Verdict, ...] = ("faster", "slower", "same", "unclear", "failed")
    return ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in order if verdicts[verdict])


def _notes_on_means(comparison: Comparison) -> list[str]:
    means, notes = comparison.means, []
    if means.left_out and len(comparison.runs) > 1:
        left_out = counted(means.left_out, comparison.noun)
        notes.append(f"The means leave out {left_out} that not every run has.")
    if means.count and (
        absent := [run for run in comparison.primary_runs if run not in means.values]
    ):
        notes.append(f"The means leave out runs that have no value: {', '.join(absent)}.")
    return notes
