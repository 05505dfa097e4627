import pytest

from headgen_plugin.desk.stages.generate.draft import parse_chunk
from headgen_plugin.desk.stages.generate.splices import Splices
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.config import ModelConfig, T5Config
from tests.decoding.toys import FIRE, RandomModel, source, write_sources

ARTICLE = "The city council has won a long court case against the ferry owners on Monday.\nA judge praised the mayor."
FAITHFUL = "City council wins long court case against ferry owners"


def cost(headline, weight=1.0, required="", article=ARTICLE):
    chunks = (parse_chunk(word, word if word == required else "") for word in headline.split())
    return Splices(article, weight).cost(tuple(term for chunk in chunks for term in chunk.terms), finished=True)


def test_the_article_s_wording_is_free_in_a_headline_s_tense_and_without_articles():
    assert cost(FAITHFUL) == 0


@pytest.mark.parametrize(
    "faulty",
    [
        "Council loses court case",
        "Council wins court case for ferry owners",
        "Council wins long court",
        "Council wins ferry owners",
        "Ferry owners win court case",
        "Council praises mayor",
        "Long court case against ferry owners",
        "Council wins court case too",
    ],
)
def test_each_fault_costs_more_than_dropping_modifiers(faulty):
    assert cost(faulty) > cost("Council wins case") + 2
    assert cost(faulty, weight=0.5) == pytest.approx(cost(faulty) / 2)


def test_a_required_word_is_free():
    assert cost(f"Arlen {FAITHFUL}", required="Arlen") == 0 < cost(f"Arlen {FAITHFUL}")


def test_a_word_is_not_priced_while_it_may_become_the_article_s():
    splices = Splices(ARTICLE, 1.0)
    assert [splices.may_continue(chunk) for chunk in ("fer", "may", "court", "loses")] == [True, True, False, False]


@pytest.mark.parametrize("seed", range(3))
def test_the_search_pays_less_with_a_price_and_ignores_it_without_grounding(seed):
    def write(splice_cost, **options):
        options = Options(max_chars=40, **options)
        return write_sources(RandomModel(seed), [source(FIRE)], options, splice_cost=splice_cost)[0]

    assert cost(write(5.0).headline, article=FIRE) < cost(write(0.0).headline, article=FIRE)
    assert write(5.0, grounding=False) == write(0.0, grounding=False)


@pytest.mark.parametrize("config", [ModelConfig, T5Config])
@pytest.mark.parametrize("weight", [-1.0, 11.0, float("nan")])
def test_a_weight_out_of_range_is_refused(config, weight):
    with pytest.raises(UserError, match="--splice-cost"):
        config(splice_cost=weight)
