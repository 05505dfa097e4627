"""`--out`: a whole archive into one file, by a run that can be killed and resumed."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from headgen_plugin.desk.output.base_job import STDIN, BaseJob
from headgen_plugin.desk.output.formats import Format, Layout, encode, format_of
from headgen_plugin.desk.output.partial import PartialFile
from headgen_plugin.desk.output.running import Done, outcomes
from headgen_plugin.desk.output.spool import Spool, scratch_file
from headgen_plugin.errors import UserError

logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_LOG_LINES = 30


def write_file(
    job: BaseJob[Any], out: Path, format: Format | None, overwrite: bool, jobs: int = 1, scheduler: str | None = None
) -> Counter[str]:
    """Run a job into the file `out`, and return how often each of the job's codes occurs there.

    `format` is None to go by the file's name.
    """
    if out == STDIN or (out.exists() and not out.is_file()):
        raise UserError(f"--out takes a file, and {out} isn't one; name a file, or leave out --out to print")
    format = format or format_of(out)
    file = PartialFile(out.resolve() if out.is_symlink() else out)
    _check_apart(job, file)
    description = job.description()  # It finds a missing model before a long input is read.
    file.final.parent.mkdir(parents=True, exist_ok=True)
    with file.locked(), scratch_file(file.final.parent) as scratch:
        with tqdm(job.articles(), "Reading", unit=" articles", leave=False, disable=None) as articles:
            spool = Spool(articles, scratch, job.reads_headlines, file.final.parent)
        run = {"input": spool.checksum, "format": format}
        if earlier := file.unfinished():
            resuming = job.resuming(earlier)
            settled = resuming.description()
            if not overwrite or file.can_resume(run | settled):
                job, description = resuming, settled
        layout = job.layout(format, spool.columns)
        file.start(run | description, encode(layout.file_mark + layout.header()), overwrite)
        batches = spool.batches(file.records, job.batch_size)
        with closing(file), closing(outcomes(job, batches, jobs, scheduler)) as done:
            _write_rest(job, done, spool.count, layout, file)
            file.publish()
    if file.counts:
        counts = ", ".join(f"{count:,} {code}" for code, count in file.counts.most_common())
        logger.info("%s in this run: %s.", job.counted, counts)
    logger.info("Wrote %s records to %s.", f"{file.records:,}", out)
    for remark in layout.remarks():
        logger.info(remark)
    return file.counts


def _write_rest(job: BaseJob[Any], done: Iterable[Done], total: int, layout: Layout[Any], file: PartialFile) -> None:
    if file.records:
        logger.info("Resuming after record %s of %s.", f"{file.records:,}", f"{total:,}")
    pause = 0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
    with tqdm(desc=job.activity, total=total, initial=file.records, unit=" articles", mininterval=pause) as bar:
        for batch, found in done:
            records = map(layout.record, found, [article.fields for article in batch])
            file.append(encode("".join(records)), len(batch), [code for each in found for code in job.codes(each)])
            for outcome in found:
                for note in layout.notes(outcome):
                    bar.write(note, file=sys.stderr)
            bar.update(len(batch))


def _check_apart(job: BaseJob[Any], file: PartialFile) -> None:
    """Refuse an output that is also an input.

    Files are compared by identity, since links and `< FILE` give one file several names.
    """
    inputs = [path.stat() for path in job.files() if path.exists()]
    if STDIN in job.inputs:
        inputs.append(os.fstat(sys.stdin.fileno()))
    for path in file.paths:
        if path.exists() and any(os.path.samestat(path.stat(), other) for other in inputs):
            raise UserError(f"{path} is also an input, and would be overwritten; choose another --out")
    for folder in job.inputs:
        if folder.is_dir() and file.final.resolve().is_relative_to(folder.resolve()):
            raise UserError(f"{file.final} lies in the input folder {folder}; choose an --out outside it")
