import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.segmenting import MAX_ARTICLE_CHARS, MAX_SENTENCE_CHARS, MAX_SENTENCES, TextRules, segment


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("VELMORA (AP) - Dr. Roe left. She is 61.", ["Dr. Roe left.", "She is 61."]),
        ("no sentence end at all", ["no sentence end at all"]),
        ("The port\rreopened\x85on\u2028Monday.", ["The port reopened on Monday."]),
        ("", []),
        ("\ufeff \n", []),
    ],
)
def test_sentences_are_clean_and_whole(text, sentences):
    assert segment(text) == (sentences, False)


def test_a_corpus_own_split_is_kept_and_only_its_first_sentence_loses_a_dateline():
    given = ["", "ROME (AP) - It rained. It poured.", " ", "OSLO (AP) - It  snowed."]
    assert segment("ignored", given) == (["It rained. It poured.", "OSLO (AP) - It snowed."], False)


@pytest.mark.parametrize(("count", "cut"), [(MAX_SENTENCES, False), (MAX_SENTENCES + 1, True)])
def test_many_sentences_are_cut_and_flagged(count, cut):
    assert segment("The port shut. " * count) == (["The port shut."] * MAX_SENTENCES, cut)


def test_a_long_article_is_cut_at_a_sentence_end():
    sentence = "The " + "very " * 300 + "end."
    whole = MAX_ARTICLE_CHARS // (len(sentence) + 1)
    assert segment(f"{sentence} " * (whole + 5)) == ([sentence] * whole, True)


def test_an_endless_sentence_is_cut_between_words_if_it_has_any():
    assert segment("harbour " * 50_000) == ([" ".join(["harbour"] * (MAX_SENTENCE_CHARS // 8))], True)
    assert segment("東" * 3000) == (["東" * MAX_SENTENCE_CHARS], True)


@given(st.text())
def test_every_sentence_is_one_clean_line(text):
    assert all(sentence and sentence == clean_line(sentence) for sentence in segment(text).sentences)


@pytest.mark.parametrize(
    ("mask_digits", "recase", "target"),
    [
        (False, False, "Ferry To Velmora Saves 17"),
        (True, False, "Ferry To Velmora Saves ##"),
        (False, True, "ferry to Velmora saves 17"),
    ],
)
def test_a_target_follows_the_rules(mask_digits, recase, target):
    sentences = ["The ferry to Velmora saves 17 people a year."]
    assert TextRules(0, mask_digits, recase).target("Ferry To Velmora Saves 17", sentences) == target


def test_doc2vec_reads_lower_case_words_with_whole_masked_numbers():
    assert TextRules(0, True, False).lower_words("Roe paid 1,250.") == ["roe", "paid", "#,###", "."]
