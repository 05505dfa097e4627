"""headgen installed away from the checkout. Only its dependencies come from the environment that runs the tests."""

import os
import re
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from headgen_plugin import Headliner
from headgen_plugin.lab.workflows.steps import corpus_flags
from tests.fairseq_layer.commands import EXAMPLES, TINY, examples, headgen, run_module_here
from tests.prepare import running
from tests.scripts.shell import ROOT

pytestmark = pytest.mark.slow

TELL_ORIGIN = '\nprint("imported from", __file__, file=__import__("sys").stderr)\n'
ARCH = "dual_att_concat_small"
ONE_UPDATE = ("--max-update", 1, "--best-checkpoint-metric", "loss")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done


def package_files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def copy_source(source):
    """The project, but with a package that says where it was imported from."""
    shutil.copytree(ROOT / "headgen_plugin", source / "headgen_plugin", ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "setup.py", "README.md", ".gitignore":
        shutil.copy(ROOT / name, source)
    with (source / "headgen_plugin" / "__init__.py").open("a") as file:
        file.write(TELL_ORIGIN)
    return source


def wheel(source):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", source / "dist", ".", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    author = "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for arguments in ["init"], ["add", "."], [*author, "commit", "--no-verify", "--message", "Test"]:
        run("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


def install(tmp_path, requirement):
    """A function that runs one of the new environment's commands."""
    venv.create(tmp_path / "venv", symlinks=True)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    # A folder that is added this way has its own .pth files ignored, and with them the editable checkout.
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    python = tmp_path / "venv" / "bin" / "python"
    source = copy_source(tmp_path / "source")
    expected = package_files(source / "headgen_plugin")
    flags = *OFFLINE, "--ignore-installed", "--no-compile"
    run(python, "-m", "pip", "install", *flags, requirement(source), cwd=tmp_path)
    shutil.rmtree(source)

    def installed(name, *arguments):
        done = run(python.with_name(name), *arguments, cwd=tmp_path)
        assert set(re.findall("imported from (.*)", done.stderr)) == {str(packages / "headgen_plugin" / "__init__.py")}
        return done.stdout

    plugin = Path(installed("headgen", "plugin-dir").strip())
    assert plugin == packages / "headgen_plugin"
    assert package_files(plugin) == expected
    return installed


def assert_writes_and_checks(installed):
    story = EXAMPLES / "story.txt"
    headline = installed("headgen", "write", story, "--model", "fast").strip()
    assert headline == Headliner.load("fast").write(story.read_text(encoding="utf-8")).headline
    assert ": supported: " in installed("headgen", "check", story, "--headline", headline, "--checker", "words")


def test_an_installed_wheel_writes_checks_and_compares(tmp_path):
    """The comparison runs prepare and the report, and starts each of fairseq's three commands as a process."""
    installed = install(tmp_path, wheel)
    assert_writes_and_checks(installed)
    search = "--generate-flags", "--beam 1 --max-len-b 8 --num-workers 0", "--study", ""
    prepare = "--prepare-flags", " ".join(map(str, running.TINY))
    printed = installed("headgen", "compare", EXAMPLES, "compared", ARCH, *TINY, *ONE_UPDATE, *prepare, *search)
    assert ARCH in printed and ARCH in (tmp_path / "compared" / "report.html").read_text()
    headlines = (tmp_path / "compared" / ARCH / "test.hyp").read_text().splitlines()
    assert len(headlines) == len(examples("test")) and all(headlines)


def test_an_installed_git_url_writes_checks_and_fine_tunes(tmp_path):
    installed = install(tmp_path, git_url)
    assert_writes_and_checks(installed)
    # The data is prepared here, which saves a second start of fairseq-preprocess.
    with patch("headgen_plugin.lab.prepare.binarize.subprocess", SimpleNamespace(run=run_module_here)):
        headgen("prepare", *corpus_flags(EXAMPLES), "--like", "fast", "--out", tmp_path / "tuned" / "data")
    installed("headgen", "finetune", "fast", EXAMPLES, "tuned", *ONE_UPDATE)
    articles = [record["article"] for record in examples("test")]
    for name, model in ("before", "fast"), ("after", tmp_path / "tuned" / "bundle"):
        written = [result.headline for result in Headliner.load(model).write_many(articles)]
        assert (tmp_path / "tuned" / f"{name}.hyp").read_text().splitlines() == written
