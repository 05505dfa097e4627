"""The `combine` criterion, and the batches that it is given."""

from argparse import Namespace
from dataclasses import replace

import numpy as np
import pytest
import torch
from fairseq.criterions.cross_entropy import CrossEntropyCriterion
from fairseq.logging import metrics

from headgen_plugin.criterions.combine import CombineConfig, CombineCriterion
from headgen_plugin.models.wrapper import FairseqCGRU
from headgen_plugin.tasks.dual_source import DualSourceTask
from tests.fairseq_layer.commands import QUICKLY, TINY, train, weights
from tests.nn.equations import Equations
from tests.nn.networks import CONFIGS, random_network


@pytest.fixture(scope="module")
def task(news_data):
    task = DualSourceTask(Namespace(data=str(news_data)))
    task.load_dataset("test")
    return task


@pytest.fixture
def model(task):
    return FairseqCGRU(
        random_network(replace(CONFIGS["dual_att_mlp"], copy=True), task.data.pipeline), task.dictionary
    ).eval()


def batch(task, *indices):
    return task.dataset("test").collater(indices)


def combine(task, **flags):
    return CombineCriterion(CombineConfig(**{"sentence_avg": False} | flags), task)


def reduced(logs):
    with metrics.aggregate(new_root=True) as meters:
        CombineCriterion.reduce_metrics(logs)
        return dict(meters.get_smoothed_values())


@pytest.mark.parametrize("sentence_avg", [False, True])
@pytest.mark.parametrize("reduce", [False, True])
def test_it_equals_cross_entropy(task, model, sentence_avg, reduce):
    sample = batch(task, *range(13))
    loss, size, _ = combine(task, sentence_avg=sentence_avg)(model, sample, reduce)
    expected, expected_size, _ = CrossEntropyCriterion(task, sentence_avg)(model, sample, reduce)
    torch.testing.assert_close(loss, expected)
    assert size == expected_size


def test_it_trains_as_cross_entropy_does(news_data, tmp_path):
    flags = (*TINY, *QUICKLY, "--optimizer", "sgd", "--lr", 1, "--max-epoch", 1)
    logs = [
        train(news_data, "dual_att_mean", tmp_path / name, *flags, "--criterion", name).logged("valid")[0]
        for name in ("combine", "cross_entropy")
    ]
    assert logs[0]["loss"] == pytest.approx(logs[1]["loss"], abs=0.002)
    torch.testing.assert_close(*(weights(tmp_path / name / "checkpoint1.pt") for name in ("combine", "cross_entropy")))


def test_smoothing_and_coverage(task, model):
    equations, dataset, nll, uniform, coverage = (
        Equations(model.network, task.data.pipeline),
        task.dataset("test"),
        0,
        0,
        0,
    )
    for index in 0, 12:
        target, attended = dataset.headlines[index].tolist(), 0
        for token, step in zip(target, equations.steps(dataset.input(index), target[:-1]), strict=True):
            nll -= np.log(step.p[token])
            uniform -= np.log(step.p).mean()
            coverage += np.minimum(step.alphas[0], attended).sum()
            attended += step.alphas[0]
    loss, _, log = combine(task, label_smoothing=0.2, coverage_weight=0.5)(model, batch(task, 0, 12))
    assert loss.item() == pytest.approx(0.8 * nll + 0.2 * uniform + 0.5 * coverage, rel=1e-5)
    assert log["nll_loss"].item() == pytest.approx(nll, rel=1e-5)


def test_source_dropout_blanks_whole_articles_in_training_alone(task, model):
    sample, seen = batch(task, *[0] * 200), []
    model.network.register_forward_pre_hook(lambda _, arguments: seen.append(arguments[0].vectors))
    criterion, vectors = combine(task, source_dropout=0.25), sample["net_input"]["vectors"].clone()
    with torch.no_grad():
        criterion(model.train(), sample)
        criterion(model.eval(), sample)
    kept = seen[0].flatten(1).any(1)
    assert int(kept.sum()) == pytest.approx(150, abs=20)
    assert seen[0][kept].equal(vectors[kept])
    assert seen[1].equal(vectors)


def test_logs_of_unequal_batches_add_up(task, model):
    criterion = combine(task, label_smoothing=0.1)
    whole = reduced([criterion(model, batch(task, *range(13)))[2]])
    parts = reduced([criterion(model, batch(task, *rows))[2] for rows in ([0], range(1, 4), range(4, 13))])
    assert parts == pytest.approx(whole, abs=0.0011, rel=1e-4)
    sources = {f"{source}_{value}" for source in ("word", "sentence") for value in ("entropy", "share")}
    assert whole.keys() == {"loss", "nll_loss", "ppl", "gate_mean", "copy_rate", *sources}
    assert whole["word_share"] + whole["sentence_share"] == pytest.approx(1, abs=0.0011)


@pytest.mark.parametrize(
    "limits", [{"max_sentences": 8}, {"max_sentences": 12}, {"max_tokens": 5}, {"max_tokens": 500}]
)
def test_no_example_is_lost(task, limits):
    batches = task.get_batch_iterator(
        task.dataset("test"), max_positions=10, required_batch_size_multiple=8, **limits
    ).next_epoch_itr()
    assert sorted(index for sample in batches for index in sample["id"].tolist()) == list(range(13))
