"""The files that make up a model in a folder or a repository, as transformers saves one."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

CONFIG = "config.json"
# In order of preference. A repository often has the same weights in several forms.
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")
_SETTINGS = ("*.json", "*.txt", "*.model", "*.jinja")


def transformers_files(paths: Iterable[str]) -> list[str]:
    """The configuration, then settings, tokenizer and weights; no code. Empty if there is none."""
    names = sorted(path for path in paths if "/" not in path and not path.startswith("."))
    forms = ([name for name in names if fnmatchcase(name, form)] for form in _WEIGHTS)
    weights = next(filter(None, forms), [])
    if CONFIG not in names or not weights:
        return []
    settings = [name for name in names if any(fnmatchcase(name, form) for form in _SETTINGS)]
    return list(dict.fromkeys([CONFIG, *settings, *weights]))


def folder_files(folder: Path) -> tuple[Path, ...]:
    """A transformers model's files or, for a folder of another kind, all that are not hidden."""
    names = sorted(p.name for p in folder.iterdir() if p.is_file() and not p.name.startswith("."))
    return tuple(folder / name for name in transformers_files(names) or names)
