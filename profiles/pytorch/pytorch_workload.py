"""Times PyTorch on a generated model."""

from pts_py.profiles.common.inference import run_inference
from pts_py.profiles.common.inputs import make_inputs
from pts_py.profiles.common.models.answers import full_precision
from pts_py.profiles.common.models.registry import GENERATED
from pts_py.profiles.common.runtimes.torch_model import TorchModel
from pts_py.profiles.common.workload import Parser, Report, positive, run_workload


def main(report: Report) -> None:
    parser = Parser()
    choices = [key for key, model in GENERATED.items() if not model.quantizes]
    parser.add_argument("--model", choices=choices, required=True)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--batch", type=positive, default=1)
    parser.add_argument("--mode", choices=["eager", "compiled"], default="eager")
    parser.add_threads()
    options = parser.parse_args()

    generated = GENERATED[options.model]
    inputs = make_inputs(generated.network().inputs, options.batch, sizes=generated.sizes)
    model = TorchModel(
        options.model,
        inputs,
        threads=options.threads,
        device=options.device,
        compiled=options.mode == "compiled",
    )
    precision = full_precision(options.device)
    timing = run_inference(
        report, [model], inputs, model=options.model, load_ms=model.load_ms, precision=precision
    )
    report.version = model.version
    report.settings |= model.settings()
    report.facts |= model.facts()
    if timing:
        slowest, quickest = 1000 / timing.max_ms, 1000 / timing.min_ms
        report.result("Batches per second", timing.per_second, slowest, quickest)


if __name__ == "__main__":
    run_workload(main)
