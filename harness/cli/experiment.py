"""Experiment files: the long flags of `benchmark` by name, in TOML."""

import json
import os
import re
import shlex
import tomllib
from argparse import ArgumentError, ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pts_py.harness.catalog.names import parse_id, same_name
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.home import typed_path

_LARGEST_BYTES = 2**20
_VARIANT_KEYS = ("option", "env", "pip", "python", "prefix")
# A flag on the command line also replaces the keys that it excludes.
_EXCLUDED = {
    "trials": ("budget", "max_trials"),
    "budget": ("trials", "spread"),
    "max_trials": ("trials",),
    "spread": ("budget",),
    "hosts": ("inventory",),
    "inventory": ("hosts",),
}
_PATH_LIKE = re.compile(r"[/\\]|\.\w*[A-Za-z]\w*(:\w+)?$")

Place = tuple[str, ...]


def parse_with_experiment(parser: ArgumentParser, argv: list[str]) -> Namespace:
    """The arguments. If the test is a `.toml` file, it gives what the command line does not."""
    typed = parser.parse_intermixed_args(argv)
    if not any(test.lower().endswith(".toml") for test in typed.tests):
        return typed
    if len(typed.tests) > 1:
        raise InputError("An experiment file names its own tests, so give it as the only TEST.")
    stored = _Experiment(typed_path(typed.tests[0]), parser).arguments()
    for flag, excluded in _EXCLUDED.items():
        for name in excluded if getattr(typed, flag, None) else ():
            setattr(stored, name, parser.get_default(name))
    tests = stored.tests
    stored.option = [
        option
        for option in stored.option
        if not any(same_name(_key(option), _key(given)) for given in typed.option)
    ]
    # Packages and prefixes add up, so the file's must go. Other settings are overwritten.
    replaced = {key for key in map(_key, typed.variant) if key.endswith((":pip", ":prefix"))}
    stored.variant = [spec for spec in stored.variant if _key(spec) not in replaced]
    if getattr(typed, "inventory", None):
        stored.inventory = []
    merged = parser.parse_intermixed_args(argv, stored)
    merged.tests = tests
    return merged


def _key(setting: str) -> str:
    return setting.partition("=")[0].strip()


class _Experiment:
    def __init__(self, path: Path, parser: ArgumentParser) -> None:
        self._path, self._folder, self._parser = path, path.absolute().parent, parser
        try:
            with path.open("rb") as file:
                content = file.read(_LARGEST_BYTES + 1)
            if len(content) > _LARGEST_BYTES:
                raise InputError(f"{path} is over 1 MB, too large for an experiment file.")
            self._text = content.decode(json.detect_encoding(content))
            self._table = tomllib.loads(self._text)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            hint = " Write a path with /." if re.search(r"\\|hex", str(error)) else ""
            raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None

    def arguments(self) -> Namespace:
        found = self._parser.parse_intermixed_args(["TEST"])
        flags = {name.replace("_", "-") for name in vars(found)}
        flags -= {"tests", "option", "variant", "command", "action"}
        for key, value in self._table.items():
            if key in flags:
                self._set_flag(found, key, value)
            elif key not in ("tests", "options", "variants"):
                known = ("tests", "options", "variants", *sorted(flags))
                raise self._error((key,), str(unknown_name("key", key, known)))
        tests = self._texts(("tests",), self._table.get("tests", []))
        if not tests:
            raise InputError(f'{self._path} names no test. Add a line such as tests = ["onnx"].')
        found.tests = list(map(self._test, tests))
        found.option = [
            f"{key}={self._option_value(text)}"
            for key, value in self._settings(("options",), self._table.get("options", {}), flags)
            for text in self._texts(("options", key), value, may_be_empty=False)
        ]
        variants = self._subtable(("variants",), self._table.get("variants", {}))
        found.variant = [spec for name in variants for spec in self._variant(name, variants[name])]
        return found

    def _set_flag(self, found: Namespace, key: str, value: object) -> None:
        default = self._parser.get_default(key.replace("-", "_"))
        if isinstance(default, bool) or (key == "monitor" and isinstance(value, bool)):
            if not isinstance(value, bool):
                raise self._error((key,), f"It takes true or false, not {_kind(value)}.")
            words = [f"--{key}"] * value
        elif isinstance(default, list):
            words = [f"--{key}={self._anchored(text)}" for text in self._texts((key,), value)]
        elif key == "monitor":
            words = [f"--{key}={','.join(self._texts((key,), value))}"]
        else:
            text = self._one((key,), value)
            words = [f"--{key}={self._python(text) if key == 'python' else text}"]
        self._parser.exit_on_error = False
        try:
            self._parser.parse_known_args([*words, "TEST"], found)
        except ArgumentError as error:
            raise self._error((key,), f"{error.message}.") from None
        finally:
            self._parser.exit_on_error = True

    def _variant(self, name: str, table: object) -> Iterator[str]:
        if ":" in name:
            raise self._error(("variants", name), "A variant's name cannot hold a colon.")
        yield name
        for kind, value in self._subtable(("variants", name), table).items():
            place = ("variants", name, kind)
            if kind in ("option", "env"):
                for key, setting in self._settings(place, value):
                    text = self._one((*place, key), setting)
                    text = self._option_value(text) if kind == "option" else text
                    yield f"{name}:{kind}={key}={text}"
            elif kind == "pip":
                for text in self._texts(place, value):
                    yield f"{name}:pip={self._anchored(text)}"
            elif kind == "python":
                yield f"{name}:python={self._python(self._one(place, value))}"
            elif kind == "prefix":
                program, space, rest = self._one(place, value).strip().partition(" ")
                if "/" in program and (path := self._anchored(program)) != program:
                    program = shlex.quote(path)
                yield f"{name}:prefix={program}{space}{rest}"
            else:
                raise self._error(place, str(unknown_name("key", kind, _VARIANT_KEYS)))

    def _settings(
        self, place: Place, table: object, flags: set[str] | None = None
    ) -> Iterator[tuple[str, object]]:
        """TOML reads `onnx.batch = 8`, an option of one test, as a table."""
        for key, value in self._subtable(place, table).items():
            if key == "tests" or (flags and key in flags and "-" in key):
                raise self._error((*place, key), "Move it above the first [table].")
            if isinstance(value, dict):
                yield from ((f"{key}.{inner}", each) for inner, each in value.items())
            else:
                yield key, value

    def _subtable(self, place: Place, value: object) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise self._error(place, f"It takes a table of keys and values, not {_kind(value)}.")
        return value

    def _texts(self, place: Place, value: object, may_be_empty: bool = True) -> list[str]:
        if value == [] and not may_be_empty:
            raise self._error(place, "It needs at least one value.")
        return [self._one(place, each) for each in (value if isinstance(value, list) else [value])]

    def _one(self, place: Place, value: object) -> str:
        if type(value) not in (str, int, float) or "\0" in str(value):
            raise self._error(place, f"It takes a number or text in quotes, not {_kind(value)}.")
        return str(value)

    def _test(self, text: str) -> str:
        """A bare name is a folder's only if that holds a profile, a suite or a result."""
        markers = ("test-definition.xml", "suite-definition.xml", "composite.xml")
        if any(os.access(self._folder / text / marker, os.F_OK) for marker in markers):
            return str(self._folder / text)
        is_id = parse_id(text) and not any(
            os.access(r / text, os.F_OK) for r in (self._folder, Path())
        )
        return text if is_id else self._anchored(text)

    def _python(self, text: str) -> str:
        path = self._folder / text
        return str(path) if os.access(path / "bin" / "python", os.F_OK) else self._anchored(text)

    def _option_value(self, text: str) -> str:
        if os.access(self._folder / text, os.F_OK) or not _PATH_LIKE.search(text):
            return self._anchored(text)
        return ",".join(self._anchored(part.strip()) for part in text.split(","))

    def _anchored(self, text: str) -> str:
        """A path from the file's folder. The same path from the working folder never stands in."""
        path = text.replace("\\", "/")
        first = path.partition("/")[0].partition(":")[0]
        if (
            not _PATH_LIKE.search(text)
            or not first
            or text.startswith(("~", "hf:", "http:", "https:"))
        ):
            return text
        is_file_name = first.lower().endswith((".onnx", ".xml", ".npz", ".py", ".pt2"))
        if is_file_name or any(os.access(root / first, os.F_OK) for root in (self._folder, Path())):
            return str(self._folder / path)
        return text

    def _error(self, place: Place, message: str) -> InputError:
        """With the line of the last key, sought after each of the keys above it."""
        position = 0
        for key in place:
            pattern = rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(key)}(?=[\"']?\s*[=.\]])"
            start = self._text.rfind("\n", 0, position) + 1
            if found := re.compile(pattern).search(self._text, start):
                position = found.end()
        line = self._text.count("\n", 0, position) + 1
        return InputError(f"{self._path}, line {line}, {'.'.join(place)}: {message}")


def _kind(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return json.dumps(value, default=str)[:60]
