"""Pinned environments, built by the real pip from made-up wheels."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pts_py.harness.catalog.profiles import load_profile
from pts_py.harness.catalog.requirements import package_of, pinned_lines, without_packages
from pts_py.harness.errors import Failure
from pts_py.harness.install.environments import PinnedEnvironment
from pts_py.harness.install.installer import Installer, PythonSetup
from pts_py.harness.install.manage import installed_profiles
from pts_py.reporting.errors import InputError


def printed_by(installation, code):
    command = [installation.program[0], "-c", code]
    return subprocess.check_output(
        command, env=installation.environment, cwd=installation.folder, text=True
    ).strip()


def test_an_environment_holds_its_pins_and_nothing_of_the_harness(
    publish, python_profile, case_of, tmp_path, monkeypatch
):
    publish("engine", "1.0", "SCORE = 1", requires=["helper"])
    publish("engine", "2.0", "SCORE = 2")
    publish("helper", "3.0")
    (tmp_path / "engine.py").write_text("SCORE = 'from the PYTHONPATH'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    case = case_of(python_profile(Prepare="TRUE"))
    installation = Installer()(case)
    assert installation.packages.items() >= {"engine": "1.0", "helper": "3.0"}.items()
    code = """if True:
        import engine, helper, os, pts_py.profiles.common.timing
        from importlib.util import find_spec
        print(engine.SCORE, find_spec("pts_py.harness"), os.path.exists(helper.__cached__))
    """
    assert printed_by(installation, code) == "1 None True"
    assert installation.environment["ORT_DISABLE_TELEMETRY"] == "1"
    assert installation.environment["HOME"] == os.environ["HOME"]
    shutil.rmtree(tmp_path / "index")
    assert Installer(may_install=False)(case).seconds == installation.seconds


def test_only_a_real_import_counts_and_a_retry_needs_no_clean_up(publish, python_profile, case_of):
    publish("engine", "1.0", "raise ImportError('libmissing.so: cannot open')")
    case = case_of(python_profile(PythonImports=""))
    with pytest.raises(Failure, match=r"importing.*libmissing\.so.*The log is"):
        Installer()(case)
    assert installed_profiles() == []
    publish("engine", "1.0", "SCORE = 1")
    assert Installer()(case).packages["engine"] == "1.0"


def test_a_variants_python_path_does_not_hide_the_shared_code(python_profile, case_of, tmp_path):
    (tmp_path / "own.py").write_text("")
    installation = Installer()(case_of(python_profile("", PythonImports="")))
    environment = installation.environment_with({"PYTHONPATH": str(tmp_path)})
    code = "import own, pts_py.profiles.common.timing; print('both')"
    assert printed_by(installation._replace(environment=environment), code) == "both"


def test_a_python_without_wheels_gives_way_to_one_on_the_path(case_of, tmp_path, monkeypatch):
    case = case_of("numpy")
    monkeypatch.setattr("sysconfig.get_python_version", lambda: "3.15")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Failure, match=r"need Python 3\.11 to 3\.14, and this is 3\.15"):
        PinnedEnvironment.of(case, PythonSetup())
    (tmp_path / "python3.13").symlink_to(sys.executable)
    assert PinnedEnvironment.of(case, PythonSetup()).base_python == tmp_path / "python3.13"


def test_a_failure_quotes_no_temporary_folder(python_profile, case_of, tmp_path):
    wheel = tmp_path / "engine-1-py3-none-any.whl"
    wheel.write_text("no zip")
    with pytest.raises(Failure, match=rf"It said: .* at {wheel.name} is invalid"):
        Installer()(case_of(python_profile()), PythonSetup(pip=(str(wheel),)))


def test_an_edit_below_a_local_profiles_folder_installs_it_again(make_profile, case_of):
    folder = make_profile("copier", "true")
    (folder / "install.sh").write_text(f"cp {folder}/src/main copier")
    (folder / "src").mkdir()
    for text in ("first", "second"):
        (folder / "src/main").write_text(text)
        assert (Installer()(case_of(folder)).folder / "copier").read_text() == text


def test_a_missing_release_is_named(python_profile, case_of):
    with pytest.raises(
        Failure, match=r"pip exited.*No matching distribution found for engine==1\.0"
    ):
        Installer()(case_of(python_profile()))


def test_a_variant_replaces_a_pin_in_an_environment_of_its_own(publish, python_profile, case_of):
    publish("engine", "1.0", "SCORE = 1")
    publish("engine", "2.0", "SCORE = 2")
    nightly = publish("engine", "3.0.dev1", "SCORE = 3", index="elsewhere")
    case, installer = case_of(python_profile()), Installer()
    installations = [
        installer(case, PythonSetup(pip=(text,))) for text in ("Engine==2.0", str(nightly))
    ]
    scores = [printed_by(each, "import engine; print(engine.SCORE)") for each in installations]
    assert scores == ["2", "3"]
    assert installations[0].folder == installations[1].folder


def test_a_users_python_is_checked_and_left_alone(python_profile, case_of, make_profile):
    setup = PythonSetup(python=Path(sys.executable))
    folder = python_profile("lxml==0.1\n")
    with pytest.raises(Failure, match="No module named 'engine'"):
        Installer()(case_of(folder), setup)
    definition = folder / "test-definition.xml"
    definition.write_text(definition.read_text().replace(">engine<", ">lxml<"))
    installation = Installer()(case_of(folder), setup)
    assert installation.program[0] == sys.executable
    assert sorted(installation.packages) == ["lxml", "python"]
    plain = Installer()(case_of(make_profile("plain", "")), setup)
    command = "python3 -c 'import sys; print(sys.prefix)'"
    assert subprocess.check_output(command, shell=True, env=plain.environment, text=True) == (
        f"{sys.prefix}\n"
    )


@pytest.fixture
def cuda_build(publish):
    publish("engine", "1.0", "SCORE = 'CUDA'", requires=["nvidia-cublas; python_version >= '3'"])
    publish("nvidia-cublas", "1.0")


def test_the_cpu_index_replaces_a_cuda_build(
    cuda_build, publish, python_profile, case_of, tmp_path
):
    publish("engine", "1.0+cpu", index="cpu")
    installation = Installer()(case_of(python_profile(CpuIndex=(tmp_path / "cpu").as_uri())))
    assert installation.packages["engine"] == "1.0+cpu"
    assert "nvidia-cublas" not in installation.packages


def test_cuda_is_refused_if_there_is_no_cpu_build(cuda_build, python_profile, case_of, tmp_path):
    case = case_of(python_profile(CpuIndex=(tmp_path / "cpu").as_uri()))
    with pytest.raises(Failure, match=r"CUDA \(nvidia-cublas\).*PTS_PY_CPU_INDEX"):
        Installer()(case)
    assert not list(tmp_path.rglob("nvidia_cublas.py"))


def test_a_cpu_build_at_hand_needs_no_other_index(publish, python_profile, case_of, file_server):
    publish("engine", "1.0", requires=["nvidia-cublas; extra == 'gpu'"])
    cpu_index, requests = file_server(status=404)
    assert Installer()(case_of(python_profile(CpuIndex=cpu_index))).packages["engine"] == "1.0"
    assert requests == []


def test_requirements_as_people_write_them(python_profile):
    folder = python_profile(
        "\ufeff# pins\r\nOnnx_Runtime==1 \\\r\n --hash=x  # why\r\n-r more.txt\r\n"
    )
    (folder / "more.txt").write_text("./local.whl\nnumpy ; os_name == 'posix'\n")
    lines = pinned_lines(load_profile(folder), "requirements.txt")
    assert [package_of(line) for line in lines] == ["onnx-runtime", "", "numpy"]
    assert without_packages(lines, {"onnx-runtime-gpu"}) == lines[1:]
    for text, encoding, cause in [("-r more.txt", "utf-8", "itself"), ("a", "utf-16", "not UTF-8")]:
        (folder / "more.txt").write_text(text, encoding)
        with pytest.raises(InputError, match=cause):
            pinned_lines(load_profile(folder), "requirements.txt")
