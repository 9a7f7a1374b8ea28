"""Compares the outputs that two jobs' models gave."""

import math

from pts_py.harness.measure.record.state import JobState
from pts_py.reporting.results.extras import OutputAgreement


def output_agreement(job: JobState, baseline: JobState, against: str) -> OutputAgreement | None:
    """How far two jobs' outputs differ, if they were given the same inputs."""
    if not job.good:
        return None
    ours, theirs = job.good[0].report, baseline.good[0].report
    if not ours.inputs_digest or ours.inputs_digest != theirs.inputs_digest:
        return None
    a, b = ours.outputs, theirs.outputs
    if len(a) != len(b) or not (any(a) or any(b)):
        return None
    pairs, norms = list(zip(a, b, strict=True)), math.hypot(*a) * math.hypot(*b)
    cosine = math.fsum(x * y for x, y in pairs) / norms if norms else 0
    same = [x == y for x, y in zip(ours.classes, theirs.classes, strict=False)]
    top_1 = sum(same) / len(same) if same else None
    return OutputAgreement(against, min(cosine, 1), max(abs(x - y) for x, y in pairs), top_1)
