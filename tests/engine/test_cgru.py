"""The cGRU's graphs give the torch network's own distributions and attention."""

import shutil
from dataclasses import replace

import numpy as np
import onnx
import pytest

from headgen_plugin import Headliner, UserError
from headgen_plugin.desk.bundle.folder import GRAPH_FILES, Bundle
from headgen_plugin.desk.engine.graph import Graph, quantize_matrix
from headgen_plugin.desk.engine.session import Runtime, Session
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.adapter import Ensemble
from headgen_plugin.lab.export.graphs import cgru_in_memory, is_plain_cgru, upgrade
from headgen_plugin.lab.nn.architectures import THESIS_SYSTEMS
from tests.bundle import stored
from tests.engine.stepping import log_probs
from tests.nn.networks import CONFIGS, PAIRS, inputs, random_network

WITH_GRAPHS = [name for name, config in CONFIGS.items() if is_plain_cgru(config)]


@pytest.fixture(scope="module")
def pipeline():
    return TextPipeline(stored.DATA)


def test_the_thesis_s_six_systems_have_graphs():
    assert {*THESIS_SYSTEMS, *(f"{name}_small" for name in THESIS_SYSTEMS)} <= set(WITH_GRAPHS)


@pytest.mark.parametrize("name", WITH_GRAPHS)
def test_the_graphs_equal_the_network_while_a_beam_reorders_rows(name, pipeline):
    network, (items, headlines) = random_network(CONFIGS[name], pipeline), inputs(pipeline)
    ours, plain = cgru_in_memory(network, pipeline), Ensemble([network])
    for limit in None, 30, 500:
        np.testing.assert_allclose(log_probs(ours, items, limit), log_probs(plain, items, limit), atol=2e-4)
    attentions = (engine.attention(items[0], [END, *headlines[0]], 30) for engine in (ours, plain))
    for found, expected in zip(*attentions, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_saturated_attention_and_an_empty_article_stay_exact(pipeline):
    network = random_network(CONFIGS["every part"], pipeline)
    for attention in network.decoder.attentions:
        attention.query.weight.detach().mul_(300)
    items, _ = inputs(pipeline, [*PAIRS[:2], ([], "")])
    items[2] = items[2]._replace(tokens=items[2].tokens * 5)
    expected = log_probs(Ensemble([network]), items)
    np.testing.assert_allclose(log_probs(cgru_in_memory(network, pipeline), items), expected, atol=2e-3)


@pytest.mark.parametrize("name", ["every part", "sent2vec_wemb"])
def test_a_model_in_8_bits_is_close(name, pipeline):
    network, (items, _) = random_network(replace(CONFIGS[name], hidden_dim=8), pipeline), inputs(pipeline)
    rough = log_probs(cgru_in_memory(network, pipeline, int8=True), items)
    assert 0 < np.abs(rough - log_probs(Ensemble([network]), items)).mean() < 0.03


def test_an_8_bit_product_never_saturates_and_keeps_rows_apart():
    draw = np.random.default_rng(0)
    weight = np.vstack([draw.normal(size=(30, 200)), np.ones((1, 200)), -np.ones((1, 200))])
    rows = np.vstack([draw.normal(size=(3, 200)), 1e5 * draw.normal(size=(1, 200)), np.sign(weight), np.zeros(200)])
    graph = Graph({})
    matrix = map(graph.constant, quantize_matrix(weight))
    graph.output("product", graph.product(graph.quantize(graph.input("rows", "R", 200)), *matrix))
    session, rows = Session(graph.serialize("product"), None, Runtime()), rows.astype(np.float32)

    found, exact = session({"rows": rows})["product"], rows @ weight.T
    assert (np.linalg.norm(found - exact, axis=1) <= 0.02 * np.linalg.norm(exact, axis=1)).all()
    assert np.array_equal(np.vstack([session({"rows": row[None]})["product"] for row in rows]), found)


def test_an_upgraded_bundle_has_graphs_the_same_headlines_and_its_weights_once(tmp_path):
    folder = shutil.copytree(stored.BUNDLE, tmp_path / "moved ø")
    stored.headgen("upgrade", folder)
    assert upgrade(folder)
    assert (Bundle(folder).engine, Bundle(folder).fingerprint) == ("cgru", Bundle(stored.BUNDLE).fingerprint)
    assert stored.headlines(Headliner.load(folder)) == stored.HEADLINES
    assert all(stored.headlines(Headliner.load(folder, int8=True, bf16=True)))
    for name in GRAPH_FILES:
        tensors = onnx.load(folder / name, load_external_data=False).graph.initializer
        assert {each.name.partition("_")[0] for each in tensors if each.raw_data} == {"constant"}

    (folder / GRAPH_FILES[1]).write_bytes(b"")
    with pytest.raises(UserError, match=r"step\.onnx is damaged"):
        Headliner.load(folder)


def test_cuda_is_used_if_present_and_refused_if_not(monkeypatch):
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(UserError, match="no CUDA provider; install onnxruntime-gpu"):
        Headliner.load(device="cuda")
    both = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: both)
    assert (Runtime("cuda").providers, Runtime().providers) == (both, both[1:])
