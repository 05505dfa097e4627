"""The gated recurrent unit of the conditional GRU, written out as in section 2.3.3.3."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class GRU(nn.GRUCell):
    """torch's GRU cell, in two halves, so that inputs which are known beforehand can be projected all at once."""

    def forward(self, inputs: Tensor, state: Tensor) -> Tensor:  # type: ignore[override]
        return self.advance(self.project(inputs), state)

    def project(self, inputs: Tensor) -> Tensor:
        """W_r x, W_z x and W x side by side, each with its bias: [..., 3 hidden]."""
        return functional.linear(inputs, self.weight_ih, self.bias_ih)

    def advance(self, projected: Tensor, state: Tensor) -> Tensor:
        """The next state [B, hidden], from a projected input and the state s."""
        return gru_update(projected, functional.linear(state, self.weight_hh, self.bias_hh), state)


def gru_update(projected: Tensor, recurrent: Tensor, hidden: Tensor) -> Tensor:
    """A GRU's next state. `projected` holds the three W x, `recurrent` the three U s, and `hidden` is s."""
    input_reset, input_keep, input_proposal = projected.chunk(3, dim=1)
    state_reset, state_keep, state_proposal = recurrent.chunk(3, dim=1)
    reset = torch.sigmoid(input_reset + state_reset)  # r = σ(W_r x + U_r s)
    keep = torch.sigmoid(input_keep + state_keep)  # z = σ(W_z x + U_z s)
    proposal = torch.tanh(input_proposal + reset * state_proposal)  # s~ = tanh(W x + r ⊙ U s)
    return (1 - keep) * proposal + keep * hidden  # (1 - z) ⊙ s~ + z ⊙ s
