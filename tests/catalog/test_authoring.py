"""`new-profile`, `validate-test-profile` and `export-profile-stubs`."""

import re

import pytest

from pts_py.harness.catalog import locations
from pts_py.harness.catalog.validation import mistakes
from pts_py.reporting.results.sources import open_result
from tests.catalog.definitions import write_suite

BUNDLED = [*locations.bundled(locations.PROFILES), *locations.bundled(locations.SUITES)]


def test_new_profiles_are_valid_and_measure_what_they_were_given(pts, tmp_path):
    (tmp_path / "score.txt").write_text("12.5")
    (tmp_path / "my-work.py").write_text("import time\ndef nap():\n    time.sleep(0.004)\n")
    command = """echo "it's <ok> & {fine}: $(cat score.txt)" # END_OF_PROGRAM"""
    template = "it's <ok> & {fine}: #_RESULT_#"
    numbered = ("--template", template, "--unit", "A&B", "--better", "higher")
    pts("new-profile", "scored", "--command", command, *numbered)
    pts("new-profile", "timed", "--command", "NAP=0.05; sleep $NAP")
    pts("new-profile", "called", "--function", "my-work.py:nap", "--output", "deep/called")
    pts("new-profile", "example")
    folders = ("scored", "timed", "deep/called", "example")
    assert [mistakes(tmp_path / folder) for folder in folders] == [[]] * 4

    pts("benchmark", *folders, "--trials", 1, "--trial-seconds", 0.02, "--name", "new")
    results = open_result("new").file.results
    assert [(result.scale, result.proportion) for result in results] == [
        ("A&B", "HIB"),
        ("Seconds", "LIB"),
        ("ms", "LIB"),
        ("ms", "LIB"),
    ]
    scored, timed, called, example = (result.entries[0].value for result in results)
    assert scored == 12.5 and timed >= 0.05 and called >= 4 and example > 0


def test_a_failing_command_or_a_lazy_function_gives_no_result(pts, tmp_path):
    (tmp_path / "work.py").write_text("async def later():\n    pass\n")
    pts("new-profile", "failing", "--command", "exit 3")
    pts("new-profile", "lazy", "--function", "work:later")
    assert "3" in pts("benchmark", "failing", "--trials", 1, status=1).stderr
    assert "before it has done its work" in pts("benchmark", "lazy", "--trials", 1, status=1).stderr


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("sh -c 'exit 3' | tee out.txt", 1),
        ("no-such-program | cat", 1),
        ("false; true", 1),
        ("false && true", 1),
        ("(false | cat); true", 1),
        ("work() { false | cat; true; }; work", 1),
        ("yes | false", 1),
        ("sh -c 'kill -PIPE $$'", 1),
        ("yes | head -1", 0),
        ("yes | head -1 && true", 0),
        ("first=$(yes | head -1); true", 0),
        ("false || true; if false; then true; fi", 0),
    ],
)
def test_any_failed_stage_fails_the_trial_but_a_closed_pipe_does_not(pts, command, status):
    pts("new-profile", "staged", "--command", command)
    pts("debug-run", "./staged", status=status)


def test_each_template_gives_a_metric(pts):
    first = ("--template", "First: #_RESULT_# ms", "--unit", "ms", "--better", "lower")
    last = ("--template", "Last: #_RESULT_# ms", "--unit", "ms", "--better", "lower")
    rate = ("--template", "#_RESULT_# tok/s", "--unit", "Tokens/s", "--better", "higher")
    command = "echo First: 3 ms; echo Last: 9 ms; echo 20 tok/s"
    pts("new-profile", "gen", "--command", command, *first, *last, *rate)
    pts("benchmark", "./gen", "--trials", 1, "--name", "gen")
    results = open_result("gen").file.results
    assert [(r.description, r.scale, r.proportion, *r.values) for r in results] == [
        ("First", "ms", "LIB", 3),
        ("Last", "ms", "LIB", 9),
        ("tok/s", "Tokens/s", "HIB", 20),
    ]


@pytest.mark.parametrize("marker", ["__init__.py", "notes.txt"])
def test_a_function_inside_a_package_may_start_a_process_pool(pts, tmp_path, marker):
    package = tmp_path / "src/tool/inner"
    package.mkdir(parents=True)
    (package / marker).touch()
    (package.parent / marker).touch()
    (package.parent / "sizes.py").write_text("SIZES = [1, 2]\n")
    (package / "work.py").write_text(
        "import multiprocessing\nfrom ..sizes import SIZES\n"
        "pool = multiprocessing.get_context('spawn').Pool(1)\n"
        "def both():\n    pool.map(abs, SIZES)\n"
    )
    pts("new-profile", "pooled", "--function", "src/tool/inner/work.py:both")
    pts("benchmark", "./pooled", "--trials", 1, "--trial-seconds", 0.02, "--timeout", 30)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["../up"], "letters, digits"),
        (["taken"], "exists already"),
        (["new", "--function", "gone.py:f"], "no file gone.py"),
        (["new", "--function", "os:system('x')"], "FILE.py:NAME"),
        (["new", "--command", "true", "--template", "Score: #_RESULT_#"], "--unit and --better"),
    ],
)
def test_new_profile_refuses_bad_input_and_writes_nothing(pts, tmp_path, arguments, message):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes").touch()
    assert message in pts("new-profile", *arguments, status=2).stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["taken", "notes"]


@pytest.mark.parametrize("found", BUNDLED, ids=lambda found: found.id.name)
def test_what_is_bundled_is_valid(found):
    assert mistakes(found.folder) == []


DEFINITION, RESULTS = "test-definition.xml", "results-definition.xml"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (DEFINITION, "<TimesToRun>3</TimesToRun>", "<TimeToRun/>", "Did you mean: TimesToRun"),
        (DEFINITION, "</Title>", "</Titel>", "not well-formed"),
        (DEFINITION, ">HIB<", ">more<", "Proportion must be one of"),
        (DEFINITION, ">Points<", "><", "must give the unit"),
        (DEFINITION, "1.0.0", "1", "Version must be"),
        (DEFINITION, "<Name>b", "<Name>a", "Another entry"),
        (DEFINITION, "<Menu>", "<DefaultEntry>3</DefaultEntry><Menu>", "only 2 entries"),
        (DEFINITION, "<Menu>", "<Paired>c</Paired><Menu>", "no entry 'c'"),
        (DEFINITION, "<Menu>", "<Pattern>(</Pattern><Menu>", "no regular expression"),
        (DEFINITION, "<Value>b", "<Requirements>x.txt</Requirements><Value>b", "no file x.txt"),
        (DEFINITION, "<Option>", "<DefaultCase>mode=c</DefaultCase><Option>", "no mode 'c'"),
        (DEFINITION, "<Option>", "<Exclude>mode</Exclude><Option>", "OPTION=ENTRY"),
        (DEFINITION, "<Title>", "<Executable>x.py</Executable><Title>", "no x.py"),
        (RESULTS, "#_RESULT_#", "RESULT", "must mark the number"),
        (
            RESULTS,
            "<OutputT",
            "<DivideResultBy>k</DivideResultBy><OutputT",
            "DivideResultBy must be",
        ),
        ("install.sh", "\nSCRIPT\n", "\nSCRIPT\nfi\n", "Not valid shell"),
        ("workload.py", "", "x = 1\ndef f(:", "Not valid Python"),
        ("requirements.txt", "", "# pins\nnumpy=2.0", "no requirement"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(make_profile, file, old, new, message):
    folder = make_profile("probe", "echo Score: 1", modes=("a", "b"))
    path = folder / file
    path.touch()
    before = re.sub(r"(?<=>)(?=<[A-Z])", "\n", path.read_text())
    path.write_text(before)
    assert mistakes(folder) == []
    path.write_text(before.replace(old, new, 1))
    lines = zip(
        path.read_bytes().split(b"\n"), [*before.encode().split(b"\n"), b"", b""], strict=False
    )
    changed = [number for number, (a, b) in enumerate(lines, 1) if a != b]
    line = changed[0] if old else changed[-1]
    (mistake,) = mistakes(folder)
    assert mistake.startswith(f"{path}, line {line}: ") and message in mistake


def test_the_command_lists_every_mistake_and_checks_suites(pts, make_profile, tmp_path):
    folder = make_profile("probe", "true", template="Score", pre="fi")
    suite = write_suite(tmp_path / "mine", "onnx", "gone", {"Test": "onnx", "OptionSelect": "a=1"})
    done = pts("validate-test-profile", folder, suite, "onnx", status=2)
    places = re.findall(r"([\w.-]+), line (\d+)", done.stderr)
    assert places == [
        ("pre.sh", "1"),
        (RESULTS, "1"),
        ("suite-definition.xml", "3"),
        ("suite-definition.xml", "4"),
    ]
    assert done.stdout == "onnx is valid.\n"


def test_stubs_lie_where_pts_looks_and_replace_nothing(pts, tmp_path):
    theirs = tmp_path / "stubs/py/numpy-1.0.0" / DEFINITION
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    pts("export-profile-stubs", "--output", "stubs")
    assert "ONNX Runtime" in (tmp_path / "stubs/py/onnx-1.0.1" / DEFINITION).read_text()
    assert theirs.read_text() == "theirs"
