"""The second try at a headline that dropped a doubt."""

import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.stages import hedging
from headgen_plugin.desk.stages.results import Check, Problem
from headgen_plugin.desk.text.spans import Span

TRIAL = "A treasurer stole £62,000 from a rowing club, prosecutors said. He denies the theft, and could face jail."


class Wanting:
    """A checker that finds a fault in any headline without its word."""

    def __init__(self, word, kind="model", code="doubt_dropped"):
        self.word, self.kind, self.code = word, kind, code

    def check_readings(self, pairs, effort):
        fault = [Problem(self.code, Span(0, 1), "")]
        return [
            Check("", text, "supported", 1.0, self.kind)
            if self.word in text
            else Check("", text, "unsupported", 0.0, self.kind, problems=fault)
            for _, text in pairs
        ]


@pytest.fixture(autouse=True)
def any_score_will_do(monkeypatch):
    monkeypatch.setattr(hedging, "SURE_CONFIDENCE", -100)


@pytest.fixture(scope="module")
def write():
    headliner = Headliner.load(checker="none")

    def write(checker, **options):
        headliner.stages.checker = checker
        return headliner.write(TRIAL, **options)

    return write


@pytest.mark.parametrize("options", [{}, {"only_supported": True}, {"candidates": 3}, {"case": "chicago"}])
def test_the_passage_s_doubting_words_are_required_in_turn(write, options):
    result = write(Wanting("ould"), **options)
    assert "could" in result.headline.lower() and result.candidates[0].check.verdict == "supported"


@pytest.mark.parametrize(
    ("checker", "options"),
    [
        (Wanting("could", kind="words"), {}),
        (Wanting("could", code="number_moved"), {}),
        (Wanting("could"), {"ban": ["could"]}),
        (Wanting("could"), {"grounding": False}),
        (Wanting("allegedly"), {}),
        (Wanting("allegedly"), {"require": ["denies the theft"]}),
    ],
)
def test_otherwise_the_first_headline_stands_with_its_warning(write, checker, options):
    result = write(checker, **options)
    assert result.headline == write(None, **options).headline
    assert any(warning.startswith(checker.code) for warning in result.warnings)


def test_a_second_try_that_the_model_scores_low_is_not_taken(write, monkeypatch):
    monkeypatch.setattr(hedging, "SURE_CONFIDENCE", write(Wanting("could")).candidates[0].score)
    assert write(Wanting("could")).headline == write(None).headline
