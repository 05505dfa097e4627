"""COMBINE: one vector from one per source (equation 4.1). A single source passes through unchanged."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from headgen_plugin.nn.config import ModelConfig


class Combine(nn.Module):
    output_dim: int

    def parts(self, vectors: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each source's contribution to the result, up to a common factor."""
        return vectors


class Mean(Combine):
    """(x + y) / 2."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = 2 * config.hidden_dim

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(vectors)).mean(0)


class Concatenate(Combine):
    """[x; y]."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = 2 * config.hidden_dim * source_count

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(vectors), dim=-1)


class Gated(Combine):
    """p ⊙ x + (1 - p) ⊙ y with p = tanh(W [x; y] + b), the thesis's MLP. Under tanh, p can be negative."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = 2 * config.hidden_dim
        self.linear = nn.Linear(source_count * self.output_dim, self.output_dim)
        self.squash = torch.tanh if config.combine_gate == "tanh" else torch.sigmoid

    def gate(self, vectors: Sequence[Tensor]) -> Tensor:
        return self.squash(self.linear(torch.cat(list(vectors), dim=-1)))

    def parts(self, vectors: Sequence[Tensor]) -> Sequence[Tensor]:
        gate = self.gate(vectors)
        return gate * vectors[0], (1 - gate) * vectors[1]

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        first, second = self.parts(vectors)
        return first + second


COMBINES: dict[str, type[Mean] | type[Concatenate] | type[Gated]] = {"mean": Mean, "concat": Concatenate, "mlp": Gated}
