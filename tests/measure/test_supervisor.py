import os
import signal
import subprocess
import sys

import pytest

from pts_py.harness.errors import Failure
from pts_py.harness.process.supervisor import Supervisor
from tests.measure.waiting import is_running, wait_until


@pytest.fixture
def shell(tmp_path):
    with Supervisor() as supervisor:
        yield lambda script, timeout=30, **options: supervisor.run(
            ["sh", "-c", script],
            cwd=tmp_path,
            env=os.environ,
            output=tmp_path / "out",
            timeout=timeout,
            **options,
        )


def test_output_and_status_are_reported(shell, tmp_path):
    assert shell("echo one; echo two >&2; exit 3").problem == "exited with status 3"
    assert shell("cat").problem == ""
    assert (tmp_path / "out").read_text() == "one\ntwo\n"


@pytest.mark.parametrize("script", ["kill -SEGV $$", "sh -c 'kill -SEGV $$'; exit $?"])
def test_a_signal_is_named(shell, script):
    assert "SIGSEGV" in shell(script).problem


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to a supervisor")
@pytest.mark.parametrize("ending", ["", "wait"])
def test_children_end_even_in_a_session_of_their_own(shell, tmp_path, ending):
    finished = shell(f"setsid sleep 100 & echo $! > pid; sleep 0.1; {ending}", timeout=1.5)
    assert finished.timed_out == bool(ending)
    assert not is_running(tmp_path / "pid")


def test_kept_children_live_until_the_next_sweep(shell, tmp_path):
    shell("sleep 100 & echo $! > pid", keep_children=True)
    assert is_running(tmp_path / "pid")
    shell("true")
    wait_until(lambda: not is_running(tmp_path / "pid"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to a supervisor")
def test_a_script_sees_the_end_of_a_server_that_it_stops(shell):
    shell("sleep 100 & echo $! > pid", keep_children=True)
    assert not shell("kill $(cat pid); while kill -0 $(cat pid); do sleep 0.01; done", 10).problem


def test_orphans_do_not_put_off_the_timeout(shell):
    assert shell("while :; do (true &); done", timeout=0.2).timed_out


def test_peak_memory_is_the_programs_own(shell):
    ballast = b"x" * 200_000_000
    assert shell("true").peak_memory_mb < 30 < len(ballast) / 1e6
    assert 100 < shell(f"{sys.executable} -c \"b'x' * (100 << 20)\"").peak_memory_mb < 140


def test_a_missing_program_is_a_failure(tmp_path):
    with Supervisor() as supervisor, pytest.raises(Failure, match="nothing could not be started"):
        supervisor.run(["./nothing"], cwd=tmp_path, env={}, output=tmp_path / "out", timeout=5)


def test_children_end_when_the_harness_is_killed(tmp_path):
    code = (
        "import os, pathlib; from pts_py.harness.process.supervisor import Supervisor\n"
        "with Supervisor() as s: s.run(['sh', '-c', 'sleep 100 & echo $! > p; mv p pid; wait'],"
        " cwd=pathlib.Path(), env=os.environ, output=pathlib.Path('out'), timeout=100)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}
    ) as harness:
        wait_until((tmp_path / "pid").exists)
        harness.send_signal(signal.SIGKILL)
    wait_until(lambda: not is_running(tmp_path / "pid"))
    wait_until(lambda: not list(tmp_path.glob("pts-py-*")))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to a supervisor")
def test_children_end_when_the_supervisor_is_killed(shell, tmp_path):
    with pytest.raises(OSError, match="was killed"):
        shell("setsid sleep 100 & echo $! > pid; echo $$ > own; kill -9 $PPID; exec sleep 100")
    assert not is_running(tmp_path / "pid") and not is_running(tmp_path / "own")
