"""Copying subwords from the source."""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.lab.nn.attention import Memory
from headgen_plugin.lab.nn.config import ModelConfig

PROBABILITY_FLOOR = 1e-12
LOG_FLOOR = math.log(PROBABILITY_FLOOR)


class CopyGate(nn.Module):
    """The switch of section 3.3.2 in its soft form: p(w) = g p_vocabulary(w) + (1 - g) Σ_{j: x_j = w} α_j."""

    def __init__(self, feature_dim: int) -> None:
        super().__init__()
        self.switch = nn.Linear(feature_dim, 1)

    def forward(self, features: Tensor, logits: Tensor, weights: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities [B, T, V], and the share [B, T] of each step's probability that was copied.

        Attention on a sentence vector, which has no subword, is given back to the vocabulary.
        """
        copied = torch.sigmoid(-self.switch(features).float()) * weights * (tokens != PAD)[:, None]
        rate = copied.sum(2, keepdim=True)
        log_probs = logits.log_softmax(2, dtype=torch.float32)
        log_share = (1 - rate).clamp_min(PROBABILITY_FLOOR).log()
        return _Mixture.apply(log_probs, log_share, copied, tokens[:, None].expand_as(copied)), rate.squeeze(2)


class _Mixture(torch.autograd.Function):
    """log(share p + what is copied), with a floor. Only the source's own subwords need an exp and a log."""

    @staticmethod
    def forward(context: Any, log_probs: Tensor, log_share: Tensor, copied: Tensor, tokens: Tensor) -> Tensor:
        mixed = log_probs + log_share
        written = mixed.gather(2, tokens).exp_()
        total = mixed.scatter_(2, tokens, written).scatter_add_(2, tokens, copied).gather(2, tokens)
        mixed.scatter_(2, tokens, total.clamp_min_(PROBABILITY_FLOOR / 2).log()).clamp_min_(LOG_FLOOR)
        context.save_for_backward(mixed, written, total, tokens)
        return mixed

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        mixed, written, total, tokens = context.saved_tensors
        gradient = torch.ops.aten.threshold_backward(gradient, mixed, LOG_FLOOR)
        of_copied = gradient.gather(2, tokens) / total
        gradient.scatter_(2, tokens, of_copied * written)
        return gradient, gradient.sum(2, keepdim=True), of_copied, None


class CopyHints(nn.Module):
    """Where the headline so far stands in the source, which a small corpus is too small to teach.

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
