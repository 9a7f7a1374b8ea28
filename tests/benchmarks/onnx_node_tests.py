"""ONNX's own operator tests as an outside yardstick: what ONNX Runtime runs, pts-py must time.

    python -m tests.benchmarks.onnx_node_tests [--all]

Of the tests that plain ONNX Runtime runs with finite outputs, this measures one for each
combination of input and output types, with the test's inputs, through the real command.
`--all` puts every such test through the workload instead, in this process.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import onnx

from pts_py.harness.catalog.selection import select
from pts_py.profiles.common.workload import NO_TELEMETRY, Report, WorkloadError
from pts_py.profiles.onnx import onnx_workload


class NodeTest(NamedTuple):
    name: str
    types: tuple[frozenset[str], frozenset[str]]
    model: bytes
    inputs: dict

    def options(self, folder):
        """Write the files that a user would have, and give the options that name them."""
        model, npz = folder / f"{self.name}.onnx", folder / f"{self.name}.npz"
        model.write_bytes(self.model)
        arrays, absent = {}, []
        for name, value in self.inputs.items():
            if value is None or (isinstance(value, list) and not value):
                absent.append(f"{name}:none")
            elif isinstance(value, list):
                arrays |= {f"{name}/{index}": item for index, item in enumerate(value)}
            else:
                arrays[name] = value
        np.savez(npz, **{key: _storable(array) for key, array in arrays.items()})
        options = [f"model={model}", "threads=1", *([f"inputs={npz}"] if arrays else [])]
        return options + ([f"input={'+'.join(absent)}"] if absent else [])


def runnable(cases):
    """The tests that plain ONNX Runtime runs with finite outputs."""
    os.environ.update(NO_TELEMETRY)
    import onnxruntime as ort

    ort.set_default_logger_severity(4)
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    for case in cases:
        model = case.model.SerializeToString()
        names = [each.name for each in case.model.graph.input]
        inputs = dict(zip(names, map(_as_numpy, case.data_sets[0][0]), strict=False))
        try:
            session = ort.InferenceSession(model, options)
            outputs = session.run(None, inputs)
        except Exception:
            continue
        # ONNX Runtime gives float8 as bytes, so the test's own answer must be finite too.
        if _is_finite([outputs, *map(_as_numpy, case.data_sets[0][1])]):
            sides = (session.get_inputs(), session.get_outputs())
            types = tuple(frozenset(each.type for each in side) for side in sides)
            yield NodeTest(case.name, types, model, inputs)


def all_cases():
    from onnx.backend.test.case.node import collect_testcases

    with warnings.catch_warnings(action="ignore"):
        return collect_testcases(None)


def one_of_each_type(tests):
    return list({test.types: test for test in tests}.values())


def through_the_workload(test, folder):
    """The error, or nothing."""
    (case,) = select(["onnx"], test.options(folder), False).cases
    variables = {"PTS_PY_CACHE": str(folder), "PTS_PY_TRIAL_SECONDS": "0.001"}
    arguments = ["onnx_workload.py", *shlex.split(case.command_line)]
    report = Report()
    with mock.patch.dict(os.environ, variables), mock.patch.object(sys, "argv", arguments):
        try:
            onnx_workload.main(report)
        except WorkloadError as error:
            return str(error)
    assert f" - Batch: {report.facts['batch']} - " in case.description
    return ""


def through_the_command(test, folder):
    """The error, or nothing."""
    command = [Path(sys.executable).with_name("pts-py"), "benchmark", "onnx", "--name", test.name]
    command += ["--python", sys.executable, "--trials", "1", "--trial-seconds", "0.01"]
    command += [word for option in test.options(folder) for word in ("--option", option)]
    home = {"PTS_PY_HOME": str(folder / "data")}
    done = subprocess.run(command, env=os.environ | home, capture_output=True, text=True)
    return (done.stdout + done.stderr)[-400:] if done.returncode else ""


def _as_numpy(value):
    if isinstance(value, onnx.TensorProto):
        return onnx.numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value


def _storable(array):
    return array.astype(str) if array.dtype == object else array


def _is_finite(value):
    if isinstance(value, list):
        return all(map(_is_finite, value))
    array = np.asarray(value)
    return "float" not in array.dtype.name or np.isfinite(array).all()


def main():
    tests, measure = list(runnable(all_cases())), through_the_workload
    if "--all" not in sys.argv:
        tests, measure = one_of_each_type(tests), through_the_command
    with tempfile.TemporaryDirectory() as folder:
        errors = {test.name: error for test in tests if (error := measure(test, Path(folder)))}
    print(json.dumps(errors, indent=1))
    print(f"{len(tests) - len(errors)} of {len(tests)} measured")
    return bool(errors)


if __name__ == "__main__":
    sys.exit(main())
