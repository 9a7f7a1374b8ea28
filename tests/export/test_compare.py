import csv
import io
import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from lxml import etree
from rich.cells import cell_len

from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.gate import check_gate
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.data import comparison_csv, comparison_json
from pts_py.reporting.export.junit import comparison_junit
from pts_py.reporting.export.markdown import comparison_markdown
from pts_py.reporting.export.reports import statistics_text
from pts_py.reporting.export.text import comparison_text
from pts_py.reporting.results.extras import OptionChoice
from pts_py.reporting.results.reader import read_result_file
from tests.pages import made_up
from tests.results.made_up import result, result_file, result_files, save, write
from tests.results.test_migration import STORED

VERSUS = ["ratio", "low", "high", "verdict", "paired"]


@pytest.fixture
def demo(home):
    return save(
        home,
        "demo",
        result({"a": 10, "b": 5}, "big gain", profile="pts/onnx-1.0.0", title="ONNX"),
        result({"a": 10, "b": 10.1}, "flat"),
        result({"a": 10, "b": 12}, "noisy", spread=0.2),
        result({"a": 10, "b": None}, "broken"),
    )


def as_json(pts, *arguments):
    return json.loads(pts("compare", *arguments, "--format", "json").stdout)


def check_every_format(file):
    comparison = compare(file)
    entries = sum(len(row.entries) for row in file.results)
    for chunks in comparison_text(comparison), statistics_text(comparison, ()):
        assert max(map(cell_len, "".join(chunks).splitlines())) <= 80
    data = json.loads(b"".join(comparison_json(comparison)))
    assert len(data["results"]) == len(file.results)
    assert sum(len(row["entries"]) for row in data["results"]) == entries
    header, *lines = csv.reader(io.StringIO("".join(comparison_csv(comparison)), newline=""))
    assert [len(line) for line in lines] == [len(header)] * entries
    for suite in etree.fromstring(b"".join(comparison_junit(comparison))):
        assert int(suite.get("tests")) == len(suite) == len(file.results)
    markdown = "".join(comparison_markdown(comparison))
    lines = [line for line in markdown.splitlines() if line.startswith("|")]
    assert (
        len(markdown) <= 65_535
        and len({len(re.findall(r"(?<!\\)(?:\\\\)*\|", x)) for x in lines}) < 2
    )
    assert len(lines[2:]) >= len(comparison.primary_rows) or "Left out for length" in markdown


@given(result_files())
def test_counts_agree_across_formats_and_text_fits_80_columns(file):
    check_every_format(file)


def test_every_real_file_in_every_format(shared):
    refused = []
    for path in sorted((shared / "corpus").glob("*.xml")):
        try:
            file = read_result_file(path)
        except InputError:
            refused.append(path.stem)
        else:
            check_every_format(file)
    assert refused == ["v0-legacy-two-runs", "v10-not-well-formed"]


@pytest.mark.parametrize("name", ["onnx-threadripper", "nlp-benchmarks"])
def test_the_json_gives_the_published_figures(pts, shared, name):
    expected = json.loads((shared / f"published/{name}.expected.json").read_text())
    data = as_json(pts, shared / f"published/{name}.xml")
    assert data["runs"] == expected["runs"]
    assert data["geometric_mean"] == pytest.approx(expected["geometric_mean"], abs=1e-4)
    for title, means in expected["per_test"].items():
        assert data["per_test"][title] == pytest.approx(means, abs=1e-4)
    for ours, theirs in zip(data["results"], expected["results"], strict=True):
        for run, figures in theirs["entries"].items():
            for key, figure in figures.items():
                if key in ("value", "se", "n", "min", "max"):
                    digits = len(str(figure).partition(".")[2])
                    assert round(ours["entries"][run][key], digits) == float(figure)


def test_the_json_keys(pts, demo):
    data = as_json(pts, "demo", "--baseline", "B")
    keys = "runs baseline geometric_mean per_test overall left_out recommendation results"
    assert (" ".join(data), data["recommendation"]) == (keys, None)
    assert (data["baseline"], data["left_out"], list(data["overall"]["a"])) == ("b", 1, VERSUS)
    first, *_, last = data["results"]
    assert list(first) == [
        "title",
        "description",
        "scale",
        "proportion",
        "options",
        "role",
        "entries",
    ]
    assert list(first["entries"]["a"])[:11] == ["value", "se", "n", "min", "max", "stop", *VERSUS]
    assert first["entries"]["a"]["ratio"] == pytest.approx(0.5)
    assert {k: v for k, v in last["entries"]["b"].items() if v is not None} == {"verdict": "failed"}


def test_the_text_ends_with_the_answer(pts, tmp_path):
    write(tmp_path / "base.xml", result({"vm": 10}), software_text="OS: Debian 12")
    write(tmp_path / "head.xml", result({"vm": 8}), software_text="OS: Debian 13", day=2)
    done = pts("compare", "base.xml", "head.xml")
    assert done.stdout.splitlines()[-1].startswith("vm (head) is 25% faster than vm (")
    assert "OS  vm: Debian 12\n      vm (head): Debian 13\n" in done.stdout
    assert "Not paired" in done.stdout and "Two runs are named 'vm'" in done.stderr


def test_repeated_entries_both_stay_visible(pts, tmp_path):
    path = write(tmp_path / "loop.xml", result({"a": 11.5, "twin": 22.5}))
    path.write_text(path.read_text().replace("        <Identifier>twin", "<Identifier>a"))
    for form in ("text", "markdown", "json", "csv", "html"):
        shown = pts("compare", path, "--format", form).stdout
        assert "11.5" in shown and "22.5" in shown, form


def test_near_matches_are_listed_and_joined_only_on_request(pts, tmp_path):
    write(tmp_path / "a.xml", result({"a": 10}, app_version="1.17"))
    write(tmp_path / "b.xml", result({"b": 5}, app_version="1.19"))
    listed = " ".join(pts("compare", "a.xml", "b.xml").stdout.split())
    assert "program version is '1.17' for a but '1.19' for b" in listed
    assert "--join-near-matches" in pts("compare", "a.xml", "b.xml", "--format", "csv").stderr
    joined = as_json(pts, "a.xml", "b.xml", "--join-near-matches")
    assert joined["overall"]["b"]["ratio"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        (["--title", "onnx", "--title", "FLAT"], "big gain, flat"),
        (["--exclude-title", "zip"], "big gain"),
        (["--suite", "Machine Learning"], "big gain"),
        (["--faster-than", "a", "b"], "flat, noisy"),
        (["--hide-noisy", "--hide-incomplete"], "big gain, flat"),
        (["--hide-little-change"], "big gain, noisy, broken"),
        (["--notable"], "big gain"),
    ],
)
def test_filters(pts, demo, flags, shown):
    assert ", ".join(r["description"] for r in as_json(pts, "demo", *flags)["results"]) == shown


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--run", "b"], {"b": 5}),
        (["--exclude-run", "b"], {"a": 10}),
        (["--normalize"], {"a": 1, "b": 2}),
        (["--normalize", "--baseline", "b"], {"a": 0.5, "b": 1}),
        (["--per", "core"], {"a": 80, "b": 40}),
        (["--per", "dollar", "--price", "a=100", "--price", "b=400"], {"a": 1000, "b": 2000}),
    ],
)
def test_choosing_runs_and_values(pts, demo, flags, expected):
    entries = as_json(pts, "demo", *flags)["results"][0]["entries"]
    assert {run: entry["value"] for run, entry in entries.items()} == pytest.approx(expected)


def test_the_report_says_what_the_flags_changed(pts, demo):
    shown = pts("compare", "demo", "--per", "thread", "--hide-noisy").stdout
    assert "mean performance per thread" in shown and "Filters hide 1 result," in shown


def test_the_page_shows_the_verdicts_and_caveats_of_the_text(pts, tmp_path):
    flat = [result({"a": 10, "b": 10}, f"flat {number}") for number in range(20)]
    file = write(tmp_path / "a.xml", result({"a": 10, "b": 9.35}, "edge"), *flat)
    flags = "--title", "edge", "--remove-outliers"
    alone = write(tmp_path / "b.xml", result({"a": 10, "b": 9.35}, "edge"))
    assert as_json(pts, alone)["results"][0]["entries"]["b"]["verdict"] == "faster"
    text, page = (pts("compare", file, *flags, "--format", f).stdout for f in ("text", "html"))
    for expected in "unclear: +7.0% (", "Outliers were removed":
        assert expected in text and expected in page
    assert "flat 1" not in page


def test_outliers_go_only_on_request(pts, tmp_path):
    path = write(tmp_path / "a.xml", result({"a": 10}, spread=0))
    path.write_text(path.read_text().replace("10:10<", "10:70<").replace(">10<", ">20<"))
    found = [as_json(pts, path, *flags) for flags in ([], ["--remove-outliers"])]
    entries = [data["results"][0]["entries"]["a"] for data in found]
    assert [(entry["value"], entry["n"]) for entry in entries] == [(20, 6), (10, 5)]


@pytest.mark.parametrize(
    ("candidate", "fields", "status"),
    [
        ({"new": 125}, {"proportion": "LIB"}, 3),
        ({"new": 80}, {"proportion": "HIB"}, 3),
        ({"new": 80}, {"proportion": "LIB"}, 0),
        ({"new": 98}, {"proportion": "HIB"}, 4),
        ({"new": 104}, {"proportion": "HIB"}, 0),
        ({"new": 0.0}, {"proportion": "LIB"}, 3),
        ({"new": 0.0}, {"proportion": "HIB"}, 3),
        ({"new": 200}, {"proportion": ""}, 4),
        ({"new": 90}, {"proportion": "HIB", "spread": 0.2}, 4),
        ({"new": None}, {}, 3),
        ({}, {}, 3),
    ],
)
def test_the_gate(pts, tmp_path, candidate, fields, status):
    rows = result({"old": 1, "new": 0.5}, "better"), result({"old": 100, **candidate}, **fields)
    flags = "--fail-on-regression", "5%", "--hide-incomplete", "--hide-noisy"
    done = pts("compare", write(tmp_path / "a.xml", *rows), *flags, status=status)
    assert "Smallest loss that could have been detected" in done.stdout


def test_the_gate_speaks_on_standard_error_when_the_report_is_for_a_program(pts, demo, tmp_path):
    done = pts("compare", "demo", "--fail-on-regression", "5", "--output", "junit.xml", status=3)
    assert not done.stdout and "it crashed" in done.stderr and "Smallest loss" in done.stderr
    totals = etree.parse(tmp_path / "junit.xml").getroot().attrib
    assert dict(totals) == {"name": "Demo", "tests": "4", "failures": "0", "errors": "1"}


@pytest.mark.parametrize(
    "flags",
    [
        ["--fail-on-regression", "nan"],
        ["--fail-on-regression", "5", "--run", "a"],
        ["--fail-on-regression", "5", "--title", "typo"],
        ["--min-cosine", "99"],
        ["--min-cosine", "nan"],
        ["--fail-on-p99-regression", "-1"],
        ["--baseline", "z"],
        ["--suite", "machine-lerning"],
        ["--per", "watt"],
    ],
)
def test_bad_input_is_not_a_verdict(pts, demo, flags):
    assert not pts("compare", "demo", *flags, status=2).stdout


def test_markdown_shows_names_as_text():
    file = result_file(result({"a|b": 1, "@kim": 2}, "<img src=x> [a](b)\n# *x*"))
    text = "".join(comparison_markdown(compare(file)))
    assert r"\<img src=x\> \[a\](b) # \*x\*" in text and r"| a\|b |" in text
    assert "@kim" not in text


def test_markdown_is_a_verdict_and_one_table_with_the_worst_first(pts, demo):
    text = pts(
        "compare", "demo", "--format", "markdown", "--fail-on-regression", 5, status=3
    ).stdout
    assert text.startswith("**Regression: 1 result failed.**\n")
    header, _, *lines = (line for line in text.splitlines() if line.startswith("|"))
    assert header == "| Result | a | b | Change (95% interval) | Note |"
    names = [line.split(" (")[0].rpartition(" - ")[2] for line in lines]
    assert names == ["broken", "noisy", "flat", "big gain"] and "it crashed" in lines[0]


@pytest.mark.parametrize("name", ["x", "<\u6d4b" * 2000], ids=["short", "long"])
def test_markdown_fits_a_comment(name):
    rows = [result({name: 10, "b": 10 + n / 100}, f"{n} {name}{n}") for n in range(1000)]
    comparison = compare(result_file(*rows))
    text = "".join(comparison_markdown(comparison, check_gate(comparison, 5), [name] * 9))
    assert 55_000 < len(text.encode()) <= 65_535 and "Left out for length" in text
    assert text.index("| 999 ") < text.index("| 998 ")


def test_the_data_of_a_stored_result(pts):
    path = STORED / "variants.xml"
    rate, time = as_json(pts, path)["results"]
    assert (rate["role"], time["role"], rate["options"]["batch"]) == ("primary", "secondary", "2")
    b = rate["entries"]["b"]
    assert b["p50_ms"] < b["p90_ms"] < b["p99_ms"] and b["peak_memory_mb"] > 50
    assert (b["items_per_second"], b["cosine"]) == pytest.approx((2 * b["value"], 1), rel=1e-4)
    assert b["rerun_low"] < b["value"] < b["rerun_high"] and b["operators"] is None
    line = list(csv.DictReader(io.StringIO(pts("compare", path, "--format", "csv").stdout)))[1]
    assert [line[key] for key in ("run", "batch", "shape", "role", "app_version", "error")] == [
        *("b", "2", "seq:64", "primary", "1.32.0", "")
    ]
    numbers = {key: figure for key, figure in b.items() if type(figure) is float}
    assert {key: float(line[key]) for key in numbers} == numbers


def test_the_csv_has_a_column_for_each_option_under_a_name_of_its_own():
    def varied(run, count):
        return made_up.entry(run, 1, choices=[OptionChoice("threads", "T", count, varied=True)])

    rows = made_up.result("", [varied("a", "1"), varied("b", "2")]), result({"a": 1}, "Run: =x, y")
    lines = csv.DictReader(io.StringIO("".join(comparison_csv(compare(result_file(*rows))))))
    found = [(line["run"], line["threads"], line["option_run"]) for line in lines]
    assert found == [("a", "1", ""), ("b", "2", ""), ("a", "", "'=x, y")]


def test_the_comparison_commands_of_pts(pts, demo, tmp_path):
    write(tmp_path / "a.xml", result({"a": 10}))
    write(tmp_path / "b.xml", result({"b": 8}))
    assert "1.250  25% faster" in pts("compare-results-to-baseline", "a.xml", "b.xml").stdout
    assert "By result: 1 slower" in pts("compare-results-two-way", "demo", "b", "a").stdout
    assert "exactly two runs" in pts("compare-results-two-way", "a.xml", status=2).stderr
    assert "a 2 (67%) 1 (33%)" in " ".join(pts("wins-and-losses", "demo").stdout.split())
    assert "Machine Learning (1 result)" in pts("executive-summary", "demo").stdout


def test_comparing_and_exporting_open_no_socket(demo):
    script = """
import os, sys
from pts_py.harness.cli import main
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))
for command in "compare", "compare --format html", "result-file-to-json -o -", "merge-results":
    sys.argv[1:] = [*command.split(), "demo"]
    assert main() == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
