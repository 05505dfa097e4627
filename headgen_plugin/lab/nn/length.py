"""The remaining length as an input to the decoder (Takase and Okazaki, 2019)."""

import math

import torch
from torch import Tensor, nn

from headgen_plugin.desk.engine.length import LONGEST_LIMIT, PERIODS

NO_LIMIT = 0
TIGHT_SLACK = 10


class LengthInput(nn.Module):
    """Sinusoids of the number of characters left, projected to the embeddings' width; zeros without a limit."""

    widths: Tensor

    def __init__(self, widths: list[int], embed_dim: int) -> None:
        super().__init__()
        self.register_buffer("widths", torch.tensor(widths), persistent=False)
        self.project = nn.Linear(2 * len(PERIODS), embed_dim, bias=False)

    def lengths(self, history: Tensor) -> Tensor:
        """[B, T] the characters written up to each step. The first word's space isn't one."""
        return (self.widths[history].cumsum(1) - 1).clamp_min(0)

    def forward(self, history: Tensor, limits: Tensor) -> Tensor:
        remaining = (limits[:, None] - self.lengths(history)).clamp_min(0)
        angles = remaining[..., None] * (2 * math.pi / torch.tensor(PERIODS, device=history.device))
        limited = (limits != NO_LIMIT) & (limits <= LONGEST_LIMIT)
        waves = torch.cat([angles.sin(), angles.cos()], dim=2) * limited[:, None, None]
        return self.project(waves.to(self.project.weight.dtype))

    def draw_limits(self, headlines: Tensor) -> Tensor:
        """A limit [B] that each training headline fits: a third tight, a third loose, a third none.

        A limit is a ceiling, not a target. Trained on exact lengths alone, a model pads its headline to fill the room.
        """
        lengths = self.lengths(headlines)[:, -1]
        kind = torch.randint(3, lengths.shape, device=lengths.device)
        room = torch.where(kind == 0, TIGHT_SLACK, (LONGEST_LIMIT - lengths).clamp_min(0))
        slack = (torch.rand(lengths.shape, device=lengths.device) * (room + 1)).long()
        return torch.where(kind == 2, NO_LIMIT, lengths + slack)
