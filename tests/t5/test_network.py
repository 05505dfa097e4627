"""The T5 network against transformers' own, and the files that it is loaded from."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from headgen_plugin import UserError
from headgen_plugin.desk.hub import model_folder
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import Subwords
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.borrowing import borrow_embeddings
from headgen_plugin.lab.nn.build import build_network
from headgen_plugin.lab.nn.config import T5Config
from headgen_plugin.lab.nn.t5 import INPUT_SCALE
from tests.nn.networks import inputs, previous
from tests.t5.tiny import SENTINELS, t5_numbered_subwords, write_t5


@pytest.mark.parametrize("tying", ["tied", "untied"])
@pytest.mark.parametrize("rank", [0, 2])
@torch.no_grad()
def test_a_new_network_equals_transformers_own_pass(tying, rank, tiny_t5s, pipeline):
    folder = tiny_t5s[tying]
    network = build_network(T5Config(str(folder), rank, sentence_limit=4, prompt="Headline:"), pipeline).eval()
    network.initialize()
    t5, stored = (
        transformers.T5ForConditionalGeneration.from_pretrained(folder),
        load_file(folder / "model.safetensors"),
    )
    assert t5.lm_head.weight.equal(stored["shared.weight" if tying == "tied" else "lm_head.weight"])
    items, headlines = inputs(pipeline)
    found = network.decode(previous(headlines), network.start(collate(items), 40)).log_probs
    for log_probs, item, headline in zip(found, items, headlines, strict=True):
        words = t5.shared(torch.tensor([*pipeline.subwords.encode("Headline:"), *item.tokens]) - 1)
        vectors = torch.tensor(item.vectors[:4] / np.sqrt((item.vectors[:4] ** 2).mean(1, keepdims=True)))
        source = torch.cat([words, INPUT_SCALE * network.project(vectors)])
        logits = t5(inputs_embeds=source[None], labels=torch.tensor([[*headline, pipeline.subwords.end]]) - 1).logits
        # Both are compared over T5's own subwords, without its sentinels.
        ours, theirs = log_probs[: len(headline) + 1, 1:], logits[0, :, :-SENTINELS]
        torch.testing.assert_close(ours.log_softmax(1), theirs.log_softmax(1), atol=1e-4, rtol=1e-4)


def change_weights(folder, change):
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    change(weights)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


def cut(path):
    path.write_bytes(path.read_bytes()[:1001])


def widen(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"d_ff": 64}))


DAMAGE = {
    "has no model": lambda folder: (folder / "model.safetensors").unlink(),
    "has no spiece.model": lambda folder: (folder / "spiece.model").unlink(),
    "can't load .*header": lambda folder: cut(folder / "model.safetensors"),
    "can't load .*JSON": lambda folder: (folder / "config.json").write_text("{"),
    "can't load": lambda folder: widen(folder / "config.json"),
    "spiece.model is damaged": lambda folder: cut(folder / "spiece.model"),
    "at decoder.final_layer_norm": lambda folder: change_weights(
        folder, lambda weights: weights.pop("decoder.final_layer_norm.weight")
    ),
    "at encoder.experts": lambda folder: change_weights(
        folder, lambda weights: weights.update({"encoder.experts": torch.ones(1)})
    ),
    "run headgen prepare with --pretrained": lambda folder: write_t5(folder, t5_numbered_subwords(200), tied=True),
    "doesn't number its subwords as T5 does": lambda folder: (folder / "spiece.model").write_bytes(
        Subwords.train(["a b"], 300).serialized
    ),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_an_unfit_model_is_refused(message, tiny_t5s, pipeline, tmp_path):
    folder = shutil.copytree(tiny_t5s["tied"], tmp_path / "t5")
    DAMAGE[message](folder)
    with pytest.raises(UserError, match=message):
        build_network(T5Config(str(folder)), pipeline)


@pytest.mark.parametrize(
    ("name", "message"),
    [("example/absent", "can't download example/absent .* network"), ("./no/such/folder", "neither a folder nor")],
)
def test_a_model_that_is_not_here_needs_the_network(name, message, hub_cache, pipeline):
    with pytest.raises(UserError, match=message):
        build_network(T5Config(name), pipeline)


def test_only_files_that_are_not_cached_are_downloaded(cached_t5, tiny_t5s, monkeypatch):
    asked = []

    def download(model, revision, allow_patterns, ignore_patterns):
        asked.append((model, allow_patterns))
        return tiny_t5s["tied"]

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    (model_folder(cached_t5, ["spiece.model"]) / "model.safetensors").unlink()
    assert asked == []
    assert model_folder(cached_t5, ["model.safetensors"]) == tiny_t5s["tied"]
    assert asked == [(cached_t5, ["config.json", "model.safetensors"])]


def test_borrowed_embeddings_keep_the_angles_between_t5_s(tiny_t5s, pipeline, news_data):
    subwords, table = (
        TextPipeline(news_data).subwords,
        load_file(tiny_t5s["tied"] / "model.safetensors")["shared.weight"],
    )
    embeddings = torch.zeros(len(subwords), table.size(1))
    borrow_embeddings(embeddings, subwords, str(tiny_t5s["tied"]))
    shared = sorted(set(subwords.pieces[4:]) & set(pipeline.subwords.pieces))
    ours = embeddings[[subwords.pieces.index(piece) for piece in shared]]
    theirs = table[[pipeline.subwords.pieces.index(piece) - 1 for piece in shared]]
    theirs = torch.nn.functional.normalize(theirs, dim=1)
    torch.testing.assert_close(ours.norm(dim=1), torch.ones(len(shared)))
    assert np.corrcoef(torch.pdist(ours), torch.pdist(theirs))[0, 1] > 0.9
    assert not embeddings[subwords.pieces.index("<0xC5>")].any()
    with pytest.raises(UserError, match="at most 32 values; lower --embed-dim"):
        borrow_embeddings(torch.zeros(len(subwords), 33), subwords, str(tiny_t5s["tied"]))
