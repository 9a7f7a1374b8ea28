"""Each backend's converted model against the reference, and the whole command."""

import json
import os

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.profiles.llm.formats.safetensors_folder import write_folder
from pts_py.reporting.analysis.numbers import three_digits
from pts_py.reporting.results.sources import open_result
from tests.llm.conftest import SMALL, tiny_model

LLAMA_3 = {
    "rope_type": "llama3",
    "factor": 32.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
FAMILIES = {
    "llama3": {"rope_scaling": LLAMA_3, "tie_word_embeddings": True},
    "mistral": {"model_type": "mistral", "sliding_window": 64},
    "qwen2": {"model_type": "qwen2"},
    "qwen3": {"model_type": "qwen3", "head_dim": 64, "tie_word_embeddings": True},
}
WRITE_GGUF = """
from pathlib import Path
from pts_py.profiles.llm.formats.gguf_file import write_gguf
from pts_py.profiles.llm.models import folder_model
write_gguf(folder_model(Path("tiny")), "int8", Path("own.gguf"))
"""


def test_the_command_gives_one_table_of_backends_and_weights(pts, installed_home, tiny):
    options = [f"--option={option}" for option in (f"model={tiny}", "batch=2", *SMALL)]
    name = os.urandom(4).hex()
    named = "--option=backend=transformers,onnxruntime,openvino"
    flags = ["--trials=1", "--trial-seconds=0.05", "--name", name]
    pts("benchmark", "llm", named, *options, *flags, timeout=900)
    results = open_result(name).file.results
    values = {(r.description, r.scale): float(r.entries[0].value_text) for r in results}
    assert len(values) == 5 * 3
    for description, _ in values:
        seconds = values[description, "Time To First Token (ms)"] / 1000
        rate = values[description, "Prompt Tokens Per Second"]
        assert rate == pytest.approx(2 * 8 / seconds, rel=1e-4)
    (run,) = open_result(name).file.runs
    priced = pts("compare", name, f"--price={run.name}=0.36/h").stdout
    rate = next(value for (_, scale), value in values.items() if scale == "Tokens Per Second")
    assert "$/million" in priced and three_digits(100 / rate) in priced
    compared = json.loads(pts("compare", name, "--format=json").stdout)
    assert [row["role"] for row in compared["results"]].count("primary") == 5 * 2


@pytest.mark.parametrize(
    ("family", "backend", "weights"),
    [
        ("llama3", "transformers", "f32"),
        ("qwen3", "transformers", "f16"),
        ("llama3", "onnxruntime", "f32"),
        ("qwen2", "onnxruntime", "int8"),
        ("qwen3", "onnxruntime", "int4"),
        ("mistral", "openvino", "f16"),
        ("qwen2", "openvino", "f32"),
        ("qwen3", "openvino", "int8"),
        ("llama3", "openvino", "f32"),
        ("llama3", "llama.cpp", "f32"),
        ("qwen3", "llama.cpp", "int4"),
    ],
)
def test_a_converted_model_agrees_with_the_reference(trial, tmp_path, family, backend, weights):
    if backend == "llama.cpp" and not any(
        "llama.cpp" in c.description for c in select(["llm"]).cases
    ):
        pytest.skip("llama.cpp is not built in PTS_PY_TEST_HOME, and tests never compile it")
    model = tiny_model(**FAMILIES[family])
    write_folder(model, "f32", tmp_path / family)
    report = trial(tmp_path / family, backend, weights, "batch=2")
    assert report.error == ""
    assert report.settings.get("Block size") == ("32" if weights.startswith("int") else None)
    if weights == "f32":
        assert report.details["Logit error (%)"] < 0.5
        steps = report.metrics["Decoding"]["value"] / 2
        size = 4 * (model.architecture.parameters - (0 if family == "llama3" else 512 * 128))
        assert report.details["Weights read (GB/s)"] == pytest.approx(steps * size / 1e9)


def test_a_gguf_file_runs_as_it_is_stored(trial, tiny, tmp_path):
    converted = trial(tiny, "openvino", "int8", fault=WRITE_GGUF)
    own = trial(tmp_path / "own.gguf", "openvino", "stored")
    assert own.settings == converted.settings
    errors = [each.details["Logit error (%)"] for each in (own, converted)]
    assert errors[0] == pytest.approx(errors[1], rel=0.5)

    whole = (tmp_path / "own.gguf").read_bytes()
    (tmp_path / "cut.gguf").write_bytes(whole[: len(whole) // 2])
    cut = trial(tmp_path / "cut.gguf", "openvino", "stored")
    assert cut.bad_input and "cut.gguf is not a whole GGUF model" in cut.error


def test_what_does_not_fit_is_refused_before_anything_is_made(trial, tmp_path):
    large = trial("TinyLlama-1.1B", "onnxruntime", "f32", PTS_PY_FREE_MB="4096")
    assert large.skip == "it needs about 6.5 GB of memory, and 4.0 GB is free"
    long = trial("TinyLlama-1.1B", "onnxruntime", "int4", "prompt=2048")
    assert long.bad_input and "need 2054 positions, and the model has 2048" in long.error
    assert not (tmp_path / "cache").exists()
