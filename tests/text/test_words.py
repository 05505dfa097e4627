import pytest
from hypothesis import given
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


@given(st.lists(st.text(max_size=4) | st.sampled_from([".", "...", "'", "’", ",", " ", "#", "DOTMULTI", "a", "1"])))
def test_tokens_are_the_sentence_in_order(parts):
    sentence = "".join(parts)
    tokens = word_tokens(sentence)
    assert all(token in sentence for token in tokens)
    assert "".join(tokens) == "".join(letter for letter in sentence if letter > " " and not letter.isspace())
