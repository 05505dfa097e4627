import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.stages.generate.draft import Draft, parse_chunk
from headgen_plugin.desk.stages.generate.grounding import GroundedNumbers, GroundedSymbols, GroundedWords

LEXICON = {"quash", "vote", "deny", "stop", "talks", "china"}
NUMBER_PARTS = [
    "0",
    "007",
    "4.2",
    "$5m",
    "10-15",
    "9" * 40,
    "a",
    "half",
    "twenty",
    "one",
    "first",
    "hundred",
    "trillion",
]


def holds(guarantee, headline):
    draft = Draft()
    for chunk in map(parse_chunk, headline.split()):
        draft = draft.plus(chunk)
        if not (guarantee.admits(chunk) and guarantee.allows(draft)):
            return False
    return guarantee.accepts(draft)


@pytest.mark.parametrize(
    ("article", "grounded", "invented"),
    [
        ("17 hurt", ["17", "seventeen", "Seventeen"], ["170", "1", "7", "1.7", "17th", "seventy", "17 million", "17m"]),
        ("170 or 1.7", ["170", "1.7"], ["17", "seventeen", "70", "1"]),
        ("Twenty-one hurt", ["21", "twenty-one", "twenty one"], ["20", "twenty", "one", "1", "twenty-two"]),
        ("$4.2 billion", ["$4.2bn", "$4.2 billion", "4.2 bn", "4,200,000,000"], ["$4.2", "4.2 million", "billion"]),
        ("$4.2bn", ["$4.2 billion", "$4.2-billion deal"], ["$4.2m", "4.2 deal", "42 billion"]),
        ("1,000 jobs", ["1000", "1,000", "one thousand"], ["100", "1", "10,000", "thousands"]),
        ("1,500,000 votes", ["1.5 million", "1.5m"], ["1.5", "15 million", "2 million"]),
        ("£5m", ["£5 million", "five million"], ["5"]),
        ("the 100m final", ["100m"], ["100 million"]),
        ("a million homes", ["1 million", "one million"], ["one", "2 million"]),
        ("half a million homes", ["half a million"], ["1 million", "one million"]),
        ("two hundred and fifty men", ["250"], ["200", "50", "two"]),
        ("between two hundred and three hundred", ["200", "300"], ["203"]),
        ("the 3rd try", ["third", "3rd"], ["3", "three", "second"]),
        ("her twenty-first win", ["21st"], ["first", "21", "20"]),
        ("a 17-year-old ran 40km", ["17", "40 km"], ["4"]),
        ("an F-16 and COVID-19", ["F-16", "F-16's", "Covid-19"], ["16", "19", "F-19"]),
        ("won 3-1 in mid-2005", ["3-1", "three", "2005"], ["1-3", "3-2"]),
        ("hundreds fled", ["hundreds"], ["hundred", "100", "dozens"]),
        ("in 2005 two died", ["2005", "two", "2"], ["2007"]),
    ],
)
def test_numbers(article, grounded, invented):
    guarantee = GroundedNumbers(article)
    assert [text for text in grounded + invented if holds(guarantee, text)] == grounded


@given(st.lists(st.sampled_from(NUMBER_PARTS), min_size=1, max_size=6).map(" ".join))
def test_any_run_of_numbers_grounds_itself(text):
    assert holds(GroundedNumbers(text), text)


@pytest.mark.parametrize(
    ("article", "grounded", "invented"),
    [
        ("in Iran", ["Iran", "Iran's", "Iran’s", "iran"], ["Ira", "Iraq", "Iranian", "Irans", "iRan"]),
        ("in Iran's south", ["Iran"], ["Iranians"]),
        ("a Russian and two Iraqis", ["Russians", "Iraqi"], ["Russia", "Iraq"]),
        ("in Nigeria and Austria", ["Nigeria"], ["Niger", "Australia"]),
        ("to Hamas, William and Paris", ["Hamas"], ["Hama", "Williams", "Pari"]),
        ("the U.S. and UK", ["US", "U.S.", "U.K.", "U.S.-UK"], ["U.S", "UN", "U"]),
        ("told us who won", ["us", "who"], ["US", "WHO"]),
        ("said Nasa to an MP", ["NASA", "MPs"], ["NAS"]),
        ("of COVID-19", ["COVID"], ["COV"]),
        ("a city quashed taxes", ["cities", "quashes", "tax"], ["citys", "quashs", "taxe", "Cities"]),
        ("denied, stopped, voting", ["denies", "stops", "votes"], ["deni", "stopps", "vots"]),
        ("an agency investigates", ["investigate", "talks"], ["ag", "inv", "agencyin", "Talks", "China"]),
    ],
)
def test_words_in_mid_headline(article, grounded, invented):
    guarantee = GroundedWords(article, LEXICON)
    assert [word for word in grounded + invented if holds(guarantee, f"for {word}")] == grounded


def test_only_a_common_word_may_open_with_a_capital_that_the_article_lacks():
    guarantee = GroundedWords("in Iran", LEXICON)
    assert holds(guarantee, "Talks in Iran")
    assert not holds(guarantee, "Iraq in talks")


@pytest.mark.parametrize(
    ("article", "headline", "expected"),
    [("5 percent", "5%", True), ("5 people", "5%", False), ("#MeToo", "#MeToo", True), ("a ⁇ b", "⁇", False)],
)
def test_symbols(article, headline, expected):
    assert holds(GroundedSymbols(article), headline) is expected
