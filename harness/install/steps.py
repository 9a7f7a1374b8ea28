"""Runs one step of an install into its log, and words its failure."""

import re
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.harness.process.supervisor import Supervisor
from pts_py.reporting.results.logs import read_end

# Some upstream profiles build for hours.
_TIMEOUT_SECONDS = 24 * 60 * 60
_TAIL_BYTES = 16 * 1024
_LONGEST_QUOTE = 300
_COMPILED = re.compile(r"^ *\[ *(\d+/\d+|\d+%)\]", re.MULTILINE)
_TELLING = re.compile(r"error\b|not found|no such file|cannot ", re.IGNORECASE)


class Steps(NamedTuple):
    """The steps that share a log."""

    # The start of a failure's message, such as "The install of X".
    task: str
    log: Path
    cwd: Path
    environment: Mapping[str, str]

    def attempt(self, argv: Sequence[str | Path]) -> str:
        """Run a program, and say how it failed, if it did."""
        with Supervisor() as supervisor:
            return supervisor.run(
                argv, cwd=self.cwd, env=self.environment, output=self.log, timeout=_TIMEOUT_SECONDS
            ).problem

    def run(self, name: str, argv: Sequence[str | Path]) -> None:
        if problem := self.attempt(argv):
            raise self.failure(f"{name} {problem}")

    def failure(self, cause: str) -> Failure:
        line = telling_line(self.log)
        said = f" It said: {line!r}." if line else ""
        return Failure(f"{self.task} failed: {cause}.{said} The log is {self.log}")


@contextmanager
def compile_progress(log: Path, every_seconds: float = 20) -> Iterator[None]:
    """Meanwhile, say how far Ninja or Make has come in the log."""
    done = threading.Event()

    def watch() -> None:
        said = ""
        while not done.wait(every_seconds):
            counts = _COMPILED.findall(read_end(log, _TAIL_BYTES))
            if counts and said != (said := counts[-1].replace("/", " of ")):
                notify(f"Compiling: {said}")

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def telling_line(log: Path) -> str:
    """The line near the end of a log that most likely names the cause of a failure."""
    lines = [line.strip() for line in read_end(log, _TAIL_BYTES).splitlines()]
    # Make and pip end with a line that only repeats that something above went wrong.
    lines = [
        line for line in lines if line and not re.match(r"g?make.*\*\*\*|.*for help visit", line)
    ]
    telling = [line for line in lines if _TELLING.search(line)]
    # The line goes into the result, so a temporary file keeps only its name.
    scratch = re.escape(tempfile.gettempdir())
    folders = rf"(?<![\w.-])(?:file://)?{scratch}/(?:[^\s'\"]*/)?(?:pip-[\w-]+(?![\w.-]))?"
    return re.sub(folders, "", (telling or lines or [""])[-1])[:_LONGEST_QUOTE]
