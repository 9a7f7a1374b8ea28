"""A run that an earlier release left unfinished, with the profiles that it generated."""

import json
import platform
from pathlib import Path

from pts_py.harness.measure.record.resume import machine_signature
from pts_py.harness.system.facts import describe_system
from pts_py.reporting.results.sources import open_result

STORED = Path(__file__).parents[1] / "stored/format-1/interrupted"


def samples():
    results = open_result("cut").file.results
    return {(result.title, e.run): e.samples for result in results for e in result.entries}


def test_an_interrupted_run_of_format_1_resumes_with_its_generated_profiles(pts, tmp_path, home):
    for source in filter(Path.is_file, STORED.rglob("*")):
        # Python files are stored as text, so that no linter rewrites them.
        target = tmp_path / str(source.relative_to(STORED)).replace(".py.txt", ".py")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(source.read_text().replace("@FOLDER@", str(tmp_path)))
    (path,) = home.glob("plans/*")
    plan = json.loads(path.read_text())
    plan["surroundings"]["machine"] = machine_signature(describe_system()).machine
    path.write_text(json.dumps(plan))
    # The interpreter's version is part of what pybench measures.
    (journal,) = home.glob("test-results/cut/journal/*")
    journal.write_text(journal.read_text().replace("3.11.7", platform.python_version()))
    before = samples()
    assert "damaged" not in pts("finish-run", "cut").stderr
    after = samples()
    assert len(after) == 6 and after.keys() == before.keys()
    assert all(
        len(after[key]) == 3 and after[key][: len(kept)] == kept for key, kept in before.items()
    )
    pts(
        "benchmark",
        "./napping",
        "--name",
        "cut",
        "--trials",
        1,
        "--trial-seconds",
        0.05,
        "--id",
        "c",
    )
    assert samples()["napping", "c"][0] >= 10
