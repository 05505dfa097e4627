import numpy as np

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.lab.evaluation.bm25 import Retriever
from tests.fairseq_layer.commands import headgen
from tests.prepare.running import corpus

TEXTS = ["the dam burst and the dam flooded the town", "the town voted", "the striker signed for the town club"]


def test_the_scores_are_those_of_bm25_in_lucene_s_form():
    retriever = Retriever(Article("", text, ("Title",)) for text in TEXTS)
    query, lengths = ["dam", "town", "the"], np.array([len(text.split()) for text in TEXTS])
    counts = np.array([[text.split().count(word) for word in query] for text in TEXTS])
    having = (counts > 0).sum(0)
    saturated = counts / (counts + 1.5 * (0.25 + 0.75 * lengths / lengths.mean())[:, None])
    expected = saturated @ np.log(1 + (3 - having + 0.5) / (having + 0.5))
    np.testing.assert_allclose(retriever.index.get_scores([retriever.ids[word] for word in query]), expected, rtol=1e-5)


def test_each_article_gets_its_nearest_neighbour_s_headline_or_an_empty_line(tmp_path):
    titles = ["Flood", "Vote\ntoday", ""]
    train = corpus(tmp_path / "a.jsonl", [{"article": a, "headline": h} for a, h in zip(TEXTS, titles, strict=True)])
    test = corpus(tmp_path / "b.jsonl", [{"article": text} for text in ("A DAM held.", "", "Striker?", "Who voted?")])
    assert headgen("bm25", test, "--train", train).text == "Flood\n\n\nVote today\n"
    assert "a corpus with headlines" in headgen("bm25", train, "--train", test, status=2).errors
