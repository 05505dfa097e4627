import json

import numpy as np
import pytest

from headgen_plugin.lab.evaluation.comparison import Scores
from headgen_plugin.lab.evaluation.significance import errors_with_seeds, holm, intervals, paired_test, tail_shares
from headgen_plugin.lab.evaluation.typeset import Table
from tests.fairseq_layer.commands import headgen
from tests.workdirs import write_headlines


def equal_systems(items, pairs):
    """Scores as ROUGE gives them: skewed, often tied, and sharing each article's difficulty."""
    random = np.random.default_rng(0)
    difficulty = random.beta(1, 3, size=(items, pairs))
    return 12.5 * random.binomial(8, difficulty), 12.5 * random.binomial(8, difficulty)


@pytest.mark.parametrize("items", [40, 300])
def test_equal_systems_are_told_apart_one_time_in_twenty(items):
    one, other = equal_systems(items, 2000)
    assert 0.025 < (paired_test(one - other, draws=999) <= 0.05).mean() < 0.06


def test_a_real_gain_is_found():
    one, other = equal_systems(300, 200)
    assert (paired_test(one + 4 - other, draws=999) <= 0.05).mean() > 0.9


@pytest.mark.parametrize(
    ("differences", "p"), [([1] * 5, 2 / 32), ([0.1, 0.2, -0.3], 1), ([3, 2, -1], 4 / 8), ([0], 1)]
)
def test_p_is_the_share_of_sign_patterns_that_reach_the_observed_sum(differences, p):
    assert paired_test(np.array(differences, dtype=float)[:, None])[0] == pytest.approx(p, abs=0.012)


def test_intervals_cover_the_true_mean_95_times_in_100():
    scores, _ = equal_systems(200, 1000)
    low, high = intervals(scores, draws=1000).T
    assert 0.925 < ((low < 25) & (high > 25)).mean() < 0.97


def equal_recipes(seeds, luck, items=100, pairs=1000):
    """Two systems that are equal on average. Each run of a trained one is better or worse by about `luck` points."""
    random = np.random.default_rng(0)
    difficulty = random.beta(2, 4, size=(items, pairs))
    shifts = [random.normal(0, luck / 100 * (count > 1), (count, 1, pairs)) for count in seeds]
    return [12.5 * random.binomial(8, (difficulty + shift).clip(0, 1)) for shift in shifts]


def found_with_seeds(one, other):
    return (tail_shares(one.mean((0, 1)) - other.mean((0, 1)), errors_with_seeds(one, other, draws=999)) <= 0.05).mean()


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [(2, 2), (3, 3), (5, 5), (2, 1), (3, 1)])
@pytest.mark.parametrize("luck", [0, 3, 10])
def test_luck_in_training_is_taken_for_a_difference_at_most_one_time_in_twenty(seeds, luck):
    assert found_with_seeds(*equal_recipes(seeds, luck)) < 0.06


def test_a_test_over_articles_alone_is_fooled_by_that_luck():
    one, other = equal_recipes((3, 3), luck=3, pairs=500)
    assert (paired_test(one.mean(0) - other.mean(0), draws=499) <= 0.05).mean() > 0.25


def test_a_real_gain_is_found_across_seeds():
    one, other = equal_recipes((5, 5), luck=1, items=300, pairs=200)
    assert found_with_seeds(one + 4, other) > 0.9


def test_the_seeds_error_is_student_s_t_when_the_articles_agree():
    one, other = np.array([31.0, 33, 35])[:, None, None] * np.ones((3, 20, 1)), np.full((1, 20, 1), 30.0)
    scores = Scores({"one": one, "other": other})
    [[difference, low, high, p]] = scores.difference("one", "other")
    # The standard error is 2 / sqrt(3). With two degrees of freedom, t is 4.303 at 5%, and p = 1 - t / sqrt(2 + t^2).
    assert (difference, high - 3, 3 - low) == pytest.approx((3, 4.968, 4.968), rel=0.04)
    assert p == pytest.approx(0.1217, abs=0.01)
    assert scores.alone("one")[0].interval.startswith("33.00 ± 2.00 [")


def test_a_column_s_test_over_seeds_is_the_same_beside_any_others():
    one, other = equal_recipes((3, 2), luck=3, pairs=4)
    np.testing.assert_allclose(errors_with_seeds(one, other)[:, 2:], errors_with_seeds(one[..., 2:], other[..., 2:]))


def test_seeds_that_all_agree_with_the_other_system_show_no_difference():
    same = np.full((2, 5, 1), 40.0)
    assert Scores({"one": same, "other": same}).difference("one", "other").tolist() == [[0, 0, 0, 1]]


def test_a_pair_gets_the_figures_of_its_own_differences_whoever_else_is_there():
    one, other = equal_systems(40, 3)
    table = Scores({"third": one[None] / 2, "one": one[None], "other": other[None]}).difference("one", "other")
    np.testing.assert_allclose(table[:, 1:], np.column_stack([intervals(one - other), paired_test(one - other)]))


def test_the_seed_decides_the_draws():
    scores = np.random.default_rng(0).normal(size=(30, 1))
    for function in intervals, paired_test:
        assert function(scores, 1).tolist() == function(scores, 1).tolist() != function(scores, 2).tolist()


def test_holm_multiplies_by_the_tests_that_remain():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_score_compares_files_from_any_tool(tmp_path):
    files = {
        "ref": "red fox runs far",
        "old": "red fox sat down",
        "new": "red fox runs far",
        "same": "red fox sat down",
    }
    for name, line in files.items():
        write_headlines(tmp_path / name, [line] * 12)
    ref, old, new, same = (str(tmp_path / name) for name in files)
    arguments = "score", old, ref, "--compare", new, "--compare", same
    systems = json.loads(headgen(*arguments, "--json").text)["systems"]
    before, better, equal = (systems[name]["rouge1"]["f1"] for name in (old, new, same))
    assert (before["mean"], before["p"], better["difference"], equal["p"]) == (50, None, 50, 1)
    assert better["p_holm"] == 2 * better["p"] < 0.005
    assert "+50.00" in headgen(*arguments).text
    write_headlines(tmp_path / "new", ["short"])
    assert f"{new} has 1 lines" in headgen(*arguments, status=2).errors


@pytest.mark.parametrize(
    "words", ["a.hyp ref --compare b.hyp c.hyp", "a.hyp --compare b.hyp c.hyp ref", "a.hyp c.hyp ref"]
)
def test_a_systems_headlines_are_not_taken_for_a_second_reference(tmp_path, words):
    for name in ("a.hyp", "b.hyp", "c.hyp", "ref"):
        write_headlines(tmp_path / name, ["red fox"])
    arguments = [word if word == "--compare" else str(tmp_path / word) for word in words.split()]
    assert "c.hyp is named as a system's headlines" in headgen("score", *arguments, status=2).errors


def test_a_comparison_lists_its_references_if_there_are_several(tmp_path):
    a, b, c, ref = paths = [tmp_path / name for name in ("a", "b", "c", "ref")]
    for path in paths:
        write_headlines(path, ["red fox"])
    assert not headgen("score", a, ref, "--compare", b).records
    (warning,) = headgen("score", a, ref, "--compare", b, c).records
    assert f"Read as references: {ref}, {c}." in warning.getMessage()


def test_a_cell_stays_text_in_markdown_and_latex():
    table = Table("T", ["System", "Δ"], [["a_b|<i>\\input{x}50%", "<0.001*"]])
    assert r"| a_b\|\<i>\\input{x}50% | <0.001* |" in table.markdown()
    escaped = r"a\_b\textbar{}\textless{}i\textgreater{}\textbackslash{}input\{x\}50\% & \textless{}0.001{*} \\"
    assert escaped in table.latex().splitlines()
