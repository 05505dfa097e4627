from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.lab.evaluation.support import Support

TEXT = "The council in Dunmore approved 12 new homes on Monday. Work will start in May."
TRUE, FALSE = "Dunmore council approves 12 new homes", "Dunmore council approves 40 new homes"


def test_an_empty_headline_is_not_supported_and_a_shared_one_is_checked_once(monkeypatch):
    checker, asked = Checker.load("words"), []
    check_many = checker.check_many
    monkeypatch.setattr(checker, "check_many", lambda pairs: check_many(asked.append(pair) or pair for pair in pairs))
    runs = {"one": [[TRUE, FALSE, " ", TRUE]], "seeded": [[TRUE] * 4, [TRUE, TRUE, TRUE, FALSE]]}
    compared = Support(checker, [Article(str(number), TEXT) for number in range(4)], runs).compare("one")
    assert len(asked) == 6
    assert (compared.systems["one"].mean, compared.problems["one"]["empty"]) == (50, 1)
    assert (compared.systems["seeded"].seeds, compared.systems["seeded"].difference) == ([100, 75], 37.5)
