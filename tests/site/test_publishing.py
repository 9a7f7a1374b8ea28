"""The command, the site's links, and publishing again."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler
from urllib.parse import unquote

import pytest
from lxml import html
from msgspec.structs import replace

from pts_py.reporting.errors import InputError
from pts_py.reporting.results.merge import merge
from pts_py.reporting.results.reader import read_result_file
from pts_py.reporting.results.sources import open_result
from tests.pages import made_up
from tests.results.made_up import values
from tests.site.sites import contents, measured, published, saved, texts


def listed(site):
    return texts(site / "index.html", "//*[@id='results']//tbody/tr/th")


def assert_links_lead_to_every_page(site):
    pages, reached = {page.resolve() for page in site.rglob("*.html")}, set()
    for page in pages:
        for link in html.fromstring(page.read_text()).xpath("//a/@href"):
            if not link.startswith(("#", "https://", "http://")):
                target = (page.parent / unquote(link)).resolve()
                assert target.is_file() and target.is_relative_to(site), (page, link)
                reached.add(target)
    assert pages <= reached


def test_a_published_result_can_be_repeated_from_its_address(pts, tmp_path, serve, make_profile):
    pts("benchmark", make_profile("quick", "echo Score: 5"), "--name", "first", "--trials", 2)
    done = pts("publish", "first", "--output", "my site")
    assert done.stdout == "my site/index.html\n"
    url = serve(partial(SimpleHTTPRequestHandler, directory=tmp_path / "my site"))
    pts("benchmark", f"{url}/results/first/composite.xml", "--name", "again", "--id", "mine")
    assert [entry.value for entry in open_result("again").file.results[0].entries] == [5, 5]


def test_links_are_relative_and_reach_every_page(tmp_path):
    files = {"Größe #1?": made_up.three_runs(), "..": measured(5, 2), "x" * 300: measured(5, 3)}
    site = published(tmp_path / "site", files | {"fleet": made_up.fleet(6, 2)})
    assert_links_lead_to_every_page(site.rename(tmp_path / "moved"))


def test_real_files_are_published_with_every_value(shared, tmp_path):
    unreadable = ("v0-legacy-two-runs.xml", "v10-not-well-formed.xml")
    paths = [path for path in shared.glob("*/*.xml") if path.name not in unreadable]
    files = {path.stem: read_result_file(path) for path in paths}
    site = published(tmp_path / "site", files)
    for name, file in files.items():
        copy = read_result_file(site / "results" / name / "composite.xml")
        assert [(r.key, r.entries) for r in copy.results] == [
            (r.key, r.entries) for r in file.results
        ]
    assert_links_lead_to_every_page(site)


def test_publishing_the_same_again_changes_nothing(tmp_path):
    files = [measured(10, 1), measured(20, 2)]
    before = contents(published(tmp_path, files))
    assert contents(published(tmp_path, files)) == before
    assert contents(published(tmp_path, files[:1])) == before


def test_a_site_keeps_its_title(pts, tmp_path):
    source, site = saved(tmp_path / "one", measured(1)), tmp_path / "site"
    for flags in ("--title", "Our lab"), ():
        pts("publish", source, "--output", site, *flags)
        assert texts(site / "index.html", "//h1") == ["Our lab"]


def test_systems_with_one_processor_have_names_of_their_own(tmp_path):
    def with_memory(size, day):
        file = measured(1, day)
        hardware = file.runs[0].hardware_text.replace("32GB", size)
        return replace(file, runs=(replace(file.runs[0], hardware_text=hardware),))

    site = published(tmp_path, [with_memory(size, d) for size in ("8GB", "9GB") for d in (1, 2)])
    assert texts(site / "index.html", "//*[@id='systems']//a") == ["Acme, 8GB", "Acme, 9GB"]


def test_a_later_command_adds_and_updates(tmp_path):
    published(tmp_path, {"a": measured(10, 1)})
    published(tmp_path, {"b": measured(20, 2)})
    published(tmp_path, {"a": measured(10, 1, name="renamed")})
    assert listed(tmp_path) == ["Acme on day 2", "Acme on day 1"]
    assert values(open_result(tmp_path / "results/a").file) == [{"renamed": 10}]
    published(tmp_path, {"a": measured(11, 1)})
    assert values(open_result(tmp_path / "results/a").file) == [{"box (published)": 10, "box": 11}]


def test_publishing_a_copy_of_a_result_loses_no_run(tmp_path, home):
    first, ann, bob = (measured(day, day, name=name) for day, name in enumerate("xyy", 1))
    site = tmp_path / "site"
    for file in (merge([first, ann]).file, merge([first, bob]).file, first, bob):
        published(site, {"shared": file})
        assert [path.name for path in site.glob("results/*")] == ["shared"]
    assert sorted(open_result(site / "results/shared").file.results[0].values) == [1, 2, 3]
    published(site, {"shared": first}, prune=True)
    assert open_result(site / "results/shared").file.results[0].values == [1]
    (copy,) = home.glob("removed-results/*/shared")
    assert len(open_result(copy).file.runs) == 3


def test_another_result_of_the_same_name_replaces_nothing(tmp_path):
    for day in (1, 2, 3, 2):
        published(tmp_path, {"nightly": measured(day, day)})
    found = {p.name: open_result(p).file.results[0].values for p in tmp_path.glob("results/*")}
    assert found == {"nightly": [1], "nightly-2": [2], "nightly-3": [3]}


def test_pruning_removes_only_our_own_files(tmp_path):
    published(tmp_path, {"a": measured(10, 1), "b": measured(20, 2), "c": measured(20, 3)})
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "results/b/notes.txt").write_text("mine")
    (tmp_path / "results/b/index.html").write_text("mine")
    published(tmp_path, {"a": measured(10, 1)}, prune=True)
    mine = {path for path, content in contents(tmp_path).items() if content == b"mine"}
    assert mine == {"CNAME", "results/b/notes.txt", "results/b/index.html"}
    assert not (tmp_path / "results/c").exists() and not (tmp_path / "systems").exists()
    assert listed(tmp_path) == ["Acme on day 1"]


def test_deleting_a_results_xml_withdraws_it(tmp_path):
    published(tmp_path, {"a": measured(10, 1), "b": measured(20, 2)})
    (tmp_path / "results/b/composite.xml").unlink()
    published(tmp_path, {"a": measured(10, 1)})
    assert listed(tmp_path) == ["Acme on day 1"] and not (tmp_path / "results/b").exists()


@pytest.mark.parametrize("path", ["index.html", "results", "pts-py-site.json"])
def test_a_file_of_the_users_stops_the_command(pts, tmp_path, path):
    site = tmp_path / "site"
    site.mkdir()
    (site / path).write_text("mine")
    done = pts("publish", saved(tmp_path / "a", measured(10)), "--output", site, status=2)
    assert path in done.stderr
    assert [p.name for p in site.iterdir()] == [path] and (site / path).read_text() == "mine"


def test_an_edited_page_is_not_overwritten(tmp_path):
    published(tmp_path, [measured(10)])
    (tmp_path / "index.html").write_text("edited")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"index\.html"):
        published(tmp_path, [measured(10), measured(20, 2)])
    assert contents(tmp_path) == before


def test_nothing_outside_the_site_is_touched(tmp_path):
    site, outside = published(tmp_path / "site", [measured(10)]), tmp_path / "outside"
    outside.mkdir()
    (outside / "copy").write_bytes((site / "index.html").read_bytes())
    manifest = json.loads((site / "pts-py-site.json").read_text())
    for path in ("../outside/copy", str(outside / "copy")):
        manifest["files"][path] = manifest["files"]["index.html"]
    (site / "pts-py-site.json").write_text(json.dumps(manifest))
    published(site, [measured(10)])
    (site / "results/new").symlink_to(outside)
    with pytest.raises(InputError, match="results/new"):
        published(site, {"new": measured(20, 2)})
    assert [path.name for path in outside.iterdir()] == ["copy"]


def test_bad_input_writes_no_site(pts, tmp_path):
    good = saved(tmp_path / "a", measured(10))
    assert "absent" in pts("publish", good, "absent", "--output", "site", status=2).stderr
    assert not (tmp_path / "site").exists()
    assert "folder" in pts("publish", good, "--output", good / "composite.xml", status=2).stderr
