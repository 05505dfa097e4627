"""COMBINE: one vector from one per source (equation 4.1). A single source passes through unchanged."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.config import ModelConfig


class Combine(nn.Module):
    """A form of COMBINE. One module joins both the mean annotations, for the first state, and each step's contexts."""

    output_dim: int

    def parts(self, vectors: Sequence[Tensor]) -> Sequence[Tensor]:
        """Each source's contribution to the result, up to a common factor."""
        return vectors


class Mean(Combine):
    """Equation 4.1's Mean: (x + y) / 2, or the mean of N sources."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = config.annotation_dim

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(vectors)).mean(0)


class Concatenate(Combine):
    """Equation 4.1's Concatenate: [x; y; …]."""

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        self.output_dim = config.annotation_dim * source_count

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        return torch.cat(list(vectors), dim=-1)


class Gated(Combine):
    """Equation 4.1's MLP: p ⊙ x + (1 - p) ⊙ y, with the gate p = tanh(W_p [x; y] + b_p), which can be negative.

    W_p is a full matrix. The thesis prints W_p ⊙ [x; y], but that would make p twice as wide as x.
    With N sources there are N - 1 gates, and each takes its share of what the earlier ones left.
    """

    def __init__(self, config: ModelConfig, source_count: int) -> None:
        super().__init__()
        if source_count < 2:
            raise UserError("--combine mlp weighs several sources, and this model has one; leave it out")
        self.output_dim = config.annotation_dim
        self.linear = nn.Linear(source_count * self.output_dim, (source_count - 1) * self.output_dim)  # W_p and b_p
        self.squash = torch.tanh if config.combine_gate == "tanh" else torch.sigmoid

    def gate(self, vectors: Sequence[Tensor]) -> Tensor:
        """p, or the N - 1 gates side by side."""
        return self.squash(self.linear(torch.cat(list(vectors), dim=-1)))

    def parts(self, vectors: Sequence[Tensor]) -> Sequence[Tensor]:
        gates = self.gate(vectors).split(self.output_dim, dim=-1)
        parts, left = [gates[0] * vectors[0]], 1 - gates[0]  # p ⊙ x
        for gate, vector in zip(gates[1:], vectors[1:-1], strict=True):  # Only with three sources or more.
            parts.append(left * gate * vector)
            left = left * (1 - gate)
        return [*parts, left * vectors[-1]]  # (1 - p) ⊙ y

    def forward(self, vectors: Sequence[Tensor]) -> Tensor:
        first, *others = self.parts(vectors)
        return sum(others, first)


COMBINES: dict[str, type[Mean] | type[Concatenate] | type[Gated]] = {"mean": Mean, "concat": Concatenate, "mlp": Gated}
