"""Train gensim's Doc2Vec, and write SPLIT.vectors.npy and SPLIT.offsets.npy. Usage: vectors.py WORK_DIR BIN_DIR"""

import re
import sys
from pathlib import Path

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument

SENTENCE_END = re.compile(r"(?<= [.?!]) ")  # Moses leaves an abbreviation's full stop on its word.


def read_articles(path: Path) -> list[list[list[str]]]:
    """Each article's sentences, each as its words."""
    with path.open(encoding="utf-8") as lines:
        return [[sentence.split() for sentence in SENTENCE_END.split(line.lower())] for line in lines]


work, out = map(Path, sys.argv[1:])
out.mkdir(exist_ok=True)
splits = {split: read_articles(work / f"{split}.article") for split in ("train", "valid", "test")}
sentences = [words for article in splits["train"] for words in article]
documents = [TaggedDocument(words, [number]) for number, words in enumerate(sentences)]
model = Doc2Vec(documents, dm=1, vector_size=100, epochs=20, min_count=3, workers=1)
model.wv.save_word2vec_format(out / "words.vec")  # Only sent2vec_word2vec reads these.

for split, articles in splits.items():
    # The training split's are inferred too, so that all splits' vectors come about in one way.
    vectors = [model.infer_vector(words) for article in articles for words in article]
    np.save(out / f"{split}.vectors.npy", np.array(vectors, dtype=np.float16))
    np.save(out / f"{split}.offsets.npy", np.cumsum([0, *map(len, articles)]))
