"""Which split an article belongs to."""

import hashlib
from collections.abc import Iterator

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.lab.prepare.job import UNSPLIT, Job

HELD_OUT_SHARE = 0.05
HASHED_CHARS = 200


def position(article: Article) -> float:
    """A number in [0, 1) that depends on the article's start alone, so that copies of a story share a split."""
    start = clean_line(article.text[: 10 * HASHED_CHARS])[:HASHED_CHARS].casefold()
    return int.from_bytes(hashlib.sha256(start.encode()).digest()[:6]) / 2**48


def assign_splits(job: Job) -> Iterator[tuple[str, Article]]:
    if UNSPLIT not in job.sources:
        for split in job.sources:
            yield from ((split, article) for article in job.articles(split))
        return
    test_end, valid_end = _bounds(job.articles(UNSPLIT))
    for article in job.articles(UNSPLIT):
        place = position(article)
        yield "test" if place <= test_end else "valid" if place <= valid_end else "train", article


def _bounds(articles: Iterator[Article]) -> tuple[float, float]:
    """The last positions of the test and validation sets: 5% each, or one article each if chance leaves one empty."""
    places, shares = set(), set()
    for article in articles:
        if clean_line(article.text) and any(map(clean_line, article.headlines)):
            places.add(place := position(article))
            shares.add(int(place / HELD_OUT_SHARE))
            if {0, 1} < shares:
                return HELD_OUT_SHARE, 2 * HELD_OUT_SHARE
    test_end, valid_end = sorted(places)[:2] if len(places) > 2 else (-1, -1)
    return test_end, valid_end
