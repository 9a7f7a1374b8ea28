"""`fleet run`, `status`, `collect`, `retry` and `stop`."""

import shlex
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from pts_py.harness.cli import run_arguments, status
from pts_py.harness.cli.experiment import parse_with_experiment
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.wording import counted

if TYPE_CHECKING:
    from pts_py.harness.fleet.runs import FleetHost, FleetRun

_ACTIONS = {
    "run": "benchmark every host, and merge the results",
    "status": "show how far each host is; change nothing",
    "collect": "pick a run up again: resume what was cut short, wait, and merge",
    "retry": "like collect, but also give failed and stopped hosts another go",
    "stop": "end the hosts' runs, and merge what they have",
}
# Flags of `benchmark` that the controller deals with itself.
_NOT_PASSED_ON = ("tests", "option", "variant", "name", "id")
# Flags of `benchmark` that are refused, each with what to do instead.
_CHECK = "check its result with `pts-py compare`"
_REFUSED = {
    "dry-run": "`pts-py benchmark --dry-run` shows the plan for this machine",
    "fail-on-regression": _CHECK,
    "fail-on-p99-regression": _CHECK,
    "min-cosine": _CHECK,
}


def fleet(parser: ArgumentParser, argv: list[str]) -> int:
    parser.epilog = " ".join(f"{name}: {summary}." for name, summary in _ACTIONS.items())
    parser.add_argument("action", choices=_ACTIONS)
    action = parser.parse_args(argv[:1]).action
    own = type(parser)(f"{parser.prog} {action}", description=_ACTIONS[action], allow_abbrev=False)
    own.set_defaults(command="benchmark", action=action)
    _add_arguments(own, action)
    if action == "run":
        return _run(parse_with_experiment(own, argv[1:]))
    return _revisit(own.parse_intermixed_args(argv[1:]))


def _add_arguments(parser: ArgumentParser, action: str) -> None:
    add = parser.add_argument
    if action == "run":
        run_arguments.add_benchmark_arguments(parser)
        for flag in _REFUSED:
            add(f"--{flag}", help=SUPPRESS, action="store_true" if flag == "dry-run" else "store")
        add("--hosts", metavar="A,B,C", help="hosts as [USER@]HOST[:PORT], instead of an inventory")
        add("--detach", action="store_true", help="start the hosts, and leave")
        summary = "wait this long for a busy host to fall idle (default: %(default)s)"
        add("--wait-idle", type=_minutes, default=10, metavar="MINUTES", help=summary)
    else:
        add("result", nargs="?", metavar="RESULT", help="(default: that of the last fleet run)")
    add("--inventory", "-i", action="append", default=[], metavar="FILE", help="for Ansible")
    add("--limit", "-l", metavar="PATTERN", help="only these hosts or groups")
    if action in ("run", "collect", "retry"):
        summary = "longest time between progress reports (default: 60)"
        add("--poll", type=run_arguments.amount, metavar="SECONDS", help=summary)
        summary = "keep trying this long to reach a host that was running (default: %(default)s)"
        add("--patience", type=_minutes, default=10, metavar="MINUTES", help=summary)


def _minutes(text: str) -> float:
    return 0 if text.strip() == "0" else run_arguments.amount(text)


def _run(args: Namespace) -> int:
    from pts_py.harness.cli.benchmark import naming_from, selected
    from pts_py.harness.fleet import driver
    from pts_py.harness.fleet.request import FleetRequest
    from pts_py.harness.system.sensors import choose_sensors

    for flag, instead in _REFUSED.items():
        if getattr(args, flag.replace("-", "_")):
            raise InputError(f"A fleet run does not take {flag}: {instead}.")
    if bool(args.inventory) == (args.hosts is not None):
        raise InputError("Name the hosts with either --inventory FILE or --hosts a,b,c.")
    # Mistakes are refused here, and not by each host.
    choose_sensors(list(run_arguments.settings_from(args).sensors))
    selection = selected(args)
    order = FleetRequest(
        args.tests, args.option, args.variant, _passed_on(args), selection, 60 * args.wait_idle
    )
    targets = driver.Targets(args.inventory, args.hosts, args.limit)
    job = driver.create_job(order, targets, naming_from(args, selection))
    hosts = counted(len(job.hosts), "host")
    notify(f"Running on {hosts}. If this is cut short, go on with: {_command('collect', job)}")
    if not args.detach:
        return _drive([(job, job.hosts)], args)
    driver.begin(job, job.hosts, "advance", _progress())
    print(_host_table([job]))
    return status.DONE if all(host.state == "running" for host in job.hosts) else status.FAILED


def _passed_on(args: Namespace) -> list[str]:
    reference = ArgumentParser()
    run_arguments.add_benchmark_arguments(reference)
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, default in vars(reference.parse_args(["TEST"])).items()
        if name not in _NOT_PASSED_ON and (value := getattr(args, name)) != default
    ]


def _revisit(args: Namespace) -> int:
    from pts_py.harness.fleet.transport import visit

    work = _chosen_hosts(args)
    if args.action in ("collect", "retry"):
        return _drive(work, args)
    for job, hosts in work:
        unfinished = [host for host in hosts if not host.ended]
        visit(job, unfinished, "stop" if args.action == "stop" else "look", lambda _: None)
    jobs = [job for job, _ in work]
    if args.action == "stop":
        _show_result(jobs)
    else:
        print(_host_table(jobs))
    bad = ("unreachable", "running") if args.action == "stop" else ("unreachable", "failed")
    failed = any(host.state in bad for _, hosts in work for host in hosts)
    return status.FAILED if failed else status.DONE


def _chosen_hosts(args: Namespace) -> "list[tuple[FleetRun, list[FleetHost]]]":
    from pts_py.harness.fleet.inventories import given_inventory, host_names

    work = []
    for job in _jobs_of(args.result):
        if args.inventory:
            job.inventory = given_inventory(args.inventory)
        names = args.limit and set(host_names(job.inventory, args.limit))
        work.append((job, [host for host in job.hosts if not names or host.name in names]))
    if not any(hosts for _, hosts in work):
        raise InputError(f"--limit {args.limit} leaves none of this run's hosts.")
    return work


def _jobs_of(title: str | None) -> "list[FleetRun]":
    from pts_py.harness.fleet.runs import saved_jobs
    from pts_py.reporting.results.store import result_folder

    jobs = [job for job in saved_jobs() if job.hosts]
    if not jobs:
        raise InputError("No fleet run has been started from this data folder.")
    name = result_folder(title).name if title else jobs[-1].result
    if chosen := [job for job in jobs if job.result == name]:
        return chosen
    raise unknown_name("fleet run", name, [job.result for job in jobs])


def _drive(work: "list[tuple[FleetRun, list[FleetHost]]]", args: Namespace) -> int:
    from pts_py.harness.fleet import driver

    show, retrying = _progress(), args.action == "retry"
    first = work[0][0]
    try:
        for job, hosts in work:
            due = [h for h in hosts if not h.ended or (retrying and h.state != "done")]
            driver.begin(job, due, "retry" if retrying else "advance", show)
        for job, hosts in work:
            driver.follow(job, hosts, driver.Polling(args.poll, 60 * args.patience), show)
            driver.release_bundles(job)
    except KeyboardInterrupt:
        notify(f"The hosts go on. Pick the run up with: {_command('collect', first)}")
        notify(f"Or end it with: {_command('stop', first)}")
        return status.INTERRUPTED
    _show_result(_jobs_of(first.result))
    if all(host.state == "done" for _, hosts in work for host in hosts):
        return status.DONE
    notify(f"To try the other hosts again: {_command('retry', first)} [--limit HOST]")
    return status.FAILED


def _progress() -> "Callable[[FleetHost], None]":
    """Prints a host's line whenever it changes."""
    shown: dict[str, str] = {}

    def show(host: "FleetHost") -> None:
        if shown.get(host.name) != (line := f"{host.name}: {_state(host)}"):
            shown[host.name] = line
            notify(line)

    return show


def _state(host: "FleetHost") -> str:
    trials = f", {counted(host.trials, 'trial')}" if host.trials else ""
    return f"{host.state}{trials}{f': {host.detail}' if host.detail else ''}"


def _host_table(jobs: "list[FleetRun]") -> str:
    from pts_py.harness.fleet.transport import HOST_LOG

    hosts = [(job, host) for job in jobs for host in job.hosts]
    width = max(len(host.name) for _, host in hosts)
    lines = []
    for job, host in hosts:
        alias = "" if host.label.startswith(host.name) else f" (saved as {host.label})"
        lines.append(f"{host.name:{width}}  {_state(host)}{alias}")
        if host.state == "failed" and host.reached:
            lines.append(f"{'':{width}}  Log: {job.inbox(host) / HOST_LOG}")
    counts = Counter(host.state for _, host in hosts)
    totals = ", ".join(f"{count} {state}" for state, count in counts.items())
    return "\n".join([*lines, f"{jobs[0].result}: {totals}"])


def _show_result(jobs: "list[FleetRun]") -> None:
    from pts_py.harness.cli.pages import write_saved_page
    from pts_py.harness.fleet.collect import gather

    file = gather(jobs)
    print(_host_table(jobs))
    if file is not None:
        print(f"Result page: {write_saved_page(jobs[0].result)}")


def _command(action: str, job: "FleetRun") -> str:
    return f"pts-py fleet {action} {shlex.quote(job.result)}"
