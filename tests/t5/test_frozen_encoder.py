"""A T5 as `best` is made: no sentence vectors, and adapters for the decoder alone."""

import shutil

import pytest

from headgen_plugin import Headliner
from headgen_plugin.lab.export.checkpoint import Checkpoint
from tests.fairseq_layer.commands import differing, generate, headgen, prepare, train, weights
from tests.fairseq_layer.corpora import news_test_set

ARCH, LAST = "sent2vec_t5", "checkpoint_last.pt"
RECORDS = [record for record in news_test_set() if record["article"]]
STEADY = ("--lr", 0.01, "--warmup-updates", 0, "--batch-size", 8, "--disable-validation", "--no-epoch-checkpoints")


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_t5s):
    folder, t5 = tmp_path_factory.mktemp("frozen"), tiny_t5s["untied"]
    prepare(folder / "data", "--pretrained", t5, "--encoder", "none", train=RECORDS, test=RECORDS)
    flags = ("--pretrained", t5, "--frozen-encoder", "--sentence-limit", 0, *STEADY, "--max-update", 3)
    train(folder / "data", ARCH, folder, *flags)
    headgen("export", folder / LAST, "--data", folder / "data", "--out", folder / "bundle")
    return folder


def test_only_the_layers_that_read_the_headline_are_trained(run):
    names = weights(run / LAST).keys() - {"length.project.weight"}
    assert all(name.startswith("t5.decoder.") and "lora" in name for name in names)
    assert {name.split(".")[-4] for name in names if "EncDecAttention" in name} == {"q", "o"}
    assert {name.split(".")[-4] for name in names if "EncDecAttention" not in name} == {*"qkvo", "wi_0", "wi_1", "wo"}


def test_the_bundle_has_no_sentence_encoder_and_writes_what_fairseq_s_generator_does(run):
    assert not [*(run / "bundle").glob("doc2vec*"), *(run / "data").glob("doc2vec*")]
    headliner, articles = Headliner.load(run / "bundle", float32=True), [record["article"] for record in RECORDS]
    results = headliner.write_many(articles, grounding=False, well_formed=False, max_tokens=16, beam=2)
    assert [result.headline for result in results] == generate(run / "data", run / LAST, "--beam", 2).headlines
    assert headliner.attention(articles[0], RECORDS[0]["headline"]).kind == "words"


def test_a_model_that_reads_vectors_says_that_the_data_has_none(run, tiny_t5s, tmp_path):
    refused = train(run / "data", "dual_att_concat_small", tmp_path, status=2).errors
    assert "was made with none; choose another --arch" in refused
    refused = train(run / "data", ARCH, tmp_path, "--pretrained", tiny_t5s["untied"], status=2).errors
    assert "add --sentence-limit 0" in refused
    assert (
        "leave out --frozen-encoder"
        in train(run / "data", ARCH, tmp_path, "--frozen-encoder", "--lora-rank", 0, status=2).errors
    )


def test_fine_tuning_resumes_after_its_bundle_has_been_replaced(run, tmp_path):
    """A new release may bring another `best`."""
    start = shutil.copytree(run / "bundle", tmp_path / "start")
    train(run / "data", ARCH, tmp_path, "--from-bundle", start, *STEADY, "--max-update", 1)
    before, index = {n: w.clone() for n, w in weights(tmp_path / LAST).items()}, start / "bundle.json"
    index.write_text(index.read_text().replace('"length_input": true', '"length_input": false'))
    train(run / "data", ARCH, tmp_path, "--from-bundle", start, *STEADY, "--max-update", 2)
    assert Checkpoint(tmp_path / LAST).updates == 2
    assert "length.project.weight" in differing(weights(tmp_path / LAST), before)
