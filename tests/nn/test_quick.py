"""A network's quick form gives the network's own distributions."""

from dataclasses import replace

import pytest
import torch

from headgen_plugin.errors import UserError
from headgen_plugin.nn.batch import collate
from headgen_plugin.nn.quick import quicken
from headgen_plugin.nn.quick.dense import Dense
from tests.nn.networks import CONFIGS, PAIRS, inputs, previous, random_network

# Rows are repeated, permuted within their articles, left uneven, dropped, and moved between articles.
SELECTIONS = [0, 0, 1, 1, 2, 2], [1, 0, 3, 3, 5, 4], [0, 1, 1, 2, 4, 5], [1, 1, 4, 5], [1, 0, 3, 2], [2, 0]


@torch.no_grad()
def search(model, items, limit=30):
    """Each step's log-probabilities, along hypotheses that mostly copy their article."""
    state, tokens, steps = model.start(collate(items), limit), previous([[]] * len(items)), []
    for rows in map(torch.tensor, SELECTIONS):
        decoded = model.decode(tokens, state)
        steps.append(decoded.log_probs)
        state = decoded.state.select(rows)
        copied = [items[own].tokens[(row // 2 + len(steps)) % 5] for row, own in enumerate(state.articles)]
        tokens = torch.tensor(copied)[:, None]
    return torch.cat(steps)


@pytest.mark.parametrize("limit", [None, 30])
def test_the_quick_form_equals_the_network_while_a_beam_reorders_rows(any_network, limit):
    network, pipeline = any_network
    network.prepare_for_search()
    quick, (items, _) = quicken(network), inputs(pipeline)
    assert (quick is network) == (getattr(network.config, "decoder", "cgru") != "cgru")
    if quick is not network:
        torch.testing.assert_close(search(quick, items, limit), search(network, items, limit), atol=1e-4, rtol=1e-4)


def test_saturated_attention_and_an_empty_article_stay_exact(pipeline):
    network = random_network(CONFIGS["every part"], pipeline)
    for attention in network.decoder.attentions:
        attention.query.weight.detach().mul_(300)
    items, _ = inputs(pipeline, [*PAIRS[:2], ([], "")])
    items[2] = items[2]._replace(tokens=items[2].tokens * 5)
    torch.testing.assert_close(search(quicken(network), items), search(network, items), atol=1e-3, rtol=1e-3)


def test_8_bits_are_close_and_do_not_depend_on_the_batch():
    torch.manual_seed(0)
    layers = [(torch.randn(9, 200), torch.randn(9)), (100 * torch.randn(3, 200), None)]
    rows = torch.cat([torch.randn(5, 200), 1000 * torch.randn(1, 200), layers[0][0][:2].sign(), torch.zeros(1, 200)])
    rough = Dense(layers, int8=True)
    for found, (weight, bias) in zip(rough(rows), layers, strict=True):
        exact = torch.nn.functional.linear(rows, weight, bias)
        assert ((found - exact).norm(dim=1) <= 0.04 * exact.norm(dim=1)).all()
    torch.testing.assert_close(torch.cat([rough.whole(row) for row in rows.split(1)]), rough.whole(rows))


@pytest.mark.parametrize("name", ["every part", "sent2vec_wemb", "three gated sentences", "feature_rich"])
def test_a_model_in_8_bits_is_close_and_leaves_the_network_alone(name, pipeline):
    network, (items, _) = random_network(replace(CONFIGS[name], hidden_dim=8), pipeline), inputs(pipeline)
    exact = search(network, items)
    assert 0 < (search(quicken(network, int8=True), items) - exact).abs().mean() < 0.03
    assert search(network, items).equal(exact)


def test_8_bits_are_refused_for_another_decoder(pipeline):
    with pytest.raises(UserError, match="int8 is for a cGRU"):
        quicken(random_network(CONFIGS["abs"], pipeline), int8=True)
