"""Turns the stored extras of an earlier format into those of the present one."""

from contextlib import suppress
from typing import Any

from pts_py.reporting.results.extras import FORMAT, LATENCY

# Format 1 knew options by label alone. Any other option's identifier is its label in lower case.
_OPTION_IDS = {"Batch Size": "batch", "Float Precision": "precision", "Sequence Length": "sequence"}
_FACTS = {"Device": "device", "Input shape": "input_shape", "Precision": "precision"}


def migrated(fields: dict[str, Any]) -> dict[str, Any] | None:
    """The fields in the present format; None for a format that this release does not know.

    Format 1 has no `role`. It follows from the result's `Parent`: see `analysis/kinds.py`.
    """
    if fields.get("format") != 1:
        return fields if fields.get("format") == FORMAT else None
    options, settings, details = (_mapping(fields, k) for k in ("options", "settings", "details"))
    choices = [
        {
            "id": _OPTION_IDS.get(label, label.lower().replace(" ", "-")),
            "label": label,
            "name": name,
        }
        for label, name in options.items()
    ]
    facts = {fact: settings[label] for label, fact in _FACTS.items() if label in settings}
    if "Model precision" in settings:
        facts.setdefault("precision", settings["Model precision"])
    if "8" in str(settings.get("Layer types")):
        facts["precision"] = "int8"
    with suppress(ValueError):
        facts["batch"] = int(str(options.get("Batch") or options.get("Batch Size")))
    latency = {f"p{rank}": details.pop(f"Latency p{rank} (ms)", None) for rank in (50, 90, 99)}
    return {
        "choices": choices,
        "facts": facts,
        "items_per_second": details.pop("Items per second", None),
        "distributions": {LATENCY: latency} if any(latency.values()) else {},
        **fields,
        "details": details,
        "format": FORMAT,
    }


def _mapping(fields: dict[str, Any], key: str) -> dict[str, Any]:
    """A copy of the field; empty if it is missing or damaged."""
    return dict(fields[key]) if isinstance(fields.get(key), dict) else {}
