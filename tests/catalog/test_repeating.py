"""Repeating a result. The file is data, whoever wrote it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pts_py.harness.catalog import locations
from pts_py.harness.catalog.cases import Mode, cases_of, without_options
from pts_py.harness.catalog.from_result import recorded_case
from pts_py.harness.catalog.lookup import find
from pts_py.harness.catalog.selection import select
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.model import Result
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.store import saved_names
from tests.catalog.definitions import descriptions, option, write_profile, write_result
from tests.results.made_up import result, values, write

ZIPPER = "pts/zipper-1.2.0"


def as_result(case):
    return Result(profile=case.profile.id, arguments=case.arguments, description=case.description)


@pytest.mark.parametrize("name", ["onnx", "backends", "onednn", "pybench"])
def test_every_case_is_found_again_from_its_strings(name):
    profile = find(name)
    for case in cases_of(profile, mode=Mode.ALL)[::5]:
        assert recorded_case(profile, as_result(case), {}, varied=()) == case


def test_values_outside_the_menus_are_repeated_if_they_pass_the_checks():
    (case,) = select(["onnx"], ["batch=24", "concurrency=3", "shape=a:1x8+b:1x8"]).cases
    assert recorded_case(case.profile, as_result(case), {}, varied=()) == case


def test_an_option_that_variants_differed_in_may_be_missing():
    (case,) = select(["onnx"], ["model=ViT"]).cases
    arguments, description = without_options(case, ["threads"])
    result = Result(arguments=arguments, description=description)
    assert recorded_case(case.profile, result, {}, varied={"threads", "count"}) == case
    assert recorded_case(case.profile, result, {}, varied=()) is None


def test_each_case_runs_once_at_the_recorded_version(zipper, shelf, tmp_path):
    write_profile(shelf / "pts/zipper-1.3.0")
    result = write_result(
        tmp_path / "r.xml",
        (ZIPPER, "-b3 --long unpack", "Level: 3, Long Mode - Mode: Unpack - Speed"),
        (ZIPPER, "-b3 --long unpack", "Level: 3, Long Mode - Mode: Unpack - Ratio"),
        ("pts/zipper-1.2.7", "-b1 pack", "Level: 1 - Mode: Pack"),
        ("", "", "CPU Temperature Monitor"),
    )
    selection = select([result])
    assert descriptions(selection) == [
        "Level: 3, Long Mode - Mode: Unpack",
        "Level: 1 - Mode: Pack",
    ]
    assert {case.profile.id for case in selection.cases} == {ZIPPER}
    assert selection.notes == [f"{ZIPPER} stands in for pts/zipper-1.2.7."]
    assert descriptions(select([result], ["level=1"])) == ["Level: 1 - Mode: Pack"]


def test_a_case_keeps_the_labels_that_a_suite_gave_it(zipper, tmp_path):
    (case,) = select([write_result(tmp_path / "r.xml", (ZIPPER, "-b1  pack", "Fastest"))]).cases
    assert (case.arguments, case.description) == ("-b1  pack", "Fastest")
    assert case.command_line == "-q -b1 pack in.txt"


def test_what_another_machine_filled_in_is_repeated(shelf, tmp_path):
    write_profile(
        shelf / "pts/big-1.0.0", option("cpu-threads"), option("ram", [("All", "-m$SYS_MEMORY")])
    )
    row = ("pts/big-1.0.0", "999 -m7", "Cpu-Threads: 999 - Ram: All")
    (case,) = select([write_result(tmp_path / "r.xml", row)]).cases
    assert case.command_line == "999 -m$SYS_MEMORY"


def test_free_text_is_repeated_only_if_the_user_gives_it(shelf, tmp_path):
    write_profile(shelf / "pts/net-1.0.0", option("server"))
    result = write_result(tmp_path / "r.xml", ("pts/net-1.0.0", "box", "Server: box"))
    with pytest.raises(InputError, match="given again"):
        select([result])
    assert descriptions(select([result], ["server=box"])) == ["Server: box"]


@pytest.mark.parametrize("id", ["{folder}", "local/../../../probe", "probe", "py/onnx-0.1.0"])
def test_an_identifier_is_never_a_path_or_another_version(tmp_path, monkeypatch, id):
    folder = write_profile(tmp_path / "probe")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="not here at that version"):
        select([write_result(tmp_path / "r.xml", (id.format(folder=folder), "", ""))])


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from([*"\n;|&$`'\"<>( 8", "-b1", "pack", "x", " - Count: "]), max_size=6)
)
def test_no_text_of_a_result_reaches_the_command_line(shelf, pieces):
    count = option("count", ["1"], Accepts="count")
    write_profile(shelf / "pts/probe-1.0.0", option("mode", [("A", "-b1 pack")]), count)
    text = "".join(pieces)
    for arguments in (text, f"-b1 pack {text}", f"-b1{text}pack 1"):
        result = Result(arguments=arguments, description=f"Mode: A - Count: {text}")
        if case := recorded_case(find("pts/probe"), result, {}, varied={"threads", "count"}):
            assert case.command_line.removeprefix("-b1 pack ").isdecimal()


def test_a_hostile_result_gains_a_run_and_nothing_else_happens(pts, make_profile, tmp_path):
    folder = make_profile("probe", 'echo "Score: $1${PLANTED:-}"', modes=("7", "9"))
    select([str(folder)])
    marker = tmp_path / "marker"
    result = write_result(
        tmp_path / "theirs.xml",
        ("local/probe", "9", "Mode: 9"),
        ("local/probe", f"7 $(touch {marker})", "Mode: 7"),
        ("local/probe", f"7\ntouch {marker}", "Mode: 7"),
        PreSetEnvironmentVariables=f"PLANTED=1;TEST_EXEC_PREPEND=touch {marker}",
    )
    done = pts("benchmark", result, "--id", "ours", "--trials", 1)
    assert done.stderr.count("Left out") == 2 and "PLANTED=1" in done.stderr
    assert not marker.exists()
    entries = open_result("theirs").file.results[0].entries
    assert [(entry.run, entry.value) for entry in entries] == [("theirs", 5), ("ours", 9)]


def test_a_dot_in_a_name_is_no_version(make_profile, tmp_path):
    folders = [str(make_profile(f"llama-3.{n}", "echo Score: 1")) for n in (1, 2)]
    assert len(select(folders).cases) == 2
    listed = locations.newest(locations.local(locations.PROFILES))
    assert [str(found.id) for found in listed] == ["local/llama-3.1", "local/llama-3.2"]
    with pytest.raises(InputError, match="not here at that version"):
        select([write_result(tmp_path / "r.xml", ("local/llama", "", ""))])


@pytest.fixture
def probe(make_profile):
    """Its score is its mode, or the number in a file."""
    script = 'echo "Score: $(cat "$1" 2>/dev/null || echo "$1")"'
    path = make_profile("probe", script, modes=("7", "8", "9")) / "test-definition.xml"
    path.write_text(path.read_text().replace("<Menu>", "<Accepts>file</Accepts><Menu>"))
    return path.parent


def test_a_repeat_that_lacks_a_file_refuses_and_names_the_flag(pts, probe, tmp_path):
    (tmp_path / "own").write_text("5")
    pts("benchmark", probe, "--option", f"mode=7,{tmp_path}/own", "--trials", 1, "--name", "r")
    assert "--option mode=7,own@" in pts("benchmark", "r", status=2).stderr
    assert len(select(["r"], [f"mode=7,{tmp_path}/own"], variants=[]).cases) == 2
    assert len(select(["r"], ["mode=7"], variants=[]).cases) == 1


def variants(*specs):
    return [word for spec in specs for word in ("--variant", spec)]


def test_option_variants_are_replayed_on_the_same_row(pts, probe):
    given = variants("a:option=mode=8", "b:option=mode=9")
    pts("benchmark", probe, *given, "--name", "r", "--trials", 1)
    pts("benchmark", "r", "--trials", 1)
    pts("benchmark", "r", "--option", "mode=9", "--id", "only", "--trials", 1)
    expected = {"a": 8, "b": 9, "a #2": 8, "b #2": 9, "only b": 9}
    assert values(open_result("r").file) == [expected]


def test_a_variants_file_is_asked_for_and_never_replaced_by_the_default(pts, probe, tmp_path):
    for number in "12":
        (tmp_path / f"{number}.txt").write_text(number)
    given = variants("a:option=mode=1.txt", "b:option=mode=2.txt")
    pts("benchmark", probe, *given, "--name", "r", "--trials", 1)
    for flags in ([], ["--option", "mode=7"], variants("a", "b:option=mode=2.txt")):
        said = pts("benchmark", "r", *flags, status=2).stderr
        assert "--variant a:option=mode=1.txt@" in said and "the file's path" in said
    pts("benchmark", "r", "--option", "mode=2.txt,1.txt", "--id", "x", "--trials", 1)
    pts("benchmark", "r", *given, "--id", "y", "--trials", 1)
    (row,) = open_result("r").file.results
    assert row.values == [1, 2] * 3


def test_variants_that_differ_in_code_are_not_replayed(pts, probe):
    given = variants("a", "b:env=OMP_NUM_THREADS=1")
    pts("benchmark", probe, *given, "--name", "r", "--trials", 1)
    assert "--variant b:env=OMP_NUM_THREADS=1" in pts("benchmark", "r", status=2).stderr
    assert select(["r"], variants=["mine"]).variants == ["mine"]


def test_variants_do_not_override_the_rows_of_other_runs(pts, probe):
    pts("benchmark", probe, "--name", "r", "--trials", 1)
    pts("benchmark", probe, *variants("b:option=mode=9"), "--name", "r", "--trials", 1)
    assert "same options" in pts("benchmark", "r", status=2).stderr


def test_files_of_one_name_are_repeated_into_different_results(pts, probe, tmp_path):
    select([str(probe)])
    for day in (1, 2):
        row = result({"theirs": 5}, "Mode: 7", profile="local/probe", arguments="7")
        pts("benchmark", write(tmp_path / f"{day}/results.xml", row, day=day), "--trials", 1)
    assert saved_names() == ["results", "results-2"]
