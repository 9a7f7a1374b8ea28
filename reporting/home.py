"""Where pts-py keeps its data, and where PTS keeps its own."""

import os
from pathlib import Path


def typed_path(text: str) -> Path:
    """A path with its `~` expanded, which a shell omits in `--flag=~/x`. `~nobody.csv` stays."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def data_home() -> Path:
    if configured := os.environ.get("PTS_PY_HOME"):
        return typed_path(configured).absolute()
    from platformdirs import user_data_path

    return user_data_path("pts-py")


def pts_data_folders() -> list[Path]:
    """The PTS data folders that exist here. They are only ever read."""
    candidates = [
        os.environ.get("PTS_USER_PATH_OVERRIDE"),
        Path.home() / ".phoronix-test-suite",
        "/var/lib/phoronix-test-suite",
    ]
    return [Path(folder) for folder in candidates if folder and os.access(folder, os.R_OK)]
