"""Units of time. Programs choose them by the size of the figure, so they change between runs."""

import re

# `min:` labels the next figure and is no unit.
_UNIT = re.compile(r"\[?([^\W\d_]+(?:-[^\W\d_]+)?)(?:[/.,;)\]].*)?")


def unit_in(word: str) -> str:
    """The unit that a word such as `ms,` or `ns/op` starts with, known or not."""
    match = _UNIT.fullmatch(word)
    return match[1] if match else ""
