"""Whatever cuts a run short, at most the trial in flight is lost."""

import os
import resource
import shutil
import signal
import sys
import time

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.harness.measure.record import journal
from tests.measure.waiting import is_running, wait_until

ARGUMENTS = ("--all", "--trials", 3, "--name", "r", "--id", "x")


@pytest.fixture
def stuck(start, make_profile, count, tmp_path):
    """A run of five cases whose eighth trial hangs, once."""
    hang = f"sleep 99 & echo $! > {tmp_path}/p; mv {tmp_path}/p {tmp_path}/pid; wait"
    script = count + f"if [ $(wc -l < {tmp_path}/calls) = 8 ]; then {hang}; fi; echo Score: 5"
    process = start("benchmark", make_profile("t", script, modes="abcde"), *ARGUMENTS)
    wait_until((tmp_path / "pid").exists)
    return process


def cut(process, number):
    os.killpg(process.pid, number)
    return process.communicate()[1]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_cut_run_resumes_where_it_stopped(stuck, pts, entries, tmp_path, home, number):
    assert "pts-py finish-run r" in cut(stuck, number)
    wait_until(lambda: not is_running(tmp_path / "pid"))
    (path,) = home.glob("test-results/r/journal/*")
    assert sum(isinstance(event, journal.Trial) for event in journal.read_journal(path)[0]) == 7
    if number != signal.SIGKILL:
        assert stuck.returncode == 130
        assert sum(len(entry.samples) for entry in entries().values()) == 7
        assert {entry.extras.stop for entry in entries().values()} == {"interrupted"}
    pts("finish-run", "r")
    assert len((tmp_path / "calls").read_text().split()) == 5 * 3 + 1
    assert [(e.samples, e.extras.stop) for e in entries().values()] == [([5] * 3, "fixed")] * 5
    assert "no unfinished run" in pts("finish-run", "r").stderr


def test_a_damaged_journal_loses_only_its_damaged_lines(stuck, pts, entries, home):
    cut(stuck, signal.SIGKILL)
    (path,) = home.glob("test-results/r/journal/*")
    strays = b'\n\xff\x00\n{"type":"skipped","job":99,"reason":"x"}\n{"type":"trial","jo'
    path.write_bytes(path.read_bytes() + strays)
    assert "damaged" in pts("finish-run", "r").stderr
    assert [len(entry.samples) for entry in entries().values()] == [3] * 5


def test_a_renamed_run_and_result_are_still_found(stuck, pts, entries):
    cut(stuck, signal.SIGINT)
    pts("rename-identifier-in-result-file", "r", "x", "y")
    pts("rename-result-file", "r", "s")
    pts("finish-run", "s")
    assert [(run, len(e.samples)) for (_, run), e in entries("s").items()] == [("y", 3)] * 5


def test_a_journal_from_elsewhere_is_not_trusted_and_holds_up_no_other(stuck, pts, home, entries):
    cut(stuck, signal.SIGINT)
    (path,) = home.glob("test-results/r/journal/*")
    os.utime(shutil.copy(path, path.with_stem("foreign")), (0, 0))
    assert "not written in this data folder" in pts("finish-run", "r", status=2).stderr
    assert [len(entry.samples) for entry in entries().values()] == [3] * 5


def test_what_stops_a_resume_costs_no_trial(stuck, pts, entries, home, tmp_path):
    cut(stuck, signal.SIGINT)
    (plan,) = home.glob("plans/*")
    saved = plan.read_text()
    plan.write_text(saved[:-20])
    assert "damaged" in pts("finish-run", "r", status=2).stderr
    plan.write_text(saved.replace("CPUs allowed: ", "CPUs allowed: 1"))
    assert "The run began on" in pts("finish-run", "r", status=2).stderr
    plan.write_text(saved)
    script = tmp_path / "profiles/t/install.sh"
    script.write_text(script.read_text().replace("Score: 5", "Score: 10"))
    assert "have changed since" in pts("finish-run", "r", status=2).stderr
    assert sum(len(entry.samples) for entry in entries().values()) == 7


@pytest.fixture
def cut_short(start, make_profile, count, tmp_path):
    """Interrupt the third trial of a run of this script."""

    def run(script, *arguments, change=lambda profile: None):
        hang = f"[ $n = 3 ] && {{ touch {tmp_path}/third; sleep 99; }}\n"
        profile = make_profile("t", count + hang + script, modes="a")
        change(profile)
        process = start("benchmark", profile, "--name", "r", "--id", "x", *arguments)
        wait_until((tmp_path / "third").exists)
        cut(process, signal.SIGINT)

    return run


def test_a_resumed_run_has_the_variables_it_began_with(cut_short, pts, entries, monkeypatch):
    with monkeypatch.context() as shell:
        shell.setenv("OMP_NUM_THREADS", "7")
        cut_short("echo Score: $OMP_NUM_THREADS$MALLOC_ARENA_MAX", "--trials", 3)
    assert "OMP_NUM_THREADS" in pts("finish-run", "r", env={"MALLOC_ARENA_MAX": "1"}).stderr
    assert entries()["Mode: a", "x"].samples == [7, 7, 7]


def test_a_users_file_must_not_change_within_a_run(cut_short, pts, tmp_path):
    def accept_files(profile):
        path = profile / "test-definition.xml"
        path.write_text(path.read_text().replace("<Menu>", "<Accepts>file</Accepts><Menu>"))

    (tmp_path / "my model.bin").write_text("one")
    cut_short("echo Score: 1", "--option", "mode=my model.bin", change=accept_files)
    (tmp_path / "my model.bin").write_text("two")
    assert "has changed" in pts("finish-run", "r", status=2).stderr
    (tmp_path / "my model.bin").write_text("one")
    pts("finish-run", "r")


@pytest.mark.parametrize("stuck_in", ["pre", "script", "post"])
def test_the_post_script_cleans_up_whatever_is_interrupted(start, make_profile, tmp_path, stuck_in):
    pid = tmp_path / "pid"
    steps = {"pre": "", "script": "echo Score: 1", "post": f"kill -0 $(cat {pid}) || touch ~/clean"}
    hang = f"[ -e {pid} ] || {{ echo $$ > {pid}.new; mv {pid}.new {pid}; sleep 99; }}\n"
    steps[stuck_in] = hang + steps[stuck_in]
    process = start("benchmark", make_profile("t", **steps), *ARGUMENTS)
    wait_until(pid.exists)
    assert "Interrupted" in cut(process, signal.SIGINT)
    assert process.returncode == 130
    assert list(tmp_path.glob("data/installed-tests/*/*/clean"))


def test_repeated_signals_and_a_closed_pipe_still_leave_the_page(stuck, entries, home):
    stuck.stderr.close()
    for _ in range(5):
        stuck.send_signal(signal.SIGHUP)
        time.sleep(0.002)
    assert stuck.wait() == 130
    assert sum(len(entry.samples) for entry in entries().values()) == 7
    assert (home / "test-results/r/index.html").is_file()


def test_finish_run_retries_only_what_failed(pts, make_profile, count, entries, tmp_path):
    script = count + f'[ "$1" = a ] || [ -e {tmp_path}/mended ] || exit 1; echo Score: $n'
    pts("benchmark", make_profile("t", script, modes="ab"), *ARGUMENTS, status=1)
    (tmp_path / "mended").touch()
    pts("finish-run", "r")
    assert [entry.samples for entry in entries().values()] == [[1, 2, 3], [4, 5, 6]]


def test_a_journal_that_cannot_grow_stops_the_run_resumably(
    start, pts, make_profile, count, entries, tmp_path
):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    profile = make_profile("t", count + "echo Score: 5")
    process = start("benchmark", profile, "--trials", 90, "--name", "r", preexec_fn=limit)
    errors = process.communicate()[1]
    assert process.returncode == 1 and "Resume it with: pts-py finish-run r" in errors
    pts("finish-run", "r")
    assert [len(entry.samples) for entry in entries().values()] == [90]
    assert len((tmp_path / "calls").read_text().splitlines()) <= 91


def test_two_commands_take_turns_and_both_keep_their_run(start, make_profile, entries, tmp_path):
    gate = f"touch {tmp_path}/begun; until [ -e {tmp_path}/go ]; do sleep 0.05; done; echo Score: 1"
    first = start("benchmark", make_profile("one", gate), *ARGUMENTS)
    wait_until((tmp_path / "begun").exists)
    second = start("benchmark", make_profile("two", "echo Score: 2"), *ARGUMENTS)
    assert any("Waiting" in line for line in second.stderr)
    (tmp_path / "go").touch()
    assert (first.wait(), second.wait()) == (0, 0)
    assert {run: entry.value for (_, run), entry in entries().items()} == {"x": 1, "x #2": 2}


def test_an_unreadable_result_is_never_overwritten(pts, make_profile, home):
    saved = home / "test-results/r/composite.xml"
    saved.parent.mkdir(parents=True)
    saved.write_text("<PhoronixTestSuite><Result>")
    pts("benchmark", make_profile("t", "echo Score: 1"), *ARGUMENTS, status=2)
    assert saved.read_text() == "<PhoronixTestSuite><Result>"


@given(st.lists(st.binary(max_size=30) | st.integers(0, 60), max_size=6))
def test_noise_in_a_journal_spoils_no_other_line(tmp_path_factory, noises):
    path = tmp_path_factory.mktemp("journal") / "run.jsonl"
    trials = [journal.Trial(0, number, 1.5, error="x" * 60) for number in range(len(noises) + 1)]
    journal.append(path, trials[0])
    for noise, trial in zip(noises, trials[1:], strict=True):
        torn = noise if isinstance(noise, bytes) else msgspec.json.encode(trial)[:noise]
        path.write_bytes(path.read_bytes() + b"\n" + torn)
        journal.append(path, trial)
    assert journal.read_journal(path)[0] == trials


def test_removing_a_result_removes_its_private_plan(pts, make_profile, home):
    pts("benchmark", make_profile("t", "exit 1"), *ARGUMENTS, status=1)
    assert len(list(home.glob("plans/*"))) == 1
    pts("remove-result", "r")
    assert not list(home.glob("plans/*"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_data_folder_need_not_be_named_in_utf8(start, make_profile, tmp_path, monkeypatch):
    folder = tmp_path / os.fsdecode(b"donn\xe9es")
    monkeypatch.setenv("PTS_PY_HOME", str(folder))
    process = start("benchmark", make_profile("t", "echo Score: 1"), *ARGUMENTS, errors="replace")
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    assert (folder / "test-results/r/index.html").is_file()


def test_a_script_that_a_command_names_must_not_change_within_a_run(pts, start, tmp_path, entries):
    script = tmp_path / "my job.sh"
    script.write_text("echo >> calls; [ $(wc -l < calls) = 2 ] && sleep 99; echo Score: 1")
    figure = ("--template", "Score: #_RESULT_#", "--unit", "Points", "--better", "higher")
    pts("new-profile", "job", "--command", "sh 'my job.sh'; wc calls", *figure)
    process = start("benchmark", "./job", *ARGUMENTS)
    wait_until(lambda: (tmp_path / "calls").exists() and len((tmp_path / "calls").read_text()) == 2)
    cut(process, signal.SIGINT)
    original = script.read_text()
    script.write_text("echo Score: 2")
    assert "my job.sh has changed" in pts("finish-run", "r", status=2).stderr
    script.write_text(original)
    pts("finish-run", "r")
    assert entries()["", "x"].samples == [1, 1, 1]
