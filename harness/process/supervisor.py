"""Runs a program to its end or its time limit, and leaves none of its processes behind."""

import marshal
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from pts_py.harness.errors import Failure

# A shell reports a child that a signal ended as this plus the signal's number.
_SHELL_SIGNAL_BASE = 128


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
    def __enter__(self) -> Self:
        self._process = _started()
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def _end(self) -> None:
        """Closing its input makes the process end all that it started."""
        if self._process.returncode is None:
            with suppress(BrokenPipeError):
                self._process.communicate()

    def run(
        self,
        argv: Sequence[str | Path],
        *,
        cwd: Path,
        env: Mapping[str, str],
        output: Path,
        timeout: float,
        keep_children: bool = False,
    ) -> Finished:
        """Run `argv`, appending all it prints to `output`.

        With `keep_children`, what it leaves running lives until a later call without, or the end.
        """
        if self._process.returncode is not None:
            self._process = _started()
        assert self._process.stdin and self._process.stdout
        request = (
            [str(word) for word in argv],
            str(cwd.absolute()),
            dict(env),
            str(output.absolute()),
            float(timeout),
            keep_children,
        )
        try:
            self._process.stdin.write(marshal.dumps(request))
            self._process.stdin.flush()
            reply = marshal.load(self._process.stdout)
        except KeyboardInterrupt:
            # The program must be gone before anything is cleaned up after it.
            self._end()
            raise
        except (EOFError, BrokenPipeError) as error:
            self._end()
            raise OSError("the process that supervises the tests was killed") from error
        if isinstance(reply, str):
            raise Failure(f"{argv[0]} could not be started: {reply}")
        return Finished(*reply)


def _started() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-I", "-S", Path(__file__).with_name("supervisor_process.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
