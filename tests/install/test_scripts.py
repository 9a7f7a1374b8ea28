"""Plain PTS profiles: their scripts, status files, environment and system packages."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from pts_py.harness.errors import Failure
from pts_py.harness.install import system_packages
from pts_py.harness.install.installer import Installer, Unsupported
from pts_py.harness.install.manage import installed_profiles
from pts_py.harness.install.scripts import run_script, take_status
from pts_py.harness.process.supervisor import Supervisor
from pts_py.reporting.errors import InputError


@pytest.fixture
def installing(make_profile):
    """A profile whose `install.sh` ends with the given lines."""

    def write(lines, name="demo", **scripts):
        folder = make_profile(name, "echo Score: 5", **scripts)
        with (folder / "install.sh").open("a") as script:
            script.write(lines)
        return folder

    return write


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("echo 'x.c: error: no'; echo bye; echo 2 > ~/install-exit-status", "status 2.*x.c: error"),
        ("exit 2", "install.sh exited with status 2"),
        ("absent-build-tool; rm demo", "no file named demo.*absent-build-tool: command not found"),
        ("kill -SEGV $$", "SIGSEGV"),
    ],
)
def test_a_failed_install_names_cause_and_log_and_does_not_count(installing, case_of, lines, cause):
    case = case_of(installing(lines))
    with pytest.raises(Failure, match=cause) as failure:
        Installer()(case)
    assert Path(str(failure.value).rpartition("The log is ")[2]).is_file()
    assert installed_profiles() == []
    with pytest.raises(InputError, match="is not installed"):
        Installer(may_install=False)(case)


def test_a_failure_is_not_repeated_for_each_case(installing, case_of, tmp_path):
    case, installer = case_of(installing(f"echo try >> {tmp_path}/tries; exit 1")), Installer()
    for _ in range(2):
        with pytest.raises(Failure):
            installer(case)
    assert (tmp_path / "tries").read_text() == "try\n"


def test_an_install_is_repeated_only_when_its_inputs_change(
    installing, case_of, tmp_path, monkeypatch
):
    folder = installing(f"echo x >> {tmp_path}/builds\n")

    def builds():
        installation = Installer()(case_of(folder))
        (installation.folder / "litter").touch()
        assert installation.seconds > 0
        return (tmp_path / "builds").read_text().count("x")

    assert (builds(), builds()) == (1, 1)
    monkeypatch.setenv("CFLAGS", "-O1")
    assert builds() == 2
    (folder / "payload.c").write_text("int main;")
    assert builds() == 3
    with (folder / "install.sh").open("a") as script:
        script.write("test ! -e litter\n")
    assert builds() == 4


def test_the_environment_of_scripts(installing, case_of, monkeypatch):
    monkeypatch.setenv("LC_NUMERIC", "de_DE.UTF-8")
    monkeypatch.setenv("NUM_CPU_JOBS", "77")
    installation = Installer()(case_of(installing('[[ $1 == $HOME ]] && env > "$PWD/seen"')))
    lines = (installation.folder / "seen").read_text().splitlines()
    seen = dict(line.partition("=")[::2] for line in lines)
    assert seen["HOME"] == installation.environment["HOME"] == f"{installation.folder}/"
    assert seen["DEBUG_REAL_HOME"] == f"{Path.home()}/"
    assert 1 <= int(seen["NUM_CPU_PHYSICAL_CORES"]) <= int(seen["NUM_CPU_CORES"]) <= os.cpu_count()
    assert (seen["NUM_CPU_JOBS"], seen["LC_NUMERIC"]) == ("77", "")
    assert os.access(installation.folder / "demo", os.X_OK)


def test_messages_and_the_footnote(installing, add_fields, case_of, capsys):
    lines = 'echo "Tool 1.2 in $DEBUG_REAL_HOME" > $INSTALL_FOOTNOTE; echo Enjoy > install-message'
    installation = Installer()(case_of(installing(lines)))
    assert installation.entry_data == {"install-footnote": "Tool 1.2 in ~/"}
    assert "Enjoy" in capsys.readouterr().err


def test_compiler_options_become_a_footnote(installing, case_of, require_program):
    require_program("gcc")
    lines = """
        echo 'int main(void) { return 0; }' | tee conftest.c > a.c
        gcc -O1 -Wall -fno-common -I$HOME -DSECRET=1 -c a.c
        gcc -O2 a.o -o a -lm
        gcc -O0 -c conftest.c; gcc --version
        command -v gcc > remembered
    """
    installation = Installer()(case_of(installing(lines)))
    assert installation.entry_data["compiler-options"] == {
        "compiler-type": "CC",
        "compiler": "gcc",
        "compiler-options": "-fno-common -O2 -lm",
    }
    remembered = Path((installation.folder / "remembered").read_text().strip())
    assert remembered.samefile(shutil.which("gcc"))


def test_extends_installs_the_parent_and_runs_both_scripts(
    installing, add_fields, case_of, tmp_path
):
    installing("echo 'echo 7' > tool; chmod +x tool", "base-data", pre="echo parent >> order")
    lines = '[ "$TEST_EXTENDS" = "$TEST_BASE_DATA" ] && tool > order'
    child = installing(lines, pre='echo child "[$1]" "[$2]" >> order; false')
    case = case_of(add_fields(child, Extends="local/base-data"))
    installation = Installer()(case)
    with Supervisor() as supervisor:
        run_script(supervisor, installation, case.profile, "pre", "'a b' c", tmp_path / "log", 60)
    assert (installation.folder / "order").read_text() == "7\nchild [a b] [c]\nparent\n"


def test_a_server_lives_from_pre_to_post(installing, case_of, tmp_path):
    check = "kill -0 $(cat server) || echo 1 > post-test-exit-status"
    case = case_of(installing("", pre="sleep 60 & echo $! > server", interim="true", post=check))
    installation = Installer()(case)
    with Supervisor() as supervisor:
        for step in ("pre", "interim", "post"):
            run_script(supervisor, installation, case.profile, step, "", tmp_path / "log", 60)
        server = (installation.folder / "server").read_text().strip()
        assert subprocess.run(["sh", "-c", f"kill -0 {server}"], capture_output=True).returncode


@pytest.mark.parametrize(
    ("script", "timeout", "cause"),
    [
        ("echo No disk; echo 3 > ~/pre-test-exit-status", 60, "wrote status 3.*No disk"),
        ("sleep 60", 0.05, "pre.sh timed out"),
    ],
)
def test_a_script_fails_by_status_file_or_time(
    installing, case_of, tmp_path, script, timeout, cause
):
    case = case_of(installing("", pre=script))
    with Supervisor() as supervisor, pytest.raises(Failure, match=cause):
        run_script(
            supervisor, Installer()(case), case.profile, "pre", "", tmp_path / "log", timeout
        )


@pytest.mark.parametrize(
    ("text", "status"),
    [("0\n", 0), ("", 0), ("\ufeff0\r\n", 0), ("139\n", 139), ("0\n2\n", 2), ("broken", 1)],
)
def test_a_status_file_is_read_once(tmp_path, text, status):
    (tmp_path / "status").write_text(text, "utf-8")
    assert (take_status(tmp_path, "status"), take_status(tmp_path, "status")) == (status, 0)


def test_a_support_check_can_object(installing, case_of):
    check = {"support-check": 'echo "Needs a tape drive." > $TEST_CUSTOM_ERROR'}
    with pytest.raises(Unsupported, match="Needs a tape drive"):
        Installer()(case_of(installing("", **check)))
    assert installed_profiles() == []


def test_missing_packages_stop_the_install_first(installing, add_fields, case_of, monkeypatch):
    folder = add_fields(installing(""), SystemDependencies="sh, absent-tool, absent/header.h")
    with pytest.raises(Failure, match=r"missing: absent-tool, absent/header\.h\. "):
        Installer()(case_of(folder))
    monkeypatch.setenv("SKIP_EXTERNAL_DEPENDENCIES", "absent-tool,absent/header.h")
    Installer()(case_of(folder))


def test_a_missing_library_is_named_and_tried_without(installing, add_fields, case_of, capsys):
    Installer()(case_of(add_fields(installing(""), SystemDependencies="absent-engine.so")))
    assert "missing: absent-engine.so" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("manager", "command"),
    [
        ("apt-get", "apt-get install gfortran absent-tool"),
        ("dnf", "dnf install gcc-gfortran '*bin/absent-tool'"),
        ("other", "whatever provides: gfortran absent-tool"),
    ],
)
def test_the_command_suits_the_system(
    installing, add_fields, case_of, tmp_path, monkeypatch, manager, command
):
    needs = {"ExternalDependencies": "fortran-compiler", "SystemDependencies": "absent-tool"}
    profile = case_of(add_fields(installing(""), **needs)).profile
    (tmp_path / manager).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    [line] = system_packages.install_commands(system_packages.missing_packages(profile))
    assert line.endswith(command)


def test_too_little_disk_space_is_said_before_the_build(installing, add_fields, case_of):
    with pytest.raises(Failure, match="needs 1000000000000 MB of disk space"):
        Installer()(case_of(add_fields(installing(""), EnvironmentSize=10**12)))
