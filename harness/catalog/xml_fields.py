"""Typed fields of a definition file, with the file and line of whatever is wrong."""

import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from pts_py.harness.catalog.model import OptionPairs
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.xml import Element, parse_xml


class Node(NamedTuple):
    """An element that knows its file."""

    path: Path
    element: Element

    def all(self, field: str) -> list["Node"]:
        return [Node(self.path, found) for found in self.element.iterfind(field)]

    def at(self, field: str) -> "Node":
        """A field, or for a missing one the nearest element that would hold it."""
        if found := self.all(field):
            return found[0]
        return self.at(field.rpartition("/")[0]) if "/" in field else self

    def raw(self, field: str = ".") -> str:
        """A field's text with its spaces, which matter in arguments."""
        return self.element.findtext(field) or ""

    def text(self, field: str = ".") -> str:
        return self.raw(field).strip()

    def items(self, field: str) -> tuple[str, ...]:
        return tuple(item for part in self.raw(field).split(",") if (item := part.strip()))

    def flag(self, field: str, default: bool = False) -> bool:
        word = self.text(field).upper()
        if word not in ("", "TRUE", "FALSE", "1", "0"):
            raise self.bad_value(field, "TRUE or FALSE")
        return word in ("TRUE", "1") if word else default

    def number(self, field: str) -> float:
        try:
            number = float(self.text(field) or 0)
        except ValueError:
            number = math.nan
        if not 0 <= number < math.inf:
            raise self.bad_value(field, "a number that is not negative")
        return number

    def whole_numbers(self, field: str) -> list[int]:
        items = self.items(field)
        if not all(item.isdecimal() and len(item) < 10 for item in items):
            raise self.bad_value(field, "made of whole numbers")
        return [int(item) for item in items]

    def whole_number(self, field: str) -> int:
        numbers = self.whole_numbers(field)
        if len(numbers) > 1:
            raise self.bad_value(field, "one whole number")
        return sum(numbers)

    def words(self, field: str, allowed: Collection[str]) -> tuple[str, ...]:
        """A list of fixed words, each in the spelling that `allowed` gives it."""
        spellings = {word.casefold(): word for word in allowed}
        try:
            return tuple(spellings[item.casefold()] for item in self.items(field))
        except KeyError:
            raise self.bad_value(field, f"one of {', '.join(allowed)}") from None

    def word(self, field: str, allowed: Collection[str]) -> str:
        return next(iter(self.words(field, allowed)), "")

    def settings(self, separator: str) -> OptionPairs:
        """The pairs of a text such as `model=ResNet-50; batch=1`."""
        # An entry's name may hold the separator too.
        parts = re.split(f"{separator}(?=[^{separator}=]*=)", self.text().rstrip(separator))
        pairs = [part.partition("=") for part in parts if part]
        if not all(key.strip() and name.strip() for key, _, name in pairs):
            raise self.bad_value(".", f"OPTION=ENTRY pairs joined by '{separator}'")
        return tuple((key.strip(), name.strip()) for key, _, name in pairs)

    def bad_value(self, field: str, expected: str) -> InputError:
        node = self.at(field)
        return node.error(f"{node.element.tag!s} must be {expected}, not {node.text()[:80]!r}.")

    def error(self, message: str) -> InputError:
        return InputError(at_line(self.path, self.element.sourceline or 1, message))


def at_line(path: Path, line: int, message: str) -> str:
    return f"{path}, line {line}: {message}"


def read_definition(path: Path) -> Node:
    return Node(path, parse_xml(path))


def holder(definitions: Sequence[Node], field: str) -> Node:
    """The first definition that fills a field: a profile inherits what it leaves empty."""
    return next((node for node in definitions if node.text(field)), definitions[0])
