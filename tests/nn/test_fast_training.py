"""The quick ways of training give the values and gradients of the plain ones."""

from dataclasses import replace
from functools import partial

import pytest
import torch

from headgen_plugin.lab.nn import compiling
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.bidirectional import Bidirectional
from headgen_plugin.lab.nn.config import ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.loss import coverage_penalty, negative_log_likelihood
from tests.nn.networks import CONFIGS, PAIRS, inputs, previous, random_network

close = partial(torch.testing.assert_close, atol=1e-4, rtol=1e-3)


def loss_and_gradients(network, items, headlines):
    network.zero_grad()
    torch.manual_seed(0)
    tokens = previous(headlines)
    decoded = network.train()(collate(items), tokens)
    loss = (negative_log_likelihood(decoded.log_probs, tokens.roll(-1, 1)) + coverage_penalty(decoded.weights[0])).sum()
    loss.backward()
    return loss.detach(), {name: weight.grad for name, weight in network.named_parameters()}


@pytest.mark.parametrize("layers", [1, 3])
@pytest.mark.parametrize("lengths", [[1], [4, 4], [2, 7, 1, 7, 3]])
def test_the_packed_scan_is_torch_s_gru(layers, lengths):
    torch.manual_seed(0)
    reader = Bidirectional(3, ModelConfig(hidden_dim=4, decoder="stack", layers=layers)).double()
    mask = torch.arange(8) < torch.tensor(lengths)[:, None]
    values = torch.randn(*mask.shape, 3, dtype=torch.double, requires_grad=True)
    direction = torch.randn(*mask.shape, 8, dtype=torch.double)
    packed, padded = reader.packed(values, mask), reader.padded(values, mask) * mask[..., None]
    torch.testing.assert_close(packed, padded)
    leaves = [values, *reader.parameters()]
    torch.testing.assert_close(*(torch.autograd.grad(result, leaves, direction) for result in (packed, padded)))


@pytest.mark.parametrize("cell", ["gru", "lstm"])
def test_torch_s_recurrent_layers_stay_in_float32_under_autocast(cell):
    """Even when the layer before them gave bfloat16."""
    reader, mask = Bidirectional(3, ModelConfig(hidden_dim=4, cell=cell)), torch.ones(2, 5, dtype=torch.bool)
    values = torch.randn(2, 5, 3).bfloat16()
    with torch.autocast("cpu", torch.bfloat16):
        found = reader.padded(values, mask)
    torch.testing.assert_close(found, reader.padded(values.float(), mask))


def test_dropout_keeps_its_rate_and_the_mean_and_only_acts_in_training():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.3), torch.ones(100_000, 4)
    dropped = dropout(ones) == 0
    close(dropped.float().mean(0), torch.full([4], 0.3), atol=0.005)
    assert dropped.all(1).float().mean() == pytest.approx(0.3**4, abs=0.001)
    assert dropout(ones[:, :3].T).mean() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(ones).equal(ones)


@pytest.mark.slow
def test_the_compiled_loop_gives_the_eager_one_s_gradients_for_any_shape(pipeline, monkeypatch):
    """It is traced as one graph, but not turned into C++, which takes minutes."""
    monkeypatch.setattr(compiling, "STEPS", 2)  # Tracing takes seconds a step.
    config = replace(CONFIGS["dual_att_concat"], copy=True, copy_hints=True)
    eager, compiled = (random_network(config, pipeline) for _ in range(2))
    compiling.compile_decoder(compiled)
    long = ([" ".join(["The council will close the bridge and"] * 5)], "Council to close the bridge to all drivers")
    with torch.compiler.set_stance(force_backend="eager"):
        for batch in inputs(pipeline), inputs(pipeline, [long, PAIRS[2]]):
            close(loss_and_gradients(compiled, *batch), loss_and_gradients(eager, *batch))
    assert compiled.decoder.unroll.compiled
    assert compiled.state_dict().keys() == eager.state_dict().keys()
