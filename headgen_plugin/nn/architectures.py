"""The table of architectures: each is a structure and a recipe, and every default is written here once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from headgen_plugin.nn.config import Config, ModelConfig, T5Config


@dataclass(frozen=True)
class Architecture:
    config: Config
    recipe: Mapping[str, Any]
    """Defaults for fairseq-train's own flags."""
    fine_tuning: Mapping[str, Any] = field(default_factory=dict)
    """What changes in the recipe under --from-bundle."""


THESIS_RECIPE = {
    "optimizer": "adadelta",
    # The thesis prints 0.0001, but Nematus's Adadelta ignored it. fairseq multiplies by it.
    "lr": [1.0],
    "adadelta_rho": 0.95,
    "adadelta_eps": 1e-6,
    "clip_norm": 1.0,
    "sentence_avg": True,
    "batch_size": 80,
    "max_epoch": 10,
}

SMALL_RECIPE = {
    "optimizer": "adam",
    "lr": [0.003],
    "weight_decay": 0.05,
    "force_anneal": 4,
    "lr_shrink": 0.5,
    "clip_norm": 1.0,
    "label_smoothing": 0.1,
    "batch_size": 32,
    "max_epoch": 7,
    "best_checkpoint_metric": "rouge",
}
SMALL_FINE_TUNING = {"lr": [0.0005], "max_epoch": 4, "force_anneal": 3, "lr_shrink": 0.5}

T5_RECIPE = {
    "optimizer": "adam",
    "lr": [0.001],
    "warmup_updates": 20,
    "force_anneal": 2,
    "lr_shrink": 0.3,
    "clip_norm": 1.0,
    "batch_size": 16,
    "max_epoch": 2,
}

SMALL_SIZE: dict[str, Any] = {
    "init": "torch",
    "embed_dim": 128,
    "hidden_dim": 128,
    "attention_dim": 128,
    "dropout": 0.3,
    "word_dropout": 0.1,
    "tie_embeddings": True,
    "copy": True,
    "copy_hints": True,
    "length_input": True,
}

THESIS_SYSTEMS = {
    "headgen_baseline": ModelConfig(),
    "sent2vec_word2vec": ModelConfig(encoder="sequence", word_vectors="doc2vec"),
    "sent2vec_wemb": ModelConfig(encoder="sequence", word_vectors="baseline"),
    "dual_att_mean": ModelConfig(encoder="dual", combine="mean"),
    "dual_att_concat": ModelConfig(encoder="dual", combine="concat"),
    "dual_att_mlp": ModelConfig(encoder="dual", combine="mlp"),
}

ARCHITECTURES = {
    **{name: Architecture(config, THESIS_RECIPE) for name, config in THESIS_SYSTEMS.items()},
    **{
        f"{name}_small": Architecture(replace(config, **SMALL_SIZE), SMALL_RECIPE, SMALL_FINE_TUNING)
        for name, config in THESIS_SYSTEMS.items()
    },
    "sent2vec_t5": Architecture(T5Config(), T5_RECIPE, {"lr": [0.0003]}),
}
