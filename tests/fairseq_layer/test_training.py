"""Starting, resuming, validating and fine-tuning under the stock commands."""

import shutil
from argparse import Namespace
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
from safetensors.torch import load_file

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.lab.evaluation.rouge import Rouge
from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.nn.architectures import ARCHITECTURES, THESIS_SYSTEMS
from headgen_plugin.tasks.dual_source import DualSourceTask
from tests.fairseq_layer.commands import (
    EVERY_PART,
    QUICKLY,
    TINY,
    differing,
    examples,
    fairseq,
    generate,
    prepare,
    train,
    weights,
)
from tests.fairseq_layer.corpora import topic_set
from tests.tiers import slow_except

LAST = "checkpoint_last.pt"
ONE_UPDATE = ("--max-update", 1, "--disable-validation")


def validate(data, checkpoint, *flags, status=0):
    return fairseq(
        "validate", data, "--task", "dual_source", "--path", checkpoint, "--num-workers", 0, *flags, status=status
    )


@pytest.mark.slow
def test_only_models_that_read_the_sentence_vectors_learn_the_topic(topic_data, tmp_path):
    """The thesis's structures, with torch's start values: Nematus's are so small that they'd take many more updates."""
    flags = """
        --embed-dim 32 --hidden-dim 32 --no-copy --no-copy-hints --no-length-input --no-tie-embeddings --attention-dim 0
        --dropout 0 --word-dropout 0 --label-smoothing 0 --optimizer adam --adam-betas (0.8,0.95) --lr 0.012
        --warmup-updates 0 --batch-size 16 --max-update 100 --save-interval 100 --disable-validation --source-embeddings
    """.split()  # noqa: SIM905
    flags.append(tmp_path / "headgen_baseline" / LAST)
    expected, right = [record["headline"] for record in topic_set("test")], {}
    for arch in THESIS_SYSTEMS:
        train(topic_data, f"{arch}_small", tmp_path / arch, *flags)
        headlines = generate(topic_data, tmp_path / arch / LAST, "--beam", 1).headlines
        right[arch] = sum(found == wanted for found, wanted in zip(headlines, expected, strict=True))
    assert right == dict.fromkeys(THESIS_SYSTEMS, 16) | {"headgen_baseline": 8}


@pytest.mark.parametrize(
    ("arch", "batch_size"), slow_except([("dual_att_mlp_small", 16), ("sent2vec_word2vec", 12)], 0)
)
def test_a_resumed_run_equals_a_straight_one(arch, batch_size, news_data, tmp_path):
    """The first stops inside an epoch, and the second at the end of one."""
    flags = (*TINY, *EVERY_PART, "--batch-size", batch_size, "--source-dropout", 0.3, "--disable-validation")
    flags += ("--force-anneal", 2, "--warmup-updates", 7, "--no-epoch-checkpoints")
    train(news_data, arch, tmp_path / "straight", *flags, "--max-update", 10)
    train(news_data, arch, tmp_path / "resumed", *flags, "--max-update", 5)
    halfway = shutil.copy(tmp_path / "resumed" / LAST, tmp_path / "halfway.pt")
    resumed = train(news_data, arch, tmp_path / "resumed", *flags, "--max-update", 10)
    assert resumed.logged("train")[0]["epoch"] == 2
    assert differing(weights(halfway), weights(tmp_path / "straight" / LAST))
    assert differing(weights(tmp_path / "resumed" / LAST), weights(tmp_path / "straight" / LAST)) == []


def test_a_resumed_run_keeps_its_own_structure_when_the_defaults_change(news_data, tmp_path, monkeypatch):
    row = ARCHITECTURES["dual_att_mean"]
    for updates, changes in enumerate([{"hidden_dim": 6, "copy": True}, {"hidden_dim": 9, "init": "torch"}], 1):
        config = replace(row.config, embed_dim=8, **changes)
        monkeypatch.setitem(ARCHITECTURES, "dual_att_mean", replace(row, config=config))
        train(news_data, "dual_att_mean", tmp_path, "--max-update", updates, "--disable-validation")
    last = Checkpoint(tmp_path / LAST)
    assert [last.updates, *map(last.args.get, ("hidden_dim", "copy", "init"))] == [2, 6, True, "nematus"]


@pytest.mark.parametrize("flags", [("--language", "hi"), ()])
def test_validation_on_hindi_counts_its_words(flags, tmp_path):
    """In a-z and 0-9 alone, both of these headlines would score 100."""
    records = [
        {"article": f"{town} में आज 75 लोग बाढ़ से बचाए गए। राहत का काम जारी है।", "headline": f"{town} में 75 बचाए"}
        for town in ("दिल्ली", "मुंबई", "जयपुर", "पटना")
    ]
    data = prepare(tmp_path / "data", "--vector-dim", 4, *flags, train=records, valid=records)
    task = DualSourceTask(Namespace(data=str(data), eval_rouge=True))
    task.load_dataset("valid")
    task._validation_headlines = lambda *unused: ["क 75", "मुंबई में 75 बचाए"]
    sample = task.dataset("valid").collater([0, 1])
    assert task._rouge_sums(sample, None, task.valid_options)["rouge1"] == pytest.approx(100 / 3 + 100)


@pytest.mark.slow
def test_t5_refuses_float16(t5_news_data, tiny_t5s, tmp_path):
    flags = ("--pretrained", tiny_t5s["tied"], *ONE_UPDATE)
    for flag in "--fp16", "--amp":
        errors = train(t5_news_data, "sent2vec_t5", tmp_path, *flags, flag, status=2).errors
        assert f"use --bf16 instead of {flag}" in errors
    train(t5_news_data, "sent2vec_t5", tmp_path, *flags)
    assert "instead of --fp16" in generate(t5_news_data, tmp_path / LAST, "--fp16", status=2).errors
    assert "instead of --fp16" in validate(t5_news_data, tmp_path / LAST, "--batch-size", 4, "--fp16", status=2).errors


@pytest.mark.slow
def test_the_best_checkpoint_has_the_best_rouge(news_data, tmp_path):
    flags = (*TINY, *EVERY_PART, *QUICKLY, "--max-epoch", 5, "--best-checkpoint-metric", "rouge", "--valid-beam", 2)
    epochs = train(news_data, "dual_att_mean", tmp_path, *flags, "--batch-size-valid", 3).logged("valid")
    best = max(reversed(epochs), key=lambda epoch: epoch["rouge"])
    assert min(epoch["rouge"] for epoch in epochs) < best["rouge"]
    checkpoint = tmp_path / "checkpoint_best.pt"
    assert differing(weights(checkpoint), weights(tmp_path / f"checkpoint{best['epoch']:.0f}.pt")) == []

    headlines = generate(news_data, checkpoint, "--gen-subset", "valid", "--beam", 2, "--max-len-b", 40).headlines
    scores = [
        Rouge().score(found, [record["headline"]]) for found, record in zip(headlines, examples("valid"), strict=True)
    ]
    means = {name: fmean(score[name].f1 for score in scores) for name in ("rouge1", "rouge2", "rougeL")}
    means["rouge"] = fmean(means.values())
    assert {name: best[name] for name in means} == pytest.approx(means, abs=0.006)

    [again] = validate(news_data, checkpoint, "--batch-size", 8).logged("valid")
    names = ("loss", "rouge", "copy_rate", "word_share")
    assert [again[name] for name in names] == pytest.approx([best[name] for name in names], abs=0.002)


def test_validation_reads_every_article_of_the_data_that_it_is_given(news_data, news_checkpoint, tmp_path):
    moved = shutil.copytree(news_data, tmp_path / "moved")
    (moved / "valid.vectors.npy").unlink()
    [found] = validate(moved, news_checkpoint, "--valid-subset", "test", "--batch-size", 8).logged("test")
    assert found["bsz"] == 13
    assert "valid.vectors.npy" in validate(moved, news_checkpoint, "--batch-size", 8, status=2).errors


def test_word_vectors_stay_those_of_doc2vec(news_data, tmp_path):
    train(news_data, "sent2vec_word2vec", tmp_path, *TINY, *ONE_UPDATE)
    table = weights(tmp_path / LAST)["encoder.word_vectors"]
    np.testing.assert_array_equal(table[:-1], TextPipeline(news_data).encoder.word_vectors)
    assert not table[-1].any()


def test_word_vectors_stay_those_of_the_baseline(news_data, baseline, tmp_path):
    flags = (*TINY, *ONE_UPDATE, "--source-embeddings", baseline)
    assert (
        "add --embed-dim 16" in train(news_data, "sent2vec_wemb", tmp_path, *flags, "--embed-dim", 8, status=2).errors
    )
    train(news_data, "sent2vec_wemb", tmp_path, *flags)
    assert weights(tmp_path / LAST)["encoder.word_vectors"].equal(weights(baseline)["encoder.embedding.weight"])


@pytest.mark.slow
def test_bfloat16_trains_nearly_as_float32_does(news_data, tmp_path):
    flags = (*TINY, *EVERY_PART, *QUICKLY, "--max-epoch", 1, "--no-save")
    exact, rough = (
        train(news_data, "dual_att_mlp", tmp_path, *flags, *more).logged("valid")[0]["loss"]
        for more in ([], ["--bf16"])
    )
    assert rough != exact
    assert rough == pytest.approx(exact, rel=0.02)


def test_fine_tuning_starts_from_the_bundle(news_bundle, tmp_path):
    data = prepare(tmp_path / "data", "--like", news_bundle, train=examples("test"))
    flags = ("--from-bundle", news_bundle, "--dropout", 0, "--optimizer", "sgd", "--lr", 0.001, *ONE_UPDATE)
    train(data, "dual_att_concat", tmp_path / "tuned", *flags)
    tuned = weights(tmp_path / "tuned" / LAST)
    moves = [(tuned[name] - start).abs().max() for name, start in load_file(news_bundle / "model.safetensors").items()]
    assert 0 < max(moves) <= 0.001


@pytest.mark.slow
def test_fine_tuning_refuses_another_structure_or_other_data(news_bundle, news_data, topic_data, tmp_path):
    def refusal(data, arch, *flags):
        return train(data, arch, tmp_path, "--from-bundle", news_bundle, *flags, status=2).errors

    assert "use --arch dual_att_concat" in refusal(news_data, "dual_att_mean")
    assert "leave out --hidden-dim" in refusal(news_data, "dual_att_concat", "--hidden-dim", 5)
    assert "prepare --like" in refusal(topic_data, "dual_att_concat")


@pytest.mark.parametrize(
    ("arch", "flags", "remedy"),
    [
        ("dual_att_mean", (), "a --save-dir of its own"),
        ("dual_att_concat", ("--hidden-dim", 5), "leave its sizes"),
        ("dual_att_concat", ("--no-copy",), "flags that it was trained with"),
        ("dual_att_concat", ("--init", "torch"), "trained with --init nematus"),
    ],
)
def test_resuming_another_model_is_refused(arch, flags, remedy, news_data, news_checkpoint, tmp_path):
    shutil.copy(news_checkpoint, tmp_path)
    assert remedy in train(news_data, arch, tmp_path, *TINY, *EVERY_PART, *flags, status=2).errors


@pytest.mark.parametrize("suffix", ["", "-second"])
def test_a_cut_checkpoint_is_named_and_kept(suffix, news_data, news_checkpoint, tmp_path):
    cut, half = tmp_path / f"checkpoint_last{suffix}.pt", news_checkpoint.read_bytes()[:50_000]
    cut.write_bytes(half)
    flags = ("--checkpoint-suffix=" + suffix,)
    assert f"{cut} is damaged" in train(news_data, "dual_att_concat", tmp_path, *TINY, *flags, status=2).errors
    assert f"{cut} is damaged" in generate(news_data, tmp_path / LAST, *flags, status=2).errors
    assert cut.read_bytes() == half


@pytest.mark.slow
def test_vectors_of_another_corpus_are_refused_with_both_counts(news_data, topic_data, tmp_path):
    mixed = shutil.copytree(news_data, tmp_path / "mixed")
    for name in "train.vectors.npy", "train.offsets.npy":
        shutil.copy(topic_data / name, mixed)
    errors = train(mixed, "dual_att_concat", tmp_path, *TINY, status=2).errors
    assert "vectors for 32 articles, but the train split has 60" in errors


def test_other_vectors_of_the_same_shape_are_refused(news_data, tmp_path):
    path = shutil.copytree(news_data, tmp_path / "mixed") / "valid.vectors.npy"
    np.save(path, np.load(path)[::-1])
    assert (
        f"{path} is damaged or was replaced" in train(path.parent, "dual_att_concat", tmp_path, *TINY, status=2).errors
    )
