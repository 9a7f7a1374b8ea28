"""Writes `composite.xml` one result at a time."""

from collections.abc import Iterator

from lxml import etree

from pts_py.reporting.results.layout import (
    ENTRY_FIELDS,
    HEADER_FIELDS,
    OPTIONAL_TAGS,
    RESULT_FIELDS,
    RUN_FIELDS,
)
from pts_py.reporting.results.model import Entry, Result, ResultFile
from pts_py.reporting.results.xml import ROOT_TAG, Element

_FORBIDDEN = dict.fromkeys(
    [*range(9), 11, 12, *range(14, 32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd"
)


def result_xml(file: ResultFile) -> bytes:
    return b"".join(xml_chunks(file))


def xml_chunks(file: ResultFile) -> Iterator[bytes]:
    root = _unknown(file.unknown_xml)
    header = None if root is None else _detach(root, "Generated")
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n'
    if file.comments_xml:
        yield f"{file.comments_xml}\n".encode()
    yield _start_tag(ROOT_TAG, root, 0).encode()
    yield _record("Generated", file, HEADER_FIELDS, header, 1).encode()
    for run in file.runs:
        yield _record("System", run, RUN_FIELDS, _unknown(run.unknown_xml), 1).encode()
    for result in file.results:
        yield _result(result).encode()
    yield _end_tag(ROOT_TAG, root, 0).encode()


def xml_text(text: str) -> str:
    """The text with U+FFFD for each character that XML cannot hold."""
    return text if text.isprintable() else text.translate(_FORBIDDEN)


def _result(result: Result) -> str:
    unknown = _unknown(result.unknown_xml)
    data = None if unknown is None else _detach(unknown, "Data")
    entries = "".join(map(_entry, result.entries))
    inner = _start_tag("Data", data, 2) + entries + _end_tag("Data", data, 2)
    return _record("Result", result, RESULT_FIELDS, unknown, 1, inner)


def _entry(entry: Entry) -> str:
    texts = f"{entry.run}{entry.value_text}{entry.samples_text}{entry.json_text}"
    if entry.unknown_xml or not entry.json_text or _escape(texts) != texts:
        return _record("Entry", entry, ENTRY_FIELDS, _unknown(entry.unknown_xml), 3)
    # Nearly all of a large file is entries like this one, so they have a template of their own.
    return (
        f"      <Entry>\n"
        f"        <Identifier>{entry.run}</Identifier>\n"
        f"        <Value>{entry.value_text}</Value>\n"
        f"        <RawString>{entry.samples_text}</RawString>\n"
        f"        <JSON>{entry.json_text}</JSON>\n"
        f"      </Entry>\n"
    )


def _record(
    tag: str,
    record: object,
    fields: dict[str, str],
    unknown: Element | None,
    depth: int,
    inner: str = "",
) -> str:
    lines = [_start_tag(tag, unknown, depth)]
    for child, field in fields.items():
        text = getattr(record, field)
        shell = None if unknown is None else _detach_shell(unknown, child)
        if text or shell is not None or child not in OPTIONAL_TAGS:
            lines.append(f"{_start_tag(child, shell, depth + 1)[:-1]}{_escape(text)}</{child}>\n")
    return "".join([*lines, inner, _end_tag(tag, unknown, depth)])


def _start_tag(tag: str, unknown: Element | None, depth: int) -> str:
    if unknown is not None and unknown.attrib:
        empty = etree.Element(tag, dict(unknown.attrib), unknown.nsmap)
        tag = etree.tostring(empty, encoding="unicode")[1:-2]
    return f"{'  ' * depth}<{tag}>\n"


def _end_tag(tag: str, unknown: Element | None, depth: int) -> str:
    """The children that we do not understand, then the end tag."""
    indent = "  " * depth
    children = "".join(
        f"{indent}  {etree.tostring(child, encoding='unicode', with_tail=False)}\n"
        for child in (() if unknown is None else unknown)
    )
    return f"{children}{indent}</{tag}>\n"


def _unknown(xml: str) -> Element | None:
    return etree.fromstring(xml) if xml else None


def _detach(parent: Element, tag: str) -> Element | None:
    child = parent.find(tag)
    if child is not None:
        parent.remove(child)
    return child


def _detach_shell(parent: Element, tag: str) -> Element | None:
    """The emptied element that keeps a known field's attributes, if it had any."""
    child = parent.find(tag)
    if child is None or child.text or len(child) or not child.attrib:
        return None
    return _detach(parent, tag)


def _escape(text: str) -> str:
    text = xml_text(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("\r", "&#13;")
