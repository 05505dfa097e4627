"""Architectures from other packages, through the commands. One is the example of docs/extending.md, as printed.

fairseq learns its architectures once a process, so this file is also the program of a user who has the packages.
"""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from headgen_plugin.lab.nn.architectures import ENTRY_POINTS
from tests.bundle.stored import headgen
from tests.fairseq_layer import commands
from tests.fairseq_layer.commands import EXAMPLES, generate, run_module_here, train, weights
from tests.fairseq_layer.test_architectures import FLAGS, HEADLINES, LAST, PAIRS, SIZES, prepare_pairs
from tests.nn.outside import install
from tests.scripts.here import run_module

pytestmark = pytest.mark.slow

PROJECTED = "dual_att_projected_small"
PACKAGES = {PROJECTED: "headgen-projected", "bilinear": "my-bilinear"}


def writing(arch):
    return "write", "data.test.jsonl", "--model", f"{arch}.bundle", "--beam", 1, "--no-grounding", "--no-well-formed"


def use_the_packages():
    data = prepare_pairs(Path("data").absolute())
    for arch, flags in (PROJECTED, ()), ("bilinear", ("--sharpness", 0.5)):
        train(data, arch, arch, *FLAGS, *SIZES, *flags)
        headgen("export", Path(arch, LAST), "--data", data, "--out", f"{arch}.bundle")
    Path("bilinear.txt").write_text(headgen(*writing("bilinear")).out)
    with (
        patch("headgen_plugin.lab.workflows.commands.run_module", run_module),
        patch("headgen_plugin.lab.prepare.binarize.subprocess", SimpleNamespace(run=run_module_here)),
    ):
        Path("corpus").mkdir()
        for split in "train", "valid", "test":
            Path("corpus", f"{split}.jsonl").write_bytes(Path("data.train.jsonl").read_bytes())
        steps = "--study", "", "--prepare-flags", "--vector-dim 8", "--generate-flags", "--max-len-b 8 --num-workers 0"
        commands.headgen(
            "compare", "corpus", "work", PROJECTED, "lead", *SIZES, "--max-epoch", 1, "--valid-beam", 1, *steps
        )
    Path("models.json").write_text(headgen("models", "--json").out)


def run_with_packages(home, *arguments):
    path = os.pathsep.join(map(str, [home / "site", EXAMPLES.parent]))
    command, environment = [sys.executable, "-m", *map(str, arguments)], os.environ | {"PYTHONPATH": path}
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home, page = tmp_path_factory.mktemp("outside"), (EXAMPLES.parent / "docs" / "extending.md").read_text("utf-8")
    (site := home / "site").mkdir()
    name, code = re.search(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL).groups()
    (site / name).write_text(code)
    project = tomllib.loads(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])["project"]
    install(site, project["name"], *project["entry-points"][ENTRY_POINTS].values())
    install(site, "my-bilinear", "tests.nn.outside:register")
    run_with_packages(home, __name__)
    return home


def test_they_train_with_their_own_weights_and_flags(home):
    assert weights(home / PROJECTED / LAST)["encoder.project.weight"].shape == (64, 8)
    assert json.loads((home / "bilinear.bundle" / "bundle.json").read_text())["config"]["sharpness"] == 0.5


def test_a_bundle_writes_what_it_learned(home):
    """One in a new process, where nothing but reading the bundle has headgen look for the packages."""
    assert run_with_packages(home, "headgen_plugin", *writing(PROJECTED)).splitlines() == HEADLINES
    assert (home / "bilinear.txt").read_text().splitlines() == HEADLINES


def test_they_are_compared_and_listed(home):
    assert len((home / "work" / PROJECTED / "test.hyp").read_text().splitlines()) == len(PAIRS)
    assert PROJECTED in (home / "work" / "report.html").read_text("utf-8")
    listed = {row["name"]: row for row in json.loads((home / "models.json").read_text())}
    assert {arch: listed[arch]["paper"] for arch in PACKAGES} == PACKAGES


def test_without_the_package_each_command_says_what_to_install(home, tmp_path):
    checkpoint, data = home / PROJECTED / LAST, home / "data"
    for message in (
        headgen("write", home / "data.test.jsonl", "--model", home / f"{PROJECTED}.bundle", status=2).err,
        headgen("export", checkpoint, "--data", data, "--out", tmp_path / "bundle", status=2).err,
        generate(data, checkpoint, status=2).errors,
    ):
        assert "from the package 'headgen-projected'; install it" in message


if __name__ == "__main__":
    use_the_packages()
