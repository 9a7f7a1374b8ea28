"""Drift, told apart from noise in a run's samples."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.reporting.analysis.rerun import drift_of, seen_drift
from tests.benchmarks.replay import rerun_range

RISING = [80, 85, 90, 95, 100, 105, 110, 115, 120, 125]
JUMPING = [80, 120, 90, 110, 85, 125, 95, 115, 100, 105]


def test_the_same_samples_promise_less_when_they_move_slowly():
    assert drift_of(list(map(math.log, JUMPING)), virtual=True) == 0.05
    assert drift_of(list(map(math.log, RISING)), virtual=True) == pytest.approx(0.145, abs=0.005)
    assert rerun_range(RISING)[1] > 1.2 * rerun_range(JUMPING)[1]


@given(st.lists(st.lists(st.floats(-1, 1), min_size=2, max_size=12), min_size=1, max_size=4))
def test_each_stretch_has_its_own_drift_within_its_variance(stretches):
    together = seen_drift(np.concatenate(stretches), np.array(list(map(len, stretches))))
    for found, logs in zip(together, stretches, strict=True):
        assert found == pytest.approx(seen_drift(np.array(logs), np.array([len(logs)]))[0])
        assert 0 <= found <= np.var(logs, ddof=1) + 1e-12
