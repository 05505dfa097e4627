import pickle

import numpy as np
import pytest

from headgen_plugin.errors import UserError
from headgen_plugin.lab.vectors.store import VectorStore, write_vectors


def stored(folder, lengths):
    random = np.random.default_rng(0)
    articles = [random.normal(size=(length, 50)).astype(np.float16) for length in lengths]
    write_vectors(folder, "test", iter(articles), (sum(lengths), 50))
    return articles


@pytest.mark.parametrize("lengths", [[3, 0, 1, 2], [0, 0]])
def test_each_article_gets_its_own_rows_back(tmp_path, lengths):
    articles = stored(tmp_path, lengths)
    store = VectorStore(tmp_path, "test")
    assert len(store) == len(lengths)
    for index, rows in enumerate(articles):
        np.testing.assert_array_equal(store[index], rows, strict=True)


def test_a_worker_is_sent_the_path_and_maps_the_file(tmp_path):
    articles = stored(tmp_path, [100, 100])
    sent = pickle.dumps(VectorStore(tmp_path, "test"))
    assert len(sent) < 1000
    assert isinstance(pickle.loads(sent).vectors, np.memmap)
    np.testing.assert_array_equal(pickle.loads(sent)[1], articles[1])


@pytest.mark.parametrize("name", ["test.vectors.npy", "test.offsets.npy"])
@pytest.mark.parametrize("share", [None, 0, 0.05, 0.5, 0.99])
def test_a_cut_or_missing_file_is_named(tmp_path, name, share):
    stored(tmp_path, [2] * 40)
    content = (tmp_path / name).read_bytes()
    (tmp_path / name).unlink()
    if share is not None:
        (tmp_path / name).write_bytes(content[: int(len(content) * share)])
    with pytest.raises(UserError, match=f"{name} is {'missing' if share is None else 'damaged'}.*prepare again"):
        VectorStore(tmp_path, "test")
