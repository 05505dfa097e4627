"""The stages that store what only some models read: every sentence's subwords, and the opening's tags and facts."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import numpy as np
from tqdm import tqdm

from headgen_plugin.desk.inputs.extras import PARSED, Extra
from headgen_plugin.desk.inputs.pipeline import FREQUENCIES_FILE, TextPipeline
from headgen_plugin.desk.text.features import Frequencies
from headgen_plugin.desk.text.parses import Parse
from headgen_plugin.files import write_json
from headgen_plugin.lab.prepare.directory import read_rows, records_file
from headgen_plugin.lab.prepare.job import UNSPLIT, Job
from headgen_plugin.lab.vectors.store import StoreWriter

SAMPLE_ARTICLES = 50_000
Parsed = tuple[Sequence[str], Sequence[Parse]]
"""An article's sentences, and the corpus's own parses if it has any."""


def write_text(job: Job, out: Path) -> None:
    for split in job.counts:
        _write(job, out, split, ["text"], ((row["sentences"], ()) for row in job.rows(split)))


def count_frequencies(job: Job, out: Path) -> None:
    """With --like, a model's IDF stays that of its own training articles."""
    if job.like and job.like.is_annotated:
        shutil.copyfile(job.like.folder / FREQUENCIES_FILE, out / FREQUENCIES_FILE)
    else:
        rows = job.sample(SAMPLE_ARTICLES) if "train" in job.counts else ()
        write_json(out / FREQUENCIES_FILE, asdict(Frequencies.count(row["sentences"] for row in rows)))


def annotate(job: Job, out: Path) -> None:
    for split in job.counts:
        _write(job, out, split, sorted(PARSED), _with_parses(job, split))


def _with_parses(job: Job, split: str) -> Iterator[Parsed]:
    """The corpus is read again, since most runs have no use for its parses. The kept pairs are in its order."""
    articles = job.articles(split if split in job.sources else UNSPLIT)
    for record, row in zip(read_rows(job.work / records_file(split)), job.rows(split), strict=True):
        article = next(each for each in articles if (each.id, each.text) == (record["id"], record["article"]))
        yield row["sentences"], article.parses


def _write(job: Job, out: Path, split: str, kinds: list[Extra], articles: Iterable[Parsed]) -> None:
    found = job.map_with_pipeline(_extras, articles, kinds)
    with ExitStack() as stack:
        empty = TextPipeline(job.work).extras([], kinds)
        writers = {kind: stack.enter_context(StoreWriter(out, split, kind, empty[kind])) for kind in kinds}
        title = f"{' and '.join(kinds).capitalize()}, {split}"
        for extras in tqdm(found, desc=title, total=job.counts[split]["kept"], unit=" articles", disable=None):
            for kind, rows in extras.items():
                writers[kind].add(rows)


def _extras(pipeline: TextPipeline, articles: list[Parsed], kinds: list[Extra]) -> list[dict[Extra, np.ndarray]]:
    return [pipeline.extras(sentences, kinds, parses) for sentences, parses in articles]
