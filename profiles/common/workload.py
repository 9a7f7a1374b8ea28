"""A workload's entry point, and how it reports to the harness."""

import argparse
import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from pts_py.profiles.common.threads import auto_threads
from pts_py.profiles.common.timing import Timing

SEED = 0
MAX_REPORTED_ITERATIONS = 2000
# ONNX Runtime and OpenVINO read these on import, and would otherwise phone home.
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "OPENVINO_TELEMETRY_OPTOUT": "1"}


class WorkloadError(Exception):
    """The trial has no valid result, for a reason that the message gives in full."""


class BadInput(WorkloadError):
    """The fault lies in the user's options or files."""


class Skip(Exception):
    """This machine cannot run the case."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)

    def add_threads(self) -> None:
        self.add_argument("--threads", type=thread_count, default="auto")


class Report:
    """What a trial found. The harness's side file has the meaning of each field."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.version = ""
        self.facts: dict[str, str | int] = {}
        self.settings: dict[str, str] = {}
        self.details: dict[str, float] = {}
        self.iterations_ms: list[float] = []
        self.settled = True
        self.inputs_digest = ""
        self.outputs: list[float] = []

    def result(
        self, label: str, value: float, minimum: float | None = None, maximum: float | None = None
    ) -> None:
        """Add the log line `LABEL: value [min: x] [max: y]`."""
        figures = {label: value, "min": minimum, "max": maximum}
        self.lines.append(" ".join(f"{k}: {v:.12f}" for k, v in figures.items() if v is not None))

    def inference(self, timing: Timing, *, load_ms: float, batch: int) -> None:
        """Add the details that every model's trial has."""
        self.details["Load time (ms)"] = load_ms
        self.details["First inference (ms)"] = timing.warm_up.first_ms
        self.details["Warm-up iterations"] = timing.warm_up.iterations
        if batch > 1:
            self.details["Items per second"] = timing.per_second * batch
        self.settled = timing.warm_up.settled
        count = min(len(timing.times_ms), MAX_REPORTED_ITERATIONS)
        self.iterations_ms = random.Random(SEED).sample(list(timing.times_ms), count)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def thread_count(text: str) -> int:
    return auto_threads() if text.lower() == "auto" else positive(text)


def preparing() -> bool:
    """Whether this is the untimed call that builds models and checks options."""
    return os.environ.get("PTS_PY_PREPARE") == "1"


def run_workload(main: Callable[[Report], None]) -> NoReturn:
    """Run a trial, write its log and side file, and exit. Only a whole trial logs a result."""
    os.environ.update(NO_TELEMETRY)
    report = Report()
    try:
        main(report)
    except Skip as reason:
        _finish(0, [f"Skipped: {reason}"], {"skip": str(reason)})
    except WorkloadError as error:
        failure = {"error": str(error), "bad_input": isinstance(error, BadInput)}
        _finish(1, [f"Failed: {error}"], failure)
    except Exception as error:
        # The traceback is for the log; the user gets the library's own words.
        traceback.print_exc()
        _finish(1, [], {"error": f"{type(error).__name__}: {brief(error)}"})
    fields = dict(vars(report))
    _finish(0, fields.pop("lines"), fields)


def brief(error: BaseException) -> str:
    """A library's message on one line of bounded length."""
    return " ".join(str(error).split())[:600]


def _finish(status: int, lines: list[str], side_file: dict[str, object]) -> NoReturn:
    text = "".join(f"{line}\n" for line in lines)
    if log := os.environ.get("LOG_FILE"):
        Path(log).write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)
    if details := os.environ.get("PTS_PY_DETAILS"):
        Path(details).write_text(json.dumps(side_file), encoding="utf-8")
    sys.exit(status)
