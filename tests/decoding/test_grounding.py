import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.stages.generate.draft import Draft, parse_chunk
from headgen_plugin.desk.stages.generate.grounding import GroundedQuotations, GroundedSymbols, GroundedWords
from headgen_plugin.desk.stages.generate.guarantees import Banned, Punctuation
from headgen_plugin.desk.stages.generate.quantities import GroundedNumbers, WholeAmounts

LEXICON = {"quash", "vote", "deny", "stop", "talks", "china", "crime", "crimes", "theft", "stupid", "murder"}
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
        (
            "$4.2 billion",
            ["$4.2bn", "$4.2 billion", "$4.2 bn", "$4,200,000,000"],
            ["$4.2", "4.2bn", "4.2 million", "billion"],
        ),
        ("$4.2bn", ["$4.2 billion", "$4.2-billion deal"], ["$4.2m", "4.2 deal", "42 billion"]),
        ("1,000 jobs", ["1000", "1,000", "one thousand"], ["100", "1", "10,000", "thousands"]),
        ("1,500,000 votes", ["1.5 million", "1.5m"], ["1.5", "15 million", "2 million"]),
        ("£5m", ["£5 million"], ["£5", "five million"]),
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
        ("cut by .25 percent", [".25 percent", "0.25%", "0.25 per cent"], ["25 percent", "25%", ".25", "2.5%"]),
        ("a $.99 app. It had 5 left.3 sold", ["$0.99", "$.99"], ["$99", "99", "0.5"]),
        ("hit -17 degrees", ["-17", "−17", "minus 17", "minus seventeen"], ["17", "seventeen", "-1"]),
        ("fell to −17 or minus 3", ["-17", "-3"], ["17", "3"]),
        ("lost -$4 million", ["-$4m"], ["$4 million"]),
        ("hit 17, won 3 -1\n-20 died", ["17", "1", "20"], ["-17", "minus 17"]),
        (
            "Rs. 4.5 lakh",
            ["Rs 4.5 lakh", "₹4.5 lakh", "Rs 450,000"],
            ["4.5 lakh", "Rs 4.5", "Rs 4.5 crore", "$4.5 lakh", "lakh"],
        ),
        ("45 of its 310 stores", ["45 of 310 stores", "45, 310"], ["45 310 stores", "310 45"]),
        ("in 2008 45 shut, and 3 of 12 more", ["2008 45 shut"], ["2008 3 shut", "3 12 shut"]),
        ("Rs 500 crore", ["Rs 500 crore", "₹5bn"], ["Rs crore", "Rs 500", "500 crores dollars"]),
        ("a 22-year-old for $22 million", ["$22 million", "$22m", "22"], ["$22", "22 dollars", "22%", "£22m"]),
        ("£3m, or 4 million US dollars", ["$4m", "4 million dollars", "£3 million"], ["$3m", "£4m", "USD 3 million"]),
        (
            "5 to 7.5 per cent of 9",
            ["5%", "7.5%", "7.5 percent", "9"],
            ["7.5", "five%", "7.5 rise", "9%", "9 per cent"],
        ),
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
        ("said Nasa to an MP", ["NASA", "MP"], ["NAS", "MPs"]),
        ("US and UK MPs saw Jordan and Ryan", ["MP"], ["USs", "UKs", "Jordans", "Ryans"]),
        ("she stole it, a criminal act", ["theft", "crimes"], ["murder", "stupid"]),
        ("she voted for it", ["talks"], ["crime", "crimes", "theft"]),
        ("of COVID-19", ["COVID"], ["COV"]),
        ("he vetoed it and forsook them", ["vetoes", "veto", "forsakes"], ["vetoe", "forsakeses", "forsaken"]),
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
    [
        ("5 percent", "5%", True),
        ("5 people", "5%", False),
        ("#MeToo", "#MeToo", True),
        ("a ⁇ b", "⁇", False),
        ("fell to −17 and", "&", False),
        ("M&S", "&", True),
    ],
)
def test_symbols(article, headline, expected):
    assert holds(GroundedSymbols(article), headline) is expected


@pytest.mark.parametrize(
    ("article", "whole", "broken"),
    [
        ("seized Rs. 4.5 lakh", ["seized Rs 4.5 lakh", "seized cash"], ["seized Rs in bus", "seized Rs", "Rs. seized"]),
        ("fell to -17 degrees", ["falls to -17 degrees"], ["falls to degrees", "Degrees fall"]),
        ("up 5%", ["up five percent"], ["up percent"]),
        ("gave 40 degrees, and degrees matter", ["degrees given"], []),
    ],
)
def test_a_unit_keeps_its_number(article, whole, broken):
    guarantee = WholeAmounts(article, GroundedNumbers(article))
    assert [text for text in whole + broken if holds(guarantee, text)] == whole


def test_a_number_may_start_with_its_sign_or_point():
    texts = ["-17", "−17,", ".25%", "(-$4m)", "$.99", "-cold", ".com", "--17"]
    assert [text for text in texts if holds(Punctuation(), f"at {text}")] == texts[:5]


def test_a_quotation_is_the_articles_words_in_its_order():
    guarantee = GroundedQuotations("She said the plan was not good for workers' rights.\nIda's rival agreed.")
    quoted = ["plan 'not good'", '"Not good," says Ida', "“the plan” is bad", "Ida's bad 'workers' rights' plan"]
    invented = ["he's 'stupid'", "'was good'", '"good not"', "‘plan’ and ‘bad’", "'rights Ida'", "'workers' bad plans'"]
    assert [text for text in quoted + invented if holds(guarantee, text)] == quoted


@pytest.mark.parametrize(
    ("banned", "covered", "allowed"),
    [
        ("child", "children Children's CHILD", "childhood"),
        ("woman", "women", "womb"),
        ("heroes", "hero", "heron"),
        ("thief", "Thieves", "theft"),
        ("sign", "Signed signing signs", "signal design"),
        ("stab", "stabbed stabbing", "stable"),
        ("shot", "shoots shooting", "short"),
        ("dox", "doxxed doxing doxes", "do"),
        ("Beyonce", "Beyoncé BEYONCÉ's", "beyond"),
        ("Łódź", "Lodz", "lodge"),
        ("US", "U.S. US's", "use"),
        ("steal car", "stole-cars", "car-stolen"),
    ],
)
def test_a_ban_covers_every_inflection_and_accent(banned, covered, allowed):
    words = f"{covered} {allowed}".split()
    assert [word for word in words if holds(Banned([banned]), f"a {word}")] == allowed.split()
