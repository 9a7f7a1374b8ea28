"""A comparison as JUnit XML: a suite for each run that is judged, and a case for each result."""

from collections import Counter

from lxml import etree

from pts_py.reporting.analysis.comparison import Comparison
from pts_py.reporting.analysis.gate import Gate, GateFinding, check_gate
from pts_py.reporting.analysis.gate_text import finding_text
from pts_py.reporting.analysis.model import Row
from pts_py.reporting.analysis.numbers import se_text
from pts_py.reporting.analysis.sentences import verdict_text
from pts_py.reporting.export.sections import row_heading, shown_value
from pts_py.reporting.results.writer import xml_text
from pts_py.reporting.results.xml import Element

# Any other finding is a failure. What is undecided neither passes nor fails.
_OUTCOMES = {"failed": "error", "unclear": "skipped", "left-out": "skipped"}
_TOTALS = {"testcase": "tests", "failure": "failures", "error": "errors", "skipped": "skipped"}


def comparison_junit(comparison: Comparison, gate: Gate | None = None) -> list[bytes]:
    """Cases fail as the gate does. With no gate, every loss that is significant fails."""
    others = [run for run in comparison.runs if run != comparison.baseline]
    findings = [*gate.findings, *gate.left_out] if gate else _without_gate(comparison)
    found = {(id(finding.row), finding.run): finding for finding in reversed(findings)}
    root = etree.Element("testsuites", name=xml_text(comparison.file.title))
    for run in others or comparison.runs:
        suite = etree.SubElement(root, "testsuite", name=xml_text(run))
        for row in comparison.rows:
            _add_case(suite, row, run, found.get((id(row), run)))
        _count(suite)
    _count(root)
    # The xUnit schema of Jenkins allows this attribute only on a suite.
    del root.attrib["skipped"]
    return [etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)]


def _without_gate(comparison: Comparison) -> list[GateFinding]:
    if len(comparison.runs) == 1:
        cells = ((row, cell) for row in comparison.rows for cell in row.cells.values())
        return [
            GateFinding(row, c.run, "failed", c.error or "failed") for row, c in cells if c.failed
        ]
    findings = []
    for found in check_gate(comparison, 0).findings:
        versus = found.row.cells[found.run].versus if found.kind in ("slower", "unclear") else None
        if versus is None or versus.verdict == "slower":
            findings.append(found)
        elif versus.verdict != "same" and (versus.ratio or 0) < 1:
            findings.append(found._replace(kind="unclear", remedy=""))
    return findings


def _add_case(suite: Element, row: Row, run: str, finding: GateFinding | None) -> None:
    names = {"classname": xml_text(row.result.title), "name": xml_text(row_heading(row))}
    case = etree.SubElement(suite, "testcase", names)
    cell = row.cells.get(run)
    if finding:
        etree.SubElement(
            case, _OUTCOMES.get(finding.kind, "failure"), message=xml_text(finding_text(finding))
        )
    elif cell is None:
        etree.SubElement(case, "skipped", message="not run")
    if cell is not None:
        figures = (shown_value(row, cell), se_text(cell), verdict_text(cell.versus))
        etree.SubElement(case, "system-out").text = xml_text("; ".join(filter(None, figures)))


def _count(element: Element) -> None:
    counts = Counter(node.tag for node in element.iter(*_TOTALS))
    for tag, attribute in _TOTALS.items():
        element.set(attribute, str(counts[tag]))
