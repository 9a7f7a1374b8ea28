"""Notes the options that an install gives its compilers, for the footnote under a graph."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pts_py.harness.install.variables import first_on_path
from pts_py.harness.pts_variables import is_switched_on

_TYPES = {
    "cc": "CC",
    "gcc": "CC",
    "clang": "CC",
    "c++": "CXX",
    "g++": "CXX",
    "clang++": "CXX",
    "gfortran": "F9X",
    "f95": "F9X",
}
_FOLDER = ".compilers"
_CALLS = "calls"
# The wrapper takes itself off the PATH, where a launcher such as ccache would find it again.
_WRAPPER = """#!/bin/sh
printf '%s\\n' {name}" $*" >> {calls}
case $PATH in *{folder}*) PATH=${{PATH%%{folder}*}}${{PATH#*{folder}}} ;; esac
exec {real} "$@"
"""
# Options that affect speed. Those with a path are left out, as it is local to this machine.
_SHOWN = re.compile(r"-(?:O|f|m|l|std=|pthread$|static$|shared$|ansi$|pipe$|rdynamic$)[\w=+.,:-]*")
_TRIAL_BUILD = re.compile(r"conftest|cmTC_|CompilerId|sanitycheck")


@contextmanager
def logged_compilers(install: Path, environment: dict[str, str]) -> Iterator[dict[str, str]]:
    """Give an environment whose compilers log their calls in the install folder."""
    if is_switched_on("NO_COMPILER_MASK"):
        yield environment
        return
    folder = install / _FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    wrapped = dict(environment)
    found = {name: shutil.which(name, path=environment["PATH"]) for name in _TYPES}
    for variable in ("CC", "CXX", "FC"):
        chosen = environment.get(variable, "")
        if (real := shutil.which(chosen, path=environment["PATH"])) and _type_of(Path(real).name):
            found[Path(real).name] = real
            wrapped[variable] = Path(real).name
    compilers = {folder / name: real for name, real in found.items() if real}
    for wrapper, real in compilers.items():
        words = {
            "name": wrapper.name,
            "calls": folder / _CALLS,
            "folder": f"{folder}:",
            "real": real,
        }
        script = _WRAPPER.format_map({key: shlex.quote(str(word)) for key, word in words.items()})
        wrapper.write_bytes(os.fsencode(script))
        wrapper.chmod(0o755)
    try:
        yield first_on_path(wrapped, folder)
    finally:
        # Stop logging but keep the wrappers: build files hold their paths, and builds may be timed.
        for wrapper, real in compilers.items():
            if wrapper.exists():
                wrapper.unlink()
                wrapper.symlink_to(real)


def compiler_options(install: Path) -> dict[str, str]:
    """PTS's `compiler-options`: those of the last link, and of the compilation before it."""
    path = install / _FOLDER / _CALLS
    if not path.is_file():
        return {}
    compiling: list[str] = []
    chosen: list[str] = []
    with path.open(errors="replace") as calls:
        for call in calls:
            words = call.split()
            if not _builds_something(words) or _TRIAL_BUILD.search(call):
                continue
            if "-c" in words:
                compiling = words
            else:
                chosen = [words[0], *compiling[1:], *words[1:]]
    compiler, *words = chosen or compiling or [""]
    options = " ".join(dict.fromkeys(filter(_SHOWN.fullmatch, _last_level_only(words))))
    if not options:
        return {}
    return {"compiler-type": _type_of(compiler), "compiler": compiler, "compiler-options": options}


def _type_of(name: str) -> str:
    """The language of a compiler such as `g++`, `clang-17` or `aarch64-linux-gnu-gcc`."""
    return next((_TYPES[part] for part in name.split("-") if part in _TYPES), "")


def _builds_something(words: list[str]) -> bool:
    has_input = any("." in word and not word.startswith("-") for word in words[1:])
    return has_input and bool(_type_of(words[0])) and not {"-E", "-M", "-MM"} & set(words)


def _last_level_only(words: list[str]) -> list[str]:
    """Keep only the last `-O` option, which is the one that a compiler obeys."""
    levels = [word for word in words if word.startswith("-O")]
    return [word for word in words if word not in levels or word == levels[-1]]
