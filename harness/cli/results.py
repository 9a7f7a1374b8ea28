"""Lists and removes saved results. Neither opens more than it must, so both are instant."""

import shlex
from argparse import ArgumentParser

from pts_py.harness.cli import status
from pts_py.harness.messages import notify
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.terminal import plain, wrapped
from pts_py.reporting.results import store


def list_saved_results(parser: ArgumentParser, argv: list[str]) -> int:
    parser.parse_args(argv)
    folders, ours = store.saved_folders(), set(store.saved_names())
    if not folders:
        notify("There are no saved results yet. `pts-py benchmark onnx` makes one.")
        return status.DONE
    from pts_py.reporting.results.headers import read_header

    for name, folder in folders.items():
        origin = "" if name in ours else "(PTS)"
        try:
            header = read_header(folder / store.COMPOSITE)
        except InputError as error:
            print(plain(name), *wrapped(str(error), "  ", ""), sep="\n")
            continue
        title = "" if header.title == name else header.title
        print(plain("  ".join(filter(None, (name, header.last_modified, title, origin)))))
        print(*wrapped(f"Runs: {', '.join(header.runs) or 'none'}", "  "), sep="\n")
    return status.DONE


def remove_result(parser: ArgumentParser, argv: list[str]) -> int:
    from pts_py.harness.measure.plan import plan_path

    parser.add_argument("names", nargs="+", metavar="RESULT", help="a saved name")
    for folder in dict.fromkeys(map(store.own_folder, parser.parse_args(argv).names)):
        trash = store.trash_result(folder)
        # The plan of an unfinished run holds paths and variables' values, and no measurement.
        for journal in trash.glob("journal/*"):
            plan_path(journal.stem).unlink(missing_ok=True)
        restore = shlex.join(["pts-py", "clone-result", str(trash), "--name", folder.name])
        notify(f"Removed {folder.name}. To restore it: {restore}")
    return status.DONE
