import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from headgen_plugin.desk.text.words import word_tokens


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [
        ('"AT&T <won>," Dr. Roe said.', '" AT & T < won > , " Dr. Roe said .'),
        ("The U.S. paid $4.2bn for 1,300 vans.", "The U.S. paid $ 4.2bn for 1,300 vans ."),
        ("Roe's and Łódź’s", "Roe 's and Łódź ’s"),
        ("up #.# percent to #,###", "up #.# percent to #,###"),
        ("Wait... DOTMULTI", "Wait ... DOTMULTI"),
        ("a\x01b", "a b"),
        ("", ""),
    ],
)
def test_word_tokens(sentence, tokens):
    assert word_tokens(sentence) == tokens.split()


@pytest.mark.parametrize("sentence", ["Acme Inc. sold it. Then 1.2. Émile left, etc. über No. 5.", "See e.g. No. Ten."])
def test_abbreviations_are_judged_as_by_the_stock_tokeniser(sentence):
    assert word_tokens(sentence) == MosesTokenizer("en").tokenize(sentence, escape=False)


STOCK = MosesTokenizer("en")
PARTS = [*".,'`-\"( $_", " ", " ", "..", "s", "A", "No", "Dr", "1", "é", "É", "½", "—", "€", "\xa0", "字", "ि"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PARTS), max_size=10).map("".join))
def test_any_mix_of_marks_is_split_as_by_the_stock_tokeniser(sentence):
    assert word_tokens(sentence) == STOCK.tokenize(sentence, escape=False)


@pytest.mark.slow
def test_every_abbreviation_and_character_is_classed_as_by_the_stock_tokeniser():
    characters = map(chr, [*range(36, 0x530), *range(0x1E00, 0x2019), *range(0x201A, 0x2800), 0x1F600])
    sentences = [f"{prefix.split()[0]}. X {prefix.split()[0]}. 1" for prefix in STOCK.NONBREAKING_PREFIXES]
    for sentence in sentences + [f"x. {each}'s 1,{each} a{each}" for each in characters]:
        assert word_tokens(sentence) == STOCK.tokenize(sentence, escape=False)


@given(st.lists(st.text(max_size=4) | st.sampled_from([".", "...", "'", "’", ",", " ", "#", "DOTMULTI", "a", "1"])))
def test_tokens_are_the_sentence_in_order(parts):
    sentence = "".join(parts)
    tokens = word_tokens(sentence)
    assert all(token in sentence for token in tokens)
    assert "".join(tokens) == "".join(letter for letter in sentence if letter > " " and not letter.isspace())
