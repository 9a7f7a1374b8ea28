"""Reads PTS's environment variables."""

import os
import re
from collections.abc import Callable

# The variables that say what to measure and how, which a fleet's hosts get too.
RUN_VARIABLE = re.compile(
    r"FORCE_\w*(?:TIMES_TO_RUN|DURATION)\w*|PRESET_OPTIONS\w*|SKIP_TEST\w+|MONITOR(?:_INTERVAL)?"
    r"|TOTAL_LOOP_\w+|IGNORE_RUNS|LIMIT_ELAPSED_TEST_TIME|TEST_TIMEOUT_AFTER|PERFORMANCE_PER_WATT"
    r"|TEST_EXEC_PREPEND|EXECUTE_BINARY_PREPEND|COST_PERF_PER_DOLLAR"
)
PRESETS = "PRESET_OPTIONS"
PRESET_VALUES = "PRESET_OPTIONS_VALUES"

_WITHOUT_EFFECT = {
    "TEST_EXECUTION_SORT": "every round is shuffled, and results keep the order given",
    "FORCE_MIN_TIMES_TO_RUN_CUTOFF": "the least number of trials holds for every test",
    "REMOVE_TESTS_ON_COMPLETION": "use remove-installed-test",
    "PTS_CONCURRENT_TEST_RUNS": "only one trial runs at a time",
}


def text(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def is_switched_on(variable: str) -> bool:
    return text(variable) not in ("", "0")


def items(variable: str, separator: str = ",") -> list[str]:
    """The parts of a list. `separator` is a regular expression."""
    return [item.strip() for item in re.split(separator, text(variable)) if item.strip()]


def exec_prefix() -> str:
    """The command that goes before every test."""
    return text("TEST_EXEC_PREPEND") or text("EXECUTE_BINARY_PREPEND")


def ignored() -> list[str]:
    """A sentence for each variable that is set and has no effect."""
    return [f"{name} has no effect: {why}." for name, why in _WITHOUT_EFFECT.items() if text(name)]


def skip_reason(names_test: Callable[[str], bool], description: str, test_type: str) -> str:
    """Which of the variables for skipping tests names a case."""
    tests = {
        "SKIP_TESTS": names_test,
        "SKIP_TESTS_HAVING_ARGS": lambda item: item.casefold() in description.casefold(),
        "SKIP_TESTING_SUBSYSTEMS": lambda item: item.lower() == test_type.lower(),
    }
    naming = (name for name, matches in tests.items() if any(map(matches, items(name))))
    return next((f"{name} names it" for name in naming), "")
