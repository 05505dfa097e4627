"""One step of the conditional GRU for a whole beam, with the products that share an input merged."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from headgen_plugin.nn.batch import Encoded, Sources, masked_mean
from headgen_plugin.nn.bidirectional import Bidirectional, reading_orders, unpack
from headgen_plugin.nn.copying import LOG_FLOOR
from headgen_plugin.nn.length import NO_LIMIT
from headgen_plugin.nn.network import Decoded
from headgen_plugin.nn.quick.beams import Beams
from headgen_plugin.nn.quick.dense import Dense
from headgen_plugin.nn.repeated import gru_update, tanh
from headgen_plugin.text.subwords import END, PAD

_LARGEST_EXPONENT = 60.0
"""Far beyond where tanh is 1, and within what float32 holds."""
_CACHED_VALUES = 2**17


class Source(NamedTuple):
    """One row per article."""

    annotations: Tensor
    powers: Tensor
    """[A, S, width] exp(-2 (W h + b))."""
    padding: Tensor
    """[A, 1, S] to add to the energies."""
    tokens: Tensor
    twins: Tensor
    """[A, S, S] 1 where two positions hold the same subword. Empty unless the model copies from this source."""


class QuickState(NamedTuple):
    sources: list[Source]
    beams: Beams
    articles: Tensor
    hidden: Tensor
    history: Tensor
    limits: Tensor
    here: Tensor
    """[R, S] where the last input stands in the first source."""
    seen: Tensor
    """[R, S] where any input does."""

    def select(self, rows: Tensor) -> "QuickState":
        beams, kept = self.beams.select(rows)
        sources = self.sources if kept is None else [Source(*(part[kept] for part in own)) for own in self.sources]
        return QuickState(sources, beams, *(part.index_select(0, rows) for part in self[2:]))


class QuickCGRU:
    def __init__(self, network: Any, int8: bool) -> None:
        config, decoder = network.config, network.decoder
        self.decoder, self.encoder = decoder, _with_quick_readers(network.encoder, int8)
        first, second = decoder.first_cell, decoder.second_cell
        # The deep output and the copy gate read [s; E y; c], so each of the three has its columns of them.
        heads = [decoder.deep_output, *([decoder.copy_gate.switch] if decoder.copy_gate else [])]
        widths = [config.hidden_dim, config.embed_dim, decoder.combine.output_dim]
        of_state, of_input, of_context = torch.cat([head.weight for head in heads]).split(widths, 1)
        queries = [(2 * attention.query.weight, None) for attention in decoder.attentions]
        hints = [(decoder.hints.weigh.weight, decoder.hints.weigh.bias)] if decoder.hints else []
        self.from_input = Dense([(first.weight_ih, first.bias_ih), (of_input, None)], int8)
        self.from_hidden = Dense([(first.weight_hh, first.bias_hh)], int8)
        self.from_query = Dense([(second.weight_hh, second.bias_hh), *queries, *hints], int8)
        self.from_context = Dense([(second.weight_ih, second.bias_ih), (of_context, None)], int8)
        self.from_state = Dense([(of_state, torch.cat([head.bias for head in heads]))], int8)
        self.output = Dense([(decoder.output.weight, decoder.output.bias)], int8)
        self.keys = [Dense([(-2 * own.key.weight, -2 * own.key.bias)], int8) for own in decoder.attentions]

    def start(self, sources: Sources, limit: int | None = None) -> QuickState:
        encoded, count = self.encoder(sources), len(sources.tokens)
        summary = self.decoder.combine([masked_mean(own.annotations, own.mask) for own in encoded])
        nowhere, limits = torch.zeros_like(encoded[0].mask), torch.full([count], limit or NO_LIMIT)
        remembered = [self._remember(index, own) for index, own in enumerate(encoded)]
        first = torch.arange(count), self.decoder.begin(summary), limits.new_zeros(count, 0), limits
        return QuickState(remembered, Beams.first(count), *first, nowhere, nowhere)

    def decode(self, previous: Tensor, state: QuickState) -> Decoded:
        decoder, beams, words = self.decoder, state.beams, state.sources[0]
        history, tokens = torch.cat([state.history, previous], dim=1), words.tokens[beams.owners]
        here = (previous == tokens) & (previous != END) & (previous != PAD)
        projected, of_input = self.from_input(self._inputs(history, here, state))
        query = gru_update(projected, self.from_hidden.whole(state.hidden), state.hidden)
        recurrent, *queries = self.from_query(query)
        bias, seen = None, state.seen | here
        if decoder.hints:
            after_one, after_two, again = queries.pop()[..., None].unbind(1)
            follows = functional.pad(here, (1, -1))
            bias = follows * (after_one + after_two * functional.pad(state.here, (2, 0))[:, :-2]) + again * seen
        weights = [self._attend(index, own, None if index else bias, state) for index, own in enumerate(queries)]
        contexts = [beams.flat(own @ source.annotations) for own, source in zip(weights, state.sources, strict=True)]
        projected, of_context = self.from_context(decoder.combine(contexts))
        hidden = gru_update(projected, recurrent, query)
        heads, width = self.from_state.whole(hidden).add_(of_input).add_(of_context), decoder.config.embed_dim
        log_probs = self.output.whole(tanh(heads[:, :width])).log_softmax(1)
        if decoder.copy_gate:
            share = torch.sigmoid(-heads[:, width:]) * (tokens != PAD)
            _mix(log_probs, tokens, share * beams.flat(weights[0]), share * beams.flat(weights[0] @ words.twins))
        state = state._replace(hidden=hidden, history=history, here=here, seen=seen)
        return Decoded(log_probs[:, None], [], [], None, state)

    def _remember(self, index: int, encoded: Encoded) -> Source:
        annotations, mask, tokens = encoded
        real = _exp(self.keys[index].whole(annotations[mask]))
        powers = real.new_ones(*mask.shape, real.size(1)).index_put_((mask,), real)
        padding = torch.where(mask, 0.0, -torch.inf)[:, None]
        copied = tokens if self.decoder.copy_gate and not index else tokens[:, :0]
        return Source(annotations, powers, padding, tokens, (copied[..., None] == copied[:, None]).float())

    def _inputs(self, history: Tensor, here: Tensor, state: QuickState) -> Tensor:
        decoder = self.decoder
        inputs = decoder.embedding(history[:, -1]) * (history.size(1) > 1)
        if decoder.hints:
            shares = state.beams.grouped(here / here.sum(1, keepdim=True).clamp_min(1))
            inputs += decoder.hints.read(state.beams.flat(shares @ state.sources[0].annotations))
        if decoder.length and state.limits.any():
            inputs += decoder.length(history, state.limits)[:, -1]
        return inputs

    def _attend(self, index: int, query: Tensor, bias: Tensor | None, state: QuickState) -> Tensor:
        """The weights [A, K, S]. sigmoid(k + q) is exp(q) / (exp(q) + exp(-k)), so a pair needs no exp of its own."""
        source, powers = state.sources[index], state.beams.grouped(_exp(query))[:, :, None]
        numerators = powers * (2 * self.decoder.attentions[index].energy.weight[0])
        count = max(_CACHED_VALUES // (powers.size(1) * source.powers[0].numel()), 1)
        pieces = []
        for keys, own, over in zip(*(part.split(count) for part in (source.powers, powers, numerators)), strict=True):
            sums = keys[:, None] + own
            pieces.append(torch.div(over, sums, out=sums).sum(3))
        energies = torch.cat(pieces) + source.padding
        return (energies if bias is None else energies + state.beams.grouped(bias)).softmax(2)


def _exp(values: Tensor) -> Tensor:
    return values.clamp(-_LARGEST_EXPONENT, _LARGEST_EXPONENT).exp_()


def _mix(log_probs: Tensor, tokens: Tensor, copied: Tensor, of_subword: Tensor) -> None:
    """The copy gate in place. Only the source's own subwords need an exp and a log."""
    log_probs += (1 - copied.sum(1, keepdim=True)).clamp_min_(0).log_()
    log_probs.scatter_(1, tokens, log_probs.gather(1, tokens).exp_().add_(of_subword).log_())
    log_probs.clamp_min_(LOG_FLOOR)


class _Reader(torch.nn.Module):
    """Stands for a `Bidirectional` GRU of one layer."""

    def __init__(self, reader: Any, int8: bool) -> None:
        super().__init__()
        self.directions = [
            (Dense([(own.weight_ih_l0, own.bias_ih_l0)], int8), Dense([(own.weight_hh_l0, own.bias_hh_l0)], int8))
            for own in (reader.forwards, reader.backwards)
        ]

    def forward(self, inputs: Tensor, mask: Tensor, tokens: Tensor | None = None) -> Encoded:
        counts, orders = reading_orders(mask)
        halves = [
            _scan(project.whole(inputs.flatten(0, 1)[order]).split(counts), recur)
            for (project, recur), order in zip(self.directions, orders, strict=True)
        ]
        return Encoded(unpack(halves, orders, mask), mask, torch.full(mask.shape, PAD) if tokens is None else tokens)


def _scan(steps: Sequence[Tensor], recur: Dense) -> Tensor:
    states = [steps[0].new_zeros(len(steps[0]), steps[0].size(1) // 3)]
    for projected in steps:
        hidden = states[-1][: len(projected)]
        states.append(gru_update(projected, recur.whole(hidden), hidden))
    return torch.cat(states[1:])


def _with_quick_readers(module: Any, int8: bool) -> Any:
    """A copy of an encoder that shares all but its GRUs."""
    if isinstance(module, Bidirectional):
        plain_gru = isinstance(module.forwards, torch.nn.GRU) and module.forwards.num_layers == 1
        return _Reader(module, int8) if plain_gru else module
    twin = copy(module)
    twin._modules = {name: _with_quick_readers(child, int8) for name, child in module.named_children()}
    return twin
