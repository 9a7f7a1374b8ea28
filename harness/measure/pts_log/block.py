"""Applies one `ResultsParser` block to a log."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from statistics import geometric_mean
from typing import NamedTuple

from lxml import etree

from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.results_definition import (
    MAXIMUM,
    MINIMUM,
    RESULT,
    SERIES,
    ResultsParser,
)
from pts_py.harness.measure.pts_log.numbers import NUMBER, localised_number, number_in, seconds_in
from pts_py.harness.measure.pts_log.rounding import (
    decimals_for,
    most_decimals,
    plain,
    printed,
    rounded,
)
from pts_py.harness.measure.pts_log.template import Template
from pts_py.harness.measure.pts_log.units import unit_in
from pts_py.reporting.results.units import seconds_per

# Fewer significant figures than this would make a mean or a value wrong by a percent or so.
FEWEST_FIGURES = 3

_QUOTED_LENGTH = 120

Trace = Callable[[str], None]


class NoResult(Exception):
    """The block gives nothing. The message says what it looked for and what it saw."""


class Reading(NamedTuple):
    value: Decimal | None = None
    # A series, or PASS and FAIL.
    text: str = ""
    minimum: Decimal | None = None
    maximum: Decimal | None = None


class _Found(NamedTuple):
    line: str
    # The word that should be the value, then those after it.
    words: list[str]


def quoted(text: str) -> str:
    """A piece of a log, short and safe to print."""
    text = text.strip()
    return repr(text[:_QUOTED_LENGTH]) + "..." * (len(text) > _QUOTED_LENGTH)


def mean_of(values: list[Decimal], kind: str = "AVERAGE") -> Decimal:
    """A mean with as many decimals as its values have."""
    if kind in ("GEOMETRIC_MEAN", "HARMONIC_MEAN") and not all(map(_is_usable, values)):
        return Decimal()
    if kind == "GEOMETRIC_MEAN":
        mean = printed(Decimal(geometric_mean(map(float, values))))
    elif kind == "HARMONIC_MEAN":
        mean = len(values) / sum((1 / value for value in values), Decimal())
    else:
        mean = sum(values, Decimal()) / len(values)
    if not _is_usable(mean):
        return mean
    return rounded(mean, min(max(most_decimals(values), decimals_for(mean, FEWEST_FIGURES)), 400))


def _is_usable(value: Decimal) -> bool:
    return 0 < float(value) < math.inf


class Block:
    def __init__(self, parser: ResultsParser, case: Case, log: str, trace: Trace) -> None:
        self._parser = parser
        self._log = _trimmed(log, parser)
        self._key = _key(parser, case)
        self._scale = parser.scale or case.profile.scale
        self._trace = trace

    def verdict(self) -> Reading:
        sought, found = self._find(Template(self._parser, self._key))
        word = next((self._clean(words[0]) for _, words in found if words), None)
        if word is None:
            raise NoResult(f"looked for {sought} and found no verdict")
        if word and set(word.split(",")) <= {"PASS", "FAIL", ""}:
            return Reading(text=word)
        return Reading(text="PASS" if word in ("TRUE", "PASSED") else "FAIL")

    def figure(self) -> Reading:
        parser = self._parser
        values = self._values(self._key)
        if parser.multi_match == SERIES:
            return Reading(text=",".join(f"{value:f}" for value in values))
        if len(values) > 1:
            value, extremes = mean_of(values, parser.multi_match), [min(values), max(values)]
            return Reading(_positive(value), "", *extremes)
        value = _positive(values[0])
        low, high = self._extreme(MINIMUM, min), self._extreme(MAXIMUM, max)
        # Dividing by the figure turns its lowest into the highest.
        return Reading(value, "", *((high, low) if parser.dividend else (low, high)))

    def _extreme(self, key: str, choose: Callable[[list[Decimal]], Decimal]) -> Decimal | None:
        try:
            return choose(self._values(key)) if key in self._parser.template else None
        except NoResult:
            return None

    def _find(self, template: Template) -> tuple[str, Iterator[_Found]]:
        parser = self._parser
        if parser.file_format == "XML":
            text = _xml_text(self._log, parser.template.strip())
            return f"the XML path {parser.template!r}", iter([_Found(text, text.split())])
        if self._key != RESULT and self._key not in parser.template:
            raise NoResult(f"the template has no {self._key} for these arguments")
        sought, lines = template.candidates(self._log)
        return sought, (_Found(line, template.pick(line)) for line in lines)

    def _values(self, key: str) -> list[Decimal]:
        """The value of the last usable line, or with `MultiMatch` of each, in the log's order."""
        template = Template(self._parser, key)
        sought, found = self._find(template)
        self._trace(f"{key}: looking for {sought}")
        values: list[Decimal] = []
        seen = ""
        for line, words in found:
            value = self._value(line, words, template.following) if words else None
            if value is None:
                refusal = _refusal(line, words)
                seen = seen or refusal
                self._trace(f"  {refusal}")
                continue
            self._trace(f"  {quoted(line)} gives {plain(value)}")
            values.append(self._computed(value))
            if not self._parser.multi_match:
                break
        if not values:
            raise NoResult(f"looked for {sought}, and {seen or 'there is none'}")
        return values[::-1]

    def _clean(self, word: str) -> str:
        parser = self._parser
        word = word.replace(parser.strip, "") if parser.strip else word
        return word.strip(" \t\r\n\v\f").removesuffix(parser.strip_postfix)

    def _value(self, line: str, words: list[str], following: str) -> Decimal | None:
        word, rest = self._clean(words[0]), words[1:]
        if localised := localised_number([word, *rest], following):
            raise NoResult(
                f"{quoted(localised)} in {quoted(line)} has a decimal comma or grouped digits, "
                "which can be read in more than one way; print a plain number (LC_ALL=C), or "
                "remove the separator with StripFromResult"
            )
        declared = seconds_per(unit_in(following))
        wanted = declared or self._scale_unit(following)
        # Before cleaning too: `250ms` without its `s` would be 250 million.
        if declared and (seconds := _joined_time(words[0]) or _joined_time(word)):
            return seconds / declared
        if (number := number_in(word)) is None:
            seconds = seconds_in(word, line)
            return seconds / wanted if seconds and wanted else seconds
        unit = unit_in(rest[0]) if rest and rest[0] != following else ""
        length = seconds_per(unit)
        if declared and unit and not length and not words[0].endswith(following):
            raise NoResult(f"{quoted(line)} has the unknown unit {unit!r} in place of {following}")
        # Without a unit in the template, `min` more likely labels the next figure.
        if wanted and length and (declared or unit.lower() != "min"):
            return number * length / wanted
        return number

    def _scale_unit(self, following: str) -> Decimal | None:
        """The result's own unit of time, for a template that ends with the value."""
        parser = self._parser
        if following or parser.divide_by or parser.dividend or parser.multiply_by:
            return None
        return seconds_per(self._scale)

    def _computed(self, value: Decimal) -> Decimal:
        parser = self._parser
        computed = value / (parser.divide_by or 1)
        if parser.dividend and computed:
            computed = parser.dividend / computed
        computed *= parser.multiply_by or 1
        return value if computed == value else printed(computed)


def _joined_time(word: str) -> Decimal | None:
    """The seconds of a number that is joined to its unit, as in `944us`."""
    digits = NUMBER.match(word)
    number = number_in(digits[0]) if digits else None
    length = seconds_per(unit_in(word[digits.end() :])) if digits else None
    return number * length if number and length else None


def _positive(value: Decimal) -> Decimal:
    if not _is_usable(value):
        raise NoResult(f"the value is {float(value):g}, and a result must be a positive number")
    return value


def _refusal(line: str, words: list[str]) -> str:
    if not words:
        return f"{quoted(line)} has no word in the value's place"
    advice = " (it has colour codes; try NO_COLOR=1)" if "\x1b[" in words[0] else ""
    return f"{quoted(words[0])} in {quoted(line)} is not a number{advice}"


def _key(parser: ResultsParser, case: Case) -> str:
    arguments = {
        "PTS_TEST_ARGUMENTS": case.command_line,
        "PTS_USER_SET_ARGUMENTS": case.arguments,
    }.get(parser.result_key)
    return RESULT if arguments is None else f"#_{arguments.replace(' ', '')}_#"


def _trimmed(log: str, parser: ResultsParser) -> str:
    log = log[max(log.find(parser.delete_before), 0) :]
    return log.partition(parser.delete_after)[0] if parser.delete_after else log


def _xml_text(log: str, path: str) -> str:
    """The text at a path such as `cpu/score`, `results/result/0/fps` or `gpu/@attributes/fps`."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        elements = [etree.fromstring(log.strip().encode(errors="replace"), parser)]
    except etree.XMLSyntaxError as error:
        raise NoResult(f"the log is not XML: {error.msg}") from error
    steps, _, attribute = path.partition("@attributes/")
    for step in filter(None, steps.split("/")):
        if step.isdecimal():
            elements = [element for index, element in enumerate(elements) if str(index) == step]
        else:
            elements = [child for first in elements[:1] for child in first if child.tag == step]
    texts = (dict(e.items()).get(attribute) if attribute else e.text for e in elements)
    return next(texts, None) or ""
