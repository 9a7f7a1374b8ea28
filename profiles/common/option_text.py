"""Reads the options that hold several items. The harness spells them one way with these too."""

import re

from pts_py.profiles.common.shapes import canonical_shapes
from pts_py.profiles.common.workload import BadInput

# In place of an input's values: leave an optional input out, or accept seeded values.
ABSENT, SEEDED = "none", "seeded"


def canonical(kind: str, text: str) -> str:
    """The one spelling of an option that accepts `shapes`, `settings` or `values`."""
    if kind == "shapes":
        return canonical_shapes(text)
    if kind == "settings":
        return "+".join(f"{key}={value}" for key, value in sorted(parse_settings(text).items()))
    items = sorted(parse_values(text).items())
    return "+".join(f"{name}:{'+'.join(values)}" for name, values in items)


def parse_settings(text: str) -> dict[str, str]:
    """Read `KEY=VALUE+KEY=VALUE`."""
    settings: dict[str, str] = {}
    for item in re.split(r"\+(?=\s*[\w.]+\s*=)", text):
        key, _, value = map(str.strip, item.partition("="))
        if not key or not value:
            raise BadInput(f"cannot read the setting {item!r}: write KEY=VALUE")
        if key in settings:
            raise BadInput(f"the setting {key} is given twice")
        settings[key] = value.title() if value.lower() in ("true", "false") else _number(value)
    return settings


def parse_values(text: str) -> dict[str, list[str]]:
    """Read `scales:0.667+1+0.8+speaker:3`."""
    values: dict[str, list[str]] = {}
    name = ""
    for item in re.split(r"(?<!\d[eE])\+|;", text) if text else ():
        named, _, value = map(str.strip, item.replace("=", ":").rpartition(":"))
        if named in values:
            raise BadInput(f"the input option gives {named} twice")
        name = named or name
        if not name or not value:
            raise BadInput(f"cannot read the input {text!r}: write NAME:VALUE or NAME:VALUE+VALUE")
        is_keyword = value.lower() in ("true", "false", ABSENT, SEEDED)
        values.setdefault(name, []).append(value.lower() if is_keyword else _number(value))
    return values


def _number(text: str) -> str:
    """A number in its shortest spelling. Other text stays as it is."""
    if re.fullmatch(r"-?[0-9]{1,30}", text):
        return str(int(text))
    if re.fullmatch(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?", text):
        return repr(float(text)).removesuffix(".0").replace("+", "")
    return text
