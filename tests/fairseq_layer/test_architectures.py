"""Every system, through the stock commands. tests/nn holds both forms of each to its equations."""

import json
import re

import pytest

from headgen_plugin import Headliner
from headgen_plugin.lab.export.export import export
from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from headgen_plugin.lab.nn.config import ModelConfig
from tests.fairseq_layer.commands import generate, headgen, prepare, train
from tests.nn.networks import ONE_FORM
from tests.parsing import toy_parser
from tests.tiers import slow_except

PAIRS = [
    {"article": "Rain fell. Fields sank.", "headline": "Farms sink"},
    {"article": "Fuel costs more. Drivers object. Buses fill.", "headline": "Drivers object"},
    {"article": "Police held a young man.", "headline": "Police act"},
]
HEADLINES = [pair["headline"] for pair in PAIRS]
LAST = "checkpoint_last.pt"
FLAGS = ("--optimizer", "adam", "--adam-betas", "(0.8,0.95)", "--lr", 0.02, "--warmup-updates", 0, "--dropout", 0)
FLAGS += ("--batch-size", 3, "--max-update", 28, "--save-interval", 999, "--disable-validation")
SIZES = ("--embed-dim", 32, "--hidden-dim", 32, "--word-dropout", 0, "--init", "torch")
PLAINLY = {"beam": 1, "max_tokens": 16, "grounding": False, "well_formed": False}


def prepare_pairs(out, *flags):
    with toy_parser():
        return prepare(out, "--annotate", "--vector-dim", 8, "--opening-tokens", 0, *flags, train=PAIRS, test=PAIRS)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return prepare_pairs(tmp_path_factory.mktemp("pairs") / "data")


@pytest.fixture(scope="module")
def embeddings(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("embeddings")
    train(data, "headgen_baseline_small", folder, *FLAGS, *SIZES, "--max-update", 1)
    return folder / LAST


@pytest.mark.parametrize("arch", slow_except(ONE_FORM, ONE_FORM.index("window_ff_small")))
def test_it_memorises_a_tiny_corpus_and_export_keeps_its_headlines(arch, data, embeddings, tiny_t5s, tmp_path):
    flags = (*SIZES, "--source-embeddings", embeddings)
    if "lstm_3" in arch or "gru_3" in arch:
        flags += ("--max-update", 40)
    if "word2vec" in arch:  # On so small a corpus, Doc2Vec's vectors stay near zero.
        flags += ("--max-update", 90)
    if not isinstance(ARCHITECTURES[arch].config, ModelConfig):
        flags = ("--pretrained", tiny_t5s["untied"], "--lora-rank", 0, "--lr", 0.008, "--max-update", 100)
        data = prepare_pairs(tmp_path / "data", *flags[:2])
    train(data, arch, tmp_path, *FLAGS, *flags)
    assert generate(data, tmp_path / LAST, "--beam", 1).headlines == HEADLINES
    export([tmp_path / LAST], data, tmp_path / "bundle")
    with toy_parser():
        results = Headliner.load(tmp_path / "bundle").write_many([pair["article"] for pair in PAIRS], **PLAINLY)
        assert [result.headline for result in results] == HEADLINES


def test_models_lists_every_system_with_its_size():
    listed = {row["name"]: row for row in json.loads(headgen("models", "--json").text)}
    assert list(listed) == ["lead", "bm25", *ARCHITECTURES]
    assert all(row["paper"] and row["section"] for row in listed.values())
    # Two tables of 60,000 x 300 and 100 x 60,000 with a bias, over 100 words and a window of 4.
    assert listed["window_ff"]["parameters"] == 2 * 18_000_000 + 101 * 60_000 + 104 * 300 * 100 + 100
    assert re.search(r"window_ff[ |]+Alifimoff 2016[ |]+Window[ |]+report[ |]+45,180,100", headgen("models").text)
