"""Training PV-DM with gensim (thesis section 5.2.2.1), and keeping only the arrays that inference needs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from gensim.models import doc2vec
from tqdm import tqdm

from headgen_plugin.vectors.doc2vec import Doc2Vec

NOISE_QUANTILES = 512
WIDE, WIDE_QUANTILES = 256, 192
"""Inference costs quantiles times dimensions, and vectors wider than this stay close to gensim's with fewer."""
FEWEST_WORDS = 100


class Tagged:
    """Sentences as gensim reads them, once for the vocabulary and once an epoch."""

    def __init__(self, sentences: Iterable[list[str]], progress: tqdm) -> None:
        self.sentences = sentences
        self.progress = progress

    def __iter__(self) -> Iterator[doc2vec.TaggedDocument]:
        for index, words in enumerate(self.sentences):
            yield doc2vec.TaggedDocument(words, [index])
        self.progress.update()


def train_gensim(sentences: Iterable[list[str]], dim: int, epochs: int, min_count: int) -> Any:
    """`sentences` is read many times. A corpus too small for `min_count` keeps its commonest words instead."""
    counts = Counter(word for words in sentences for word in words)
    min_count = min(min_count, counts.most_common(FEWEST_WORDS)[-1][1])
    with tqdm(total=epochs + 1, desc="Doc2Vec", unit="pass", disable=None) as progress:
        # More than one worker would make the result depend on the threads' timing.
        return doc2vec.Doc2Vec(
            Tagged(sentences, progress), dm=1, vector_size=dim, epochs=epochs, min_count=min_count, workers=1, seed=1
        )


def from_gensim(model: Any) -> Doc2Vec:
    count = WIDE_QUANTILES if model.vector_size > WIDE else NOISE_QUANTILES
    quantiles = (np.arange(count) + 0.5) / count * model.cum_table[-1]
    noise_words, repeats = np.unique(np.searchsorted(model.cum_table, quantiles), return_counts=True)
    return Doc2Vec(
        words=list(model.wv.index_to_key),
        window=model.window,
        total_rate=model.epochs * (model.alpha + model.min_alpha) / 2,
        word_vectors=model.wv.vectors.astype(np.float16),
        output_vectors=model.syn1neg.astype(np.float16),
        keep=(model.wv.expandos["sample_int"] / (2**32 - 1)).astype(np.float32),
        noise_words=noise_words,
        noise_weights=(repeats * model.negative / count).astype(np.float32),
    )
