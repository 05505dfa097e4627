"""`--arch` alone means a task, a criterion and a recipe, and the user's flags win."""

from dataclasses import asdict

import pytest
import torch
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf

from headgen_plugin.lab.nn.architectures import ARCHITECTURES, THESIS_SYSTEMS, Architecture
from headgen_plugin.lab.nn.config import ModelConfig
from tests.fairseq_layer.commands import PLUGIN, TINY, quick_composing, train, weights

THESIS = {
    "task": "dual_source",
    "criterion": "combine",
    "optimizer": "adadelta",
    "lr": [1.0],
    "adadelta_rho": 0.95,
    "adadelta_eps": 1e-6,
    "clip_norm": 1,
    "sentence_avg": True,
    "batch_size": 80,
    "max_epoch": 10,
    "embed_dim": 500,
    "hidden_dim": 1000,
    "attention_dim": 0,
    "dropout": 0,
    "word_dropout": 0,
    "init": "nematus",
    "combine_gate": "tanh",
    **dict.fromkeys(["copy", "copy_hints", "length_input", "tie_embeddings"], False),
}
TUNED = "dual_att_mean_small"


def parsed(line):
    arguments = ["DATA", "--user-dir", str(PLUGIN), "--arch", *line.split()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.argv", ["fairseq-train", *arguments])
        return options.parse_args_and_arch(options.get_training_parser())


def parse(line, expected):
    """The values that fairseq-train gives to the names in `expected`."""
    args = parsed(line)
    return {name: getattr(args, name, None) for name in expected}


def test_the_tests_quick_composing_gives_what_hydra_does():
    first = parsed("dual_att_mean --lr 3 --update-freq 2,1 --max-tokens 9 --source-dropout 0.5")
    second = parsed("dual_att_concat --seed 4 --save-dir other")
    with quick_composing():
        *_, quick = map(convert_namespace_to_omegaconf, (first, second))
    assert quick == convert_namespace_to_omegaconf(second)


@pytest.mark.parametrize("arch", THESIS_SYSTEMS)
def test_the_bare_line_is_the_thesis(arch):
    assert parse(arch, THESIS) == THESIS


@pytest.mark.parametrize("arch", sorted(ARCHITECTURES.keys() - THESIS_SYSTEMS.keys()))
def test_the_bare_line_is_the_architecture_s_row(arch):
    expected = asdict(ARCHITECTURES[arch].config) | ARCHITECTURES[arch].recipe
    assert parse(arch, expected) == expected


def test_the_thesis_s_recipe_reaches_the_trainer(news_data, tmp_path):
    output = train(news_data, "dual_att_concat", tmp_path, *TINY, "--save-interval", 10, "--validate-interval", 10)
    assert weights(tmp_path / "checkpoint_best.pt")["decoder.initial.weight"].shape == (12, 48)
    state = torch.load(tmp_path / "checkpoint_last.pt")
    optimizer = state["last_optimizer_state"]["param_groups"][0]
    assert [optimizer[name] for name in ("lr", "rho", "eps", "weight_decay")] == [1, 0.95, 1e-6, 0]
    epochs = output.logged("train")
    assert [(epoch["num_updates"], epoch["bsz"]) for epoch in epochs] == [(count, 60) for count in range(1, 11)]
    assert epochs[-1]["loss"] < epochs[0]["loss"]
    assert epochs[0]["loss"] == pytest.approx(epochs[0]["nll_loss"] * epochs[0]["wpb"] / 60, rel=0.01)


@pytest.mark.parametrize(
    ("flags", "changes"),
    [
        ("--lr 0.25 --clip-norm 0 --max-epoch 0", {"lr": [0.25], "clip_norm": 0, "max_epoch": 0}),
        ("--hidden-dim 7 --copy --batch-size 3", {"hidden_dim": 7, "copy": True, "batch_size": 3}),
        ("--no-sentence-avg --criterion cross_entropy", {"sentence_avg": False, "criterion": "cross_entropy"}),
        ("--max-tokens 900 --max-update 5", {"max_tokens": 900, "batch_size": None, "max_epoch": None}),
        ("--task dual_source --criterion combine --label-smoothing 0.2", {"label_smoothing": 0.2}),
        ("--optimizer adadelta --adadelta-rho 0.9", {"adadelta_rho": 0.9}),
        ("--optimizer adadelta --adadelta-eps 1e-8", {"adadelta_eps": 1e-8}),
        ("--lr-scheduler inverse_sqrt --warmup-updates 9", {"lr_scheduler": "inverse_sqrt", "warmup_updates": 9}),
        ("--bf16", {"autocast": True, "tpu": False}),
    ],
)
def test_a_flag_wins_and_leaves_the_rest(flags, changes):
    assert parse(f"dual_att_concat {flags}", THESIS | changes) == THESIS | changes


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--no-copy --label-smoothing 0", {"copy": False, "label_smoothing": 0, "batch_size_valid": 4}),
        ("--optimizer adam --adam-eps 1e-6", {"weight_decay": 0.05, "adam_eps": 1e-6}),
        ("--optimizer adam --weight-decay 0", {"weight_decay": 0}),
        ("--optimizer sgd --lr 0.1", {"weight_decay": None}),
        ("--max-epoch 20", {"force_anneal": 11, "lr_shrink": 0.5}),
        ("--max-epoch 3", {"force_anneal": 6, "lr_shrink": 0.25}),
        ("--max-update 50", {"force_anneal": None, "max_epoch": None}),
        ("", {"maximize_best_checkpoint_metric": True}),
        ("--best-checkpoint-metric rouge2", {"maximize_best_checkpoint_metric": True}),
        ("--best-checkpoint-metric loss", {"maximize_best_checkpoint_metric": False}),
    ],
)
def test_a_recipe_follows_the_flags(flags, expected, monkeypatch):
    recipe = {"optimizer": "adam", "lr": [0.01], "weight_decay": 0.05, "label_smoothing": 0.1, "batch_size": 4}
    recipe |= {"max_epoch": 10, "force_anneal": 6, "lr_shrink": 0.25, "best_checkpoint_metric": "rouge"}
    monkeypatch.setitem(ARCHITECTURES, TUNED, Architecture(ModelConfig(copy=True), recipe))
    assert parse(f"{TUNED} {flags}", expected) == expected


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("dual_att_concat --optimizer adam", "add --lr"),
        ("dual_att_concat --hidden-dim 0", "at least 1"),
        ("dual_att_concat --dropout 1", "below 1"),
        ("dual_att_concat --source-dropout 2", "between 0 and 1"),
        ("dual_att_concat --valid-beam 0", "--valid-beam"),
        ("dual_att_concat --eval-rouge --max-chars 0", "max_chars"),
        ("dual_att_concat --task translation", "add --task dual_source"),
        ("sent2vec_wemb", "add --source-embeddings"),
    ],
)
def test_a_bad_line_is_refused_before_training(line, remedy, news_data, tmp_path):
    arch, *flags = line.split()
    output = train(news_data, arch, tmp_path, *TINY, *flags, "--max-update", 1, "--no-save", status=2)
    assert remedy in output.errors
    assert not any("begin training" in record.getMessage() for record in output.records)
