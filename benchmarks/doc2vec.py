"""The batched Doc2Vec inference beside gensim's: python benchmarks/doc2vec.py DATA small|thesis.

It trains Doc2Vec as that preset does, but on all of DATA's training sentences, and infers its validation sentences.
"""

import sys
from pathlib import Path

import numpy as np
from timing import race, timed

from headgen_plugin.lab.prepare.directory import read_rows, sentences_file
from headgen_plugin.lab.prepare.settings import PRESETS, Settings
from headgen_plugin.lab.vectors.doc2vec_training import from_gensim, train_gensim

SENTENCES = 1000


def sentences(data: Path, split: str) -> list[list[str]]:
    return [words for row in read_rows(data / sentences_file(split)) for words in row["words"]]


def mean_cosine(first: np.ndarray, second: np.ndarray) -> float:
    first, second = first.astype(np.float32), second.astype(np.float32)
    norms = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return float(((first * second).sum(1) / norms.clip(1e-12)).mean())


def main(data: Path, settings: Settings) -> None:
    dim, epochs = settings.vector_dim, settings.vector_epochs
    model = train_gensim(sentences(data, "train"), dim, epochs, settings.vector_min_count)
    encoder, sample = from_gensim(model), sentences(data, "valid")[:SENTENCES]
    ours, theirs = [], []
    runs = {
        "gensim": timed(lambda: theirs.append(np.array([model.infer_vector(words) for words in sample]))),
        "headgen": timed(lambda: ours.append(encoder.infer(sample))),
    }
    race(f"{dim} dimensions, {epochs} epochs", runs, len(sample), "Sentences", 5)
    print(f"\nCosine of ours to the mean of three of gensim's: {mean_cosine(ours[0], np.mean(theirs[:3], axis=0)):.3f}")
    print(f"Cosine between two of ours: {mean_cosine(*ours[:2]):.3f}; of gensim's: {mean_cosine(*theirs[:2]):.3f}")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[2] not in PRESETS:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), PRESETS[sys.argv[2]])
