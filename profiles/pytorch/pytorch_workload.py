"""Times PyTorch on a generated model or the user's own."""

from pts_py.profiles.common.inference import run_inference
from pts_py.profiles.common.model_options import (
    channels_last,
    cuda_graph,
    model_parser,
    threads_each,
)
from pts_py.profiles.common.models.answers import checked_precision
from pts_py.profiles.common.packages import importing_quickly, naming_packages
from pts_py.profiles.common.sources import Source, source_of
from pts_py.profiles.common.workload import BadInput, Report, run_workload


def main(report: Report) -> None:
    parser = model_parser()
    parser.add_argument("--mode", choices=["eager", "compiled"], default="eager")
    options = parser.parse_args()
    source = source_of(options)
    if type(source) is Source:
        raise BadInput(
            "the model must be FILE.py:FUNCTION, a .pt2 file or a transformers model. "
            "The onnx and backends profiles take ONNX files"
        )
    with naming_packages(), importing_quickly():
        from pts_py.profiles.common.runtimes.torch_model import TorchModel, TorchSetup

        inputs = source.inputs()
        how = (options.device, options.precision, options.mode, channels_last(options))
        setup = TorchSetup(threads_each(options), *how, cuda_graph(options, inputs))
        model = TorchModel(source, inputs, setup)
    timing = run_inference(
        report,
        model.callers(options.concurrency),
        inputs,
        model=options.model,
        load_ms=model.load_ms,
        precision=checked_precision(options.device, options.precision),
        rate=options.rate,
    )
    report.version = model.version
    report.settings |= model.settings | source.settings()
    report.facts |= model.facts
    report.details |= model.costs
    if timing:
        slowest, quickest = (1000 * options.concurrency / n for n in (timing.max_ms, timing.min_ms))
        report.result("Batches per second", timing.per_second, slowest, quickest)


if __name__ == "__main__":
    run_workload(main)
