"""`headgen write --out`: a whole archive into one file, by a run that can be killed and resumed."""

import logging
import os
import sys
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile

from tqdm import tqdm

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.output.formats import LAYOUTS, Format, Layout, encode, format_of
from headgen_plugin.desk.output.job import STDIN, Job
from headgen_plugin.desk.output.partial import PartialFile
from headgen_plugin.desk.output.spool import Spool
from headgen_plugin.errors import UserError

logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_LOG_LINES = 30


def write_file(job: Job, out: Path, format: Format | None, overwrite: bool) -> None:
    """`format` is None to go by the file's name."""
    if out == STDIN or (out.exists() and not out.is_file()):
        raise UserError(f"--out takes a file, and {out} isn't one; name a file, or leave out --out to print")
    format = format or format_of(out)
    file = PartialFile(out.resolve() if out.is_symlink() else out)
    _check_apart(job, file)
    model = Bundle(job.model).fingerprint
    file.final.parent.mkdir(parents=True, exist_ok=True)
    with file.locked(), TemporaryFile(dir=file.final.parent) as scratch:
        with tqdm(job.articles(), "Reading", unit=" articles", leave=False, disable=None) as articles:
            spool = Spool(articles, scratch)
        layout = LAYOUTS[format](spool.columns, job.options.candidates)
        run = {"input": spool.checksum, "model": model, "format": format, "bf16": job.bf16, **asdict(job.options)}
        run["int8"] = job.int8 or None  # As in a run that an earlier release began, which has no such key.
        file.start(run, encode(layout.file_mark + layout.header()), overwrite)
        with closing(file):
            _write_rest(job, spool, layout, file)
            file.publish()
    logger.info("Wrote %s records to %s.", f"{file.records:,}", out)
    if format != "text" and (renamed := layout.name("headline")) != "headline":
        logger.info("The input has a headline column of its own, so the new headlines are in %s.", renamed)


def _write_rest(job: Job, spool: Spool, layout: Layout, file: PartialFile) -> None:
    if file.records:
        logger.info("Resuming after record %s of %s.", f"{file.records:,}", f"{spool.count:,}")
    headliner = job.load()
    warnings: Counter[str] = Counter()
    pause = 0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
    with tqdm(desc="Writing", total=spool.count, initial=file.records, unit=" articles", mininterval=pause) as bar:
        for batch in spool.batches(file.records, job.batch_size):
            results = headliner.write_batch(batch, job.options)
            records = map(layout.record, results, [article.fields for article in batch])
            file.append(encode("".join(records)), len(batch))
            for result in results:
                warnings.update(warning.partition(":")[0] for warning in result.warnings)
                for note in layout.notes(result):
                    bar.write(note, file=sys.stderr)
            bar.update(len(batch))
    if warnings:
        logger.info("Warnings in this run: %s.", ", ".join(f"{n:,} {code}" for code, n in warnings.most_common()))


def _check_apart(job: Job, file: PartialFile) -> None:
    """Files are compared by identity, since links and `< FILE` give one file several names."""
    inputs = [path.stat() for path in job.files() if path.exists()]
    if STDIN in job.inputs:
        inputs.append(os.fstat(sys.stdin.fileno()))
    for path in file.paths:
        if path.exists() and any(os.path.samestat(path.stat(), other) for other in inputs):
            raise UserError(f"{path} is also an input, and would be overwritten; choose another --out")
    for folder in job.inputs:
        if folder.is_dir() and file.final.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{file.final} lies in the input folder {folder}; choose an --out outside it")
