"""The stage that learns the vocabulary."""

from collections.abc import Iterator
from pathlib import Path

from headgen_plugin.desk.inputs.pipeline import RULES_FILE, SUBWORDS_FILE
from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.desk.text.subwords import Subwords
from headgen_plugin.desk.text.t5_subwords import pretrained_subwords
from headgen_plugin.desk.text.whole_words import WholeWords
from headgen_plugin.files import write_json
from headgen_plugin.lab.prepare.job import Job

SAMPLE_ARTICLES = 500_000
OPENING_SENTENCES = 3


def learn_subwords(job: Job, out: Path) -> None:
    write_json(out / RULES_FILE, job.settings.rules.as_json())
    if job.settings.pretrained:
        serialized = pretrained_subwords(job.settings.pretrained).serialized
    elif job.settings.whole_words:
        serialized = WholeWords.train(
            _lines(job), job.settings.vocab_size, language_of(job.settings.language)
        ).serialized
    else:
        serialized = Subwords.train(_lines(job), job.settings.vocab_size).serialized
    (out / SUBWORDS_FILE).write_bytes(serialized)


def _lines(job: Job) -> Iterator[str]:
    """Text like that which a model reads and writes: openings and headlines."""
    rules = job.settings.rules
    for row in job.sample(SAMPLE_ARTICLES):
        yield rules.target(row["headline"], row["sentences"])
        yield from map(rules.mask, row["sentences"][: OPENING_SENTENCES if rules.opening_tokens else 1])
