import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.lab.prepare.passages import could_lead, passages

FIRST = "The harbour board of Port Ellery voted on Monday to dredge the northern channel next spring."
SECOND = "Ferry operators had warned for two years that low tides were stranding their largest boats."
THIRD = "They expect the work to add four sailings a day to the timetable by the end of the summer."
TEXT = f"{FIRST} {SECOND} {THIRD}"


def test_a_titled_article_gives_only_its_later_passages():
    found = list(passages([Article("a", TEXT, ("Board votes to dredge",))], 2))
    assert found == [Article("a#2", f"{SECOND}\n\n{THIRD}")]


def test_an_untitled_article_is_also_given_whole():
    found = list(passages([Article("a", TEXT), Article("empty", " ")], 1))
    assert found == [Article("a", f"{FIRST}\n\n{SECOND}\n\n{THIRD}"), Article("a#2", SECOND)]


@pytest.mark.parametrize(("most", "ids"), [(0, ["a"]), (1, ["a", "a#2"]), (None, ["a", "a#2", "a#3"])])
def test_a_limit_keeps_the_first_passages_and_the_whole_article(most, ids):
    article = Article("a", f"{FIRST} {SECOND} {FIRST.replace('northern', 'southern')}")
    assert [passage.id for passage in passages([article], 1, most)] == ids


def test_a_repeated_sentence_leads_once():
    articles = [Article(name, TEXT, ("Board votes",)) for name in "ab"]
    assert [passage.id for passage in passages(articles, 2)] == ["a#2"]


@pytest.mark.parametrize(
    "sentence",
    [THIRD, "Boats were stranded.", SECOND[:-1] + "?", SECOND.lower(), f'Captain Orr said, "{SECOND}"'],
)
def test_what_cannot_stand_as_a_lead(sentence):
    assert not could_lead(sentence)
