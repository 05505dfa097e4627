"""The parser in torch, for training. `desk/syntax/parser.py` is its twin in NumPy."""

import numpy as np
import torch
from torch import Tensor, nn

from headgen_plugin.desk.syntax.parser import LAYERS, REACH
from headgen_plugin.desk.syntax.tokens import SPELLINGS

HIDDEN, ARC = 128, 96


class ParserNetwork(nn.Module):
    """A bidirectional LSTM, and a score for each pair of words. The root is the word that is its own head."""

    def __init__(self, vectors: np.ndarray, tags: int, relations: int) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(torch.tensor(vectors / 2, dtype=torch.float32), freeze=False)
        self.spellings = nn.Embedding(SPELLINGS, vectors.shape[1])
        nn.init.normal_(self.spellings.weight, std=0.2)
        self.lstm = nn.LSTM(vectors.shape[1], HIDDEN, LAYERS, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(2 * HIDDEN, tags)
        self.roles = nn.Linear(2 * HIDDEN, 2 * ARC)
        self.wanted = nn.Linear(ARC, ARC)
        self.distances = nn.Linear(ARC, 2 * REACH + 1)
        self.pair = nn.Linear(2 * ARC, ARC)
        self.relations = nn.Linear(ARC, relations)

    def forward(self, features: Tensor, heads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For [sentences, words, 3] and the true heads, each word's scores of its tags, heads and relations."""
        inputs = self.words(features[..., 0]) + self.spellings(features[..., 1:]).sum(2)
        states = self.lstm(nn.functional.dropout(inputs, 0.1, self.training))[0]
        below, above = self.roles(states).relu().chunk(2, 2)
        places = torch.arange(features.size(1))
        offsets = ((places - places[:, None]).clamp(-REACH, REACH) + REACH).expand(len(features), -1, -1)
        arcs = self.wanted(below) @ above.mT + self.distances(below).gather(2, offsets)
        pairs = torch.cat([below, above.gather(1, heads[..., None].expand_as(above))], 2)
        return self.tags(states), arcs, self.relations(self.pair(pairs).relu())
