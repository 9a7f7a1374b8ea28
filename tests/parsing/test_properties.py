"""What holds for any template and any log."""

import math

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pts_py.harness.errors import Failure
from pts_py.harness.measure.pts_log.metrics import Metric, value_text

# The fixtures hold no state that an example depends on.
examples = settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])

PIECES = [
    *(" ", " ", "\n", "\n", ":", "=", "/", ",", "(", "\t", "\r", "a", "time", "ms", "us", "k", "s"),
    *("0", "1", "2.5", "-3", "1e308", "1e-320", "9e999", "1e-999", "9" * 400, "02:03.5", "<a>"),
]
KEYS = ["#_RESULT_#", "#_RESULT_#", "#_MIN_RESULT_#", "#_MAX_RESULT_#"]
short = st.lists(st.sampled_from(PIECES), min_size=1, max_size=2).map("".join)
operands = st.sampled_from(["0", "3", "-1", "1e300", "1e-300"])
fields = st.fixed_dictionaries(
    {},
    optional={
        "LineHint": short,
        "LineBeforeHint": short,
        "ResultAfterString": short,
        "StripFromResult": short,
        "TurnCharsToSpace": short,
        "DivideResultBy": operands,
        "DivideResultDivisor": operands,
        "ResultPrecision": st.sampled_from(["0", "9", "999"]),
        "MultiMatch": st.sampled_from(["AVERAGE", "GEOMETRIC_MEAN", "HARMONIC_MEAN", "REPORT_ALL"]),
        "FileFormat": st.sampled_from(["CSV", "CSV", "XML"]),
    },
)
positive = st.floats(min_value=1e-300, max_value=1e300)


@examples
@given(
    template=st.lists(st.sampled_from(PIECES + KEYS * 3), max_size=6).map("".join),
    values=st.lists(short, max_size=4),
    noise=st.text(max_size=20),
    fields=fields,
)
def test_any_log_gives_a_positive_value_or_a_message(read, template, values, noise, fields):
    lines = [template.replace(KEYS[0], v).replace(KEYS[2], "1e-999") for v in values]
    log = "\n".join([noise, *lines])
    try:
        metrics = read(template, log, **fields)
    except Failure as failure:
        assert str(failure).startswith("no result: ")
    else:
        assert metrics
        for metric in metrics:
            assert metric.text or 0 < metric.value < math.inf
            assert metric.text or float(value_text([metric] * len(values or "1"))) > 0
    # Whatever precedes it, a sound last line is read.
    assert read("Score: #_RESULT_#", f"{log}\nScore: 2.5\n")[0].value == 2.5


@examples
@given(
    before=st.lists(st.sampled_from(["a", "rate:", "(b)", "n=4", "12", "x/y"]), max_size=4),
    joint=st.sampled_from([" ", ": ", ":", "=", " = ", " (", "\t", "/"]),
    after=st.sampled_from(["", " op/s", " 7", ") c:1"]),
    ending=st.sampled_from(["", "\n", "\r\n", "\nbye\n"]),
    value=positive,
)
def test_a_line_shaped_like_the_template_gives_its_value(read, before, joint, after, ending, value):
    line = " ".join([*before, "speed"]) + joint + "{}" + after
    [metric] = read(line.format("#_RESULT_#"), line.format(value) + ending)
    assert metric.value == value


@given(st.lists(positive, min_size=1, max_size=5))
def test_a_value_never_loses_its_figure(samples):
    mean = math.fsum(samples) / len(samples)
    text = value_text([Metric(value=sample) for sample in samples])
    assert math.isclose(float(text), mean, rel_tol=5e-3 if len(samples) == 1 else 1e-5)
