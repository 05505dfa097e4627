"""The stage that infers every sentence's vector."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from headgen_plugin.errors import UserError
from headgen_plugin.prepare.directory import read_rows, records_file
from headgen_plugin.prepare.job import Job
from headgen_plugin.vectors.given import GivenVectors
from headgen_plugin.vectors.pipeline import TextPipeline
from headgen_plugin.vectors.store import write_vectors


def infer_vectors(job: Job, out: Path) -> None:
    pipeline = TextPipeline(job.work)
    infer = partial(_infer, job.work, pipeline.fingerprint)
    given = GivenVectors(path) if (path := job.settings.given_vectors) else None
    if given and given.dim != pipeline.vector_dim:
        raise UserError(f"{given.path} has vectors {given.dim} wide; give {pipeline.vector_dim}, as --like has")
    for split, counts in job.counts.items():
        articles: Iterator[np.ndarray]
        if given:
            articles = (given.take(split, row["id"]) for row in read_rows(job.work / records_file(split)))
        else:
            articles = job.map(
                infer, (row["sentences" if pipeline.other_encoder else "words"] for row in job.rows(split))
            )
        progress = tqdm(articles, desc=f"Vectors, {split}", total=counts["kept"], unit=" articles", disable=None)
        write_vectors(out, split, progress, (counts["sentences"], pipeline.vector_dim))


def _infer(folder: Path, fingerprint: str, articles: list[Any]) -> list[np.ndarray]:
    pipeline = _pipeline(folder, fingerprint)
    return pipeline.sentence_vectors(articles) if pipeline.other_encoder else pipeline.vectors(articles)


@lru_cache(maxsize=1)
def _pipeline(folder: Path, fingerprint: str) -> TextPipeline:
    """A worker loads the encoder once. It may outlive this run, so the fingerprint is part of the cache's key."""
    return TextPipeline(folder)
