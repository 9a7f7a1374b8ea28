"""Made-up results to publish, and ways to read the site."""

from lxml import html
from msgspec.structs import replace

from pts_py.reporting.pages.site.publisher import publish
from pts_py.reporting.results.model import ResultFile
from pts_py.reporting.results.sources import Source
from pts_py.reporting.results.writer import result_xml
from tests.pages.made_up import ABOUT, entry, result, run


def measured(value, day=1, processor="Acme", *, name="box", scale="FPS", kernel="6.1", **extras):
    system = replace(
        run(name, processor=processor, **extras),
        timestamp=f"2026-03-{day:02} 10:00:00",
        software_text=f"OS: Debian 12, Kernel: {kernel}",
    )
    entries = [entry(name, value, {"test-run-times": "10:20"})]
    return ResultFile(
        title=f"{processor} on day {day}",
        runs=(system,),
        results=(result("Model: net - Batch: 1", entries, scale=scale),),
    )


def saved(folder, file):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "composite.xml").write_bytes(result_xml(file))
    return folder


def published(site, files, about=ABOUT, **options):
    """`files` by name, or a list, which is named by position."""
    named = files if isinstance(files, dict) else {f"r{n}": file for n, file in enumerate(files)}
    sources = [Source(file, name, None) for name, file in named.items()]
    publish(sources, site, lambda *_: about, title="Lab", **options)
    return site


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def texts(page, xpath):
    nodes = html.fromstring(page.read_text()).xpath(xpath)
    return [" ".join(" ".join(node.itertext()).split()) for node in nodes]
