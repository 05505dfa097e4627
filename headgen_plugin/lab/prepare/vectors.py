"""The stage that infers every sentence's vector."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import read_rows, records_file
from headgen_plugin.lab.prepare.job import Job
from headgen_plugin.lab.vectors.given import GivenVectors
from headgen_plugin.lab.vectors.store import write_vectors


def infer_vectors(job: Job, out: Path) -> None:
    pipeline = TextPipeline(job.work)
    given = GivenVectors(path) if (path := job.settings.given_vectors) else None
    if given and given.dim != pipeline.vector_dim:
        raise UserError(f"{given.path} has vectors {given.dim} wide; give {pipeline.vector_dim}, as --like has")
    for split, counts in job.counts.items():
        articles: Iterator[np.ndarray]
        if given:
            articles = (given.take(split, row["id"]) for row in read_rows(job.work / records_file(split)))
        else:
            texts = (row["sentences" if pipeline.other_encoder else "words"] for row in job.rows(split))
            articles = job.map_with_pipeline(_infer, texts)
        progress = tqdm(articles, desc=f"Vectors, {split}", total=counts["kept"], unit=" articles", disable=None)
        write_vectors(out, split, progress, (counts["sentences"], pipeline.vector_dim))


def _infer(pipeline: TextPipeline, articles: list[Any]) -> list[np.ndarray]:
    return pipeline.sentence_vectors(articles) if pipeline.other_encoder else pipeline.vectors(articles)
