"""T5's graphs against transformers, and the cache of converted weights."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers.models.t5.modeling_t5 import T5Attention

from headgen_plugin import UserError
from headgen_plugin.desk import hub
from headgen_plugin.desk.engine import t5_convert
from headgen_plugin.desk.engine.interface import TooWide
from headgen_plugin.desk.engine.pretrained import Pretrained
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.engine.t5 import T5Engine
from headgen_plugin.desk.engine.t5_cache import T5Source
from headgen_plugin.desk.engine.t5_layout import T5Layout
from headgen_plugin.desk.engine.t5_runner import T5Runner
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.adapter import Ensemble
from headgen_plugin.lab.nn.config import T5Config
from tests.engine.stepping import log_probs
from tests.nn.networks import inputs, random_network


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HEADGEN_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def pipeline(t5_news_data):
    return TextPipeline(t5_news_data)


def as_engine(network, pipeline, folder, int8, max_bytes=None):
    weights, config = network.weights(), network.config
    save_file({name: each.contiguous() for name, each in weights.items()}, folder / "weights")
    source = T5Source(config.pretrained, bundle=folder / "weights", structure=config.structure)
    projections = {name: each.numpy() for name, each in weights.items() if not name.startswith("t5.")}
    return T5Engine(T5Runner.load(source, Runtime(), int8), asdict(config), projections, pipeline, max_bytes)


@pytest.mark.parametrize("tying", ["tied", "untied"])
@pytest.mark.parametrize("form", ["adapters", "whole", "no vectors"])
def test_the_graphs_equal_transformers(tying, form, tiny_t5s, pipeline, tmp_path):
    config = T5Config(str(tiny_t5s[tying]), lora_rank=2, sentence_limit=0 if form == "no vectors" else 3)
    network, (items, headlines) = random_network(config, pipeline), inputs(pipeline)
    network = network.portable() if form == "whole" else network
    exact, rough = (as_engine(network, pipeline, tmp_path, int8) for int8 in (False, True))
    plain = Ensemble([network])
    for limit in None, 30:
        np.testing.assert_allclose(log_probs(exact, items, limit), log_probs(plain, items, limit), atol=2e-4)
    assert 0 < np.abs(log_probs(rough, items) - log_probs(plain, items)).mean() < 0.05
    [found], [expected] = (engine.attention(items[0], [END, *headlines[0]], 30) for engine in (exact, plain))
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("bidirectional", [False, True])
def test_the_position_buckets_are_transformers(bidirectional, tiny_t5s):
    layout, offsets = T5Layout.of(json.loads((tiny_t5s["tied"] / "config.json").read_text())), np.arange(-600, 600)
    expected = T5Attention._relative_position_bucket(torch.from_numpy(offsets), bidirectional)
    assert layout.bucket(offsets, bidirectional).tolist() == expected.tolist()


def test_an_article_has_the_same_bits_alone_and_in_a_batch(tiny_t5s, pipeline, tmp_path):
    network, (items, _) = random_network(T5Config(str(tiny_t5s["untied"])), pipeline), inputs(pipeline)
    engine = as_engine(network, pipeline, tmp_path, int8=True)
    items[2] = items[2]._replace(tokens=items[2].tokens * 12)

    def first_row(batch, rows):
        state = engine.step(engine.encode(batch, 30), np.full(len(batch), END))[1]
        return engine.step(engine.reorder(state, np.array(rows)), np.full(len(rows), 9))[0][0]

    assert np.array_equal(first_row(items[:1], [0]), first_row(items, [0, 1, 1, 1, 1, 1, 2]))
    with pytest.raises(TooWide):
        as_engine(network, pipeline, tmp_path, int8=True, max_bytes=1000).encode(items, None)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_conversion_resumes_mends_itself_and_is_done_once(tiny_t5s, monkeypatch):
    source, written, write = T5Source(str(tiny_t5s["untied"])), [], t5_convert._write

    def write_some(path, array):
        if len(written) == 20:
            written.append("stopped")
            raise KeyboardInterrupt
        written.append(path)
        write(path, array)

    monkeypatch.setattr(t5_convert, "_write", write_some)
    with pytest.raises(KeyboardInterrupt):
        source.converted()
    assert not source.is_converted()
    with ThreadPoolExecutor() as threads:
        [(folder, _)] = set(threads.map(lambda _: source.converted(), range(3)))
    assert len(written) - len(set(written)) <= 1  # A matrix's scales are written again with it.
    whole = contents(folder)

    (folder / "lm_head.weight").write_bytes(b"cut")
    assert not source.is_converted()
    assert contents(source.converted()[0]) == whole


def test_shards_in_bfloat16_convert_and_a_missing_shard_is_noticed(tiny_t5s, tmp_path):
    folder = shutil.copytree(tiny_t5s["untied"], tmp_path / "sharded")
    weights = load_file(folder / "model.safetensors")
    shards = {name: f"model-0000{number % 2 + 1}-of-00002.safetensors" for number, name in enumerate(weights)}
    for shard in set(shards.values()):
        save_file({name: each.bfloat16() for name, each in weights.items() if shards[name] == shard}, folder / shard)
    (folder / "model.safetensors").unlink()
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    answers = [
        Pretrained.load(str(model)).first_word_probabilities(["Is it so?", "No."], ["the", "a"])
        for model in (folder, tiny_t5s["untied"])
    ]
    np.testing.assert_allclose(*answers, atol=0.03)
    np.testing.assert_allclose(answers[0].sum(1), 1, atol=1e-6)

    (folder / "model-00002-of-00002.safetensors").unlink()
    with pytest.raises(UserError, match="has no model-00002"):
        hub.weights_folder(str(folder))


def test_a_cached_index_without_its_shards_is_downloaded_again_at_the_pinned_revision(tiny_t5s, tmp_path, monkeypatch):
    model, asked = "google/flan-t5-small", []
    snapshot = tmp_path / "models--google--flan-t5-small" / "snapshots" / hub.PINNED[model].revision
    shutil.copytree(tiny_t5s["tied"], snapshot, ignore=shutil.ignore_patterns("*.safetensors"))
    (snapshot / "model.safetensors.index.json").write_text('{"weight_map": {"shared.weight": "model-1.safetensors"}}')
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(UserError, match="run `headgen fetch best` when there is a network; `--model fast`"):
        hub.weights_folder(model)

    monkeypatch.setattr(hub, "download", lambda *_, revision: asked.append(revision) or tiny_t5s["tied"])
    hub.weights_folder(model)
    assert asked == [snapshot.name]


def test_a_writer_and_a_checker_share_one_copy_of_the_same_weights(tiny_t5s):
    first, second = (Pretrained.load(str(tiny_t5s["tied"])) for _ in range(2))
    assert first.runner is second.runner
