"""The selector's training cases, and its two forms."""

import numpy as np
import pytest

from headgen_plugin.desk.stages.select import Selector
from headgen_plugin.desk.stages.select.features import sentence_of, tokens_of
from headgen_plugin.errors import UserError
from headgen_plugin.lab.selecting.cases import CaseMaker, closest, story_of
from headgen_plugin.lab.selecting.train import read_stories, save_selector, train

TEXTS = [
    "The council voted on Tuesday to close the library.",
    "The mayor said that the books would move.",
    '"It is a sad day," she said.',
    "Repairs to the flooded roof would have cost $3 million.",
    "The post office has room.",
]
WORDS = sorted({token.lower() for text in TEXTS for token in tokens_of(text)})
ROWS = {word: row for row, word in enumerate(WORDS, 1)}
STORY = story_of("Council votes to close library", TEXTS, ROWS)


@pytest.mark.parametrize(
    ("headline", "key"), [("Council closes library", 0), ("Flooded roof costs $3 million", 3), ("A quiet week", None)]
)
def test_the_label_is_the_sentence_closest_to_the_headline(headline, key):
    assert closest(headline, STORY.sentences) == key


def test_cases_move_the_lead_down_and_keep_track_of_it():
    maker = CaseMaker(ROWS, 1)
    cases = [maker.case(STORY) for _ in range(200)]
    assert 0.3 < np.mean([case.key > 0 for case in cases]) < 0.8
    for case in cases:
        assert len(case.sentences) == len(case.furniture) and not case.furniture[case.key]
        assert case.sentences[case.key].topics <= STORY.sentences[0].topics


def test_a_trained_selector_is_stored_and_scores_as_its_network_does(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS) + 1, 16)).astype(np.float32)
    network = train([STORY] * 320, CaseMaker(ROWS, 1), vectors, epochs=4, seed=1)
    texts = [TEXTS[2], "Accept all", *TEXTS[:2], *TEXTS[3:], TEXTS[1], TEXTS[4]]
    sentences = [sentence_of(text, ROWS) for text in texts]
    # Beside a longer article, so that it is padded.
    news, furniture = network([sentences * 2, sentences]).detach()[1, : len(texts)].T
    scores = Selector(WORDS, network.arrays()).scores(texts)
    np.testing.assert_allclose(scores.news, news.softmax(0), atol=1e-5)
    np.testing.assert_allclose(scores.furniture, furniture.sigmoid(), atol=1e-5)
    assert scores.news.argmax() == 2

    save_selector(tmp_path / "out", WORDS, network.arrays())
    np.testing.assert_allclose(Selector.load(tmp_path / "out").scores(texts).news, scores.news, atol=0.01)


def test_a_corpus_without_headlines_is_refused(tmp_path):
    (tmp_path / "news.jsonl").write_text('{"article": "The library closed."}\n')
    with pytest.raises(UserError, match=r"news\.jsonl has no article"):
        read_stories(tmp_path / "news.jsonl", 10, ROWS)
