from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from pts_py.reporting.results.edits import rename_run
from pts_py.reporting.results.extras import EntryExtras, OutputAgreement, RunExtras
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import Entry, json_text
from pts_py.reporting.results.near_matches import join_near_matches, near_matches
from pts_py.reporting.results.reader import read_result_file
from tests.results.made_up import result, result_file, result_files, values, write

tables = st.lists(
    st.dictionaries(st.sampled_from(["vm", "vm #2", "b"]), st.integers(1, 3), min_size=1),
    min_size=1,
    max_size=3,
)


@given(st.lists(tables, min_size=2, max_size=4), st.randoms())
def test_a_merge_keeps_every_value_with_its_system_in_any_order(all_tables, chance):
    files = [
        result_file(*(result(row, f"{n}") for n, row in enumerate(rows)), day=day)
        for day, rows in enumerate(all_tables, 1)
    ]

    def facts(file):
        times = {run.name: run.timestamp for run in file.runs}
        return [(r.key, times[e.run], e.value) for r in file.results for e in r.entries]

    expected = sorted(fact for file in files for fact in facts(file))
    twice = [*files, chance.choice(files)]
    chance.shuffle(twice)
    merged = merge(twice)
    assert sorted(facts(merged.file)) == expected
    by_key = dict(zip((r.key for r in merged.file.results), values(merged.file), strict=True))
    for file, names in zip(twice, merged.run_names, strict=True):
        for row in file.results:
            assert all(by_key[row.key][names[e.run]] == e.value for e in row.entries)


@given(result_files())
def test_the_same_file_twice_counts_once(file):
    assert merge([file, file]).file == file


def test_equal_names_from_different_files_become_distinct():
    files = [result_file(result({"vm": value})) for value in (1, 2, 3)]
    merged = merge(files, ["base", "head", "head"])
    assert values(merged.file) == [{"vm": 1, "vm (head)": 2, "vm (head) #2": 3}]
    assert merged.messages[0] == "Two runs are named 'vm'; that of head is now 'vm (head)'."


def test_a_failure_is_not_papered_over_by_another_run_of_that_name():
    merged = merge([result_file(result({"vm": 1})), result_file(result({"vm": None}))])
    assert values(merged.file) == [{"vm": 1, "vm #2": None}]


def test_our_run_is_recognised_under_another_name_and_when_finished_later():
    ours = json_text({}, RunExtras(id="7"))
    cut = Entry("a", "1.5", "1:2", json_text({}, EntryExtras(stop="interrupted")))
    early = result_file(replace(result({}), entries=(cut,)), json_text=ours)
    late = result_file(replace(result({}), entries=(Entry("b", "2", "1:2:3"),)), json_text=ours)
    assert values(merge([early, late]).file) == [{"a": 2}]
    assert values(merge([late, early]).file) == [{"b": 2}]


def test_a_patch_version_shares_the_row_and_a_minor_one_is_a_near_match():
    versions = {"a": ("1.2.0", "1.17"), "b": ("1.2.5", "1.17"), "c": ("1.3.0", "1.19")}
    file = merge(
        [
            result_file(result({run: 1}, profile=f"pts/zip-{profile}", app_version=program))
            for run, (profile, program) in versions.items()
        ]
    ).file
    assert values(file) == [{"a": 1, "b": 1}, {"c": 1}]
    (match,) = near_matches(file)
    assert "profile version is 'pts/zip-1.2.0' for a, b but 'pts/zip-1.3.0' for c" in str(match)
    assert "program version is '1.17' for a, b but '1.19' for c" in str(match)
    joined = join_near_matches(file, [match])
    assert values(joined) == [{"a": 1, "b": 1, "c": 1}]
    assert joined.results[0].app_version == "1.17 / 1.19"


def test_what_counts_as_near():
    def is_near(**fields):
        first = result({"a": 1}, arguments="-9", scale="ms")
        other = replace(first, entries=(Entry("b", "1"),), **fields)
        return bool(near_matches(result_file(first, other)))

    assert is_near(description="Level 9") and is_near(arguments="--best") and is_near(scale="msec")
    assert not is_near(description="Level: 1", arguments="-1")
    assert not is_near(scale="Joules")
    assert not is_near(profile="py/zip-1.2.3")


def test_a_new_version_of_a_users_file_is_a_near_match_and_another_file_is_none():
    def row(run, model):
        return result({run: 1}, f"Model: {model}", arguments=f"--model {model}")

    old = row("a", "net.onnx@0123456789ab")
    file = result_file(old, row("b", "net.onnx@ba9876543210"))
    assert values(join_near_matches(file, near_matches(file))) == [{"a": 1, "b": 1}]
    assert not near_matches(result_file(old, row("b", "other.onnx@ba9876543210")))


def test_near_matches_in_real_files(shared):
    file = read_result_file(shared / "corpus/v10-failure-in-own-row.xml")
    (row,) = join_near_matches(file, near_matches(file)).results
    assert row.description and len(row.entries) == 8
    file = read_result_file(shared / "corpus/v10-two-profile-versions.xml")
    assert all("3.0.1" in str(match) and "3.1.0" in str(match) for match in near_matches(file))
    assert near_matches(file)


def test_rows_of_opposite_directions_are_never_joined(tmp_path):
    ways = {"a": "HIB", "b": "LIB", "c": "LIB"}
    rows = [result({run: 1}, proportion=way) for run, way in ways.items()]
    merged = merge([result_file(row) for row in rows])
    assert "disagree on whether more is better" in merged.messages[0]
    for file in (merged.file, read_result_file(write(tmp_path / "all.xml", *rows))):
        assert values(file) == [{"a": 1}, {"b": 1, "c": 1}]
        assert [row.proportion for row in file.results] == ["HIB", "LIB"]


def test_a_dot_in_a_profiles_name_is_no_patch_version(tmp_path):
    old, new = (result({"a": n}, profile=f"local/llama-3.{n}") for n in (1, 2))
    child = result({"a": 5}, "Memory", profile="", parent=new.pts_hash)
    file = read_result_file(write(tmp_path / "old.xml", old, new, child))
    assert values(file) == [{"a": 1}, {"a": 2}, {"a": 5}]
    assert file.results[2].parent == new.key


def test_output_agreement_follows_a_renamed_run():
    extras = EntryExtras(agreement=OutputAgreement(against="old", cosine=1, largest_error=0))
    entries = (Entry("old", "1"), Entry("new", "2", "", json_text({}, extras)))
    file = rename_run(result_file(replace(result({}), entries=entries)), "old", "v1")
    assert file.results[0].entries[1].extras.agreement.against == "v1"
