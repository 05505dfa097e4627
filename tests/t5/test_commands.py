"""sent2vec_t5 from training to a bundle, and back to training."""

import json
import math
import re
import shutil
import sys

import pytest
import torch
from safetensors.torch import load_file

from headgen_plugin import Headliner, UserError
from tests.fairseq_layer.commands import differing, generate, headgen, interactive, train, weights
from tests.fairseq_layer.corpora import EMPTY, FOREIGN, news_test_set
from tests.tiers import slow_except

ARCH, LAST = "sent2vec_t5", "checkpoint_last.pt"
ARTICLES = [record["article"] for record in news_test_set() if record["article"]]
PLAIN = {"grounding": False, "well_formed": False, "max_tokens": 16, "beam": 2}
STEADY = ("--lr", 0.01, "--warmup-updates", 0, "--batch-size", 8, "--disable-validation", "--no-epoch-checkpoints")


def written(items):
    return items[:EMPTY] + items[EMPTY + 1 :]


@pytest.fixture(scope="module", params=[("tied", 0), ("untied", 2)], ids=["tied, whole", "untied, adapters"])
def trained(request, tmp_path_factory, tiny_t5s, t5_news_data):
    """The checkpoint, fairseq-generate's output, and a bundle whose pretrained folder has since been deleted."""
    (tying, rank), folder = request.param, tmp_path_factory.mktemp("trained")
    shutil.copytree(tiny_t5s[tying], folder / "t5")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        train(t5_news_data, ARCH, folder, "--pretrained", "t5", "--lora-rank", rank, *STEADY, "--max-update", 6)
    output = generate(t5_news_data, folder / LAST, "--beam", 2)
    headgen("export", folder / LAST, "--data", t5_news_data, "--out", folder / "bundle")
    shutil.rmtree(folder / "t5")
    return folder / LAST, output, folder / "bundle"


def test_the_bundle_stands_alone_and_writes_what_fairseq_s_generator_did(trained, t5_news_data):
    checkpoint, output, bundle = trained
    results = list(Headliner.load(bundle, float32=True).write_many(ARTICLES, **PLAIN))
    assert [result.headline for result in results] == written(output.headlines)
    scores = [result.candidates[0].score / math.log(2) for result in results]
    assert scores == pytest.approx(written(output.scores), abs=1e-3)
    rough = [each.candidates[0].score / math.log(2) for each in Headliner.load(bundle).write_many(ARTICLES, **PLAIN)]
    assert rough != scores and rough == pytest.approx(scores, abs=0.3)
    for path in bundle.iterdir():
        assert str(checkpoint.parents[1]).encode() not in path.read_bytes(), path


def test_fine_tuning_the_bundle_needs_no_pretrained_model(trained, t5_news_data, tmp_path):
    *_, bundle = trained
    flags = ("--from-bundle", bundle, *STEADY, "--optimizer", "sgd", "--clip-norm", 0.1, "--max-update", 1)
    train(t5_news_data, ARCH, tmp_path, *flags)
    headgen("export", tmp_path / LAST, "--data", t5_news_data, "--out", tmp_path / "tuned")
    before, after = (load_file(folder / "model.safetensors") for folder in (bundle, tmp_path / "tuned"))
    assert any(name.startswith("t5.") for name in differing(before, after))
    torch.testing.assert_close(after, before, atol=0.001, rtol=0)


def test_a_checkpoint_whose_pretrained_folder_is_gone_names_it(trained, t5_news_data):
    checkpoint, *_ = trained
    assert f"{checkpoint.parent / 't5'} is neither a folder" in generate(t5_news_data, checkpoint, status=2).errors


def test_the_guarantees_hold_and_names_keep_their_letters(trained):
    article = FOREIGN["article"]
    result = Headliner.load(trained[2]).write(article, max_chars=35, require=["Łódź", "Skoda"], candidates=2)
    assert len(result.candidates) == 2
    for candidate in result.candidates:
        words = re.findall(r"\w\w+", candidate.text)
        assert len(candidate.text) <= 35
        assert {"Łódź", "Skoda"} <= set(words)
        assert all(word.lower() in f"{article} Skoda".lower() for word in words[1:] if not word.islower())


@pytest.mark.parametrize(("tying", "rank"), slow_except([("tied", 2), ("untied", 0)], 0))
def test_a_resumed_run_equals_a_straight_one(tying, rank, tiny_t5s, t5_news_data, tmp_path):
    flags = ("--pretrained", tiny_t5s[tying], "--lora-rank", rank, "--dropout", 0.1, *STEADY, "--warmup-updates", 3)
    for run, updates in ("straight", 4), ("resumed", 2), ("resumed", 4):
        train(t5_news_data, ARCH, tmp_path / run, *flags, "--max-update", updates)
    straight = weights(tmp_path / "straight" / LAST)
    assert differing(weights(tmp_path / "resumed" / LAST), straight) == []
    assert {"lora" in name for name in straight if name.startswith("t5.")} == {bool(rank)}

    headgen("export", tmp_path / "resumed" / LAST, "--data", t5_news_data, "--out", tmp_path / "bundle")
    t5 = Headliner.load(tmp_path / "bundle").network.t5
    assert t5.lm_head.weight.equal(t5.shared.weight) == (tying == "tied")


@pytest.mark.slow
def test_adapters_for_a_named_model_through_every_route(cached_t5, hub_cache, t5_news_data, tmp_path, monkeypatch):
    bundle, checkpoint = tmp_path / "bundle", tmp_path / LAST
    train(t5_news_data, ARCH, tmp_path, "--pretrained", cached_t5, "--lora-rank", 2, *STEADY, "--max-update", 3)
    headgen("export", checkpoint, "--data", t5_news_data, "--out", bundle)
    config = json.loads((bundle / "bundle.json").read_text())["config"]
    assert (config["pretrained"], config["revision"]) == (cached_t5, "0" * 40)
    assert differing(load_file(bundle / "model.safetensors"), weights(checkpoint)) == []

    options = PLAIN | {"grounding": True, "well_formed": True, "max_chars": 30, "require": ["Łódź"]}
    expected = [result.headline for result in Headliner.load(bundle, float32=True).write_many(ARTICLES, **options)]
    assert all("Łódź" in headline and len(headline) <= 30 for headline in expected)
    flags = ("--grounding", "--well-formed", "--max-chars", 30, "--require", "Łódź", "--beam", 2)
    assert written(generate(t5_news_data, checkpoint, *flags).headlines) == expected
    assert interactive(t5_news_data, checkpoint, ARTICLES[-2:], tmp_path, *flags).headlines == expected[-2:]
    assert generate(t5_news_data, checkpoint, "--score-reference").headlines[-1] == FOREIGN["headline"]
    assert "leave out --print-alignment" in generate(t5_news_data, checkpoint, "--print-alignment", status=2).errors

    train(t5_news_data, ARCH, tmp_path / "tuned", "--from-bundle", bundle, *STEADY, "--lr", 1e-5, "--max-update", 1)
    assert differing(weights(tmp_path / "tuned" / LAST), weights(checkpoint))
    torch.testing.assert_close(weights(tmp_path / "tuned" / LAST), weights(checkpoint), atol=1e-4, rtol=0)

    shutil.rmtree(hub_cache)
    assert Headliner.load(bundle, float32=True).write(ARTICLES[0], **options).headline == expected[0]
    monkeypatch.setenv("HEADGEN_CACHE", str(tmp_path / "empty"))
    with pytest.raises(UserError, match=f"can't download {cached_t5}"):
        Headliner.load(bundle)


def test_mismatched_subwords_and_a_cgru_s_flags_are_refused(tiny_t5s, news_data, t5_news_data, tmp_path):
    flags = ("--pretrained", tiny_t5s["tied"], *STEADY, "--max-update", 1)
    assert "run headgen prepare with --pretrained" in train(news_data, ARCH, tmp_path, *flags, status=2).errors
    assert "needs an attention" in train(t5_news_data, ARCH, tmp_path, *flags, "--coverage-weight", 1, status=2).errors


def test_without_the_extra_training_says_how_to_get_it(t5_news_data, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "peft", None)
    assert "need the t5 extra" in train(t5_news_data, ARCH, tmp_path, status=2).errors
