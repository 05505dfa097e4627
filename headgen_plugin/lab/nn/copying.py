"""Copying subwords from the source."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.engine.interface import PROBABILITY_FLOOR
from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.lab.nn.attention import Memory
from headgen_plugin.lab.nn.config import ModelConfig


class CopyGate(nn.Module):
    """A gate g between writing a subword and copying one: the switch of section 3.3.2, in its soft form.

    p(w) = g p_vocabulary(w) + (1 - g) Σ_{j: x_j = w} α_j.
    """

    def __init__(self, feature_dim: int) -> None:
        super().__init__()
        self.switch = nn.Linear(feature_dim, 1)

    def forward(self, features: Tensor, logits: Tensor, weights: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities [B, T, V], and the share [B, T] of each step's probability that was copied.

        Attention on a sentence vector, which has no subword, is given back to the vocabulary.
        """
        copied = torch.sigmoid(-self.switch(features).float()) * weights * (tokens != PAD)[:, None]
        rate = copied.sum(2, keepdim=True)
        written = (1 - rate) * logits.softmax(2, dtype=torch.float32)
        mixture = written.scatter_add(2, tokens[:, None].expand_as(copied), copied)
        return mixture.clamp_min(PROBABILITY_FLOOR).log(), rate.squeeze(2)


class CopyHints(nn.Module):
    """Inputs that tell the decoder where its headline so far stands in the source. A small corpus can't teach that.

    The decoder's input gains the annotations of the subword that it just wrote (the selective read of Gu et al., 2016).
    The word attention's energies gain three marks, weighted by the state: the position follows the last subword
    written, it follows the last two, or its subword has been written already.
    """

    def __init__(self, config: ModelConfig, query_dim: int = 0) -> None:
        super().__init__()
        self.read = nn.Linear(config.annotation_dim, config.embed_dim, bias=False)
        self.weigh = nn.Linear(query_dim or config.hidden_dim, 3)

    def forward(self, history: Tensor, memory: Memory, steps: int) -> tuple[Tensor, Tensor]:
        """The addition to the input [B, T, embed] and the marks [B, T, S, 3], for the last `steps` of `history`."""
        written = ((history != END) & (history != PAD))[..., None]
        here = (history[..., None] == memory.tokens[:, None]) & written
        follows_one = functional.pad(here, (1, -1))
        follows_two = follows_one & functional.pad(here, (2, 0, 1, 0))[:, :-1, :-2]
        marks = torch.stack([follows_one, follows_two, here.cumsum(1) > 0], dim=3)[:, -steps:]
        matches = here[:, -steps:].to(memory.annotations.dtype)
        matched = (matches / matches.sum(2, keepdim=True).clamp_min(1)) @ memory.annotations
        return self.read(matched), marks.float()

    def bias(self, state: Tensor, marks: Tensor) -> Tensor:
        """One step's addition [B, S] to the energies."""
        return torch.bmm(marks, self.weigh(state).float()[..., None]).squeeze(2)
