"""The batched Doc2Vec inference beside gensim's: python benchmarks/doc2vec.py DATA.

It trains Doc2Vec on the data directory's training sentences, with its settings, and infers validation sentences.
"""

import json
import sys
from pathlib import Path
from time import perf_counter

import numpy as np

from headgen_plugin.prepare.directory import DataDirectory
from headgen_plugin.vectors.doc2vec_training import from_gensim, train_gensim

SENTENCES = 1000
DRAWS = 20


def sentences(data: Path, split: str) -> list[list[str]]:
    with (data / f"{split}.sentences.jsonl").open(encoding="utf-8") as file:
        return [words for line in file for words in json.loads(line)["words"]]


def mean_cosine(first: np.ndarray, second: np.ndarray) -> float:
    norms = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    return float(((first * second).sum(1) / norms.clip(1e-12)).mean())


def main(data: Path) -> None:
    settings = DataDirectory(data).manifest["settings"]
    sizes = (settings[name] for name in ("vector_dim", "vector_epochs", "vector_min_count"))
    model = train_gensim(sentences(data, "train"), *sizes)
    encoder, sample = from_gensim(model), sentences(data, "valid")[:SENTENCES]
    ours, theirs, our_seconds, their_seconds = [], [], 0.0, 0.0
    for _ in range(DRAWS):
        start = perf_counter()
        ours.append(encoder.infer(sample))
        middle = perf_counter()
        theirs.append(np.array([model.infer_vector(words) for words in sample]))
        our_seconds, their_seconds = our_seconds + middle - start, their_seconds + perf_counter() - middle
    print(f"Cosine of ours to the mean of gensim's {DRAWS} calls: {mean_cosine(ours[0], np.mean(theirs, axis=0)):.3f}")
    print(f"Cosine between two of our calls: {mean_cosine(*ours[:2]):.3f}")
    print(f"Cosine between two of gensim's calls: {mean_cosine(*theirs[:2]):.3f}")
    print(f"Our speed, as a multiple of gensim's: {their_seconds / our_seconds:.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
