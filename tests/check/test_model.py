import numpy as np
import pytest

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check import judge
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.check.passage import MAX_TOKENS
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.errors import UserError

YES, UNSAID, NO = (0.99, 0.005, 0.005), (0.01, 0.9, 0.09), (0.01, 0.09, 0.9)
LEAD = "The government ended a blackout on Thursday."
HELD = "About 400 people who were detained will stay in their cells."
FILLER = "Shops and cafes in the capital stayed open late. " * 40
ARTICLE = f"{LEAD} {FILLER}{HELD} Bread costs twice what it did."


class Scripted:
    """Answers as `rule` does, and keeps what it was asked."""

    def __init__(self, rule):
        self.rule, self.prompts = rule, []

    def count_tokens(self, text):
        return len(text.split())

    def first_word_probabilities(self, prompts, words):
        self.prompts += prompts
        rows = np.array([self.rule(prompt) for prompt in prompts]).reshape(-1, 3)
        return rows if len(words) == 3 else np.stack([rows[:, 0], 1 - rows[:, 0]], 1)


def checker_with(rule):
    model = Scripted(rule)
    return Checker(judge=judge.Judge(model)), model.prompts


def codes(check):
    return [problem.code for problem in check.problems]


def test_the_model_reads_the_lead_and_the_sentences_that_bear_on_the_headline_wherever_they_are():
    checker, prompts = checker_with(lambda _: YES)
    check = checker.check(ARTICLE, "Bread costs twice as much")
    assert [prompt.partition("\n")[0] for prompt in prompts] == [f"{LEAD} Bread costs twice what it did."]
    assert (check.verdict, check.checker, check.problems) == ("supported", "model", [])
    assert check.support > 0.9


def test_a_wider_passage_is_tried_before_a_reworded_headline_is_refused():
    checker, prompts = checker_with(lambda prompt: YES if HELD in prompt else UNSAID)
    assert checker.check(ARTICLE, "Blackout ended, but not for detainees").verdict == "supported"
    assert [HELD in prompt for prompt in prompts] == [False, True]
    assert len(prompts[1].partition("\n")[0].split()) <= MAX_TOKENS


@pytest.mark.parametrize(
    ("answer", "code", "place"), [(NO, "contradicted", "Blackout ended for wedding"), (UNSAID, "not_stated", "wedding")]
)
def test_a_refusal_by_the_model_alone_still_has_a_problem(answer, code, place):
    check = checker_with(lambda _: answer)[0].check(LEAD, "Blackout ended for wedding")
    [problem] = check.problems
    assert (check.verdict, problem.code, check.headline[slice(*problem.span)]) == ("unsupported", code, place)


@pytest.mark.parametrize(
    ("article", "headline", "code"),
    [
        ("A bursar stole £184,000, a court heard on Monday.", "Bursar stole £184,000", "doubt_dropped"),
        ("A landlord jailed over a fire has had his conviction quashed.", "Landlord jailed", "outcome_dropped"),
        ("Fares may rise by 15%.", "Fares rise by 15%", "possibility_as_fact"),
    ],
)
def test_what_the_model_is_blind_to_is_flagged_although_it_says_yes(article, headline, code):
    check = checker_with(lambda _: YES)[0].check(article, headline)
    assert (check.verdict != "supported", codes(check)) == (True, [code])


def test_a_story_of_a_decision_is_asked_whether_the_headline_is_its_latest_news():
    checker, prompts = checker_with(lambda prompt: NO if "latest news" in prompt else YES)
    check = checker.check("Hall can play on Saturday after all. He had faced a three-match ban.", "Hall gets ban")
    assert (check.verdict, codes(check), len(prompts)) == ("unsupported", ["old_news"], 2)


@pytest.mark.parametrize(("accuses", "expected"), [(YES, ["doubt_dropped"]), (NO, [])])
def test_an_attribution_may_be_dropped_unless_the_headline_accuses(accuses, expected):
    checker, _ = checker_with(lambda prompt: accuses if "accuse someone" in prompt else YES)
    assert codes(checker.check("A teacher hit a pupil, the boy's mother said.", "Teacher hit pupil")) == expected


def test_a_sure_model_clears_a_paraphrase_that_shares_no_words():
    pair = LEAD, "Power back at last"
    assert codes(Checker.load("words").check(*pair)) == ["unrelated"]
    check = checker_with(lambda _: YES)[0].check(*pair)
    assert (check.verdict, check.evidence) == ("supported", [(0, len(LEAD))])


def test_the_model_is_not_asked_what_it_cannot_read_and_the_others_keep_their_answers():
    checker, prompts = checker_with(lambda prompt: NO if "imposed" in prompt else YES)
    pairs = [("", "Blackout"), (LEAD, "Blackout imposed"), ("東京で火災", "火災"), (LEAD, "Blackout ended")]
    checks = list(checker.check_many(pairs))
    assert [check.verdict for check in checks] == ["unsupported", "unsupported", "doubtful", "supported"]
    assert [(check.checker, check.support is None) for check in checks] == [("words", True), ("model", False)] * 2
    assert len(prompts) == 2


def test_without_the_weights_auto_is_words_and_model_names_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("HEADGEN_CACHE", str(tmp_path))
    assert Checker.load().kind == "words"
    with pytest.raises(UserError, match="headgen fetch best"):
        Checker.load("model")


def test_a_t5_in_a_folder_is_asked_through_the_engine_and_can_be_interrupted(tiny_t5s, monkeypatch):
    monkeypatch.setattr(
        judge, "_FOLLOWS", judge._FOLLOWS._replace(first_words=("the", "a", "of"))
    )  # The tiny vocabulary has no "Yes".
    checker = Checker.load("model", model=str(tiny_t5s["untied"]))
    assert checker.signature != Checker.load("model", model=str(tiny_t5s["tied"])).signature
    assert Checker.load("auto", model=str(tiny_t5s["untied"])).kind == "model"
    pairs = [(LEAD, "Blackout ended"), (ARTICLE, "Bread costs twice as much")]
    assert [check.support for check in checker.check_many(pairs)] == [checker.check(*pair).support for pair in pairs]

    def stop():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        checker.check_readings([(checker.read(Article("", LEAD)), "Blackout ended")], Effort(between_steps=stop))
