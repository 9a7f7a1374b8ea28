"""The flags of `benchmark`, and the PTS variables that stand in for them."""

import math
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TypeVar

from pts_py.harness import pts_variables
from pts_py.harness.measure.settings import DEFAULT_MAX_TRIALS, DEFAULT_TOLERANCE_PERCENT, Settings
from pts_py.harness.pts_variables import is_switched_on
from pts_py.reporting.errors import InputError

_STRICT_LEAST_TRIALS = 20
_TEST_HELP = "profile, suite, folder or result"
_LARGEST_AMOUNT = 1e7
_POWER_SENSORS = ("cpu.power", "gpu.power")

Number = TypeVar("Number", int, float)


def add_test_arguments(parser: ArgumentParser, nargs: str = "+", summary: str = _TEST_HELP) -> None:
    add = parser.add_argument
    add("tests", nargs=nargs, metavar="TEST", help=summary)
    add(
        "--option",
        action="append",
        default=[],
        metavar="KEY=A[,B]",
        help="choose entries of an option; `pts-py info TEST` lists them",
    )
    add("--all", action="store_true", help="take every combination of options")


def add_python_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--python", metavar="PATH", help="use this Python environment")


def add_variant_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--variant",
        action="append",
        default=[],
        metavar="NAME[:KIND=VALUE]",
        help="a set-up to measure in the same rounds; KIND is env, pip, python, option or prefix",
    )


def add_case_arguments(parser: ArgumentParser, summary: str = _TEST_HELP) -> None:
    add_test_arguments(parser, summary=summary)
    add_python_argument(parser)
    parser.set_defaults(variant=[])
    parser.add_argument("--timeout", type=amount, metavar="SECONDS", help="limit for one trial")


def add_benchmark_arguments(parser: ArgumentParser) -> None:
    add_case_arguments(parser, f"{_TEST_HELP}; or one experiment file, FILE.toml")
    add_variant_argument(parser)
    add = parser.add_argument
    add("--name", metavar="RESULT", help="result to create or add to (default: TEST-DATE)")
    add("--id", metavar="RUN", help="name of the run (default: the processor's)")
    add("--trials", type=count, metavar="N", help="run exactly N trials of each case")
    add(
        "--tolerance",
        type=amount,
        default=DEFAULT_TOLERANCE_PERCENT,
        metavar="PCT",
        help="stop when the 95%% interval is this narrow (default: %(default)g)",
    )
    add("--max-trials", type=count, metavar="N", help=f"(default: {DEFAULT_MAX_TRIALS})")
    add("--budget", type=amount, metavar="MINUTES", help="spend this long, on the noisiest cases")
    add("--spread", type=amount, metavar="MINUTES", help="space the rounds over this long")
    summary = "time each trial this long (default: 0.5, or 1 when trials take turns)"
    add("--trial-seconds", type=amount, metavar="S", help=summary)
    add(
        "--monitor",
        nargs="?",
        const="all",
        metavar="SENSORS",
        help="record sensors: all, or a list from `pts-py system-sensors`",
    )


def amount(text: str) -> float:
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 < number <= _LARGEST_AMOUNT:
        raise ArgumentTypeError(f"{text!r} is not a number above 0 and up to 1e7, such as 2.5")
    return number


def count(text: str) -> int:
    if not text.strip().isdecimal() or not 0 < float(text) <= _LARGEST_AMOUNT:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0 and up to 1e7")
    return int(text)


def settings_from(args: Namespace) -> Settings:
    for flag, given in (("--budget", args.budget), ("--max-trials", args.max_trials)):
        if args.trials and given:
            raise InputError(f"--trials fixes the number of trials, so it excludes {flag}.")
    if args.budget and args.spread:
        raise InputError("--budget measures without a pause, so it excludes --spread.")
    strict = args.command.startswith("strict-")
    least = max(
        variable("FORCE_MIN_TIMES_TO_RUN", count) or 0,
        variable("FORCE_ABSOLUTE_MIN_TIMES_TO_RUN", count) or 0,
    )
    loops = variable("TOTAL_LOOP_COUNT", count) or 1
    # A flag wins over a variable that contradicts it.
    loop_minutes = None if args.trials or args.spread else variable("TOTAL_LOOP_TIME", amount)
    budget = args.budget or loop_minutes
    forced = None if budget or args.max_trials else variable("FORCE_TIMES_TO_RUN", count)
    return Settings(
        trials=args.trials or (forced and max(forced, least) * loops),
        min_trials=max(least, _STRICT_LEAST_TRIALS * strict),
        max_trials=args.max_trials,
        trial_multiple=(variable("FORCE_TIMES_TO_RUN_MULTIPLE", count) or 1 + strict) * loops,
        ignored_trials=frozenset(_parsed("IGNORE_RUNS", n, count) for n in _list("IGNORE_RUNS")),
        tolerance_percent=args.tolerance,
        min_case_seconds=_seconds(variable("FORCE_MIN_DURATION_PER_TEST", amount)) or 0,
        timeout_seconds=args.timeout or _timeout_variable(),
        trial_seconds=args.trial_seconds,
        budget_seconds=_seconds(budget),
        deadline_seconds=_seconds(variable("LIMIT_ELAPSED_TEST_TIME", amount)),
        spread_seconds=_seconds(args.spread) or 0,
        sensors=_sensors(args.monitor),
        sensor_interval=variable("MONITOR_INTERVAL", amount) or 1,
    )


def variable(name: str, parse: Callable[[str], Number]) -> Number | None:
    return _parsed(name, pts_variables.text(name), parse) if is_switched_on(name) else None


def expanded_variable(name: str) -> str:
    """A naming variable, with `$PROCESSOR` and PTS's other placeholders filled in."""
    text = pts_variables.text(name)
    if "$" not in text:
        return text
    from pts_py.harness.system.facts import describe_system

    facts = describe_system()
    known = {
        **{label.upper(): value for label, value in (facts.hardware | facts.software).items()},
        "PROCESSOR": facts.processor_name,
        "KERNEL_VERSION": os.uname().release,
        "OPERATING_SYSTEM": facts.software.get("OS", ""),
        "HOSTNAME": os.uname().nodename,
    }
    return re.sub(r"\$([A-Z_]+)", lambda found: known.get(found[1], found[0]), text)


def _parsed(name: str, text: str, parse: Callable[[str], Number]) -> Number:
    try:
        return parse(text)
    except ArgumentTypeError as error:
        raise InputError(f"{name}: {error}.") from error


def _list(name: str) -> list[str]:
    return pts_variables.items(name, r"[,\s]")


def _seconds(minutes: float | None) -> float | None:
    return minutes and 60 * minutes


def _timeout_variable() -> float | None:
    if pts_variables.text("TEST_TIMEOUT_AFTER").lower() == "auto":
        return None
    return _seconds(variable("TEST_TIMEOUT_AFTER", amount))


def _sensors(flag: str | None) -> tuple[str, ...]:
    named = flag.replace(",", " ").split() if flag else _list("MONITOR")
    return (*named, *(_POWER_SENSORS if is_switched_on("PERFORMANCE_PER_WATT") else ()))
