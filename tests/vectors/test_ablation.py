import numpy as np
import pytest

from headgen_plugin import UserError
from headgen_plugin.lab.vectors.ablation import Ablated
from headgen_plugin.lab.vectors.store import VectorStore, write_vectors

ARTICLES = [np.array([[1, 2], [3, 4]]), np.array([[5, 6]]), np.zeros((0, 2))]


def store(folder, articles):
    write_vectors(folder, "test", articles, (sum(map(len, articles)), 2))
    return VectorStore(folder, "test")


@pytest.mark.parametrize(
    ("ablation", "expected"), [("first", [[[1, 2], [1, 2]], [[5, 6]], []]), ("zero", [[[0, 0], [0, 0]], [[0, 0]], []])]
)
def test_the_number_of_sentences_stays(tmp_path, ablation, expected):
    ablated = Ablated(store(tmp_path, ARTICLES), ablation, 1)
    assert [ablated[index].tolist() for index in range(3)] == expected


def test_no_article_gets_its_own_vectors(tmp_path):
    stored = store(tmp_path, ARTICLES)
    assert {len(Ablated(stored, "other", seed)[0]) for seed in range(20)} == {1, 0}
    with pytest.raises(UserError, match="two articles"):
        Ablated(store(tmp_path, ARTICLES[:1]), "other", 1)


def test_random_vectors_have_the_real_ones_spread_and_follow_the_seed(tmp_path):
    stored = store(tmp_path, [np.tile([[1, -30], [3, 30]], (2000, 1))])
    noise = Ablated(stored, "random", 1)[0].astype(float)
    np.testing.assert_allclose([noise[:, 0].mean(), *noise.std(0)], [2, 1, 30], rtol=0.05)
    assert noise.tolist() == Ablated(stored, "random", 1)[0].tolist() != Ablated(stored, "random", 2)[0].tolist()
