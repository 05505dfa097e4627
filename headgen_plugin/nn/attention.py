"""Additive attention (section 2.3.3.3)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from headgen_plugin.nn.encoders import Encoded


class Memory(NamedTuple):
    """An encoded source with its keys, which are projected once per article."""

    annotations: Tensor
    mask: Tensor
    tokens: Tensor
    keys: Tensor

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, rows) for part in self))


class Attention(nn.Module):
    """e_j = v · tanh(U s' + W h_j + b), α = softmax(e), c = Σ α_j h_j; `query` is U, `key` W and b, `energy` v.

    tanh(x) is computed as 2 sigmoid(2x), which is several times faster on a CPU. The softmax cancels the missing -1.
    """

    def __init__(self, hidden_dim: int, width: int = 0) -> None:
        super().__init__()
        width = width or 2 * hidden_dim
        self.query = nn.Linear(hidden_dim, width, bias=False)
        self.key = nn.Linear(2 * hidden_dim, width)
        self.energy = nn.Linear(width, 1, bias=False)

    def remember(self, encoded: Encoded) -> Memory:
        keys = 2 * self.key(encoded.annotations)
        return Memory(encoded.annotations.to(keys.dtype), encoded.mask, encoded.tokens, keys)

    def forward(self, state: Tensor, memory: Memory, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The context [B, 2 hidden] and the float32 weights [B, S] for `state` [B, hidden]; `bias` is added to e."""
        squashed = torch.add(memory.keys, self.query(state)[:, None], alpha=2).sigmoid_()
        energies = 2 * self.energy(squashed).squeeze(2).float()
        if bias is not None:
            energies = energies + bias
        weights = energies.masked_fill(~memory.mask, -torch.inf).softmax(1)
        return torch.bmm(weights[:, None].to(memory.annotations.dtype), memory.annotations).squeeze(1), weights
