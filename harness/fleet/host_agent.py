"""The part of a fleet run that Ansible calls on each host. It needs the standard library alone.

It is the `__main__` of the code bundle. Each call does one action and prints one report.

    BASE/parcels/HASH.zip        what the controller sent
    BASE/unpacked/HASH/
    BASE/environments/KEY/       pts-py's dependencies, and environments that join them to its code
    BASE/hosts/HOST/data/        this inventory host's data folder
    BASE/hosts/HOST/jobs/JOB/    log, lock and exit status
"""

import base64
import fcntl
import json
import os
import signal
import subprocess
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

REPORT_MARK = "pts-py-report:"
REQUEST = "request.json"

# One lock for all users of a machine. It is in /tmp, as other machines may share a home folder.
MACHINE_LOCK = Path("/tmp/pts-py-fleet.lock")
_MOST_FRUITLESS_STARTS = 3
_LOG_TAIL_BYTES = 200_000
_STOP_SECONDS = 20
_DONE, _FAILED, _INTERRUPTED = 0, 1, 130


class HostRun:
    def __init__(self, host: str, job: str, request: str) -> None:
        self.code = Path(sys.argv[0])
        self.base = self.code.parent.parent
        self.identity = [host, job, request]
        self.id, self.request = job, request
        self.data = self.base / "hosts" / host / "data"
        self.result = self.data / "test-results" / job
        self.folder = self.base / "hosts" / host / "jobs" / job
        self.log, self.exit, self.starts, self.pid = (
            self.folder / name for name in ("log", "exit", "starts", "pid")
        )

    def trials(self) -> int:
        journals = self.result.glob("journal/*.jsonl")
        return sum(path.read_bytes().count(b'\n{"type":"trial"') for path in journals)

    def lock(self, wait_seconds: float = 0) -> int | None:
        """Take the lock that a working job holds. A kill or a reboot frees it."""
        descriptor = os.open(self.folder / "lock", os.O_RDWR | os.O_CREAT)
        signal.signal(signal.SIGALRM, _raise_timeout)
        try:
            signal.setitimer(signal.ITIMER_REAL, max(wait_seconds, 0))
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait_seconds > 0 else fcntl.LOCK_NB))
            signal.setitimer(signal.ITIMER_REAL, 0)
        except (BlockingIOError, TimeoutError):
            os.close(descriptor)
            return None
        return descriptor

    def note(self, line: str) -> None:
        with self.log.open("a") as log:
            print(line, file=log)

    def end(self, status: int, reason: str = "") -> None:
        if reason:
            self.note(reason)
        self.exit.write_text(str(status))


def main(action: str, host: str, job_id: str, request: str, wait: str = "0", *_: str) -> None:
    job = HostRun(host, job_id, request)
    if action == "work":
        _work(job)
        return
    job.folder.mkdir(parents=True, exist_ok=True)
    lock = _stop(job) if action == "stop" else job.lock(float(wait))
    if lock is not None and action == "retry" and _text(job.exit) != str(_DONE):
        job.exit.unlink(missing_ok=True)
        job.starts.unlink(missing_ok=True)
    running = lock is None
    if lock is not None and action in ("advance", "retry") and not _text(job.exit):
        running = _start(job, lock)
    report = json.dumps(_report(job, running)).encode()
    print(REPORT_MARK + base64.b64encode(zlib.compress(report)).decode())


def _start(job: HostRun, lock: int) -> bool:
    """Start or resume the job in a session of its own, which outlives the connection."""
    starts, trials = _text(job.starts).split(), str(job.trials())
    if starts.count(trials) >= _MOST_FRUITLESS_STARTS:
        job.end(_FAILED, "pts-py: The run keeps being killed before it finishes a trial.")
        return False
    job.starts.write_text(" ".join([*starts, trials]))
    job.note(f"Resuming after {trials} trials" if starts else "Starting")
    with job.log.open("ab") as log:
        worker = subprocess.Popen(
            [sys.executable, "-I", job.code, "work", *job.identity],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            pass_fds=[lock],
            start_new_session=True,
        )
    job.pid.write_text(str(worker.pid))
    return True


def _stop(job: HostRun) -> int | None:
    # Write the exit status first, or a waiting poll would take the run for killed and resume it.
    if not _text(job.exit):
        job.end(_INTERRUPTED)
    lock = job.lock()
    if lock is None:
        with suppress(ProcessLookupError):
            os.killpg(int(_text(job.pid)), signal.SIGTERM)
        lock = job.lock(_STOP_SECONDS)
    return lock


def _report(job: HostRun, running: bool) -> dict[str, Any]:
    status = _text(job.exit)
    ended = {"": "interrupted", str(_DONE): "done", str(_INTERRUPTED): "stopped"}
    logs = [] if running else job.result.glob("test-logs/*/*.log")
    return {
        "state": "running" if running else ended.get(status, "failed"),
        "trials": job.trials(),
        "log": _text(job.log, _LOG_TAIL_BYTES),
        # Sent with every report, so that a host that vanishes leaves its trials behind.
        "composite": _text(job.result / "composite.xml"),
        "test_logs": {f"{p.parent.name}/{p.name}": _text(p, _LOG_TAIL_BYTES) for p in logs},
    }


def _work(job: HostRun) -> None:
    try:
        _take_machine(job)
        folder = _unpacked(job, job.request)
        request = json.loads((folder / REQUEST).read_text())
        for bundle in request["models"]:
            _unpacked(job, bundle)
        python = _environment(job, request["requirements"])
    except subprocess.CalledProcessError:
        job.end(_FAILED, f"pts-py: Its dependencies did not install. {_last_line(job)}")
        return
    except OSError as error:
        job.end(_FAILED, f"pts-py: {error}")
        return
    if any(job.result.glob("journal/*.jsonl")):
        command = ["finish-run", job.id]
    else:
        command = ["benchmark", f"--name={job.id}", f"--id={job.id}", *request["arguments"]]
    waiting = ["-m", "pts_py.harness.fleet.wait_idle", str(request["idle_seconds"]), str(job.data)]
    lookup_paths = {"PTS_USER_PATH_OVERRIDE": f"{folder}/", "PTS_PY_UPSTREAM": ""}
    # The child shares both locks, so they hold even if this process alone is killed.
    status = subprocess.call(
        [python, "-I", *waiting, *command],
        cwd=folder,
        env=os.environ | request["variables"] | lookup_paths,
        close_fds=False,
    )
    # A run that a signal ended has no exit status, so the next poll resumes it.
    if status >= 0 and status != _INTERRUPTED:
        job.end(status)


def _take_machine(job: HostRun) -> None:
    """Wait until no other fleet job installs or measures here, and hold that until exit."""
    with suppress(FileExistsError):
        MACHINE_LOCK.touch(exist_ok=False)
        MACHINE_LOCK.chmod(0o644)
    descriptor = os.open(MACHINE_LOCK, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    os.set_inheritable(descriptor, True)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        job.note("Waiting for another fleet run on this machine")
        fcntl.flock(descriptor, fcntl.LOCK_EX)


def _unpacked(job: HostRun, bundle: str) -> Path:
    def unpack(folder: Path) -> None:
        from zipfile import ZipFile

        with ZipFile(job.base / "parcels" / f"{bundle}.zip") as archive:
            for member in archive.infolist():
                Path(archive.extract(member, folder)).chmod(member.external_attr >> 16 & 0o755)

    return _made_once(job.base / "unpacked" / bundle, unpack)


def _environment(job: HostRun, requirements: list[str]) -> Path:
    """An interpreter that sees the controller's code. Hosts may lack ensurepip, so pip is sent."""
    code = _unpacked(job, job.code.stem)
    kind = [sys.version, os.path.realpath(sys.executable), os.uname().machine, requirements]
    environments = job.base / "environments" / f"{zlib.crc32(repr(kind).encode()):08x}"

    def join(folder: Path) -> None:
        import venv

        venv.create(folder, symlinks=True)
        site = next(folder.glob("lib/python*/site-packages"))
        (site / "pts-py.pth").write_text(f"{environments / 'libraries'}\n{code}\n")

    def install(folder: Path) -> None:
        job.note("Installing pts-py's dependencies")
        options = ["--quiet", "--no-input", "--no-compile", "--no-user", "--only-binary=:all:"]
        pip = [str(python), "-I", "-m", "pip", "install", "--disable-pip-version-check", *options]
        subprocess.run([*pip, f"--target={folder}", *requirements], check=True)

    python = _made_once(environments / code.name, join) / "bin" / "python"
    _made_once(environments / "libraries", install)
    return python


def _made_once(target: Path, fill: Callable[[Path], None]) -> Path:
    """Fill a folder atomically unless it exists. Machines that share a home may race here."""
    if not target.is_dir():
        from tempfile import TemporaryDirectory

        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch:
            fresh = Path(scratch, target.name)
            fill(fresh)
            try:
                fresh.rename(target)
            except OSError:
                if not target.is_dir():
                    raise
    return target


def _last_line(job: HostRun) -> str:
    return _text(job.log, _LOG_TAIL_BYTES).rpartition("\n")[2]


def _text(path: Path, last_bytes: int | None = None) -> str:
    try:
        with path.open("rb") as file:
            if last_bytes:
                file.seek(max(0, path.stat().st_size - last_bytes))
            return file.read().decode(errors="replace").strip()
    except FileNotFoundError:
        return ""


def _raise_timeout(*_: object) -> None:
    raise TimeoutError


if __name__ == "__main__":
    main(*sys.argv[1:])
