"""The small process that starts each program for the harness and ends all that it leaves.

It has a session of its own and watches the pipe from the harness, so it also cleans up after
`kill -9`, the scratch folder included. A parent process does the same if this one is killed.
It imports almost nothing, because a child's peak memory starts at its parent's.
"""

import marshal
import os
import select
import signal
import sys
import time
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36
_MAXRSS_PER_MB = 1024 * 1024 if sys.platform == "darwin" else 1024

Outcome = tuple[int, bool, float, float, float]


class _Children:
    def __init__(self) -> None:
        self._groups: list[int] = []
        self._woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def run(
        self, argv: list[str], env: dict[str, str], cwd: str, output: str, timeout: float
    ) -> Outcome:
        os.chdir(cwd)
        log = os.open(output, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        started = time.perf_counter()
        try:
            pid = os.posix_spawnp(
                argv[0],
                argv,
                env,
                file_actions=[
                    (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
                    (os.POSIX_SPAWN_DUP2, log, 1),
                    (os.POSIX_SPAWN_DUP2, log, 2),
                ],
                setsid=True,
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
            )
        finally:
            os.close(log)
        self._groups.append(pid)
        os.write(1, marshal.dumps(pid))
        return self._wait(pid, started, timeout)

    def _wait(self, pid: int, started: float, timeout: float) -> Outcome:
        timed_out = False
        while True:
            # Any child: an adopted one that was not reaped would look alive to a script.
            ended, status, usage = os.wait4(-1, 0 if timed_out else os.WNOHANG)
            seconds = time.perf_counter() - started
            if ended == pid:
                return (
                    os.waitstatus_to_exitcode(status),
                    timed_out,
                    seconds,
                    usage.ru_utime + usage.ru_stime,
                    usage.ru_maxrss / _MAXRSS_PER_MB,
                )
            if ended and (timed_out or seconds < timeout):
                continue
            ready, _, _ = select.select([0, self._woken], [], [], max(timeout - seconds, 0))
            if 0 in ready:
                raise EOFError
            if ready:
                os.read(self._woken, 4096)
            if seconds >= timeout:
                try:
                    os.killpg(pid, signal.SIGKILL)
                except PermissionError:
                    # It runs as another user, as under `sudo`, and cannot be waited for.
                    return -signal.SIGKILL, True, seconds, 0, 0
                timed_out = True

    def end(self) -> None:
        while self._groups:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._groups.pop(), signal.SIGKILL)
        # Those that left their group are adopted by this process as their parents die.
        with suppress(ChildProcessError):
            while True:
                if os.waitpid(-1, os.WNOHANG)[0] == 0:
                    if not sum(map(_kill, _adopted())):
                        return
                    os.waitpid(-1, 0)


def _kill(pid: int) -> bool:
    """False for a process that is out of reach, as one started through `sudo` is."""
    with suppress(PermissionError):
        os.kill(pid, signal.SIGKILL)
        return True
    return False


def _adopted() -> list[int]:
    if sys.platform != "linux":
        return []
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError), open(f"/proc/{name}/stat", "rb") as stat:  # noqa: PTH123
            if stat.read().rpartition(b")")[2].split()[1:2] == [b"%d" % os.getpid()]:
                found.append(int(name))
    return found


def _serve(children: _Children) -> None:
    while True:
        *request, keep_children = marshal.load(sys.stdin.buffer)
        reply: Outcome | str
        try:
            reply = children.run(*request)
        except BrokenPipeError:
            raise
        except (OSError, ValueError) as error:
            reply = str(error)
        if not keep_children:
            children.end()
        os.write(1, marshal.dumps(reply))


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    server = os.fork()
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    children = _Children()
    try:
        with suppress(EOFError, BrokenPipeError):
            os.waitpid(server, 0) if server else _serve(children)
    finally:
        children.end()
        if server:
            import shutil

            shutil.rmtree(sys.argv[1], ignore_errors=True)


if __name__ == "__main__":
    main()
