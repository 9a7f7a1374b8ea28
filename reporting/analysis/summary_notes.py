"""The summary's notes: each failure, warning, skip and piece of advice, once."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from pts_py.reporting.analysis.case_labels import Labels, described, phrase
from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.drift import machine_shifts, probe_moved, trend_note
from pts_py.reporting.analysis.intervals import relative_half_width
from pts_py.reporting.analysis.model import Cell, Row
from pts_py.reporting.analysis.sentences import (
    disagreement_text,
    method_notes,
    more_trials_advice,
)
from pts_py.reporting.analysis.summary_tables import CaseGroup, SpeedUps
from pts_py.reporting.results.extras import LATENCY, NO_EXTRAS, Skip
from pts_py.reporting.wording import counted, first_few

_EVENTS_FOR_P50, _EVENTS_FOR_P99 = 20, 1000
_MOST_NAMED = 3
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?)(?:%| MB)")
_UNFINISHED = {
    "trial-limit": "Not stable at the trial limit: raise --max-trials.",
    "time-limit": "Not stable at the time limit: raise --max-trials or --budget.",
    "interrupted": "Interrupted: `pts-py finish-run` takes the remaining trials.",
}


class Note(NamedTuple):
    text: str
    kind: Literal["warning", "skip", "remark", "advice"]

    @property
    def changes_answer(self) -> bool:
        return self.kind == "warning"


class _Named(NamedTuple):
    """A cell that failed or that pts-py recorded, and what a sentence calls it."""

    name: str
    row: Row
    cell: Cell


def summary_notes(
    comparison: Comparison, groups: Sequence[CaseGroup], speed_ups: SpeedUps
) -> list[Note]:
    named = list(_named_cells(comparison, groups))
    measured = [each for each in named if not each.cell.failed]
    primary = [each for each in measured if each.row.role == "primary"]
    limits = comparison.table.thresholds
    warnings = [
        *_failures(named),
        disagreement_text(comparison),
        *_once(((n, text) for n, _, c in measured for text in c.extras.disturbances), groups),
        _batch_warning(comparison, primary),
    ]
    remarks = [
        *_once(((n, trend_note(cell, limits)) for n, _, cell in primary), groups),
        *_once(((n, _UNFINISHED.get(cell.stop or "", "")) for n, _, cell in primary), groups),
        *(
            f"{row.result.label}: {row.result.annotation}"
            for row in comparison.rows
            if row.result.annotation.strip()
        ),
        *machine_shifts(comparison),
        _wander_note(comparison, [cell for _, _, cell in primary], bool(speed_ups)),
    ]
    advice = [
        *_missing_percentiles(measured),
        *(method_notes(comparison) if len(comparison.primary_runs) > 1 else ()),
    ]
    judged = ((cell, speed_ups.get(id(cell.sample))) for _, _, cell in primary)
    if unclear := [cell for cell, found in judged if found and found.verdict == "unclear"]:
        advice.append(f"? is unclear: {more_trials_advice(unclear)}.")
    return [
        *(Note(text, "warning") for text in warnings if text),
        *(Note(text, "skip") for text in _skips(comparison)),
        *(Note(text, "remark") for text in remarks if text),
        *(Note(text, "advice") for text in advice),
    ]


def _named_cells(comparison: Comparison, groups: Sequence[CaseGroup]) -> Iterator[_Named]:
    for group in groups:
        for place, lead in enumerate(group.rows):
            title = lead.result.title if len(groups) > 1 else ""
            further = (rows[id(lead)] for rows in group.further.values() if id(lead) in rows)
            for row in (lead, *further):
                for run, cell in row.cells.items():
                    if cell.sample.failed or cell.sample.extras is not NO_EXTRAS:
                        name = " ".join(filter(None, (title, group.names[place])))
                        if len(comparison.runs) > 1:
                            name = f"{name} [{run}]" if name else run
                        yield _Named(name, row, cell)


def _listed(names: Iterable[str]) -> str:
    return first_few([name for name in names if name], _MOST_NAMED)


def _failures(named: Sequence[_Named]) -> Iterator[str]:
    by_reason: dict[tuple[bool, str], dict[str, int]] = {}
    for name, _, cell in named:
        if cell.sample.is_missing:
            by_reason.setdefault((True, cell.error), {})[name] = 1
        elif failures := cell.extras.failures:
            for reason in failures:
                by_reason.setdefault((False, reason), {})[name] = failures.count(reason)
    for (is_whole, reason), counts in by_reason.items():
        names = _listed(counts)
        if is_whole:
            yield ": ".join(filter(None, (f"{names} failed" if names else "Failed", reason)))
        else:
            trials = counted(sum(counts.values()), "failed trial")
            yield f"{trials} left out{names and ' of '}{names}: {reason}"


def _once(said: Iterable[tuple[str, str]], groups: Sequence[CaseGroup]) -> Iterator[str]:
    """Of sentences that differ only in their numbers, the worst. Each comes with a line's name."""
    alike: dict[str, dict[str, str]] = {}
    for name, text in said:
        if text:
            alike.setdefault(_NUMBER.sub("", text), {})[name] = text
    for texts in alike.values():
        worst = max(texts, key=lambda name: list(map(float, _AMOUNT.findall(texts[name]))))
        lines = sum(len(group.recorded) for group in groups)
        # What half of many lines share is about the machine, and needs no name.
        if len(texts) >= min(lines, max(lines / 2, _MOST_NAMED)):
            yield texts[worst]
        else:
            more = f" and {len(texts) - 1} more" if len(texts) > 1 else ""
            yield f"{worst}{more}: {texts[worst]}"


def _batch_warning(comparison: Comparison, primary: Sequence[_Named]) -> str:
    for _, row, cell in primary:
        base, own = row.cells.get(comparison.baseline), cell.extras
        batches = {own.facts.batch, base.extras.facts.batch if base else None}
        if None not in batches and len(batches) > 1 and base and base.value and cell.value:
            per_item = (own.items_per_second or 0) / (base.extras.items_per_second or math.inf)
            if per_item and not math.isclose(per_item, cell.value / base.value, rel_tol=0.01):
                return "The runs differ in batch. The verdict is on calls: compare Items/s."
    return ""


def _wander_note(comparison: Comparison, cells: Sequence[Cell], has_speed_ups: bool) -> str:
    tolerance = comparison.table.thresholds.smallest_difference
    is_paired = has_speed_ups or any(cell.versus.paired for cell in cells)
    is_wide = any(
        cell.stop == "stable" and relative_half_width(cell.sample.trials) > tolerance
        for cell in cells
    )
    if not (is_wide or any(map(probe_moved, comparison.systems.values()))):
        return ""
    if is_paired:
        return "This machine's speed wanders, so trust the ratios more than the values."
    return "This machine's speed wanders. To compare two set-ups closely, use --variant."


def _missing_percentiles(measured: Sequence[_Named]) -> Iterator[str]:
    """The flags would give a p99 to the case that is furthest from one."""
    counted_events: dict[str, list[tuple[int, str, Cell]]] = {}
    for case, _, cell in measured:
        for name, found in cell.extras.distributions.items():
            if found.count:
                counted_events.setdefault(name, []).append((found.count, case, cell))
    for name, each in counted_events.items():
        count, case, cell = min(each, key=lambda found: found[0])
        if count >= _EVENTS_FOR_P99:
            continue
        extras, trials = cell.extras, cell.n or 1
        if name == LATENCY and extras.items_per_second:
            calls_a_second = extras.items_per_second / (extras.facts.batch or 1)
            seconds = math.ceil(1.1 * _EVENTS_FOR_P99 / calls_a_second / trials)
            fixed = "" if cell.stop == "fixed" else f"--trials {trials} "
            remedy = f"{fixed}--trial-seconds {seconds}"
        else:
            remedy = f"{math.ceil(_EVENTS_FOR_P99 / count)} times the --trial-seconds"
        subject, events = ("p99", "calls") if name == LATENCY else (f"{name} p99", "events")
        median = f" and p50 {_EVENTS_FOR_P50}" * (count < _EVENTS_FOR_P50)
        who = f"{case} " * any(found[0] >= _EVENTS_FOR_P99 for found in each)
        yield f"{subject} needs {_EVENTS_FOR_P99:,} {events}{median}, {who}has {count}: {remedy}."


def _skips(comparison: Comparison) -> Iterator[str]:
    by_reason: dict[str, dict[Skip, list[str]]] = {}
    for name, run in comparison.systems.items():
        for skip in run.extras.skipped:
            by_reason.setdefault(skip.reason, {}).setdefault(skip, []).append(name)
    ran: dict[str, list[Labels]] = {}
    for row in comparison.rows if by_reason else ():
        ran.setdefault(row.result.title, []).append(described(row.result.description))
    parts = []
    for reason, skips in by_reason.items():
        titles = dict.fromkeys(skip.title for skip in skips)
        has_many = len(ran.keys() | titles.keys()) > 1
        subjects = [
            " ".join(filter(None, (title * has_many, _unlike(cases, ran.get(title, [])))))
            for title in titles
            if (cases := [described(skip.description) for skip in skips if skip.title == title])
        ]
        subject = first_few(list(filter(None, subjects)), _MOST_NAMED)
        runs = list(dict.fromkeys(run for each in skips.values() for run in each))
        where = f" [{first_few(runs, _MOST_NAMED)}]" if len(runs) < len(comparison.runs) else ""
        # A reason that names what was skipped needs no label.
        is_named = set(subject.split()) <= set(reason.split())
        text = reason.rstrip(".")
        parts.append((text if is_named else f"{subject}: {text}") + where)
    if parts:
        yield f"Skipped: {'; '.join(parts)}."


def _unlike(skipped: list[Labels], ran: list[Labels]) -> str:
    """The choices that tell the skipped cases from those that ran."""
    narrow: dict[str, list[str]] = {}
    new: dict[str, list[str]] = {}
    for label in dict.fromkeys(label for case in skipped for label in case):
        names = list(dict.fromkeys(case[label] for case in skipped if label in case))
        others = {case.get(label) for case in ran}
        if others.isdisjoint(names):
            new[label] = names
        elif not others.issubset(names):
            narrow[label] = names
    return ", ".join(
        first_few([phrase(label, name) for name in names], _MOST_NAMED)
        for label, names in (new or narrow).items()
    )
