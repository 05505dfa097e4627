"""The real `best` and `model` checker, on a few model-written articles. The first run downloads flan-t5-large."""

import re

import pytest

from headgen_plugin import Headliner
from tests.bundle.stored import headgen
from tests.scripts.shell import ROOT
from tests.test_readme import STEPS, prints

pytestmark = pytest.mark.downloads

TRIAL = (ROOT / "examples" / "trial.txt").read_text(encoding="utf-8")
POSSIBLE = (
    "Three village schools near Eskby could close next summer if pupil numbers keep falling, the county council "
    "warned on Tuesday. No decision has been made, and parents will be consulted in March."
)
DELAYED = (
    "Every morning for thirty years, Odile Marchant has watched the gulls follow the boats in from her kitchen window. "
    '"You could set your clock by them," she said.\n\n'
    "The Port Averly fish market will close in June with the loss of 140 jobs, its owner announced on Monday.\n\n"
    "The company blamed smaller catches and the cost of repairing the market's roof."
)


@pytest.fixture(scope="module")
def best():
    headgen("fetch", "best")
    return Headliner.load("auto")


def test_once_it_is_fetched_best_writes_and_the_model_checks(best):
    result = best.write(TRIAL)
    assert (result.model, result.candidates[0].check.checker) == ("best", "model")
    assert "denies" in result.headline and result.candidates[0].check.verdict == "supported"


def test_it_keeps_a_possibility_open_even_in_45_characters(best):
    for limit in None, 45:
        headline = best.write(POSSIBLE, max_chars=limit).headline
        assert re.search(r"\b(could|may|risk|threat|face)", headline) and "school" in headline.lower()


def test_it_finds_a_delayed_lead(best):
    headline = best.write(DELAYED).headline
    assert "fish market" in headline and "gull" not in headline.lower()


def test_a_minimum_length_adds_true_detail(best):
    [candidate] = best.write(DELAYED, min_chars=60, max_chars=75).candidates
    assert 60 <= len(candidate.text) <= 75 and "140 jobs" in candidate.text
    assert candidate.check.verdict == "supported"


def test_the_model_sees_swapped_roles(best):
    article = "Halden Rovers have been taken over by their rivals Solmar for $4 million, the league said on Friday."
    assert best.checker.check(article, "Solmar buys Halden Rovers").verdict == "supported"
    assert best.checker.check(article, "Halden Rovers buys Solmar").verdict != "supported"


def test_the_readme_s_session_is_what_the_commands_print(best, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert [command for command, shown in STEPS[1:] if not prints(command, shown)] == []
