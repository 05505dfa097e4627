"""Style and fit of a given text, which need no model."""

from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.house.checking import check_in_style
from headgen_plugin.desk.house.copydesk import Copydesk
from headgen_plugin.desk.house.style import HouseStyle, Slot
from headgen_plugin.desk.house.trimming import trims
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.text.languages import language_of

ARTICLE = (
    "The United States will pay $4 billion to repair Pearl Harbor, the Bank of Arlen said on Monday. "
    "About 300 workers left the harbor after Ines van Dorn met the Labor Party. Glenn Hatcher sold an iPad."
)
SPELL = {"United States": "US", "U.S.": "US", "harbor": "harbour", "labor": "labour", "organize": "organise"}
SPELL |= {"billion": "bn", "percent": "%", "Jan": "Jan.", "member of parliament": "MP", "Bank of Arlen": "Arlbank"}
PRINT = Slot("print", "print", lines=2, line_width=24)


def desk(article=ARTICLE, language="en", **style):
    return Copydesk(HouseStyle.load(style), read(Article("", article), language_of(language)))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("United States' envoy tells us of U.S.-led talks", "US' envoy tells us of US-led talks"),
        ("Harbor reopens as harbors organized labor", "Harbour reopens as harbours organised labour"),
        ("Labor Party visits Pearl Harbor", None),
        ("Fund pays $4 billion, up 5 percent", "Fund pays $4bn, up 5%"),
        ("A billion people, two percent of them", None),
        ("Vote on Jan 3 or Jan. 4", "Vote on Jan. 3 or Jan. 4"),
        ("Police hold a member of parliament", "Police hold an MP"),
        ('Envoy: "the United States is back"', None),
        ("U.S.A. wins at harbor.com", None),
    ],
)
def test_house_spellings_leave_names_and_quotations_alone(text, printed):
    assert desk(spell=SPELL).spelled(text) == (printed or text)
    assert desk(spell=SPELL).spelled(printed or text) == (printed or text)


@pytest.mark.parametrize(
    ("case", "printed"),
    [
        ("title", "Ines van Dorn Steps Down From Bank After iPad Deal: A Blow to the Port It Relies On"),
        ("chicago", "Ines van Dorn Steps Down from Bank after iPad Deal: A Blow to the Port It Relies On"),
    ],
)
def test_title_cases(case, printed):
    text = "Ines van Dorn steps down from bank after iPad deal: a blow to the port it relies on"
    assert desk().finished(text, case) == printed
    assert desk().breaches(printed, case) == []


@pytest.mark.parametrize(
    ("case", "typed", "mended"),
    [
        ("sentence", "Workers Leave Pearl Harbor For A Week", "Workers leave Pearl Harbor for a week"),
        ("sentence", "WORKERS LEAVE PEARL HARBOR", "Workers leave Pearl Harbor"),
        ("sentence", "workers meet Gordon Brown", "Workers meet Gordon Brown"),
        ("title", "Workers Leave\nwith The Bank", "Workers Leave\nWith the Bank"),
        ("chicago", "Workers Leave With Pay", "Workers Leave with Pay"),
    ],
)
def test_the_wrong_case_is_one_breach_with_its_fix(case, typed, mended):
    [breach] = desk().breaches(typed, case)
    assert typed[: breach.span.start] + breach.fix + typed[breach.span.end :] == mended
    assert desk().breaches(mended, case) == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Mayor slammed as boffins hit out at slamming", ["slammed", "boffins", "hit out", "slamming"]),
        ("Islam scholar hits back, and out", []),
        ("Glenn T. Hatcher's farm and the HATCHERS", ["Glenn T. Hatcher", "HATCHERS"]),
        ("Ex-Glenn aide, hatcher and Munoz", ["Glenn", "hatcher", "Munoz"]),
        ("Thatcher will buy a van", []),
    ],
)
def test_bans_and_every_part_of_a_withheld_name(text, found):
    checked = desk(ban=["slam", "boffin", "hit out"], never_name=["Glenn Hatcher", "Will van Muñoz"])
    assert [text[slice(*breach.span)] for breach in checked.breaches(text, "model")] == found


def test_a_name_is_found_in_a_script_without_spaces():
    [breach] = desk("田中太郎が辞任した。", "ja", never_name=["田中 太郎"]).breaches("市長の田中氏が辞任", "model")
    assert breach.span == (3, 5)


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("Glenn Hatcher, 45, was charged.", "A person, 45, was charged."),
        ("Police arrested Mr Hatcher at Hatcher's farm.", "Police arrested a person at a person's farm."),
        ("Mayor Glenn T. Hatcher resigned.", "Mayor resigned."),
        ("Glenn Hatcher, a bus driver, was cleared.", "A bus driver was cleared."),
        ("The driver, Glenn Hatcher, was cleared.", "The driver was cleared."),
        ("The diplomat Ann-Glenn Hatcher left.", "The diplomat left."),
        ("He tried to murder Hatcher.", "He tried to murder a person."),
        ("Police said Monday Hatcher fled.", "Police said Monday a person fled."),
        ("On Monday, Glenn Hatcher, 45, fled.", "On Monday, a person, 45, fled."),
        ("Hatcher Road is shut.", "Hatcher Road is shut."),
    ],
)
def test_a_model_reads_a_description_in_place_of_a_withheld_name(sentence, shown):
    assert desk(sentence, never_name=["Glenn Hatcher"]).withheld.redacted(sentence) == shown


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("Workers leave harbor\nafter talks with party", []),
        ("Workers leave after the\ntalks with party end", ["bad_break"]),
        ("Workers walk out over\ntalks with party chiefs", ["bad_break"]),
        ("Workers leave Pearl\nHarbor after the talks", ["bad_break"]),
        ("Workers meet Ines van\nDorn after long talks", ["bad_break"]),
        ("Workers sue the Bank\nof Arlen after talks", ["bad_break"]),
        ("Repairs will cost $4\nbillion, lender says", ["bad_break"]),
        ("Repairs send off 300\nworkers, lender says", ["bad_break"]),
        ("Workers Leave Harbor\nAfter Talks With Party", []),
        ("Repairs send off 300\nUS workers, bank says", ["bad_break"]),
        ("Workers go\nafter talks with party", ["loose_line"]),
        ("Workers leave the old harbor\nafter talks with party", ["too_wide"]),
        ("Workers leave harbor\nafter talks with party\nend without a deal", ["too_many_lines"]),
        ("Counterrevolution", ["too_few_lines"]),
        ("", ["too_short", "too_few_lines"]),
    ],
)
def test_an_editor_s_own_breaks_are_judged(text, codes):
    fit = desk().fit(text, PRINT)
    assert [problem.code for problem in fit.problems] == codes
    assert (fit.lines, fit.fits) == (text.splitlines(), not codes)


@given(st.lists(st.sampled_from(ARTICLE.split()), min_size=3, max_size=9), st.integers(2, 3))
def test_a_good_setting_is_found_whenever_there_is_one(words, count):
    checked, slot = desk(), Slot("print", "print", lines=count, line_width=16, min_fill=0.4)
    settings = (
        "\n".join(" ".join(words[start:end]) for start, end in pairwise((0, *cuts, None)))
        for cuts in combinations(range(1, len(words)), count - 1)
    )
    fit = checked.fit(" ".join(words), slot)
    assert " ".join(fit.lines).split() == words
    assert fit.fits == any(checked.fit(setting, slot).fits for setting in settings)


@pytest.mark.parametrize(
    ("keyword", "codes"), [("workers", []), ("Pearl Harbor", ["keyword_late"]), ("bank", ["keyword_missing"])]
)
def test_a_keyword_has_to_come_early(keyword, codes):
    fit = desk().fit("Angry workers leave Pearl Harbor", Slot("seo", keyword_within=15), keyword)
    assert [problem.code for problem in fit.problems] == codes


def test_the_checker_reads_a_house_form_as_the_article_s_and_style_never_moves_a_verdict():
    checker, style = Checker.load("words"), HouseStyle.load({"spell": SPELL, "ban": ["repair"], "case": "title"})
    reading = checker.read(Article("", ARTICLE))
    texts = [
        "US to repair Pearl Harbor, Arlbank says",
        "Arlbank says US to pay $9bn",
        "United States to pay $4 billion",
    ]
    assert checker.check(ARTICLE, texts[0]).verdict == "unsupported"
    true, false, long = check_in_style(checker, [(reading, text) for text in texts], style, [(["web"], None)] * 3)
    assert (true.verdict, {breach.code for breach in true.breaches}) == ("supported", {"banned", "case"})
    assert [texts[1][slice(*problem.span)].lstrip("$") for problem in false.problems] == ["9bn"]
    assert (long.styled, long.fits["web"].chars) == ("US to pay $4bn", 14)


@pytest.mark.parametrize(
    ("sentence", "limit", "trimmed"),
    [
        (
            "On Monday, Ines Dorn, the head of the port, closed the north pier after a storm tore off its roof.",
            40,
            "Ines Dorn closed the north pier.",
        ),
        (
            "A driver stole the parish funds during a long weekend in the hills, police said on Monday.",
            60,
            "A driver stole the parish funds, police said.",
        ),
        ("The port will close the north pier in March if the storms go on for another week.", 60, None),
        ("The new head of the port told reporters in Arlen that the north pier will close.", 60, None),
        ("Nobody was hurt by the big storm in Arlen during the first night of the holiday.", 60, None),
        ("A man arrested at the old port after a chase through the town has been freed.", 60, None),
        ("The mayor took a large bribe from a builder, who allegedly paid for his new house.", 60, None),
        ('The mayor said "the pier is safe for now, and we will open it again in the spring".', 60, None),
    ],
)
def test_a_sentence_is_trimmed_only_where_its_claim_stays(sentence, limit, trimmed):
    assert next((text for text, _ in trims(sentence) if len(text) <= limit), None) == trimmed
    assert trims(sentence)[0].text == sentence
