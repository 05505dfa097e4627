import pytest

from headgen_plugin.desk.corpus.filters import drop_reason
from headgen_plugin.desk.text.words import word_tokens

HEADLINE = "Velmora harbour reopens after strike"
SENTENCE = "The harbour at Velmora reopened on Monday after a long strike, officials said."


def sentence_of(tokens):
    return "harbour " * (tokens - 2) + "reopens."


@pytest.mark.parametrize("rule", ["basic", "namas", "namas-substring"])
@pytest.mark.parametrize(
    ("headline", "sentence", "reason"),
    [
        (HEADLINE, SENTENCE, None),
        (HEADLINE, "", "empty_article"),
        ("", "", "empty_article"),
        ("", SENTENCE, "empty_headline"),
        ("...", SENTENCE, "empty_headline"),
        ("word " * 61, SENTENCE, "long_headline"),
        ("x" * 401, SENTENCE, "long_headline"),
    ],
)
def test_every_rule_drops_unusable_pairs(rule, headline, sentence, reason):
    assert drop_reason(headline, sentence, rule, word_tokens) == reason


@pytest.mark.parametrize(
    ("headline", "sentence", "reason"),
    [
        (f"URGENT {HEADLINE}", SENTENCE, "wire_word"),
        (f"UPDATE2 {HEADLINE}", SENTENCE, "wire_word"),
        (f"{HEADLINE} ADV07", SENTENCE, "wire_word"),
        (f"NY104 {HEADLINE}", SENTENCE, "wire_word"),
        (f"ny### {HEADLINE}", SENTENCE, "wire_word"),
        (f"{HEADLINE} 1st Ld-Writethru", SENTENCE, "wire_word"),
        (f"{HEADLINE}?", SENTENCE, "question_or_bracket"),
        (f"{HEADLINE} (photos)", SENTENCE, "question_or_bracket"),
        (f"{HEADLINE} -lrb- photos -rrb-", SENTENCE, "question_or_bracket"),
        (f"{HEADLINE} By Ann Roe", SENTENCE, "byline_or_label"),
        (f"{HEADLINE}: officials", SENTENCE, "byline_or_label"),
        (f"{HEADLINE} - officials", SENTENCE, "byline_or_label"),
        ("Why I left the harbour", SENTENCE, "byline_or_label"),
        ("Nearby harbour re-opens at 10:30", SENTENCE, None),
        (HEADLINE, SENTENCE[:-1], "no_full_stop"),
        (HEADLINE, SENTENCE[:-1] + " in the U.S.", None),
        (HEADLINE, f'"{SENTENCE}"', None),
        (HEADLINE, sentence_of(10), "short_sentence"),
        (HEADLINE, sentence_of(11), None),
        (HEADLINE, sentence_of(99), None),
        (HEADLINE, sentence_of(100), "long_sentence"),
        ("Velmora harbour reopens", SENTENCE, "short_headline"),
        ("Velmora harbour reopens today", SENTENCE, None),
        ("long " * 49, SENTENCE, None),
        ("long " * 50, SENTENCE, "long_headline"),
        ("The ships sail on", SENTENCE, "no_shared_word"),
        ("LONG wait for ships", SENTENCE, None),
    ],
)
def test_namas_drops_what_basic_keeps(headline, sentence, reason):
    assert drop_reason(headline, sentence, "namas", word_tokens) == reason
    assert drop_reason(headline, sentence, "namas-substring", word_tokens) == reason
    assert drop_reason(headline, sentence, "basic", word_tokens) is None


@pytest.mark.parametrize("word", ["Japan", "capital", "weapons", "insurgents", "credits"])
def test_only_the_original_matches_inside_words(word):
    assert drop_reason(f"{HEADLINE} {word}", SENTENCE, "namas", word_tokens) is None
    assert drop_reason(f"{HEADLINE} {word}", SENTENCE, "namas-substring", word_tokens) == "wire_word"
