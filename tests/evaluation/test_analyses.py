import numpy as np
import pytest

from headgen_plugin.lab.evaluation.analyses import disagreement, principal_components, profile

ARTICLE = ["Floods closed 12 roads in Corvo.", "Mayor Ruiz blamed the floods on rain."]
COMMON = {"floods", "close", "roads", "storm", "hits"}


def test_a_profile_of_four_headlines_worked_out_by_hand():
    headlines = [
        "Floods close Corvo roads",
        "Ruiz blames Smith, Smith",
        "Storm hits 13 Corvo",
        "floods close corvo roads",
    ]
    found = profile(headlines, [ARTICLE] * 4, COMMON)
    assert (found.characters, found.words) == ((24 + 24 + 19 + 24) / 4, 4)
    assert found.copied_first == pytest.approx((75 + 0 + 25 + 75) / 4)
    assert found.copied_rest == pytest.approx(25 / 4)
    assert found.distinct == 75
    assert found.repeated == pytest.approx(100 / 16)
    # Corvo; Ruiz, Smith, Smith; 13, Corvo.
    assert (found.absent, found.with_absent) == (pytest.approx(100 * 3 / 6), 50)


def test_title_case_makes_no_names_of_common_words():
    assert profile(["Storm Hits Roads in Corvo and Arden"], [ARTICLE], COMMON).absent == 50


def test_empty_headlines_have_no_shares():
    found = profile(["", ""], [ARTICLE, []], COMMON)
    assert (found.words, found.copied_first, found.repeated, found.absent, found.distinct) == (0, None, None, None, 50)


@pytest.mark.parametrize(
    ("headlines", "expected"),
    [(["a b", "a b"], 0), (["a b", "c"], 100), (["a b", "a c", "a b"], 100 / 3), (["", ""], 0), (["a"], 0)],
)
def test_disagreement_is_the_mean_over_pairs(headlines, expected):
    assert disagreement([headline.split() for headline in headlines]) == pytest.approx(expected)


def test_principal_components_of_a_cross():
    places, shares = principal_components(np.array([[7.0, 1, 9], [7, 4, 5], [7, 1, 3], [7, -2, 5], [7, 1, 3]]))
    np.testing.assert_allclose(np.abs(places), [[4, 0], [0, 3], [2, 0], [0, 3], [2, 0]], atol=1e-9)
    np.testing.assert_allclose(shares, [24 / 42, 18 / 42])
    assert places[0, 0] > 0
