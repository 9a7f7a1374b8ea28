"""A user's model: the files that belong with it, and the name that results know it by."""

import mmap
import re
from pathlib import Path, PurePosixPath

from pts_py.harness.download.hub_names import HubFile
from pts_py.profiles.common.digests import content_hash
from pts_py.profiles.common.model_folders import folder_files
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home

# ONNX names each tensor's external file in a protobuf pair: key `location`, then a value whose
# length takes one or two bytes. Searching for it needs neither onnx nor the model in memory.
_LOCATION = re.compile(rb"\x0a\x08location\x12([\x01-\x7f]|[\x80-\xff][\x01-\x1f])")


def companion_names(model: Path) -> list[str]:
    """The paths, relative to a model's folder, of the files that hold its weights."""
    if model.suffix.lower() == ".xml":
        return [model.with_suffix(".bin").name]
    if model.suffix.lower() != ".onnx" or not model.stat().st_size:
        return []
    with model.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        names = {data[m.end() : m.end() + _length(m[1])] for m in _LOCATION.finditer(data)}
    return [_inside(model, name.decode(errors="replace")) for name in sorted(names)]


def with_companions(model: Path) -> tuple[Path, ...]:
    if model.is_dir():
        if files := folder_files(model):
            return files
        raise InputError(f"The folder {model} holds no file.")
    companions = [model.parent / name for name in companion_names(model)]
    for companion in companions:
        if not companion.is_file():
            raise InputError(f"{model.name} keeps its weights in {companion}, which is missing.")
    return (model, *companions)


def own_name(model: Path) -> str:
    """A file's or folder's name. In the hub's cache, a folder goes by its repository's."""
    origin = HubFile.cached_at(model)
    if origin and not origin.path:
        return origin.repository.rpartition("/")[2]
    return model.resolve().name if model.name == ".." else model.name


def hash_of(files: tuple[Path, ...]) -> str:
    return content_hash(files, data_home() / "cache")


def _length(varint: bytes) -> int:
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(varint))


def _inside(model: Path, name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not name.isprintable():
        raise InputError(f"{model.name} refers to {name!r}, which is outside its folder.")
    return str(path)
