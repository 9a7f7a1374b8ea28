"""Reads `composite.xml` one result at a time, so that the XML tree is never whole in memory."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from lxml import etree

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.layout import ENTRY_FIELDS, HEADER_FIELDS, RESULT_FIELDS, RUN_FIELDS
from pts_py.reporting.results.model import Entry, Noted, Result, ResultFile, Run
from pts_py.reporting.results.plain_entries import plain_entries
from pts_py.reporting.results.repair import check_table_size, settle_oddities
from pts_py.reporting.results.xml import PIECE_BYTES, Element, XmlParser, open_xml

_TEXT = etree.XPath("string()", regexp=False, smart_strings=False)
# The start and end tags of a record and of its fields.
_RESULT_TAGS, _ENTRY_TAGS = 2 * (len(RESULT_FIELDS) + 2), 2 * (len(ENTRY_FIELDS) + 1)
_OTHER_KINDS = {
    "Benchmark": "this is the result schema of 2008 (Suite, Benchmark), which is not supported",
    "TestInformation": "this is a test profile, not a result file",
    "SuiteInformation": "this is a test suite, not a result file",
}


def read_result_file(path: Path) -> ResultFile:
    return read_noted(path, str(path)).file


def read_noted(source: Path | bytes, label: str) -> Noted:
    """The file, and a message for each oddity in it that the user should know of."""
    with open_xml(source, label) as stream:
        return read_stream(stream, label)


def read_stream(stream: IO[bytes], label: str) -> Noted:
    reader = _ResultReader(label)
    while piece := stream.read(PIECE_BYTES):
        reader.feed(piece)
    return settle_oddities(_file(reader.parser.close(), reader.results, label), label)


class _ResultReader:
    """Hands the parser all of a file but its plain entries, and takes each result as it ends."""

    def __init__(self, label: str) -> None:
        self._label = label
        self.parser = XmlParser(label, ("Result", "Data"), for_rewriting=True)
        self.results: list[Result] = []
        self._plain: list[Entry] = []

    def feed(self, piece: bytes) -> None:
        first, *others = piece.split(b"<Data>")
        self._parse(first)
        for rest in others:
            content, end, after = rest.partition(b"</Data>")
            # Only the parser knows that this is a result's Data, and not text in a comment.
            if self._parse(b"<Data>") and end and (entries := plain_entries(content)):
                self._plain += entries
                # The line breaks keep the line numbers in messages right.
                content = b"\n" * content.count(b"\n")
            self._parse(content + end + after)

    def _parse(self, piece: bytes) -> bool:
        """Whether the piece started a result's Data."""
        starts_data = False
        for event, element in self.parser.feed(piece):
            if event == "end" and _is_result(element):
                self.results.append(_result(element, [*self._plain]))
                entries = len(self.results[-1].entries)
                check_table_size(entries, 1, self._label)
                if entries:
                    parsed = entries - len(self._plain)
                    self.parser.unknown_tags -= _RESULT_TAGS + _ENTRY_TAGS * parsed
                self._plain = []
                element.clear()
            elif event == "start" and element.tag == "Data":
                starts_data = _is_result(element.getparent())
        return starts_data


def _is_result(element: Element | None) -> bool:
    return element is not None and element.tag == "Result" and len([*element.iterancestors()]) == 1


def _file(root: Element, results: list[Result], label: str) -> ResultFile:
    header, systems = root.find("Generated"), root.findall("System")
    for other in root.iterchildren(*_OTHER_KINDS):
        raise InputError(f"{label}, line {other.sourceline}: {_OTHER_KINDS[str(other.tag)]}.")
    if header is None and not systems and not results:
        raise InputError(f"{label} is not a result file: it has no Generated, System or Result.")
    runs = tuple(_run(system) for system in systems)
    for known in list(root.iterchildren("System", "Result")):
        root.remove(known)
    fields = {} if header is None else _take_fields(header, HEADER_FIELDS)
    _drop_if_plain(header)
    # PTS's own stamp would be untrue after a rewrite.
    outside = [*reversed(list(root.itersiblings(preceding=True))), *root.itersiblings()]
    comments = [n for n in outside if not (n.text or "").startswith("Phoronix Test Suite v")]
    return ResultFile(
        **fields,
        runs=runs,
        results=tuple(results),
        unknown_xml=_remainder(root),
        comments_xml="\n".join(etree.tostring(node, encoding="unicode") for node in comments),
    )


def _run(system: Element) -> Run:
    fields = _take_fields(system, RUN_FIELDS)
    return Run(**{**fields, "name": fields.get("name", "").strip()}, unknown_xml=_remainder(system))


def _result(element: Element, entries: list[Entry]) -> Result:
    for data in list(element.iterchildren("Data")):
        entries += _take_entries(data)
        _drop_if_plain(data)
    fields = _take_fields(element, RESULT_FIELDS)
    return Result(**fields, entries=tuple(entries), unknown_xml=_remainder(element))


def _take_entries(data: Element) -> Iterator[Entry]:
    for element in list(data.iterchildren("Entry")):
        fields = _take_fields(element, ENTRY_FIELDS)
        fields["run"] = sys.intern(fields.get("run", "").strip())
        yield Entry(**fields, unknown_xml=_remainder(element))
        data.remove(element)


def _take_fields(element: Element, known: dict[str, str]) -> dict[str, str]:
    """Move the known texts out of an element, leaving what we do not understand."""
    fields: dict[str, str] = {}
    for child in list(element):
        field = known.get(child.tag)  # type: ignore[arg-type]
        if field is None or field in fields:
            continue
        fields[field] = _TEXT(child) if len(child) else child.text or ""
        if child.attrib:
            child.text = None
            del child[:]
        else:
            element.remove(child)
    return fields


def _drop_if_plain(element: Element | None) -> None:
    if element is not None and not _remainder(element):
        element.getparent().remove(element)  # type: ignore[union-attr]


def _remainder(element: Element) -> str:
    if not len(element) and not element.attrib:
        return ""
    return etree.tostring(element, encoding="unicode", with_tail=False)
