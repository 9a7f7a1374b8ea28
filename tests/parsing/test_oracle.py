"""The parser against the answers that the real PTS gave."""

import json

import pytest

from pts_py.harness.errors import Failure
from pts_py.harness.measure.pts_log.metrics import read_metrics, value_text

# Where PTS is wrong: each result's value, minimum and maximum.
RIGHT_ANSWERS = {
    "match-on-first-line-value-first": [(8450.5,)],
    "last-line-without-newline": [(31.5,)],
    "last-line-without-newline-hides-earlier": [(31.5,)],
    "tokens-colon-glued-key-more-words-follow": [(144.2,)],
    "glued-suffix-wrong-word-chosen": [(4.5,)],
    "multiline-template-key-starts-line": [(250.5,)],
    "number-exponent-no-dot": [(0.005,)],
    "number-small-exponent": [(2.5e-07,)],
    "number-small-decimal": [(0.00004321,)],
    "number-tiny-ten-decimals": [(0.0012345678,)],
    "number-huge": [(123456789012345678.0,)],
    "line-before-hint-absent": [],
    "line-after-hint": [(21.5,)],
    "line-after-hint-more-lines-follow": [(21.5,)],
    "line-after-hint-unterminated": [(21.5,)],
    "line-after-hint-reads-last-line": [(21.5,)],
    "delete-before-with-average": [(25.5, 20.5, 30.5)],
    "divide-tiny-result": [(0.000025,)],
    "multi-average": [(30, 10, 60)],
    "multi-mean": [(30, 10, 60)],
    "multi-max": [(30, 10, 60)],
    "multi-geometric-mean": [(22.9, 10, 60)],
    "multi-harmonic-mean": [(18, 10, 60)],
    "multi-report-all": [("10.0,20.0,60.0",)],
    "multi-average-keeps-input-decimals": [(2.625, 1.25, 4.13)],
    "multi-average-of-integers": [(1.5, 1, 2)],
    "multi-bad-line-in-middle": [(30.5, 10.5, 50.5)],
    "multi-bad-line-last": [(15.5, 10.5, 20.5)],
    "multi-value-first": [(120.5, 110.5, 130.5)],
    "multi-with-divisor": [(70.8, 25, 125)],
    "multi-with-before-string": [(40.5, 20.25, 81)],
    "multi-with-line-before-hint": [(15.5, 10.5, 20.5)],
    "multi-report-all-with-multiply": [("3,5,7,9",)],
    "multi-report-all-line-graph-profile": [("1.5,2.5,3.5",)],
    "multi-long-prefix-earliest-is-smallest": [(30, 10, 60)],
    "multi-two-matches": [(15.5, 10.5, 20.5)],
    "min-max-with-divisor": [(50, 25, 100)],
    "key-arguments-not-in-template": [],
    "two-scales-equal-values": [(8.5,), (8.5,)],
    "replace-description-equal-values": [(8.5,), (8.5,)],
    "csv-line-before-hint": [(18.5,)],
    "csv-first-field-is-larger": [(18.5,)],
}


@pytest.fixture
def answers(shared, case_with, tmp_path):
    """Each recorded case, with our metrics for it."""

    def ours(recorded):
        settings = {k: v for k, v in recorded["profile"].items() if k != "description"}
        xml, arguments = recorded["results_definition"], recorded["arguments"]
        case = case_with(xml=xml, arguments=arguments, **settings)
        try:
            return read_metrics(case, recorded["log"], 0.1, tmp_path)
        except Failure:
            return []

    lines = (shared / "parser-oracle.jsonl").read_text("utf-8").splitlines()
    return [(recorded, ours(recorded)) for recorded in map(json.loads, lines)]


def comparable(text):
    try:
        return float(text)
    except ValueError:
        return text


def as_recorded(metric, description):
    return {
        "value": comparable(value_text([metric])),
        "samples": [metric.value or metric.text],
        "scale": metric.scale,
        "proportion": metric.proportion,
        "description": metric.describe(description),
        "description_suffix": metric.description_suffix,
        "min": metric.minimum,
        "max": metric.maximum,
        "display_format": metric.display_format,
        "secondary": metric.role == "secondary",
    }


def test_agrees_with_pts_wherever_it_is_right(answers):
    ours, theirs = {}, {}
    for recorded, metrics in answers:
        if not recorded.get("pts_bug"):
            description = recorded["profile"]["description"]
            ours[recorded["name"]] = [as_recorded(metric, description) for metric in metrics]
            theirs[recorded["name"]] = [
                e | {"value": comparable(e["value"]), "samples": [*map(comparable, e["samples"])]}
                for e in recorded["expected"]
            ]
    assert len(ours) > 150
    assert ours == theirs


def test_is_right_wherever_pts_is_wrong(answers):
    ours = {
        recorded["name"]: [
            tuple(filter(None, (comparable(value_text([m])), m.minimum, m.maximum)))
            for m in metrics
        ]
        for recorded, metrics in answers
        if recorded.get("pts_bug")
    }
    assert ours == RIGHT_ANSWERS
