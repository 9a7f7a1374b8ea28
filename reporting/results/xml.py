"""The one XML parser, for results, profiles and suites. It expands no entity and opens no link."""

import io
import re
from pathlib import Path
from typing import IO

from lxml import etree

from pts_py.reporting.errors import InputError

Element = etree._Element

ROOT_TAG = "PhoronixTestSuite"
MAX_BYTES = 512 * 2**20
PIECE_BYTES = 2**21
# A tag in the tree takes some thirty times its size in memory.
MAX_UNKNOWN_TAGS = 500_000

# The parser's own words for these name options of its C library.
_LIMIT_CAUSES = {
    "depth": "elements are nested more than 256 deep",
    "amplification": "it uses entities, which are never expanded",
    "XML_PARSE_HUGE": "a text or a name is longer than the limit (10 MB for a text)",
}


class XmlParser:
    """Takes a document in pieces, and reports the starts and ends of elements with given tags."""

    def __init__(self, label: str, tags: tuple[str, ...], *, for_rewriting: bool = False) -> None:
        self._label = label
        # A reader subtracts the tags that it has taken out of the tree.
        self.unknown_tags = 0
        self._parser = etree.XMLPullParser(
            ("start", "end"),
            tag=(*tags, ROOT_TAG),
            resolve_entities=False,
            no_network=True,
            remove_blank_text=for_rewriting,
            # Else a comment in the middle of a field would cut its text short.
            remove_comments=not for_rewriting,
            collect_ids=False,
        )

    def feed(self, piece: bytes) -> list[tuple[str, Element]]:
        if self.unknown_tags > MAX_UNKNOWN_TAGS:
            raise InputError(
                f"{self._label} is too large: it has over {MAX_UNKNOWN_TAGS:,} tags "
                "that are no part of a result."
            )
        self.unknown_tags += piece.count(b"<")
        try:
            self._parser.feed(piece)
        except etree.XMLSyntaxError as error:
            raise self._not_well_formed(error) from error
        # An undefined entity stops the parser without raising anything.
        for fault in self._parser.feed_error_log.filter_from_fatals():
            raise self._fault(fault.line, fault.message)
        events = list(self._parser.read_events())
        if events and events[0][1].tag == ROOT_TAG:
            _check_document(events[0][1].getroottree().getroot(), self._label)
        return events

    def close(self) -> Element:
        """The root element."""
        try:
            root = self._parser.close()
        except etree.XMLSyntaxError as error:
            raise self._not_well_formed(error) from error
        _check_document(root, self._label)
        return root

    def _not_well_formed(self, error: etree.XMLSyntaxError) -> InputError:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        if not error.lineno:
            return InputError(f"{self._label} is empty or is not XML.")
        return self._fault(error.lineno, error.msg.rpartition(", line ")[0] or error.msg)

    def _fault(self, line: int, cause: str) -> InputError:
        for sign, limit in _LIMIT_CAUSES.items():
            if sign in cause and re.search("XML_PARSE_HUGE|xmlCtxt", cause):
                return InputError(f"{self._label}, line {line}: {limit}.")
        cause = " ".join(cause.split())
        return InputError(f"{self._label}, line {line}: not well-formed XML: {cause}")


def parse_xml(source: Path | bytes, label: str = "") -> Element:
    """The root of a document. `label` names it in messages, if its path does not."""
    label = label or (str(source) if isinstance(source, Path) else "The document")
    parser = XmlParser(label, ())
    with open_xml(source, label) as stream:
        while piece := stream.read(PIECE_BYTES):
            parser.feed(piece)
    return parser.close()


def open_xml(source: Path | bytes, label: str) -> IO[bytes]:
    if isinstance(source, bytes):
        check_size(len(source), label)
        return io.BytesIO(source)
    try:
        check_size(source.stat().st_size, label)
        return source.open("rb")
    except OSError as error:
        raise InputError(f"{label} cannot be read: {error.strerror}.") from error


def check_size(size: int, label: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{label} is larger than the limit of {MAX_BYTES // 2**20} MB.")


def _check_document(root: Element, label: str) -> None:
    if root.tag != ROOT_TAG:
        raise InputError(
            f"{label}, line {root.sourceline}: not a Phoronix Test Suite file: "
            f"its root element is <{root.tag!s}>, not <{ROOT_TAG}>."
        )
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{label} has a DOCTYPE. Entities are never expanded, so remove it.")
