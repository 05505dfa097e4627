"""Letters that T5's vocabulary lacks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.text.respelling import Respeller
from headgen_plugin.desk.text.subwords import END, PAD, UNKNOWN


def test_ids_are_fairseq_s(pipeline):
    assert [pipeline.subwords.pieces[token] for token in (PAD, END, UNKNOWN)] == ["<pad>", "</s>", "<unk>"]


@pytest.mark.parametrize(
    ("text", "read"),
    [("Škoda in Łódź", "Skoda in Lodz"), ("Ørsted’s “Işık”", 'Orsted\'s "Isik"'), ("Tokyo 東京 votes", "Tokyo votes")],
)
def test_a_missing_letter_is_read_as_its_plain_one(pipeline, text, read):
    assert pipeline.subwords.decode(pipeline.subwords.encode(text)) == read


@given(st.text())
def test_folding_keeps_the_length(pipeline, text):
    assert len(pipeline.subwords.fold(text)) == len(text)


@pytest.mark.parametrize(
    ("article", "written", "expected"),
    [
        ("Škoda is in Łódź.", "Skoda's Lodz-based plant", "Škoda's Łódź-based plant"),
        ("One Škoda was sold.", "Skodas sell in Skodaville", "Škodas sell in Skodaville"),
        ("She ate an éclair.", "Eclair Eaten", "Éclair Eaten"),
        ("Hawaiʻi votes.", "Hawai'i votes", "Hawaiʻi votes"),
        ("A résumé helps, so resume work.", "Work to resume", "Work to resume"),
        ("Dō sings à la mode.", "Does Do sing as well", "Does Dō sing as well"),
        ("Skoda is in Lodz.", "Skoda in Lodz", "Skoda in Lodz"),
    ],
)
def test_words_come_back_as_the_article_spells_them(pipeline, article, written, expected):
    assert Respeller(article, pipeline.subwords.fold)(written) == expected
