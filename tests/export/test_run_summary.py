import os
import pty
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from rich.cells import cell_len

from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.gate import check_gate
from pts_py.reporting.analysis.numbers import three_digits
from pts_py.reporting.analysis.summary import summary
from pts_py.reporting.export.text import comparison_text, run_summary
from pts_py.reporting.results.extras import (
    Distribution,
    EntryExtras,
    OptionChoice,
    OutputAgreement,
    PairedOption,
    RunExtras,
    Skip,
    WorkloadFacts,
)
from pts_py.reporting.results.model import json_text
from tests.results.made_up import entry, result, result_file, write

BACKEND = PairedOption("Backend", "eager")
BUSY = "Other processes used up to {}% of the CPUs in 2 of 6 trials."


def measured(run, value, spread=0.002, trials=6, **extras):
    made = entry(run, value, spread)
    extras = EntryExtras(**{"stop": "stable", "rounds": list(range(trials))} | extras)
    samples = ":".join(made.samples_text.split(":")[:trials])
    return replace(made, samples_text=samples, json_text=json_text(made.data, extras))


def case(*entries, unit="Calls Per Second", **options):
    """A row whose entries have these options."""
    choices = [OptionChoice(id, id.title(), str(name)) for id, name in options.items()]
    described = " - ".join(f"{choice.label}: {choice.name}" for choice in choices)
    entries = tuple(
        replace(e, json_text=json_text(e.data, replace(e.extras, choices=choices))) for e in entries
    )
    proportion = "HIB" if unit.endswith("Second") else "LIB"
    row = result({}, described, scale=unit, proportion=proportion, arguments=described)
    return replace(row, entries=entries)


def compared(*rows, **run_extras):
    return compare(result_file(*rows, json_text=json_text({}, RunExtras(**run_extras))))


def shown(*rows, runs=None, **run_extras):
    comparison = compared(*rows, **run_extras)
    text = run_summary(comparison, runs or comparison.runs)
    assert max(map(cell_len, text.splitlines())) <= 80
    return " ".join(text.split())


def backends(speeds, spread=0.002, **options):
    return [
        case(measured("box", speed, spread, paired_option=BACKEND), **options, backend=name)
        for name, speed in speeds.items()
    ]


def test_one_run_has_its_constants_once_and_a_line_for_each_case():
    def timed(value, **latency):
        extras = {"distributions": {"latency": Distribution(**latency)}, "peak_memory_mb": 312.4}
        return measured("box", value, items_per_second=value, stop="fixed", **extras)

    rows = (
        case(timed(298.46, count=2000, p50=3.312, p99=4.9), model="small", batch=1),
        case(timed(11.94, count=72, p50=83.51), model="large", batch=1),
    )
    assert run_summary(compared(*rows, virtual=False), ["box"]).splitlines() == [
        "Zip on Acme Z1 (8 cores), batch 1",
        "",
        "Model  Calls/s     SE  N  p50 ms  p99 ms  Memory  Rerun within",
        "small      298    0.2  6    3.31    4.90  312 MB          5.8%",
        "large     11.9  0.009  6    83.5       -  312 MB          5.8%",
        "",
        "p99 needs 1,000 calls, large has 72: --trial-seconds 16.",
        "Calls/s: 11.9 for large to 298 for small.",
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [(47707, "47700"), (999.6, "1000"), (298.4, "298"), (7, "7.00"), (0.00002024, "0.0000202")],
)
def test_three_digits(value, text):
    assert three_digits(value) == text


def test_batches_are_compared_by_items_and_a_price_gives_their_cost():
    def batch(run, size, calls):
        facts = WorkloadFacts(batch=size)
        return measured(run, calls, facts=facts, items_per_second=size * calls)

    rows = case(batch("box", 1, 30), batch=1), case(batch("box", 4, 10), batch=4)
    found = summary(compared(*rows, hourly_price=0.108))
    columns = {column.title: column.cells for column in found.tables[0].columns}
    assert (columns["Items/s"], columns["$/million"]) == (["30.0", "40.0"], ["1.00", "0.750"])
    assert found.answer == "Items/s: 30.0 for batch 1 to 40.0 for batch 4."
    assert "! The runs differ in batch" in shown(case(batch("a", 1, 30), batch("b", 4, 10)))


def test_failures_and_warnings_are_said_once_and_change_the_answer():
    rows = [
        case(measured("box", 5, disturbances=[BUSY.format(9)], failures=["status 1"]), model="a"),
        case(measured("box", 6, disturbances=[BUSY.format(40)], stop="trial-limit"), model="b"),
        *(case(measured("box", None), model=name) for name in "cd"),
    ]
    assert [(note.text, note.changes_answer) for note in summary(compared(*rows)).notes] == [
        ("1 failed trial left out of a: status 1", True),
        ("c, d failed: it crashed", True),
        (BUSY.format(40), True),
        ("b: Not stable at the trial limit: raise --max-trials.", False),
    ]


def test_variants_are_judged_against_the_first_of_them_and_the_answer_is_last():
    agreement = OutputAgreement(against="old", cosine=0.5, largest_error=1)
    entries = measured("earlier", 99), measured("old", 20), measured("new", 21, agreement=agreement)
    text = shown(case(*entries), case(entries[0], model="X"), runs=["old", "new"], pairing="p")
    assert "earlier" not in text and "X" not in text
    assert "new 21.0 0.02 6 0.5000 5.0% faster (5.0 to 5.0%)" in text
    assert "! Outputs disagree: new has cosine 0.5 with old." in text
    assert text.endswith("new is 5.0% faster than old (5.0 to 5.0%).")


def test_a_repeat_is_judged_against_the_stored_run():
    text = shown(
        case(measured("stored", 10), measured("other", 5), measured("me", 30)), runs=["me"]
    )
    assert "other" not in text and "me is 3.00x as fast as stored" in text


@pytest.mark.parametrize(
    ("stop", "flag"),
    [("fixed", "raise --trials"), ("trial-limit", "raise --max-trials"), ("stable", "--tolerance")],
)
def test_advice_fits_why_the_trials_stopped(stop, flag):
    row = case(measured("a", 20, stop=stop), measured("b", 20, 0.1, stop=stop))
    assert re.search(f"To settle what is unclear, [a-z ]*{flag}\\.", shown(row, pairing="p"))


@pytest.mark.parametrize(("value", "verdict"), [(10.4, "unclear"), (20, "faster")])
def test_two_rounds_that_agree_by_luck_get_the_drift_allowance_in_every_view(value, verdict):
    row = case(measured("a", 10, 0.0001, 2), measured("b", value, 0.0001, 2))
    comparison = compared(row, pairing="p")
    versus = comparison.rows[0].cells["b"].versus
    assert (versus.verdict, versus.paired) == (verdict, True)
    assert versus.high / versus.low > 1.1
    assert comparison.overall["b"].verdict == verdict
    assert summary(comparison).tables[0].columns[-1].verdicts[1] == verdict
    assert check_gate(comparison, 1).status == {"unclear": "undecided", "faster": "pass"}[verdict]


@pytest.mark.parametrize(("trials", "spread"), [(2, 0.6), (3, 0.6)])
def test_too_few_trials_give_no_ratio(trials, spread):
    comparison = compared(case(measured("a", 10), measured("b", 20, spread, trials)), pairing="p")
    found = summary(comparison)
    column = found.tables[0].columns[-1]
    assert (column.cells[1], column.verdicts[1]) == ("too few trials to tell", "unclear")
    assert found.answer == "There are too few trials to tell b from a."


def test_a_wandering_machine_is_named_in_one_line():
    rows = [case(measured("box", 20, 0.1), model=name) for name in "ab"]
    assert shown(*rows).count("This machine's speed wanders. To compare") == 1
    assert "wanders" not in shown(case(measured("box", 20)))


def test_backends_have_speed_ups_and_the_fastest_is_named():
    rows = [
        *backends({"eager": 20, "compiled": 25}, model="m", threads=1),
        *backends({"eager": 30, "compiled": 27}, model="m", threads=2),
    ]
    text = shown(*rows)
    assert "compiled 25.0 0.02 6 1.25x (1.25 to 1.25)" in text and "0.90x (0.90 to 0.90)" in text
    assert text.endswith("Fastest: eager (threads 2).")
    rows = [
        *backends({"eager": 20, "compiled": 20.1}, model="m"),
        *backends({"eager": 9, "compiled": 5}, model="n"),
    ]
    assert shown(*rows).endswith("Fastest for m: compiled ties with eager; for n: eager.")


def test_a_backend_is_labelled_with_the_precision_that_ran():
    def ran(precision):
        return measured("box", 5, paired_option=BACKEND, facts=WorkloadFacts(precision=precision))

    rows = case(ran("int8"), backend="eager"), case(ran("int8 weights in f32"), backend="vino f32")
    assert summary(compared(*rows)).tables[0].columns[0].cells == ["eager int8", "vino int8/f32"]


def test_skips_are_said_once_for_each_reason():
    skips = [
        Skip("Zip", f"Model: {model} - Backend: {backend}", reason)
        for model in "mn"
        for backend, reason in (("gpu", "no card"), ("old", "old cannot read it"))
    ]
    rows = (row for model in "mn" for row in backends({"eager": 2, "compiled": 3}, model=model))
    assert "Skipped: gpu: no card; old cannot read it. Fastest" in shown(*rows, skipped=skips)


def test_each_metric_of_a_case_stands_on_its_line():
    rows = []
    for backend, decode, prompt in ("eager", 10, 400), ("compiled", 20, 200):
        extras = {"paired_option": BACKEND, "details": {"Compile (ms)": 7}}
        steps = {"token": Distribution(count=100, p50=50)}
        for value, unit, own in (
            (decode, "Tokens Per Second", {"distributions": steps}),
            (prompt, "Prompt Tokens Per Second", {}),
            (33, "First Token (ms)", {"role": "secondary"}),
            (1000 / decode, "Token Time (ms)", {"role": "secondary"}),
        ):
            rows.append(case(measured("box", value, **extras, **own), unit=unit, backend=backend))
    found = summary(compared(*rows))
    (table,) = found.tables
    titles = {column.title for column in table.columns}
    assert titles > {"Prompt Tokens/s", "First Token (ms)", "token p50 ms", "Compile (ms)"}
    assert "Token Time (ms)" not in titles and len(table.lines) == 2
    assert found.answer == "Fastest for Tokens/s: compiled; for Prompt Tokens/s: eager."
    text = shown(*rows)
    assert "0.50x" in text and "33.0" in text and "token p99 needs 1,000 events, has 100" in text


def test_power_is_given_with_the_rate_per_watt():
    assert "Watts Per watt Rerun within 200 0.1 6 50.0 4.00" in shown(
        case(measured("box", 200, watts=50))
    )


@given(
    st.lists(
        st.text("aW\u6d4b /", min_size=1, max_size=120).map("x{}x".format),
        min_size=4,
        max_size=4,
        unique=True,
    )
)
def test_long_and_wide_names_fit_and_lose_nothing(names):
    a, b, first, second = names
    rows = (case(measured(a, 10), measured(b, 20), model=name) for name in (first, second))
    text = "".join(shown(*rows).split())
    assert all("".join(name.split()) in text for name in names)


def test_only_verdicts_get_colour():
    comparison = compared(case(measured("a", 10), measured("b", 30), measured("c", 5)), pairing="p")
    text = "".join(comparison_text(comparison, colour=True))
    assert re.findall(r"\x1b\[(3\d)m(\S+)", text) == [("32", "3.00x"), ("31", "50%")]
    assert re.sub(r"\x1b\[\d+m", "", text) == "".join(comparison_text(comparison))


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_needs_a_terminal(pts, tmp_path, no_color, coloured):
    path = write(tmp_path / "a.xml", result({"a": 10, "b": 5}))
    assert "\x1b" not in pts("compare", path).stdout
    reader, writer = pty.openpty()
    code = "from pts_py.harness.cli import main; main()"
    variables = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([sys.executable, "-c", code, "compare", path], stdout=writer, env=variables)
    assert (b"\x1b[32m" in os.read(reader, 4096)) == coloured
    os.close(reader), os.close(writer)
