"""Refuses the session settings and provider options that would not do what they say."""

import mmap
import re
from collections.abc import Mapping
from pathlib import Path

import onnxruntime as ort

from pts_py.profiles.common.workload import BadInput

CUDA_GRAPH_SWITCHES = ("enable_cuda_graph", "trt_cuda_graph_enable")
_FILE_WORDS = {
    *("path", "paths", "file", "files", "filepath", "filename", "folder", "dir", "root"),
    *("lib", "libs", "library"),
}
_FILE_ENDINGS = ("table_name", "cache_prefix", "partitioning_settings")


def is_on(tuning: Mapping[str, str], key: str) -> bool:
    return tuning.get(key, "").lower() in ("1", "true")


def check_tuning(tuning: Mapping[str, str], device: str, parallel: bool) -> None:
    for key, value in tuning.items():
        # A result file that is repeated supplies these too, and must not reach the disk.
        if _FILE_WORDS.intersection(re.split(r"[._]", key.lower())) or key.endswith(_FILE_ENDINGS):
            raise BadInput(f"the provider option {key} names a file, which is not allowed")
        if "." in key and (reason := _ignored_because(key, value, device, parallel)):
            raise BadInput(f"ONNX Runtime {ort.__version__} would ignore {key}={value}: {reason}")


def _ignored_because(key: str, value: str, device: str, parallel: bool) -> str:
    group, _, name = key.partition(".")
    # The library also holds the names of run options, and of a session's attributes.
    is_entry = group in ("session", "optimization", "mlas", "ep")
    if not is_entry or hasattr(ort.SessionOptions, name) or not _is_in_library(key):
        return "it has no such session setting"
    if value.lower() in ("true", "false", "on", "off", "yes", "no"):
        return "a session's switches take 1 or 0"
    if name.startswith("inter_op.") and not parallel:
        return "it applies only to executor=Parallel"
    if key.startswith("ep.cuda") and device == "cpu":
        return "it applies only to a GPU"
    return ""


def _is_in_library(key: str) -> bool:
    """A session takes any key and lists none, but it can only look up those that it holds."""
    for library in Path(ort.__file__).parent.glob("capi/*pybind11_state*.so"):
        with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            if data.find(key.encode() + b"\0") >= 0:
                return True
    return False
