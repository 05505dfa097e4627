"""A tiny model learns three stories by heart, so that anything which damages its text shows."""

import json

import pytest

from headgen_plugin import Headliner
from headgen_plugin.lab.prepare.directory import DataDirectory
from tests.fairseq_layer.commands import headgen, prepare, train
from tests.languages.corpora import STORIES, records
from tests.tiers import slow_except

SMALL = ("--vector-dim", 8, "--vector-epochs", 1)
BY_HEART = ("--embed-dim", 32, "--hidden-dim", 32, "--lr", 0.03)
UNBLURRED = ("--dropout", 0, "--word-dropout", 0, "--label-smoothing", 0)
ONCE = ("--eval-rouge", "--max-epoch", 1, "--batch-size", 3, "--num-workers", 0, "--required-batch-size-multiple", 1)


@pytest.mark.parametrize("code", slow_except(STORIES, 3))
def test_a_language_goes_from_corpus_to_score(code, tmp_path):
    stories = records(code)
    data = prepare(tmp_path / "data", "--language", code, *SMALL, train=stories * 40, valid=stories)
    directory = DataDirectory(data)
    assert directory.manifest["format_version"] == 3
    assert [sentences for sentences, _ in directory.sentences("valid")] == [rest for _, *rest in STORIES[code]]

    [validation] = train(data, "headgen_baseline_small", tmp_path, *BY_HEART, *UNBLURRED, *ONCE).logged("valid")
    assert validation["rouge1"] == 100

    headgen("export", tmp_path / "checkpoint_last.pt", "--data", data, "--out", tmp_path / "bundle")
    results = list(Headliner.load(tmp_path / "bundle").write_many(story["article"] for story in stories))
    assert [(result.headline, result.warnings) for result in results] == [(each["headline"], []) for each in stories]

    (tmp_path / "valid.hyp").write_text("".join(f"{result.headline}\n" for result in results), encoding="utf-8")
    scored = json.loads(headgen("score", tmp_path / "valid.hyp", data / "valid.records.jsonl", "--json").text)
    assert scored["rouge2"]["f1"] == 100
    assert scored["signature"].endswith("stem:none|exceptions:none|bytes:all|tokens:unicode")


def test_the_language_is_part_of_the_data(tmp_path, monkeypatch):
    warned = []
    monkeypatch.setattr("headgen_plugin.lab.prepare.style.logger.warning", warned.append)
    out, again = tmp_path / "data", ("--train", tmp_path / "data.train.jsonl", *SMALL)
    english = DataDirectory(prepare(out, *SMALL, train=records("de") * 3))
    assert english.manifest["format_version"] == 2
    assert "language" not in english.manifest["settings"]

    german = DataDirectory(prepare(out, "--language", "de", *again))
    assert german.manifest["stages"]["records"]["key"] != english.manifest["stages"]["records"]["key"]

    assert ["--language" in warning for warning in warned] == [True]

    like = DataDirectory(prepare(tmp_path / "like", "--like", out, test=records("de")))
    assert like.pipeline.language.code == "de"
    assert len(next(like.sentences("test"))[0]) == 2
    for flags, remedy in (
        (("--like", out, "--language", "ru"), "--language"),
        (("--language", "de", "--annotate"), "--ann"),
    ):
        assert (
            f"leave out {remedy}" in headgen("prepare", "--out", tmp_path / "no", *again[:2], *flags, status=2).errors
        )
