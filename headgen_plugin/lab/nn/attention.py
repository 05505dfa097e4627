"""Attentions: each weighs a source's positions against a query, and gives the weighted mean of their annotations."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.inputs.pipeline import MAX_OPENING_TOKENS
from headgen_plugin.lab.nn.batch import Encoded

RAS_WIDTH = 5
Scorer = Callable[[Tensor], Tensor]
"""From a query [B, query] to the energies e [B, S]."""
Reader = Callable[[Tensor, Tensor | None], tuple[Tensor, Tensor]]
"""From a query, and any addition [B, S] to its energies, to the context and the weights."""


class Memory(NamedTuple):
    """An encoded source, and the part of its energies that no query changes, which is computed once per article."""

    annotations: Tensor
    """[B, S, annotation] what the context is a weighted mean of."""
    mask: Tensor
    tokens: Tensor
    keys: Tensor
    """[B, S, any width] what a query is compared with."""

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(part.index_select(0, rows) for part in self))


class BaseAttention(nn.Module):
    """The base class of the attentions: from energies to weights, and from weights to a context (section 2.3.3.3).

    A subclass says what the energies are, in `remember` and `scorer`. This class gives every position the same
    energy, which suits the models whose encoder has already pooled the source into one position.
    """

    def remember(self, encoded: Encoded) -> Memory:
        """A source with its keys. It is called once per article."""
        return Memory(*encoded, keys=encoded.annotations)

    def scorer(self, memory: Memory) -> Scorer:
        """The function that gives a query's energies over this memory."""
        return lambda query: torch.zeros_like(memory.mask, dtype=torch.float32)

    def reader(self, memory: Memory) -> Reader:
        """The function that attends to this memory, which a decoder calls at each step."""
        score, annotations, padding = self.scorer(memory), memory.annotations, ~memory.mask

        def read(query: Tensor, bias: Tensor | None) -> tuple[Tensor, Tensor]:
            energies = score(query).float()
            if bias is not None:
                energies = energies + bias
            weights = energies.masked_fill(padding, -torch.inf).softmax(1)  # α_j = exp e_j / Σ_k exp e_k
            context = weights[:, None].to(annotations.dtype) @ annotations  # c = Σ_j α_j h_j
            return context.squeeze(1), weights

        return read

    def forward(self, state: Tensor, memory: Memory, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The context [B, annotation] and the float32 weights [B, S] for the query `state`; `bias` is added to e."""
        return self.reader(memory)(state, bias)


class AdditiveAttention(BaseAttention):
    """The thesis's additive attention (section 2.3.3.3): e_j = v_a · tanh(U_a s' + W_a h_j + b).

    s' is the query, which is the cGRU's intermediate state, and h_j is the annotation at position j.
    """

    def __init__(self, hidden_dim: int, width: int = 0) -> None:
        super().__init__()
        width = width or 2 * hidden_dim
        self.query = nn.Linear(hidden_dim, width, bias=False)  # U_a
        self.key = nn.Linear(2 * hidden_dim, width)  # W_a and b
        self.energy = nn.Linear(width, 1, bias=False)  # v_a

    def remember(self, encoded: Encoded) -> Memory:
        keys = self.key(encoded.annotations)
        # Autocast would otherwise make a new copy of the annotations at every step.
        return Memory(encoded.annotations.to(keys.dtype), encoded.mask, encoded.tokens, keys)

    def scorer(self, memory: Memory) -> Scorer:
        return lambda query: self.energy(torch.tanh(self.query(query)[:, None] + memory.keys)).squeeze(2)


class DotAttention(BaseAttention):
    """Dot-product attention: e_j = k_j · q / √width. The division changes only how large the energies start."""

    def scorer(self, memory: Memory) -> Scorer:
        keys = memory.keys.mT * memory.keys.size(2) ** -0.5
        return lambda query: (query[:, None].to(keys.dtype) @ keys).squeeze(1)


class ConvolvedAttention(DotAttention):
    """RAS's attention (section 3.2), over embeddings. Its keys are a convolution over them and their positions."""

    def __init__(self, embed_dim: int, query_dim: int) -> None:
        super().__init__()
        self.positions = nn.Parameter(torch.randn(MAX_OPENING_TOKENS + 1, embed_dim))
        self.convolution = nn.Conv1d(embed_dim, query_dim, RAS_WIDTH, padding="same", bias=False)

    def remember(self, encoded: Encoded) -> Memory:
        placed = (encoded.annotations + self.positions[: encoded.mask.size(1)]) * encoded.mask[..., None]
        return Memory(*encoded, self.convolution(placed.mT).mT.contiguous())


class SmoothedAttention(DotAttention):
    """ABS's attention (section 3.1), over embeddings x: e_j = x_j P y, where y is the last few tokens written.

    What it averages is smoothed: x_{j-Q} + … + x_{j+Q}, over Q. `query` is P, and `reach` is Q.
    """

    def __init__(self, embed_dim: int, query_dim: int, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.query = nn.Linear(query_dim, embed_dim, bias=False)

    def remember(self, encoded: Encoded) -> Memory:
        windows = functional.pad(encoded.annotations, (0, 0, self.reach, self.reach)).unfold(1, 2 * self.reach + 1, 1)
        return Memory(windows.sum(3) / self.reach, encoded.mask, encoded.tokens, encoded.annotations)

    def scorer(self, memory: Memory) -> Scorer:
        score = super().scorer(memory)
        return lambda query: score(self.query(query))


Attention = AdditiveAttention  # Its released name.
