"""Reading a sequence in both directions (section 2.3.2.1)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.lab.nn.batch import Encoded, take
from headgen_plugin.lab.nn.config import ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.repeated import tanh


class Bidirectional(nn.Module):
    """h_i = [forward_i; backward_i], each from a stack of GRUs or LSTMs."""

    def __init__(self, input_dim: int, config: ModelConfig) -> None:
        super().__init__()
        network = nn.LSTM if config.cell == "lstm" else nn.GRU
        between = config.dropout if config.layers > 1 else 0.0
        self.forwards = network(input_dim, config.hidden_dim, config.layers, batch_first=True, dropout=between)
        self.backwards = network(input_dim, config.hidden_dim, config.layers, batch_first=True, dropout=between)
        self.dropout = Dropout(config.dropout)

    def forward(self, inputs: Tensor, mask: Tensor, tokens: Tensor | None = None) -> Encoded:
        # torch has fused kernels for the other cases.
        read = self.packed if inputs.is_cpu and isinstance(self.forwards, nn.GRU) else self.padded
        return Encoded(
            read(inputs, mask), mask, torch.full(mask.shape, PAD).to(mask.device) if tokens is None else tokens
        )

    def padded(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Reversing each row within its own length keeps padding out of the backward pass."""
        positions = torch.arange(mask.size(1), device=mask.device)
        reverse = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        with torch.autocast("cpu", enabled=False):  # Under it, torch's LSTM fails on a CPU that has no bfloat16.
            backward = take(self.backwards(take(inputs, reverse))[0], reverse)
            return self.dropout(torch.cat([self.forwards(inputs)[0], backward], dim=-1))

    def packed(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """The same at the real positions, with no work spent on the others, which are zero."""
        counts, orders = reading_orders(mask)
        halves = [
            self._scan(network, inputs.flatten(0, 1).index_select(0, order), counts)
            for network, order in zip([self.forwards, self.backwards], orders, strict=True)
        ]
        return unpack([self.dropout(half) for half in halves], orders, mask)

    def _scan(self, network: nn.RNNBase, states: Tensor, counts: Sequence[int]) -> Tensor:
        for layer, weights in enumerate(network.all_weights):
            weight_ih, weight_hh, bias_ih, bias_hh = weights
            projected = functional.linear(self.dropout(states) if layer else states, weight_ih, bias_ih)
            states = _Scan.apply(projected, weight_hh.to(projected.dtype), bias_hh, counts)
        return states


def reading_orders(mask: Tensor) -> tuple[list[int], list[Tensor]]:
    """How many rows are still reading at each step, and the flat positions that they read, forwards and backwards.

    The longest rows come first, so each step's rows are the first of the step before.
    """
    lengths, rows = mask.sum(1).sort(descending=True, stable=True)
    steps = torch.arange(int(lengths[0]))[:, None]
    reading, starts = steps < lengths, rows * mask.size(1)
    return reading.sum(1).tolist(), [(starts + steps)[reading], (starts + lengths - 1 - steps)[reading]]


def unpack(halves: Sequence[Tensor], orders: Sequence[Tensor], mask: Tensor) -> Tensor:
    """[B, S, 2 hidden] from each direction's states in its reading order."""
    places = torch.cat([2 * order + half for half, order in enumerate(orders)])
    states = torch.cat(list(halves))
    return states.new_zeros(2 * mask.numel(), states.size(1)).index_copy_(0, places, states).view(*mask.shape, -1)


class _Scan(torch.autograd.Function):
    """A GRU over packed steps. Its backward pass keeps in the loop only what depends on the next step."""

    @staticmethod
    def forward(context: Any, projected: Tensor, weight: Tensor, bias: Tensor, counts: Sequence[int]) -> Tensor:
        size, values = weight.size(1), projected.to(bias.dtype, copy=True)
        states, recurrents = values.new_empty(2, len(values), size)
        hidden = values.new_zeros(counts[0], size)
        for own, state, kept in zip(values.split(counts), states.split(counts), recurrents.split(counts), strict=True):
            hidden = hidden[: len(own)]
            recurrent = hidden.to(weight.dtype) @ weight.T + bias
            reset, keep = own[:, : 2 * size].add_(recurrent[:, : 2 * size]).sigmoid_().chunk(2, 1)
            proposal = own[:, 2 * size :]
            proposal.copy_(tanh(proposal.addcmul_(reset, kept.copy_(recurrent[:, 2 * size :]))))
            hidden = torch.lerp(proposal, hidden, keep, out=state)
        context.counts = counts
        context.save_for_backward(values, recurrents, states, weight)
        return states

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        (values, recurrents, states, weight), counts = context.saved_tensors, context.counts
        reset, keep, proposal = values.chunk(3, 1)
        earlier = (state[:count] for state, count in zip(states.split(counts), counts[1:], strict=False))
        before = torch.cat([torch.zeros_like(states[: counts[0]]), *earlier])
        # What a state's gradient is multiplied by on its way to each third of U s + b.
        to_proposal = (1 - keep) * (1 - proposal.square())
        to_own = to_proposal * reset
        factors = torch.stack([to_own * recurrents * (1 - reset), (before - proposal) * keep * (1 - keep), to_own], 1)
        gradient, carried = gradient.clone(memory_format=torch.contiguous_format), gradient[:0]
        steps = zip(gradient.split(counts), factors.split(counts), keep.split(counts), strict=True)
        for total, own, kept in reversed(list(steps)):
            total[: len(carried)] += carried
            carried = torch.addcmul(own.mul_(total[:, None]).flatten(1).to(weight.dtype) @ weight, total, kept)
        recurrent = factors.flatten(1)
        of_weight, of_bias = recurrent.T.to(weight.dtype) @ before.to(weight.dtype), recurrent.sum(0)
        torch.mul(gradient, to_proposal, out=factors[:, 2])  # W x + b has the same gradient, but in its last third.
        return recurrent.to(weight.dtype), of_weight, of_bias, None
