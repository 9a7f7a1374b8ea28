"""The set-ups that a search chooses from, as cases of one profile."""

import math
from collections.abc import Collection, Sequence
from decimal import ROUND_DOWN, Context

from pts_py.harness.catalog.cases import distinct, with_option, without_options
from pts_py.harness.catalog.model import Case, Choice
from pts_py.harness.catalog.option_requests import chosen_for, read_wishes
from pts_py.harness.catalog.selection import select
from pts_py.reporting.errors import InputError

PROFILE = "backends"
MODEL, PRECISION, BATCH, RATE = "model", "precision", "batch", "rate"
THREADS, WORKERS = "threads", "concurrency"
FULL_PRECISION = "f32"
# Two values of any of these are different work, of which the lighter would always win.
_WORK = ("resolution", "sequence", "shape", "inputs", "input")
_BATCHES = (8, 32)
MOST_SET_UPS = 500


def set_ups(
    models: Sequence[str], options: Sequence[str], cores: int, has_target: bool
) -> list[Case]:
    """Those of the first model first. In each family, the defaults come first."""
    options = [*(f"{MODEL}={model}" for model in models), *options]
    given = select([PROFILE], options).cases
    chosen = chosen_for(given[0].profile, read_wishes(options))
    if RATE in chosen:
        raise InputError("tune finds the rate itself. To measure one, use `pts-py benchmark`.")
    for key in (*_WORK, BATCH) if has_target else _WORK:
        if len(set(chosen.get(key, ()))) > 1:
            raise InputError(f"All set-ups must do the same work, so give one value of {key}.")
    if PRECISION not in chosen:
        given = [each for case in given for each in _in_precisions(case, "inputs" in chosen)]
    cases = [each for case in given for each in _over_cores(case, chosen.keys(), cores)]
    if not has_target and not {BATCH, "shape", "inputs"} & chosen.keys():
        cases = [each for case in cases for each in _over_batches(case)]
    if len(cases := distinct(cases)) > MOST_SET_UPS:
        raise InputError(
            f"That makes {len(cases):,} set-ups, and the limit is {MOST_SET_UPS}. "
            "Narrow them with --option."
        )
    return cases


def _in_precisions(case: Case, has_inputs: bool) -> list[Case]:
    """A model that was calibrated and checked on made-up inputs could answer real ones wrongly."""
    if choice_of(case, PRECISION).via:
        return [case]
    if not _is_on_cpu(case):
        lower = ["f16"]
    else:
        lower = ["bf16", "int8"] if has_inputs or not choice_of(case, MODEL).source else ["bf16"]
    return [case, *(with_option(case, PRECISION, name) for name in lower)]


def _over_cores(case: Case, named: Collection[str], cores: int) -> list[Case]:
    if not _is_on_cpu(case) or (THREADS in named and WORKERS in named):
        return [case]
    if (threads := choice_of(case, THREADS).name).isdecimal():
        return [case, with_option(case, WORKERS, str(max(cores // int(threads), 1)))]
    counts = {*(2**power for power in range(int(math.log2(cores)) + 1)), cores}
    return [
        _sharing(case, n, cores) for n in ([workers(case)] if WORKERS in named else sorted(counts))
    ]


def _sharing(case: Case, count: int, cores: int) -> Case:
    if count == 1:
        return case
    case = with_option(case, THREADS, str(max(cores // count, 1)))
    return with_option(case, WORKERS, str(count))


def _over_batches(case: Case) -> list[Case]:
    if choice_of(case, BATCH).name != "1":
        return [case]
    return [case, *(with_option(case, BATCH, str(size)) for size in _BATCHES)]


def _is_on_cpu(case: Case) -> bool:
    return case.chooses("device", "CPU")


def choice_of(case: Case, option: str) -> Choice:
    return next(choice for choice in case.choices if choice.option == option)


def workers(case: Case) -> int:
    return int(choice_of(case, WORKERS).name)


def family(case: Case) -> str:
    """Set-ups of one family run the same file on the same runtime, in the same precision."""
    return without_options(case, (THREADS, WORKERS, BATCH, RATE))[0]


def options_of(case: Case) -> dict[str, str]:
    searched = (PRECISION, THREADS, WORKERS)
    return {c.option: c.name for c in case.choices if c.listed or c.option in searched}


def rounded_rate(rate: float) -> float:
    """Down to three digits."""
    return float(Context(3, ROUND_DOWN).create_decimal(repr(rate)))


def at_rate(case: Case, rate: float) -> Case:
    return with_option(case, RATE, f"{max(rate, 0.001):.6f}".rstrip("0").rstrip("."))
