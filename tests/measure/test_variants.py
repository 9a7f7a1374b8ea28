import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.harness.measure.variants import Variant, parse_variants
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.sources import open_result

DRIFT = "level=$((1000 + (n - 1) / 2 * 170 % 600 + n % 2))\n"


def verdict(pts, run):
    compared = json.loads(pts("compare", "r", "--format", "json").stdout)
    return compared["results"][0]["entries"][run]


def test_a_gain_is_found_and_a_twin_is_the_same_while_the_machine_drifts(pts, make_profile, count):
    profile = make_profile("t", count + DRIFT + "echo Score: $((level * ${GAIN:-100}))")
    arguments = ("benchmark", profile, "--variant", "old", "--name", "r", "--variant")
    assert "new is 5" in pts(*arguments, "new:env=GAIN=105", "--trials", 8).stdout
    found = verdict(pts, "new")
    assert (found["verdict"], found["paired"]) == ("faster", True)
    assert 1.045 < found["low"] <= found["ratio"] <= found["high"] < 1.055
    pts("remove-result", "r")
    pts(*arguments, "twin")
    assert (verdict(pts, "twin")["verdict"], verdict(pts, "twin")["stop"]) == ("same", "stable")


def test_variants_run_back_to_back_in_random_order(pts, make_profile, tmp_path):
    profile = make_profile("t", f"echo $1$V >> {tmp_path}/calls; echo Score: 1", modes=["a", "b"])
    pts("benchmark", profile, "--all", "--trials", 12, "--variant=x:env=V=x", "--variant=y:env=V=y")
    calls = (tmp_path / "calls").read_text().split()
    pairs = set(zip(calls[::2], calls[1::2], strict=True))
    assert all(first[0] == second[0] and first != second for first, second in pairs)
    assert {first[1] for first, _ in pairs} == {"x", "y"}


def test_option_variants_share_a_graph(pts, make_profile, entries):
    profile = make_profile("t", "echo Score: $1", modes=["1", "2"])
    variants = ("--variant", "one:option=mode=1", "--variant", "two:option=Mode=2")
    pts("benchmark", profile, "--all", "--name", "r", *variants)
    assert {key: entry.value for key, entry in entries().items()} == {
        ("", "one"): 1,
        ("", "two"): 2,
    }
    assert open_result("r").file.runs[1].extras.variant == ["option=mode=2"]


def test_a_case_that_was_asked_for_is_never_dropped_in_silence(pts, make_profile):
    profile = make_profile("t", "echo Score: $1", modes=["1", "2", "3"])
    variants = ("--variant", "usual", "--variant", "new:option=mode=3")
    done = pts("benchmark", profile, "--option", "mode=1,2", *variants, status=2)
    assert "--variant usual:option=mode=VALUE" in done.stderr


def test_a_variant_that_is_measured_later_is_not_called_paired(pts, make_profile, tmp_path):
    profile = make_profile("t", f'[ -z "$NEW" ] || [ -e {tmp_path}/mended ] && echo Score: 1')
    variants = ("--variant=a", "--variant=b:env=NEW=1")
    pts("benchmark", profile, "--name", "r", "--trials", 3, *variants, status=1)
    (tmp_path / "mended").touch()
    pts("finish-run", "r")
    assert verdict(pts, "b")["paired"] is False


def test_text_that_is_not_utf8_reaches_the_test_unchanged(pts, make_profile, entries):
    profile = make_profile("t", 'echo Score: $(printf %s "$OMP_X$Y" | od -An -tu1 | tr -d " ")')
    arguments = ("--name", "r\udcff", "--trials", 1, "--variant", "a:env=OMP_X=\udcff")
    pts("benchmark", profile, *arguments, env={"Y": "\udcfe", "MKL_X": "\udcfd"})
    assert entries("r\udcff")["", "a"].value == 255254


def test_env_wins_over_our_variables_and_a_prefix_wraps_the_test(pts, make_profile, entries):
    profile = make_profile("t", "echo Score: $OMP_NUM_THREADS")
    variants = ("--variant=a:env=OMP_NUM_THREADS=77", "--variant=b:prefix=env OMP_NUM_THREADS=88")
    pts("benchmark", profile, "--name", "r", *variants)
    assert [entry.value for entry in entries().values()] == [77, 88]
    assert open_result("r").file.runs[0].extras.variant == ["env=OMP_NUM_THREADS=77"]


def test_outputs_are_compared_when_the_inputs_were_the_same(pts, make_profile, entries):
    side = '{\\"inputs_digest\\": \\"${D:-d}\\", \\"outputs\\": [3, ${Y:-4}]}'
    profile = make_profile("t", f'echo "{side}" > "$PTS_PY_DETAILS"; echo Score: 1')
    variants = ("--variant=a", "--variant=b:env=Y=0", "--variant=c:env=D=other")
    pts("benchmark", profile, "--name", "r", *variants)
    a, b, c = (entry.extras.agreement for entry in entries().values())
    assert (a, c) == (None, None)
    assert (b.against, b.cosine, b.largest_error) == ("a", pytest.approx(0.6), 4)


def test_a_failing_variant_shares_its_siblings_graph(pts, make_profile):
    profile = make_profile("t", "echo Score: 1; exit ${STATUS:-0}")
    pts("benchmark", profile, "--name", "r", "--variant=a", "--variant=b:env=STATUS=9", status=1)
    assert verdict(pts, "b")["verdict"] == "failed"


def test_no_file_of_a_result_holds_a_variants_private_value(pts, make_profile, home):
    # The quoted end of the line would start within the value.
    script = f'echo "refused: $OTHER in $PWD $CUSTOMER {"x" * 190}" >&2; exit 1'
    profile = make_profile("t", script)
    variants = (
        "--variant=a:env=CUSTOMER=acme-holdings",
        "--variant=b:prefix=env OTHER=initech-ltd",
    )
    pts("benchmark", profile, "--name", "r", *variants, status=1)
    stored = "".join(p.read_text() for p in home.glob("test-results/r/**/*") if p.is_file())
    assert "env=CUSTOMER" in stored
    for private in ("holdings", "initech-ltd", str(home)):
        assert private not in stored


def test_a_repeated_name_adds_settings():
    (variant,) = parse_variants(["a:env=X=1:2=3", " a : ENV = Y=", "a:pip=six==1"], Variant())
    assert variant == Variant("a", env={"X": "1:2=3", "Y": ""}, pip=("six==1",))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("env=X=1", "start with a name"),
        ("a:evn=X=1", "Did you mean: env"),
        ("a:env=X", "NAME=VALUE"),
        ("a:pip=", "needs a value"),
        ("a:prefix=no-such-program -x", "not found"),
        ("a:prefix=env 'x", "cannot be read"),
        ("a:python=~nobody-at-all/env", "neither"),
    ],
)
def test_a_bad_variant_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        parse_variants([spec], Variant())


words = st.sampled_from(
    ["a", ":", "=", "env", "pip", "python", "option", "prefix", " ", "'", "~", "/"]
)


@given(st.lists(st.lists(words).map("".join), min_size=1, max_size=3))
def test_any_text_is_a_variant_or_an_input_error(specs):
    with suppress(InputError):
        assert all(variant.name for variant in parse_variants(specs, Variant()))
