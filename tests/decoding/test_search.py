"""Models rigged to break each guarantee."""

import json
import math
import re
from dataclasses import asdict
from functools import partial

import pytest

from headgen_plugin.desk.stages.options import Options
from tests.decoding.toys import (
    ARTICLES,
    CAFE,
    DEAL,
    FIRE,
    LoopingModel,
    RandomModel,
    ScriptedModel,
    source,
    subwords,
    write,
    write_sources,
)

PLAIN = {"grounding": False, "well_formed": False}


def codes(result):
    return [warning.partition(":")[0] for warning in result.warnings]


@pytest.mark.parametrize(
    ("article", "text"),
    [
        (DEAL, "Zyxtel buys Ørsted unit for $4.2bn"),
        (DEAL, "Zyxtel buys Ørsted's unit for $4.2 billion"),
        (DEAL, "US company buys unit (and 1000 workers) in Denmark"),
        (DEAL, 'Okonjo: "a new start" for the U.S.'),
        (DEAL, "Zyxtel wins 'new start' in workers' deal"),
        (FIRE, "Seventeen injured in Niger plant fire"),
        (FIRE, "Fires at Quorvex plants: 17 injured, police say"),
    ],
)
def test_a_good_headline_is_left_alone(article, text):
    assert write(ScriptedModel(text), article).headline == text


@pytest.mark.parametrize(
    "bad",
    [
        "170 injured in plant fire",
        "1 injured in plant fire",
        "1.7 injured in plant fire",
        "17 million injured in plant fire",
        "three injured in plant fire",
        "second fire at Quorvex plant",
        "17 injured in Nigeria fire",
        "Australia opens inquiry into fire",
        "australia opens inquiry into fire",
        "17 injured at Quor plant",
        "17 injured at Quorvexton plant",
        "police open inv into fire",
        "police open inquired fire",
        "fire hits Mayor of Niamey",
        "fire hits Niger, WHO said",
        "# injured in plant fire",
        "<unk> injured in plant fire",
        "⁇ injured in plant fire",
        "plant fire injured 17 in",
        "plant fire hits Niger's",
        "plant fire hits Niger,",
        "plant fire hits Niger -",
        "Niger meets Niger",
        "fire hits plant after fires",
        "fire in the plant in the north",
        "fire at the the plant",
        'fire at plant "a disaster',
        "fire at plant (in Niger",
        "fire at plant) in Niger",
        'fire at ("plant)" in Niger',
        "fire , police say",
        "fire",
    ],
)
def test_the_models_favourite_is_refused(bad):
    model = ScriptedModel(bad, "Quorvex plant fire left 17 injured")
    assert write(model, FIRE, **PLAIN).headline.lower() == bad.lower()
    assert write(model, FIRE).headline == "Quorvex plant fire left 17 injured"


@pytest.mark.parametrize(
    "bad",
    [
        "Zyxtel buys unit for $4.2 million",
        "Zyxtel buys unit for $4.2",
        "Zyxtel buys $4.2 unit",
        "Zyxtel buys unit for $4.2, billion",
        "Zyxtel buys unit for $4 billion",
        "Zyxtel buys unit for £4.2 billion",
        "Zyxtel buys unit for billion",
        "U.S company buys unit",
        "Zyxtel buys Ør unit",
        "Zyxtel buys Ôrsted unit",
    ],
)
def test_amounts_and_names_are_whole(bad):
    assert write(ScriptedModel(bad, "Zyxtel buys wind unit"), DEAL).headline == "Zyxtel buys wind unit"


def test_a_name_that_looks_like_a_function_word_may_end_a_headline():
    article = "The vote was put off until May, the council said."
    assert write(ScriptedModel("vote put off until May"), article).headline == "Vote put off until May"
    assert write(ScriptedModel("council vote may", "council vote put off"), article).headline == "Council vote put off"


@pytest.mark.parametrize("limit", [30, 60, 75])
def test_a_limit_gives_a_finished_phrase(limit):
    model = ScriptedModel("café owners in São Tomé to meet the mayor of the capital over a new crème tax on Tuesday")
    headline = write(model, CAFE, max_chars=limit).headline
    expected = {
        30: "Café owners in São Tomé",
        60: "Café owners in São Tomé to meet the mayor",
        75: "Café owners in São Tomé to meet the mayor of the capital",
    }
    assert headline.startswith(expected[limit])
    assert len(headline) <= limit
    assert headline.split()[-1] not in {"of", "to", "the", "a", "in", "on"}
    assert model.planned == [limit]


def test_a_limit_counts_characters_and_not_bytes():
    model = ScriptedModel("São Tomé crème tax hits owners", "owners protested")
    assert write(model, CAFE, max_chars=30).headline == "São Tomé crème tax hits owners"
    assert write(model, CAFE, max_chars=29).headline == "Owners protested"


def test_a_minimum_passes_over_a_short_favourite():
    model = ScriptedModel("plant fire", "fire at Quorvex plant in Niger")
    assert write(model, FIRE).headline == "Plant fire"
    assert write(model, FIRE, min_chars=20).headline == "Fire at Quorvex plant in Niger"


@pytest.mark.parametrize("typed", ["Amara Okonjo", "amara okonjo"])
def test_a_required_name_goes_where_the_model_would_put_it(typed):
    favourites = ["Zyxtel buys unit", "Zyxtel buys wind unit", "company buys unit", "Zyxtel wins deal"]
    model = ScriptedModel(*favourites, "Ørsted sells unit, Amara Okonjo said on Monday")
    assert write(model, DEAL, beam=2).headline in {text[0].upper() + text[1:] for text in favourites}
    assert write(model, DEAL, require=[typed]).headline == "Ørsted sells unit, Amara Okonjo said on Monday"


def test_a_required_phrase_is_not_tacked_on():
    headline = write(ScriptedModel("Zyxtel buys unit"), DEAL, require=["Denmark"]).headline
    assert "Denmark" in headline
    assert not re.fullmatch(r"Zyxtel buys unit\W+Denmark", headline)


def test_a_required_phrase_is_exempt_from_the_other_guarantees():
    model = ScriptedModel("fire hits Bora Bora 99 plant")
    assert write(model, FIRE, require=["Bora Bora 99"]).headline == "Fire hits Bora Bora 99 plant"


def test_a_required_phrase_keeps_its_capitals():
    model = ScriptedModel("police say Inquiry opened")
    assert write(model, FIRE).headline == "Police say inquiry opened"
    assert write(model, FIRE, require=["Inquiry"]).headline == "Police say Inquiry opened"


@pytest.mark.parametrize("banned", ["fire", "FIRES", "plant fire", "Niger"])
def test_a_ban_covers_case_plurals_and_possessives(banned):
    model = ScriptedModel("Niger's plant fire left 17 injured", "17 injured at Quorvex plant")
    assert write(model, FIRE, ban=[banned]).headline == "17 injured at Quorvex plant"


def test_a_ban_is_on_whole_words():
    assert (
        write(ScriptedModel("plant fire in Niger"), FIRE, ban=["plan", "fire plant"]).headline == "Plant fire in Niger"
    )


def test_a_looping_model_repeats_nothing():
    model = LoopingModel("union meets")
    assert write(model, FIRE, **PLAIN).headline.startswith("Union meets union meets")
    words = re.findall(r"\w+", write(model, FIRE).headline.lower())
    assert words[:2] == ["union", "meets"]
    assert words.count("union") == words.count("meets") == 1


def test_candidates_differ_by_more_than_grammar():
    same = ["fire hits plant", "a fire hits the plant", "fire hits plants", "Fire hits plant!"]
    model = ScriptedModel(*same, "fire hits Niger", "police say 17 injured")
    texts = [candidate.text for candidate in write(model, FIRE, candidates=3).candidates]
    assert sum("plant" in text for text in texts) == 1
    assert {"Fire hits Niger", "Police say 17 injured"} < set(texts)


@pytest.mark.parametrize("stub", ["fire hits Niger plan", "fire hits Niger town", "fire hits Niger-up", "fire hits up"])
def test_a_further_candidate_does_not_end_in_a_stub(stub):
    model = ScriptedModel("police opened inquiry", stub, "fire hits Quorvex plants")
    result = write(model, FIRE, candidates=5, max_chars=24)
    texts = [candidate.text.lower() for candidate in result.candidates]
    assert {"police opened inquiry", "fire hits quorvex plants"} <= set(texts)
    assert stub.lower() not in texts


@pytest.mark.parametrize("options", [{"well_formed": False}, PLAIN, {"max_chars": 30, "grounding": False}])
def test_more_candidates_than_the_beam(options):
    model = RandomModel(1, eagerness=3)
    result = write(model, DEAL, beam=2, candidates=9, max_tokens=16, **options)
    assert len({re.sub(r"\W", "", candidate.text.lower()) for candidate in result.candidates}) == 9
    assert result.headline == result.candidates[0].text == write(model, DEAL, beam=2, max_tokens=16, **options).headline


def test_too_few_candidates_are_flagged():
    result = write(RandomModel(1), "Storm hits", max_chars=10, require=["Storm hits"], candidates=3)
    assert [candidate.text for candidate in result.candidates] == ["Storm hits"]
    assert "few_candidates" in codes(result)


def test_the_boost_multiplies_the_probability_of_the_sources_subwords():
    model = ScriptedModel("the union", "the police")
    assert write(model, FIRE, length_penalty=0, grounding=False).headline == "The union"
    plain = write(model, FIRE, length_penalty=0, candidates=2, grounding=False).candidates[1]
    boosted = write(model, FIRE, length_penalty=0, boost=2.0, grounding=False).candidates[0]
    copied = sum(token in source(FIRE).tokens for token in subwords().encode("the police"))
    assert boosted.text == plain.text == "The police"
    assert boosted.score == pytest.approx(plain.score + copied * math.log(3), abs=1e-4)


@pytest.mark.parametrize(
    ("model_case", "case", "expected"),
    [
        (None, "model", "fire at a plant in niger"),
        ("sentence", "model", "Fire at a plant in Niger"),
        ("title", "model", "Fire at a Plant in Niger"),
        ("title", "sentence", "Fire at a plant in Niger"),
        (None, "title", "Fire at a Plant in Niger"),
    ],
)
def test_case(model_case, case, expected):
    model = ScriptedModel("fire at a plant in niger")
    assert write_sources(model, [source(FIRE)], Options(case=case), model_case=model_case)[0].headline == expected


def test_an_impossible_request_keeps_its_place_and_says_why():
    run = partial(write_sources, ScriptedModel("go up"), lexicon=())
    sources = [source(text) for text in ("Extraordinary circumstances", "...", "Rates go up")]
    results = run(sources, Options(max_chars=5))
    assert [result.headline for result in results] == ["", "", "Go up"]
    assert [codes(result) for result in results[:2]] == [["no_headline"], ["empty_article"]]
    assert run([], Options()) == []


def test_a_model_that_gives_nan_still_gets_a_headline_that_json_can_hold():
    model = RandomModel(0)
    model.output *= math.nan
    result = write(model, FIRE, max_chars=40, min_chars=38)
    assert 38 <= len(result.headline) <= 40
    fields = ["id", "headline", "candidates", "warnings", "model", "passage", "keyword", "slots"]
    assert list(json.loads(json.dumps(asdict(result), allow_nan=False))) == fields


def test_an_extract_is_the_last_resort_and_is_flagged():
    article = "the government agreed the investment"
    # With no lexicon, only whole words of the article can fill this many characters with so few tokens.
    options = Options(min_chars=len(article), max_tokens=len(subwords().encode(article)), beam=1)
    [result] = write_sources(RandomModel(0), [source(article)], options, lexicon=())
    assert len(result.headline) == len(article)
    assert "extracted" in codes(result)


@pytest.mark.parametrize("options", [PLAIN, {}, {"max_chars": 40, "candidates": 3, "require": ["port"], "boost": 1.0}])
def test_batched_equals_single(options):
    run = partial(write_sources, RandomModel(2, eagerness=3))
    sources, options = [source(article) for article in ARTICLES], Options(max_tokens=16, **options)
    assert run(sources, options) == [run([each], options)[0] for each in sources]


def test_a_second_choice_is_flagged():
    article = "The council did not agree to the plan for the port."
    model = ScriptedModel("council agrees to the plan", "council did not agree to the plan")
    result = write(model, article)
    assert result.headline == "Council did not agree to the plan"
    assert "second_choice" in codes(result)
    assert "second_choice" not in codes(write(ScriptedModel(result.headline), article))


def test_a_ban_is_not_dodged_with_a_negation():
    model = ScriptedModel("the union won't vote", "the union will vote")
    assert write(model, "The union won the vote.", grounding=False).headline == "The union won't vote"
    assert write(model, "The union won the vote.", ban=["win"], grounding=False).headline == "The union will vote"
