"""The experiment file that repeats a result.

A result is data, and an experiment file may run code. So whatever could be code is written as a
comment or as a placeholder, which the user has to replace.
"""

import json
import math
import re
from collections.abc import Iterator

from pts_py.reporting.export.terminal import plain
from pts_py.reporting.results.model import Result, ResultFile, Run
from pts_py.reporting.results.options import choices_of

_PROFILE = re.compile(r"\w[\w-]*/\w[\w.+-]*", re.ASCII)
_FILE = re.compile(r"(.+)@[0-9a-f]{12}")
_DATA_FILE = re.compile(r"\w[\w.+ -]*\.(onnx|npz|xml)")
_MAY_BE_CODE = re.compile(r"[/\\~]|^\s*(hf|https?):|\.(py|pt2?|so|dylib|dll)\b", re.IGNORECASE)
_HUB_MODEL = re.compile(r"hf://[\w.-]+/[\w.-]+@\w+/[\w./-]+\.(?:onnx|xml)\b")


def experiment_toml(file: ResultFile) -> str:
    """Empty if the file holds no result of a profile."""
    tests: dict[str, list[Result]] = {}
    for result in file.results:
        if _PROFILE.fullmatch(result.profile.strip()) and not result.parent.strip():
            tests.setdefault(result.profile.strip(), []).append(result)
    if not tests:
        return ""
    # By file name and hash. A file of that name from two repositories is left to the user.
    addresses: dict[str, set[str]] = {}
    for entry in (e for result in file.results for e in result.entries if "hf:" in e.json_text):
        for address in _HUB_MODEL.findall(str(entry.note("install-footnote") or "")):
            addresses.setdefault(address.rpartition("/")[2], set()).add(address)
    hub = {name: min(found) for name, found in addresses.items() if len(found) == 1}
    values = _Values(hub)
    lines = [f"tests = [{', '.join(map(_quoted, tests))}]"]
    options = [
        line
        for results in tests.values()
        for line in _option_lines(results, values, named=len(tests) > 1)
    ]
    lines += ["", "[options]", *options] if options else []
    lines += _variant_lines(file.runs, values)
    notes = [f"# {note}" for note in values.notes.values()]
    return "\n".join([*notes, *lines]) + "\n"


class _Values:
    """Writes choices as TOML, and collects what the user must be told of them."""

    def __init__(self, hub: dict[str, str]) -> None:
        self._hub = hub
        self.notes: dict[str, str] = {}
        self._hashes: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        found = _FILE.fullmatch(name)
        if (
            found
            and _DATA_FILE.fullmatch(found[1])
            and self._hashes.setdefault(found[1], name) == name
        ):
            if found[1] in self._hub:
                return _quoted(self._hub[found[1]])
            self.notes[name] = f"Put {found[1]} beside this file. The result has {name}."
            return _quoted(found[1])
        if found or _MAY_BE_CODE.search(name):
            self.notes["placeholder"] = "Replace each <...> with a file or value that you trust."
            return _quoted(f"<{re.sub('[,/]', ' ', name)}>")
        return name if re.fullmatch("0|[1-9][0-9]{0,8}", name) else _quoted(name)


def _option_lines(results: list[Result], values: _Values, named: bool) -> Iterator[str]:
    cases = [choices_of(result) for result in results]
    listed = {choice.id for case in cases for choice in case if choice.listed}
    names: dict[str, dict[str, None]] = {}
    for choice in (choice for case in cases for choice in case if choice.id in listed):
        names.setdefault(choice.id, {})[choice.name] = None
    if math.prod(map(len, names.values())) > len({result.arguments for result in results}):
        yield "# Every combination of these runs, which is more cases than the result has."
    for id, each in names.items():
        key = _key(f"{results[0].test}.{id}" if named else id)
        texts = list(map(values, each))
        yield f"{key} = {texts[0]}" if len(texts) == 1 else f"{key} = [{', '.join(texts)}]"


def _variant_lines(runs: tuple[Run, ...], values: _Values) -> Iterator[str]:
    """Of the last run that had variants."""
    last = next((run for run in reversed(runs) if run.extras.pairing or run.extras.variant), None)
    if last is None:
        return
    pairing = last.extras.pairing
    for run in [run for run in runs if run.extras.pairing == pairing] if pairing else [last]:
        yield from ("", f"[variants.{_key(re.sub('[:=]', ' ', run.name))}]")
        settings: dict[str, list[str]] = {}
        for kind, _, value in (setting.partition("=") for setting in run.extras.variant):
            settings.setdefault(kind, []).append(value)
        pairs = [setting.partition("=") for setting in settings.pop("option", [])]
        if options := {plain(key): values(name) for key, _, name in pairs}:
            yield f"option = {_inline(options)}"
        for kind, each in settings.items():
            values.notes["code"] = "The variants' lines with # are code. Check them, then remove #."
            if kind == "env":
                assigned = (setting.partition("=") for setting in each)
                text = _inline({key: _quoted(value or "<value>") for key, _, value in assigned})
            else:
                text = f"[{', '.join(map(_quoted, each))}]" if kind == "pip" else _quoted(each[-1])
            yield f"# {_key(kind)} = {text}"


def _inline(table: dict[str, str]) -> str:
    return "{ " + ", ".join(f"{_key(key)} = {value}" for key, value in table.items()) + " }"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.ASCII) else _quoted(name)


def _quoted(text: str) -> str:
    return json.dumps(plain(text), ensure_ascii=False)
