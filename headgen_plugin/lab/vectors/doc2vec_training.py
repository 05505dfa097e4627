"""Training PV-DM with gensim (thesis section 5.2.2.1), and keeping only the arrays that inference needs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from gensim.models import doc2vec
from tqdm import tqdm

from headgen_plugin.desk.vectors.doc2vec import Doc2Vec

NOISE_QUANTILES = 512
WIDE, NOISE_GROUPS = 256, 192
"""Inference costs noise words times dimensions, so vectors wider than this get a few group means instead."""
GROUPING_ROUNDS = 10
CONTEXTS = (32, 32, 6)
"""On which the groups are fitted: batches, contexts in a batch, words in a context."""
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
    """Train gensim's Doc2Vec.

    `sentences` is read many times. A corpus too small for `min_count` keeps its commonest words instead.
    """
    counts = Counter(word for words in sentences for word in words)
    min_count = min(min_count, counts.most_common(FEWEST_WORDS)[-1][1])
    with tqdm(total=epochs + 1, desc="Doc2Vec", unit="pass", disable=None) as progress:
        # More than one worker would make the result depend on the threads' timing.
        return doc2vec.Doc2Vec(
            Tagged(sentences, progress), dm=1, vector_size=dim, epochs=epochs, min_count=min_count, workers=1, seed=1
        )


def from_gensim(model: Any) -> Doc2Vec:
    keep, outputs = model.wv.expandos["sample_int"] / (2**32 - 1), model.syn1neg
    if model.vector_size > WIDE:
        means, shares = _noise_groups(model, keep)
        noise_words, outputs = len(outputs) + np.arange(len(means)), np.vstack([outputs, means])
    else:
        quantiles = (np.arange(NOISE_QUANTILES) + 0.5) / NOISE_QUANTILES * model.cum_table[-1]
        noise_words, repeats = np.unique(np.searchsorted(model.cum_table, quantiles), return_counts=True)
        shares = repeats / NOISE_QUANTILES
    return Doc2Vec(
        words=list(model.wv.index_to_key),
        window=model.window,
        total_rate=model.epochs * (model.alpha + model.min_alpha) / 2,
        word_vectors=model.wv.vectors.astype(np.float16),
        output_vectors=outputs.astype(np.float16),
        keep=keep.astype(np.float32),
        noise_words=noise_words,
        noise_weights=(shares * model.negative).astype(np.float32),
    )


def _noise_groups(model: Any, keep: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mean output vectors of groups of like words, by k-means, and each one's share of the negative samples.

    A word counts by its false hits in random contexts. A group's share gives its mean as many as its words have.
    """
    seen = model.wv.expandos["count"] * keep
    drawn = np.random.default_rng(1).choice(len(seen), CONTEXTS, p=seen / seen.sum())
    # The sentence's vector, still zero, is one more term of the mean.
    contexts = model.wv.vectors[drawn].sum(2, dtype=np.float64) / (CONTEXTS[-1] + 1)

    def hit_rate(vectors: np.ndarray) -> np.ndarray:
        return np.mean([(1 + np.tanh(vectors @ batch.T / 2)).mean(1) / 2 for batch in contexts], axis=0)

    outputs = model.syn1neg.astype(np.float64)
    hits = np.diff(model.cum_table, prepend=0) / model.cum_table[-1] * hit_rate(outputs)
    groups = ((np.cumsum(hits) - hits / 2) / hits.sum() * NOISE_GROUPS).astype(int)
    for _ in range(GROUPING_ROUNDS):
        members = (groups == np.unique(groups)[:, None]) * hits
        totals = members.sum(1)
        means = members @ outputs / totals[:, None]
        groups = (outputs @ means.T - (means**2).sum(1) / 2).argmax(1)
    return means.astype(np.float32), totals / hit_rate(means)
