"""Whatever is cut short, no finished trial is lost and none is run twice."""

import signal

import psutil
import pytest

from pts_py.reporting.results.sources import open_result
from tests.fleet.ssh_hosts import kill, wait_for

QUICK = ("--wait-idle=0", "--poll=1", "--name=r", "--trials=4")


class Gated:
    """A profile that scores 1, 2, 3 ... by the trials begun, and whose third waits for a gate."""

    def __init__(self, make_profile, folder):
        self._begun, self._gate = folder / "begun", folder / "gate"
        self.profile = make_profile(
            "gated",
            f"echo >> {self._begun}; n=$(wc -l < {self._begun})\n"
            f"while [ $n = 3 -a ! -e {self._gate} ]; do sleep 0.1; done; echo Score: $n",
        )

    def wait_for_third_trial(self):
        wait_for(lambda: self._begun.exists() and self._begun.read_text().count("\n") == 3)

    def open(self):
        self._gate.touch()


@pytest.fixture
def gated(make_profile, tmp_path):
    return Gated(make_profile, tmp_path)


def samples():
    return {entry.run: entry.samples for entry in open_result("r").file.results[0].entries}


def read_until(process, text):
    assert any(text in line for line in process.stderr), f"never said {text!r}"


def test_the_controller_is_killed(pts, hosts, controller, gated):
    _, inventory = hosts("a")
    process = controller("run", gated.profile, "-i", inventory, *QUICK)
    gated.wait_for_third_trial()
    victim = psutil.Process(process.pid)
    kill([victim, *victim.children(recursive=True)])

    assert "running, 2 trials" in pts("fleet", "status").stdout
    gated.open()
    pts("fleet", "collect")

    assert samples() == {"a": [1, 2, 3, 4]}


def test_a_controller_that_is_a_host_does_not_poll_during_trials(hosts, controller, gated):
    _, inventory = hosts("a")
    flags = (flag for flag in QUICK if flag != "--poll=1")
    process = controller("run", gated.profile, "-i", inventory, *flags)
    read_until(process, "This machine is measuring")
    gated.wait_for_third_trial()
    assert not psutil.Process(process.pid).children()
    gated.open()

    assert process.wait(60) == 0
    assert samples() == {"a": [1, 2, 3, 4]}


def test_the_connection_is_cut(hosts, controller, gated):
    servers, inventory = hosts("a")
    process = controller("run", gated.profile, "-i", inventory, *QUICK)
    gated.wait_for_third_trial()
    read_until(process, "a: running")
    servers["a"].stop()
    read_until(process, "a: unreachable")
    gated.open()
    wait_for(lambda: not servers["a"].run_processes())
    servers["a"].start()

    assert process.wait(60) == 0
    assert samples() == {"a": [1, 2, 3, 4]}


def test_a_killed_run_resumes_from_its_journal(hosts, controller, gated):
    servers, inventory = hosts("a")
    process = controller("run", gated.profile, "-i", inventory, *QUICK)
    gated.wait_for_third_trial()
    # All at once, as in a power cut.
    doomed = servers["a"].run_processes()
    for each in doomed[:3]:
        each.suspend()
    kill(doomed)

    assert process.wait(120) == 0
    assert samples() == {"a": [1, 2, 4, 5]}


def test_ctrl_c_leaves_the_run_going_until_it_is_stopped(pts, hosts, controller, gated):
    servers, inventory = hosts("a")
    process = controller("run", gated.profile, "-i", inventory, *QUICK)
    gated.wait_for_third_trial()
    process.send_signal(signal.SIGINT)
    assert "pts-py fleet collect r" in process.communicate(timeout=60)[1]
    assert process.returncode == 130 and servers["a"].run_processes()

    pts("fleet", "stop")
    assert samples() == {"a": [1, 2]} and not servers["a"].run_processes()

    pts("fleet", "retry")
    assert samples() == {"a": [1, 2, 4, 5]}


def test_bad_hosts_are_listed_and_retried_alone(pts, site, shared_home, make_profile, tmp_path):
    servers = {name: site.add(shared_home) for name in ("up", "down")}
    servers["stranger"] = site.add(shared_home, known=False)
    servers["down"].stop()
    inventory = site.inventory(servers)
    known_hosts = site.known_hosts.read_text()
    profile = make_profile("plain", "echo Score: 5")

    done = pts("fleet", "run", profile, "-i", inventory, *QUICK, status=1)

    lines = {line.split()[0]: line for line in done.stdout.splitlines() if line}
    assert "Connection refused" in lines["down"]
    assert "Host key verification failed" in lines["stranger"]
    assert site.known_hosts.read_text() == known_hosts
    assert samples() == {"up": [5] * 4}
    assert "down (unreachable), stranger (unreachable)" in open_result("r").file.notes

    servers["down"].start()
    pts("fleet", "retry", "r", "--limit=down")

    file = open_result("r").file
    assert samples() == {"up": [5] * 4, "down": [5] * 4}
    assert file.runs[0].extras.fleet == file.runs[1].extras.fleet
    assert file.notes == "Hosts that did not finish: stranger (unreachable)"

    # A new run of the last host alone completes the same fleet.
    inventory = site.inventory({"stranger": servers["up"]})
    pts("fleet", "run", profile, "-i", inventory, *QUICK)

    file = open_result("r").file
    assert list(samples()) == ["up", "down", "stranger"] and not file.notes
    assert len({run.extras.fleet for run in file.runs}) == 1


def test_a_failing_test_is_listed_with_its_cause(pts, hosts, make_profile):
    _, inventory = hosts("a")
    done = pts("fleet", "run", make_profile("bad", "exit 7"), "-i", inventory, *QUICK, status=1)
    assert "failed" in done.stdout and "status 7" in done.stdout
    assert open_result("r").file.results[0].entries[0].failed


def test_a_host_without_python_is_named(pts, hosts, make_profile):
    _, inventory = hosts("a", ansible_python_interpreter="/no/such/python")
    done = pts("fleet", "run", make_profile("p", "true"), "-i", inventory, *QUICK, status=1)
    assert "no Python 3.11" in done.stdout
