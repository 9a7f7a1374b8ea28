"""A model on Hugging Face, with the files that hold its weights."""

import shutil
from pathlib import Path, PurePosixPath

from pts_py.harness.download.hub_names import HubFile, parse_hub_file
from pts_py.harness.errors import Failure
from pts_py.profiles.common.model_folders import transformers_files
from pts_py.reporting.errors import InputError
from pts_py.reporting.home import data_home

__all__ = ["fetch_hub_model", "parse_hub_file"]


def fetch_hub_model(wanted: HubFile, accepts: tuple[str, ...]) -> Path:
    """The model's folder, or its file with any companions beside it. All come from one commit."""
    from pts_py.harness.catalog.user_files import companion_names
    from pts_py.harness.download.hub_client import fetch, list_files

    file = wanted
    try:
        paths = [] if wanted.path else list_files(wanted)
        if "hub-repository" in accepts and (names := transformers_files(paths)):
            for name in names:
                file = file._replace(path=name)
                path = fetch(file, announce=name.endswith((".safetensors", ".bin")))
                file = HubFile.cached_at(path) or file
            return path.parent
        if "hub-file" not in accepts:
            raise InputError(f"{wanted} is no repository with a config.json and Torch weights.")
        file = wanted if wanted.path else _only_model(wanted, paths)
        path = fetch(file)
        model = HubFile.cached_at(path) or file
        folder = PurePosixPath(model.path).parent
        companions = {}
        for name in companion_names(path):
            file = model._replace(path=str(folder / name))
            companions[file] = fetch(file)
    except Failure as error:
        raise Failure(f"{file} could not be fetched: {error}.") from None
    for file, cached in companions.items():
        _plain_copy(file, cached)
    return _plain_copy(model, path) if companions else path


def _only_model(repository: HubFile, paths: list[str]) -> HubFile:
    onnx = [path for path in paths if path.lower().endswith(".onnx")]
    openvino = [path for path in paths if path.endswith(".xml") and f"{path[:-3]}bin" in paths]
    models = [repository._replace(path=path) for path in onnx or openvino]
    if not models:
        others = " A profile that runs Torch may take it." if transformers_files(paths) else ""
        raise InputError(f"{repository} has no ONNX or OpenVINO model.{others}")
    if len(models) > 1:
        listed = "".join(f"\n  {model}" for model in models)
        raise InputError(f"{repository} has {len(models)} models. Name one:{listed}")
    return models[0]


def _plain_copy(file: HubFile, cached: Path) -> Path:
    """A copy in the data folder, as ONNX refuses weights behind a link, such as the cache's."""
    from pts_py.harness.process.locks import locked

    copy = data_home() / "hub" / file.cache_path
    copy.parent.mkdir(parents=True, exist_ok=True)
    with locked(data_home() / "hub" / ".lock", "another copy of a model"):
        if not copy.is_file():
            shutil.copyfile(cached, copy.with_name(f".{copy.name}.copy")).replace(copy)
    return copy
