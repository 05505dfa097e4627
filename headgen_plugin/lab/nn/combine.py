"""COMBINE: one vector from one per source (equation 4.1). A single source passes through unchanged."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.config import ModelConfig


class Combine(nn.Module):
    output_dim: int

    def parts(self, vectors: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each source's contribution to the result, up to a common factor."""
        return vectors


class Mean(Combine):
    """(x + y) / 2, or the mean of N."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = config.annotation_dim

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(vectors)).mean(0)


class Concatenate(Combine):
    """[x; y; …]."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = config.annotation_dim * source_count

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(vectors), dim=-1)


class Gated(Combine):
    """p ⊙ x + (1 - p) ⊙ y with p = tanh(W [x; y] + b), the thesis's MLP. Under tanh, p can be negative.

    With N sources there are N - 1 gates, and each takes its share of what the earlier ones left.
    """

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        if source_count < 2:
            raise UserError("--combine mlp weighs several sources, and this model has one; leave it out")
        self.output_dim = config.annotation_dim
        self.linear = nn.Linear(source_count * self.output_dim, (source_count - 1) * self.output_dim)
        self.squash = torch.tanh if config.combine_gate == "tanh" else torch.sigmoid

    def gate(self, vectors: Sequence[Tensor]) -> Tensor:
        return self.squash(self.linear(torch.cat(list(vectors), dim=-1)))

    def parts(self, vectors: Sequence[Tensor]) -> Sequence[Tensor]:
        gates = self.gate(vectors).split(self.output_dim, dim=-1)
        parts, left = [gates[0] * vectors[0]], 1 - gates[0]
        for gate, vector in zip(gates[1:], vectors[1:-1], strict=True):
            parts.append(left * gate * vector)
            left = left * (1 - gate)
        return [*parts, left * vectors[-1]]

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        first, *others = self.parts(vectors)
        return sum(others, first)


COMBINES: dict[str, type[Mean] | type[Concatenate] | type[Gated]] = {"mean": Mean, "concat": Concatenate, "mlp": Gated}
