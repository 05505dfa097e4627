"""What holds for every architecture, T5 included."""

from functools import partial

import pytest
import torch

from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.build import build_network
from headgen_plugin.lab.nn.loss import negative_log_likelihood
from tests.nn.networks import PAIRS, inputs, previous, with_extras
from tests.tiers import slow_except

close = partial(torch.testing.assert_close, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def score(network, items, headlines, limit=30):
    return network.decode(previous(headlines), network.start(collate(items), limit)).log_probs


@torch.no_grad()
def test_step_by_step_equals_the_full_pass_while_a_beam_reorders_rows(any_network):
    network, pipeline = any_network
    items, _ = inputs(pipeline)
    state, articles = network.start(collate(items), 30), torch.arange(3)
    written, log_probs = previous([[]] * 3), []
    # Rows are repeated, permuted within their articles, dropped, and moved between articles.
    for rows in map(torch.tensor, ([0, 0, 1, 1, 2, 2], [1, 0, 3, 3, 5, 4], [1, 1, 4, 5], [1, 0, 3, 2], [2, 0])):
        decoded = network.decode(written[:, -1:], state)
        log_probs = [earlier[rows] for earlier in [*log_probs, decoded.log_probs]]
        state, articles = decoded.state.select(rows), articles[rows]
        copied = [items[article].tokens[(row + len(log_probs)) % 4] for row, article in enumerate(articles)]
        written = torch.cat([written[rows], torch.tensor(copied)[:, None]], dim=1)
    log_probs.append(network.decode(written[:, -1:], state).log_probs)
    close(torch.cat(log_probs, dim=1), score(network, [items[row] for row in articles], written[:, 1:].tolist()))


def test_a_short_article_scores_the_same_beside_a_long_one(any_network):
    network, pipeline = any_network
    long = [" ".join(["The council will close the bridge and"] * 16), *["Drivers object to the new toll."] * 14]
    items, headlines = inputs(pipeline, [PAIRS[1], (long, "Council to close the bridge to all drivers"), PAIRS[2]])
    for together, item, headline in zip(score(network, items, headlines), items, headlines, strict=True):
        close(together[: len(headline) + 1], score(network, [item], [headline])[0])


def test_every_trainable_parameter_gets_a_gradient(any_network):
    network, pipeline = any_network
    items, headlines = inputs(pipeline)
    tokens = previous(headlines * 4)
    log_probs = network.train()(collate(items * 4), tokens).log_probs
    negative_log_likelihood(log_probs, tokens.roll(-1, 1)).sum().backward()
    trainable = {name: weight.grad for name, weight in network.named_parameters() if weight.requires_grad}
    assert trainable
    assert [name for name, grad in trainable.items() if grad is None or not 0 < grad.abs().sum() < torch.inf] == []


@pytest.mark.parametrize("precision", slow_except(["float32", "autocast", "bfloat16"], 1))
def test_empty_input_and_bfloat16_give_distributions_and_finite_gradients(any_network, precision):
    network, pipeline = any_network
    network = network.bfloat16() if precision == "bfloat16" else network
    for pairs in [([], "")], [([], "Man held"), (["qqq zzz"], ""), PAIRS[0]]:
        items = with_extras(pipeline, [sentences for sentences, _ in pairs])
        tokens = previous([pipeline.subwords.encode(headline) for _, headline in pairs])
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "autocast"):
            log_probs = network.train()(collate(items), tokens).log_probs
        assert log_probs.isfinite().all()
        close(log_probs.exp().sum(2), torch.ones(tokens.shape))
        log_probs.mean().backward()
        assert all(weight.grad.isfinite().all() for weight in network.parameters() if weight.requires_grad)


def test_a_model_says_whether_it_reads_the_sentence_vectors(any_network):
    network, pipeline = any_network
    items, headlines = inputs(pipeline)
    flipped = [item._replace(vectors=-item.vectors) for item in items]
    ignored = score(network, items, headlines).equal(score(network, flipped, headlines))
    assert ignored != network.reads_vectors


def test_stored_weights_and_preparing_for_search_keep_the_scores(any_network):
    network, pipeline = any_network
    loaded = build_network(network.config, pipeline)
    loaded.load_weights(network.weights(), "the first network")
    loaded.prepare_for_search()
    close(score(loaded, *inputs(pipeline)), score(network, *inputs(pipeline)))
