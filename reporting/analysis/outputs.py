"""Whether two runs of a model gave the same outputs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pts_py.reporting.analysis.model import Cell
from pts_py.reporting.analysis.thresholds import Thresholds
from pts_py.reporting.results.extras import EntryExtras, OutputFingerprint

_FINGERPRINT_SIZE = 64
# Two runs may differ by this many times what the trials of either do.
_SCATTER_MARGIN = 3
_FULL_PRECISIONS = {"f32", "f64", "tf32"}
_HALF_PRECISIONS = {"f16", "bf16"}


class OutputCheck(NamedTuple):
    """A cell's outputs against those of the baseline run, or of its run's baseline backend."""

    against: str
    cosine: float
    # For one model: by more than its precision explains. For two: by enough to say so.
    disagrees: bool
    # It disagrees with the same model in the baseline run.
    is_regression: bool = False


def output_checks(cell: Cell, base: Cell | None, limits: Thresholds) -> list[OutputCheck]:
    """`base` is the baseline run's cell in the same row. The check against it comes first."""
    if cell.failed:
        return []
    checks = []
    if base and base is not cell and not base.failed and (found := _against(cell, base, limits)):
        checks.append(found)
    extras = cell.extras
    stored = extras.agreement
    if stored and extras.paired_option and (not base or stored.against != base.run):
        disagrees = _error_of(stored.cosine) > _explained_error(extras, limits)
        checks.append(OutputCheck(stored.against, stored.cosine, disagrees))
    return checks


def fingerprint(inputs_digest: str, trials: Sequence[Sequence[float]]) -> OutputFingerprint | None:
    """Of the output values that each trial reported for the same inputs."""
    if not (inputs_digest and trials and trials[0]):
        return None
    first, *others = map(evenly_spaced, trials)
    scatter = max((relative_error(first, other) for other in others), default=0)
    values = [float(f"{value:.6g}") for value in first]
    return OutputFingerprint(inputs_digest, values, float(f"{scatter:.2g}"))


def relative_error(a: Sequence[float], b: Sequence[float]) -> float:
    """The distance between two vectors over the longer one's length; 1 if their sizes differ."""
    if len(a) != len(b):
        return 1
    return math.dist(a, b) / (max(math.hypot(*a), math.hypot(*b)) or 1)


def _against(cell: Cell, base: Cell, limits: Thresholds) -> OutputCheck | None:
    """Variants have a cosine of many values. Fingerprints reach other runs, and show a scale."""
    cosines = [
        stored.cosine
        for one, other in ((cell, base), (base, cell))
        if (stored := one.extras.agreement) and stored.against == other.run
    ]
    errors = list(map(_error_of, cosines))
    ours, theirs = cell.extras.fingerprint, base.extras.fingerprint
    if ours and theirs and ours.inputs_digest == theirs.inputs_digest:
        cosines.append(_cosine(ours.values, theirs.values))
        errors.append(relative_error(ours.values, theirs.values))
    if not cosines:
        return None
    if not _model(cell.extras) or _model(cell.extras) != _model(base.extras):
        return OutputCheck(base.run, cosines[0], cosines[0] < limits.agreeing_cosine)
    disagrees = max(errors) > max(_explained_error(each.extras, limits) for each in (cell, base))
    return OutputCheck(base.run, cosines[0], disagrees, is_regression=disagrees)


def _model(extras: EntryExtras) -> str:
    """A bundled model's name or, as a file is recorded as `NAME@HASH`, its hash."""
    return next((c.name.rpartition("@")[2] for c in extras.choices if c.id == "model"), "")


def _explained_error(extras: EntryExtras, limits: Thresholds) -> float:
    types = set(extras.facts.precision.split(" or "))
    error = limits.low_precision_error
    if types <= _FULL_PRECISIONS:
        error = limits.full_precision_error
    elif types <= _FULL_PRECISIONS | _HALF_PRECISIONS:
        error = limits.half_precision_error
    return max(error, _SCATTER_MARGIN * extras.fingerprint.scatter if extras.fingerprint else 0)


def _error_of(cosine: float) -> float:
    """The relative error between two vectors of one length that have this cosine."""
    return math.sqrt(2 * max(1 - cosine, 0))


def _cosine(a: Sequence[float], b: Sequence[float]) -> float:
    norm_a, norm_b = math.hypot(*a), math.hypot(*b)
    if a == b or len(a) != len(b) or not (norm_a and norm_b):
        return float(a == b)
    return min(sum(x / norm_a * (y / norm_b) for x, y in zip(a, b, strict=True)), 1)


def evenly_spaced(values: Sequence[float]) -> list[float]:
    count = min(len(values), _FINGERPRINT_SIZE)
    return [values[step * (len(values) - 1) // max(count - 1, 1)] for step in range(count)]
