"""The scripts with the real commands, at tiny sizes, in folders with spaces."""

import json
import re
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.corpus.readers import read_articles
from tests.fairseq_layer.commands import EXAMPLES, TINY, examples, headgen
from tests.prepare import running
from tests.scripts import shell, warm
from tests.scripts.shell import SCRIPTS, calls, stand_in

PREPARE_FLAGS = " ".join(map(str, running.TINY))
SEARCH = "--beam 2 --max-len-b 8 --num-workers 0"
ARCH = "dual_att_concat_small"


def assert_scored(hypotheses, scores, references, *flags):
    expected = json.loads(headgen("score", hypotheses, references, "--json", *flags).text)
    assert json.loads(scores.read_text()) == expected
    assert expected["empty_hypotheses"] == 0
    return f"{expected['rouge1']['f1']:.2f}"


def rows(table):
    """Each row's name and ROUGE-1 F1."""
    return re.findall(r"^\| (\w+) +\| +[\d.]+ \| +[\d.]+ \| +([\d.]+) \|", table, re.MULTILINE)


@pytest.fixture(scope="module")
def script():
    """Runs a script in an environment whose commands start warm. test_installed_copy.py starts them cold."""
    with TemporaryDirectory() as venv:  # A socket's path must be short.
        address, commands = f"{venv}/socket", Path(venv, "bin")
        commands.mkdir()
        bodies = dict.fromkeys(["python", "python3"], shell.real_python())
        for name in "headgen", "fairseq-train", "fairseq-generate":
            bodies[name] = f'exec {shlex.join([sys.executable, "-SP", warm.__file__, address, name])} "$@"'
        for name, body in bodies.items():
            (commands / name).write_text(f"#!/bin/sh\n{body}\n")
            (commands / name).chmod(0o755)
        with Popen([sys.executable, "-m", warm.__name__, address], cwd=shell.ROOT, stdout=PIPE) as server:
            try:
                assert server.stdout.readline() == b"ready\n"
                yield partial(shell.script, HEADGEN_VENV=venv)
            finally:
                server.kill()


@pytest.fixture(scope="module")
def pipeline_run(script, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(EXAMPLES, home / "my corpus")
    shutil.copytree(SCRIPTS, home / "my clone" / "scripts")
    arguments = "my corpus", "my wörk", *TINY, "--max-epoch", 1, "--valid-beam", 1
    settings = {"PREPARE_FLAGS": PREPARE_FLAGS, "GENERATE_FLAGS": SEARCH}
    return home, script("pipeline.sh", *arguments, cwd=home, folder=home / "my clone" / "scripts", **settings)


def test_the_pipeline_ends_in_scored_headlines_and_keeps_two_checkpoints(pipeline_run):
    home, done = pipeline_run
    folder = home / "my wörk" / ARCH
    assert len((folder / "test.hyp").read_text().splitlines()) == len(examples("test"))
    f1 = assert_scored(folder / "test.hyp", folder / "score.json", EXAMPLES / "test.jsonl")
    assert rows(done.stdout) == [(ARCH, f1)]
    assert {path.name for path in folder.glob("checkpoints/*.pt")} == {"checkpoint_best.pt", "checkpoint_last.pt"}


def test_fine_tuning_ends_in_a_new_bundle_and_scores_both(script, pipeline_run):
    home, _ = pipeline_run
    old, work = home / "my bundle", home / "my tuning"
    checkpoint = home / "my wörk" / ARCH / "checkpoints" / "checkpoint_best.pt"
    headgen("export", checkpoint, "--data", home / "my wörk" / "data", "--out", old)
    arguments = "my bundle", "my corpus", "my tuning", "--max-epoch", 1, "--lr", 0.05, "--valid-beam", 1
    done = script("finetune.sh", *arguments, cwd=home, WRITE_FLAGS="--max-chars 30")

    before, after = Bundle(old), Bundle(work / "bundle")
    assert (after.config, after.pipeline.fingerprint) == (before.config, before.pipeline.fingerprint)
    assert (work / "before.hyp").read_text() != (work / "after.hyp").read_text()
    for (name, f1), model in zip(rows(done.stdout), [old, work / "bundle"], strict=True):
        written = Headliner.load(model).write_many([record["article"] for record in examples("test")], max_chars=30)
        assert (work / f"{name}.hyp").read_text().splitlines() == [result.headline for result in written]
        assert assert_scored(work / f"{name}.hyp", work / f"{name}.json", EXAMPLES / "test.jsonl") == f1


def test_the_demo_shows_headlines_and_scores_before_and_after_fine_tuning(script, tmp_path):
    clone = tmp_path / "my clone"
    shutil.copytree(SCRIPTS, clone / "scripts")
    shutil.copytree(EXAMPLES, clone / "examples")
    stand_in(clone / "scripts" / "install.sh")
    shown = script("demo.sh", cwd=tmp_path, folder=clone / "scripts").stdout

    assert calls(tmp_path, "install.sh")
    assert f"headgen: {Headliner.load().write(examples('valid')[0]['article'], max_chars=60).headline}\n" in shown
    [work] = clone.glob("work/demo.*")
    assert re.findall(r"fine-tuned: (.+)", shown) == (work / "test.hyp").read_text().splitlines()
    assert assert_scored(work / "test.hyp", work / "score.json", EXAMPLES / "test.jsonl") in shown


def test_a_student_learns_from_the_teacher_s_labels_and_the_archive_s_own(script, tmp_path):
    titled, untitled = examples("train")[:20], {"id": "untitled", "article": examples("train")[20]["article"]}
    (tmp_path / "my archive").mkdir()
    (tmp_path / "my archive" / "train.jsonl").write_text("\n".join(map(json.dumps, [*titled, untitled])))
    shutil.copy(EXAMPLES / "valid.jsonl", tmp_path / "my archive")
    arguments = "fast", "my archive", "my work", *TINY, "--max-epoch", 1, "--valid-beam", 1
    script("distill.sh", *arguments, cwd=tmp_path, PREPARE_FLAGS=PREPARE_FLAGS)

    work = tmp_path / "my work"
    learned = {article.id: article.headlines[0] for article in read_articles([work / "data" / "train.records.jsonl"])}
    assert learned["untitled"] == Headliner.load().write(untitled["article"]).headline
    assert all(learned[record["id"]] == record["headline"] for record in titled)
    assert sum("#" in name for name in learned) > len(titled)
    assert Headliner.load(work / "bundle").write(untitled["article"]).headline

    again = script("distill.sh", *arguments, cwd=tmp_path, PREPARE_FLAGS=PREPARE_FLAGS).stderr
    assert "+ headgen write" not in again and "already trained" in again


def test_the_thesis_run_ends_in_both_tables(script, tmp_path):
    """One system stands for the six, since each costs three starts of fairseq. test_steps.py covers the loop."""
    shutil.copytree(running.FIXTURES / "gigaword_plain", tmp_path / "giga word")
    duc = shutil.copytree(running.FIXTURES / "duc2004", tmp_path / "duc 2004")
    arguments = "giga word", "duc 2004", "my work", *TINY, "--max-epoch", 1
    settings = {"PREPARE_FLAGS": PREPARE_FLAGS, "GENERATE_FLAGS": "--min-len 6 --max-len-b 8 --num-workers 0"}
    done = script("reproduce_thesis.sh", *arguments, cwd=tmp_path, SYSTEMS="dual_att_concat", **settings)

    work = tmp_path / "my work"
    folder = work / "dual_att_concat"
    figures = [
        assert_scored(folder / "duc2004.hyp", folder / "duc2004.json", duc, "--preset", "duc2004"),
        assert_scored(folder / "test.hyp", folder / "score.json", work / "data" / "test.records.jsonl"),
    ]
    assert rows(done.stdout) == [("dual_att_concat", f1) for f1 in figures]
    assert re.findall(r"Table [\d.]+", done.stdout) == ["Table 6.2", "Table 6.5"]
    assert (work / "tables.md").read_text() == done.stdout
    assert [path.parent.name for path in work.glob("*/score.json")] == ["dual_att_concat"]
