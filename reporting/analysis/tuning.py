"""What the searches in a result recommend, in figures and in words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.numbers import three_digits
from pts_py.reporting.analysis.summary_notes import Note
from pts_py.reporting.analysis.summary_tables import Column, SummaryTable
from pts_py.reporting.results.extras import Standing, Tuning
from pts_py.reporting.wording import counted

_MILLION_SECONDS_IN_HOURS = 1e6 / 3600
# Costs this close may swap places on another day, or on another machine of the same type.
_CLOSE = 1.1
_PHRASES = {"threads": "thread", "concurrency": "worker"}


class Searched(NamedTuple):
    run: str
    tuning: Tuning

    @property
    def rate(self) -> float:
        """0 unless it was confirmed."""
        found = self.tuning.confirmation
        return found.rate if found and self.tuning.standings else 0

    def cost(self, rate: float) -> float | None:
        """Dollars for a million requests, or items."""
        price = self.tuning.hourly_price
        return price * _MILLION_SECONDS_IN_HOURS / rate if price and rate > 0 else None


def searches(comparison: Comparison, runs: Sequence[str] | None = None) -> list[Searched]:
    return [
        Searched(name, run.extras.tuning)
        for name, run in comparison.systems.items()
        if run.extras.tuning and (runs is None or name in runs)
    ]


def in_order(found: Sequence[Searched]) -> list[Searched]:
    """The confirmed ones: cheapest first or, without every price, quickest first. None if they
    answer different questions."""
    confirmed = [each for each in found if each.rate]
    if len({_question(each.tuning) for each in confirmed}) > 1:
        return []
    if all(each.tuning.hourly_price for each in confirmed):
        return sorted(confirmed, key=lambda each: each.cost(each.rate) or 0)
    return sorted(confirmed, key=lambda each: -each.rate)


def _question(tuning: Tuning) -> object:
    searched = {"backend", "precision", "device", "layout", "cuda-graph", *_PHRASES}
    searched |= set() if tuning.target else {"batch"}
    return tuning.target, *sorted(o for o in tuning.reference.items() if o[0] not in searched)


def recommendation(comparison: Comparison) -> dict[str, object] | None:
    for best in in_order(searches(comparison))[:1]:
        return {
            "options": best.tuning.standings[0].options,
            "rate": best.rate,
            "p99_ms": best.tuning.confirmation and best.tuning.confirmation.p99_ms,
            "cost_per_million": best.cost(best.rate),
            "run": best.run,
        }
    return None


def set_up_name(options: dict[str, str], tuning: Tuning) -> str:
    """As in "model.onnx, OpenVINO bf16, 2 workers x 1 thread"."""
    rest = dict(options)
    runtime, precision = rest.pop("backend", ""), rest.pop("precision", "")
    threads, workers = rest.pop("threads", ""), rest.pop("concurrency", "1")
    others = [tuning.reference, *(each.options for each in tuning.standings)]
    rest = {key: name for key, name in rest.items() if any(o.get(key) != name for o in others)}
    model = rest.pop("model", "")
    short = model.rpartition("@")[0]
    if short and len({m for o in others if (m := o.get("model", "")).startswith(f"{short}@")}) == 1:
        model = short
    counts = [("worker", workers)] * (workers != "1") + [("thread", threads)]
    cores = " x ".join(counted(int(n), noun) for noun, n in counts if n.isdecimal() and len(n) < 9)
    # A file that is already quantised runs as it is under f32.
    runtime += f" {precision}" * (precision != "f32")
    return ", ".join(filter(None, (model, runtime, cores, *map(" ".join, rest.items()))))


def ranking(comparison: Comparison, searched: Searched, heading: str) -> SummaryTable:
    tuning, run = searched.tuning, searched.run
    rows = {row.result.arguments: row for row in comparison.primary_rows if run in row.cells}
    shown = [each for each in tuning.standings if each.arguments in rows]

    def column(title: str, figures: Sequence[float | None], mark: str = "") -> Column:
        return Column(title, [mark + three_digits(n) if n else "-" for n in figures])

    def rates(title: str, figure: Callable[[float], float | None]) -> Column:
        """Only the confirmed figure goes without a mark."""
        cells = list(column(title, [figure(each.estimate) for each in shown], "~").cells)
        if shown and shown[0] is tuning.standings[0] and (sure := figure(searched.rate)):
            cells[0] = three_digits(sure)
        return Column(title, cells)

    columns = [
        Column("Set-up", [set_up_name(each.options, tuning) for each in shown], "label"),
        rates("Requests/s" if tuning.target else "Items/s", lambda rate: rate),
        column("Call p50 ms", [each.p50_ms for each in shown]),
        column("Call p99 ms", [each.p99_ms for each in shown]),
        Column("Memory", [f"{each.peak_memory_mb:.0f} MB" for each in shown]),
        Column("Cosine", [_cosine(each) for each in shown]),
        rates("$/million", searched.cost),
        Column("Place", [each.placing for each in shown], "verdict", verdicts=[None] * len(shown)),
    ]
    filled = [each for each in columns if each.kind != "number" or set(each.cells) != {"-"}]
    return SummaryTable(heading, filled, [(rows[each.arguments], run) for each in shown])


def _cosine(standing: Standing) -> str:
    return "-" if standing.cosine is None else f"{standing.cosine:.4f}"


def tuning_notes(comparison: Comparison, searched: Searched) -> Iterator[Note]:
    tuning = searched.tuning
    cells = [cell for row in comparison.primary_rows if (cell := row.cells.get(searched.run))]
    # A rate that overloads a set-up is part of the search, and no fault.
    errors = [c.error for c in cells if c.failed and not c.error.startswith("overload")]
    skips = [skip.reason for skip in comparison.systems[searched.run].extras.skipped]
    for reason, count in Counter(errors).items():
        yield Note(f"{counted(count, 'case')} failed: {reason}", "warning")
    if skips:
        yield Note(f"Skipped: {'; '.join(dict.fromkeys(skips))}.", "skip")
    if tuning.refuted:
        rates = ", ".join(f"{rate:g}" for rate in tuning.refuted)
        yield Note(f"Fresh trials did not confirm these rates: {rates}.", "remark")
    if any(each.estimate for each in tuning.standings[bool(searched.rate) :]):
        margin = ", without the margin that confirming takes" if tuning.target else ""
        yield Note(f"~ is an estimate from the search's short trials{margin}.", "remark")
    if not searched.rate:
        return
    best, reference = tuning.standings[0], set_up_name(tuning.reference, tuning)
    if best.cosine and best.cosine < 0.9999 and "inputs" not in best.options:
        text = "Outputs were compared on made-up inputs. Check real ones: --option inputs=FILE.npz."
        yield Note(text, "warning")
    if best.options == tuning.reference:
        yield Note("The defaults did as well as any set-up.", "remark")
    elif gain := tuning.gain:
        ratio, low, high = (f"{n:.2f}" for n in (gain.ratio, gain.low, gain.high))
        word = "Estimated gain" if tuning.target else "Gain"
        yield Note(f"{word} over the defaults ({reference}): {ratio}x, {low} to {high}.", "remark")


def tuning_answer(found: Sequence[Searched]) -> str:
    if len(found) == 1:
        return _answer(found[0])
    if not (order := in_order(found)):
        if any(each.rate for each in found):
            return "The searches differ in their model or target, so none is ranked above another."
        return "No search confirmed a rate."
    best, is_priced = order[0], all(each.tuning.hourly_price for each in order)
    merits = [each.rate / (each.tuning.hourly_price or 1 if is_priced else 1) for each in order]
    lead = f"{best.run} is the {'cheapest' if is_priced else 'quickest'}"
    if merits[1:] and merits[0] < _CLOSE * merits[1]:
        lead = f"{best.run} and {order[1].run} are too close to call. On {best.run}"
    return f"{lead}: {_answer(best)}"


def _answer(searched: Searched) -> str:
    tuning, target = searched.tuning, searched.tuning.target
    if tuning.outcome == "interrupted":
        return "The search was interrupted: `pts-py finish-run` resumes it."
    if not tuning.standings or tuning.standings[0].placing in ("outputs differ", "unchecked"):
        return "No set-up's outputs agree with the reference, so none is recommended."
    best = tuning.standings[0]
    name = set_up_name(best.options, tuning)
    if tuning.outcome == "out of time":
        return f"The budget was too short to confirm a rate. So far {name} leads."
    if not (seen := tuning.confirmation):
        calls = f"whose median call takes {three_digits(best.p50_ms or 0)} ms"
        verb = "meets" if tuning.outcome == "unmet" else "was confirmed to meet"
        goal = target or "any rate"
        return f"No set-up {verb} {goal}. The closest is {name}, {calls}."
    cost = searched.cost(seen.rate)
    price = f", for ${three_digits(cost)} a million" if cost else ""
    if not target:
        speed = f"{three_digits(seen.rate)} items a second"
        return f"{name} serves {speed}{price}, in {counted(seen.trials, 'fresh trial')}."
    return (
        f"{name} serves {three_digits(seen.rate)} requests a second with {target}{price}. In fresh "
        f"trials, {seen.over_limit:,} of {seen.requests:,} requests took longer, and "
        f"p{target.percentile:g} was {three_digits(seen.latency_ms or 0)} ms."
    )
