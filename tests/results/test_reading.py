import codecs
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace

from pts_py.reporting.errors import InputError
from pts_py.reporting.results import repair, xml
from pts_py.reporting.results.edits import rename_run
from pts_py.reporting.results.extras import EntryExtras, RunExtras
from pts_py.reporting.results.model import Entry, Result, Run, components_text, json_text
from pts_py.reporting.results.reader import read_noted, read_result_file
from pts_py.reporting.results.writer import result_xml
from tests.benchmarks.synthetic import synthetic_file
from tests.results.made_up import result, result_file, result_files, values

DEMO = result_file(result({"bäx": 2.5, "b": 5}))


def read(body):
    return read_noted(f"<PhoronixTestSuite>{body}</PhoronixTestSuite>".encode(), "file")


def system(name, hardware=""):
    return f"<System><Identifier>{name}</Identifier><Hardware>{hardware}</Hardware></System>"


def graph(*entries, title="T"):
    data = "".join(
        f"<Entry><Identifier>{run}</Identifier><Value>{value}</Value>"
        "<RawString></RawString></Entry>"
        for run, value in entries
    )
    return f"<Result><Title>{title}</Title><Data>{data}</Data></Result>"


@given(result_files())
def test_reading_what_was_written_changes_nothing(file):
    assert read_noted(result_xml(file), "file").file == file


@given(
    result_files(),
    st.sampled_from(["", "\r", "\t", "]", "&lt;", "<!--x-->", "<", "\x01"]),
    st.data(),
)
def test_the_short_cut_for_plain_entries_agrees_with_the_xml_parser(file, noise, data):
    def outcome(content):
        try:
            return read_noted(content, "file").file
        except InputError as error:
            return str(error).partition(":")[0]

    results = (*DEMO.results, result({"c": 1, "d": None}, "plain"), *file.results)
    content = result_xml(replace(file, results=results))
    start = content.index(b"<Data>", content.index(b"plain")) + len(b"<Data>")
    at = data.draw(st.integers(start, content.index(b"</Data>", start)))
    content = content[:at] + noise.encode() + content[at:]
    assert outcome(content) == outcome(content.replace(b"<Data>", b"<Data >"))


def test_entries_in_a_comment_or_an_unknown_element_are_not_values():
    hidden = graph(("a", 9), title="hidden")
    body = f"<!-- {hidden} --><Old>{hidden}</Old><N><![CDATA[{hidden}]]></N>"
    file, _ = read(body + graph(("a", 1)))
    assert values(file) == [{"a": 1}]
    assert result_xml(file).count(b"9<") + result_xml(file).count(b"9&lt;") == 3


def test_a_file_larger_than_one_piece():
    file = synthetic_file(50, 250)
    content = result_xml(file)
    assert len(content) > xml.PIECE_BYTES
    assert read_noted(content, "file").file == file
    with pytest.raises(InputError, match=f"line {len(content.splitlines()) + 1}:"):
        read_noted(content + b"<again/>", "file")


def test_every_value_of_the_real_files_is_read_and_survives_a_rewrite(shared):
    table = (shared / "corpus/SOURCES.md").read_text()
    counts = re.findall(r"^\| `(\S+)`.*\| \d+ / (\d+) / (\d+) \|", table, re.MULTILINE)
    assert len(counts) == 31
    for name, results, filled in counts:
        if name in ("v0-legacy-two-runs.xml", "v10-not-well-formed.xml"):
            continue
        file = read_result_file(shared / "corpus" / name)
        entries = [entry for result in file.results for entry in result.entries]
        assert len(file.results) == int(results), name
        assert sum(not entry.failed for entry in entries) == int(filled), name
        assert read_noted(result_xml(file), name).file == file, name


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"title,value\n", "line 1: not well-formed"),
        (result_xml(DEMO)[:-90], r"line \d\d: not well-formed"),
        (b"<!--\na -- b -->\n<PhoronixTestSuite/>", "line 2: not well-formed XML: Double hyphen"),
        (b"<PhoronixTestSuite>\n&nbsp;</PhoronixTestSuite>", "line 2: .*nbsp"),
        (b"<project/>", "root element is <project>"),
        (b"<PhoronixTestSuite/>", "no Generated, System or Result"),
        (b"<PhoronixTestSuite><System/>\n<Benchmark/></PhoronixTestSuite>", "line 2: .* of 2008"),
        (b"<PhoronixTestSuite><TestInformation/></PhoronixTestSuite>", "a test profile"),
        (b"<PhoronixTestSuite>" + b"<a>" * 300, "more than 256 deep"),
        ("<PhoronixTestSuite>é</PhoronixTestSuite>".encode("latin-1"), "(?i)line 1: .*encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_noted(content, "file")


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    content = (
        f'<!DOCTYPE PhoronixTestSuite [<!ENTITY x SYSTEM "file://{tmp_path}/other.txt">]>'
        f"<PhoronixTestSuite>{graph(('a', 1), title='&x;')}</PhoronixTestSuite>"
    ).encode()
    for parse in (read_noted, xml.parse_xml):
        with pytest.raises(InputError, match="DOCTYPE"):
            parse(content, "file")


def test_size_limits(tmp_path):
    with (tmp_path / "huge.xml").open("wb") as sparse:
        sparse.truncate(xml.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 512 MB"):
        read_result_file(tmp_path / "huge.xml")
    with pytest.raises(InputError, match="2,000 runs"):
        read(graph(*[("a", 1)] * (repair.MAX_RUNS + 1)))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("UTF-8", "windows-1252").encode("cp1252"),
        lambda text: text.replace(">b<", ">\n  b\n<").encode(),
        lambda text: text.replace(">2.5<", "><![CDATA[2.5]]><").encode(),
        lambda text: text.replace(">2.5<", ">2<!-- really -->.5<").encode(),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(save):
    assert read_noted(save(result_xml(DEMO).decode()), "file").file == DEMO


def test_what_we_do_not_understand_survives_an_edit():
    content = b"""<!-- checked -->
    <PhoronixTestSuite xmlns:x="urn:x" x:a="1"><Site>lab</Site>
    <Generated><Title lang="en">T</Title><Owner><Team>ml</Team></Owner></Generated>
    <System rack="4"><Identifier>a</Identifier><x:Cooling>air</x:Cooling></System>
    <Result><Title>T</Title><Weight>2</Weight><Data kind="k"><!-- note --><Extra/>
    <Entry><Identifier>a</Identifier><Value unit="s">1</Value><RawString>1:1</RawString>
    <JSON>{"theirs":[1]}</JSON></Entry></Data></Result>
    <Result><Title>U</Title><Data><Entry><Identifier>a</Identifier><Value>1</Value>
    <RawString>1:1</RawString><Flag>z</Flag></Entry></Data></Result></PhoronixTestSuite>"""
    edited = rename_run(read_noted(content, "file").file, "a", "b")
    root = etree.fromstring(result_xml(edited))
    for path in (
        "/comment()[.=' checked ']",
        "/*[@x:a='1'][Site='lab']",
        "Generated[Title[@lang='en']='T'][Owner/Team='ml']",
        "System[@rack='4'][x:Cooling='air'][Identifier='b']",
        "Result[Weight='2']/Data[@kind='k'][Extra][comment()]/Entry[Value[@unit='s']='1']",
        "Result/Data/Entry[JSON='{\"theirs\":[1]}']",
        "Result/Data/Entry[Flag='z'][Identifier='b']",
    ):
        assert len(root.xpath(path, namespaces={"x": "urn:x"})) == 1, path
    assert values(read_noted(result_xml(edited), "file").file) == [{"b": 1}, {"b": 1}]


def test_characters_that_xml_forbids_are_replaced():
    file = result_file(result({"a": 1}, description="\x1b[31m\0\udc80"))
    assert read_noted(result_xml(file), "file").file.results[0].description == "�[31m��"


def test_repeated_entries_both_stay():
    file, messages = read(system("a") + system("a #2") + graph(("a", 1), ("a", 2), ("a #2", 3)))
    assert values(file) == [{"a": 1, "a #3": 2, "a #2": 3}]
    assert messages == ["file: 'a' has repeated entries; they are shown as 'a', 'a #3'."]


def test_only_a_copy_of_a_system_counts_as_its_repeat():
    file, _ = read(system("a") + system("b") + system("b #2", "X") + graph(("a", 1), ("a", 2)))
    assert repair.repeats(file.runs) == {"a #2": "a"}


def test_systems_with_one_name_get_their_own_values_and_doubt_is_stated():
    systems = system("vm", "Processor: One") + system("vm", "Processor: Two")
    file, messages = read(systems + graph(("vm", 1), ("vm", 2)) + graph(("vm", 3), title="U"))
    assert [(run.name, run.hardware["Processor"]) for run in file.runs] == [
        ("vm", "One"),
        ("vm #2", "Two"),
    ]
    assert values(file)[0] == {"vm": 1, "vm #2": 2}
    assert "in 1 of the results the file does not say which 'vm'" in messages[1]


def test_an_entry_without_a_system_borrows_no_hardware():
    file, messages = read(system("Box", "Processor: One") + graph(("box", 1), ("", 2)))
    assert [(run.name, run.hardware_text) for run in file.runs[1:]] == [
        ("box", ""),
        ("unnamed", ""),
    ]
    assert "no System describes the run 'box'" in messages[0]


def test_two_results_with_one_key_lose_nothing():
    file, _ = read(system("a") + system("b") + graph(("a", 1)) + graph(("b", 2), ("a", 3)))
    assert values(file) == [{"a": 1, "b": 2, "a #2": 3}]


def test_a_decimal_comma_is_named_and_never_guessed():
    file, messages = read(system("a") + graph(("a", "1,234")))
    assert values(file) == [{"a": None}]
    assert "'1,234'" in messages[0] and "decimal point" in messages[0]


@pytest.mark.parametrize(
    ("text", "samples"),
    [("4.321E-5:2", [4.321e-5, 2]), (" 1:.5: ", [1, 0.5]), ("", []), ("2,4:3", []), ("1:nan", [])],
)
def test_samples_are_whole_or_unknown(text, samples):
    assert Entry("a", "1", text).samples == samples


def test_the_key_is_the_comparison_hash_of_pts():
    fields = {"arguments": "-9 ", "description": "Level: 9", "app_version": "1.0"}
    keys = [
        Result(profile=profile, title="Zip", scale="Seconds", **fields).key
        for profile in ("local/probe-1.2.3", "local/probe-1.2.9", "")
    ]
    assert keys[:2] == ["08b0bfc794d0fe6ded95f2f9ffaa84cb00617801"] * 2
    assert keys[2] == "1ea7756d57e74c08a063797e67830d29cc8306d4"


@pytest.mark.parametrize("text", ["", "[1]", "{", "[" * 100_000, '{"pts-py":7}', '{"pts-py":"{"}'])
def test_damaged_json_gives_no_extras(text):
    assert Entry("a", json_text=text).extras == EntryExtras()
    assert Run(name="a", json_text=text).extras == RunExtras()


def test_a_damaged_field_does_not_take_the_others_with_it():
    text = json_text({}, EntryExtras(stop="stable", details={"x": float("nan")}))
    assert Entry("a", json_text=text).extras == EntryExtras(stop="stable")


def test_extras_hold_no_tag_and_only_text_in_a_system():
    extras = RunExtras(id="1", variant=["env=A=<b>"], packages={"py/x": {}})
    run = Run(name="a", json_text=json_text({"python": "3"}, extras))
    assert run.extras == extras
    assert all(isinstance(note, str) and "<" not in note for note in run.data.values())


def test_a_newer_format_is_announced_and_not_interpreted():
    newer = '{"pts-py":{"format":99,"pairing":"p"}}'
    file, messages = read_noted(result_xml(result_file(result({"a": 1}), json_text=newer)), "file")
    assert file.runs[0].extras == RunExtras()
    assert "newer pts-py" in messages[0]


@pytest.mark.parametrize(
    ("text", "components"),
    [
        ("Board: Acme, Inc. B1, Disk: 1TB", {"Board": "Acme, Inc. B1", "Disk": "1TB"}),
        ("Disk: 1TB,\n  Disk: 2TB ", {"Disk": "1TB + 2TB"}),
        ("Audio: , Memory: 2GB, Monitor:", {"Memory": "2GB"}),
        ("Layer: a: b", {"Layer": "a: b"}),
        ("just a laptop", {"Other": "just a laptop"}),
    ],
)
def test_component_strings(text, components):
    assert Run(name="a", hardware_text=text).hardware == components


component_texts = st.text("ab ,:\n\t", max_size=30)


@given(component_texts)
@example("a: ,a")
def test_a_component_string_loses_no_value(text):
    components = Run(name="a", hardware_text=f"Disk: b{text}b").hardware
    assert "".join(components.values()).count("b") >= 2
    assert all(value and value == value.strip() for value in components.values())


@given(st.lists(component_texts, min_size=3, max_size=3))
def test_no_value_can_forge_or_swallow_a_component(texts):
    given = {label: f"x{text}" for label, text in zip(("OS", "Disk", "Memory"), texts, strict=True)}
    parsed = Run(name="a", hardware_text=components_text(given)).hardware
    assert list(parsed) == list(given)
    assert all(re.findall(r"\w", parsed[key]) == re.findall(r"\w", given[key]) for key in given)
