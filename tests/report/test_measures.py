import numpy as np
import pytest

from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.lab.evaluation.analyses import profile
from headgen_plugin.lab.evaluation.comparison import Scores
from headgen_plugin.lab.report.measures import Measure, agreement, caveat
from headgen_plugin.lab.report.worst import worst_of

NOISE = np.tile([1.0, -1.0], 10)


def measure(title="ROUGE", **systems):
    runs = {name: np.atleast_2d(scores)[..., None] for name, scores in systems.items()}
    scores = Scores(runs)
    return Measure(title, title, scores, range(scores.items))


@pytest.mark.parametrize(
    ("systems", "answer"),
    [
        (
            {"b": 30 + NOISE, "a": 33 + NOISE, "reference": 90 + NOISE},
            "a is best by ROUGE: 33.0, which is 3.0 points above b (95% interval +3.0 to +3.0, p < 0.001). "
            "That gap is unlikely to be chance.",
        ),
        ({"a": 33 + NOISE, "b": 32 + NOISE, "c": 30 + 30 * NOISE}, "but chance could explain its gap to c."),
        ({"a": 30 + NOISE, "b": 30 - NOISE, "c": NOISE}, "No system is best by ROUGE: a and b tie at 30.0."),
        ({"a": [29 + NOISE, 37 + NOISE], "b": 30 + NOISE}, "No system is clearly best by ROUGE. a is highest at 33.0"),
    ],
)
def test_the_answer_names_a_winner_only_if_it_beats_every_other(systems, answer):
    assert answer in measure(**systems).answer()


def test_among_equal_systems_a_winner_is_named_less_than_one_time_in_twenty():
    random = np.random.default_rng(0)
    scores = Scores({name: random.normal(30, 10, (1, 40, 100)) for name in "abc"})
    assert sum(not Measure("", "", scores, range(40), column).rivals() for column in range(100)) < 5


def test_the_answer_admits_a_single_run():
    ranked = measure(a=[33 + NOISE, 34 + NOISE], b=32 + NOISE, lead=NOISE)
    assert "one run of b," in caveat(ranked, ["lead"])
    assert caveat(ranked, ["b"]) == ""


def test_agreement_is_over_distinct_headlines_and_pairs_of_systems():
    one, other = measure("A", x=[1.0, 2, 3], y=[1.0, 4, 5]), measure("B", x=[10.0, 30, 20], y=[10.0, 40, 50])
    [row] = agreement([one, other], {"x": ["same", "p", "q"], "y": ["same", "r", "s"]})
    # Two neighbours among five change places: 1 - 6 * 2 / (5 * 24).
    assert (row["headlines"], row["spearman"], row["ordered_alike"]) == (5, pytest.approx(0.9), 1)


def test_the_worst_start_with_the_least_supported():
    checks = [("doubtful", 0.4), ("unsupported", 0.2), None, ("unsupported", 0.01)]
    rows = [
        {
            "number": number,
            "rouge1": {"a": 50 - number},
            "ratings": {},
            "checks": {"a": {"verdict": check[0], "support": check[1], "problems": []}} if check else {},
        }
        for number, check in enumerate(checks, 1)
    ]
    assert worst_of("a", rows) == {"Not supported by the article": [4, 2, 1], "Lowest ROUGE-1": [4, 3, 2, 1]}


def test_another_language_is_profiled_in_its_own_words():
    figures = profile(["पुल खुला कल"], [["नया पुल आज खुला।", "कल बारिश हुई।"]], (), language_of("hi"))
    assert (figures.words, figures.copied_first, figures.copied_rest) == pytest.approx((3, 200 / 3, 100 / 3))
    assert figures.repeated is figures.with_absent is None
