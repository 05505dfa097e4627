"""T5 for a beam: the encoder skips padding, and an article's keys and values are made once and shared."""

import re
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from headgen_plugin.nn.batch import Sources
from headgen_plugin.nn.length import NO_LIMIT
from headgen_plugin.nn.network import Decoded
from headgen_plugin.nn.quick.beams import Beams
from headgen_plugin.nn.quick.dense import Dense

Pair = tuple[Tensor, Tensor]
"""Keys and values, each [rows, heads, positions, head width]."""
_ONCE_PER_ARTICLE = re.compile(r"^encoder|EncDecAttention\.[kv]$")
"""These layers' products have so many rows that a packed copy of their weights would gain nothing."""


class QuickT5State(NamedTuple):
    source: list[Pair]
    """For each layer, with one row per article."""
    padding: Tensor
    """[A, 1, 1, S] to add to the energies."""
    beams: Beams
    articles: Tensor
    history: Tensor
    limits: Tensor
    written: list[Pair]
    """For each layer, with one row per hypothesis."""

    def select(self, rows: Tensor) -> "QuickT5State":
        beams, kept = self.beams.select(rows)
        source, padding = self.source, self.padding
        if kept is not None:
            source, padding = _select(source, kept), padding[kept]
        own = self.articles[rows], self.history[rows], self.limits[rows]
        return QuickT5State(source, padding, beams, *own, _select(self.written, rows))


def _select(pairs: list[Pair], rows: Tensor) -> list[Pair]:
    return [(keys.index_select(0, rows), values.index_select(0, rows)) for keys, values in pairs]


class QuickT5:
    def __init__(self, network: Any) -> None:
        self.network, self.t5, self.heads = network, network.t5, network.t5.config.num_heads
        self.layers = {
            layer: Dense([(layer.weight, None)], packed=not _ONCE_PER_ARTICLE.search(name))
            for name, layer in self.t5.named_modules()
            if isinstance(layer, nn.Linear)
        }

    def start(self, sources: Sources, limit: int | None = None) -> QuickT5State:
        inputs, mask = self.network.encoder_inputs(sources)
        places = mask.flatten().nonzero()[:, 0]
        padding = torch.where(mask, 0.0, -torch.inf).to(inputs.dtype)[:, None, None]

        def padded(layer: nn.Linear, values: Tensor) -> Tensor:
            spread = values.new_zeros(mask.numel(), layer.out_features)
            spread.index_copy_(0, places, self._apply(layer, values))
            return self._by_head(spread.unflatten(0, mask.shape)).contiguous()

        states, bias = inputs[mask], _position_bias(self.t5.encoder, mask.size(1)) + padding
        for first, last in (block.layer for block in self.t5.encoder.block):
            own, normed = first.SelfAttention, first.layer_norm(states)
            mixed = _attend(padded(own.q, normed), padded(own.k, normed), padded(own.v, normed), bias)
            states = self._feed_forward(last, states + self._apply(own.o, mixed[mask]))
        states = self.t5.encoder.final_layer_norm(states)
        layers = [block.layer[1].EncDecAttention for block in self.t5.decoder.block]
        source = [(padded(layer.k, states), padded(layer.v, states)) for layer in layers]
        count, nothing = len(mask), source[0][0][:, :, :0]
        rows = torch.arange(count), places.new_zeros(count, 0), torch.full([count], limit or NO_LIMIT)
        return QuickT5State(source, padding, Beams.first(count), *rows, [(nothing, nothing)] * len(layers))

    def decode(self, previous: Tensor, state: QuickT5State) -> Decoded:
        history, beams, written = torch.cat([state.history, previous], dim=1), state.beams, []
        states = self.network.decoder_inputs(history, 1, state.limits)[:, 0]
        bias = _position_bias(self.t5.decoder, history.size(1))[:, :, -1:]
        for block, source, (keys, values) in zip(self.t5.decoder.block, state.source, state.written, strict=True):
            first, second, last = block.layer
            own, across, normed = first.SelfAttention, second.EncDecAttention, first.layer_norm(states)
            query, key, value = (self._by_head(self._apply(layer, normed)[:, None]) for layer in (own.q, own.k, own.v))
            written.append((torch.cat([keys, key], dim=2), torch.cat([values, value], dim=2)))
            states = states + self._apply(own.o, _attend(query, *written[-1], bias)[:, 0])
            # An article's hypotheses stand where a sequence's positions would.
            queries = self._by_head(beams.grouped(self._apply(across.q, second.layer_norm(states))))
            mixed = beams.flat(_attend(queries, *source, state.padding))
            states = self._feed_forward(last, states + self._apply(across.o, mixed))
        scale = self.t5.config.d_model**-0.5 if self.t5.config.scale_decoder_outputs else 1
        logits = self._apply(self.t5.lm_head, self.t5.decoder.final_layer_norm(states) * scale)
        state = state._replace(history=history, written=written)
        return Decoded(self.network.log_probs(logits[:, None]), [], [], None, state)

    def _apply(self, layer: nn.Linear, values: Tensor) -> Tensor:
        return self.layers[layer].whole(values)

    def _feed_forward(self, layer: Any, states: Tensor) -> Tensor:
        dense, normed = layer.DenseReluDense, layer.layer_norm(states)
        if self.t5.config.is_gated_act:
            hidden = dense.act(self._apply(dense.wi_0, normed)).mul_(self._apply(dense.wi_1, normed))
        else:
            hidden = dense.act(self._apply(dense.wi, normed))
        return states + self._apply(dense.wo, hidden)

    def _by_head(self, values: Tensor) -> Tensor:
        return values.unflatten(2, (self.heads, -1)).transpose(1, 2)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """[rows, queries, heads x head width]. T5 doesn't scale its energies."""
    weights = (queries @ keys.mT).add_(bias).softmax(3, dtype=torch.float32).to(values.dtype)
    return (weights @ values).transpose(1, 2).flatten(2)


def _position_bias(stack: Any, length: int) -> Tensor:
    return stack.block[0].layer[0].SelfAttention.compute_bias(length, length)
