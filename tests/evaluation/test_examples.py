from pathlib import Path

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.text.sentences import split_sentences

EXAMPLES = Path(__file__).parents[2] / "examples"
SPLITS = {name: list(read_articles([EXAMPLES / f"{name}.jsonl"])) for name in ("train", "valid", "test")}
ARTICLES = [article for articles in SPLITS.values() for article in articles]


def test_the_splits_have_their_documented_sizes():
    assert {name: len(articles) for name, articles in SPLITS.items()} == {"train": 60, "valid": 8, "test": 8}


def test_nothing_repeats_within_or_across_splits():
    for field in ("id", "text", "headlines"):
        assert len({getattr(article, field) for article in ARTICLES}) == len(ARTICLES), field


def test_each_has_several_sentences_and_one_short_headline():
    for article in ARTICLES:
        (headline,) = article.headlines
        assert 4 <= len(split_sentences(article.text)) <= 7, article.id
        assert 5 <= len(headline.split()) <= 11, article.id
