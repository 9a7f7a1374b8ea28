from xml.sax.saxutils import escape

import pytest

from pts_py.harness.catalog.model import Case
from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.measure.pts_log.metrics import read_metrics


@pytest.fixture
def case_with(tmp_path):
    """A case whose results definition is the given XML, or blocks given as dictionaries."""
    folder = tmp_path / "parsed"
    folder.mkdir()
    (folder / "test-definition.xml").write_text(
        "<PhoronixTestSuite><TestInformation><Title>Parsed</Title>"
        "<ResultScale>Points</ResultScale><Proportion>HIB</Proportion></TestInformation>"
        "<TestProfile><Version>1.0.0</Version></TestProfile></PhoronixTestSuite>"
    )
    profile = load_profile(folder)

    def make(*blocks, xml=None, arguments="", **settings):
        fields = ("".join(f"<{k}>{escape(v)}</{k}>" for k, v in b.items()) for b in blocks)
        parsers = "".join(f"<ResultsParser>{text}</ResultsParser>" for text in fields)
        text = xml or f"<PhoronixTestSuite>{parsers}</PhoronixTestSuite>"
        (folder / "results-definition.xml").write_text(text, "utf-8")
        own = profile._replace(**settings)
        command_line = " ".join([own.default_arguments, arguments, own.post_arguments]).strip()
        return Case(own, (), arguments, "Case: Base", command_line)

    return make


@pytest.fixture
def read(case_with, tmp_path):
    """The metrics that one block finds in a log."""

    def metrics(template, log, scale="Points", **fields):
        case = case_with({"OutputTemplate": template, **fields}, scale=scale)
        return read_metrics(case, log, 0.1, tmp_path)

    return metrics
