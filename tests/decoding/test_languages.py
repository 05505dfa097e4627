"""The search in other languages. The toy vocabulary spells their letters in bytes, which is the hardest case."""

import pytest

from headgen_plugin.desk.stages.generate.search import Search
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.text.languages import language_of
from tests.decoding.toys import ScriptedModel, source, subwords
from tests.languages.corpora import STORIES


def write(code, article, *texts, **options):
    search = Search(ScriptedModel(*texts), subwords(), splice_cost=1.0, language=language_of(code))
    return search.pools([source(article)], Options(max_tokens=100, **options))[0].proposals[0].text


def story(code):
    headline, *sentences = STORIES[code][0]
    return headline, "\n".join(sentences)


@pytest.mark.parametrize(
    ("code", "article", "text"),
    [
        *((code, *reversed(story(code))) for code in STORIES),
        ("de", "Der Streik endet am 3.10.2024.", "„Hand in Hand“: Streik hört am 3.10.2024 an"),
        ("ru", "Вышли 1 000 учителей.", "1 000 учителей"),
        ("hi", "पुल पर 75 करोड़ खर्च।", "७५ करोड़ का पुल"),
        ("fa", "او رفت.", "او می\u200cرود"),
    ],
)
def test_a_right_headline_is_left_alone(code, article, text):
    assert write(code, article, text) == text


@pytest.mark.parametrize(
    ("code", "bad"),
    [
        ("de", "Brücke für 75 Euro"),
        ("de", "Brücke für 75. Euro"),
        ("de", "Brücke für 75 Milliarden Euro"),
        ("de", "Stadt baut zwei Brücken"),
        ("ru", "Мост за 75 млрд"),
        ("hi", "पुल के लिए 75 लाख"),
        ("zh", "拨款750万元建桥"),
        ("zh", "拨款7500元建桥"),
    ],
)
def test_an_amount_is_the_articles(code, bad):
    good, article = story(code)
    assert write(code, article, bad, good, grounding=False) == bad
    assert write(code, article, bad, good) == good


def test_a_thousand_does_not_ground_one():
    assert write("de", "1.000 Lehrer streiken.", "1 Lehrer streikt", "1000 Lehrer streiken") == "1000 Lehrer streiken"


def test_a_language_without_rules_has_its_digits_grounded():
    assert write("sw", "Watu 17 wameumia.", "Watu 170 waumia", "Watu 17 waumia") == "Watu 17 waumia"


def test_a_limit_a_ban_and_a_required_phrase_need_no_spaces():
    good, article = story("zh")
    assert write("zh", article, good, "市政府建桥", max_chars=8) == "市政府建桥"
    assert write("zh", article, good, "市政府建桥", ban=["拨款"]) == "市政府建桥"
    assert write("zh", article, good, "市政府修建新桥获批", require=["新桥"]) == "市政府修建新桥获批"


def test_a_required_word_gains_no_mark():
    assert write("hi", "दिल्ली में बैठक हुई।", "दिल्ली में बैठक़", "आज बैठक हुई", require=["बैठक"]) == "आज बैठक हुई"
