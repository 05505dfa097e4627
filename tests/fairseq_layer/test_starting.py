"""Embeddings from a file of word vectors, and a decoder from a language model."""

import gzip

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.word_vectors import fill_embeddings
from tests.fairseq_layer.commands import QUICKLY, TINY, headgen, train, weights

LAST = "checkpoint_last.pt"
UNMOVED = ("--optimizer", "sgd", "--lr", 0, "--max-update", 1, "--disable-validation")
GLOVE = "the 3 0\n. . . 1 1\nzzzz 9 9\nof 0 -4\n"


def save_binary(path):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["the", "zzzz", "of"], np.array([[3, 0], [9, 9], [0, -4]], dtype=np.float32))
    vectors.save_word2vec_format(str(path), binary=True)


SAVERS = {
    "glove.txt": lambda path: path.write_text(GLOVE),
    "word2vec.vec": lambda path: path.write_text("4 2\n" + GLOVE.replace("\n", " \n")),
    "windows.txt": lambda path: path.write_text(GLOVE, encoding="utf-8-sig", newline="\r\n"),
    "glove.txt.gz": lambda path: path.write_bytes(gzip.compress(GLOVE.encode())),
    "word2vec.bin": save_binary,
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_word_s_row_is_its_vector_at_the_table_s_scale(name, news_data, tmp_path):
    SAVERS[name](tmp_path / name)
    subwords = TextPipeline(news_data).subwords
    table, rows = torch.ones(len(subwords), 2), [subwords.pieces.index(f"▁{word}") for word in ("the", "The", "of")]
    assert fill_embeddings([table], subwords, tmp_path / name) == (table != 1).any(1).sum() == 3
    torch.testing.assert_close(table[rows], torch.tensor([[3, 0], [3, 0], [0, -4]]) / (34 / 6) ** 0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [("the 1 2 3", "--embed-dim 3"), ("the 1 2\nof 1", "line 2"), ("zzzz 1 2", "no vector"), ("the nan 1", "finite")],
)
def test_a_bad_file_of_vectors_is_refused(text, message, news_data, tmp_path):
    (tmp_path / "bad.txt").write_text(text)
    subwords = TextPipeline(news_data).subwords
    with pytest.raises(UserError, match=message):
        fill_embeddings([torch.ones(len(subwords), 2)], subwords, tmp_path / "bad.txt")


def test_training_starts_both_tables_from_the_file(news_data, tmp_path):
    (tmp_path / "glove.txt").write_text(GLOVE)
    flags = (*TINY, "--embed-dim", 2, *UNMOVED, "--embeddings-from")
    assert "no file absent.txt" in train(news_data, "ras_elman", tmp_path, *flags, "absent.txt", status=2).errors
    train(news_data, "ras_elman", tmp_path, *flags, tmp_path / "glove.txt")
    for side in "encoder", "decoder":
        row = weights(tmp_path / LAST)[f"{side}.embedding.weight"][TextPipeline(news_data).subwords.pieces.index("▁of")]
        assert row[0] == 0 > row[1]


@pytest.mark.slow
def test_a_decoder_starts_from_a_language_model_of_the_articles(news_data, tmp_path):
    arch, learned = "dual_att_concat_small", tmp_path / "lm" / LAST
    output = train(news_data, arch, learned.parent, *TINY, *QUICKLY, "--language-model", "--max-epoch", 2)
    first, second = output.logged("train")
    assert first["num_updates"] > 60 / 12 and second["loss"] < first["loss"]

    train(news_data, arch, tmp_path, *TINY, *UNMOVED, "--decoder-from", learned)
    before, after = weights(learned), weights(tmp_path / LAST)
    taken = {name.split(".")[1] for name in before if name.startswith("decoder.") and before[name].equal(after[name])}
    assert taken == {"embedding", "first_cell", "second_cell", "deep_output", "output"}

    other = train(news_data, "abs_small", tmp_path / "abs", *TINY, "--decoder-from", learned, status=2)
    assert "has another decoder" in other.errors
    assert "--save-dir of its own" in train(news_data, arch, learned.parent, *TINY, status=2).errors
    assert "language model" in headgen("export", learned, "--data", news_data, "--out", tmp_path / "b", status=2).errors
