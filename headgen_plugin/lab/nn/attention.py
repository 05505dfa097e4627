"""Attentions: each weighs a source's positions against a query, and gives the weighted mean of their annotations."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.inputs.pipeline import MAX_OPENING_TOKENS
from headgen_plugin.lab.nn.batch import Encoded
from headgen_plugin.lab.nn.repeated import Product, repeated, repeated_linear

RAS_WIDTH = 5
Reader = Callable[[Tensor, Tensor | None], tuple[Tensor, Tensor]]


class Memory(NamedTuple):
    """An encoded source with its keys, which are computed once per article."""

    annotations: Tensor
    mask: Tensor
    tokens: Tensor
    keys: Tensor

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, rows) for part in self))


class BaseAttention(nn.Module):
    """α = softmax(e), c = Σ α_j h_j. Left as it is, e is zero: the context of a source of one position is that."""

    def remember(self, encoded: Encoded) -> Memory:
        return Memory(*encoded, encoded.annotations)

    def scorer(self, memory: Memory) -> Product:
        """From a query [B, query] to the energies e [B, S]."""
        return lambda query: torch.zeros_like(memory.mask, dtype=torch.float32)

    def reader(self, memory: Memory) -> Reader:
        """`forward` on one memory, for all the steps of a headline."""
        score, mix, padding = self.scorer(memory), repeated(memory.annotations), ~memory.mask

        def read(query: Tensor, bias: Tensor | None) -> tuple[Tensor, Tensor]:
            energies = score(query).float() if bias is None else score(query).float() + bias
            weights = energies.masked_fill(padding, -torch.inf).softmax(1)
            return mix(weights[:, None]).squeeze(1), weights

        return read

    def forward(self, state: Tensor, memory: Memory, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The context [B, annotation] and the float32 weights [B, S] for the query `state`; `bias` is added to e."""
        return self.reader(memory)(state, bias)


class Attention(BaseAttention):
    """e_j = v · tanh(U s' + W h_j + b) (section 2.3.3.3); `query` is U, `key` W and b, `energy` v.

    tanh(x) is computed as 2 sigmoid(2x), which is several times faster on a CPU. The softmax cancels the missing -1.
    """

    def __init__(self, hidden_dim: int, width: int = 0) -> None:
        super().__init__()
        width = width or 2 * hidden_dim
        self.query = nn.Linear(hidden_dim, width, bias=False)
        self.key = nn.Linear(2 * hidden_dim, width)
        self.energy = nn.Linear(width, 1, bias=False)

    def remember(self, encoded: Encoded) -> Memory:
        keys = 2 * at_real_positions(self.key, encoded)
        return Memory(encoded.annotations.to(keys.dtype), encoded.mask, encoded.tokens, keys)

    def scorer(self, memory: Memory) -> Product:
        project = repeated_linear(self.query.weight)
        return lambda query: (
            2 * self.energy(torch.add(memory.keys, project(query)[:, None], alpha=2).sigmoid_())[..., 0]
        )


class DotAttention(BaseAttention):
    """e_j = k_j · q. It is divided by the root of their width, which changes only how large the weights start."""

    def scorer(self, memory: Memory) -> Product:
        product = repeated(memory.keys.mT * memory.keys.size(2) ** -0.5)
        return lambda query: product(query[:, None]).squeeze(1)


class ConvolvedAttention(DotAttention):
    """RAS (section 3.2): the keys z are a convolution over e_j + l_j, and the context is a mean of the embeddings e."""

    def __init__(self, embed_dim: int, query_dim: int) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.randn(MAX_OPENING_TOKENS + 1, embed_dim))
        self.convolution = nn.Conv1d(embed_dim, query_dim, RAS_WIDTH, padding="same", bias=False)

    def remember(self, encoded: Encoded) -> Memory:
        placed = (encoded.annotations + self.positions[: encoded.mask.size(1)]) * encoded.mask[..., None]
        return Memory(*encoded, self.convolution(placed.mT).mT.contiguous())


class SmoothedAttention(DotAttention):
    """ABS (section 3.1): e_j = x_j P y, and the context is a mean of Σ x_{j-Q} … x_{j+Q} / Q; `query` is P."""

    def __init__(self, embed_dim: int, query_dim: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.query = nn.Linear(query_dim, embed_dim, bias=False)

    def remember(self, encoded: Encoded) -> Memory:
        windows = functional.pad(encoded.annotations, (0, 0, self.reach, self.reach)).unfold(1, 2 * self.reach + 1, 1)
        return Memory(windows.sum(3) / self.reach, encoded.mask, encoded.tokens, encoded.annotations)

    def scorer(self, memory: Memory) -> Product:
        score, project = super().scorer(memory), repeated_linear(self.query.weight)
        return lambda query: score(project(query))


def at_real_positions(project: Product, encoded: Encoded) -> Tensor:
    """`project` of the annotations. A CPU saves the work on padding; a GPU would lose more by stopping to find it."""
    if not encoded.mask.is_cpu:
        return project(encoded.annotations)
    places = encoded.mask.flatten().nonzero().squeeze(1)
    real = project(encoded.annotations.flatten(0, 1).index_select(0, places))
    return (
        real.new_zeros(encoded.mask.numel(), real.size(1)).index_copy_(0, places, real).unflatten(0, encoded.mask.shape)
    )
