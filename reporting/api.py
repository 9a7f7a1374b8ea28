"""The names that programs may rely on. docs/python-api.md describes them."""

from pts_py.reporting.analysis.comparison import Comparison, compare
from pts_py.reporting.analysis.differences import differences
from pts_py.reporting.analysis.figures import figures_by_row
from pts_py.reporting.analysis.file_transforms import normalize, per_unit, remove_outliers
from pts_py.reporting.analysis.filters import (
    faster_than,
    has_little_change,
    in_suite,
    is_incomplete,
    is_noisy,
    matches,
    notable,
)
from pts_py.reporting.analysis.gate import check_gate
from pts_py.reporting.analysis.means import harmonic_means, per_suite, standings
from pts_py.reporting.analysis.model import Cell, Row, Versus
from pts_py.reporting.analysis.sentences import answer, verdict_text
from pts_py.reporting.errors import InputError
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.sources import open_result
from pts_py.reporting.results.writer import result_xml

__all__ = [
    "Cell",
    "Comparison",
    "InputError",
    "ResultFile",
    "Row",
    "Versus",
    "answer",
    "check_gate",
    "compare",
    "differences",
    "faster_than",
    "figures_by_row",
    "harmonic_means",
    "has_little_change",
    "in_suite",
    "is_incomplete",
    "is_noisy",
    "matches",
    "merge",
    "normalize",
    "notable",
    "open_result",
    "per_suite",
    "per_unit",
    "remove_outliers",
    "result_xml",
    "standings",
    "verdict_text",
]
