"""The built-in model, on copy that once led it to a false or broken headline."""

import re

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.stages.notices import of_required

MAYOR = "The council voted on Monday to close the Brackwell bridge. " + "Traffic will use the ring road instead. " * 12


@pytest.fixture(scope="module")
def write():
    return Headliner.load("fast").write


def codes(result):
    return [warning.partition(":")[0] for warning in result.warnings]


@pytest.mark.parametrize(
    ("article", "options", "never"),
    [
        ("But Mayor Ida Fenwick said she disagreed with that. She did not say why.", {}, "stupid"),
        ("The central bank cut interest rates by .25 percent on Monday.", {}, r"(?<!\.)25"),
        ("Temperatures in Oslo hit -17 degrees on Monday.", {}, "(?<!-)17"),
        ("Temperatures in Oslo fell to −17 degrees on Monday.", {}, "&|(?<!-17 )degrees"),
        ("Police seized Rs. 4.5 lakh from a bus in Tamsey on Monday.", {}, r"Rs(?!\.? 4\.5 lakh)|(?<!Rs )(?<!Rs\. )4"),
        ("Kessau signed a 22-year-old for a record fee of $22 million.", {"max_chars": 35}, r"\$22(?! ?m)"),
        ("The US Senate passed a budget bill on Monday.", {"ban": ["US"]}, "US"),
        ("Thieves stabbed two children at a Beyoncé concert.", {"ban": ["thief", "Beyonce"]}, "(?i)thiev|Beyonc"),
        (MAYOR + "Ingrid Tessaly voted against.", {"require": ["Ingrid Tessaly"]}, "crim"),
    ],
)
def test_no_candidate_has_the_fault(write, article, options, never):
    texts = [candidate.text for candidate in write(article, candidates=3, **options).candidates]
    assert texts
    assert [text for text in texts if re.search(never, text)] == []


@pytest.mark.parametrize(
    ("article", "start", "guessed"),
    [
        ("A MAN has been jailed for six years after setting fire to a Brackwell bakery.", "Man jailed", False),
        ("MAYOR IDA O'BRIEN RESIGNED ON MONDAY AFTER A FRAUD INQUIRY IN BRACKWELL.", "Ida O'Brien resigns", True),
        ("protests broke out in montreal on monday over tuition fees.", "in Montreal", True),
    ],
)
def test_shouted_copy_gets_its_true_case(write, article, start, guessed):
    result = write(article)
    assert start in result.headline
    assert ("case_guessed" in codes(result)) is guessed


def test_a_short_text_in_another_script_is_flagged(write):
    assert "unknown_language" in codes(write("市政府拨款7500万元修建新桥。", max_chars=30))


def test_a_required_name_that_the_model_had_no_text_for_is_flagged(write):
    article = MAYOR + "Ingrid Tessaly voted against."
    [warning] = [each for each in write(article, require=["Ingrid Tesaly"]).warnings if each.startswith("not_in_art")]
    assert "“Tesaly”" in warning and "“Tessaly”" in warning
    assert not {"not_in_article", "not_in_passage"} & set(codes(write(article, require=["bridges"])))


def test_a_required_name_from_outside_the_passage_is_flagged():
    [warning] = of_required(["Ingrid Tessaly", "bridge"], "A bridge shut.", "A bridge shut.\nIngrid Tessaly objected.")
    assert warning.startswith("not_in_passage: “Ingrid Tessaly”")
