"""A trial's figures, each with the labels of the result that it belongs to."""

from msgspec import Struct

from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.results_definition import (
    SERIES,
    ResultsDefinition,
    ResultsParser,
    read_results_definition,
)
from pts_py.reporting.results.extras import Role

MetricKey = tuple[str, str, str]


class Metric(Struct, frozen=True, omit_defaults=True):
    # Empty for a figure that was parsed from a log.
    name: str = ""
    role: Role = "primary"
    scale: str = ""
    proportion: str = ""
    display_format: str = "BAR_GRAPH"
    description_override: str = ""
    description_suffix: str = ""
    value: float | None = None
    # A series, or PASS and FAIL, in place of a value.
    text: str = ""
    # The extremes that the program reported, where they lie beyond the value.
    minimum: float | None = None
    maximum: float | None = None
    # The decimals that the profile asks for.
    precision: int | None = None
    # Set by the program itself, in place of the profile's.
    quantifier: str = ""
    app_version: str = ""
    footnote: str = ""

    @property
    def key(self) -> MetricKey:
        """Metrics of a case that share this belong to one result."""
        return self.description_override, self.description_suffix, self.scale

    def describe(self, case_description: str) -> str:
        description = self.description_override or case_description
        return description + self.description_suffix.removeprefix("" if description else " - ")


def expected_metrics(case: Case, definition: ResultsDefinition | None = None) -> list[Metric]:
    """The labels of the results that a case should give."""
    definition = definition or read_results_definition(case.profile)
    blocks = blocks_for(definition, case) if definition.timer_minimum is None else []
    labels: dict[MetricKey, Metric] = {}
    for block in blocks:
        label = label_of(case, block, follows=bool(labels))
        labels.setdefault(label.key, label)
    return list(labels.values()) or [label_of(case)]


def blocks_for(definition: ResultsDefinition, case: Case) -> list[ResultsParser]:
    blocks = [block for block in definition.parsers if block.match_arguments in case.command_line]
    return [block for block in blocks if block.exclusive] or blocks


def label_of(case: Case, block: ResultsParser | None = None, *, follows: bool = False) -> Metric:
    """A case's first metric is primary, whatever its block says."""
    profile = case.profile
    block = block or ResultsParser()
    display_format = block.display_format or profile.display_format
    return Metric(
        name=block.name,
        role=block.role if follows else "primary",
        scale=block.scale or profile.scale,
        proportion=block.proportion or profile.proportion,
        display_format="LINE_GRAPH" if block.multi_match == SERIES else display_format,
        description_override=block.description,
        description_suffix=block.suffix,
        precision=block.precision,
    )
