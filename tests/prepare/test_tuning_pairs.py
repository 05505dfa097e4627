"""Choosing the pairs that `best` is tuned on."""

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.lab.prepare.tuning_pairs import choose_pairs

LEAD = "Eskby council declined on Monday to approve a rent cap for the harbour district."
BODY = [f"Councillor {name} spoke for ten minutes." for name in ("Abe", "Bo", "Cy", "Di", "Ed", "Flo", "Gus")]


def articles(*headlines):
    return [Article(str(at), "\n\n".join([LEAD, *BODY]), (headline,)) for at, headline in enumerate(headlines)]


def test_a_headline_that_its_passage_doesn_t_support_is_left_out():
    true = "Eskby council declines to approve rent cap"
    given = articles("Eskby council approves rent cap", "Tenants furious at gloomy winter prospects", "Rent", true)
    assert [pair.headline for pair in choose_pairs(given, 4)] == [true]


def test_headlines_that_hedge_come_first():
    careful = "Eskby council does not approve rent cap"
    given = articles(*["Eskby council declines to approve rent cap"] * 20, careful)
    assert careful in [pair.headline for pair in choose_pairs(given, 2)]


def test_some_leads_are_moved_down_and_none_is_lost():
    given = articles(*["Eskby council declines to approve rent cap"] * 60)
    pairs = choose_pairs(given, 60)
    assert pairs == choose_pairs(given, 60)
    assert len(pairs) == 60 and all(LEAD in pair.article for pair in pairs)
    assert 8 < sum(not pair.article.startswith(LEAD) for pair in pairs) < 30
