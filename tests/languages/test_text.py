"""Sentences, words, amounts, capitals and scores in languages other than English."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.languages import ENGLISH, language_of
from headgen_plugin.desk.text.segmenting import TextRules, segment
from headgen_plugin.desk.text.terms import TERM
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.bm25 import Retriever
from headgen_plugin.lab.evaluation.lead import lead_headline
from headgen_plugin.lab.evaluation.rouge import Rouge
from tests.languages.corpora import STORIES, article, records


def test_a_code_is_read_as_people_write_it():
    assert [language_of(code).code for code in ("DE", "de-AT", "deu", "pt_BR", "sw")] == ["de", "de", "de", "pt", "sw"]
    assert language_of("en-GB") == ENGLISH
    with pytest.raises(UserError, match="such as en, de or hi"):
        language_of("German")


def test_english_rules_are_stored_as_before():
    assert TextRules(96, False, True).as_json() == {"opening_tokens": 96, "mask_digits": False, "recase": True}
    assert TextRules(96, False, True, language="de").as_json()["language"] == "de"


@pytest.mark.parametrize("code", STORIES)
def test_sentences(code):
    for _, *sentences in STORIES[code]:
        assert segment(article(code, sentences), None, language_of(code)).sentences == sentences


def test_a_wrapped_line_gains_a_space_only_where_words_have_them():
    assert segment("港口\n停运。", None, language_of("zh")).sentences == ["港口停运。"]
    assert segment("Der Hafen\nruht.", None, language_of("de")).sentences == ["Der Hafen ruht."]


@given(st.sampled_from([*STORIES, "fr", "ja", "th"]), st.text("aÄя3 .?!。।क़'\"“”«»(好\n", max_size=40))
def test_splitting_loses_no_character(code, text):
    language, paragraph = language_of(code), " ".join(f"x{text}".split())
    sentences = language.sentences(paragraph)
    assert all(sentences)
    assert "".join(sentences).replace(" ", "") == "".join(language.words(paragraph)) == paragraph.replace(" ", "")


@pytest.mark.parametrize(
    ("code", "sentence", "words"),
    [
        ("hi", "पुल के लिए ७५ करोड़।", "पुल के लिए ७५ करोड़ ।"),
        ("zh", "拨款7500万建AI中心。", "拨 款 7500 万 建 AI 中 心 。"),
        ("de", "Gibt's #,# Grad (ca.)?", "Gibt's #,# Grad ( ca . ) ?"),
        ("fa", "می\u200cرود.", "می\u200cرود ."),
    ],
)
def test_words(code, sentence, words):
    assert language_of(code).words(sentence) == words.split()


def test_a_vowel_sign_splits_no_term_of_a_model_that_was_trained_without_a_language():
    assert TERM.findall("पुल के लिए") == ["पुल", "के", "लिए"]


@pytest.mark.parametrize(
    ("code", "text", "values"),
    [
        ("de", "1.000 oder 4,5 Mrd. bei -17 Grad, eine Million, eine Frau, Drei", "1000 4.5e9 -17 1e6 3"),
        ("de", "am 3.10.2024 von 10-12 Uhr, 1,250 kg", "3 10 2024 10 12 1.25"),
        ("ru", "75 000 и 2,5 млн, минус 4", "75000 2.5e6 -4"),
        ("hi", "७५ करोड़ और 1,50,000", "75e7 150000"),
        ("zh", "拨款7500万元，零下3度，１２人", "75e6 -3 12"),
        ("sw", "1,000 na 1.000 na 0.125 na 2,5", "1000 1000 0.125 2.5"),
    ],
)
def test_amounts(code, text, values):
    assert [amount.value for amount in language_of(code).numerals.amounts(text)] == list(map(Decimal, values.split()))


def test_capitals_are_never_taken_away():
    german = language_of("de")
    assert german.recase("Neue Brücke Kostet Geld", "Die neue Brücke kostet.") == "Neue Brücke Kostet Geld"
    assert german.apply_case("neue Brücke in NRW", "sentence") == "Neue Brücke in NRW"
    assert language_of("tr").apply_case("iki köprü", "title") == "İki Köprü"


@pytest.mark.parametrize("code", STORIES)
def test_rouge_counts_the_languages_words(code):
    language, headline = language_of(code), STORIES[code][2][0]
    rouge, words = Rouge(language=language), language.words(headline)
    assert rouge.score(words[0], [headline])["rouge1"].recall == pytest.approx(100 / len(words))
    assert "stem:none" in rouge.signature


def test_german_is_not_stemmed_as_english():
    assert Rouge(language=language_of("de")).score("Stadtrates", ["Stadtrate"])["rouge1"].f1 == 0


def test_the_baselines_find_words_without_spaces():
    chinese = language_of("zh")
    articles = [Article("", record["article"], (record["headline"],)) for record in records("zh")]
    assert lead_headline(articles[0], words=9, language=chinese) == "市政府宣布拨款7500万"
    assert Retriever(articles, chinese).headline(Article("", "港口因风暴关闭。")) == "风暴导致港口停运"
