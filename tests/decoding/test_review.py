import pytest

from headgen_plugin.desk.stages.options import Options
from headgen_plugin.released.review import Review
from tests.decoding.toys import FIRE, LEXICON, RandomModel, ScriptedModel, source, write, write_sources


def codes(warnings):
    return [warning.partition(": ")[0] for warning in warnings]


@pytest.mark.parametrize(
    ("article", "headline", "expected"),
    [
        ("The mayor will not resign.", "Mayor resigns", ["negation_dropped"]),
        ("It rained.\nThe mayor hasn’t yet resigned.", "Mayor to resign", ["negation_dropped"]),
        ("The mayor will not resign.", "Mayor won't resign", []),
        ("The mayor will not resign.", "Mayor refuses to resign", []),
        ("The mayor resigned and did not say why.", "Mayor resigns", []),
        ("The mayor not only resigned but left town.", "Mayor resigns", []),
        ("The mayor resigned.\nNo date is set.", "Mayor will not resign", ["negation_added"]),
        ("The mayor refused to resign.", "Mayor will not resign", []),
        ("Rebels are suspected to have killed 44 people.", "Rebels kill 44", ["doubt_dropped"]),
        ("The mayor allegedly accepted bribes.", "Mayor accepts bribes", ["doubt_dropped"]),
        ("The mayor is accused of accepting bribes.", "Mayor charged with accepting bribes", []),
        ("The mayor allegedly accepted bribes, and resigned.", "Mayor resigns", []),
    ],
)
def test_negation_and_doubt(article, headline, expected):
    assert codes(Review(article, False, LEXICON).of_headline(headline, -0.1)) == expected


@pytest.mark.parametrize(
    ("article", "expected"),
    [
        (FIRE, False),
        (FIRE.upper(), False),
        ("Un incendio en una planta de Niamey dejó diecisiete heridos el viernes, según dijo la policía.", True),
        ("東京の工場で金曜日に火災が発生し、十七人がけがをしたと警察が発表した。原因は調査中である。", True),
    ],
)
def test_language(article, expected):
    assert codes(Review(article, False, LEXICON).of_article()) == (["unknown_language"] if expected else [])


def test_only_an_unsure_model_is_flagged():
    assert write(ScriptedModel("fire hits plant"), FIRE).warnings == []
    result = write(RandomModel(0), FIRE, max_chars=30)
    assert "low_confidence" in codes(result.warnings)
    assert "low_confidence" in codes(result.candidates[0].warnings)


def test_a_cut_article_is_flagged_on_the_result():
    (result,) = write_sources(ScriptedModel("fire hits plant"), [source(FIRE)], Options(), cut=True)
    assert (codes(result.warnings), result.candidates[0].warnings) == (["article_cut"], [])
