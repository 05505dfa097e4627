import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.text.casing import apply_case, is_title_case, recase
from headgen_plugin.desk.text.lexicon import build_lexicon

ARTICLE = (
    "Police in New Zealand said that a new law lets police hold an iPhone sold on eBay.\n"
    "Quorvex, NASA and Mr. Bush met Anna van der Berg, a Russian, and the Prime Minister in May.\n"
    "Voters in the U.S. Senate race were told."
)
LEXICON = {"new", "law", "voters", "prime", "minister", "police", "meet", "bush"}


@pytest.mark.parametrize(
    ("headline", "expected"),
    [
        ("Police hold iPhone", "police hold iPhone"),
        ("Voting ends in Congo", "voting ends in Congo"),
        ("Voters told of law", "Voters told of law"),
        ("Quorvex's phone held", "Quorvex's phone held"),
        ("New Zealand passes law", "New Zealand passes law"),
        ("New law passes", "new law passes"),
        ("Russians hold phone", "Russians hold phone"),
        ("UNESCO holds phone", "UNESCO holds phone"),
        ("NASA: Police hold phone", "NASA: police hold phone"),
        ('"Law is new", says Bush', '"law is new", says Bush'),
        ("New Zealand Police Defend New Law On IPhone Sales", "New Zealand police defend new law on IPhone sales"),
        ("Anna Van Der Berg Meets NASA", "Anna van der Berg meets NASA"),
        ("NASA'S IPHONE SOLD IN U.S. BY QUORVEX", "NASA's iPhone sold in U.S. by Quorvex"),
        ("", ""),
    ],
)
def test_recase(headline, expected):
    assert recase(headline, ARTICLE) == expected


@pytest.mark.parametrize(
    ("headline", "expected"),
    [
        ("Police Defend a New Law on eBay Sales", True),
        ("POLICE DEFEND NEW LAW", True),
        ("Police defend a new law", False),
        ("New Zealand Prime Minister Anna Berg resigns", False),
        ("North American Daylight Saving Time to end on November 4", False),
        ("Fire in Niger", False),
    ],
)
def test_is_title_case(headline, expected):
    assert is_title_case(headline) is expected


@pytest.mark.parametrize(
    ("text", "style", "expected"),
    [
        ("police hold iPhone", "sentence", "Police hold iPhone"),
        ("eBay sued by NASA", "sentence", "eBay sued by NASA"),
        ('"law" is new', "sentence", '"Law" is new'),
        ("17 hurt in U.S. fire", "sentence", "17 hurt in U.S. fire"),
        ("eBay sues van der Berg over an iPhone", "title", "eBay Sues van der Berg Over an iPhone"),
        ("NASA's 3rd test: a law to vote on", "title", "NASA's 3rd Test: A Law to Vote On"),
        ("six-nation talks don't end in $4.2bn deal", "title", "Six-Nation Talks Don't End in $4.2bn Deal"),
        ("police van crashes", "title", "Police Van Crashes"),
    ],
)
def test_apply_case(text, style, expected):
    assert apply_case(text, style) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nasa buys iphone from Ebay", "NASA buys iPhone from eBay"),
        ("law lets Police hold Voters", "Law lets police hold voters"),
        ("law hits Quorvex and Bush", "Law hits Quorvex and Bush"),
        ("law hits quorvex", "Law hits Quorvex"),
        ("new law may hit new zealand", "New law may hit New Zealand"),
        ("russians meet prime minister", "Russians meet prime minister"),
    ],
)
def test_the_article_settles_names(text, expected):
    assert apply_case(text, "sentence", ARTICLE, LEXICON) == expected


@given(st.text("aAßİŉǆﬁ .:'-é\u0301", max_size=20), st.sampled_from(["sentence", "title"]))
def test_casing_keeps_the_length(text, style):
    assert len(apply_case(text, style, f"so {text.upper()}")) == len(text)


def test_the_lexicon_has_common_words_and_no_names():
    lines = ["Talks with Bush in China didn’t end, said President Li."] * 9 + ["a bush, 17 talks"] + ["a president"] * 3
    assert build_lexicon(lines) == ["a", "didn't", "end", "in", "president", "said", "talks", "with"]


def test_a_large_text_must_repeat_a_word():
    assert build_lexicon(["the port " * 500] * 101 + ["a tpyo", "ing " * 4, "rare " * 3]) == ["port", "rare", "the"]


def test_a_verb_brings_its_present_tense_unless_that_is_a_name():
    lexicon = build_lexicon(["they kill and killed the thing, said Bill Gates of a gate that was gated"])
    assert "kills" in lexicon
    assert not {"gates", "thes"} & set(lexicon)
