"""Pretrained vectors of words in their context, for the word encoder: the thesis's future work (section 7)."""

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from headgen_plugin.desk.engine.context import WIDTH, WordContexts
from headgen_plugin.desk.text.subwords import Subwords
from headgen_plugin.lab.nn.batch import Encoded
from headgen_plugin.lab.nn.bidirectional import Bidirectional
from headgen_plugin.lab.nn.config import ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout

OPENINGS_KEPT = 65_536
"""In training, where encoding an opening takes longer than learning from it. At 50 subwords, they take 3.4 GB."""


class WordContext(nn.Module):
    """Adds a projection of each subword's frozen vector before the bidirectional GRU, and another after it."""

    def __init__(self, config: ModelConfig, subwords: Subwords | None) -> None:
        super().__init__()
        assert subwords is not None
        self.remembered, self.fresh = WordContexts(subwords, OPENINGS_KEPT), WordContexts(subwords, 0)
        self.before = nn.Linear(WIDTH, config.embed_dim, bias=False)
        self.after = nn.Linear(WIDTH, config.annotation_dim, bias=False)
        self.dropout = Dropout(config.dropout)

    def forward(self, embedded: Encoded, reader: Bidirectional) -> Encoded:
        inputs, mask, tokens = embedded
        vectors_of = self.remembered if self.training else self.fresh
        rows = [torch.from_numpy(vectors_of(row[real].tolist())) for row, real in zip(tokens, mask, strict=True)]
        vectors = self.dropout(pad_sequence(rows, batch_first=True).to(inputs))
        annotations = reader(inputs + self.before(vectors), mask).annotations
        return Encoded(annotations + self.after(vectors), mask, tokens)
