"""The options of a result's case."""

from pts_py.reporting.results.extras import OptionChoice
from pts_py.reporting.results.model import EXTRAS_KEY, Result


def choices_of(result: Result) -> list[OptionChoice]:
    """The choices that the result's runs share: as stored or, for a file from PTS, as described.

    Described choices have no stored identifier, so theirs is the label in lower case.
    """
    for entry in result.entries:
        if EXTRAS_KEY in entry.json_text and (stored := entry.extras.choices):
            return [choice for choice in stored if not choice.varied]
    parts = (part.partition(": ") for part in result.description.split(" - "))
    return [
        OptionChoice("-".join(label.lower().split()), label.strip(), name.strip())
        for label, _, name in parts
        if label.strip() and name.strip()
    ]
