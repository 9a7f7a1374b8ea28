import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pts_py.harness.cli.benchmark import add_local_arguments
from pts_py.harness.cli.dispatch import CommandParser
from pts_py.harness.cli.experiment import parse_with_experiment
from pts_py.harness.cli.run_arguments import add_benchmark_arguments
from pts_py.reporting.errors import InputError
from pts_py.reporting.export.experiment import experiment_toml
from pts_py.reporting.results.extras import OptionChoice
from pts_py.reporting.results.sources import open_result
from tests.pages import made_up
from tests.results.made_up import result, result_file, texts

EXAMPLE = """tests = ["onnx"]
name = "pull-request"
trials = 4
fail-on-regression = 5

[options]
batch = [1, 8]
onnx.threads = 2

[variants.base]
option = { model = "base/model.onnx" }
pip = ["a==1", "b==2"]

[variants.head]
option = { model = 'head\\model.onnx' }
env = { MALLOC_ARENA_MAX = 1 }
"""
SCORE = "echo Score: $((${GAIN:-100} * 1000 + n % 2))"


@pytest.fixture
def parsed(tmp_path):
    def parse(text, *flags, encoding="utf-8"):
        (tmp_path / "bench.toml").write_bytes(text.encode(encoding))
        parser = CommandParser()
        add_benchmark_arguments(parser)
        add_local_arguments(parser)
        return parse_with_experiment(parser, [str(tmp_path / "bench.toml"), *flags])

    return parse


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_holds_the_flags_with_paths_from_its_folder(parsed, tmp_path, encoding):
    for name in "base", "head", "onnx":
        (tmp_path / name).mkdir()
    args = parsed(EXAMPLE.replace("\n", "\r\n"), encoding=encoding)
    assert (args.tests, args.name, args.trials) == (["onnx"], "pull-request", 4)
    assert (args.option, args.fail_on_regression) == (["batch=1", "batch=8", "onnx.threads=2"], 5)
    assert args.variant == [
        *(
            "base",
            f"base:option=model={tmp_path}/base/model.onnx",
            "base:pip=a==1",
            "base:pip=b==2",
        ),
        *("head", f"head:option=model={tmp_path}/head/model.onnx", "head:env=MALLOC_ARENA_MAX=1"),
    ]


def test_a_flag_wins(parsed):
    flags = "--option", "Batch=2", "--budget", "1", "--name", "n", "--variant", "base:pip=a==3"
    args = parsed(EXAMPLE, *flags)
    assert args.option == ["onnx.threads=2", "Batch=2"]
    assert (args.trials, args.budget, args.name) == (None, 1, "n")
    assert [spec for spec in args.variant if "pip" in spec] == ["base:pip=a==3"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trials", "trails", "line 3, trails: There is no key 'trails'. Did you mean: trials"),
        ("trials = 4", "trials = 2.5", "line 3, trials: '2.5' is not a whole number"),
        ("trials = 4", "trials = [4]", "line 3, trials: It takes a number or text"),
        ("trials = 4", "all = 1", "line 3, all: It takes true or false, not 1"),
        (
            "env =",
            "envs =",
            "line 16, variants.head.envs: There is no key 'envs'. Did you mean: env",
        ),
        ("{ model = 'head\\model.onnx' }", "3", "line 15, variants.head.option: It takes a table"),
        ("[1, 8]", "[]", "line 7, options.batch: It needs at least one"),
        ("onnx.threads", "max-trials", "line 8, options.max-trials: Move it above"),
        ("base/model", "base\\model", "Write a path with /"),
        ('tests = ["onnx"]', "", "names no test"),
    ],
)
def test_a_mistake_gets_its_place(parsed, old, new, message):
    with pytest.raises(InputError) as refusal:
        parsed(EXAMPLE.replace(old, new))
    assert message in str(refusal.value)


def test_a_dry_run_changes_nothing(pts, tmp_path):
    empty = {"PTS_PY_HOME": str(tmp_path / "empty")}
    flags = "--variant", "a", "--variant", "b:pip=onnxruntime==1.22.0", "--trials", 4, "--dry-run"
    text = " ".join(pts("benchmark", "onnx", *flags, env=empty).stdout.split())
    for expected in "4 cases ResNet-50", "Variant a (baseline)", "with onnxruntime==1.22.0", "80 s":
        assert expected in text
    assert not (tmp_path / "empty").exists()


@pytest.mark.parametrize("flags", [["--dry-run"], ["--min-cosine", "0.9"]])
def test_a_fleet_refuses_what_only_benchmark_does(pts, flags):
    done = pts("fleet", "run", "onnx", "--hosts", "localhost", *flags, status=2)
    assert f"does not take {flags[0][2:]}" in done.stderr


@pytest.mark.parametrize(("gain", "status"), [(100, 0), (80, 3)])
def test_variants_are_measured_until_the_check_is_decided(pts, make_profile, count, gain, status):
    flags = "--variant", "a", "--variant", f"b:env=GAIN={gain}", "--fail-on-regression", 5
    done = pts("benchmark", make_profile("t", count + SCORE), *flags, "--name", "r", status=status)
    assert ("Regression: 1 case lost" if status else "No regression beyond 5%") in done.stdout
    assert "until the check is decided" in done.stderr
    assert len(open_result("r").file.results[0].entries[1].samples) < 8


def test_a_repeat_is_checked_against_the_stored_run_alone(pts, make_profile, count):
    profile, check = make_profile("t", count + SCORE), ("--trials", 3, "--fail-on-regression")
    assert "needs a baseline" in pts("benchmark", profile, *check, 5, status=2).stderr
    pts("benchmark", profile, "--trials", 3, "--name", "r")
    pts("benchmark", "r", *check, 20, env={"GAIN": "1"}, status=3)
    pts("benchmark", "r", *check, 20, env={"GAIN": "10000"})


def test_the_experiment_of_a_result_repeats_it(pts, make_profile, tmp_path):
    profile = make_profile("t", "echo Score: $1", modes=(7, 8, 9))
    flags = "--variant", "a:option=mode=8", "--variant", "b b:option=mode=9"
    pts("benchmark", profile, *flags, "--variant", "a:env=OMP_X=1", "--trials", 1, "--name", "r")
    text = experiment_toml(open_result("r").file)
    assert '# env = { OMP_X = "1" }' in text
    (tmp_path / "again.toml").write_text(text)
    pts("benchmark", tmp_path / "again.toml", "--trials", 1, "--name", "again")
    (row,) = open_result("again").file.results
    assert {entry.run: entry.value for entry in row.entries} == {"a": 8, "b b": 9}


@given(st.lists(texts | st.sampled_from(["a.py:f", "hf:a/b", "x\n[y]"]), min_size=4, max_size=4))
def test_the_experiment_of_a_result_is_toml_and_names_no_code(words):
    name, setting, key, choice = words
    variant = [f"{kind}={setting}" for kind in ("env", "pip", "prefix", "python", key)]
    run = made_up.run(name, pairing="p", variant=variant)
    row = replace(
        result({}), entries=(made_up.entry(name, 1, choices=[OptionChoice(key, key, choice)]),)
    )
    read = tomllib.loads(experiment_toml(replace(result_file(row), runs=(run,))))
    assert list(read["variants"].values()) == [{}]
    (value,) = read["options"].values()
    assert value.startswith("<") if choice in ("a.py:f", "hf:a/b") else value is not None
