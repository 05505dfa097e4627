"""Dropout that is quick on a CPU, where torch draws a whole random number for each value."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """torch's dropout, with the rate rounded down to a multiple of 1 / 65,536: a draw of 64 bits decides 4 values."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p and input.is_cpu) or torch.compiler.is_compiling():
            return super().forward(input)
        dropped = int(self.p * _LEVELS)
        draws = torch.empty(input.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.int16)[: input.numel()].view(input.shape) >= dropped - _LEVELS // 2
        return (input * kept.view(torch.uint8).to(input.dtype)).mul_(_LEVELS / (_LEVELS - dropped))
