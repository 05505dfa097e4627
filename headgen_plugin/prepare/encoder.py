"""The stage that trains the sentence encoder."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from headgen_plugin.prepare.job import Job


def train_encoder(job: Job, out: Path) -> None:
    # gensim takes a second to import, and a run with --like doesn't need it.
    from gensim.models.word2vec import LineSentence

    from headgen_plugin.vectors.doc2vec_training import from_gensim, train_gensim

    settings = job.settings
    with TemporaryDirectory(dir=out) as scratch:
        sample = Path(scratch) / "sentences.txt"
        with sample.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(words) + "\n" for words in _sample(job))
        model = train_gensim(
            LineSentence(sample), settings.vector_dim, settings.vector_epochs, settings.vector_min_count
        )
    from_gensim(model).save(out)


def _sample(job: Job) -> Iterator[list[str]]:
    articles = (row["words"] for row in job.rows("train"))
    if job.settings.vector_sentences is None:
        return map(random.Random(1).choice, articles)
    stride = -(-job.counts["train"]["sentences"] // job.settings.vector_sentences)
    return islice((words for article in articles for words in article), 0, None, stride)
