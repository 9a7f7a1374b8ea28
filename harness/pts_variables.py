"""PTS's on/off variables."""

import os


def is_switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip() not in ("", "0")
