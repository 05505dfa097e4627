import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.subwords import BEGIN, END, PAD, UNKNOWN, Subwords
from headgen_plugin.errors import UserError
from tests.fairseq_layer.commands import examples

ARTICLES = [clean_line(record["article"]) for record in examples("train")]


@pytest.fixture(scope="module")
def subwords():
    return Subwords.train(ARTICLES, 600)


@given(st.text())
@example("Łódź ½ € 東京")
@example("™ ﬁ ① 👩‍🚀")
@example("<unk> </s> <0x41> ⁇ a▁b #")
def test_any_clean_text_survives_and_is_measured_in_characters(subwords, text):
    text = clean_line(text)
    tokens = subwords.encode(text)
    assert subwords.decode(tokens) == text
    assert all(token > UNKNOWN for token in tokens)
    assert sum(subwords.widths[token] for token in tokens) == len(f" {text}".rstrip())


def test_the_size_is_as_asked_or_adapts_to_a_small_corpus(subwords):
    assert len(subwords) == 600
    assert 600 < len(Subwords.train(ARTICLES[:20], 50_000)) < 10_000


def test_a_size_below_the_alphabet_is_refused():
    with pytest.raises(UserError, match="larger --vocab-size"):
        Subwords.train(ARTICLES, 100)


def test_training_is_repeatable(subwords):
    assert Subwords.train(ARTICLES, 600).serialized == subwords.serialized


def test_control_symbols_have_fairseqs_ids_and_spell_nothing(subwords):
    assert subwords.pieces[:4] == ["<s>", "<pad>", "</s>", "<unk>"]
    assert subwords.decode([BEGIN, *subwords.encode("Port shut"), UNKNOWN, END, PAD]) == "Port shut"


def test_half_a_character_is_left_out(subwords):
    assert subwords.decode(subwords.encode("To 東京")[:-1]) == "To 東"
