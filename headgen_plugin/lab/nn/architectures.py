"""The table of architectures: each is a structure and a recipe, and every default is written here once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import entry_points
from itertools import product
from typing import Any

from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.config import Config, ModelConfig, T5Config

THESIS, REPORT = "Douma 2018", "Alifimoff 2016"
ENTRY_POINTS = "headgen.architectures"


@dataclass(frozen=True)
class Architecture:
    """A row of the table: what one value of `--arch` means."""

    config: Config
    recipe: Mapping[str, Any]
    """Defaults for fairseq-train's own flags."""
    fine_tuning: Mapping[str, Any] = field(default_factory=dict)
    """What changes in the recipe under --from-bundle."""
    section: str = ""
    """Where its paper describes it."""
    paper: str = THESIS
    preset: str = "thesis"
    """The preset of `headgen prepare` that it is sized for."""
    package: str = ""
    """The installed package that added it. Empty for headgen's own."""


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

# The report names its optimizer, batch and epochs, but no learning rate.
REPORT_RECIPE = {"optimizer": "adagrad", "lr": [0.01], "clip_norm": 5.0, "batch_size": 64, "max_epoch": 14}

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

ABS = ModelConfig(encoder="embeddings", decoder="abs", init="torch", embed_dim=300, hidden_dim=400)
RAS = ModelConfig(encoder="embeddings", decoder="ras", init="torch", hidden_dim=500)
ARNN = ModelConfig(decoder="stack", init="torch", embed_dim=300)


def in_both_sizes(name: str, row: Architecture, **small: Any) -> dict[str, Architecture]:
    """The paper's own row, and its `_small` form. `small` overrides SMALL_SIZE."""
    assert isinstance(row.config, ModelConfig)
    size: dict[str, Any] = SMALL_SIZE | ({} if row.config.attends else {"copy": False, "copy_hints": False}) | small
    smaller = Architecture(
        replace(row.config, **size), SMALL_RECIPE, SMALL_FINE_TUNING, row.section, row.paper, "small"
    )
    return {name: row, f"{name}_small": smaller}


def from_thesis(name: str, config: ModelConfig, section: str) -> dict[str, Architecture]:
    return in_both_sizes(name, Architecture(config, THESIS_RECIPE, section=section))


def from_report(name: str, config: ModelConfig, section: str, **small: Any) -> dict[str, Architecture]:
    recipe = REPORT_RECIPE | ({"max_epoch": 7} if config.decoder == "stack" else {})
    return in_both_sizes(name, Architecture(config, recipe, section=section, paper=REPORT, preset="report"), **small)


def _arnn_stacks() -> dict[str, Architecture]:
    rows: dict[str, Architecture] = {}
    for cell, layers, width in product(("lstm", "gru"), (2, 3), (256, 512)):
        config = replace(ARNN, cell=cell, layers=layers, hidden_dim=width)  # type: ignore[arg-type]
        rows |= from_report(f"arnn_{cell}_{layers}x{width}", config, "RNN with attention", hidden_dim=width // 4)
    return rows


_SECTIONS = {"words": "2.3.3", "sequence": "4.1", "dual": "4.2"}
ARCHITECTURES = {
    **{
        name: row
        for system, config in THESIS_SYSTEMS.items()
        for name, row in from_thesis(system, config, _SECTIONS[config.encoder]).items()
    },
    **from_thesis("ras_elman", replace(RAS, cell="elman"), "3.2"),
    **from_thesis("ras_lstm", replace(RAS, cell="lstm"), "3.2"),
    **from_thesis("feature_rich", ModelConfig(encoder="features"), "3.3.1"),
    **from_thesis("ftsum_concat", ModelConfig(encoder="facts", combine="concat"), "3.4"),
    **from_thesis("ftsum_gate", ModelConfig(encoder="facts", combine="mlp", combine_gate="sigmoid"), "3.4"),
    **from_thesis("multi_att", ModelConfig(encoder="sentences"), "7"),
    **from_report(
        "window_ff", replace(ABS, encoder="flat", decoder="window", hidden_dim=100, context_size=4), "Window"
    ),
    **from_report("abs", ABS, "Feed-forward attention"),
    **from_report("abs_bow", replace(ABS, encoder="bag"), "Feed-forward attention"),
    **from_report("abs_conv", replace(ABS, encoder="convolution", layers=3), "Feed-forward attention"),
    **_arnn_stacks(),
    "sent2vec_t5": Architecture(T5Config(), T5_RECIPE, {"lr": [0.0003]}, section="after 4.1", preset="small"),
}
"""headgen's own rows, and those registered so far. `all_architectures` also has those of installed packages."""


def all_architectures() -> dict[str, Architecture]:
    """The table, with the rows that installed packages add."""
    _run_entry_points()
    return ARCHITECTURES


def find_architecture(name: str, package: str = "") -> Architecture:
    """The row called `name`. `package` is where a stored model says that it came from.

    Both come from a file, so they are only looked up and quoted. What is imported depends on what is installed.
    """
    if name in ARCHITECTURES or name in all_architectures():
        return ARCHITECTURES[name]
    if package:
        raise UserError(f"the architecture {name!r} comes from the package {package!r}; install it, if you trust it")
    raise UserError(f"this headgen has no architecture {name}; install the package that adds it, or upgrade headgen")


@cache
def _run_entry_points() -> None:
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.value):
        package, before = entry.dist.name if entry.dist else entry.name, set(ARCHITECTURES)
        try:
            # An entry point is a function that registers rows, or a module that does so as it is imported.
            if callable(register := entry.load()):
                register()
        except Exception as error:
            raise UserError(
                f"the package {package} failed to add its architectures, in {entry.value} "
                f"({type(error).__name__}: {error}); mend it, or run pip uninstall {package}"
            ) from error
        for name in ARCHITECTURES.keys() - before:
            ARCHITECTURES[name] = replace(ARCHITECTURES[name], package=package)
