"""The parts that need no runtime: models, cases, definitions and the guard on llama.cpp's build."""

import json
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.harness.catalog.locations import RECORD
from pts_py.harness.catalog.selection import select
from pts_py.harness.install.environments import PinnedEnvironment
from pts_py.harness.install.model import PythonSetup
from pts_py.harness.install.steps import compile_progress
from pts_py.profiles.common.workload import BadInput
from pts_py.profiles.llm.architecture import EMBEDDING, Architecture
from pts_py.profiles.llm.generation import mean_gap
from pts_py.profiles.llm.instructions import built_sets, missing_sets
from pts_py.profiles.llm.models import GENERATED, folder_model
from tests.llm.conftest import TINY, tiny_model


def set_ups(*options):
    cases = select(["llm"], options).cases
    return [
        " ".join(c.argument.split()[1] for c in case.choices if c.paired_baseline) for case in cases
    ]


def test_generated_models_have_their_published_sizes():
    sizes = {key: Architecture.of(config).parameters for key, config in GENERATED.items()}
    assert sizes == {"smollm2-135m": 134_515_008, "tinyllama-1.1b": 1_100_048_384}


def test_llama_cpp_is_measured_when_named_or_built():
    usual = [
        "transformers f32",
        "onnxruntime f32",
        "onnxruntime int4",
        "openvino f32",
        "openvino int4",
    ]
    assert set_ups() == usual
    case, _ = select(["llm"], ["backend=llama.cpp"]).cases
    environment = PinnedEnvironment.of(case, PythonSetup())
    assert environment.compiles
    environment.folder.mkdir(parents=True)
    (environment.folder / "requirements.txt").write_text("\n".join(environment.pins))
    assert set_ups() == usual
    (environment.folder / RECORD).touch()
    assert set_ups() == [*usual, "llama.cpp f32", "llama.cpp int4"]


def test_a_gguf_file_goes_only_to_backends_that_read_it(tmp_path):
    (tmp_path / "own.gguf").write_bytes(b"GGUF")
    named = set_ups(f"model={tmp_path}/own.gguf", "backend=all")
    assert named == ["openvino stored", "llama.cpp stored"]


def test_compiling_shows_its_progress(tmp_path, capsys):
    (tmp_path / "log").write_text("  [1/151] cc a.c\n  [38/151] c++ b.cpp\n  b.cpp: note [2/3]\n")
    said, deadline = "", time.monotonic() + 10
    with compile_progress(tmp_path / "log", 0.01):
        while not said.endswith("\n") and time.monotonic() < deadline:
            time.sleep(0.05)
            said += capsys.readouterr().err
    assert said == "Compiling: 38 of 151\n"


def test_a_build_must_use_the_processors_vector_instructions():
    plain = built_sets("CPU : SSE3 = 1 | AVX = 0 | LLAMAFILE = 1 | OPENMP = 1 | ")
    native = built_sets("CPU : SSE3 = 1 | AVX = 1 | AVX2 = 1 | F16C = 1 | FMA = 1 | ")
    zen = ["sse2", "avx", "avx2", "fma", "f16c"]
    assert missing_sets(plain, zen) == ["AVX", "AVX2", "FMA", "F16C"]
    assert missing_sets(native, zen) == []
    assert missing_sets(native, [*zen, "avx512f"]) == ["AVX512"]


@given(st.lists(st.integers(1, 31)))
def test_decoding_counts_each_position_once_however_often_it_was_timed(positions):
    timed = [(position, 10 + position / 4) for position in (1, 31, *positions)]
    assert mean_gap(timed, 31) == pytest.approx(10 + 16 / 4)


def test_bf16_weights_are_read_exactly(tiny):
    model, header, data = tiny_model(), {}, b""
    for name, shape in model.architecture.tensors().items():
        halves = model.tensor(name).view("<u2")[..., 1::2].tobytes()
        header[name] = {
            "dtype": "BF16",
            "shape": shape,
            "data_offsets": [len(data), len(data := data + halves)],
        }
    text = json.dumps(header).encode()
    (tiny / "model.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + data)
    expected = model.tensor(EMBEDDING).view("<u4") & 0xFFFF0000
    assert np.array_equal(folder_model(tiny).tensor(EMBEDDING).view("<u4"), expected)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_configuration_saved_on_windows_is_the_same_model(tiny, encoding):
    (tiny / "config.json").write_text(json.dumps(TINY, indent=1), encoding, newline="\r\n")
    assert folder_model(tiny).architecture == tiny_model().architecture


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", "{", "no usable config.json"),
        ("config.json", "[]", "no usable config.json"),
        ("config.json", '{"model_type": "llama"}', "lacks 'hidden_size'"),
        ("config.json", '{"model_type": "gpt2"}', "qwen3, and not gpt2"),
        ("config.json", json.dumps(TINY | {"quantization_config": {"bits": 4}}), "quantization"),
        ("config.json", json.dumps(TINY | {"num_hidden_layers": 4}), "holds model.layers.3"),
        ("config.json", json.dumps(TINY | {"vocab_size": 256}), r"should be floats \(256, 128"),
        ("model.safetensors", "version 1\noid sha256:4d7a\n", "not a safetensors file"),
    ],
)
def test_a_folder_that_cannot_be_used_is_named_with_the_cause(tiny, file, content, message):
    (tiny / file).write_text(content)
    with pytest.raises(BadInput, match=message):
        folder_model(tiny).tensor(EMBEDDING)
