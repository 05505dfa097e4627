from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.build import build_network
from headgen_plugin.lab.nn.length import LONGEST_LIMIT, NO_LIMIT, TIGHT_SLACK
from headgen_plugin.lab.nn.loss import coverage_penalty, step_statistics
from tests.nn.equations import Equations
from tests.nn.networks import CONFIGS, inputs, previous, random_network

close = partial(np.testing.assert_allclose, atol=2e-5, rtol=1e-4)


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.mark.parametrize("name", [name for name, config in CONFIGS.items() if config.decoder == "cgru"])
def test_annotations_and_start_state(name, pipeline):
    network, (items, _) = random_network(CONFIGS[name], pipeline), inputs(pipeline)
    equations, state = Equations(network, pipeline), network.start(collate(items))
    for row, item in enumerate(items):
        sources = equations.encode(*item)
        for memory, annotations in zip(state.memories, sources, strict=True):
            close(memory.annotations[row][memory.mask[row]], annotations)
        close(state.hidden[row], equations.start(sources))


@pytest.mark.parametrize(("name", "limit"), [*((name, 15) for name in CONFIGS), ("every part", None)])
def test_each_decoder_step(name, limit, pipeline):
    network, (items, headlines) = random_network(CONFIGS[name], pipeline), inputs(pipeline)
    state, steps = network.start(collate(items), limit), []
    for column in previous(headlines).split(1, dim=1):
        steps.append(network.decode(column, state))
        state = steps[-1].state
    for row, (item, headline) in enumerate(zip(items, headlines, strict=True)):
        for found, expected in zip(steps, Equations(network, pipeline).steps(item, headline, limit), strict=False):
            if network.config.decoder == "cgru":
                close(found.state.hidden[row], expected.s)
            close(found.log_probs[row, 0], np.log(expected.p))
            close(found.copy_rate[row, 0] if network.config.copy else 0, expected.copied)
            for weights, alpha in zip(found.weights, expected.alphas, strict=True):
                close(weights[row, 0], np.pad(alpha, (0, weights.size(2) - len(alpha))))
            close([context[row, 0].numpy() for context in found.contexts], expected.contexts)


LOGGED = {
    (config.encoder, config.source_count, config.combine, config.combine_gate, config.copy): name
    for name, config in CONFIGS.items()
}
"""The statistics depend only on the sources, COMBINE and copying."""


@pytest.mark.parametrize("name", LOGGED.values())
def test_logged_statistics(name, pipeline):
    network, (items, headlines) = random_network(CONFIGS[name], pipeline), inputs(pipeline)
    config, equations = network.config, Equations(network, pipeline)
    names = network.encoder.source_names
    found = step_statistics(network(collate(items), previous(headlines)), network.decoder.combine, names)
    for time, step in enumerate(equations.steps(items[1], headlines[1])):
        entropies = [-(alpha * np.log2(alpha)).sum() for alpha in step.alphas]
        expected = {f"{name}_entropy": entropy for name, entropy in zip(names, entropies, strict=False)}
        if len(parts := step.contexts) > 1:
            if config.combine == "mlp":
                parts, expected["gate_mean"] = equations.gated(*parts), equations.gates(*parts).mean()
            norms = np.linalg.norm(parts, axis=1)
            expected |= {f"{name}_share": norm / norms.sum() for name, norm in zip(names, norms, strict=True)}
        if config.copy:
            expected["copy_rate"] = step.copied
        assert {key: float(values[1, time]) for key, values in found.items()} == pytest.approx(expected, abs=1e-4)


def test_coverage_is_the_attention_spent_again():
    weights = torch.tensor([[[0.5, 0.5, 0.0], [0.8, 0.0, 0.2], [0.1, 0.6, 0.3]]])
    close(coverage_penalty(weights), [[0, 0.5, 0.1 + 0.5 + 0.2]])


def test_nematus_start_values(pipeline):
    torch.manual_seed(0)
    network = build_network(replace(CONFIGS["dual_att_mlp"], embed_dim=64, hidden_dim=64), pipeline)
    network.initialize()
    recurrent = 0
    for name, parameter in network.named_parameters():
        if parameter.dim() == 1:
            assert not parameter.any(), name
        elif "_hh" in name:
            recurrent += 1
            close([(gate @ gate.T).numpy() for gate in parameter.chunk(3)], [np.eye(64)] * 3)
        elif name.endswith(".key.weight"):
            close(parameter @ parameter.T, np.eye(128))
        else:
            assert float(parameter.std()) == pytest.approx(0.01, rel=0.2), name
    assert recurrent == 6


def test_training_limits_fit_their_headlines(pipeline):
    length = random_network(CONFIGS["every part"], pipeline).length_input
    texts = ["Łódź gets rain", "Man held"]
    limits = length.draw_limits(previous([pipeline.subwords.encode(text) for text in texts] * 900)).view(-1, 2)
    for drawn, text in zip(limits.T, texts, strict=True):
        real = drawn[drawn != NO_LIMIT]
        assert len(real) == pytest.approx(600, abs=60)
        assert real.min() == len(text)
        assert len(text) + TIGHT_SLACK < real.max() <= LONGEST_LIMIT


def test_a_limit_that_constrains_nothing_is_read_as_none(pipeline):
    network, (items, _) = random_network(CONFIGS["every part"], pipeline), inputs(pipeline)
    none, longest, beyond = (
        network.decode(previous([[]] * 3), network.start(collate(items), limit)).log_probs
        for limit in (None, LONGEST_LIMIT, LONGEST_LIMIT + 1)
    )
    assert none.equal(beyond)
    assert not none.allclose(longest)
