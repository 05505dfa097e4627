"""Where an article has each word of a headline."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check.places import evidence
from headgen_plugin.desk.stages.read import read

FILLER = "The weather stayed mild. "


def places(article, headline):
    return evidence(read(Article("", article)), headline).words


@pytest.mark.parametrize(
    ("marked", "headline", "word"),
    [
        (f"The council met. {FILLER * 60}The [council] closed Ansel bridge.", "Council closes bridge", "Council"),
        (f"The council met. {FILLER * 150}It [closed] Ansel bridge.", "Council closes bridge", "closes"),
        (
            "A mayor spoke. The police chief thanked a bus driver, and the port [chief] quit.",
            "Port chief quits",
            "chief",
        ),
        ("The mayor [stepped down] on Monday.", "Mayor resigns", "resigns"),
        ("In May it rained. In June a storm injured six [in] Port Ansel.", "Storm injures six in Port Ansel", "in"),
        ("He is 22. Rovers signed Belmar for $[22 million].", "Rovers sign Belmar for $22m", "22m"),
        ("The storm injured [seventeen] people.", "Storm injures 17", "17"),
        ("The [United Nations] sent aid.", "UN sends aid", "UN"),
        ("Floods hit [Italy] on Monday.", "Italian floods", "Italian"),
        ("[ESTERVALE], March 20 (NWS) - The dam held on Monday.", "Estervale dam holds", "Estervale"),
        ("🌊🌊 Cafe\u0301 Bay's “[dam]” held.", "🌊 Dam holds", "Dam"),
        ('<p class="dam">Smith &amp; Sons said the <b>[dam]</b> held.</p><p>It rained.</p>', "Dam holds", "Dam"),
        ("THE HARBOUR [DAM] HELD ON MONDAY,\r\nTHE ENGINEERS SAID.", "Dam holds", "Dam"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_word_has_its_true_place(marked, headline, word):
    article = marked.replace("[", "").replace("]", "")
    [found] = [each for each in places(article, headline) if headline[slice(*each.span)] == word]
    assert found.place == (marked.index("["), marked.index("]") - 1)


def test_a_word_that_the_article_lacks_has_no_place():
    article = "It rained in Eskby. Rovers won 3-2 against an Austrian side."
    headline = "Rovers visit Australia 3-1 in final"
    found = {headline[slice(*each.span)]: each for each in places(article, headline)}
    assert [word for word, each in found.items() if each.place] == ["Rovers"]
    assert article[slice(*found["Rovers"].sentence)] == "Rovers won 3-2 against an Austrian side."


@pytest.mark.slow
@settings(max_examples=40)
@given(st.text(), st.text())
def test_spans_lie_within_their_texts(text, headline):
    article, headline = f"The dam {text} held. {headline}", f"Dam {headline}"
    for word in places(article, headline):
        assert 0 <= word.span.start < word.span.end <= len(headline)
        assert word.place is None or 0 <= word.place.start < word.place.end <= len(article)
