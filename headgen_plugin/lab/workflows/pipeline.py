"""`headgen pipeline`: from a corpus to one trained and scored model."""

from collections.abc import Sequence
from pathlib import Path

from headgen_plugin.lab.workflows import steps
from headgen_plugin.lab.workflows.commands import Commands
from headgen_plugin.lab.workflows.training import train_system


def pipeline(commands: Commands, corpus: Path, work: Path, arch: str, flags: Sequence[str]) -> None:
    steps.check_architectures([arch])
    steps.prepare(commands, work / "data", *steps.corpus_flags(corpus), *steps.data_flags([arch], flags))
    training = train_system(commands, work, arch, flags)
    hypotheses = steps.generate(commands, training, "test")
    scores = steps.score(commands, training.data, hypotheses, training.folder / "score.json")
    commands.headgen("table", f"{arch}={scores}")
