"""What is settled on the controller, before any host is contacted."""

import json
import zipfile

import pytest

from pts_py.harness.catalog.selection import select
from pts_py.harness.fleet.bundles import code_contents, pack
from pts_py.harness.fleet.inventories import given_inventory, host_names, labelled, write_inventory
from pts_py.harness.fleet.request import FleetRequest, pack_request
from pts_py.reporting.errors import InputError


def test_listed_hosts_become_an_inventory(tmp_path):
    write_inventory(" a, me@b:22,b:23,,a,[2001:db8::1]:22", tmp_path)
    hosts = json.loads((tmp_path / "hosts.json").read_text())["all"]["hosts"]
    assert hosts["b"] == {"ansible_host": "b", "ansible_user": "me", "ansible_port": "22"}
    assert [host.label for host in labelled(list(hosts))] == ["a", "b", "b-2", "host-4"]


@pytest.mark.parametrize("listed", ["", "a;b", "{{x}}", "-v", "a:99999", "$(x)"])
def test_a_listed_host_must_look_like_one(tmp_path, listed):
    with pytest.raises(InputError, match="--hosts"):
        write_inventory(listed, tmp_path)


def test_addresses_and_logins_stay_out_of_run_names():
    names = ["me@web", "web", "ip-10-0-0-1.ec2.internal", "2001:db8::1", "c7g-large-1"]
    labels = ["web", "web #2", "host-3", "host-4", "c7g-large-1"]
    assert [host.label for host in labelled(names)] == labels


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "hosts. It lists none."),
        (b"[broken\n", "hosts. A [section] line is malformed."),
        (b"a b\n", "hosts. Expected key=value"),
        (b"\xef\xbb\xbfa\n", "UTF-8"),
    ],
)
def test_a_bad_inventory_is_refused(pts, make_profile, tmp_path, home, content, message):
    pytest.importorskip("ansible_runner")
    # Were it accepted, nothing would be contacted.
    env = {"ANSIBLE_SSH_EXECUTABLE": "false", "ANSIBLE_HOME": str(tmp_path / "ansible")}
    (tmp_path / "hosts").write_bytes(content)
    done = pts("fleet", "run", make_profile("p", "true"), "-i", "hosts", status=2, env=env)
    assert message in done.stderr and not list(home.glob("fleets/*"))


@pytest.mark.parametrize("name", ["HOSTS.YML", "hosts.Yaml"])
def test_a_yaml_inventory_may_end_in_capitals(tmp_path, monkeypatch, name):
    pytest.importorskip("ansible_runner")
    monkeypatch.setenv("ANSIBLE_HOME", str(tmp_path / "ansible"))
    (tmp_path / name).write_text("all:\n  hosts:\n    a:\n")
    assert host_names(given_inventory([str(tmp_path / name)]), None) == ["a"]


@pytest.mark.parametrize("locale", ["C", "xx_XX.UTF-8"])
def test_ansible_starts_in_any_locale(tmp_path, monkeypatch, locale):
    pytest.importorskip("ansible_runner")
    monkeypatch.setenv("ANSIBLE_HOME", str(tmp_path / "ansible"))
    monkeypatch.setenv("LC_ALL", locale)
    # Listing contacts no host.
    assert host_names(write_inventory("a,b", tmp_path), None) == ["a", "b"]


def test_hosts_must_be_named_and_a_run_must_exist(pts):
    assert "--inventory FILE or --hosts" in pts("fleet", "run", "onnx", status=2).stderr
    assert "No fleet run" in pts("fleet", "collect", status=2).stderr


def test_the_same_code_gives_the_same_bundle(tmp_path):
    contents = code_contents()
    assert {"pip/__main__.py", "pts_py/profiles/onnx/test-definition.xml"} <= set(contents)
    few = dict(list(contents.items())[:5])
    assert pack(few, tmp_path) == pack(dict(reversed(few.items())), tmp_path)


def test_a_suite_travels_with_its_profiles(make_profile, tmp_path):
    select([str(make_profile("member", "true"))])
    suite = tmp_path / "mine"
    suite.mkdir()
    (suite / "suite-definition.xml").write_text(
        "<PhoronixTestSuite><Execute><Test>local/member</Test></Execute></PhoronixTestSuite>"
    )
    order = FleetRequest([str(suite)], [], [], [], select([str(suite)]), 0)
    request, _ = pack_request(order, tmp_path)
    with zipfile.ZipFile(tmp_path / f"{request}.zip") as parcel:
        assert json.loads(parcel.read("request.json"))["arguments"] == ["local/mine"]
        sent = set(parcel.namelist())
    assert {
        "test-suites/local/mine/suite-definition.xml",
        "test-profiles/local/member/install.sh",
    } < sent
