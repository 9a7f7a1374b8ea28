"""A workload's entry point, and how it reports to the harness."""

import argparse
import json
import os
import random
import sys
import zlib
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import NoReturn

from pts_py.profiles.common.threads import auto_threads
from pts_py.profiles.common.timing import Timing
from pts_py.profiles.common.usage import Usage, conditions

SEED = 0
MAX_REPORTED_EVENTS = 2000
MAX_CONCURRENCY = 1024
# ONNX Runtime and OpenVINO read these on import, and would otherwise phone home.
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "OPENVINO_TELEMETRY_OPTOUT": "1"}


class WorkloadError(Exception):
    """The trial has no valid result, for a reason that the message gives in full."""


class BadInput(WorkloadError):
    """The fault lies in the user's options or files."""


class Overloaded(WorkloadError):
    """Requests arrived faster than they could be answered."""


class Skip(Exception):
    """This machine cannot run the case."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)

    def add_threads(self) -> None:
        self.add_argument("--threads", type=thread_count, default="auto")

    def add_load(self) -> None:
        self.add_argument("--rate", type=float)
        self.add_argument("--concurrency", type=_worker_count, default=1)


class Report:
    """What a trial found. docs/workload-protocol.md has the meaning of each field."""

    def __init__(self) -> None:
        self.metrics: dict[str, dict[str, float]] = {}
        self.distributions: dict[str, list[float]] = {}
        self.items_per_second: float | None = None
        self.version = ""
        self.facts: dict[str, str | int] = {}
        self.settings: dict[str, str] = {}
        self.details: dict[str, float] = {}
        self.conditions: dict[str, float] = {}
        self.settled = True
        self.inputs_digest = ""
        self.outputs: list[float] = []
        self.classes: list[int] = []
        self.snippet = ""
        self.snippet_folder = ""

    def result(
        self, name: str, value: float, minimum: float | None = None, maximum: float | None = None
    ) -> None:
        figures = {"value": value, "min": minimum, "max": maximum}
        self.metrics[name] = {key: float(n) for key, n in figures.items() if n is not None}

    def distribution(self, name: str, milliseconds: Sequence[float]) -> None:
        """Keep a fair sample of single events' times, which the harness pools over the trials."""
        count = min(len(milliseconds), MAX_REPORTED_EVENTS)
        places = sorted(random.Random(SEED).sample(range(len(milliseconds)), count))
        self.distributions[name] = [float(f"{milliseconds[place]:.5g}") for place in places]

    def timed(self, *timings: Timing) -> None:
        """Add how the timing went and, if there was one step, its latencies."""
        self.settled = all(timing.warm_up.settled for timing in timings)
        self.conditions = conditions(reduce(Usage.plus, (timing.usage for timing in timings)))
        if len(timings) == 1:
            self.distribution("latency", timings[0].times_ms)

    def inference(self, timing: Timing, *, load_ms: float, batch: int) -> None:
        """Add what every model's trial has."""
        self.timed(timing)
        self.details["Load time (ms)"] = load_ms
        self.details["First inference (ms)"] = timing.warm_up.first_ms
        self.details["Warm-up iterations"] = timing.warm_up.iterations
        self.items_per_second = timing.per_second * batch


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _worker_count(text: str) -> int:
    if positive(text) > MAX_CONCURRENCY:
        raise BadInput(f"at most {MAX_CONCURRENCY} concurrent requests can be timed")
    return int(text)


def thread_count(text: str) -> int:
    return auto_threads() if text.lower() == "auto" else positive(text)


def preparing() -> bool:
    """Whether this is the untimed call that builds models and checks options."""
    return os.environ.get("PTS_PY_PREPARE") == "1"


def run_workload(main: Callable[[Report], None]) -> NoReturn:
    """Run a trial, write its log and report, and exit. Only a whole trial logs a result."""
    os.environ.update(NO_TELEMETRY)
    report = Report()
    try:
        main(report)
    except Skip as reason:
        _finish(0, [f"Skipped: {reason}"], {"skip": str(reason)})
    except WorkloadError as error:
        failure = {"error": str(error), "bad_input": isinstance(error, BadInput)}
        failure["overloaded"] = isinstance(error, Overloaded)
        _finish(1, [f"Failed: {error}"], failure)
    except Exception as error:
        # The traceback is for the log; the user gets the library's own words.
        sys.excepthook(type(error), error, error.__traceback__)
        _finish(1, [], {"error": f"{type(error).__name__}: {brief(error)}"})
    lines = [
        " ".join(f"{name if key == 'value' else key}: {n:.12f}" for key, n in figures.items())
        for name, figures in report.metrics.items()
    ]
    _finish(0, lines, {**vars(report), "sources": _source_digests()})


def _source_digests() -> dict[str, int]:
    """A checksum of each loaded module that is the user's own, so that an edit is noticed."""
    installed = (sys.prefix, sys.base_prefix)
    files = {
        name: vars(m).get("__file__") for name, m in sys.modules.items() if type(m) is type(sys)
    }
    return {
        name: zlib.crc32(Path(file).read_bytes())
        for name, file in files.items()
        if isinstance(file, str)
        and not (name.startswith(("pts_py.", "__")) or file.startswith(installed))
        and "site-packages" not in file
        and Path(file).is_absolute()
        and Path(file).is_file()
    }


def brief(error: BaseException) -> str:
    """A library's message on one line of bounded length."""
    return " ".join(str(error).split())[:600]


def _finish(status: int, lines: list[str], fields: dict[str, object]) -> NoReturn:
    text = "".join(f"{line}\n" for line in lines)
    if log := os.environ.get("LOG_FILE"):
        Path(log).write_text(text, encoding="utf-8")
    else:
        sys.stdout.write(text)
    if details := os.environ.get("PTS_PY_DETAILS"):
        Path(details).write_text(json.dumps(fields), encoding="utf-8")
    sys.exit(status)
