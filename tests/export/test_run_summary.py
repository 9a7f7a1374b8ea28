from msgspec.structs import replace

from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.export.text import run_summary
from pts_py.reporting.results.extras import (
    Distribution,
    EntryExtras,
    OutputAgreement,
    PairedOption,
    RunExtras,
    Skip,
)
from pts_py.reporting.results.model import json_text
from tests.pages.made_up import choices
from tests.results.made_up import entry, result, result_file


def measured(run, value, data=None, **extras):
    extras = EntryExtras(**{"stop": "stable", "rounds": list(range(6))} | extras)
    return replace(entry(run, value), json_text=json_text(data or {}, extras))


def row(*entries, description="Model: small"):
    return replace(result({}, description, scale="ms"), entries=entries)


def summary(runs, *rows, **run_extras):
    file = result_file(*rows, json_text=json_text({}, RunExtras(**run_extras)))
    text = run_summary(compare(file), runs)
    assert max(map(len, text.splitlines())) <= 80
    return " ".join(text.split())


def test_one_run():
    first = measured(
        "box",
        20,
        {"min-result": 18.5, "max-result": 31},
        stop="trial-limit",
        items_per_second=400,
        distributions={"latency": Distribution(p99=30.25)},
        peak_memory_mb=312.4,
        failures=["exit status 1"],
        disturbances=["Other processes used 40% of a core."],
    )
    skip = Skip(title="Zip", description="Device: GPU", reason="no GPU")
    rows = row(first), row(entry("box", None), description="Model: broken")
    text = summary(["box"], *rows, skipped=[skip])
    for expected in (
        "Zip - Model: small (ms, lower is better) box 20 SE +/- 0.01, N = 6 MIN: 18.5 / MAX: 31",
        "not stable at the trial limit; a rerun may differ by",
        "400.0 items per second; p99 30.2 ms; peak memory 312 MB",
        "1 failed trial left out: exit status 1",
        "Other processes used 40% of a core.",
        "box failed it crashed",
        "Skipped Zip - Device: GPU: no GPU",
    ):
        assert expected in text


def test_variants_are_judged_against_the_first_of_them():
    agreement = OutputAgreement(against="old", cosine=1, largest_error=0)
    entries = entry("earlier", 99), measured("old", 21), measured("new", 20, agreement=agreement)
    text = summary(["old", "new"], row(*entries), row(entries[0], description="X"), pairing="p")
    assert "new is 5.0% faster (" in text and "output identical to old" in text
    assert "Zip - X" not in text


def test_backends_get_a_table():
    paired = PairedOption(name="Backend", baseline="eager")
    rows = [
        row(
            measured("box", value, choices=choices(backend=backend), paired_option=paired),
            description=f"Backend: {backend}",
        )
        for backend, value in {"eager": 20, "compiled": 16}.items()
    ]
    table = summary(["box"], *rows).partition("each Backend against eager")[2]
    assert table == " eager compiled 20 16 speed-up 1.25x 95% interval 1.25 to 1.25"


def test_a_case_ends_with_one_verdict_and_says_each_thing_once():
    noise = {"disturbances": ["It was hot."]}
    time = row(measured("old", 21, **noise), measured("new", 20))
    twice = replace(row(measured("old", 42, **noise), measured("new", 40)), scale="ticks")
    text = summary(["old", "new"], time, twice, pairing="p")
    assert text.count("It was hot.") == 1
    assert text.endswith("Zip - Model: small new is 5.0% faster (5.0 to 5.0%)")


def test_power_is_given_with_the_rate_per_watt():
    rate = replace(row(measured("box", 200, watts=50)), proportion="HIB")
    assert "50.0 W, so 4.000 per watt" in summary(["box"], rate)
