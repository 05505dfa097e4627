"""`prepare --encoder`. HEADGEN_TEST_ENCODER names a real model's folder to use in place of the tiny random one."""

import os
import shutil
from zipfile import ZipFile

import numpy as np
import pytest

from headgen_plugin import Headliner
from headgen_plugin.desk.vectors.transformer import ARCHIVE_FILE
from tests.fairseq_layer.commands import TINY, examples, generate, headgen, train
from tests.prepare.running import corpus, prepare, refusal

RECORDS = examples("train")[:12]
BRIEFLY = (*TINY, "--max-update", 1, "--disable-validation")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    if real := os.environ.get("HEADGEN_TEST_ENCODER"):
        return shutil.copytree(real, tmp_path_factory.mktemp("real") / "model")
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(RECORDS[0]["article"].lower().split()))]
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder / "bert")
    BertTokenizer({word: number for number, word in enumerate(words)}).save_pretrained(folder / "bert")
    SentenceTransformer(str(folder / "bert")).save(str(folder / "model"), create_model_card=False)
    return folder / "model"


@pytest.fixture
def splits(tmp_path):
    return "--train", corpus(tmp_path / "train.jsonl", RECORDS), "--test", corpus(tmp_path / "test.jsonl", RECORDS[:3])


def arrays(path, **changed):
    named = {f"train/{record['id']}": np.full((number % 3, 4), number) for number, record in enumerate(RECORDS)}
    np.savez(path, **named | {record["id"]: np.eye(4) for record in RECORDS[:3]} | changed)
    return path


def test_a_sentence_transformer_gives_the_vectors_and_travels_in_the_bundle(model, splits, tmp_path):
    from sentence_transformers import SentenceTransformer

    mine = shutil.copytree(model, tmp_path / "my model")
    (mine / "pytorch_model.bin").write_bytes(b"a pickle")
    data = prepare(tmp_path / "data", *splits, "--encoder", mine).data
    sentences, _ = next(data.sentences("test"))
    np.testing.assert_allclose(data.vectors("test")[0], SentenceTransformer(str(model)).encode(sentences), atol=2e-3)
    assert "pytorch_model.bin" not in ZipFile(data.folder / ARCHIVE_FILE).namelist()
    assert prepare(data.folder, *splits, "--encoder", mine).stages == []

    shutil.rmtree(mine)
    train(data.folder, "dual_att_concat", tmp_path, *BRIEFLY)
    headgen("export", tmp_path / "checkpoint_last.pt", "--data", data.folder, "--out", tmp_path / "bundle")
    written = Headliner.load(tmp_path / "bundle").write(RECORDS[0]["article"], max_tokens=16)
    generated = generate(data.folder, tmp_path / "checkpoint_last.pt", "--grounding", "--well-formed")
    assert written.headline == generated.headlines[0]
    again = prepare(tmp_path / "again", "--like", tmp_path / "bundle", *splits[2:]).data
    np.testing.assert_array_equal(again.vectors("test").vectors, data.vectors("test").vectors)
    assert "Doc2Vec's word vectors" in train(data.folder, "sent2vec_word2vec", tmp_path / "w", status=2).errors


def test_precomputed_vectors_train_and_decode_but_make_no_bundle(splits, tmp_path):
    data = prepare(tmp_path / "data", *splits, "--encoder", arrays(tmp_path / "v.npz")).data
    assert [data.vectors("train")[index].tolist() for index in range(3)] == [[], [[1] * 4], [[2] * 4] * 2]
    assert data.vectors("test")[2].tolist() == np.eye(4).tolist()
    train(data.folder, "dual_att_concat", tmp_path, *BRIEFLY)
    checkpoint = tmp_path / "checkpoint_last.pt"
    other = prepare(tmp_path / "other", "--like", data.folder, *splits[2:], "--encoder", tmp_path / "v.npz").data
    assert len(generate(other.folder, checkpoint).headlines) == 3
    assert (
        "no encoder" in headgen("export", checkpoint, "--data", data.folder, "--out", tmp_path / "b", status=2).errors
    )
    assert "--encoder VECTORS.npz" in refusal(tmp_path / "third", "--like", data.folder, *splits[2:])
    assert prepare(data.folder, *splits).data.pipeline.vector_dim == 8


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.ones((2, 5)), "is 5 wide, not 4"),
        (np.ones(4), "of shape [4]"),
        (np.full((1, 4), np.nan), "NaN or too large"),
        (np.full((1, 4), 1e6), "NaN or too large"),
        (np.array([[{}] * 4], dtype=object), "plain arrays"),
    ],
)
def test_a_bad_array_is_named(splits, tmp_path, array, message):
    name = RECORDS[1]["id"]
    refused = refusal(tmp_path / "data", *splits, "--encoder", arrays(tmp_path / "v.npz", **{name: array}))
    assert message in refused and name in refused


def test_a_wrong_encoder_is_refused(splits, tmp_path):
    (tmp_path / "text.npz").write_text("no arrays")
    np.savez(tmp_path / "few.npz", other=np.eye(2))
    np.savez(tmp_path / "shared.npz", **{record["id"]: np.eye(2) for record in RECORDS})
    messages = {
        "none.npz": "there is no file",
        "text.npz": "isn't an .npz",
        "few.npz": f"has no array '{RECORDS[0]['id']}'",
        "shared.npz": "two articles have the id",
        ".": "isn't a sentence-transformers model",
    }
    for name, message in messages.items():
        assert message in refusal(tmp_path / "data", *splits, "--encoder", tmp_path / name)
    assert "is for Doc2Vec" in refusal(tmp_path / "data", *splits, "--encoder", "any", "--vector-dim", 5)
