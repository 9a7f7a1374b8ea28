"""The options that the pytorch and backends profiles share."""

import argparse

from pts_py.profiles.common.inputs import Inputs, add_input_options
from pts_py.profiles.common.workload import BadInput, Parser, Skip, thread_count


def model_parser() -> Parser:
    parser = Parser()
    parser.add_argument("--model", required=True)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--precision", choices=["f32", "bf16", "f16", "int8"], default="f32")
    parser.add_argument("--layout", choices=["auto", "plain", "channels-last"], default="auto")
    parser.add_argument("--cuda-graph", choices=["auto", "on", "off"], default="auto")
    parser.add_argument("--threads", default="auto")
    parser.add_load()
    add_input_options(parser)
    return parser


def threads_each(options: argparse.Namespace) -> int:
    """A worker's threads. With Auto, the workers share the cores out."""
    if options.concurrency > 1 and options.device != "cpu":
        raise Skip("several workers are timed only on a CPU")
    sharing: int = options.concurrency if options.threads == "auto" else 1
    return max(thread_count(options.threads) // sharing, 1)


def channels_last(options: argparse.Namespace) -> bool:
    """Auto takes it for 16-bit types on a GPU, whose tensor cores work in that layout."""
    pays = options.device == "cuda" and options.precision in ("bf16", "f16")
    return bool(options.layout == "channels-last" or (options.layout == "auto" and pays))


def cuda_graph(options: argparse.Namespace, inputs: Inputs) -> str:
    """A graph replays one request, at the addresses that it was captured with."""
    if options.cuda_graph == "on" and inputs.others:
        raise BadInput("a CUDA graph takes one request, and the inputs file holds several")
    return "off" if inputs.others or options.device != "cuda" else str(options.cuda_graph)
