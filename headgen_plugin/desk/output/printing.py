"""Results on standard output, as soon as each batch is done."""

import sys
from collections import Counter
from contextlib import closing
from itertools import chain
from typing import Any

from headgen_plugin.desk.corpus.batches import batched
from headgen_plugin.desk.output.base_job import BaseJob
from headgen_plugin.desk.output.formats import Format, encode
from headgen_plugin.desk.output.running import outcomes


def print_results(job: BaseJob[Any], format: Format, jobs: int = 1, scheduler: str | None = None) -> Counter[str]:
    """Run a job and print its outcomes. Return how often each of the job's codes occurred."""
    layout, articles = job.layout(format, ()), job.articles()
    header, counts = layout.header(), Counter[str]()
    first = next(articles, None)
    if first is None:
        _print(header)
        return counts
    with closing(outcomes(job, batched(chain([first], articles), job.batch_size), jobs, scheduler)) as done:
        for outcome in chain.from_iterable(found for _, found in done):
            _print(header + layout.record(outcome, {}))
            header = ""  # It waited for the first record, so that a model that fails to load prints nothing.
            counts.update(job.codes(outcome))
            for note in layout.notes(outcome):
                print(note, file=sys.stderr)
    return counts


def _print(text: str) -> None:
    sys.stdout.buffer.write(encode(text))
    sys.stdout.buffer.flush()
