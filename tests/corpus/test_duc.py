import shutil
from pathlib import Path

import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.text.sentences import split_sentences
from headgen_plugin.errors import UserError

DUC = Path(__file__).parents[1] / "fixtures/duc2004"


def test_documents_come_in_order_with_four_references():
    articles = list(read_articles([DUC]))
    assert [(article.id, len(article.headlines)) for article in articles] == [
        ("APW19981102.0101", 4),
        ("NYT19981109.0202", 4),
        ("APW19981020.0303", 4),
        ("APW19981024.0404", 4),
    ]
    assert articles[0].headlines[1] == "Velmora port halted as crane drivers walk out"
    assert split_sentences(articles[0].text) == [
        "Crane drivers at the harbour in Velmora began a strike on Monday, leaving 25 ships unable to unload.",
        '"We will stay out until spring," union leader Pia Holm said.',
        "The port handles half of the country's grain.",
    ]


def test_a_document_alone_has_no_headline():
    first = next(read_articles([DUC]))
    assert list(read_articles([DUC / "docs/d30001t" / first.id])) == [Article(first.id, first.text)]


def test_system_outputs_and_other_tasks_are_not_references(tmp_path):
    copy = shutil.copytree(DUC, tmp_path / "duc")
    for name in "D30001.P.10.T.17.APW19981102.0101", "D30001.M.100.T.A":
        (copy / "models/1" / name).write_text("Not a reference")
    assert list(read_articles([copy])) == list(read_articles([DUC]))


def test_missing_references_are_refused(tmp_path):
    copy = shutil.copytree(DUC, tmp_path / "duc")
    (copy / "models/1/D30002.P.10.T.E.APW19981024.0404").unlink()
    with pytest.raises(UserError, match=r"APW19981024\.0404 lacks references \(found 3\)"):
        next(read_articles([copy]))
    with pytest.raises(UserError, match=r"APW19981102\.0101 lacks references \(found 0\)"):
        next(read_articles([copy / "docs"]))
