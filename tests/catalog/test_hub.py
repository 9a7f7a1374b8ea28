"""Models on Hugging Face."""

import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.harness.download.checks import FileCheck
from pts_py.harness.download.hub_names import HubFile, parse_hub_file
from pts_py.harness.download.mirrors import download
from pts_py.harness.errors import Failure
from pts_py.reporting.errors import InputError
from tests.catalog.test_user_files import case_of, save_split_model

TOKEN = "hf_madeUpForThisTest"
SITE = "https://huggingface.co"


@pytest.mark.parametrize(
    ("text", "revision"),
    [
        ("org/net/onnx/m.onnx", "main"),
        ("hf:org/net/onnx/m.onnx@v2", "v2"),
        ("hf:org/net/onnx/m.onnx@feature/x", "feature/x"),
        ("hf://org/net:onnx/m.onnx", "main"),
        ("hf://org/net@v2/onnx/m.onnx", "v2"),
        ("hf://models/org/net/onnx/m.onnx", "main"),
        ("hf://org/net@refs/pr/3/onnx/m.onnx", "refs/pr/3"),
        (f"{SITE}/org/net/blob/refs%2Fpr%2F3/onnx/m.onnx", "refs/pr/3"),
        (f"{SITE}/org/net/blob/feature%2Fx/onnx/m.onnx", "feature/x"),
        (f"{SITE}/org/net/resolve/main/onnx/m.onnx?download=true", "main"),
    ],
)
def test_the_spellings_of_a_file(text, revision):
    assert parse_hub_file(text) == HubFile("org/net", revision, "onnx/m.onnx")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (f"{SITE}/gpt2/resolve/main/epoch%3D3.onnx", HubFile("gpt2", "main", "epoch=3.onnx")),
        (f"{SITE}/datasets/a/b/resolve/v1/c.zip", HubFile("a/b", "v1", "c.zip", "dataset")),
        ("hf:timm/resnet18.a1_in1k", HubFile("timm/resnet18.a1_in1k")),
        ("hf:org/net@v1.5", HubFile("org/net", "v1.5")),
        (f"{SITE}/org/net/tree/v2", HubFile("org/net", "v2")),
        *((text, None) for text in ("a/b/../m.onnx", "hf:a/b/%2e%2e/m.onnx", "/a/b/m.onnx", "a/b")),
    ],
)
def test_other_names(text, meant):
    assert parse_hub_file(text) == meant


@given(st.from_regex(r"\w+(/\w+)?", fullmatch=True), st.from_regex(r"[\w =(+]+", fullmatch=True))
def test_a_name_that_we_print_can_be_given_again(revision, stem):
    file = HubFile("org/net", revision, f"onnx/{stem}.onnx")
    assert parse_hub_file(str(file)) == file


def split_model(folder, fill):
    save_split_model(folder / "m.onnx", fill=fill)
    return {f"onnx/{path.name}": path.read_bytes() for path in folder.iterdir()}


def test_a_branch_is_followed_and_weights_come_from_the_models_commit(hub, tmp_path):
    onnx = pytest.importorskip("onnx")
    for fill in (1, 2):
        commit = hub.commit("org/net", split_model(tmp_path / str(fill), fill))
        case = case_of("org/net/onnx/m.onnx")
        assert case.arguments == case_of(tmp_path / f"{fill}/m.onnx").arguments
        assert hub.requests[-1][1] == f"/org/net/resolve/{commit}/onnx/weights.data"
        assert onnx.numpy_helper.to_array(onnx.load(case.files[0]).graph.initializer[0])[0] == fill
    hub.requests.clear()
    assert case_of("hf:org/net/onnx/m.onnx") == case
    assert [method for method, *_ in hub.requests] == ["HEAD"]


def test_a_repository_means_its_one_model_or_lists_them(hub):
    hub.commit("org/net", {"README.md": b"text", "onnx/m.onnx": b"one"}, "refs/pr/3")
    assert case_of("hf:org/net@refs/pr/3").files[0].read_bytes() == b"one"
    hub.commit("org/net", {"a.onnx": b"a", "b.onnx": b"b"})
    with pytest.raises(InputError, match=r"hf://org/net/a\.onnx\n  hf://org/net/b\.onnx"):
        case_of("hf:org/net")
    hub.commit("org/net", {"model.safetensors": b"a"})
    with pytest.raises(InputError, match="has no ONNX"):
        case_of("hf:org/net")


def test_offline_the_hub_cache_serves(hub, monkeypatch):
    hub.commit("org/net", {"m.onnx": b"one"})
    case = case_of("hf:org/net")
    hub.requests.clear()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert case_of("hf:org/net/m.onnx") == case_of("hf:org/net") == case
    with pytest.raises(Failure, match="HF_HUB_OFFLINE"):
        case_of("hf:org/net/other.onnx")
    assert not hub.requests


def test_a_stale_token_blocks_only_what_is_private(hub, monkeypatch):
    hub.commit("org/net", {"m.onnx": b"public"})
    hub.commit("org/gated", {"m.onnx": b"private"})
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    assert case_of("hf:org/net").files[0].read_bytes() == b"public"
    hub.private = True
    with pytest.raises(Failure, match=r"HTTP 401.*set HF_TOKEN") as refused:
        case_of("hf:org/gated/m.onnx")
    assert TOKEN not in str(refused.value)
    hub.token = TOKEN
    assert case_of("hf:org/gated/m.onnx").files[0].read_bytes() == b"private"


@pytest.mark.parametrize("forged", [b"<html>Sign in</html>", b"weighty"])
def test_other_bytes_than_were_announced_are_not_kept(hub, forged):
    hub.commit("org/net", {"m.onnx": b"weights"})
    hub.forged = forged
    with pytest.raises(Failure, match="could not be fetched"):
        case_of("hf:org/net/m.onnx")
    hub.forged = None
    assert case_of("hf:org/net/m.onnx").files[0].read_bytes() == b"weights"


def test_a_file_that_the_hub_lacks(hub):
    with pytest.raises(InputError, match="nor on Hugging Face"):
        case_of("org/net/other.onnx")
    with pytest.raises(Failure, match="404"):
        case_of("hf:org/net/other.onnx")


def test_a_mistyped_local_path_is_not_sent_to_the_hub(hub, tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="There is no file"):
        case_of("models/private/secret.onnx")
    assert not hub.requests


def test_a_profiles_hub_address_goes_through_the_hub_cache(hub, tmp_path):
    hub.commit("zoo/net", {"m.onnx": b"weights"})
    check = FileCheck("sha256", hashlib.sha256(b"weights").hexdigest())
    for name in "ab":
        download([f"{SITE}/zoo/net/resolve/main/m.onnx"], tmp_path / name, check)
        assert (tmp_path / name).read_bytes() == b"weights"
    assert [method for method, *_ in hub.requests].count("GET") == 1


def test_a_result_names_the_repository_and_commit(hub, make_profile, pts, home):
    commit = hub.commit("org/net", {"m.onnx": b"weights"})
    option = "<DisplayName>Model</DisplayName><Identifier>model</Identifier>"
    settings = f"<TestSettings><Option>{option}<Accepts>hub-file</Accepts></Option></TestSettings>"
    folder = make_profile("reader", 'echo "Score: 1"')
    definition = folder / "test-definition.xml"
    definition.write_text(
        definition.read_text().replace("</TestProfile>", f"</TestProfile>{settings}")
    )
    pts("benchmark", folder, "--option", "model=hf:org/net", "--name", "r", "--trials", "1")
    for name in ("composite.xml", "index.html"):
        assert f"org/net@{commit}/m.onnx" in (home / "test-results/r" / name).read_text()
    assert not any("agent/" in str(headers) or "torch/" in str(headers) for headers in hub.requests)
