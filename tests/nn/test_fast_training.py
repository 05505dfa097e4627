"""The quick ways of training give the values and gradients of the plain ones."""

from dataclasses import replace
from functools import partial

import pytest
import torch

from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.lab.nn import attention, decoder, repeated
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.bidirectional import Bidirectional
from headgen_plugin.lab.nn.compiling import compile_decoder
from headgen_plugin.lab.nn.config import ModelConfig
from headgen_plugin.lab.nn.copying import PROBABILITY_FLOOR, CopyGate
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
    found, expected = (torch.autograd.grad(own, [values, *reader.parameters()], direction) for own in (packed, padded))
    torch.testing.assert_close(found, expected)


@pytest.mark.parametrize("name", ["every part", "three gated sentences", "ras_lstm", "abs", "arnn_gru_2x256"])
def test_one_product_after_the_loop_gives_autograd_s_gradients(name, pipeline, monkeypatch):
    network, batch = random_network(CONFIGS[name], pipeline), inputs(pipeline)
    found = loss_and_gradients(network, *batch)
    for module in repeated, attention:
        monkeypatch.setattr(module, "repeated", lambda matrix: lambda rows: rows @ matrix)
    monkeypatch.setattr(decoder, "repeated_linear", lambda *weights: lambda x: torch.nn.functional.linear(x, *weights))
    monkeypatch.setattr(Bidirectional, "packed", Bidirectional.padded)
    close(found, loss_and_gradients(network, *batch))


def test_copying_in_logarithms_gives_the_mixture_s_values_and_gradients():
    """A subword occurs twice, and others lie below the floor, in the source and outside it."""
    torch.manual_seed(0)
    gate, tokens = CopyGate(4), torch.tensor([[5, 6, 5, PAD], [7, 4, PAD, PAD]])
    logits, weights = torch.randn(2, 3, 9), torch.rand(2, 3, 4).softmax(2)
    logits[..., 7:], weights[1, 0, 0] = -50, 0
    leaves = [tensor.requires_grad_() for tensor in (torch.randn(2, 3, 4), logits, weights)]
    copied = torch.sigmoid(-gate.switch(leaves[0])) * weights * (tokens != PAD)[:, None]
    mixture = (1 - copied.sum(2, keepdim=True)) * logits.softmax(2) + copied @ torch.eye(9)[tokens]
    both, direction = (gate(*leaves, tokens)[0], mixture.clamp_min(PROBABILITY_FLOOR).log()), torch.randn(2, 3, 9)
    close(*both)
    close(*(torch.autograd.grad(own, leaves, direction) for own in both))


def test_dropout_keeps_its_rate_and_the_mean_and_only_acts_in_training():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.3), torch.ones(100_000, 4)
    dropped = dropout(ones) == 0
    close(dropped.float().mean(0), torch.full([4], 0.3), atol=0.005)
    assert dropped.all(1).float().mean() == pytest.approx(0.3**4, abs=0.001)
    assert dropout(ones[:, :3].T).mean() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(ones).equal(ones)


def test_a_graph_that_is_kept_gives_the_same_gradient_twice():
    matrix, rows = torch.randn(3, 3, requires_grad=True), torch.randn(2, 3)
    product = repeated.repeated(matrix)
    loss = product(product(rows)).sum()
    [expected] = torch.autograd.grad((rows @ matrix @ matrix).sum(), matrix)
    for _ in range(2):
        close(torch.autograd.grad(loss, matrix, retain_graph=True)[0], expected)


def test_the_compiled_loop_gives_the_eager_one_s_gradients_for_any_shape(pipeline):
    """It is traced as one graph, but not turned into C++, which takes minutes."""
    config = replace(CONFIGS["dual_att_concat"], copy=True, copy_hints=True)
    eager, compiled = (random_network(config, pipeline) for _ in range(2))
    compile_decoder(compiled)
    long = ([" ".join(["The council will close the bridge and"] * 5)], "Council to close the bridge to all drivers")
    with torch.compiler.set_stance(force_backend="eager"):
        for batch in inputs(pipeline), inputs(pipeline, [long, PAIRS[2]]):
            close(loss_and_gradients(compiled, *batch), loss_and_gradients(eager, *batch))
    assert compiled.decoder.unroll.compiled
    assert compiled.state_dict().keys() == eager.state_dict().keys()
