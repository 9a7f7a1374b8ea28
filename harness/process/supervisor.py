"""Runs a program to its end or its time limit, and leaves none of its processes behind."""

import marshal
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from pts_py.harness.errors import Failure

# A shell reports a child that a signal ended as this plus the signal's number.
_SHELL_SIGNAL_BASE = 128
_SCRIPT = Path(__file__).with_name("supervisor_process.py")


class Finished(NamedTuple):
    status: int
    timed_out: bool
    seconds: float
    cpu_seconds: float
    # That of the largest process in the tree.
    peak_memory_mb: float

    @property
    def problem(self) -> str:
        """How the program failed, or nothing."""
        if self.timed_out:
            return f"timed out after {round(self.seconds, 1):g} s"
        number = -self.status if self.status < 0 else self.status - _SHELL_SIGNAL_BASE
        if number in set(signal.Signals):
            return f"was ended by signal {signal.Signals(number).name} ({signal.strsignal(number)})"
        return f"exited with status {self.status}" if self.status else ""


class Supervisor:
    """Runs one program at a time. `scratch` is a folder for its output, removed at the end."""

    def __enter__(self) -> Self:
        self.pid = 0
        self.scratch = Path(tempfile.mkdtemp(prefix="pts-py-"))
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", _SCRIPT, self.scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Unbuffered, so that `select` sees every reply.
            bufsize=0,
            start_new_session=True,
        )
        return self

    def __exit__(self, *_: object) -> None:
        """Closing its input makes the process end all that it started."""
        if self._process.returncode is None:
            with suppress(BrokenPipeError):
                self._process.communicate()

    def reopen(self) -> None:
        """End whatever runs, and be ready for another program."""
        self.__exit__()
        self.__enter__()

    def fileno(self) -> int:
        """Readable once the program has ended."""
        assert self._process.stdout
        return self._process.stdout.fileno()

    def start(
        self,
        argv: Sequence[str | Path],
        *,
        cwd: Path,
        env: Mapping[str, str],
        output: Path,
        timeout: float,
        keep_children: bool = False,
    ) -> None:
        """Start `argv`, appending all it prints to `output`.

        With `keep_children`, what it leaves running lives until a later call without, or the end.
        """
        words = [str(word) for word in argv]
        paths = str(cwd.absolute()), str(output.absolute())
        reply = self._exchange((words, dict(env), *paths, float(timeout), keep_children))
        if isinstance(reply, str):
            raise Failure(f"{argv[0]} could not be started: {reply}")
        self.pid = reply

    def wait(self) -> Finished:
        finished = Finished(*self._exchange())
        self.pid = 0
        return finished

    def run(self, argv: Sequence[str | Path], **options: Any) -> Finished:
        """`start`, then `wait`."""
        self.start(argv, **options)
        return self.wait()

    def signal(self, number: signal.Signals) -> None:
        """Send a signal to the program's process group, if it is still there."""
        if self.pid:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, number)

    def _exchange(self, request: tuple[Any, ...] = ()) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            unsent = marshal.dumps(request) if request else b""
            while unsent:
                unsent = unsent[self._process.stdin.write(unsent) :]
            return marshal.load(self._process.stdout)
        except KeyboardInterrupt:
            # The program must be gone before anything is cleaned up after it.
            self.reopen()
            raise
        except (EOFError, BrokenPipeError) as error:
            self.signal(signal.SIGKILL)
            self.reopen()
            raise OSError("the process that supervises the tests was killed") from error
