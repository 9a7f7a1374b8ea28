"""Several blocks, labels, timers, series and verdicts, and the value over trials."""

import pytest

from pts_py.harness.catalog.results_definition import read_results_definition, unsupported
from pts_py.harness.errors import Failure
from pts_py.harness.measure.metrics import expected_metrics
from pts_py.harness.measure.pts_log import metrics as parsing
from pts_py.harness.measure.pts_log.metrics import (
    Metric,
    read_log,
    read_metrics,
    value_text,
)
from pts_py.reporting.errors import InputError

RATE = {"OutputTemplate": "Rate: #_RESULT_#", "AppendToArgumentsDescription": "Rate"}
DELAY = {
    "OutputTemplate": "Delay: #_RESULT_#",
    "ResultScale": "ms",
    "ResultProportion": "LIB",
    "Importance": "Secondary",
}


def definition(blocks):
    return f"<PhoronixTestSuite>{blocks}</PhoronixTestSuite>"


def timer(fields=""):
    return definition(f"<SystemMonitor><Sensor>sys.time</Sensor>{fields}</SystemMonitor>")


def test_each_label_is_a_metric_and_is_expected(case_with, tmp_path):
    other = {"OutputTemplate": "Rate: #_RESULT_#", "MatchToTestArguments": "--other"}
    case = case_with(RATE, DELAY, other)
    metrics = read_metrics(case, "Rate: 8.5\nDelay: 8.5\n", 1, tmp_path)
    assert [(m.describe("Size: 1"), m.scale, m.proportion, m.role) for m in metrics] == [
        ("Size: 1 - Rate", "Points", "HIB", "primary"),
        ("Size: 1", "ms", "LIB", "secondary"),
    ]
    assert [m.key for m in expected_metrics(case)] == [m.key for m in metrics]
    assert metrics[0].describe("") == "Rate"
    assert read_results_definition(case.profile).without_suffixes("Size: 1 - Rate") == "Size: 1"


def test_blocks_with_one_label_give_one_sample(case_with, tmp_path):
    case = case_with(*({"OutputTemplate": f"{name}: #_RESULT_#"} for name in "abc"))
    assert [m.value for m in read_metrics(case, "a: 1\nb: 1.0\nc: 2\n", 1, tmp_path)] == [1.5]


def test_the_key_can_come_from_the_arguments(case_with, tmp_path):
    block = {"OutputTemplate": "a: #_-n=1_#\nb: #_-n=2_#", "ResultKey": "PTS_TEST_ARGUMENTS"}
    log = "a: 5\nb: 6\n"
    assert read_metrics(case_with(block, arguments="-n =2"), log, 1, tmp_path)[0].value == 6
    with pytest.raises(Failure, match="template has no #_-n=3_#"):
        read_metrics(case_with(block, arguments="-n=3"), log, 1, tmp_path)


@pytest.mark.parametrize(
    ("numbers", "fields", "extremes"),
    [
        ("1.234 2 3.456", {}, (1.23, 3.46)),
        ("0.00003 0.00004 0.00005", {}, (0.00003, 0.00005)),
        ("3 2 1", {}, (None, None)),
        ("10 20 40", {"DivideResultDivisor": "1000"}, (25, 100)),
    ],
)
def test_extremes(read, numbers, fields, extremes):
    template = "t #_MIN_RESULT_# #_RESULT_# #_MAX_RESULT_#"
    [metric] = read(template, f"t {numbers}", LineHint="t", **fields)
    assert (metric.minimum, metric.maximum) == extremes


def test_a_series_is_in_the_order_of_time(read):
    [metric] = read("w: #_RESULT_#", "w: 1.5\nw: 0\nw: 3\n", MultiMatch="REPORT_ALL")
    assert (metric.display_format, metric.value) == ("LINE_GRAPH", None)
    assert value_text([metric, Metric(text="9,9")]) == "1.5,0,3"


@pytest.mark.parametrize(
    ("word", "verdict"),
    [("PASSED", "PASS"), ("TRUE", "PASS"), ("OK", "FAIL"), ("PASS,FAIL", "PASS,FAIL")],
)
def test_verdicts(read, word, verdict):
    assert read("Is: #_RESULT_#", f"Is: {word}\r\n", DisplayFormat="PASS_FAIL")[0].text == verdict


def test_one_failed_trial_fails_the_verdict():
    assert value_text([Metric(text=text) for text in ("PASS", "FAIL", "PASS")]) == "FAIL"


def test_wall_time_is_a_result_unless_it_is_suspiciously_short(case_with, tmp_path):
    assert read_metrics(case_with(xml=timer()), "", 3.00749, tmp_path)[0].value == 3.007
    with pytest.raises(Failure, match=r"ended after 0\.004 s.*MinimumTime"):
        read_metrics(case_with(xml=timer()), "", 0.004, tmp_path)
    quick = case_with(xml=timer("<MinimumTime>0</MinimumTime>"))
    assert read_metrics(quick, "", 0.00041234, tmp_path)[0].value == 0.0004123


def test_files_in_the_install_folder_relabel_the_first_result(case_with, tmp_path):
    (tmp_path / "pts-results-scale").write_text("MB/s\n")
    (tmp_path / "pts-footnote").write_text("Nodejs \nv20\n")
    (tmp_path / "pts-test-version").write_text("2.1\r\n")
    (tmp_path / "pts-results-quantifier").write_text("MAX\n")
    first, second = read_metrics(case_with(RATE, DELAY), "Rate: 1\nDelay: 2", 1, tmp_path)
    assert (first.scale, first.footnote, first.app_version) == ("MB/s", "Nodejs v20", "2.1")
    assert (second.scale, second.footnote) == ("ms", "")
    assert value_text([first, Metric(value=5)]) == "5"


@pytest.mark.parametrize(
    ("samples", "precision", "quantifier", "text"),
    [
        ([1, 2], None, "AVG", "1.5"),
        ([150, 100, 130], None, "AVG", "126.667"),
        ([0.00004] * 3, None, "AVG", "0.00004"),
        ([0.0000401, 0.0000404], None, "AVG", "0.00004025"),
        ([1e-7], None, "AVG", "0.0000001"),
        ([1.23456789], None, "AVG", "1.23456789"),
        ([100 / 3], None, "AVG", "33.33"),
        ([12.25], 1, "AVG", "12.3"),
        ([0.004], 2, "AVG", "0.004"),
        ([3.5, 1.25], None, "MIN", "1.25"),
        ([], None, "AVG", ""),
    ],
)
def test_value_over_trials(samples, precision, quantifier, text):
    metrics = [Metric(value=float(sample), precision=precision) for sample in samples]
    assert value_text(metrics, quantifier) == text


def test_the_trace_shows_each_line_that_was_tried(case_with, tmp_path):
    steps = []
    read_metrics(case_with(RATE), "Rate: 4\nRate: n/a\n", 1, tmp_path, steps.append)
    assert steps[-2:] == ["  'n/a' in 'Rate: n/a' is not a number", "  'Rate: 4' gives 4"]


def test_a_log_may_be_missing_or_badly_encoded(tmp_path, case_with):
    log, case = tmp_path / "log", case_with({"OutputTemplate": "Score: #_RESULT_#"})
    assert read_log(log, case) == ""
    log.write_bytes(b"\xef\xbb\xbfGr\xf6\xdfe\nScore: 5")
    assert read_log(log, case).endswith("e\nScore: 5")


@pytest.mark.parametrize("multi_match", ["", "AVERAGE"])
def test_only_the_end_of_a_huge_log_is_read(tmp_path, case_with, multi_match):
    log = tmp_path / "log"
    case = case_with({"OutputTemplate": "Score: #_RESULT_#", "MultiMatch": multi_match})
    with log.open("wb") as file:
        file.seek(8 * parsing.LARGEST_LOG)
        file.write(b"\nScore: 5")
    if multi_match:
        with pytest.raises(Failure, match="larger than the limit of 32 MB"):
            read_log(log, case)
    else:
        assert read_log(log, case) == "Score: 5"


def test_a_bad_field_is_named_with_its_line(case_with):
    case = case_with({"OutputTemplate": "x", "DivideResultBy": "1,000"})
    with pytest.raises(InputError, match=r"results-definition\.xml.*1: DivideResultBy"):
        expected_metrics(case)


def test_what_is_unsupported_is_named(case_with):
    blocks = "<ImageParser/><SystemMonitor><Sensor>sys.power</Sensor></SystemMonitor>"
    profile = case_with(xml=definition(blocks)).profile
    assert unsupported(profile) == ["the result sensor sys.power", "ImageParser"]
