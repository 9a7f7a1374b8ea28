"""The few lines of Python that build a set-up as it was measured."""

from collections.abc import Mapping


def onnx_runtime(file: str, threads: int, workers: int, entries: Mapping[str, str]) -> str:
    """`entries` are those of the session's configuration."""
    session = f'ort.InferenceSession({file!r}, options, ["CPUExecutionProvider"])'
    if workers == 1:
        ending = [f"session = {session}"]
    elif threads == 1:
        ending = [f"session = {session}", f"# Call session.run from {workers} threads."]
    else:
        ending = [f"sessions = [{session} for _ in range({workers})]", "# One for each thread."]
    return "\n".join(
        [
            "import onnxruntime as ort",
            "options = ort.SessionOptions()",
            f"options.intra_op_num_threads = {threads}",
            *(f"options.add_session_config_entry({k!r}, {v!r})" for k, v in entries.items()),
            *ending,
        ]
    )


def openvino(file: str, shapes: list[list[int]], config: Mapping[str, object], workers: int) -> str:
    return "\n".join(
        [
            "import openvino as ov",
            "core = ov.Core()",
            f"model = core.read_model({file!r})",
            f"model.reshape(dict(enumerate(map(ov.PartialShape, {shapes}))))",
            f"config = {dict(config)!r}",
            'compiled = core.compile_model(model, "CPU", config)',
            "request = compiled.create_infer_request()"
            if workers == 1
            else f"queue = ov.AsyncInferQueue(compiled, {workers})",
        ]
    )


def torch(dtype: object, threads: int, workers: int) -> str:
    callers = f", from {workers} threads" * (workers > 1)
    return "\n".join(
        [
            "import torch",
            f"torch.set_num_threads({threads})",
            "def set_up(module):",
            f"    return torch.inference_mode()(module.eval().to({dtype}))",
            f"# Call what set_up(your_module) returns{callers}.",
        ]
    )
