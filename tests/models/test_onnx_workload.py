import importlib
import json
import os
import time

import numpy as np
import psutil
import pytest

from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.models.answers import check_answer, full_precision
from pts_py.profiles.common.models.registry import GENERATED
from pts_py.profiles.common.threads import allowed_cores
from pts_py.profiles.common.workload import Skip, WorkloadError
from tests.models import small_models


def test_a_generated_model_gives_both_results_and_what_was_read_back(onnx_trial):
    trial = onnx_trial(
        *("--model", "small-cnn", "--batch", 2, "--threads", 3, "--concurrency", 2),
        *("--executor", "parallel", "--optimization", "basic"),
    )
    assert [line.partition(":")[0] for line in trial.log.splitlines()] == [
        "Inferences per second",
        "Milliseconds per inference",
    ]
    assert trial.items_per_second == pytest.approx(2 * float(trial.log.split()[3]))
    assert trial.settings == {
        "Device": "CPU",
        "Threads": "3",
        "Execution mode": "ORT_PARALLEL",
        "Graph optimization": "ORT_ENABLE_BASIC",
        "Concurrent requests": "2",
        "Model precision": "f32",
        "Input shape": "image:2x3x224x224",
        "Output shape": "2x1000",
        "Seed": "0",
        "Inputs repeat": "yes",
    }
    assert trial.facts == {
        "runtime": "ONNX Runtime",
        "device": "CPU",
        "precision": "f32",
        "input_shape": "image:2x3x224x224",
        "batch": 2,
    }
    assert len(trial.distributions["latency"]) >= 6
    assert len(trial.outputs) == 2000


def test_a_trial_of_a_cached_model_does_not_import_onnx(onnx_trial, tmp_path, monkeypatch):
    assert onnx_trial("--model", "small-cnn").status == 0
    own = small_models.elementwise(tmp_path / "a.onnx")
    (tmp_path / "onnx.py").write_text("raise SystemExit('onnx was imported')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert [onnx_trial("--model", model).status for model in ("small-cnn", own)] == [0, 0]


def test_a_model_that_computes_something_else_earns_no_result(onnx_trial, model_cache):
    assert onnx_trial("--model", "small-cnn").status == 0
    (genuine,) = model_cache.rglob("small-cnn-224.onnx")
    genuine.with_name("resnet-152-224.onnx").write_bytes(genuine.read_bytes())
    trial = onnx_trial("--model", "resnet-152")
    assert trial.status == 1
    assert "wrong output" in trial.error
    assert "per second" not in trial.log


def test_only_a_gpu_is_allowed_the_error_of_tf32(onnx_trial):
    generated = GENERATED["small-cnn"]
    inputs = make_inputs(generated.network().inputs)
    shrunk = [np.array([onnx_trial("--model", "small-cnn").outputs]) * 0.98]
    check_answer("small-cnn", inputs, shrunk, full_precision("cuda"))
    with pytest.raises(WorkloadError, match="wrong output"):
        check_answer("small-cnn", inputs, shrunk, full_precision("cpu"))


def test_auto_threads_follow_the_affinity(onnx_trial, tmp_path, require_program):
    one_cpu = [require_program("taskset"), "-c", str(min(os.sched_getaffinity(0)))]
    trial = onnx_trial("--model", small_models.elementwise(tmp_path / "a.onnx"), prefix=one_cpu)
    assert trial.settings["Threads"] == "1"


@pytest.mark.parametrize("memory", ["host", "device"])
def test_real_inputs_reach_the_model_wherever_they_are_kept(onnx_trial, tmp_path, memory):
    model = small_models.text_encoder(tmp_path / "text.onnx")
    np.savez(tmp_path / "real.npz", input_ids=[[2, 0]])
    trial = onnx_trial("--model", model, "--inputs", "real.npz", "--memory", memory)
    assert trial.outputs == [8, 9, 10, 11, 0, 1, 2, 3]
    assert trial.settings["Inputs"] == "from a file"


def test_nan_in_the_output_fails_the_trial(onnx_trial, tmp_path):
    model = small_models.elementwise(tmp_path / "a.onnx", operator="Acosh")
    assert "NaN" in onnx_trial("--model", model).error


@pytest.mark.parametrize("device", ["cuda", "tensorrt"])
def test_a_missing_provider_is_a_skip_and_never_the_cpu(onnx_trial, device):
    trial = onnx_trial("--model", "small-cnn", "--device", device)
    assert trial.status == 0
    assert "has no" in trial.skip
    assert "per second" not in trial.log


def test_int8_for_cpus_is_not_timed_on_a_gpu(onnx_trial):
    assert "quantised for CPUs" in onnx_trial("--model", "bert-base-int8", "--device", "cuda").skip


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("session.intra_op.allow_spinning=0+session.set_denormal_as_zero=1", ""),
        ("use_tf32=0", "CPUExecutionProvider has no option use_tf32"),
        ("trt_extra_plugin_lib_paths=a.so", "names a file"),
        ("trt_int8_calibration_table_name=a", "names a file"),
        ("session.optimized_model_filepath=a", "names a file"),
        ("trt_profile_min_shapes=x:1x4", "has no option trt_profile_min_shapes"),
        ("session.intra_op.alow_spining=0", "no such session setting"),
        ("session.intra_op_num_threads=2", "no such session setting"),
        ("memory.enable_memory_arena_shrinkage=cpu:0", "no such session setting"),
        ("session.intra_op.allow_spinning=true", "take 1 or 0"),
        ("session.inter_op.allow_spinning=0", "only to executor=Parallel"),
        ("session.x64quantprecision=1+session.x64quantprecision=0", "twice"),
        ("enable_cuda_graph=1", "needs --option memory=Device"),
        ("spinning", "write KEY=VALUE"),
    ],
)
def test_provider_options_are_applied_or_refused(onnx_trial, tmp_path, text, error):
    model = small_models.elementwise(tmp_path / "a.onnx")
    trial = onnx_trial("--model", model, "--provider-options", text)
    assert trial.status == bool(error)
    assert error in trial.error


@pytest.mark.parametrize(
    ("name", "dims", "shape"),
    [
        ("fcn-resnet101-11", ("batch", 3, "height", "width"), "1x3x520x520"),
        ("gpt2-10", [f"input1_dynamic_axes_{axis}" for axis in (1, 2, 3)], "1x1x8"),
        ("FasterRCNN-12-int8", (3, "height", "width"), "3x800x1088"),
    ],
)
def test_a_zoo_model_with_free_dimensions_gets_realistic_ones(
    onnx_trial, tmp_path, name, dims, shape
):
    small_models.elementwise(tmp_path / f"{name}.onnx", dims)
    assert onnx_trial("--model", f"{name}.onnx").settings["Input shape"] == f"x:{shape}"


@pytest.fixture
def runtime(monkeypatch, tmp_path):
    monkeypatch.setenv("PTS_PY_CACHE", str(tmp_path))
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    return importlib.import_module("pts_py.profiles.common.runtimes.ort_model")


@pytest.mark.skipif(len(allowed_cores()) < 2, reason="needs two cores that threads can be bound to")
def test_workers_are_bound_to_cores_as_in_a_default_session(runtime, tmp_path):
    def bindings():
        return [sorted(os.sched_getaffinity(each.id)) for each in psutil.Process().threads()]

    cores = allowed_cores()
    setup = runtime.SessionSetup(len(cores))
    model = runtime.OrtModel(small_models.elementwise(tmp_path / "a.onnx"), setup)
    # Each worker binds itself once it has started.
    deadline = time.monotonic() + 10
    while not all(core in bindings() for core in cores[1:]):
        assert time.monotonic() < deadline, (model.settings(), bindings())
        time.sleep(0.01)
    assert len(os.sched_getaffinity(0)) == sum(map(len, cores))


def test_the_providers_that_really_ran_are_read_from_a_trace(runtime, tmp_path):
    model = runtime.OrtModel(small_models.elementwise(tmp_path / "a.onnx"), runtime.SessionSetup(1))
    assert model.describe(make_inputs(model.input_specs()))[1]["precision"] == "f32"
    (trace,) = (tmp_path / "traces").glob("*.json")
    assert json.loads(trace.read_bytes()) == {"CPUExecutionProvider": [["Relu", "float"]]}


def test_an_old_driver_or_a_gpu_without_bf16_is_a_skip(runtime):
    turing = runtime.Gpu("T4", capability=7, cuda=12)
    runtime.check_gpu(turing, "12.8", {"trt_fp16_enable": "True"})
    with pytest.raises(Skip, match="needs CUDA 13"):
        runtime.check_gpu(turing, "13.0", {})
    with pytest.raises(Skip, match="T4 cannot compute in bf16"):
        runtime.check_gpu(turing, "12.8", {"trt_bf16_enable": "True"})


def test_what_a_gpu_leaves_to_the_cpu_is_told_and_may_not_be_its_main_work(runtime):
    cuda, cpu = runtime.PROVIDERS["cuda"], runtime.PROVIDERS["cpu"]
    ran = {cuda: [["Relu", "float"]], cpu: [["Shape", "float"], *[["Gather", "int64"]] * 2]}
    assert runtime.describe_placement(ran, cuda) == {"Nodes left to CPU": "2 Gather + 1 Shape"}
    with pytest.raises(Skip, match="QLinearConv to the CPU"):
        runtime.describe_placement(ran | {cpu: [["QLinearConv", "uint8"]]}, cuda)
    with pytest.raises(WorkloadError, match="ran no part"):
        runtime.describe_placement(ran, runtime.PROVIDERS["tensorrt"])


def test_tensorrt_keeps_an_engine_for_each_shape_and_one_gpu_for_all_nodes(runtime, tmp_path):
    path, inputs = small_models.elementwise(tmp_path / "a.onnx"), tmp_path / "inputs.npz"

    def engines(*shape_options):
        setup = runtime.SessionSetup(1, "tensorrt", tuning={"device_id": "1"})
        chain = runtime.provider_chain(path, setup._replace(shape_options=shape_options))
        assert [options["device_id"] for _, options in chain] == ["1", "1"]
        return chain[0][1]["trt_engine_cache_path"]

    assert engines(1) == engines(1) != engines(16)
    np.savez(inputs, x=np.ones((1, 4)))
    earlier = engines(inputs)
    np.savez(inputs, x=np.ones((2, 4)))
    assert engines(inputs) != earlier
