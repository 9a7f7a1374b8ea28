"""Fleet runs that go well, against real SSH servers."""

import getpass
import re
import shlex
import subprocess
import sys

from pts_py.harness.system.cpu import allowed_cpus
from pts_py.reporting.results.sources import open_result
from tests.fleet.ssh_hosts import wait_for

# Other tests keep the machine busy, and these are about the fleet.
NOW = ("--wait-idle", "0")


def test_three_hosts_give_one_result(pts, hosts, make_profile, tmp_path, home):
    odd = "gamma $(touch pwned) 'x' & *"
    _, inventory = hosts("alpha", "192.0.2.7", odd, pts_py_environment={"SCORE": 7})
    turns = tmp_path / "turns"
    script = f'echo in >> {turns}; sleep 0.1; echo out >> {turns}; echo "Score: $SCORE$1"'
    profile = make_profile("mine", script, modes=("1", "2"))

    flags = ("--name=trio", "--option=mode=2", "--trials=2", *NOW)
    done = pts("fleet", "run", profile, "-i", inventory, *flags)

    file = open_result("trio").file
    assert [run.name for run in file.runs] == ["alpha", "host-2", odd]
    assert [entry.samples for entry in file.results[0].entries] == [[72, 72]] * 3
    assert len({run.extras.fleet for run in file.runs} - {""}) == 1
    assert "192.0.2.7" in done.stdout and "(saved as host-2)" in done.stdout
    # The three are one machine, so no two trials may overlap.
    assert turns.read_text().split() == ["in", "out"] * 6
    folder = home / "test-results" / "trio"
    assert len(list(folder.glob("test-logs/*/*.log"))) == 3
    assert "alpha" in (folder / "index.html").read_text()
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        private = rf"127\.0\.0\.1|192\.0\.2\.7|{getpass.getuser()}@|fleet home"
        assert not re.search(private, path.read_text()), path
    assert not list(tmp_path.parent.rglob("pwned"))

    pts("fleet", "collect", "trio")
    again = open_result("trio").file
    assert (again.runs, again.results) == (file.runs, file.results)


def test_a_large_report_arrives_and_variables_stay_off_command_lines(
    pts, hosts, make_profile, tmp_path, home, monkeypatch
):
    value = 'it\'s $a "made-up"\n value'
    _, inventory = hosts("alpha", pts_py_environment={"PLAIN": value})
    # Ansible logs each command line that it gives to ssh.
    monkeypatch.setenv("ANSIBLE_LOG_PATH", str(tmp_path / "ansible.log"))
    monkeypatch.setenv("ANSIBLE_VERBOSITY", "3")
    script = f"""printf %s "$PLAIN" > {tmp_path}/seen; head -c 48000 /dev/urandom | base64
        echo "Score: 1\""""
    profile = make_profile("loud", script, modes=[f"m{n}" for n in range(12)])
    pts("fleet", "run", profile, "-i", inventory, "--all", "--trials=1", "--name=big", *NOW)
    logs = list((home / "test-results/big").glob("test-logs/*/*.log"))
    assert len(logs) == 12 and sum(log.stat().st_size for log in logs) > 500_000
    assert (tmp_path / "seen").read_text() == value
    commands = re.findall(r"SSH: EXEC.*", (tmp_path / "ansible.log").read_text())
    assert commands and not re.search(r"made-up|eyJQTEFJT", str(commands))


def test_onnx_with_the_users_model_and_variants(pts, site, shared_home, tmp_path):
    server = site.add(shared_home)
    model = tmp_path / "my models" / "tiny.onnx"
    model.parent.mkdir()
    model.write_bytes(_relu_model())

    pts(
        "fleet", "run", "onnx", f"--hosts={getpass.getuser()}@127.0.0.1:{server.port}",
        "--option=model=my models/tiny.onnx", "--variant=one:option=threads=1", "--variant=auto",
        "--trials=2", "--trial-seconds=0.05", "--name=own", *NOW,
    )  # fmt: skip

    file = open_result("own").file
    assert [run.name for run in file.runs] == ["host-1 one", "host-1 auto"]
    assert "tiny.onnx@" in file.results[0].description
    first, second = file.results[0].entries
    assert first.value > 0 and len(second.samples) == 2
    assert second.extras.agreement.against == "host-1 one"
    # The host ran its own copy.
    assert list(shared_home.glob(".pts-py-fleet/unpacked/*/tiny.onnx"))


def _relu_model():
    """An ONNX file written field by field, as the tests' environment has no onnx package."""

    def field(number, *parts):
        content = b"".join(parts)
        return bytes([number << 3 | 2, len(content)]) + content

    def tensor(name):
        shape = field(2, field(1, b"\x08\x01"), field(1, b"\x08\x40"))
        return field(1, name) + field(2, field(1, b"\x08\x01", shape))

    node = field(1, field(1, b"x"), field(2, b"y"), field(4, b"Relu"))
    graph = field(7, node, field(2, b"g"), field(11, tensor(b"x")), field(12, tensor(b"y")))
    return b"\x08\x08" + graph + field(8, b"\x10\x11")


def test_a_busy_host_is_waited_for(pts, hosts, make_profile, tmp_path):
    _, inventory = hosts("busy")
    ran = tmp_path / "ran"
    profile = make_profile("patient", f"touch {shlex.quote(str(ran))}; echo Score: 1")
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in allowed_cpus()[::2]]
    try:
        pts("fleet", "run", profile, "-i", inventory, "--trials=1", "--name=later", "--detach")
        wait_for(lambda: "Waiting for other processes" in pts("fleet", "status").stdout)
        assert not ran.exists()
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    assert "stopped" in pts("fleet", "stop", "later").stdout
