"""Small result files for tests. None of them is a measurement."""

from statistics import fmean

from hypothesis import strategies as st

from pts_py.reporting.results.model import Entry, Result, ResultFile, Run
from pts_py.reporting.results.writer import result_xml

HARDWARE = "Processor: Acme Z1 @ 3.00GHz (8 Cores / 16 Threads), Memory: 2 x 16GB DDR5"


def entry(run, value, spread=0.002):
    """A number gets six samples around it, None is a failure, and text stands as it is."""
    if value is None:
        return Entry(run, json_text='{"error":"it crashed"}')
    if isinstance(value, str):
        return Entry(run, value)
    samples = [value * (1 + spread * step) for step in (-1, 1, 0, 1, -1, 0)]
    return Entry(run, f"{fmean(samples):.6g}", ":".join(f"{s:.8g}" for s in samples))


def result(values, description="Level: 9", spread=0.002, **fields):
    usual = {"profile": "local/zip-1.2.3", "title": "Zip", "scale": "Seconds", "proportion": "LIB"}
    entries = tuple(entry(run, value, spread) for run, value in values.items())
    return Result(**usual | fields, description=description, entries=entries)


def result_file(*results, day=1, title="Demo", **run_fields):
    usual = {
        "hardware_text": HARDWARE,
        "software_text": "OS: Debian 12",
        "timestamp": f"2025-03-{day:02} 10:00:00",
    }
    names = dict.fromkeys(entry.run for result in results for entry in result.entries)
    runs = tuple(Run(name=name, **usual | run_fields) for name in names)
    return ResultFile(title=title, runs=runs, results=results)


def write(path, *results, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(result_xml(result_file(*results, **fields)))
    return path


def save(home, name, *results, **fields):
    return write(home / "test-results" / name / "composite.xml", *results, **fields)


def values(file):
    return [{entry.run: entry.value for entry in result.entries} for result in file.results]


texts = st.text(
    st.characters(exclude_categories=("Cs", "Cc", "Cn")), max_size=12
) | st.sampled_from(["<b>&\"'", "]]>", "a\r\nb\tc", "=SUM(1)", "a, b", " x ", "测试", "&amp;"])
run_names = texts.map(str.strip).filter(bool)


@st.composite
def result_files(draw):
    """Any text in any field, under the model's rules."""
    names = draw(st.lists(run_names, min_size=1, max_size=3, unique=True))
    runs = [
        Run(name=name, hardware_text=draw(texts), notes=draw(texts), json_text=draw(texts))
        for name in names
    ]
    numbers = st.floats(1e-9, 1e12).map(repr)
    results = [
        Result(
            profile=f"local/test{number}-1.0.0",
            title=draw(texts),
            description=draw(texts),
            scale=draw(texts),
            annotation=draw(texts),
            proportion=draw(st.sampled_from(["HIB", "LIB", "", " "])),
            display_format=draw(st.sampled_from(["BAR_GRAPH"] * 3 + ["LINE_GRAPH", "PASS_FAIL"])),
            entries=tuple(
                Entry(
                    name,
                    draw(numbers | numbers | texts),
                    draw(st.lists(numbers, max_size=3).map(":".join) | texts),
                    draw(texts),
                )
                for name in draw(st.lists(st.sampled_from(names), unique=True))
            ),
        )
        for number in range(draw(st.integers(0, 3)))
    ]
    return ResultFile(title=draw(texts), runs=tuple(runs), results=tuple(results))
