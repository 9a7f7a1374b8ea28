"""A result file in memory. Fields hold the file's own text, so a rewrite changes nothing.

In a file that was read, run names and result keys are unique, every entry belongs to a run, and
a run has at most one entry in a result. `unknown_xml` is the record's element less the parts that
the model holds, or empty if that leaves nothing.
"""

import hashlib
import math
import re
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from pts_py.reporting.results.extras import FORMAT, NO_EXTRAS, EntryExtras, RunExtras
from pts_py.reporting.results.migrate import migrated
from pts_py.reporting.results.names import without_patch_version

EXTRAS_KEY = "pts-py"

Kind = Literal["bar", "series", "pass-fail", "other"]
PASS_FAIL_FORMATS = frozenset({"PASS_FAIL", "MULTI_PASS_FAIL"})
_KINDS: dict[str, Kind] = {
    "LINE_GRAPH": "series",
    "FILLED_LINE_GRAPH": "series",
    "SCATTER_PLOT": "series",
    "HORIZONTAL_BOX_PLOT": "series",
    **dict.fromkeys(PASS_FAIL_FORMATS, "pass-fail"),
    "IMAGE_COMPARISON": "other",
    "NO_RESULT": "other",
    "PIE_CHART": "other",
}

# A comma separates components only before a label, so a comma in a value does no harm.
_COMPONENT_BREAK = re.compile(r",\s+(?=[^,:]{1,40}:(?:\s|$))")
_decode_numbers = msgspec.json.Decoder(list[float]).decode
_Extras = TypeVar("_Extras", EntryExtras, RunExtras)


class Entry(Struct, frozen=True, gc=False):
    """One bar of a graph. Numbers and JSON are parsed on demand: large files rarely need all."""

    run: str
    value_text: str = ""
    samples_text: str = ""
    json_text: str = ""
    unknown_xml: str = ""

    @property
    def failed(self) -> bool:
        return not self.value_text.strip() or bool(self.note("error"))

    @property
    def value(self) -> float | None:
        """The value, unless it is a failure, a series or a word."""
        return finite_number(self.value_text)

    @property
    def samples(self) -> list[float]:
        """One number per trial; empty when the file does not say."""
        return numbers(self.samples_text, ":")

    @property
    def series(self) -> list[float]:
        return numbers(self.value_text, ",")

    @property
    def series_mean(self) -> float | None:
        return math.fsum(series) / len(series) if (series := self.series) else None

    @property
    def data(self) -> dict[str, Any]:
        """The `JSON` element, with PTS's keys such as `error` and `min-result`."""
        return _json_object(self.json_text)

    @property
    def extras(self) -> EntryExtras:
        return _extras(self.json_text, EntryExtras) if EXTRAS_KEY in self.json_text else NO_EXTRAS

    def note(self, key: str) -> Any:
        """One member of `data`, or None. Most entries lack it, and are not decoded for it."""
        return self.data.get(key) if key in self.json_text else None


class Result(Struct, frozen=True, kw_only=True):
    """One graph: a case and a metric."""

    profile: str = ""
    title: str = ""
    app_version: str = ""
    arguments: str = ""
    description: str = ""
    scale: str = ""
    proportion: str = ""
    display_format: str = "BAR_GRAPH"
    annotation: str = ""
    parent: str = ""
    entries: tuple[Entry, ...] = ()
    unknown_xml: str = ""

    @property
    def kind(self) -> Kind:
        """Like PTS, we take an unknown format for bars, in which each entry is one number."""
        return _KINDS.get(self.display_format.strip().upper(), "bar")

    @property
    def is_bar(self) -> bool:
        return self.kind == "bar"

    @property
    def direction(self) -> int:
        """1 if higher is better, -1 if lower is, 0 if the file does not say."""
        return {"HIB": 1, "LIB": -1}.get(self.proportion.strip().upper(), 0)

    @property
    def values(self) -> list[float | None]:
        """Each entry's `value`, all at once, which is much quicker."""
        with suppress(ValueError):
            found = [float(entry.value_text) for entry in self.entries]
            if math.isfinite(sum(found)):
                return [*found]
        return [entry.value for entry in self.entries]

    @property
    def test(self) -> str:
        """The profile without its version: `pts/onnx` for `pts/onnx-1.19.0`."""
        return re.sub(r"-\d+\.\d+\.\d+$", "", self.profile.strip())

    @property
    def test_name(self) -> str:
        """`onnx` for `pts/onnx-1.19.0` and for `py/onnx-1.0.0`."""
        return self.test.rpartition("/")[2]

    @property
    def versioned_title(self) -> str:
        return f"{self.title} {self.app_version}".strip()

    @property
    def unit(self) -> str:
        """The part of the scale that is shown."""
        return self.scale.partition("|")[0].strip()

    @property
    def label(self) -> str:
        """Title and description, to name the result in a table or a message."""
        return " - ".join(part.strip() for part in (self.title, self.description) if part.strip())

    @property
    def key(self) -> str:
        """Results with one key share a graph."""
        return self._hash(without_patch_version(self.profile.strip()))

    @property
    def pts_hash(self) -> str:
        """PTS's comparison hash. It is the key, unless the ID has a dot and no version."""
        return self._hash(self.profile.rpartition(".")[0] or self.profile)

    def _hash(self, test: str) -> str:
        parts = (test or self.title, self.arguments, self.description, self.app_version, self.scale)
        text = ",".join(part.strip() for part in parts)
        return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()


class Run(Struct, frozen=True, kw_only=True):
    """One system at one time: `System` in the file."""

    name: str
    hardware_text: str = ""
    software_text: str = ""
    user: str = ""
    timestamp: str = ""
    client_version: str = ""
    notes: str = ""
    json_text: str = ""
    price_text: str = ""
    unknown_xml: str = ""

    @property
    def hardware(self) -> dict[str, str]:
        return _components(self.hardware_text)

    @property
    def software(self) -> dict[str, str]:
        return _components(self.software_text)

    @property
    def identity(self) -> object:
        """What copies of the run share, even if a merge has renamed one."""
        return self.extras.id or (
            self.timestamp or self.name,
            self.hardware_text,
            self.software_text,
        )

    @property
    def price(self) -> float | None:
        price = finite_number(self.price_text)
        return price if price and price > 0 else None

    @property
    def data(self) -> dict[str, Any]:
        """The `JSON` element, with PTS's keys such as `cpu-microcode`."""
        return _json_object(self.json_text)

    @property
    def extras(self) -> RunExtras:
        return _extras(self.json_text, RunExtras)


class ResultFile(Struct, frozen=True, kw_only=True):
    title: str = ""
    last_modified: str = ""
    client: str = ""
    description: str = ""
    notes: str = ""
    internal_tags: str = ""
    reference_id: str = ""
    preset_environment: str = ""
    runs: tuple[Run, ...] = ()
    results: tuple[Result, ...] = ()
    unknown_xml: str = ""
    # Comments and instructions outside the root element.
    comments_xml: str = ""

    @property
    def entry_count(self) -> int:
        return sum(len(result.entries) for result in self.results)

    @property
    def users(self) -> set[str]:
        """The login names that PTS recorded."""
        return {run.user.strip() for run in self.runs} - {""}


class Noted(NamedTuple):
    """A file, and what the user should be told of how it came about."""

    file: ResultFile
    messages: list[str]


def json_text(data: dict[str, Any], extras: EntryExtras | RunExtras) -> str:
    """The text of a `JSON` element that holds PTS's keys and our extras."""
    ours = {"format": FORMAT, **msgspec.to_builtins(extras)}
    # PTS shows each member of a System's JSON as a note, and complains of one that is not text.
    return tagless_json(
        {**data, EXTRAS_KEY: tagless_json(ours) if isinstance(extras, RunExtras) else ours}
    )


def tagless_json(data: dict[str, Any]) -> str:
    """JSON with no `<`, since PTS strips anything shaped like a tag."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def stored_extras(text: str) -> dict[str, Any]:
    """Our member of a `JSON` element, whatever its format version."""
    ours = _json_object(text).get(EXTRAS_KEY)
    return ours if isinstance(ours, dict) else _json_object(ours if isinstance(ours, str) else "")


def components_text(components: dict[str, str]) -> str:
    """A `Hardware` or `Software` string. It has no escaping, so separators leave the values."""
    cleaned = (
        (label, re.sub(r"[,:]+( |$)", " ", " ".join(value.split())))
        for label, value in components.items()
    )
    return ", ".join(
        f"{label}: {' '.join(text.split())}" for label, text in cleaned if text.strip()
    )


def _components(text: str) -> dict[str, str]:
    components: dict[str, list[str]] = {}
    for part in _COMPONENT_BREAK.split(" ".join(text.split())):
        label, separator, value = f"{part} ".partition(": ")
        label, value = (label.strip(), value.strip()) if separator else ("Other", part.strip())
        if value:
            components.setdefault(label, []).append(value)
    return {label: " + ".join(values) for label, values in components.items()}


def finite_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def numbers(text: str, separator: str) -> list[float]:
    """All the numbers or none, because a part of them would give a wrong N and SE."""
    if separator != "," and "," in text:
        return []
    try:
        # Twice as quick as float(), but it knows fewer spellings.
        found = _decode_numbers(f"[{text.replace(separator, ',')}]")
    except msgspec.DecodeError:
        try:
            found = list(map(float, filter(None, text.strip().split(separator))))
        except ValueError:
            return []
    return found if math.isfinite(sum(found)) else []


def _json_object(text: str) -> dict[str, Any]:
    try:
        data = msgspec.json.decode(text) if text else None
    except (msgspec.DecodeError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def _extras(text: str, kind: type[_Extras]) -> _Extras:
    """Our extras, less any field that is damaged. A newer format may mean other things by them."""
    ours = migrated(stored_extras(text))
    if ours is None:
        return kind()
    if whole := _converted(ours, kind):
        return whole
    sound = {key: value for key, value in ours.items() if _converted({key: value}, kind)}
    return msgspec.convert(sound, kind)


def _converted(fields: dict[str, Any], kind: type[_Extras]) -> _Extras | None:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError:
        return None
