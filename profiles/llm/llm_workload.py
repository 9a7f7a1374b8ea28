"""Times text generation with one model on one of several runtimes, by the same definitions."""

import argparse
import time
from importlib import import_module

from pts_py.profiles.common.threads import set_thread_variables
from pts_py.profiles.common.workload import (
    BadInput,
    Parser,
    Report,
    positive,
    preparing,
    run_workload,
)
from pts_py.profiles.llm.conversion import converted, find_model, reference_answer, require_fit
from pts_py.profiles.llm.formats.gguf_file import Stored
from pts_py.profiles.llm.generation import Figures, time_requests
from pts_py.profiles.llm.runtime import Runtime, Setup
from pts_py.profiles.llm.weights import BITS, BLOCK, GGUF_TYPES, STORED, bytes_each, is_integer

# Each backend's module in `runtimes`.
BACKENDS = {
    "transformers": "transformers_model",
    "onnxruntime": "ort_genai",
    "openvino": "ov_genai",
    "llama.cpp": "llama_library",
}


def parse_options() -> argparse.Namespace:
    parser = Parser()
    parser.add_argument("--model", required=True)
    parser.add_argument("--backend", choices=BACKENDS, required=True)
    parser.add_argument("--weights", choices=[*BITS, STORED], required=True)
    parser.add_argument("--prompt", type=positive, required=True)
    parser.add_argument("--tokens", type=positive, required=True)
    parser.add_argument("--batch", type=positive, default=1)
    parser.add_argument("--device", choices=["cpu", "cuda", "gpu"], default="cpu")
    parser.add_threads()
    options = parser.parse_args()
    if options.tokens < 2:
        raise BadInput("tokens must be at least 2: decoding is timed from the first to the last")
    return options


def main(report: Report) -> None:
    options = parse_options()
    set_thread_variables(options.threads)
    model, stored = find_model(options.model)
    if bool(stored) != (options.weights == STORED):
        raise BadInput("a .gguf file runs with its stored weights, and no other model does")
    weights = stored.weights if stored else options.weights
    lengths = (options.prompt, options.tokens, options.batch)
    setup = Setup(model.architecture, weights, *lengths, options.threads, options.device)
    require_fit(setup, options.backend, stored)
    answer = reference_answer(model, options.weights)
    path = converted(model, setup, options.backend, stored)
    if preparing():
        return
    module = import_module(f"pts_py.profiles.llm.runtimes.{BACKENDS[options.backend]}")
    started = time.perf_counter()
    runtime: Runtime = module.Backend(path, setup)
    load_ms = (time.perf_counter() - started) * 1000
    error = runtime.check(answer)
    report_figures(report, runtime, time_requests(runtime), stored)
    report.details |= {"Load time (ms)": load_ms, "Logit error (%)": 100 * error}
    describe(report, runtime, stored)


def report_figures(
    report: Report, runtime: Runtime, figures: Figures, stored: Stored | None
) -> None:
    setup, steps_per_second = runtime.setup, 1000 / figures.gap_ms
    report.items_per_second = setup.batch * steps_per_second
    report.result("Decoding", report.items_per_second)
    report.result("Prompt", setup.batch * setup.prompt * 1000 / figures.first_token_ms)
    report.result("First token", figures.first_token_ms)
    report.timed(*figures.timings)
    report.distribution("Token gap", figures.gaps_ms)
    size = bytes_each(setup.weights, runtime.block_bytes) * setup.architecture.parameters_read
    read = stored.bytes_read if stored else size
    report.details["Weights read (GB/s)"] = read * steps_per_second / 1e9


def describe(report: Report, runtime: Runtime, stored: Stored | None) -> None:
    setup = runtime.setup
    report.version = runtime.version
    report.facts = {
        "runtime": runtime.name,
        "device": runtime.device,
        "precision": setup.weights,
        "input_shape": f"{setup.batch}x{setup.prompt}",
        "batch": setup.batch,
    }
    report.settings = {
        "Parameters": f"{setup.architecture.parameters / 1e6:,.1f} M",
        "Weight type": " ".join(stored.types) if stored else GGUF_TYPES[setup.weights],
        "Activation type": runtime.activations,
        "Cache type": runtime.cache,
        "Threads": str(setup.threads),
        **runtime.settings,
    }
    if is_integer(setup.weights):
        report.settings["Block size"] = str(stored.block if stored else BLOCK)


if __name__ == "__main__":
    run_workload(main)
