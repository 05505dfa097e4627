"""install.sh in a copy of the repository, with a stand-in for Python."""

import shutil
from functools import partial

import pytest

from tests.scripts.shell import ROOT, SCRIPTS, calls, script, stand_in

PYTHON = """
case $2 in
venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" && cp "$0" "$3/bin/pip" ;;
pip) [[ $* != *"${PIP_FAILS_ON:-nothing}"* ]] && cp "$0" "${0%/*}/headgen" ;;
esac
"""
DEFAULT = [["torch==2.13.0"], ["--editable", ".[dev]"]]


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(SCRIPTS, tmp_path / "my clone" / "scripts")
    for name in "pyproject.toml", "setup.py":
        shutil.copy(ROOT / name, tmp_path / "my clone")
    return tmp_path / "my clone"


@pytest.fixture
def install(clone, tmp_path):
    stand_in(tmp_path / "python3", PYTHON)
    variables = {"HEADGEN_VENV": "", "PYTHON": tmp_path / "python3", "CALLS": tmp_path / "calls"}
    return partial(script, "install.sh", cwd=tmp_path, folder=clone / "scripts", **variables)


def installed(folder):
    return calls(folder, "python", "-m", "pip", "install")


def test_torch_comes_first_and_nothing_runs_again_until_the_requirements_change(install, clone, tmp_path):
    install()
    install()
    assert installed(tmp_path) == DEFAULT
    with (clone / "pyproject.toml").open("a") as file:
        file.write("# changed\n")
    install()
    assert installed(tmp_path) == DEFAULT * 2
    assert calls(tmp_path, "python3", "-m", "venv") == [[str(clone / ".venv")]]


def test_a_light_install_has_no_torch_and_a_full_one_may_follow_it(install, clone, tmp_path):
    for arguments in ["--light"], ["--light"], [], ["--light"]:
        install(*arguments)
    light = [["--requirement", str(clone / ".venv" / "headgen-light.txt")], ["--no-deps", "--editable", "."]]
    assert installed(tmp_path) == light + DEFAULT


def test_a_chosen_torch_is_remembered(install, tmp_path):
    install()
    install(TORCH="torch==2.9.1 --no-index")
    install()
    assert installed(tmp_path)[2:] == [["torch==2.9.1", "--no-index"], DEFAULT[1]]


@pytest.mark.parametrize(("failing", "torch"), [("editable", ""), ("torch==0", "torch==0")])
def test_a_failed_install_is_done_again(install, tmp_path, failing, torch):
    install(PIP_FAILS_ON=failing, TORCH=torch, status=1)
    (tmp_path / "calls").unlink()
    install()
    assert installed(tmp_path) == DEFAULT


def test_another_python_is_refused_with_the_supported_versions(install, clone, tmp_path):
    stand_in(tmp_path / "python3", "exit 1")
    assert "Python 3.11 or 3.12" in install(status=2).stderr
    assert not (clone / ".venv").exists()


def test_a_moved_environment_is_refused(install, clone, tmp_path):
    install()
    moved = clone.rename(tmp_path / "moved")
    assert "delete it and run this again" in install(folder=moved / "scripts", status=2).stderr
