"""torch's GRU for rows of unequal length, made quicker to train on a CPU. A reader of the model can skip this file.

It gives the values and gradients of `Bidirectional.padded`, and a test holds it to them. It saves time by skipping
the padding, and by finding the recurrent matrix's gradient in one product, where autograd takes one at each step.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def read_both_ways(networks: Sequence[nn.RNNBase], dropout: nn.Module, inputs: Tensor, mask: Tensor) -> Tensor:
    """[B, S, 2 hidden] from a forward and a backward GRU, with `dropout` after each layer. Padding gives zeros."""
    counts, orders = reading_orders(mask)
    halves = []
    for network, order in zip(networks, orders, strict=True):
        states = inputs.flatten(0, 1).index_select(0, order)
        for layer, (weight_ih, weight_hh, bias_ih, bias_hh) in enumerate(network.all_weights):
            projected = functional.linear(dropout(states) if layer else states, weight_ih, bias_ih)
            states = _Scan.apply(projected, weight_hh.to(projected.dtype), bias_hh, counts)
        halves.append(states)
    return unpack([dropout(half) for half in halves], orders, mask)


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
        steps = zip(values.split(counts), states.split(counts), recurrents.split(counts), strict=True)
        for step, state, kept in steps:  # Each step's W x + b is overwritten with its two gates and its proposal.
            hidden = hidden[: len(step)]
            recurrent = hidden.to(weight.dtype) @ weight.T + bias
            reset, keep = step[:, : 2 * size].add_(recurrent[:, : 2 * size]).sigmoid_().chunk(2, 1)
            proposal = step[:, 2 * size :].addcmul_(reset, kept.copy_(recurrent[:, 2 * size :])).tanh_()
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
        to_recurrent = to_proposal * reset
        to_reset, to_keep = to_recurrent * recurrents * (1 - reset), (before - proposal) * keep * (1 - keep)
        factors = torch.stack([to_reset, to_keep, to_recurrent], 1)
        gradient, carried = gradient.clone(memory_format=torch.contiguous_format), gradient[:0]
        steps = zip(gradient.split(counts), factors.split(counts), keep.split(counts), strict=True)
        for total, factor, kept in reversed(list(steps)):
            total[: len(carried)] += carried
            carried = torch.addcmul(factor.mul_(total[:, None]).flatten(1).to(weight.dtype) @ weight, total, kept)
        recurrent = factors.flatten(1)
        of_weight, of_bias = recurrent.T.to(weight.dtype) @ before.to(weight.dtype), recurrent.sum(0)
        torch.mul(gradient, to_proposal, out=factors[:, 2])  # W x + b has the same gradient, but in its last third.
        return recurrent.to(weight.dtype), of_weight, of_bias, None
