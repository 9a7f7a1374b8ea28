"""Python workloads: what they report, and how they take turns."""

import itertools
import os
import signal
import sys

import pytest

from pts_py.harness.measure.execute import slices
from pts_py.harness.measure.execute.launcher import Launcher
from pts_py.harness.measure.record.journal import Slice
from pts_py.reporting.results.sources import open_result
from tests.measure.waiting import is_running, wait_until

PAIR = ("--variant=a", "--variant=b:env=B=1")
LOGGING = """
import os, time
LOG = open("calls", "ab", buffering=0)
def step():
    time.sleep(0.002)
    LOG.write(b"b" if os.environ.get("B") else b"a")
"""


@pytest.fixture
def function(pts, tmp_path):
    """Make a profile of `step` in this code, and give the arguments that benchmark it."""

    def make(code, trials=2, seconds=0.2):
        (tmp_path / "work.py").write_text(code)
        pts("new-profile", "fn", "--function", "work.py:step")
        flags = ("--trials", trials, "--trial-seconds", seconds, "--python", sys.executable)
        return ("benchmark", "./fn", "--name", "r", *flags)

    return make


def turns(tmp_path):
    return len(list(itertools.groupby((tmp_path / "calls").read_text())))


def test_variants_take_turns_and_each_trial_is_one_process(pts, function, entries, tmp_path):
    pts(*function(LOGGING), *PAIR)
    # Whole trials would give four at most.
    assert turns(tmp_path) > 4
    for entry in entries().values():
        assert entry.extras.sliced and len(entry.samples) == 2
        assert 2 < entry.extras.distributions["latency"].quantiles[0] < 4
        assert "Waiting for a CPU (%)" in entry.extras.conditions


def test_a_waiting_worker_is_held_stopped(pts, function, tmp_path):
    code = """
import os, pathlib, time
pathlib.Path("b.pid" if os.environ.get("B") else "a.pid").write_text(str(os.getpid()))
OTHER = pathlib.Path("a.pid" if os.environ.get("B") else "b.pid")
def step():
    time.sleep(0.002)
    if OTHER.exists():
        with open("states", "a") as log:
            log.write(os.popen(f"ps -o stat= -p {OTHER.read_text()}").read().strip()[:1])
"""
    pts(*function(code, trials=1), *PAIR)
    # A busy machine can take a moment to deliver the signal.
    states = (tmp_path / "states").read_text()
    assert states.count("T") > len(states) / 2


def test_sensors_and_sustained_load_get_whole_trials(pts, function, entries, tmp_path):
    pts(*function(LOGGING), *PAIR, "--monitor", "memory.usage")
    assert turns(tmp_path) <= 4
    assert not any(entry.extras.sliced for entry in entries().values())


@pytest.mark.parametrize("mode", ["fcntl.LOCK_NB", "0"])
def test_workers_that_exclude_each_other_run_whole(pts, function, entries, mode):
    lock = f"import fcntl\nHELD = open('lock', 'w')\nfcntl.flock(HELD, fcntl.LOCK_EX | {mode})"
    pts(*function(lock + LOGGING), *PAIR)
    assert [(len(e.samples), e.extras.sliced) for e in entries().values()] == [(2, False)] * 2


def test_a_worker_is_not_started_beside_others_without_room():
    launcher = Launcher.__new__(Launcher)
    launcher.peak_memory_mb = 10**9
    assert slices.fits_in_memory(launcher, []) and not slices.fits_in_memory(launcher, [None])


def test_one_that_dies_in_its_turn_spares_the_others(pts, function, entries):
    code = f"{LOGGING}\n    if os.environ.get('B') and os.path.exists('go'): os._exit(9)\n"
    code += "    if b'aba' in bytes(k for k, _ in groupby(open('calls', 'rb').read())):\n"
    code += "        open('go', 'w')\nfrom itertools import groupby"
    pts(*function(code, seconds=0.6), *PAIR, "--variant=c", status=1)
    assert [len(entry.samples) for entry in entries().values()] == [2, 0, 2]


def test_ctrl_c_ends_the_stopped_workers_too(start, function, tmp_path):
    code = "import os\nopen(f\"{os.environ.get('B')}.pid\", 'w').write(str(os.getpid()))"
    process = start(*function(code + LOGGING, seconds=5), *PAIR)
    wait_until(lambda: (tmp_path / "calls").exists() and turns(tmp_path) > 3)
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == 130
    assert [is_running(path) for path in tmp_path.glob("*.pid")] == [False, False]


def test_an_edited_function_is_not_averaged_with_the_old(
    start, pts, function, entries, tmp_path, home
):
    process = start(*function(LOGGING, trials=50, seconds=0.05), "--id", "x")
    wait_until(lambda: list(home.glob("test-results/r/test-logs/*/*")))
    os.killpg(process.pid, signal.SIGINT)
    process.wait()
    before = entries()["", "x"].samples
    (tmp_path / "work.py").write_text(LOGGING.replace("0.002", "0.02"))
    assert "module work has been edited" in pts("finish-run", "r", status=2).stderr
    assert entries()["", "x"].samples == before


def test_a_variant_may_have_a_python_path_of_its_own(pts, function, entries, tmp_path):
    (tmp_path / "build").mkdir()
    (tmp_path / "build/mine.py").write_text("")
    arguments = function(f"import mine\n{LOGGING}", trials=1, seconds=0.02)[:-2]
    pts(*arguments, f"--variant=a:env=PYTHONPATH={tmp_path}/build")
    assert entries()["", "a"].value > 2


def test_a_profile_declares_its_metrics_and_limits_in_its_own_folder(pts, tmp_path):
    folder = tmp_path / "own"
    folder.mkdir()
    (folder / "test-definition.xml").write_text(
        "<PhoronixTestSuite><TestInformation><Title>Own</Title><Executable>own.py</Executable>"
        "<ResultScale>Tokens Per Second</ResultScale><Proportion>HIB</Proportion></TestInformation>"
        "<TestProfile><Version>1.0.0</Version></TestProfile>"
        "<TestSettings><Trials><Least>3</Least></Trials></TestSettings></PhoronixTestSuite>"
    )
    (folder / "results-definition.xml").write_text(
        "<PhoronixTestSuite><Metric><Name>rate</Name></Metric><Metric><Name>gap</Name>"
        "<Role>info</Role><ResultScale>ms</ResultScale><ResultProportion>LIB</ResultProportion>"
        "</Metric></PhoronixTestSuite>"
    )
    (folder / "own.py").write_text(
        "import os\nfrom pts_py.profiles.common.workload import run_workload\n"
        "def main(report):\n    report.result('rate', 1 / 3e7)\n"
        "    report.result('gap', 1 + os.getpid() % 7)\n"
        "    report.distribution('gap', range(1, 102))\nrun_workload(main)"
    )
    pts("validate-test-profile", folder)
    pts("benchmark", folder, "--name", "r", "--python", sys.executable)
    rate, gap = open_result("r").file.results
    assert rate.entries[0].samples == [1 / 3e7] * 3
    assert rate.entries[0].extras.distributions["gap"].p90 == 91
    assert (gap.entries[0].extras.role, gap.parent) == ("info", rate.key)


def test_only_cycles_that_another_process_hit_are_left_out():
    steady = [Slice(0.04, 10, 0, 0.08)] * 12
    changed = {
        2: Slice(0.06, 10, 0.03, 0.09),  # another process took a CPU
        5: Slice(0.08, 10, 0, 0.16),  # a slow call
        7: Slice(0.08, 10, 0, 0.08),  # a call that slept
        9: Slice(0.08, 10, 0.08, 0.16),  # its own threads were too many
    }
    mixed = [changed.get(cycle, usual) for cycle, usual in enumerate(steady)]
    assert slices.hit_cycles([steady, mixed]) == [2]
    assert slices.hit_cycles([mixed, mixed]) == []


def test_one_that_hangs_times_out_alone(pts, function, entries):
    code = f"{LOGGING}\n    if os.environ.get('B'): time.sleep(99)"
    pts(*function(code, seconds=0.05), *PAIR, "--variant=c", "--timeout", 3, status=1)
    assert [len(entry.samples) for entry in entries().values()] == [2, 0, 2]
    assert "timed out after 3" in entries()["", "b"].data["error"]
