"""A profile's shell scripts, and the status files by which they report failure."""

import shlex
import tempfile
from pathlib import Path

from pts_py.harness.catalog.model import Profile
from pts_py.harness.catalog.shell_scripts import script_command
from pts_py.harness.errors import Failure
from pts_py.harness.install.folders import install_folder
from pts_py.harness.install.model import Installation, Unsupported
from pts_py.harness.install.steps import Steps, telling_line
from pts_py.harness.install.variables import first_on_path, script_variables
from pts_py.harness.process.supervisor import Supervisor
from pts_py.harness.pts_variables import is_switched_on

_LONGEST_NOTE = 2048


def with_ancestors_on_path(environment: dict[str, str], profile: Profile) -> dict[str, str]:
    return first_on_path(environment, *(install_folder(a.id) for a in profile.lineage[1:]))


def run_script(
    supervisor: Supervisor,
    installation: Installation,
    profile: Profile,
    step: str,
    command_line: str,
    log: Path,
    timeout: float,
) -> None:
    """Run the `pre`, `interim` or `post` script of the profile, then those of its ancestors.

    Their exit statuses mean nothing, as in PTS: most end with an `rm` or a `kill` that may fail.
    What `pre` and `interim` leave running, such as a server, lives until `post` has run.
    """
    status_file = f"{step}-test-exit-status"
    take_status(installation.folder, status_file)
    scripts = [script for owner in profile.lineage if (script := owner.script(step))]
    for script in scripts:
        finished = supervisor.run(
            ["/bin/sh", "-c", f"{shlex.join(script_command(script))} {command_line}"],
            cwd=installation.folder,
            env=with_ancestors_on_path(installation.environment, profile),
            output=log,
            timeout=timeout,
            keep_children=step != "post" or script != scripts[-1],
        )
        if finished.timed_out:
            raise Failure(f"{script.name} {finished.problem}.")
        if status := take_status(installation.folder, status_file):
            said = f" It said: {line!r}." if (line := telling_line(log)) else ""
            raise Failure(f"{script.name} wrote status {status} to {status_file}.{said}")


def check_support(profile: Profile) -> None:
    """Raise Unsupported if the profile's `support-check.sh` objects to this machine."""
    script = profile.script("support-check")
    if script is None or is_switched_on("SKIP_TEST_SUPPORT_CHECKS"):
        return
    folder = install_folder(profile.id)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        objection = Path(scratch, "objection")
        environment = script_variables(profile) | {"TEST_CUSTOM_ERROR": str(objection)}
        steps = Steps("The support check", Path(scratch, "log"), folder, environment)
        steps.attempt(script_command(script))
        if reason := take_note(objection):
            raise Unsupported(reason)


def take_status(folder: Path, name: str) -> int:
    """Read and delete a status file. None, or an empty one, means success; words mean failure."""
    text = take_note(folder / name)
    try:
        return next((status for word in text.split() if (status := int(word))), 0)
    except ValueError:
        return 1


def take_note(path: Path) -> str:
    """Read and delete a short file that a script left, as one line that is safe to print."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_LONGEST_NOTE)
    except FileNotFoundError:
        return ""
    path.unlink()
    return "".join(filter(str.isprintable, " ".join(text.split())))
