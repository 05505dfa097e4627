"""The workflows with the real commands, at tiny sizes, in folders with spaces."""

import json
import re
import shutil
from contextlib import chdir
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.lab.workflows.training import read_progress
from tests.fairseq_layer.commands import EXAMPLES, TINY, examples, headgen, run_module_here
from tests.prepare import running
from tests.scripts import here
from tests.scripts.answering import run_script
from tests.scripts.shell import SCRIPTS, calls, stand_in

PREPARE = "--prepare-flags", " ".join(map(str, running.TINY))
SEARCH = "--generate-flags", "--beam 2 --max-len-b 8 --num-workers 0"
ONE_EPOCH = *TINY, "--max-epoch", 1, "--valid-beam", 1
ARCH = "dual_att_concat_small"


def assert_scored(hypotheses, scores, references, *flags):
    expected = json.loads(headgen("score", hypotheses, references, "--json", *flags).text)
    assert json.loads(scores.read_text()) == expected
    assert expected["empty_hypotheses"] == 0
    return f"{expected['rouge1']['f1']:.2f}"


def rows(table):
    """Each row's name and ROUGE-1 F1."""
    return re.findall(r"^\| (\w+) +\| +[\d.]+ \| +[\d.]+ \| +([\d.]+) \|", table, re.MULTILINE)


@pytest.fixture(scope="module", autouse=True)
def fairseq_runs_here():
    """test_installed_copy.py starts its commands as processes."""
    with (
        patch("headgen_plugin.lab.workflows.commands.run_module", here.run_module),
        patch("headgen_plugin.lab.prepare.binarize.subprocess", SimpleNamespace(run=run_module_here)),
    ):
        yield


@pytest.fixture(scope="module")
def pipeline_run(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(EXAMPLES, home / "my corpus")
    with chdir(home):
        return home, headgen("pipeline", "my corpus", "my wörk", *ONE_EPOCH, *PREPARE, *SEARCH)


def test_the_pipeline_ends_in_scored_headlines_and_keeps_two_checkpoints(pipeline_run):
    home, done = pipeline_run
    folder = home / "my wörk" / ARCH
    assert len((folder / "test.hyp").read_text().splitlines()) == len(examples("test"))
    f1 = assert_scored(folder / "test.hyp", folder / "score.json", EXAMPLES / "test.jsonl")
    assert rows(done.text) == [(ARCH, f1)]
    assert {path.name for path in folder.glob("checkpoints/*.pt")} == {"checkpoint_best.pt", "checkpoint_last.pt"}
    assert read_progress(folder / "checkpoints" / "checkpoint_last.pt") == (1, 1, 2)


@pytest.mark.slow
def test_a_second_seed_is_another_model_and_the_report_has_both(pipeline_run, tmp_path):
    home, _ = pipeline_run
    work = shutil.copytree(home / "my wörk", tmp_path / "moved")
    arguments = home / "my corpus", work, ARCH, *ONE_EPOCH, *PREPARE, *SEARCH
    assert "with --seed 1, and this run has --seed 2" in headgen("pipeline", *arguments, "--seed", 2, status=2).errors
    assert headgen("compare", *arguments, "--seeds", 2, "--study", "").errors.count("+ fairseq-train") == 1

    folders = work / ARCH, work / ARCH / "seed-2"
    assert [read_progress(folder / "checkpoints" / "checkpoint_best.pt").seed for folder in folders] == [1, 2]
    scores = [json.loads((folder / "score.json").read_text())["rouge1"]["f1"] for folder in folders]
    estimate = json.loads((work / "report.json").read_text())["rouge"]["systems"][ARCH]["rouge1"]["f1"]
    assert estimate["seeds"] == pytest.approx(scores) and scores[0] != scores[1]


@pytest.mark.slow
def test_fine_tuning_ends_in_a_new_bundle_and_scores_both(pipeline_run):
    home, _ = pipeline_run
    old, work = home / "my bundle", home / "my tuning"
    checkpoint = home / "my wörk" / ARCH / "checkpoints" / "checkpoint_best.pt"
    headgen("export", checkpoint, "--data", home / "my wörk" / "data", "--out", old)
    flags = "--max-epoch", 1, "--lr", 0.05, "--valid-beam", 1, "--write-flags", "--max-chars 30"
    done = headgen("finetune", old, home / "my corpus", work, *flags)

    before, after = Bundle(old), Bundle(work / "bundle")
    assert (after.config, after.pipeline.fingerprint) == (before.config, before.pipeline.fingerprint)
    assert (work / "before.hyp").read_text() != (work / "after.hyp").read_text()
    for (name, f1), model in zip(rows(done.text), [old, work / "bundle"], strict=True):
        written = Headliner.load(model).write_many([record["article"] for record in examples("test")], max_chars=30)
        assert (work / f"{name}.hyp").read_text().splitlines() == [result.headline for result in written]
        assert assert_scored(work / f"{name}.hyp", work / f"{name}.json", EXAMPLES / "test.jsonl") == f1


@pytest.mark.slow
def test_the_demo_shows_headlines_and_scores_before_and_after_fine_tuning(tmp_path):
    clone = tmp_path / "my clone"
    shutil.copytree(SCRIPTS, clone / "scripts")
    shutil.copytree(EXAMPLES, clone / "examples")
    stand_in(clone / "scripts" / "install.sh")
    shown = run_script("demo.sh", "fast", cwd=tmp_path, folder=clone / "scripts").stdout

    assert calls(tmp_path, "install.sh")
    assert f"headgen: {Headliner.load().write(examples('valid')[0]['article'], max_chars=60).headline}\n" in shown
    [work] = clone.glob("work/demo.*")
    assert re.findall(r"fine-tuned: (.+)", shown) == (work / "after.hyp").read_text().splitlines()
    assert assert_scored(work / "test.hyp", work / "score.json", EXAMPLES / "test.jsonl") in shown


@pytest.mark.slow
def test_a_student_learns_from_the_teacher_s_labels_and_the_archive_s_own(tmp_path):
    titled, untitled = examples("train")[:20], {"id": "untitled", "article": examples("train")[20]["article"]}
    (tmp_path / "my archive").mkdir()
    (tmp_path / "my archive" / "train.jsonl").write_text("\n".join(map(json.dumps, [*titled, untitled])))
    shutil.copy(EXAMPLES / "valid.jsonl", tmp_path / "my archive")
    arguments = "distill", "fast", tmp_path / "my archive", tmp_path / "my work", *ONE_EPOCH, *PREPARE
    headgen(*arguments)

    work = tmp_path / "my work"
    learned = {article.id: article.headlines[0] for article in read_articles([work / "data" / "train.records.jsonl"])}
    assert learned["untitled"] == Headliner.load().write(untitled["article"]).headline
    assert all(learned[record["id"]] == record["headline"] for record in titled)
    assert sum("#" in name for name in learned) > len(titled)
    assert Headliner.load(work / "bundle").write(untitled["article"]).headline

    again = headgen(*arguments).errors
    assert "+ headgen write" not in again and "already trained" in again


def test_the_thesis_run_ends_in_both_tables(tmp_path):
    """One system stands for the six. test_steps.py covers the loop."""
    gigaword = shutil.copytree(running.FIXTURES / "gigaword_plain", tmp_path / "giga word")
    duc = shutil.copytree(running.FIXTURES / "duc2004", tmp_path / "duc 2004")
    work, search = tmp_path / "my work", ("--generate-flags", "--min-len 6 --max-len-b 8 --num-workers 0")
    flags = "--systems", "dual_att_concat", *TINY, "--max-epoch", 1, *PREPARE, *search
    done = headgen("reproduce-thesis", gigaword, duc, work, *flags)

    folder = work / "dual_att_concat"
    figures = [
        assert_scored(folder / "duc2004.hyp", folder / "duc2004.json", duc, "--preset", "duc2004"),
        assert_scored(folder / "test.hyp", folder / "score.json", work / "data" / "test.records.jsonl"),
    ]
    assert rows(done.text) == [("dual_att_concat", f1) for f1 in figures]
    assert re.findall(r"Table [\d.]+", done.text) == ["Table 6.2", "Table 6.5"]
    assert (work / "tables.md").read_text() == done.text
    assert [path.parent.name for path in work.glob("*/score.json")] == ["dual_att_concat"]
