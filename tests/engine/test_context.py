"""The built-in context encoder, and the models that read it."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from headgen_plugin import Headliner, UserError
from headgen_plugin.desk.engine.context import BUILT_IN, GRAPH, WIDTH, ContextEncoder, WordContexts
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.adapter import Ensemble
from headgen_plugin.lab.context import make_encoder
from headgen_plugin.lab.export.export import export
from headgen_plugin.lab.export.graphs import cgru_in_memory
from headgen_plugin.lab.prepare.directory import DataDirectory
from tests.bundle import stored
from tests.engine.stepping import log_probs
from tests.fairseq_layer import commands
from tests.nn.networks import CONFIGS, PAIRS, inputs, random_network

PIPELINE = TextPipeline(stored.DATA)
SUBWORDS = PIPELINE.subwords
SEARCH = ("--max-chars", 50, "--grounding", "--well-formed", "--max-len-b", 64)


def vector_of(word, text):
    """That of the first of the word's subwords."""
    before = SUBWORDS.encode(text[: text.index(word)].strip())
    vector = WordContexts(SUBWORDS, 0)([*SUBWORDS.encode(text), END])[len(before)].astype(np.float32)
    return vector / np.linalg.norm(vector)


def test_a_word_s_vector_depends_on_its_sense():
    verb = vector_of("plans", "The council plans to close the school.")
    assert verb @ vector_of("plans", "A mining firm plans to cut 300 jobs.") > 0.2 + verb @ vector_of(
        "plans", "The plans for the bridge were lost."
    )


@pytest.mark.parametrize(
    "before", ["", "Łódź", "½ of the “so-called” 3.5% rise in", "北京 and 東京 😀 say", "£", "Wait… ™"]
)
def test_each_subword_gets_the_state_of_its_own_word_whatever_came_before(before):
    text = f"{before} police".strip()
    tokens = [*SUBWORDS.encode(text), END]
    vectors, states = WordContexts(SUBWORDS, 0)(tokens), ContextEncoder.load().states(text)
    assert vectors.shape == (len(tokens), WIDTH)
    # T5 has "police" whole, and then its end.
    for row in vectors[len(SUBWORDS.encode(before)) : -1]:
        assert np.array_equal(row, states[-2].astype(np.float16))
    assert np.array_equal(vectors[-1], states[-1].astype(np.float16))


@pytest.mark.parametrize("name", ["every part", "headgen_baseline"])
def test_the_graphs_equal_the_network_and_both_use_the_vectors(name):
    network = random_network(replace(CONFIGS[name], word_context=True), PIPELINE)
    items, _ = inputs(PIPELINE, [*PAIRS[:2], (["Go home at once, they said"], "")])
    found = []
    for layer in network.encoder.context.before, network.encoder.context.after, None:
        found.append(log_probs(Ensemble([network]), items))
        np.testing.assert_allclose(log_probs(cgru_in_memory(network, PIPELINE), items), found[-1], atol=2e-3)
        if layer:
            layer.weight.detach().zero_()
    assert not np.allclose(found[0], found[1], atol=0.01) and not np.allclose(found[1], found[2], atol=0.01)


def test_a_model_trains_and_its_bundle_writes_what_its_checkpoint_does(annotated_data, tmp_path):
    flags = (*commands.TINY, *commands.QUICKLY, "--word-context", "--max-epoch", 2, "--disable-validation")
    commands.train(annotated_data, "dual_att_concat_small", tmp_path, *flags)
    checkpoint = tmp_path / "checkpoint_last.pt"
    export([checkpoint], annotated_data, tmp_path / "bundle")
    generated = commands.generate(annotated_data, checkpoint, *SEARCH)
    headliner = Headliner.load(tmp_path / "bundle")
    assert headliner.network.config.word_context
    articles = [record["article"] for record in DataDirectory(annotated_data).records("test")]
    assert stored.headlines(headliner, articles) == generated.headlines
    assert headliner.write("").headline == ""


def test_an_encoder_without_a_word_gru_refuses_it():
    with pytest.raises(UserError, match="--word-context is for the baseline"):
        replace(CONFIGS["sent2vec_wemb"], word_context=True)


def test_damage_is_named(tmp_path):
    shutil.copytree(BUILT_IN, tmp_path / "copy", ignore=shutil.ignore_patterns(GRAPH))
    (tmp_path / "copy" / GRAPH).write_bytes(b"")
    with pytest.raises(UserError, match=r"context\.onnx is damaged"):
        ContextEncoder(tmp_path / "copy", Runtime())


def test_the_rounded_encoder_follows_its_t5(tiny_t5s, tmp_path):
    from transformers import T5EncoderModel

    texts = [record["article"][:200] for record in commands.examples("test")]
    make_encoder(tmp_path / "made", texts, str(tiny_t5s["untied"]))
    encoder, t5 = ContextEncoder(tmp_path / "made", Runtime()), T5EncoderModel.from_pretrained(tiny_t5s["untied"])
    ours = np.concatenate([encoder.states(text) for text in texts])
    rows = (torch.tensor([[*encoder.prompt, *encoder.subwords.encode(text), END]]) - 1 for text in texts)
    with torch.no_grad():
        theirs = np.concatenate([t5.eval()(row).last_hidden_state[0, len(encoder.prompt) :] for row in rows])
    np.testing.assert_allclose([ours.mean(0), ours.std(0) - 1], 0, atol=1e-3)
    assert np.abs((ours * (theirs - theirs.mean(0)) / theirs.std(0)).mean(0)).mean() > 0.95
