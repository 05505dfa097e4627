"""Joining the model-written headlines that `fast` learns from to their passages."""

import re
from pathlib import Path

import pytest

from headgen_plugin import UserError
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.lab.prepare.written_pairs import FORMAT, key_of, read_headlines, written_pairs

LEAD, SECOND = "Eskby council has declined to approve a rent cap.", "Landlords welcomed the vote on Monday."
STORED = Path(__file__).parents[2] / "scripts" / "recipes" / "fast-headlines.txt.xz"


def test_a_lead_gets_its_article_and_a_later_sentence_stands_alone(tmp_path):
    lines = [FORMAT, f"{key_of(LEAD)} [0:13] [18:25]s [40:48]", f"{key_of(LEAD)} [40:48] off"]
    (tmp_path / "given").write_text(
        "\n".join([*lines, f"{key_of(SECOND)} [0:17] [23:27]", "0123456789 Of no sentence"])
    )
    article = Article("a", f"{LEAD} {SECOND}")
    pairs = written_pairs([article, article], read_headlines(tmp_path / "given"))
    assert [pair[1:] for pair in pairs] == [
        ("Eskby council declines rent cap", f"{LEAD}\n\n{SECOND}"),
        ("rent cap off", f"{LEAD}\n\n{SECOND}"),
        ("Landlords welcome vote", SECOND),
    ]


def test_blank_lines_and_trailing_spaces_are_nothing(tmp_path):
    (tmp_path / "given").write_text(f"{FORMAT} \n\n0123456789 [0:5] wins \n \n")
    assert read_headlines(tmp_path / "given") == {"0123456789": ["[0:5] wins"]}


def test_another_file_is_refused(tmp_path):
    (tmp_path / "other").write_text("headgen written headlines 2\n")
    with pytest.raises(UserError, match="other doesn't begin with"):
        read_headlines(tmp_path / "other")


def test_the_recipe_s_file_holds_places_and_not_the_corpora_s_text():
    headlines = [each for group in read_headlines(STORED).values() for each in group]
    assert len(headlines) > 50_000
    assert not [each for each in headlines if re.search(r"\b[A-Z][a-z]{3,} [A-Z][a-z]{3,} [A-Z][a-z]{3,}", each)]
