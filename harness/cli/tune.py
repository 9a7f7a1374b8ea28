"""`tune`."""

import re
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator

from pts_py.harness.cli import status
from pts_py.harness.cli.benchmark import common_variant
from pts_py.harness.cli.run_arguments import add_python_argument, amount
from pts_py.harness.install.installer import install
from pts_py.harness.measure.benchmark import make_plan
from pts_py.harness.measure.plan import Destination
from pts_py.harness.measure.settings import Settings
from pts_py.harness.process.interrupts import catch_interrupts, uninterrupted
from pts_py.harness.search import tune as search
from pts_py.harness.search.space import set_ups
from pts_py.harness.search.strategy import Goal
from pts_py.harness.system.conditions import available_memory_mb
from pts_py.profiles.common.threads import auto_threads
from pts_py.reporting.analysis.comparison import compare
from pts_py.reporting.analysis.gate import checked_limits
from pts_py.reporting.analysis.summary import summary
from pts_py.reporting.export.terminal import wants_colour
from pts_py.reporting.export.text import summary_text
from pts_py.reporting.results import store
from pts_py.reporting.results.extras import Target
from pts_py.reporting.results.names import checked_run_name

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_MILLISECONDS = {"us": 0.001, "µs": 0.001, "μs": 0.001, "ms": 1, "s": 1000}
_STATUSES = {"confirmed": status.DONE, "out of time": status.POSSIBLE_REGRESSION}


def tune(parser: ArgumentParser, argv: list[str]) -> int:
    add = parser.add_argument
    add("models", nargs="+", metavar="MODEL", help="forms of one model; the first is the reference")
    add(
        "--target", type=target, metavar="p99=50ms", help="latency limit (default: seek throughput)"
    )
    add("--price", type=hourly_price, metavar="0.10/h", help="this machine's dollars an hour")
    summary = "fix or widen an option; `pts-py info backends` lists them"
    add("--option", action="append", default=[], metavar="KEY=A[,B]", help=summary)
    summary = "least agreement with the reference's outputs (default: %(default)s)"
    add("--min-cosine", type=float, default=Goal().min_cosine, metavar="X", help=summary)
    add("--budget", type=amount, metavar="MINUTES", help="measure for at most this long")
    add("--name", metavar="RESULT", help="result to create or add to (default: tune-DATE)")
    add("--id", metavar="RUN", help="name of the run (default: the processor's)")
    add_python_argument(parser)
    args = parser.parse_intermixed_args(argv)
    checked_limits(None, None, args.min_cosine)
    cases = set_ups(args.models, args.option, auto_threads(), bool(args.target))
    budget = args.budget and 60 * args.budget
    goal = Goal(args.target, args.price, args.min_cosine, budget, available_memory_mb())
    run, variant = checked_run_name(args.id) if args.id else "", common_variant(args)
    title = args.name or store.claim_name(f"tune {time.strftime('%Y-%m-%d')}")
    naming = Destination(store.result_folder(title).name, title, run=run)
    try:
        catch_interrupts()
        tuned = search.begin(make_plan(cases, [variant], Settings(), naming), goal, install)
    finally:
        store.release_name(naming.result)
    return _report(tuned, naming.result)


def finish_searches(result: str) -> Iterator[int]:
    """The exit status of each unfinished search of a result."""
    for tuned in search.resume(result, install):
        yield _report(tuned, result)
        if tuned.saved.interrupted:
            return


def target(text: str) -> Target:
    found = re.fullmatch(
        rf"p{_NUMBER}\s*(?:<=|[=<:≤])\s*{_NUMBER}\s*({'|'.join(_MILLISECONDS)})",
        text.strip().lower(),
    )
    if not found or not 50 <= float(found[1]) <= 99.9 or not 0 < float(found[2]) < 1e7:
        raise ArgumentTypeError(
            f"{text!r} is not a percentile from 50 to 99.9 and a time in ms or s, such as p99=50ms"
        )
    limit_ms = round(float(found[2]) * _MILLISECONDS[found[3]], 9)
    return Target(percentile=float(found[1]), limit_ms=limit_ms)


def hourly_price(text: str) -> float:
    found = re.fullmatch(rf"\$?\s*{_NUMBER}\s*(?:/\s*(?:h|hr|hour))?", text.strip().lower())
    if not found or not 0 < float(found[1]) < 1e7:
        raise ArgumentTypeError(f"{text!r} is not dollars an hour above 0, such as 0.10/h")
    return float(found[1])


def _report(tuned: search.Tuned, result: str) -> int:
    with uninterrupted():
        from pts_py.harness.cli.pages import write_saved_page

        page = write_saved_page(result)
    found = summary(compare(tuned.saved.file), tuned.saved.runs)
    print(summary_text(found, colour=wants_colour()))
    if tuned.snippet_folder:
        print(f"Run the Python above in: {tuned.snippet_folder}")
    print(f"Result page: {page}")
    if tuned.saved.interrupted:
        return status.INTERRUPTED
    return _STATUSES.get(tuned.tuning.outcome, status.FAILED)
