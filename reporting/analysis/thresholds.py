"""The numbers that turn an interval into a verdict. docs/how-we-measure.md has the reasons."""

from typing import NamedTuple


class Thresholds(NamedTuple):
    significance: float = 0.05
    # A smaller difference, as a share, is never `faster` or `slower`.
    smallest_difference: float = 0.02
    # Drift between separate runs, as the standard deviation of a run's log value.
    allowance: float = 0.02
    virtual_allowance: float = 0.05
    # For a value without samples. A small model has drifted by 13% on a shared machine.
    blind_allowance: float = 0.20
    # The share of the reference probe's shift that a result may have followed.
    probe_share: float = 0.5
    # The relative error in a model's outputs that its precision explains: 32 bits or more,
    # 16 bits, and fewer or unknown. As cosines, these are 0.99995, 0.989 and 0.9.
    full_precision_error: float = 0.01
    half_precision_error: float = 0.15
    low_precision_error: float = 0.45
    # Different models whose outputs have a lower cosine are said to disagree.
    agreeing_cosine: float = 0.999


DEFAULT_THRESHOLDS = Thresholds()
