"""The stage that infers every sentence's vector."""

from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from headgen_plugin.prepare.job import Job
from headgen_plugin.vectors.pipeline import TextPipeline
from headgen_plugin.vectors.store import write_vectors


def infer_vectors(job: Job, out: Path) -> None:
    pipeline = TextPipeline(job.work)
    infer = partial(_infer, job.work, pipeline.fingerprint)
    for split, counts in job.counts.items():
        articles = job.map(infer, (row["words"] for row in job.rows(split)))
        progress = tqdm(articles, desc=f"Vectors, {split}", total=counts["kept"], unit=" articles", disable=None)
        write_vectors(out, split, progress, (counts["sentences"], pipeline.encoder.dim))


def _infer(folder: Path, fingerprint: str, articles: list[list[list[str]]]) -> list[np.ndarray]:
    return _pipeline(folder, fingerprint).vectors(articles)


@lru_cache(maxsize=1)
def _pipeline(folder: Path, fingerprint: str) -> TextPipeline:
    """A worker loads the encoder once. It may outlive this run, so the fingerprint is part of the cache's key."""
    return TextPipeline(folder)
