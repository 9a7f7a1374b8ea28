"""The system packages that a profile needs and the machine lacks. They are never installed."""

import os
import shlex
import shutil
from collections.abc import Iterable
from functools import cache
from glob import escape, glob
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog.model import Profile
from pts_py.harness.errors import Failure
from pts_py.harness.messages import notify
from pts_py.harness.pts_variables import is_switched_on
from pts_py.harness.system.sysfs import program_output

_PREFIXES = ("/usr", "/usr/local", "/opt/homebrew", "/Library/Developer/*/SDKs/MacOSX.sdk/usr")
# Distributions put a folder or two of their own between these and a profile's relative name.
_FILE_FOLDERS = ("include", "include/*", "include/*/*", "lib*", "lib*/*", "lib/erlang/lib/*/ebin")
_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
_COMMAND_FOLDERS = ("/usr/sbin", "/sbin", "/usr/games")


class Package(NamedTuple):
    name: str
    # Each of these must be there; one with commas may be any of its parts.
    signs: tuple[str, ...]
    apt: tuple[str, ...]
    dnf: tuple[str, ...]

    @property
    def is_advisory(self) -> bool:
        """Profiles also list libraries and paths that they use only where they exist."""
        return self.name.startswith("/") or self.name.endswith(".so")


def missing_packages(profile: Profile) -> list[Package]:
    skipped = _words([os.environ.get("SKIP_EXTERNAL_DEPENDENCIES", "").lower()])
    generic = [name.lower() for name in _words(profile.external_dependencies)]
    names = [*generic, *_words(profile.system_dependencies)]
    script = profile.script("install")
    if script and b"$PHP_BIN" in script.read_bytes() and not os.environ.get("PHP_BIN"):
        names.append("php")
    packages = [_package(name) for name in dict.fromkeys(names) if name.lower() not in skipped]
    return [
        package
        for package in packages
        if not all(any(map(_is_present, sign.split(","))) for sign in package.signs)
    ]


def require_packages(profile: Profile) -> None:
    if is_switched_on("NO_EXTERNAL_DEPENDENCIES") or not (missing := missing_packages(profile)):
        return
    names = ", ".join(package.name for package in missing)
    commands = " and ".join(f"`{command}`" for command in install_commands(missing))
    message = f"{profile.id} asks for system packages that are missing: {names}. Run {commands}."
    if not all(package.is_advisory for package in missing):
        raise Failure(f"{message} To try without them, set NO_EXTERNAL_DEPENDENCIES=1.")
    notify(f"{message} Trying without them.")


def install_commands(packages: list[Package]) -> list[str]:
    """What the user can type to get the packages."""
    sudo = "sudo " if os.geteuid() else ""
    if shutil.which("apt-get"):
        names = dict.fromkeys(name for package in packages for name in package.apt)
        searches = [f"apt-file search {shlex.quote(p.name)}" for p in packages if not p.apt]
        return [f"{sudo}apt-get install {shlex.join(names)}"] * bool(names) + searches
    if shutil.which("dnf"):
        names = dict.fromkeys(name for package in packages for name in package.dnf)
        return [f"{sudo}dnf install {shlex.join(names)}"]
    signs = (sign.partition(",")[0] for package in packages for sign in package.signs)
    return [f"# with your package manager, whatever provides: {' '.join(signs)}"]


def _words(items: Iterable[str]) -> list[str]:
    return " ".join(items).replace(",", " ").split()


def _package(name: str) -> Package:
    signs, apt, dnf = _table().get(name, ((), (), ()))
    signs = signs or (name,)
    own_package = (name,) if _is_command(name) else ()
    return Package(name, signs, apt or own_package, dnf or (_provider(signs[0]),))


def _provider(sign: str) -> str:
    """dnf finds a package by a file that it holds."""
    if sign.startswith("/"):
        return sign
    return f"*bin/{sign}" if _is_command(sign) else f"*/{sign}"


@cache
def _table() -> dict[str, tuple[tuple[str, ...], ...]]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    rows = (line.split("|") for line in lines if line and not line.startswith("#"))
    return {name.strip(): tuple(tuple(cell.split()) for cell in cells) for name, *cells in rows}


def _is_command(sign: str) -> bool:
    return "/" not in sign and not Path(sign).suffix[1:].isalpha() and ".so." not in sign


def _is_present(sign: str) -> bool:
    if module := sign.partition("import:")[2]:
        return bool(program_output("python3", "-c", f"import {module}; print(1)"))
    if sign.startswith("/"):
        return bool(glob(sign))  # noqa: PTH207
    if shutil.which(sign, path=os.pathsep.join([*os.get_exec_path(), *_COMMAND_FOLDERS])):
        return True
    return not _is_command(sign) and any((folder / sign).exists() for folder in _file_folders())


@cache
def _file_folders() -> list[Path]:
    named = (os.environ.get(variable, "").split(os.pathsep) for variable in _SEARCH_VARIABLES)
    patterns = [escape(folder) for folders in named for folder in folders if folder]
    patterns += [f"{prefix}/{folder}/" for prefix in _PREFIXES for folder in _FILE_FOLDERS]
    return [Path(folder) for pattern in patterns for folder in glob(pattern)]  # noqa: PTH207
