"""Is a runtime handicapped? The llm profile's figures against the runtime's own benchmark.

python -m tests.benchmarks.text_generation openvino [SECONDS]
python -m tests.benchmarks.text_generation llama.cpp [SECONDS] --llama-bench PATH

`llama-bench` must be linked against the same build of llama.cpp as the profile's.
"""

import argparse
import json

from pts_py.profiles.common.threads import auto_threads
from tests.benchmarks.alternation import InstalledCase, alternate_several

PROMPT, TOKENS, REPEATS = 64, 16, 4
# `LLMPipeline` with its defaults, and its own metrics, after one request to warm up.
OPENVINO = f"""
import sys, numpy as np, openvino as ov, openvino_genai as genai
pipeline = genai.LLMPipeline(sys.argv[1], "CPU")
config = genai.GenerationConfig(max_new_tokens={TOKENS}, ignore_eos=True, eos_token_id=0)
def request(seed):
    ids = np.random.default_rng(seed).integers(1, 49152, (1, {PROMPT}))
    inputs = genai.TokenizedInputs(ov.Tensor(ids), ov.Tensor(np.ones_like(ids)))
    metrics = pipeline.generate(inputs, config).perf_metrics
    return metrics.get_tpot().mean, metrics.get_ttft().mean
gap, first = np.mean([request(seed) for seed in range({REPEATS} + 1)][1:], axis=0)
print("Rates:", 1000 / gap, 1000 * {PROMPT} / first)
"""


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("backend", choices=["openvino", "llama.cpp"])
    parser.add_argument("seconds", type=float, nargs="?", default=120)
    parser.add_argument("--llama-bench", default="llama-bench")
    arguments = parser.parse_args()
    lengths = (f"prompt={PROMPT}", f"tokens={TOKENS}")
    case = InstalledCase("llm", f"backend={arguments.backend}", "weights=int4", *lengths)

    def converted(pattern):
        return next(case.cache.glob(f"llm-*/smollm2-135m/{pattern}"))

    def ours():
        metrics = case.report().metrics
        return metrics["Decoding"].value, metrics["Prompt"].value

    def openvino():
        output = case.run(case.python, "-c", OPENVINO, converted("int4-openvino-*"))
        return [float(word) for word in output.partition("Rates:")[2].split()[:2]]

    def llama_bench():
        def rate(*test):
            flags = (
                "-m",
                converted("int4.gguf"),
                "-t",
                auto_threads(),
                "-r",
                REPEATS,
                "-o",
                "json",
            )
            (row,) = json.loads(case.run(arguments.llama_bench, *map(str, (*flags, *test))))
            return 1e9 * (row["n_gen"] + row["n_prompt"]) / row["avg_ns"]

        return rate("-p", 0, "-n", TOKENS - 1, "-d", PROMPT), rate("-p", PROMPT, "-n", 0)

    theirs = openvino if arguments.backend == "openvino" else llama_bench
    titles = [f"{arguments.backend}, {figure} tokens a second" for figure in ("decoded", "prompt")]
    alternate_several(titles, ours, theirs, arguments.seconds)


if __name__ == "__main__":
    main()
