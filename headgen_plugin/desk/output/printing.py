"""Results on standard output, as soon as each batch is done."""

import sys
from dataclasses import asdict
from itertools import chain

from headgen_plugin.desk.output.formats import LAYOUTS, Format, encode
from headgen_plugin.desk.output.job import Job


def print_results(job: Job, format: Format) -> None:
    layout, articles = LAYOUTS[format]((), job.options.candidates), job.articles()
    first = next(articles, None)
    if first is None:
        _print(layout.header())
        return
    results = job.load().write_many(chain([first], articles), batch_size=job.batch_size, **asdict(job.options))
    _print(layout.header())
    for result in results:
        _print(layout.record(result, {}))
        for note in layout.notes(result):
            print(note, file=sys.stderr)


def _print(text: str) -> None:
    sys.stdout.buffer.write(encode(text))
    sys.stdout.buffer.flush()
