"""The pytorch and backends profiles through the real command, in their own environments."""

import subprocess

import numpy as np
import pytest

from pts_py.harness.catalog.selection import select
from pts_py.harness.measure.metrics import expected_metrics
from pts_py.harness.measure.plan import plan_jobs
from pts_py.harness.measure.variants import Variant
from tests.models import small_models

# Between them these hold every kind of layer and activation.
AGREEMENT = """
from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.models import transformers
from pts_py.profiles.common.models.network import Network
from pts_py.profiles.common.models.registry import GENERATED
from pts_py.profiles.common.models.to_onnx import write_onnx
from pts_py.profiles.common.models.to_torch import seeded_state
from pts_py.profiles.common.models.to_torch import to_torch
import numpy as np, onnxruntime, pathlib, torch

def gated(net, size):
    x = net.conv(net.image(size), 8, 3)
    return [net.multiply(x, net.conv(net.global_pool(x), 8, activation="sigmoid", norm=None))]

transformers.LAYERS, transformers.WIDTH = 2, 48
keys = ["small-cnn", "mobilenet-v2-ssd", "yolov5s", "vit-b-16", "bert-base", "gpt-2"]
for architecture in [gated, *(GENERATED[key].architecture for key in keys)]:
    net = Network()
    net.outputs = architecture(net, 64)
    arrays = make_inputs(net.inputs, 2, sizes=[9]).arrays
    if "attention_mask" in arrays:
        arrays["attention_mask"][1, 5:] = 0
    module = to_torch(net, seeded_state(net))
    assert sum(p.numel() for p in module.parameters()) == net.parameter_count()
    with torch.inference_mode():
        ours = module(*map(torch.tensor, arrays.values()))
    write_onnx(net, pathlib.Path("model.onnx"))
    theirs = onnxruntime.InferenceSession("model.onnx").run(None, arrays)
    for a, b in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(a.numpy(), b, atol=1e-4, err_msg=architecture.__name__)
        assert np.abs(b[0] - b[1]).max() > 1e-3, "the output must depend on the input"
"""


def cases(*options):
    return select(["backends"], list(options), False).cases


def test_the_batch_size_reaches_torch(benchmark):
    (result,) = benchmark("pytorch", "model=MobileNetV2", "batch=3", "threads=1").file.results
    (entry,) = result.entries
    assert result.scale == "batches/sec"
    assert [entry.extras.settings[key] for key in ("Batch", "Threads", "Precision", "Device")] == [
        "3",
        "1",
        "f32",
        "CPU",
    ]
    assert entry.extras.items_per_second == pytest.approx(3 * entry.value, rel=1e-4)
    assert {"min-result", "max-result"} <= entry.data.keys()


def test_torch_and_onnx_compute_the_same_from_one_definition(backends, tmp_path):
    command = [backends.program[0], "-c", AGREEMENT]
    done = subprocess.run(
        command, cwd=tmp_path, env=backends.environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_backends_run_the_same_model_and_their_outputs_are_compared(benchmark):
    run = benchmark("backends", "model=YOLOv5s", "backend=Torch,ONNX Runtime,OpenVINO f32")
    torch, *others = (result.entries[0].extras for result in run.file.results)
    assert {result.scale for result in run.file.results} == {"FPS"}
    assert [extras.settings["Input shape"] for extras in others] == ["image:1x3x224x224"] * 2
    assert torch.paired_option.baseline == "Torch"
    assert all(extras.agreement.largest_error < 1e-4 for extras in others)


def test_an_onnx_file_is_quantised_by_each_runtime_without_torch(benchmark, tmp_path):
    model = small_models.classifier(tmp_path / "net.onnx")
    images = np.random.default_rng(0).normal(size=(12, 8, 6, 6))
    np.savez(tmp_path / "images.npz", x=images)
    options = [f"model={model}", "inputs=images.npz", "batch=2", "precision=int8,f32"]
    run = benchmark("backends", *options)
    assert "torch" not in run.file.runs[0].extras.packages["py/backends-1.1.0"]
    found = {r.entries[0].extras.set_up: r.entries[0].extras for r in run.file.results}
    assert found["OpenVINO"].agreement.cosine > 0.999999
    assert found["OpenVINO"].agreement.top_1 == 1
    for extras in (found["ONNX Runtime int8"], found["OpenVINO int8"]):
        assert (extras.facts.precision, extras.agreement.against) == ("int8", "ONNX Runtime")
        assert 0.99 < extras.agreement.cosine < 0.999999
        assert extras.settings["Calibrated on"] == "the given inputs"
        assert extras.settings["Requests"] == "6"
        assert extras.details["Conversion time (ms)"] > 0


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        (["model=ViT"], "Torch, ONNX Runtime, OpenVINO, OpenVINO bf16, OpenVINO f16"),
        (["model=net:build", "precision=f32"], "Torch, Torch compiled, ONNX Runtime, OpenVINO"),
        (["backend=OpenVINO"], "OpenVINO"),
        (["backend=OpenVINO f32,OpenVINO bf16"], "OpenVINO, OpenVINO bf16"),
        (["backend=OpenVINO", "precision=f32,bf16"], "OpenVINO, OpenVINO bf16"),
        (["precision=int8"], "Torch int8, ONNX Runtime int8, OpenVINO int8"),
        (
            ["device=CUDA"],
            "Torch, ONNX Runtime, TensorRT, Torch f16, ONNX Runtime f16, TensorRT f16",
        ),
    ],
)
def test_the_set_ups_of_a_model_take_turns_in_one_group(options, wanted):
    jobs = plan_jobs(cases(*options), [Variant()])
    assert ", ".join(job.set_up for job in jobs) == wanted
    assert {job.group for job in jobs} == {0}


def test_variants_of_the_backend_leave_one_case():
    variants = [Variant(name, options={"backend": name}) for name in ("Torch", "TensorRT f16")]
    first, second = plan_jobs(cases("device=CUDA"), variants)
    assert first.description == second.description
    assert second.case.command_line.endswith("--backend tensorrt --precision f16")
    assert second.case.requirements == "requirements-tensorrt.txt"


def test_each_model_has_one_unit_and_only_sizes_that_apply_to_it(tmp_path):
    units = {}
    for case in cases("model=all", "resolution=all", "sequence=all", "backend=Torch"):
        (metric,) = expected_metrics(case)
        units[case.description.replace(" - Device: CPU - Batch: 1", "")] = metric.scale
    assert len(units) == 8
    assert units["Model: YOLOv5s - Resolution: 640 - Backend: Torch"] == "FPS"
    assert units["Model: BERT - Sequence Length: 384 - Backend: Torch"] == "QPS"
    for name in ("a.onnx", "a b.onnx"):
        (case,) = cases(f"model={small_models.elementwise(tmp_path / name)}", "backend=Torch")
        assert [metric.scale for metric in expected_metrics(case)] == ["Items Per Second"]
