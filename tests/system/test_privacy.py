import pytest
from hypothesis import given
from hypothesis import strategies as st

from pts_py.reporting.results.privacy import hide_names, recordable_variable, scrub


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("/srv/ada/m.onnx or /home/eve/x", "~/m.onnx or ~/x"),
        ("adalind owns /scratch/adalind/x", "[user] owns /scratch/[user]/x"),
        ("https://me:pw@example.org/a?sig=abc", "https://example.org/a"),
        ("connect to 10.1.2.3 port 22; 192.168.0.4", "connect to [address] port 22; [address]"),
        ("[2001:db8::1]:80 and 02:42:ac:11:00:02", "[[address]]:80 and [address]"),
        ("caf\udcff", "caf?"),
        ("mail eve@example.org", "mail [address]"),
        ("HF_TOKEN=abc123xyz --password hunter2", "HF_TOKEN=[secret] --password [secret]"),
        ("got hf_" + "a" * 30 + " and opensesame", "got [secret] and [secret]"),
        ("http://mirror.corp/simple", "http://[host]/simple"),
    ],
)
def test_private_text_is_hidden(monkeypatch, text, public):
    monkeypatch.setenv("HOME", "/srv/ada")
    monkeypatch.setenv("LOGNAME", "adalind")
    monkeypatch.setenv("MY_API_KEY", "opensesame")
    assert scrub(text) == public


@pytest.mark.parametrize("user", ["root", "test", "user", "max", "mark", "onnx"])
def test_ordinary_text_is_kept(monkeypatch, user):
    monkeypatch.setenv("LOGNAME", user)
    monkeypatch.setenv("HOME", f"/{user}")
    text = (
        "The test failed: square root of max, a mark in /usr/lib/test/root.py, /rootfs. "
        "cuDNN 9.1.0.70, nvidia-curand-cu12==10.3.5.147, TensorRT 10.0.1.6, 127.0.0.1:80, "
        "std::bad_alloc a[1::2] 12:30:45 max_tokens=128 ms per token: 12.5 tokenizer=bert "
        "Model: tiny.onnx@0123456789ab input_ids:1x128 threading.local"
    )
    assert scrub(text) == text


def test_short_names_are_hidden_where_they_stand_as_names():
    text = "bob@db1: user 'bob' cannot bob in /data/bob/x"
    public = "[user]@[host]: user '[user]' cannot bob in /data/[user]/x"
    assert hide_names(text, users=["bob"], hosts=["db1"]) == public


def test_only_speed_variables_keep_their_values():
    assert recordable_variable("MALLOC_ARENA_MAX", "1") == "MALLOC_ARENA_MAX=1"
    assert recordable_variable("DATABASE", "x") == "DATABASE"
    assert recordable_variable("MKL_LICENSE_KEY", "x") == "MKL_LICENSE_KEY"


@given(st.lists(st.integers(0, 9999), min_size=2, max_size=5))
def test_a_pinned_version_is_never_an_address(numbers):
    text = "package==" + ".".join(map(str, numbers))
    assert scrub(text) == text


@pytest.mark.parametrize(
    "name",
    ["DB_PASS", "MYSQL_PWD", "SSHPASS", "PGPASSWORD", "SECRET_KEY_BASE", "GH_PAT", "API_TOKEN_2"],
)
def test_the_value_of_a_secret_variable_is_hidden(monkeypatch, name):
    monkeypatch.setenv(name, "hunter2")
    assert scrub("got hunter2, and OTHER_PASS=letmein") == "got [secret], and OTHER_PASS=[secret]"


@pytest.mark.parametrize("name", ["PWD", "OLDPWD", "PASS_MODE", "TOKEN_MODEL", "PASSWORD_FILE"])
def test_the_value_of_another_variable_is_kept(monkeypatch, name):
    monkeypatch.setenv(name, "inference")
    assert scrub("inference forward_pass=12ms") == "inference forward_pass=12ms"
