"""Repeating a result. The file is data, whoever wrote it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pts_py.harness.catalog.cases import Mode, cases_of, without_options
from pts_py.harness.catalog.from_result import recorded_case
from pts_py.harness.catalog.lookup import find
from pts_py.harness.catalog.selection import select
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.model import Result
from pts_py.reporting.results.sources import open_result
from tests.catalog.definitions import descriptions, option, write_profile, write_result

ZIPPER = "pts/zipper-1.2.0"


def as_result(case):
    return Result(profile=case.profile.id, arguments=case.arguments, description=case.description)


@pytest.mark.parametrize("name", ["onnx", "backends", "onednn", "pybench"])
def test_every_case_is_found_again_from_its_strings(name):
    profile = find(name)
    for case in cases_of(profile, mode=Mode.ALL)[::5]:
        assert recorded_case(profile, as_result(case), {}, varied=False) == case


def test_values_outside_the_menus_are_repeated_if_they_pass_the_checks():
    (case,) = select(["onnx"], ["batch=24", "concurrency=3", "shape=a:1x8+b:1x8"]).cases
    assert recorded_case(case.profile, as_result(case), {}, varied=False) == case


def test_an_option_that_variants_differed_in_takes_its_default():
    (case,) = select(["onnx"], ["model=ViT"]).cases
    arguments, description = without_options(case, ["threads"])
    result = Result(arguments=arguments, description=description)
    assert recorded_case(case.profile, result, {}, varied=True) == case
    assert recorded_case(case.profile, result, {}, varied=False) is None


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
        if case := recorded_case(find("pts/probe"), result, {}, varied=True):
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
