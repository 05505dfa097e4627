"""The stage that notes the corpus's headline case and its common words."""

import logging
from dataclasses import asdict
from pathlib import Path

from headgen_plugin.desk.inputs.pipeline import STYLE_FILE, Style
from headgen_plugin.desk.text.english import FUNCTION_WORDS
from headgen_plugin.desk.text.languages import ENGLISH, language_of
from headgen_plugin.files import write_json
from headgen_plugin.lab.prepare.job import Job

logger = logging.getLogger(__name__)

SAMPLE_ARTICLES = 50_000
# A third of the words of English news are function words. German shares "in", "an" and "was", which make a twentieth.
_LEAST_ENGLISH_SHARE = 0.12


def learn_style(job: Job, out: Path) -> None:
    """With --like, new training articles set the case and add their words to the lexicon."""
    style = job.like.style if job.like else Style(None, [])
    if "train" in job.counts:
        language = language_of(job.settings.language)
        if language == ENGLISH:
            _warn_unless_english(job)
        lines = (line for row in job.sample(SAMPLE_ARTICLES) for line in (row["headline"], *row["sentences"]))
        headlines = [row["headline"] for row in job.sample(SAMPLE_ARTICLES)]
        case = language.case_of(headlines) if job.settings.recase else None
        style = Style(case, sorted({*style.lexicon, *language.common_words(lines)}))
    write_json(out / STYLE_FILE, asdict(style))


def _warn_unless_english(job: Job) -> None:
    words = [word for row in job.sample(200) for sentence in row["words"] for word in sentence]
    if sum(word in FUNCTION_WORDS for word in words) < _LEAST_ENGLISH_SHARE * len(words):
        logger.warning("Warning: the articles don't look like English. If they aren't, prepare them with --language.")
