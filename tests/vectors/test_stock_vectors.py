"""Sentence vectors that a user saved with NumPy, and a dictionary's symbols as subwords."""

import pickle

import numpy as np
import pytest

from headgen_plugin.desk.text.subwords import END, UNKNOWN
from headgen_plugin.errors import UserError
from headgen_plugin.lab.stock import vectors as module
from headgen_plugin.lab.stock.subwords import DictionarySubwords
from headgen_plugin.lab.stock.vectors import StockVectors
from headgen_plugin.lab.stock.words import WordVectors
from headgen_plugin.lab.vectors.ablation import Ablated
from tests.fairseq_layer.stock import cut, save_flat, save_padded

ARTICLES = [np.array(rows, dtype=float).reshape(-1, 2) for rows in ([1, 2, 0, 0, 3, 4], [], [5, 6], [7, 8, 9, 1])]
"""With an empty article, and a sentence of zeros that isn't padding."""
TEXT = "Łódź opens its bridge"


@pytest.fixture(autouse=True)
def several_chunks(monkeypatch):
    monkeypatch.setattr(module, "CHUNK_VALUES", 8)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", ">f4"])
@pytest.mark.parametrize("save", [save_flat, save_padded])
def test_both_layouts_give_each_article_its_rows(save, dtype, tmp_path):
    save(tmp_path, "test", ARTICLES, dtype)
    stored = StockVectors(tmp_path, "test", 4)
    for vectors in stored, pickle.loads(pickle.dumps(stored)):
        assert [vectors[index].tolist() for index in range(4)] == [rows.tolist() for rows in ARTICLES]
        assert vectors.every(2).tolist() == np.concatenate(ARTICLES)[::2].tolist()
    assert Ablated(stored, "random", 1)[0].shape == (3, 2)


@pytest.mark.parametrize(("value", "named"), [(np.nan, "NaN"), (-np.inf, "-inf"), (1e300, r"1e\+300")])
@pytest.mark.parametrize("save", [save_flat, save_padded])
def test_a_value_that_isn_t_finite_is_placed(save, value, named, tmp_path):
    save(tmp_path, "test", [*ARTICLES[:3], np.array([[1, 1], [1, value]])], "float64")
    with pytest.raises(UserError, match=rf"test.vectors.npy has {named} in sentence 1 of article 3"):
        StockVectors(tmp_path, "test", 4)


@pytest.mark.parametrize(
    ("name", "array", "message"),
    [
        ("offsets", [0, 3, 6], "offsets.npy has vectors for 2 articles, but the test split has 4"),
        ("offsets", [0, 3, 3, 4, 5], "vectors.npy has 6 sentences but .*offsets.npy ends at 5"),
        ("offsets", [3, 3, 4, 6], "offsets.npy starts at 3, not 0"),
        ("offsets", np.array([0, 4, 3, 4, 6], dtype=np.uint32), "offsets.npy falls from 4 to 3"),
        ("offsets", [0.0, 3, 3, 4, 6], r"offsets.npy is float64 of shape \[5\]"),
        ("offsets", None, r"shape \[6, 2\], and test.offsets.npy is missing"),
        ("vectors", np.ones((5, 3, 2)), "vectors.npy has vectors for 5 articles, but the test split has 4"),
        ("vectors", np.ones(6), r"vectors.npy is float64 of shape \[6\]"),
        ("vectors", np.ones((6, 0)), r"of shape \[6, 0\]"),
        ("vectors", np.ones((6, 2), dtype=np.int8), "vectors.npy is int8"),
        ("vectors", np.array(ARTICLES, dtype=object), "vectors.npy isn't one whole array of numbers"),
    ],
)
def test_a_wrong_array_is_refused_with_its_file_and_numbers(name, array, message, tmp_path):
    save_flat(tmp_path, "test", ARTICLES)
    path = tmp_path / f"test.{name}.npy"
    path.unlink() if array is None else np.save(path, array)
    with pytest.raises(UserError, match=message):
        StockVectors(tmp_path, "test", 4)


@pytest.mark.parametrize("kept", [0, 20, -4])
def test_a_cut_file_is_named(kept, tmp_path):
    save_flat(tmp_path, "test", ARTICLES)
    path = tmp_path / "test.vectors.npy"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(UserError, match=r"vectors\.npy isn't one whole array"):
        StockVectors(tmp_path, "test", 4)


def subwords_of(*symbols):
    symbols = ["<s>", "<pad>", "</s>", "<unk>", *symbols, "madeupword0000"]
    return DictionarySubwords(symbols, [1] * len(symbols))


@pytest.mark.parametrize("marks", ["none", "subword_nmt", "sentencepiece"])
def test_a_dictionary_shows_its_marks_widths_and_words(marks, tmp_path):
    pieces = cut(TEXT, marks).split()
    subwords, tokens = subwords_of(*pieces), list(range(4, 4 + len(pieces)))
    assert subwords.marks == marks
    assert sum(subwords.widths) == len(TEXT) + 1
    assert subwords.encode(subwords.decode(tokens)) == tokens

    (tmp_path / "words.vec").write_text("2 1\nbridge 1\nłódź 2\n", encoding="utf-8")
    words = WordVectors(tmp_path / "words.vec", 1)
    assert words.rows(subwords, [*tokens, END], per_subword=False) == [1, 2, 2, 0, 2]
    each = [1, 2, 2, 0, 2] if marks == "none" else [1, 1, 2, 2, 2, 0, 0, 2]
    assert words.rows(subwords, [*tokens, END], per_subword=True) == each


def test_a_stray_mark_doesn_t_make_words_subwords():
    symbols = ["<s>", "<pad>", "</s>", "<unk>", "the", "▁▁", "me@@"]
    assert DictionarySubwords(symbols, [1, 1, 1, 1, 5000, 2, 2]).marks == "none"


def test_new_text_takes_the_longest_pieces_or_those_of_the_user_s_model():
    subwords = subwords_of("▁a", "▁ab", "bc", "c", "<0xC3>", "<0xA9>")
    assert subwords.encode("abcé az") == [5, 7, 8, 9, 4, UNKNOWN]
    assert subwords.decode([5, 7, 8, 9]) == "abcé"
    subwords.segment = lambda text: "▁a bc"
    assert subwords.encode("abc") == [4, 6]
