import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.text.cleaning import clean_line, mask_digits


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("Łódź ½ € 東京 ™ ﬁ", "Łódź ½ € 東京 ™ ﬁ"),
        ("Cafe\u0301", "Café"),
        ("Cafe\u200b\u0301", "Café"),
        (" a\rb\u2028c\x85d\xa0e▁f\t\n g\u3000", "a b c d e f g"),
        ("\ufeffco\xadop\u200ber\x00a\x1bte\u202e", "cooperate"),
        ("\x1b[1;32mgreen\x1b[0m", "green"),
        ("a \ud83d b", "a b"),
        ("wa\u200dter \u200c", "water"),
        ("می\u200cرود 👩\u200d🚀", "می\u200cرود 👩\u200d🚀"),
        ("\ufeff", ""),
    ],
    ids=ascii,
)
def test_clean_line(raw, clean):
    assert clean_line(raw) == clean


@given(st.text(st.characters() | st.sampled_from("e é\u0301\u200c\u200d\u200b\ud800\r▁\u037e\u212a")))
def test_clean_text_is_one_encodable_line_that_cleaning_leaves_alone(raw):
    clean = clean_line(raw)
    assert len(clean.encode().decode().splitlines()) <= 1
    assert clean_line(clean) == clean


def test_each_digit_is_masked():
    assert mask_digits("$4.2bn for 1,300 B-52s, ½ paid") == "$#.#bn for #,### B-##s, ½ paid"
