"""`pts-py benchmark` on small shell profiles."""

import time
from pathlib import Path

import pytest

from pts_py.reporting.results.sources import open_result
from tests.measure.waiting import is_running


def test_a_run_is_planned_measured_saved_and_shown(pts, make_profile, count, entries, home):
    profile = make_profile("t", count + "echo Score: 10$n", modes=["a", "b"])
    done = pts("benchmark", profile, "--all", "--trials", 3, "--name", "My Result", "--id", "box")
    assert done.stderr.startswith("Plan: 2 cases")
    entry = entries("my-result")["Mode: b", "box"]
    assert (entry.value, entry.samples, entry.extras.stop) == (102, [101, 102, 103], "fixed")
    page = home / "test-results/my-result/index.html"
    assert str(page) in done.stdout
    assert "SE +/- 0.58, N = 3" in page.read_text()
    run = open_result("my-result").file.runs[0]
    assert run.hardware["Processor"] and not run.user
    assert [len(readings) for readings in run.extras.probe.kernels.values()] == [3, 3]


def test_rounds_are_shuffled_and_hold_each_case_once(pts, make_profile, count, tmp_path):
    modes = list("abcde")
    pts(
        "benchmark", make_profile("t", count + "echo Score: 1", modes=modes), "--all", "--trials", 6
    )
    calls = (tmp_path / "calls").read_text().split()
    rounds = [calls[start : start + 5] for start in range(0, 30, 5)]
    assert all(sorted(order) == modes for order in rounds)
    assert len(set(map(tuple, rounds))) > 1


def test_each_case_stops_for_its_own_reason(pts, make_profile, count, entries):
    script = count + '[ "$1" = steady ] && echo Score: 0.00004 || echo Score: $((100 + n % 2 * 50))'
    profile = make_profile("t", script, modes=["steady", "noisy"])
    pts("benchmark", profile, "--all", "--name", "r", "--id", "x")
    steady, noisy = entries()["Mode: steady", "x"], entries()["Mode: noisy", "x"]
    assert (steady.value, steady.samples, steady.extras.stop) == (0.00004, [0.00004] * 3, "stable")
    assert (noisy.value, len(noisy.samples), noisy.extras.stop) == (125, 30, "trial-limit")


def test_a_second_run_is_a_second_bar_even_under_the_same_name(pts, make_profile, count, entries):
    arguments = ("benchmark", make_profile("t", count + "echo Score: $n"), "--name", "r")
    pts(*arguments, "--trials", 1, "--id", "x")
    assert "'x #2'" in pts(*arguments, "--trials", 1, "--id", "x").stderr
    assert {run: entry.value for (_, run), entry in entries().items()} == {"x": 1, "x #2": 2}
    assert len(open_result("r").file.results) == 1


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo Score: 5; kill -SEGV $$", "SIGSEGV"),
        ("echo Score: 5; echo out of cheese >&2; exit 1", "out of cheese"),
        ("echo Score: 5; echo 1 > ~/test-exit-status", "test-exit-status"),
        ("true", "empty"),
        ("echo Score: -5", "-5"),
    ],
)
def test_a_failure_names_its_cause_and_spares_the_rest(pts, make_profile, entries, script, cause):
    tests = make_profile("bad", script, modes=["m"]), make_profile("good", "echo Score: 7")
    done = pts("benchmark", *tests, "--name", "r", "--id", "x", status=1)
    assert cause in done.stderr
    assert "x - Run 3" in Path(done.stderr.split("Log: ")[1].splitlines()[0]).read_text()
    bad = entries()["Mode: m", "x"]
    assert bad.failed and cause in bad.data["error"] and len(bad.extras.failures) == 3
    assert entries()["", "x"].value == 7


def test_a_hang_ends_with_its_children(pts, make_profile, entries, tmp_path):
    script = f'echo Score: 5; [ "$1" = ok ] || {{ sleep 99 & echo $! > {tmp_path}/pid; wait; }}'
    profile = make_profile("t", script, modes=["hang", "ok"])
    done = pts("benchmark", profile, "--all", "--timeout", 2, "--name", "r", "--id", "x", status=1)
    assert "timed out after 2" in done.stderr
    assert not is_running(tmp_path / "pid")
    assert len(entries()["Mode: hang", "x"].extras.failures) == 1
    assert entries()["Mode: ok", "x"].value == 5


def test_a_child_left_behind_is_ended_and_not_timed(pts, make_profile, entries, tmp_path):
    profile = make_profile("t", f"sleep 400 & echo $! > {tmp_path}/pid; echo Score: 5")
    pts("benchmark", profile, "--trials", 1, "--name", "r", "--id", "x")
    assert not is_running(tmp_path / "pid")
    assert entries()["", "x"].value == 5


def test_a_failed_install_spares_the_rest(pts, make_profile, entries):
    bad = make_profile("bad", "", modes=["m"], install="echo no compiler; exit 2")
    good = make_profile("good", "echo Score: 7")
    done = pts("benchmark", bad, good, "--name", "r", "--id", "x", status=1)
    assert "no compiler" in done.stderr and "install.log" in done.stderr
    assert entries()["Mode: m", "x"].failed and entries()["", "x"].value == 7


def test_one_failed_trial_is_counted_and_never_averaged(pts, make_profile, count, entries):
    profile = make_profile("t", count + "[ $n = 4 ] && { echo Score: 99; exit 1; }; echo Score: 1")
    done = pts("benchmark", profile, "--trials", 10, "--name", "r", "--id", "x", status=1)
    entry = entries()["", "x"]
    assert (entry.value, entry.samples, len(entry.extras.failures)) == (1, [1] * 9, 1)
    assert "failed" in done.stdout


def test_a_figure_that_some_trials_lack_keeps_its_place_and_says_so(pts, make_profile, count):
    profile = make_profile("t", count + "[ $n = 1 ] || echo Score: 7; echo Time: 2")
    definition = profile / "results-definition.xml"
    second = "<OutputTemplate>Time: #_RESULT_#</OutputTemplate><ResultScale>ms</ResultScale>"
    end = "</PhoronixTestSuite>"
    definition.write_text(
        definition.read_text().replace(end, f"<ResultsParser>{second}</ResultsParser>{end}")
    )
    assert "Only 2 of 3 trials" in pts("benchmark", profile, "--trials", 3, "--name", "r").stdout
    results = open_result("r").file.results
    found = [(result.scale, result.entries[0].extras.rounds) for result in results]
    assert found == [("Points", [1, 2]), ("ms", [0, 1, 2])]


def test_an_earlier_trials_log_is_never_read_again(pts, make_profile, count, entries):
    script = f"#!/bin/sh\n{count}[ $n = 1 ] && echo Score: 5 > $LOG_FILE; exit 0"
    profile = make_profile("t", "", install=f"cat > t <<'E'\n{script}\nE\n")
    pts("benchmark", profile, "--trials", 2, "--name", "r", "--id", "x", status=1)
    assert entries()["", "x"].samples == [5]


def test_scripts_keep_a_cases_trials_together(pts, make_profile, count, tmp_path):
    calls = tmp_path / "calls"
    steps = {step: f"echo {step} >> {calls}" for step in ("interim", "post")}
    # The server that the pre script starts must live through the trials, and no longer.
    pre = f"echo pre >> {calls}; sleep 99 & echo $! > {tmp_path}/pid"
    script = count + f"kill -0 $(cat {tmp_path}/pid) && echo Score: 1"
    pts(
        "benchmark",
        make_profile("t", script, modes=["a", "b"], pre=pre, **steps),
        "--all",
        "--trials",
        2,
    )
    assert calls.read_text().split() == [
        "pre",
        "a",
        "interim",
        "a",
        "post",
        "pre",
        "b",
        "interim",
        "b",
        "post",
    ]
    assert not is_running(tmp_path / "pid")


@pytest.mark.parametrize("step", ["pre", "post"])
def test_a_scripts_status_file_voids_the_case(pts, make_profile, entries, step):
    profile = make_profile("t", "echo Score: 1", **{step: f"echo 1 > ~/{step}-test-exit-status"})
    pts("benchmark", profile, "--name", "r", "--id", "x", status=1)
    assert entries()["", "x"].failed and step in entries()["", "x"].data["error"]


def test_a_skip_is_stated_and_is_no_error(pts, make_profile):
    profile = make_profile("t", """echo '{"skip": "no bf16 here"}' > "$PTS_PY_DETAILS" """)
    assert "no bf16 here" in pts("benchmark", profile, "--name", "r").stdout
    file = open_result("r").file
    assert not file.results
    assert [skip.reason for skip in file.runs[0].extras.skipped] == ["no bf16 here"]


def test_a_budget_goes_to_the_widest_interval(pts, make_profile, count, entries):
    script = count + '[ "$1" = steady ] && echo Score: 9 || echo Score: $((1 + n % 2 * 500))'
    profile = make_profile("t", script, modes=["steady", "noisy"])
    pts("benchmark", profile, "--all", "--budget", 0.08, "--name", "r", "--id", "x")
    steady, noisy = entries()["Mode: steady", "x"], entries()["Mode: noisy", "x"]
    # The steady case may also get the last moments, which are too short for the other.
    assert steady.extras.stop == "stable"
    assert len(noisy.samples) > len(steady.samples) >= 3 and noisy.extras.stop == "time-limit"


def test_a_budget_ends_within_a_round(pts, make_profile, entries, tmp_path):
    # The first trial of the second round uses the whole budget up.
    calls = tmp_path / "calls"
    script = f"echo >> {calls}; [ $(wc -l < {calls}) = 4 ] && sleep 1.2; echo Score: 1"
    profile = make_profile("t", script, modes="abc")
    pts("benchmark", profile, "--all", "--budget", 0.02, "--name", "r")
    assert len(calls.read_text()) in (3, 4)
    assert {entry.extras.stop for entry in entries().values()} == {"time-limit"}


def test_spread_waits_between_rounds(pts, make_profile, entries):
    profile = make_profile("t", "echo Score: $(date +%s)")
    started = time.time()
    pts("benchmark", profile, "--trials", 3, "--spread", 0.05, "--name", "r", "--id", "x")
    _, second, last = entries()["", "x"].samples
    assert second >= int(started + 1.5) and last >= int(started + 3)


def test_sensor_series_span_the_run_and_absent_ones_are_named_first(pts, make_profile):
    profile = make_profile("t", "sleep 0.05; echo Score: 1", modes=["a", "b"])
    arguments = ("benchmark", profile, "--all", "--trials", 4, "--name", "r")
    done = pts(*arguments, env={"MONITOR": "memory.usage,hdd.temp"})
    assert done.stderr.index("hdd.temp") < done.stderr.index("Round 1")
    results = open_result("r").file.results
    points = {r.description: len(r.entries[0].series) for r in results if r.kind == "series"}
    each = [points.pop(f"Mode: {mode} - Memory Usage Monitor") for mode in "ab"]
    assert min(each) >= 4 and points == {"Memory Usage Monitor": sum(each)}


def test_pts_variables_and_forms_drive_a_run(pts, make_profile, count, entries):
    profile = make_profile("t", count + "echo Score: $n", modes=["a", "b"])
    variables = {
        "TEST_RESULTS_NAME": "r",
        "TEST_RESULTS_IDENTIFIER": "x",
        "TEST_RESULTS_DESCRIPTION": "nightly",
        "FORCE_TIMES_TO_RUN": "2",
        "IGNORE_RUNS": "1",
        "COST_PERF_PER_DOLLAR": "12.5",
    }
    pts("batch-benchmark", profile, env=variables)
    assert [entry.samples for entry in entries().values()] == [[2, 3], [2, 3]]
    file = open_result("r").file
    assert (file.description, file.runs[0].name, file.runs[0].price) == ("nightly", "x", 12.5)


def test_a_flag_wins_over_a_variable(pts, make_profile, entries):
    arguments = ("benchmark", make_profile("t", "echo Score: 1"), "--name", "r")
    pts(*arguments, "--max-trials", 2, env={"FORCE_TIMES_TO_RUN": "9"})
    pts(*arguments, "--trials", 2, env={"TOTAL_LOOP_TIME": "0.00001"})
    assert [len(entry.samples) for entry in entries().values()] == [2, 2]


def test_a_result_is_repeated_into_itself(pts, make_profile, entries):
    profile = make_profile("t", "echo Score: 1", modes=["a", "b"])
    pts("benchmark", profile, "--option", "mode=b", "--name", "r", "--id", "x")
    pts("benchmark", "r", "--id", "y")
    assert list(entries()) == [("Mode: b", "x"), ("Mode: b", "y")]


def test_run_installs_nothing_and_dry_run_saves_nothing(pts, make_profile, home):
    profile = make_profile("t", "echo Score: 41")
    assert "not installed" in pts("run", profile, "--name", "r", status=2).stderr
    pts("install", profile)
    done = pts("dry-run", profile)
    assert "41" in done.stdout and "finish-run" not in done.stderr
    assert not list(home.glob("test-results/*"))


def test_debug_run_shows_the_log_and_the_parsers_steps(pts, make_profile, home):
    profile = make_profile("t", "echo Score: 12; echo Score: none")
    shown = pts("debug-run", profile).stdout
    assert "Score: none" in shown and "The parser:" in shown and "Result: 12.0 Points" in shown
    assert not list(home.glob("test-results/*"))


@pytest.mark.parametrize(
    "flags",
    [
        ("--trials", "0"),
        ("--timeout", "nan"),
        ("--tolerance", "2,5"),
        ("--trials", "3", "--budget", "1"),
        ("--python", "/no/such/python"),
        ("--monitor", "cpu.usgae"),
    ],
)
def test_a_bad_flag_is_refused_before_anything_is_saved(pts, make_profile, home, flags):
    done = pts("benchmark", make_profile("t", "echo Score: 1"), *flags, status=2)
    assert flags[1] in done.stderr or flags[0] in done.stderr
    assert not list(home.glob("test-results/*"))


def test_a_case_that_keeps_failing_is_not_said_to_have_reached_a_limit(
    pts, make_profile, count, entries
):
    profile = make_profile("t", count + "[ $n = 1 ] && echo Score: 1")
    pts("benchmark", profile, "--name", "r", "--id", "x", status=1)
    assert entries()["", "x"].extras.stop == "failures"


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("test-definition.xml", "HIB", "LIB", "opposite direction"),
        ("install.sh", "Score: 100", "Score: 50", "other scripts"),
    ],
)
def test_a_graph_holds_one_program(pts, make_profile, entries, file, old, new, cause):
    profile = make_profile("t", "echo Score: 100")
    pts("benchmark", profile, "--name", "r", "--id", "x")
    (profile / file).write_text((profile / file).read_text().replace(old, new))
    assert cause in pts("benchmark", profile, "--name", "r", status=2).stderr
    assert list(entries()) == [("", "x")]


def test_the_log_is_found_when_the_program_names_its_own_version(pts, make_profile, count, home):
    script = count + "[ $n = 1 ] && exit 1; echo 7.1 > ~/pts-test-version; echo Score: 1"
    pts("benchmark", make_profile("t", script), "--name", "r", "--id", "x", status=1)
    (result,) = open_result("r").file.results
    (log,) = home.glob("test-results/r/test-logs/*/*")
    assert (result.app_version, log.parent.name) == ("7.1", result.key)
    assert "Run 1" in log.read_text()


def test_stalled_trials_are_named_with_what_they_cost(pts, make_profile, count):
    profile = make_profile("t", count + "[ $n = 3 ] && echo Score: 40 || echo Score: 100")
    shown = " ".join(pts("benchmark", profile, "--trials", 6).stdout.split())
    assert "1 of 6 trials stalled. That makes the figure 10% worse." in shown
