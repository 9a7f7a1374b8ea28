"""From options, as flags and as PTS's variables, to cases."""

import shlex
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pts_py.harness.catalog.cases import has_option, with_option, without_options
from pts_py.harness.catalog.choices import choose
from pts_py.harness.catalog.lookup import find
from pts_py.harness.catalog.model import MenuEntry, Option
from pts_py.harness.catalog.selection import select
from pts_py.reporting.errors import InputError
from tests.catalog.definitions import descriptions, option, write_profile

pytestmark = pytest.mark.usefixtures("zipper")
fuzz = settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])


def arguments(*options, test="zipper", **modes):
    return [case.arguments for case in select([test], options, **modes).cases]


def chosen(selection, identifier):
    return [c.name for case in selection.cases for c in case.choices if c.option == identifier]


def test_an_option_that_is_not_named_takes_its_default():
    (case,) = select(["zipper"]).cases
    assert (case.description, case.command_line) == ("Level: 3 - Mode: Pack", "-q -b3 pack in.txt")
    assert arguments("mode=unpack") == ["-b3 unpack"]


def test_all_is_the_cross_product_with_the_last_option_fastest():
    assert arguments(every=True)[:3] == ["-b1 pack", "-b1 unpack", "-b3 pack"]
    assert len(arguments(every=True)) == len(arguments(batch_mode=True)) == 6
    assert arguments("level=1", every=True) == arguments("level=1", "mode=all")


def test_defaults_mode_takes_both_entries_of_a_menu_of_two():
    assert arguments(defaults_mode=True) == ["-b3 pack", "-b3 unpack"]


@pytest.mark.parametrize(
    "options",
    [
        ["level=1,3, Long Mode"],
        [" LEVEL = 1 , 3, long mode ,"],
        ["level=1", "zipper.level=3, Long Mode", "pts/zipper-1.2.level=1"],
    ],
)
def test_a_comma_in_an_entry_does_not_split_it(options):
    assert arguments(*options) == ["-b1 pack", "-b3 --long pack"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [("resnet50", "ResNet-50"), ("resnet-50_INT8", "ResNet-50 int8"), ("GPT-2", "GPT-2 Small")],
)
def test_entries_match_as_people_type_them(typed, name):
    assert chosen(select(["onnx"], [f"model={typed}"]), "model") == [name]


@pytest.mark.parametrize(
    ("test", "flag", "message"),
    [
        ("zipper", "mode=unpak", "Did you mean: Unpack"),
        ("zipper", "levl=1", "Did you mean: level"),
        ("zipper", "level", "KEY=VALUE"),
        ("zipper", "level=", "KEY=VALUE"),
        ("zipper", "level=1-3", "no level '1-3'"),
        ("zipper", "other.level=1", "no option 'other.level'"),
        ("onnx", "threads=0", "whole number above 0"),
        ("onnx", "batch=1.6", "whole number above 0"),
        ("onnx", "shape=x; touch y", "no shape"),
        ("onnx", "model=yolov4.onnx", "no file yolov4.onnx"),
        ("onnx", "model=owner/repository", "hf:OWNER/REPO/PATH"),
        ("onnx", "device=gpu", "Choose from: CPU, CUDA, TensorRT"),
        ("backends", "backend=TensorRT", "Add --option device=CUDA."),
        ("onnx", "batch=" + "1," * 5000, "4,096"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_option_is_an_error(test, flag, message):
    with pytest.raises(InputError, match=message):
        select([test], [flag])


def test_options_are_listed_given_and_checked_without_a_prompt(pts, make_profile):
    folder = make_profile("probe", 'echo "Score: $1"', modes=("7", "9"))
    assert "mode: Mode\n    * 7\n    - 9" in pts("info", folder).stdout
    assert "mode 9" in pts("benchmark", folder, "--option", "mode=9", "--trials", 1).stdout
    assert "Choose from: 7, 9" in pts("benchmark", folder, "--option", "mode=8", status=2).stderr


def test_free_text_must_be_given_and_stays_one_word(tmp_path):
    folder = str(write_profile(tmp_path / "net", option("server", ArgumentPrefix="-c ")))
    with pytest.raises(InputError, match="needs --option server=VALUE"):
        select([folder])
    (case,) = select([folder], ["server=a, b; $(c)"]).cases
    assert shlex.split(case.command_line) == ["-c", "a, b; $(c)"]


def test_too_many_cases_are_refused_before_they_are_made(tmp_path):
    menus = [option(f"o{n}", list("ABCDEFGHIJ")) for n in range(12)]
    with pytest.raises(InputError, match="1,000,000,000,000 cases"):
        select([str(write_profile(tmp_path / "wide", *menus))], every=True)


@pytest.fixture
def runtimes(tmp_path):
    return str(
        write_profile(
            tmp_path / "runtimes",
            "<DefaultCase>model=B</DefaultCase><DefaultCase>model=A; threads=2</DefaultCase>",
            "<Exclude>model=B; backend=Z</Exclude>",
            option("model", ["A", "B"]),
            option("threads", [("Auto", "")], ArgumentPrefix="-t", Unlisted=True, Accepts="count"),
            option("backend", ["X", "Z"], Paired="X"),
        )
    )


def test_default_cases_pair_their_backends_and_omit_exclusions(runtimes):
    assert descriptions(select([runtimes])) == [
        "Model: B - Backend: X",
        "Model: A - Threads: 2 - Backend: X",
        "Model: A - Threads: 2 - Backend: Z",
    ]
    assert select([runtimes], batch_mode=True).cases == select([runtimes]).cases
    assert arguments("threads=04", test=runtimes) == ["a -t4 x", "a -t4 z"]
    with pytest.raises(InputError, match="excludes"):
        select([runtimes], ["model=B", "backend=Z"])


def test_a_variant_changes_one_option_and_shares_the_strings_of_the_rest(runtimes):
    case = select([runtimes]).cases[0]
    changed = with_option(case, "Threads", "8")
    assert changed.command_line == "b -t8 x"
    assert without_options(changed, ["threads"]) == (case.arguments, case.description)
    assert with_option(case, "backend", "z").skip
    assert has_option(case, "THREADS") and not has_option(case, "batch")
    with pytest.raises(InputError, match="one value"):
        with_option(case, "threads", "1,2")


def test_an_option_applies_to_the_profiles_that_have_it():
    selection = select(["zipper", "onnx"], ["level=1"])
    assert selection.cases[0].arguments == "-b1 pack"
    assert selection.cases[1:] == select(["onnx"]).cases


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("zipper.mode=Unpack", ["-b3 unpack"]),
        # As in PTS, a number is an index even where an entry has that name.
        ("pts/zipper.level=1; other.x=1;", ["-b3 pack"]),
        ("zipper.level=0,2", ["-b1 pack", "-b3 --long pack"]),
        ("zipper.level=3, Long Mode", ["-b3 --long pack"]),
        ("zipper.mode=2", ["-b3 pack", "-b3 unpack"]),
        ("zipper.mode=Test All Options", ["-b3 pack", "-b3 unpack"]),
    ],
)
def test_preset_options(monkeypatch, preset, expected):
    monkeypatch.setenv("PRESET_OPTIONS", preset)
    assert arguments() == expected


def test_a_preset_count_of_a_bundled_profile_is_no_index(monkeypatch):
    monkeypatch.setenv("PRESET_OPTIONS", "pytorch.batch=1;pytorch.threads=1")
    selection = select(["pytorch"])
    assert chosen(selection, "batch") == chosen(selection, "threads") == ["1"]


def test_preset_values_are_literal_and_a_flag_overrides_them(monkeypatch):
    monkeypatch.setenv("PRESET_OPTIONS_VALUES", "zipper.level=19 --ultra")
    assert descriptions(select(["zipper"])) == ["Level: 19 --ultra - Mode: Pack"]
    assert arguments() == ["-b19 --ultra pack"]
    assert arguments("level=1") == ["-b1 pack"]


@pytest.mark.parametrize("preset", ["zipper.mode=9", "zipper.mood=0", "mode=0"])
def test_a_wrong_preset_is_an_error_and_not_the_default(monkeypatch, preset):
    monkeypatch.setenv("PRESET_OPTIONS", preset)
    with pytest.raises(InputError):
        select(["zipper"])


@pytest.mark.parametrize(
    ("variable", "value", "skipped"),
    [
        ("SKIP_TESTS", "other, pts/zipper", [True, True]),
        ("SKIP_TESTS", "zip", [False, False]),
        ("SKIP_TESTS_HAVING_ARGS", "UNPACK,", [False, True]),
        ("SKIP_TESTING_SUBSYSTEMS", "processor", [True, True]),
    ],
)
def test_variables_skip_cases(monkeypatch, variable, value, skipped):
    monkeypatch.setenv(variable, value)
    cases = select(["zipper"], ["mode=all"]).cases
    assert [variable in case.skip for case in cases] == skipped
    assert [variable in with_option(case, "level", "1").skip for case in cases] == skipped


def test_a_variable_without_effect_says_so(monkeypatch):
    monkeypatch.setenv("TEST_EXECUTION_SORT", "random")
    assert "TEST_EXECUTION_SORT has no effect" in select(["zipper"]).notes[0]


PIECES = ["level", "mode", "zipper", "all", "Pack", "3", "0", *"=,;. \n\t'\"$`\\(é²", "\udcff"]
typed = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)


@fuzz
@given(st.sampled_from(["", "level=", "zipper.mode="]), typed, st.booleans())
def test_any_option_gives_entries_of_the_menus_or_a_message(monkeypatch, key, text, as_preset):
    lines = {f"-q -b{n} {m} in.txt" for n in ("1", "3", "3 --long") for m in ("pack", "unpack")}
    monkeypatch.setenv("PRESET_OPTIONS", (key + text).replace("\0", "") if as_preset else "")
    with suppress(InputError):
        cases = select(["zipper"], [] if as_preset else [key + text]).cases
        assert {case.command_line for case in cases} <= lines


@fuzz
@given(typed)
def test_any_accepted_value_reaches_the_program_as_one_word(text):
    profile = find("zipper")
    kinds = [{}, {"pattern": ".+"}, {"accepts": ("count", "file")}]
    for fields in kinds:
        with suppress(InputError):
            for choice in choose(profile, Option("x", "X", **fields), text):
                assert shlex.split(choice.argument) == [choice.name] or choice.files


@fuzz
@given(st.lists(st.text("abcAB 12-_", min_size=1).map(str.strip).filter(bool), unique=True))
def test_every_entry_can_be_chosen_by_its_own_name(names):
    menu = Option("x", "X", entries=tuple(MenuEntry(name, name) for name in names))
    if names:
        assert [c.name for c in choose(find("zipper"), menu, ",".join(names))] == names
