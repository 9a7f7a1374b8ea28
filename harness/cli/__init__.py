"""The command line: argument parsing and printing only."""

import io
import os
import sys

from pts_py.harness.cli import status
from pts_py.harness.cli.dispatch import dispatch
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError


def main() -> int:
    # A stream that the caller closed is None, and `print` would then mix messages into the data.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115, PTH123
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115, PTH123
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        exit_status = dispatch(sys.argv[1:])
        sys.stdout.flush()
    except InputError as error:
        notify(f"pts-py: {error}")
        return status.BAD_INPUT
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return status.CLOSED_PIPE
    except Failure as error:
        notify(f"pts-py: {error}")
        return status.FAILED
    except OSError as error:
        notify(f"pts-py: {_in_words(error)}")
        return status.FAILED
    except MemoryError:
        notify("pts-py: There is not enough memory for this command.")
        return status.FAILED
    except KeyboardInterrupt:
        return status.INTERRUPTED
    return exit_status


def _in_words(error: OSError) -> str:
    from pathlib import Path

    from pts_py.reporting.home import data_home

    if not error.strerror:
        return str(error)
    if not isinstance(error.filename, str | Path):
        return f"{error.strerror}."
    is_ours = Path(error.filename).is_relative_to(data_home())
    advice = " PTS_PY_HOME moves the data folder." if is_ours else ""
    return f"{error.filename}: {error.strerror}.{advice}"
