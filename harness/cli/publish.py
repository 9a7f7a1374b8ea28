"""The command that writes a static site."""

from argparse import ArgumentParser

from pts_py.harness.catalog.catalog_info import about
from pts_py.harness.cli import status
from pts_py.harness.cli.result_arguments import RESULT_HELP
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import typed_path
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.wording import counted

# Publishing more takes several seconds, so its steps are shown.
_MOST_QUIET_ENTRIES = 5_000


def publish(parser: ArgumentParser, argv: list[str]) -> int:
    parser.add_argument("results", nargs="+", metavar="RESULT", help=RESULT_HELP)
    parser.add_argument("--output", required=True, metavar="DIR", help="the site's folder")
    parser.add_argument("--title", help="the site's heading; default: the one that it has")
    parser.add_argument("--logs", action="store_true", help="include the ends of the test logs")
    parser.add_argument(
        "--prune", action="store_true", help="remove the published results and runs not given"
    )
    args = parser.parse_args(argv)
    if args.output.strip() in ("", "-"):
        raise InputError("A site is many files, so --output must name a folder.")

    from pts_py.reporting.pages.site import publisher

    sources = [open_result(reference) for reference in args.results]
    for source in sources:
        for message in source.messages:
            notify(message)
        if args.logs and source.folder is None:
            notify(f"{source.name} is not a result's folder, so it has no logs.")
    is_large = sum(source.file.entry_count for source in sources) > _MOST_QUIET_ENTRIES
    done = publisher.publish(
        sources,
        typed_path(args.output),
        about,
        title=args.title,
        logs=args.logs,
        prune=args.prune,
        progress=lambda step: notify(f"{step} ...") if is_large else None,
    )
    kept = f" Kept {done.kept} published before; --prune removes those." if done.kept else ""
    notify(f"Published {counted(done.written, 'result')}.{kept}")
    for copy in done.removed:
        notify(f"Pruned {copy.name}, and kept a copy in {copy}")
    print(done.front_page)
    return status.DONE
