"""Reading a sequence in both directions (section 2.3.2.1)."""

import torch
from torch import Tensor, nn

from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.lab.nn.batch import Encoded, take
from headgen_plugin.lab.nn.config import ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.packed_gru import read_both_ways


class Bidirectional(nn.Module):
    """Two recurrent stacks, of GRUs or LSTMs, one for each direction: h_i = [forward_i; backward_i]."""

    def __init__(self, input_dim: int, config: ModelConfig) -> None:
        super().__init__()
        network = nn.LSTM if config.cell == "lstm" else nn.GRU
        between = config.dropout if config.layers > 1 else 0.0
        self.forwards = network(input_dim, config.hidden_dim, config.layers, batch_first=True, dropout=between)
        self.backwards = network(input_dim, config.hidden_dim, config.layers, batch_first=True, dropout=between)
        self.dropout = Dropout(config.dropout)

    def forward(self, inputs: Tensor, mask: Tensor, tokens: Tensor | None = None) -> Encoded:
        """The annotations of `inputs` [B, S, any width], whose real positions are true in `mask`."""
        # torch has fused kernels for an LSTM and for a GPU.
        read = self.packed if inputs.is_cpu and isinstance(self.forwards, nn.GRU) else self.padded
        if tokens is None:
            tokens = torch.full_like(mask, PAD, dtype=torch.long)
        return Encoded(read(inputs, mask), mask, tokens)

    def padded(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """The annotations [B, S, 2 hidden], by torch's own layers."""
        positions = torch.arange(mask.size(1), device=mask.device)
        # Each row is reversed within its own length, so that its padding is read last in both directions.
        reverse = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        inputs = inputs.to(next(self.parameters()).dtype)
        # Autocast runs cuDNN's layers in float16 even when it is asked for bfloat16, and nothing then scales the loss
        # to keep their gradients from underflowing. On a CPU without bfloat16, it makes torch's LSTM fail.
        with torch.autocast(inputs.device.type, enabled=False):
            forward, _ = self.forwards(inputs)
            backward, _ = self.backwards(take(inputs, reverse))
        return self.dropout(torch.cat([forward, take(backward, reverse)], dim=2))

    def packed(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """The same as `padded` at the real positions, and quicker for GRUs on a CPU."""
        return read_both_ways([self.forwards, self.backwards], self.dropout, inputs, mask)
