"""The select stage: the built-in selector on articles, and the passage that given scores lead to."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.stages.select import Selector, select
from headgen_plugin.desk.stages.select.selector import BUILT_IN, INDEX, WEIGHTS, SentenceScores
from headgen_plugin.errors import UserError

ROOT = Path(__file__).parents[2]
PIPELINE = TextPipeline(BUILT_IN.with_name("fast"))
LEAD = "The town council of Brackwell voted on Tuesday to close the Orlen Street library after a flood."
BODY = "Mayor Ida Fenwick said the library's books would move to the school. The council put repairs at $3 million."


def passage_of(text, selector=None, **options):
    passage = select(read(Article("a", text)), PIPELINE, Options(**options), selector or Selector.load())
    return passage.news_first[: len(passage.numbers)]


@pytest.mark.parametrize(
    "before",
    [
        "Edna Moss has borrowed a book every week since 1974. She likes the ones with maps.",
        "The carpet squelches underfoot. Swollen paperbacks lie in heaps by the door.",
        '"I cried when I saw it," says Edna Moss.',
        "What is a town without its books? Few people here want to find out.",
        "Volunteers carry boxes from the library in Brackwell on Monday. (GNA Photo/Luka Demir)",
        "Like what you read? Get our weekly email, free, and never miss a thing.",
        "This site and its partners use cookies to measure visits. You can refuse them in the settings.",
        "Editor's note: this report has been updated with the mayor's reply.",
    ],
)
def test_the_passage_starts_at_the_news(before):
    assert passage_of(f"{before}\n\n{LEAD}\n\n{BODY}")[0] == LEAD


@pytest.mark.parametrize(
    ("name", "start"),
    [("cookie-banner.html", "The town council"), ("italic-note.md", "The town council"), ("topics-line.html", "Compl")],
)
def test_a_saved_page_gives_its_story(name, start):
    [article] = read_articles([ROOT / "tests/fixtures/newsroom" / name])
    assert start in passage_of(article.text)[0]


def test_most_delayed_leads_are_found():
    articles = list(read_articles([ROOT / "benchmarks/cases/delayed.valid.jsonl"]))
    assert sum(passage_of(article.text)[0] in article.fields["key"] for article in articles) >= 13


def test_ordinary_articles_keep_their_opening():
    readings = list(map(read, read_articles([ROOT / "benchmarks/cases/checking.valid.jsonl"])))
    moved = [
        reading.article.id
        for reading in readings
        if select(reading, PIPELINE, Options(), Selector.load()) != select(reading, PIPELINE, Options())
    ]
    assert len(moved) <= 2, moved


def test_furniture_inside_the_story_is_left_out():
    assert "newsletter" not in " ".join(passage_of(f"{LEAD}\n\nSign up for our free newsletter here.\n\n{BODY}"))


@pytest.mark.parametrize(
    "text", ["", "Yes.", "Sign up now.\n\nSubscribe today.", "東京。\n\n大阪。", "a " * 3000 + "\n\nb", "1.\n\n2."]
)
def test_any_text_with_a_sentence_has_a_passage(text):
    assert bool(passage_of(text)) == bool(text)


class Given:
    """A selector whose scores are known."""

    def __init__(self, news, furniture=()):
        self.news, self.furniture = news, furniture

    def scores(self, texts):
        places = range(len(texts))
        return SentenceScores(np.array([self.news.get(n, 0.0) for n in places]), np.isin(places, self.furniture) * 1.0)


SHORT = ["Ann came home.", "She won the cup.", "Sign up with Cy.", "Bo lost.", "Then Cy Orr cheered.", "Di left."]


@pytest.mark.parametrize(
    ("selector", "options", "numbers"),
    [
        (Given({0: 1}), {}, [0, 1, 2, 3, 4, 5]),
        (Given({0: 1}, [2]), {}, [0, 1, 3, 4, 5]),
        (Given({3: 1}), {}, [3, 4, 5]),
        (Given({0: 0.4, 3: 0.6}), {}, [0, 1, 2, 3, 4, 5]),  # In doubt, the opening.
        (Given({1: 1}), {}, [0, 1, 2, 3, 4, 5]),  # "She" needs the sentence before.
        (Given({1: 1}, [0]), {}, [1, 2, 3, 4, 5]),
        (Given({0: 1}, [2]), {"require": ["cy"]}, [4, 5]),
        (Given({0: 1}, [2]), {"require": ["Di", "Ann"]}, [0, 1, 3, 4, 5]),
        (Given({0: 1}, [2]), {"require": ["left"]}, [0, 1, 3, 4, 5]),  # Only a name changes the subject.
        (Given({3: 1}), {"require": ["Nobody"]}, [3, 4, 5]),
        (Given({3: 1}), {"require": ["Di"], "passage": [(0, 3)]}, [0]),
    ],
)
def test_the_passage_follows_from_the_scores(selector, options, numbers):
    assert passage_of("\n\n".join(SHORT), selector, **options) == [SHORT[number] for number in numbers]


def test_required_sentences_come_before_others_in_the_budget():
    filler = " ".join(["The river rose again and again through the night."] * 20)
    passage = passage_of(f"{LEAD} {filler} Ingrid Tessaly objected.", Given({0: 1}), require=["Brackwell", "Tessaly"])
    assert (passage[0], passage[-1]) == (LEAD, "Ingrid Tessaly objected.")
    assert sum(len(PIPELINE.subwords.encode(sentence)) for sentence in passage) <= PIPELINE.rules.opening_tokens


def test_a_sentence_far_down_needs_more_to_be_the_key():
    text = " ".join(f"It rained on day {day}." for day in range(40))
    assert passage_of(text, Given({3: 0.3, 30: 0.7}))[0] == "It rained on day 3."


def test_a_damaged_or_newer_selector_is_refused(tmp_path):
    folder = shutil.copytree(BUILT_IN, tmp_path / "select")
    (folder / WEIGHTS).write_bytes(b"")
    with pytest.raises(UserError, match="damaged"):
        Selector.load(folder)
    (folder / INDEX).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(UserError, match="upgrade headgen"):
        Selector.load(folder)
