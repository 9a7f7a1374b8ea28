"""Results that release 0.1.0 stored, whose extras have format 1."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.reporting.results.extras import EntryExtras
from pts_py.reporting.results.model import Entry, json_text
from pts_py.reporting.results.options import choices_of
from pts_py.reporting.results.reader import read_noted
from tests.results.made_up import result

STORED = Path(__file__).parent.parent / "stored/format-1/extras"


def stored(name):
    file, messages = read_noted(STORED / f"{name}.xml", name)
    assert not messages
    return file


def test_labels_become_fields():
    file = stored("variants")
    entry = file.results[0].entries[0]
    old, new = entry.data["pts-py"], entry.extras
    assert old["format"] == 1 and file.runs[0].extras.pairing
    assert {choice.label: choice.name for choice in new.choices} == old["options"]
    assert {choice.id: choice.name for choice in new.choices}["batch"] == "2"
    assert (new.facts.device, new.facts.batch, new.facts.input_shape) == ("CPU", 2, "x:2x64x64")
    assert new.items_per_second == pytest.approx(2 * entry.value, rel=1e-4)
    assert new.distributions["latency"].p99 == old["details"]["Latency p99 (ms)"]
    assert list(new.details) == ["Load time (ms)", "First inference (ms)", "Warm-up iterations"]
    assert (new.rounds, new.settings) == (old["rounds"], old["settings"])
    assert Entry("a", json_text=json_text({}, new)).extras == new


@given(
    st.dictionaries(
        st.sampled_from(["options", "settings", "details"]),
        st.none() | st.text() | st.dictionaries(st.sampled_from(["Batch", "Device"]), st.none()),
    )
)
def test_a_damaged_field_costs_only_itself(damaged):
    text = json.dumps({"pts-py": {"format": 1, "version": "1.2", **damaged}})
    assert Entry("a", json_text=text).extras == EntryExtras(version="1.2")


def test_options_are_parsed_only_where_none_are_stored():
    described = result({"a": 1}, "Model: GPT-2 - Batch Size: 4 - Total")
    assert [(c.id, c.name) for c in choices_of(described)] == [
        ("model", "GPT-2"),
        ("batch-size", "4"),
    ]
    rate = stored("variants").results[0]
    assert choices_of(rate) == rate.entries[0].extras.choices
