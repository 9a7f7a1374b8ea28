"""Variants: set-ups that are measured in the same rounds and differ in a setting."""

import re
import shlex
import shutil
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pts_py.harness.install.installer import PythonSetup
from pts_py.reporting.errors import InputError, unknown_name
from pts_py.reporting.home import typed_path
from pts_py.reporting.results.names import checked_run_name
from pts_py.reporting.results.privacy import recordable_variable, scrub

_KINDS = ("env", "pip", "python", "option", "prefix")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
# A shorter value is no secret, and hiding it would garble the text around it.
_SHORTEST_SECRET = 6


class Variant(Struct, frozen=True):
    name: str = ""
    env: dict[str, str] = {}
    pip: tuple[str, ...] = ()
    python: str = ""
    options: dict[str, str] = {}
    prefix: tuple[str, ...] = ()

    @property
    def setup(self) -> PythonSetup:
        return PythonSetup(Path(self.python) if self.python else None, self.pip)

    def recordable_settings(self) -> list[str]:
        """The settings other than options, fit to be published."""
        prefix = " ".join(
            recordable_variable(*found.groups()) if (found := _ASSIGNMENT.fullmatch(word)) else word
            for word in self.prefix
        )
        settings = [f"env={recordable_variable(*item)}" for item in self.env.items()]
        settings += [f"pip={requirement}" for requirement in self.pip]
        if self.python:
            settings.append(f"python=…/{Path(*Path(scrub(self.python)).parts[-3:])}")
        settings += [f"prefix={prefix}"] if prefix else []
        return [scrub(setting) for setting in settings]

    def publishable(self, text: str) -> str:
        """`text` without private facts, nor the values of variables that are stored by name."""
        assigned = [
            found.groups() for word in self.prefix if (found := _ASSIGNMENT.fullmatch(word))
        ]
        for name, value in (*self.env.items(), *assigned):
            if len(value) >= _SHORTEST_SECRET and recordable_variable(name, value) == name:
                text = text.replace(value, f"${name}")
        return scrub(text)


def parse_variants(specs: list[str], common: Variant) -> list[Variant]:
    """The variants of `NAME[:KIND=VALUE]` arguments, each on top of `common`, or `common` alone."""
    variants: dict[str, Variant] = {}
    for spec in specs:
        name, _, setting = (part.strip() for part in spec.partition(":"))
        if not name or (name.partition("=")[0] in _KINDS and "=" in name):
            raise InputError(f"--variant {spec}: start with a name, as in new:env=NAME=VALUE.")
        variant = variants.get(name) or replace(common, name=checked_run_name(name))
        variants[name] = _with_setting(variant, setting) if setting else variant
    return list(variants.values()) or [common]


def find_python(given: str) -> str:
    """The interpreter meant by a path, a command's name or an environment's folder."""
    path = typed_path(given)
    found = shutil.which(path / "bin" / "python") or shutil.which(path)
    if not found:
        raise InputError(f"{given} is neither a Python interpreter nor an environment's folder.")
    # Not resolved: an environment's interpreter is a link to the base one.
    return str(Path(found).absolute())


def split_command(text: str) -> tuple[str, ...]:
    """The words of a command that goes before the test, its program found from here."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"The command {text!r} cannot be read: {error}.") from error
    if not words:
        return ()
    if "/" in words[0]:
        words[0] = str(typed_path(words[0]).absolute())
    if not shutil.which(words[0]):
        raise InputError(f"The command {words[0]!r} was not found.")
    return tuple(words)


def _with_setting(variant: Variant, setting: str) -> Variant:
    kind, _, value = (part.strip() for part in setting.partition("="))
    kind = kind.lower()
    if kind not in _KINDS:
        raise unknown_name("kind of variant setting", kind, _KINDS)
    if not value:
        raise InputError(f"--variant {variant.name}: {kind}= needs a value.")
    if kind == "pip":
        return replace(variant, pip=(*variant.pip, value))
    if kind == "python":
        return replace(variant, python=find_python(value))
    if kind == "prefix":
        return replace(variant, prefix=(*variant.prefix, *split_command(value)))
    key, equals, choice = (part.strip() for part in value.partition("="))
    if not key or not equals or (kind == "env" and not _ASSIGNMENT.fullmatch(f"{key}=")):
        raise InputError(f"--variant {variant.name}: write {kind}=NAME=VALUE.")
    if kind == "env":
        return replace(variant, env={**variant.env, key: choice})
    return replace(variant, options={**variant.options, key: choice})
