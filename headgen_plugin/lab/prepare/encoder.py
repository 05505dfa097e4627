"""The stage that trains the sentence encoder, or takes the one that the user chose."""

import random
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from headgen_plugin.desk.inputs.pipeline import ENCODER_FILE, OtherEncoder
from headgen_plugin.desk.vectors import transformer
from headgen_plugin.files import checksum, write_json
from headgen_plugin.lab.prepare.job import Job
from headgen_plugin.lab.prepare.settings import NO_ENCODER, Settings
from headgen_plugin.lab.vectors.given import GivenVectors


def encoder_identity(settings: Settings) -> object:
    """What tells one encoder other than Doc2Vec from another. It fails at once if there is no such encoder."""
    if settings.encoder == NO_ENCODER:
        return NO_ENCODER
    if path := settings.given_vectors:
        return [GivenVectors(path).dim, checksum(path), path.stat().st_mtime_ns]
    return {name: checksum(path) for name, path in transformer.model_files(settings.encoder).items()}


def adopt_encoder(job: Job, out: Path) -> None:
    if job.settings.encoder == NO_ENCODER:
        described = OtherEncoder("none", "--encoder none", 0)
    elif path := job.settings.given_vectors:
        described = OtherEncoder("given", path.name, GivenVectors(path).dim)
    else:
        model = job.settings.encoder
        transformer.pack(model, out)
        dim = transformer.TransformerEncoder(out).encode(["A sentence."]).shape[1]
        described = OtherEncoder("sentence-transformers", Path(model).resolve().name, dim)
    write_json(out / ENCODER_FILE, asdict(described))


def train_encoder(job: Job, out: Path) -> None:
    # gensim takes a second to import, and a run with --like doesn't need it.
    from gensim.models.word2vec import LineSentence

    from headgen_plugin.lab.vectors.doc2vec_training import from_gensim, train_gensim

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
