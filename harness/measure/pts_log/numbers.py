"""The spellings of numbers and durations that count as a value, and those that are ambiguous."""

import re
from decimal import Decimal

# Longer than any double written out in full.
_LONGEST = 400
# Spelled with [0-9], because other scripts' digits are no value to PTS either.
_PLAIN = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
NUMBER = re.compile(rf"[+-]?{_PLAIN}(?:[eE][+-]?[0-9]{{1,3}})?")
_MULTIPLES = {"k": 3, "m": 6}
_PART = rf"({_PLAIN}(?:[eE][+-]?[0-9]{{1,3}})?)"
_DURATION = re.compile(rf"(?=.)(?:{_PART}h:?)?(?:{_PART}m:?)?(?:{_PART}s)?")
_CLOCK = re.compile(r"()([0-9]+):([0-9]+\.[0-9]+)")
# Digits parted by commas, apostrophes, no-break or thin spaces, or more than one dot.
_LOCALISED = re.compile(
    r"[+-]?(?:[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+)?"
    r"|[0-9]{1,3}(?:,[0-9]{2})*(?:[,.'\u2019\xa0\u2009\u202f][0-9]{3})+(?:[.,][0-9]+)?)"
)
_LEADING_GROUP = re.compile(r"[+-]?[0-9]{1,3}")
_LATER_GROUP = re.compile(r"[0-9]{3}(?:([.,])[0-9]+)?")


def number_in(word: str) -> Decimal | None:
    """The value of a decimal number, which may end in `k` or `m` for thousands or millions."""
    power = _MULTIPLES.get(word[-1:].lower(), 0)
    digits = word[:-1] if power else word
    if len(digits) > _LONGEST or not NUMBER.fullmatch(digits):
        return None
    return Decimal(digits).scaleb(power)


def seconds_in(word: str, line: str) -> Decimal | None:
    """The seconds of a duration such as `2m3.5s`, or of `02:03.5` on a line that says "time"."""
    if len(word) > _LONGEST:
        return None
    match = _DURATION.fullmatch(word)
    if match is None and "time" in line.lower():
        match = _CLOCK.fullmatch(word)
    if match is None:
        return None
    hours, minutes, seconds = (Decimal(part or 0) for part in match.groups())
    return (hours * 60 + minutes) * 60 + seconds


def localised_number(words: list[str], unit: str) -> str:
    """The number that the words start with, if it has a decimal comma or grouped digits.

    `1,234` may be a thousand times more or less than it looks, so it is never guessed at.
    Digits grouped by plain spaces look like columns, unless a comma or the unit gives them away.
    """
    first = words[0]
    if len(first) <= _LONGEST and _LOCALISED.fullmatch(first) and not NUMBER.fullmatch(first):
        return first
    if not _LEADING_GROUP.fullmatch(first):
        return ""
    for count, word in enumerate(words[1:], 2):
        group = _LATER_GROUP.fullmatch(word)
        if group is None:
            break
        if group[1] == "," or (unit[:1].isalpha() and words[count : count + 1] == [unit]):
            return " ".join(words[:count])
    return ""
