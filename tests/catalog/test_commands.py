"""The dispatcher, the listings, `info`, `search` and completion."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pts_py.harness.cli.commands import ALTERNATIVES, COMMANDS
from pts_py.harness.cli.dispatch import CommandParser, dispatch
from tests.catalog.definitions import option, write_profile, write_result

HEAVY = {"numpy", "scipy", "jinja2", "requests", "rich", "psutil", "filelock", "onnxruntime"}


@pytest.fixture
def output(capsys):
    def run(*arguments):
        assert dispatch(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def saved(home):
    folder = home / "test-results" / "monday"
    folder.mkdir(parents=True)
    write_result(folder / "composite.xml", ("pts/zipper-1.2.0", "-b1 pack", "Level: \x9b1"))


@pytest.mark.parametrize(
    ("command", "also"),
    [
        ("version", {"lxml", "msgspec", "platformdirs"}),
        ("--help", {"lxml", "msgspec", "platformdirs"}),
        ("list-available-tests", {"msgspec"}),
        ("list-available-suites", {"msgspec"}),
        ("list-installed-tests", set()),
        ("list-saved-results", set()),
    ],
)
def test_quick_commands_import_nothing_heavy(pts, saved, command, also):
    log = pts(command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "pts_py" in imported
    assert not imported & (HEAVY | also)


@pytest.mark.parametrize("target", sorted({command.target for command in COMMANDS.values()}))
def test_every_command_has_help(target, capsys):
    name = next(name for name, command in COMMANDS.items() if command.target == target)
    with pytest.raises(SystemExit, match="0"):
        dispatch(["help", name])
    assert capsys.readouterr().out.startswith(f"usage: pts-py {name}")


def test_a_command_that_we_lack_names_the_alternative(pts):
    assert "pts-py publish" in pts("upload_result", "x", status=2).stderr
    assert "pts-py fleet run" in pts("phoromatic.connect", status=2).stderr
    assert "Did you mean: benchmark" in pts("benchmrk", status=2).stderr
    named = {
        text.split("`pts-py ")[1].split()[0].strip("`,")
        for text in ALTERNATIVES.values()
        if "`" in text
    }
    assert named <= COMMANDS.keys()


def test_assignments_set_variables_unless_they_are_values_or_files(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "CPU=8.xml").touch()
    names = ("FIRST", "SECOND", "MODEL", "CPU", "LAST")
    for name in names:
        monkeypatch.setenv(name, "")
    parser = CommandParser()
    parser.add_argument("tests", nargs="+")
    parser.add_argument("--option")
    parser.add_argument("--all", action="store_true")
    words = "a FIRST=x=1 --option MODEL=ViT CPU=8.xml --all SECOND=2 low=1"
    args = parser.parse_args(words.split())
    assert (args.tests, args.option) == (["a", "CPU=8.xml", "low=1"], "MODEL=ViT")
    assert parser.parse_args(["--", "LAST=1"]).tests == ["LAST=1"]
    assert [os.environ[name] for name in names] == ["x=1", "2", "", "", ""]


def test_a_script_for_pts_runs_with_the_name_changed(pts, make_profile, home):
    folder = make_profile("probe", 'echo "Score: $1"', modes=("7", "9"))
    pts("enterprise-setup")
    done = pts("TEST_RESULTS_NAME=old", "batch_benchmark", folder, "FORCE_TIMES_TO_RUN=1")
    rows = [line.split()[:2] for line in done.stdout.splitlines()]
    assert ["7", "7.00"] in rows and ["9", "9.00"] in rows
    assert (home / "test-results/old/composite.xml").is_file()


def test_listings_survive_a_broken_profile(output, zipper, home):
    write_profile(home / "test-profiles/local/mine")
    write_profile(home / "test-profiles/local/broken", information={"TimesToRun": "x"})
    listed = output("list-tests")
    assert "py/onnx-1.0.1" in listed and "local/mine" in listed and "zipper" not in listed
    assert "pts/zipper-1.2.0" in output("list-available-tests", "--upstream")
    assert "Intel oneAPI" in output("list-available-suites")


def test_info_describes_profiles_suites_and_results(output, saved):
    text = output("info", "onnx", "hpc", "monday")
    for expected in ("* ResNet-50\n", "Default cases", "py/onednn-1.0.0: oneDNN", "Run theirs"):
        assert expected in text
    assert max(len(line) for line in text.splitlines() if "Folder" not in line) <= 80


def test_info_counts_what_a_collection_can_run(output, zipper, shelf):
    write_profile(shelf / "pts/zipper-1.0.0", information={"TimesToRun": "old and broken"})
    write_profile(shelf / "pts/broken-1.0.0", information={"TimesToRun": "x"})
    write_profile(shelf / "pts/game-1.0.0", TestType="Graphics")
    write_profile(shelf / "system/screen-1.0.0", option("auto-resolution", ["A"]))
    assert output("info", shelf).splitlines()[:3] == [
        "3 of 4 profiles load (the newest version of each).",
        "2 are for Linux and need no display.",
        "1 of those (50.0%) use nothing that pts-py refuses.",
    ]


def test_search_looks_into_menus_suites_and_results(output, zipper, saved):
    def found(*words):
        return [line.split()[0] for line in output("search", *words).splitlines()]

    assert found("LONG", "mode", "unpack") == ["pts/zipper-1.2.0"]
    assert found("zipper") == ["pts/zipper-1.2.0", "monday"]
    assert "py/intel-oneapi" in found("oneapi")


def test_a_terminal_that_lacks_a_character_gets_an_escape(pts, tmp_path):
    folder = write_profile(tmp_path / "probe", information={"Title": "Größe"})
    assert "Gr\\xf6" in pts("info", folder, env={"PYTHONIOENCODING": "ascii"}).stdout


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pts-py result-file-to-c", ["result-file-to-csv"]),
        ("pts-py benchmark onnx qu", ["quick"]),
        ("pts-py benchmark pts/z", ["pts/zipper"]),
        ("pts-py benchmark --all mo", ["monday"]),
        ("pts-py benchmark --tri", ["--trials", "--trial-seconds"]),
        ("pts-py benchmark onnx --option ex", ["executor="]),
        ("pts-py benchmark onnx --option model=Sm", ["model=Small-CNN"]),
        ("pts-py compare ", ["monday"]),
        ("pts-py compare monday --format j", ["json", "junit"]),
        ("pts-py fleet ru", ["run"]),
        ("pts-py fleet run qu", ["quick"]),
        ("pts-py no-such-command ", []),
    ],
)
def test_completion(pts, tmp_path, zipper, saved, line, expected):
    (answer := tmp_path / "answer").touch()
    request = {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    pts(env=request | {"_ARGCOMPLETE_STDOUT_FILENAME": str(answer), "_ARGCOMPLETE_SHELL": "fish"})
    assert sorted(answer.read_text().split()) == sorted(expected)


def test_the_script_completes_in_bash(require_program):
    script = """eval "$(pts-py completion bash)"
        COMP_LINE='pts-py run onnx --option executor=P'; COMP_POINT=${#COMP_LINE}
        _python_argcomplete pts-py; echo "${COMPREPLY[@]}" """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [require_program("bash"), "-c", script],
        env=os.environ | {"PATH": path},
        capture_output=True,
    )
    assert done.stdout.split() == [b"Parallel"]
