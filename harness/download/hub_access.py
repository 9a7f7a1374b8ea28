"""The address of the Hugging Face hub, and the token that only that address may see."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from pts_py.reporting.errors import InputError

PUBLIC_HUB = "https://huggingface.co"


def hub_endpoint() -> str:
    return os.environ.get("HF_ENDPOINT", "").strip().rstrip("/") or PUBLIC_HUB


def at_chosen_hub(url: str) -> str:
    """A public hub address, moved to the mirror that `HF_ENDPOINT` names."""
    if url.startswith(f"{PUBLIC_HUB}/"):
        return hub_endpoint() + url.removeprefix(PUBLIC_HUB)
    return url


def is_at_hub(url: str) -> bool:
    """Whether an address has the hub's own scheme, host and port."""
    return urlsplit(url)[:2] == urlsplit(hub_endpoint())[:2]


def is_hub_offline() -> bool:
    return _is_true("HF_HUB_OFFLINE")


def hub_headers(url: str) -> dict[str, str]:
    if not is_at_hub(url) or _is_true("HF_HUB_DISABLE_IMPLICIT_TOKEN") or not (token := _token()):
        return {}
    # The HTTP library would quote a malformed header in its error.
    if not (token.isascii() and token.isprintable()):
        raise InputError("The Hugging Face token has characters that no token has; set HF_TOKEN.")
    return {"Authorization": f"Bearer {token}"}


def _is_true(variable: str) -> bool:
    """As the hub's own client reads its switches."""
    return os.environ.get(variable, "").strip().upper() in ("1", "ON", "YES", "TRUE")


def _token() -> str:
    """`HF_TOKEN`, or else the token that `hf auth login` saved."""
    if token := os.environ.get("HF_TOKEN", "").strip():
        return token
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or cache / "huggingface")
    path = Path(os.environ.get("HF_TOKEN_PATH") or home / "token").expanduser()
    return path.read_text("utf-8-sig", "replace").strip() if os.access(path, os.R_OK) else ""
