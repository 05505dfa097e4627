"""The steps before and after training that the workflows share."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from headgen_plugin.desk.inputs.extras import PARSED
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.architectures import THESIS_SYSTEMS, all_architectures
from headgen_plugin.lab.nn.config import ModelConfig, T5Config
from headgen_plugin.lab.nn.encoders import ENCODERS
from headgen_plugin.lab.prepare.directory import records_file
from headgen_plugin.lab.workflows.commands import Commands, note
from headgen_plugin.lab.workflows.flags import flag_value
from headgen_plugin.lab.workflows.training import Training

SPLITS = ("train", "valid", "test")
TEST_RECORDS = records_file("test")


def check_architectures(names: Iterable[str]) -> None:
    """So that a mistyped name doesn't wait until the data is prepared."""
    for name in names:
        if name not in all_architectures():
            raise UserError(f"there is no architecture {name}; choose one of: {' '.join(all_architectures())}")


def split_files(corpus: Path, split: str) -> list[Path]:
    return sorted(corpus.glob(f"{split}.*"))


def corpus_flags(corpus: Path) -> list[object]:
    """The flags that give `headgen prepare` a folder's three splits."""
    flags: list[object] = []
    for split in SPLITS:
        if not (files := split_files(corpus, split)):
            raise UserError(f"there is no {corpus / split}.*; CORPUS_DIR must hold train.*, valid.* and test.*")
        flags += [f"--{split}", *files]
    return flags


def data_flags(names: Iterable[str], training_flags: Sequence[str]) -> list[str]:
    """What these architectures need of `headgen prepare`: tags and facts, or a pretrained model's subwords."""
    configs = [all_architectures()[name].config for name in names]
    flags = []
    if any(isinstance(config, ModelConfig) and ENCODERS[config.encoder].extras & PARSED for config in configs):
        flags.append("--annotate")
    if pretrained := [config.pretrained for config in configs if isinstance(config, T5Config)]:
        flags += ["--pretrained", flag_value("--pretrained", training_flags) or pretrained[0]]
    return flags


def prepare(commands: Commands, data: Path, *arguments: object) -> None:
    commands.headgen("prepare", *arguments, "--out", data, out=sys.stderr)


def generate(commands: Commands, training: Training, name: str, *flags: str, data: Path | None = None) -> Path:
    """Write `NAME.hyp` beside the training: its best checkpoint's headlines for the test set of `data`, or its own."""
    data, log, hypotheses = data or training.data, training.folder / f"{name}.log", training.folder / f"{name}.hyp"
    search = ("--beam", 5, "--unnormalized") if training.arch in THESIS_SYSTEMS else ("--grounding", "--well-formed")
    # compare's stamp would go on vouching for headlines that another workflow has replaced.
    hypotheses.with_suffix(".origin").unlink(missing_ok=True)
    with log.open("w", encoding="utf-8") as out:
        commands.fairseq(
            "generate", data, "--task", "dual_source", "--path", training.best, *search, *flags, logs=[out]
        )
    commands.save(hypotheses, "collect", log, "--data", data)
    return hypotheses


def score(commands: Commands, data: Path, hypotheses: Path, out: Path, *flags: str) -> Path:
    """The references are those of `data` and not of the corpus, because a preset may filter and mask them."""
    commands.save(out, "score", hypotheses, data / TEST_RECORDS, "--json", *flags)
    return out


def check_bundle_is_new(model: str, work: Path) -> None:
    if Path(model).resolve() == (work / "bundle").resolve():
        raise UserError(f"the new bundle would replace {model}; choose another WORK_DIR")


def export(commands: Commands, training: Training, work: Path) -> Path:
    commands.headgen("export", training.best, "--data", training.data, "--out", work / "bundle")
    return work / "bundle"


def show_use(bundle: Path) -> None:
    note(f"To use the new model: headgen write --model {shlex.quote(str(bundle))} FILE")
