import csv
import io
import json
import subprocess

import pytest
from hypothesis import given
from msgspec.structs import replace
from rich.cells import cell_len

from pts_py.reporting.export.pts_csv import samples_csv, values_csv
from pts_py.reporting.export.pts_json import result_json
from pts_py.reporting.export.pts_text import text_graphs
from pts_py.reporting.results.model import Entry
from tests.conftest import PTS_PY
from tests.results.made_up import result, result_file, result_files, save

DETAILS = '{"test-run-times":"3.10:3.20","min-result":1.5,"max-result":"9","install-footnote":"x"}'
ENTRIES = (Entry("box a", "2.5", "2.4:2.6", DETAILS), Entry("b", "5.00"))
DEMO = result_file(
    replace(result({}, app_version="1.0"), entries=ENTRIES), hardware_text="Processor: Acme Z1"
)
ODD = result_file(
    result({"a": "1,2,6", "b": None}, "frames", display_format="LINE_GRAPH"),
    result({"b": "PASS"}, "check", display_format="PASS_FAIL", proportion=""),
)


def parsed(chunks):
    return list(csv.reader(io.StringIO("".join(chunks), newline="")))


def test_csv():
    assert "".join(values_csv(DEMO)) == (
        ',Demo,\n\n ,,"box a","b"\nProcessor,,Acme Z1,Acme Z1\nOS,,Debian 12,Debian 12\n\n'
        ' ,,"box a","b"\n"Zip - Level: 9 (sec)",LIB,2.5,5.00\n\n'
    )


def test_raw_csv():
    assert "".join(samples_csv(DEMO)) == (
        'Demo,\n\n"Zip 1.0 - Level: 9",\nLower Results Are Better\n\n'
        '"box a",2.4,2.6\n"b",5.00\n\n\n'
    )


def test_json():
    text = b"".join(result_json(DEMO)).decode()
    data = json.loads(text)
    assert text == json.dumps(data, indent=4) + "\n"
    assert list(data) == ["title", "systems", "results"]
    assert data["systems"]["b"]["hardware"] == {"Processor": "Acme Z1"}
    assert data["results"][DEMO.results[0].key]["results"] == {
        "box a": {
            "value": 2.5,
            "raw_values": [2.4, 2.6],
            "min_result": ["1.5"],
            "max_result": ["9"],
            "test_run_times": [3.1, 3.2],
            "details": {"install-footnote": "x"},
        },
        "b": {"value": 5},
    }


def test_text():
    assert "".join(text_graphs(DEMO)).endswith(
        f"Zip 1.0\nLevel: 9\nSeconds < Lower Is Better\n"
        f"box a . 2.5  |{'=' * 33}\nb ..... 5.00 |{'=' * 66}\n\n"
    )


def test_series_words_and_failures():
    assert [row[2:] for row in parsed(values_csv(ODD))[-3:-1]] == [["3.00", ""], ["", "PASS"]]
    assert ["a", "1", "2", "6"] in parsed(samples_csv(ODD))
    text = "".join(text_graphs(ODD))
    assert "a . MIN: 1  AVG: 3  MAX: 6\nb . failed: it crashed\n" in text and "b . PASS" in text


def test_quotes_shift_no_column_and_formulas_stay_text():
    names = ["latency<5ms", "<b>x</b>&\"',", "=SUM(1)"]
    row = result(dict(zip(names, (1, "-2.5", "@A1"), strict=True)), title='+a "q", b')
    rows = parsed(values_csv(result_file(row, title=" =1", hardware_text="Disk: =2;=3")))
    assert rows[0] == ["", "' =1", ""]
    assert rows[2] == [" ", "", *names[:2], "'=SUM(1)"]
    assert rows[3][2] == "'=2;=3"
    assert rows[-2] == ['\'+a "q", b - Level: 9 (sec)', "LIB", "1", "-2.5", "'@A1"]


def test_bars_line_up_in_any_script_and_control_codes_are_disarmed():
    file = result_file(result({"测试机": 1, "Сервер 2": 2}, "\x9b2J\x1b[0m"))
    text = "".join(text_graphs(file))
    assert len({cell_len(line.split("|")[0]) for line in text.splitlines() if "|" in line}) == 1
    assert "\x9b" not in text and "\x1b" not in text


@given(result_files())
def test_any_file_keeps_its_shape_in_every_export(file):
    table = parsed(values_csv(file))[-len(file.results) - 2 : -1]
    assert {len(row) for row in table} == {2 + len(file.runs)}
    exported = json.loads(b"".join(result_json(file)))["results"]
    assert [len(r.get("results", {})) for r in exported.values()] == [
        len(r.entries) for r in file.results
    ]
    assert not any(cell.startswith(("=", "@")) for row in parsed(samples_csv(file)) for cell in row)
    assert "".join(text_graphs(file)).replace("\n", "").replace("\t", "").isprintable()


@pytest.mark.parametrize("command", ["to-csv", "raw-to-csv", "to-json", "to-text"])
def test_output_means_the_same_for_every_format(pts, home, tmp_path, command):
    save(home, "onnx", result({"测试": 1}))
    printed = pts(f"result-file-{command}", "onnx", "--output", "-", env={"LC_ALL": "C"})
    assert "测试" in printed.stdout and not printed.stderr
    assert not pts(f"result-file-{command}", "onnx", "--output", "new/file").stdout
    assert (tmp_path / "new/file").read_text() == printed.stdout


def test_without_output_files_go_where_pts_puts_them(pts, home, tmp_path):
    save(home, "demo", result({"a": 1}))
    for command, variables, line in (
        ("to-csv", {}, "Saved Output To: {}/demo.csv"),
        ("to-csv", {}, "Saved Output To: {}/demo-2.csv"),
        ("raw-to-csv", {}, "Saved To: {}/demo-raw.csv"),
        ("to-json", {"OUTPUT_DIR": "out"}, "Saved Output To: {}/out/demo.json"),
        ("to-json", {"OUTPUT_FILE": "x.json"}, "Saved Output To: {}/x.json"),
    ):
        done = pts(f"result-file-{command}", "demo", env={"HOME": str(tmp_path), **variables})
        assert done.stdout == line.format(tmp_path) + "\n"


def test_an_entry_with_an_error_is_not_exported_as_a_value(pts, home):
    path = save(home, "demo", result({"a": 1, "b": None}))
    path.write_text(path.read_text().replace("<Value></Value>", "<Value>0.625</Value>"))
    assert "0.625" in path.read_text()
    text, table = (
        pts(f"result-file-to-{form}", "demo", "-o", "-").stdout for form in ("text", "csv")
    )
    assert "failed: it crashed" in text and "0.625" not in text + table


def test_an_export_never_replaces_its_source(pts, home):
    path = save(home, "demo", result({"a": 1}))
    assert "never replaced" in pts("result-file-to-csv", "demo", "--output", path, status=2).stderr


def test_a_full_disk_and_a_closed_pipe(pts, home):
    save(home, "demo", *(result({"a": 1}, f"{number}") for number in range(2000)))
    assert "No space" in pts("result-file-to-csv", "demo", "-o", "/dev/full", status=1).stderr
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([PTS_PY, "result-file-to-text", "demo"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
