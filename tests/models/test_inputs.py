from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.profiles.common.cycle import in_turn
from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.outputs import SAMPLE_SIZE, record_outputs
from pts_py.profiles.common.shapes import InputSpec, format_shape, parse_shapes
from pts_py.profiles.common.timing import repeat
from pts_py.profiles.common.workload import BadInput, Report, WorkloadError

TEXT = [
    InputSpec(name, "int64", ("batch_size", "sequence_length"))
    for name in ("input_ids", "attention_mask", "token_type_ids")
]


def floats(*dims):
    return [InputSpec("x", "float32", dims)]


def shapes(specs, *arguments, **keywords):
    return [array.shape for array in make_inputs(specs, *arguments, **keywords).arrays.values()]


@pytest.mark.parametrize(
    "text",
    [
        "sequence_length:16",
        " sequence_length = 16 ",
        "input_ids:2x16",
        "2x16",
        "input_ids:2X16+attention_mask:2\u00d716",
        "input_ids=2x16, attention_mask=2x16, token_type_ids=2x16",
        "batch_size:2;sequence_length:16",
    ],
)
def test_every_spelling_of_a_shape_gives_the_same_inputs(text):
    assert shapes(TEXT, 2, text) == [(2, 16)] * 3


@given(
    st.dictionaries(
        st.from_regex(r"[a-z_/.]+(:\d)?", fullmatch=True),
        st.lists(st.integers(0, 9999), min_size=1, max_size=5).map(tuple),
    )
)
def test_shapes_survive_being_written_and_read(wanted):
    text = "+".join(f"{name}:{format_shape(shape)}" for name, shape in wanted.items())
    assert parse_shapes(text) == wanted


@given(st.text("input_ids:=x+,0123 ", max_size=14), st.integers(1, 3))
def test_any_shape_text_is_used_or_refused_in_words(text, batch):
    try:
        assert {shape[0] for shape in shapes(TEXT, batch, text)} == {batch}
    except BadInput as error:
        assert str(error)


@pytest.mark.parametrize(
    ("specs", "batch", "text", "message"),
    [
        (TEXT, 1, "", "--option shape=sequence_length:N"),
        (floats(None, 3, None, None), 1, "", "--option shape=x:1x3xNxN"),
        (floats("time", "batch", 8), 1, "", "shape=time:N"),
        (floats("time", 8), 1, "", "shape=time:N"),
        (floats(None), 1, "", "shape=x:N"),
        (TEXT, 1, "sequence_lenght:8", "Did you mean sequence_length"),
        (TEXT, 1, "input_ids:8", "does not fit"),
        (TEXT, 1, "sequence_length:1x8", "one number"),
        (TEXT, 1, "input_ids", "cannot read the shape"),
        (TEXT, 1, "1x3x8", "does not fit"),
        (TEXT, 1, "sequence_length:0", "would be empty"),
        (TEXT, 1, "input_ids:4x8", "--option batch=4"),
        (TEXT, 1, "input_ids:1x8+attention_mask:4x8", "--option batch=4"),
        (TEXT, 1, "sequence_length:99999999999", "more than"),
        (floats(1, 8), 8, "", "--option batch=1"),
        (floats(4, 8), 1, "", "--option batch=4"),
        ([InputSpec("x", "object", (1,))], 1, "", "holds text"),
        ([InputSpec("x", "float32", (), "sequence")], 1, "", "arrays x/0 and x/1"),
    ],
)
def test_what_would_make_the_label_untrue_is_refused(specs, batch, text, message):
    with pytest.raises(BadInput) as refusal:
        make_inputs(specs, batch, text)
    assert message in str(refusal.value)


def test_the_batch_is_found_where_exporters_put_it():
    assert shapes(floats("unk__2104", 4), 8) == [(8, 4)]
    assert shapes(floats("time", "batch", 4), 8, "time:5") == [(5, 8, 4)]
    assert shapes(floats(3, "height", "width"), sizes=(6, 7)) == [(3, 6, 7)]
    ids = InputSpec("unique_ids:0", "int64", ("unk__1",))
    assert shapes([ids, *floats("unk__2", 4)], 2) == [(2,), (2, 4)]


def test_seeded_text_is_unmasked_and_starts_alike_at_any_batch_size():
    one, four = (make_inputs(TEXT, batch, sizes=[32]).arrays for batch in (1, 4))
    assert four["attention_mask"].all()
    assert not four["token_type_ids"].any()
    assert len(np.unique(four["input_ids"])) > 20
    assert np.array_equal(one["input_ids"], four["input_ids"][:1])


def test_a_file_gives_real_inputs_and_the_size_of_the_others(tmp_path):
    np.savez(tmp_path / "real.npz", input_ids=np.array([[101, 7592, 102]], np.int32))
    arrays = make_inputs(TEXT, npz=tmp_path / "real.npz").arrays
    assert arrays["input_ids"].dtype == np.int64
    assert arrays["input_ids"].tolist() == [[101, 7592, 102]]
    assert arrays["attention_mask"].tolist() == [[1, 1, 1]]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"ids": np.ones((1, 3))}, "the model's inputs are input_ids"),
        ({"input_ids": np.full((1, 3), 0.5)}, "wants int64"),
        ({"input_ids": np.array([["a"]])}, "wants int64"),
        ({"input_ids": np.array([{}])}, "dtype=str"),
        ({}, "holds nothing"),
    ],
)
def test_a_file_that_does_not_suit_the_model_is_refused(tmp_path, arrays, message):
    np.savez(tmp_path / "real.npz", **arrays)
    with pytest.raises(BadInput, match=message):
        make_inputs(TEXT, npz=tmp_path / "real.npz")


def test_a_cut_or_damaged_file_is_read_or_refused_in_words(tmp_path):
    path = tmp_path / "real.npz"
    np.savez_compressed(path, x=np.arange(8.0).reshape(1, 8))
    whole = path.read_bytes()
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]):
            path.write_bytes(damaged)
            try:
                assert make_inputs(floats(1, 8), npz=path).arrays["x"].sum() == 28
            except BadInput as error:
                assert "real.npz" in str(error)


@pytest.mark.parametrize("wrong", [np.nan, np.inf])
def test_an_output_that_is_no_number_fails(wrong):
    with pytest.raises(WorkloadError, match="NaN or infinity"):
        record_outputs(Report(), [np.ones(3), np.array([1, wrong])])


def test_outputs_are_kept_whole_or_sampled_from_end_to_end():
    report = Report()
    record_outputs(report, [np.array([1, -np.inf]), np.empty(0), [{"cat": 1}], np.array([[7]])])
    assert report.outputs == [1, 0, 1, 7]
    report = Report()
    record_outputs(report, [np.arange(10**6)])
    assert (len(report.outputs), report.outputs[0], report.outputs[-1]) == (SAMPLE_SIZE, 0, 999_999)


@pytest.mark.parametrize(
    "saved",
    [
        {"x": np.arange(24).reshape(6, 4)},
        {"x": np.arange(24).reshape(3, 2, 4)},
        {f"{n}/x": np.arange(8 * k, 8 * k + 8).reshape(2, 4) for n, k in ((10, 2), (1, 0), (2, 1))},
    ],
)
def test_several_requests_are_the_same_however_they_are_saved(tmp_path, saved):
    np.savez(tmp_path / "in.npz", **saved)
    inputs = make_inputs([InputSpec("x", "float32", ("batch", 4))], 2, npz=tmp_path / "in.npz")
    wanted = np.arange(24).reshape(3, 2, 4).tolist()
    assert [arrays["x"].tolist() for arrays in inputs.requests] == wanted


def test_calls_take_the_requests_in_turn():
    called = []
    repeat(in_turn([partial(called.append, number) for number in range(3)]), 0, 7)
    assert called == [(called[0] + step) % 3 for step in range(7)]
