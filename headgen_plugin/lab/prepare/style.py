"""The stage that notes the corpus's headline case and its common words."""

from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Literal

from headgen_plugin.desk.inputs.pipeline import STYLE_FILE, Style
from headgen_plugin.desk.text.casing import is_title_case
from headgen_plugin.desk.text.lexicon import build_lexicon
from headgen_plugin.files import write_json
from headgen_plugin.lab.prepare.job import Job

SAMPLE_ARTICLES = 50_000


def learn_style(job: Job, out: Path) -> None:
    """With --like, new training articles set the case and add their words to the lexicon."""
    style = job.like.style if job.like else Style(None, [])
    if "train" in job.counts:
        lines = (line for row in job.sample(SAMPLE_ARTICLES) for line in (row["headline"], *row["sentences"]))
        style = Style(_headline_case(job), sorted({*style.lexicon, *build_lexicon(lines)}))
    write_json(out / STYLE_FILE, asdict(style))


def _headline_case(job: Job) -> Literal["sentence", "title"] | None:
    headlines = [row["headline"] for row in job.sample(SAMPLE_ARTICLES)]
    if not job.settings.recase or fmean(map(str.islower, headlines)) > 0.5:
        return None
    return "title" if fmean(map(is_title_case, headlines)) > 0.5 else "sentence"
