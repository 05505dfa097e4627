"""The first stage: read, split into sentences and words, filter, and count."""

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from tqdm import tqdm

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.filters import FilterRule, drop_reason
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import records_file, sentences_file
from headgen_plugin.lab.prepare.job import UNSPLIT, Job
from headgen_plugin.lab.prepare.settings import Settings
from headgen_plugin.lab.prepare.splitting import assign_splits, position


class KeptPair(NamedTuple):
    """An article and headline that passed the filters, as the lines to be written for it."""

    split: str
    record: dict[str, Any]
    text: dict[str, Any]
    position: float


class Dropped(NamedTuple):
    split: str
    reason: str


@dataclass
class Tally:
    """One split's counts for the manifest."""

    kept: int = 0
    sentences: int = 0
    cut: int = 0
    dropped: Counter[str] = field(default_factory=Counter)


def write_records(job: Job, out: Path) -> dict[str, dict[str, Any]]:
    """Write each split's records and sentences, and return the counts."""
    rules = _filter_rules(job)
    examined = job.map(partial(_examine, settings=job.settings, rules=rules), assign_splits(job))
    sampled = {split for split in rules if split != "train" and job.settings.held_out}
    tallies: dict[str, Tally] = defaultdict(Tally, {split: Tally() for split in job.sources if split != UNSPLIT})
    with ExitStack() as stack:
        files: dict[str, TextIO] = {}
        progress = tqdm(examined, desc="Reading", unit=" articles", disable=None)
        for item in _sample(progress, sampled, job.settings.held_out or 0):
            tally = tallies[item.split]
            if isinstance(item, Dropped):
                tally.dropped[item.reason] += 1
                continue
            tally.kept += 1
            tally.sentences += len(item.text["sentences"])
            tally.cut += item.text["cut"]
            for name, row in (records_file(item.split), item.record), (sentences_file(item.split), item.text):
                if name not in files:
                    # A lone surrogate, which JSON input can hold, is written back as its JSON escape.
                    files[name] = stack.enter_context(
                        (out / name).open("w", encoding="utf-8", errors="backslashreplace")
                    )
                print(json.dumps(row, ensure_ascii=False), file=files[name])
    _refuse_empty(job, tallies)
    return {split: vars(tallies[split]) for split in ("train", "valid", "test") if split in tallies}


def _filter_rules(job: Job) -> dict[str, FilterRule]:
    """A test set that the user names is kept whole, so that its lines match theirs."""
    splits = ["train", "valid", "test"] if job.settings.filter_test or UNSPLIT in job.sources else ["train", "valid"]
    return dict.fromkeys(splits, job.settings.filter)


def _examine(
    articles: list[tuple[str, Article]], settings: Settings, rules: dict[str, FilterRule]
) -> list[KeptPair | Dropped]:
    results: list[KeptPair | Dropped] = []
    language = language_of(settings.language)
    for split, article in articles:
        sentences, cut = segment(article.text, article.sentences, language)
        headlines = list(filter(None, map(clean_line, article.headlines)))
        headline = headlines[0] if headlines else ""
        if split in rules:
            if reason := drop_reason(headline, sentences[0] if sentences else "", rules[split], language.words):
                results.append(Dropped(split, reason))
                continue
            headlines = list(map(settings.rules.mask, headlines))
        record = {"id": article.id, "article": article.text, "headline": headlines}
        words = list(map(settings.rules.lower_words, sentences))
        text = {"headline": headline, "sentences": sentences, "words": words, "cut": cut}
        results.append(KeptPair(split, record, text, position(article)))
    return results


def _sample(items: Iterable[KeptPair | Dropped], splits: set[str], most: int) -> Iterator[KeptPair | Dropped]:
    """Keep, of each of `splits`, the `most` pairs with the highest hashes, in their input order."""
    heaps: dict[str, list[tuple[float, int, KeptPair]]] = defaultdict(list)
    for index, item in enumerate(items):
        if isinstance(item, Dropped) or item.split not in splits:
            yield item
            continue
        heapq.heappush(heaps[item.split], (item.position, index, item))
        if len(heaps[item.split]) > most:
            heapq.heappop(heaps[item.split])
            yield Dropped(item.split, "not_sampled")
    for heap in heaps.values():
        yield from (pair for _, _, pair in sorted(heap, key=lambda entry: entry[1]))


def _refuse_empty(job: Job, tallies: dict[str, Tally]) -> None:
    for split, tally in (tallies or {"train": Tally()}).items():
        if not tally.kept:
            first, *others = job.sources.get(split) or job.sources[UNSPLIT]
            files = f"{first} and {len(others)} more" if others else first
            reasons = ", ".join(f"{count} {reason}" for reason, count in tally.dropped.most_common())
            cause = f"every pair was dropped ({reasons})" if reasons else "there is no article in it"
            strict = any(not reason.startswith("empty") for reason in tally.dropped) and job.settings.filter != "basic"
            remedy = "give more articles, or --filter basic" if strict else "each needs an article and a headline"
            raise UserError(f"{files}: nothing is left for the {split} split: {cause}; {remedy}")


Pair = KeptPair  # Its released name.
