"""Subword embeddings."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.lab.nn.config import ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout


class Embedding(nn.Module):
    """The thesis's E, with dropout of single values and of whole tokens."""

    def __init__(self, size: int, config: ModelConfig) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(size, config.embed_dim) * config.embed_dim**-0.5)
        # Rows of unit length suit a softmax layer; a GRU wants inputs of unit variance.
        self.scale = config.embed_dim**0.5 if config.init == "torch" else 1.0
        self.word_dropout = config.word_dropout
        self.dropout = Dropout(config.dropout)

    def forward(self, tokens: Tensor) -> Tensor:
        embedded = functional.embedding(tokens, self.weight) * self.scale
        if self.training and self.word_dropout:
            embedded = embedded * (torch.rand(tokens.shape, device=tokens.device) >= self.word_dropout)[..., None]
        return self.dropout(embedded)
