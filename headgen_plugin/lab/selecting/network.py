"""The selector in torch, for training. `desk/stages/select/selector.py` runs the same layers in NumPy."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu
from torch.nn.utils.rnn import pad_sequence

from headgen_plugin.desk.stages.select.features import PLACES, RELATIONS, SHAPES, SentenceFeatures, relations

WORD_DIM = 32
HIDDEN_DIM = 48
WORD_DROPOUT = 0.15


class SelectorNetwork(nn.Module):
    """Scores each sentence of an article as its news, and as furniture: a byline, a note or the like.

    `vectors` [words + 1, dim] stay fixed, so that what is learned of a word holds for words like it.
    """

    def __init__(self, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors)
        self.projection = nn.Linear(vectors.shape[1], WORD_DIM, bias=False)
        self.shapes = nn.Embedding(SHAPES, WORD_DIM)
        self.phrases = nn.Linear(3 * WORD_DIM, HIDDEN_DIM)
        self.sentence = nn.Linear(3 * HIDDEN_DIM, HIDDEN_DIM)
        self.related = nn.Linear(HIDDEN_DIM + RELATIONS, HIDDEN_DIM)
        self.context = nn.Linear(4 * HIDDEN_DIM, HIDDEN_DIM)
        self.places = nn.Embedding(PLACES, HIDDEN_DIM)
        self.scores = nn.Linear(HIDDEN_DIM, 2)
        self.dropout = nn.Dropout(0.2)
        nn.init.normal_(self.shapes.weight, std=0.3)
        nn.init.zeros_(self.places.weight)

    def forward(self, articles: Sequence[Sequence[SentenceFeatures]]) -> Tensor:
        """The logits of news and of furniture: [articles, most sentences, 2]."""
        vectors = self._vectors([sentence for article in articles for sentence in article])
        alone = relu(self.sentence(self.dropout(vectors)))
        table = torch.from_numpy(np.vstack([relations(article) for article in articles]))
        flat = relu(self.related(torch.cat([alone, table], 1)))
        related = pad_sequence(list(flat.split([len(article) for article in articles])), batch_first=True)
        previous, following = _neighbours(related)
        context = torch.cat([related, previous, following, previous.cummax(1).values], 2)
        places = self.places(torch.arange(related.size(1)).clamp(max=PLACES - 1))
        return self.scores(relu(self.context(self.dropout(context)) + places))

    def _vectors(self, sentences: Sequence[SentenceFeatures]) -> Tensor:
        lengths = torch.tensor([len(sentence.rows) for sentence in sentences])
        starts = lengths.cumsum(0) - lengths
        rows = torch.from_numpy(np.array([row for sentence in sentences for row in sentence.rows]))
        shapes = torch.from_numpy(np.array([shape for sentence in sentences for shape in sentence.shapes]))
        if self.training:
            rows = rows * (torch.rand(len(rows)) > WORD_DROPOUT)
        used, places = rows.unique(return_inverse=True)
        tokens = self.projection(self.vectors[used]).index_select(0, places) + self.shapes(shapes)
        previous, following = _neighbours(tokens)
        window = [previous.index_fill(0, starts, 0), tokens, following.index_fill(0, starts + lengths - 1, 0)]
        phrases = relu(self.phrases(torch.cat(window, 1)))
        pooled = [torch.segment_reduce(phrases, how, lengths=lengths) for how in ("mean", "max")]
        return torch.cat([*pooled, phrases[starts]], 1)

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights that `Selector` takes."""
        weights = dict(self.state_dict())
        weights["words"] = self.vectors @ weights.pop("projection.weight").T
        return {name: tensor.numpy() for name, tensor in weights.items()}


def _neighbours(rows: Tensor) -> tuple[Tensor, Tensor]:
    return pad(rows, (0, 0, 1, -1)), pad(rows, (0, 0, -1, 1))


Network = SelectorNetwork  # Its released name.
