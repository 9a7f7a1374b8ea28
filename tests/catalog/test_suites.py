"""The bundled suites, and suites written for PTS."""

import pytest

from pts_py.harness.catalog import locations
from pts_py.harness.catalog.catalog_info import about
from pts_py.harness.catalog.selection import select
from pts_py.reporting.errors import InputError
from tests.catalog.definitions import descriptions, option, write_profile, write_suite

FRAMEWORKS = {"onnx", "pytorch", "openvino", "onednn", "numpy", "pybench"}


@pytest.mark.parametrize("suite", about().suites, ids=lambda suite: suite.name)
def test_a_bundled_suite_runs_the_bundled_profiles_that_it_groups(suite):
    selection = select([suite.name])
    assert selection.notes == []
    assert all(case.profile.is_python for case in selection.cases)
    assert {case.profile.name for case in selection.cases} == suite.tests


def test_a_suite_takes_the_default_cases_of_its_profiles():
    assert select(["intel-oneapi"]).cases == select(["onednn", "openvino"]).cases
    assert select(["hpc", "onnx"]).cases == select(["machine-learning"]).cases


def test_quick_has_one_case_of_every_framework():
    assert sorted(case.profile.name for case in select(["quick"]).cases) == sorted(FRAMEWORKS)


def test_no_suite_hides_behind_a_profile():
    profiles, suites = (
        {found.id.name for found in locations.bundled(kind)}
        for kind in (locations.PROFILES, locations.SUITES)
    )
    assert len(suites) == 10 and not profiles & suites


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ({}, 6),
        ({"Arguments": "-b9"}, 6),
        ({"Mode": "DEFAULTS"}, 2),
        ({"Mode": "BATCH", "OptionSelect": "level = 1, level = 3, Long Mode"}, 4),
        ({"Mode": "BATCH", "OptionSelect": "level = 1, mode = Pack"}, 1),
    ],
)
def test_the_modes_of_a_block(zipper, shelf, block, expected):
    write_suite(shelf / "pts/packers-1.0.0", {"Test": "pts/zipper", **block})
    assert len(select(["pts/packers"]).cases) == expected


def test_a_block_may_write_out_its_own_case(zipper, tmp_path):
    block = {"Test": "pts/zipper", "Arguments": "-b9", "Description": "Level nine"}
    (case,) = select([str(write_suite(tmp_path / "mine", block))]).cases
    assert (case.arguments, case.description) == ("-b9", "Level nine")
    assert case.command_line == "-q -b9 in.txt"


def test_a_flag_overrides_a_block(zipper, tmp_path):
    block = {"Test": "zipper", "Mode": "BATCH", "OptionSelect": "level = 1, mode = Pack"}
    suite = str(write_suite(tmp_path / "mine", block))
    assert descriptions(select([suite], ["level=3"])) == ["Level: 3 - Mode: Pack"]
    with pytest.raises(InputError, match="no level '4'"):
        select([suite], ["level=4"])


def test_nested_suites_are_flattened_in_place_even_in_a_circle(shelf):
    for name in "abc":
        write_profile(shelf / f"pts/{name}-1.0.0")
    write_suite(shelf / "pts/outer-1.0.0", "pts/a", "pts/inner", "pts/c")
    write_suite(shelf / "pts/inner-1.0.0", "pts/b", "pts/outer", "pts/a")
    assert [case.profile.name for case in select(["pts/outer"]).cases] == ["a", "b", "c"]


def test_what_cannot_run_is_left_out_with_a_note(zipper, shelf, tmp_path):
    write_profile(shelf / "pts/game-1.0.0", option("auto-resolution", ["A"]))
    write_profile(shelf / "pts/net-1.0.0", option("server"))
    suite = write_suite(tmp_path / "mine", "pts/gone", "pts/game", "pts/net", "pts/zipper")
    selection = select([str(suite)])
    assert {case.profile.name for case in selection.cases} == {"zipper"}
    reasons = ("no such profile", "auto-resolution", "needs --option server")
    assert all(reason in note for reason, note in zip(reasons, selection.notes, strict=True))


def test_virtual_suites(zipper, shelf):
    write_profile(shelf / "pts/old-1.0.0", Status="Deprecated", TestType="Processor")
    write_profile(shelf / "pts/io-1.0.0", Status="Verified", TestType="Disk", InternalTags="SMP")

    def names(suite):
        return {case.profile.name for case in select([suite]).cases}

    assert names("pts/all") == {"zipper", "io"}
    assert names("pts/everything") == {"zipper", "io", "old"}
    assert (names("pts/processor"), names("pts/smp")) == ({"zipper"}, {"io"})
    assert names("py/all") == FRAMEWORKS | {"backends", "llm"}
