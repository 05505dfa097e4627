"""`headgen finetune`: a bundle learns a corpus's style, and is scored before and after."""

from collections.abc import Sequence
from pathlib import Path

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.lab.workflows import steps
from headgen_plugin.lab.workflows.commands import Commands
from headgen_plugin.lab.workflows.training import Training


def finetune(commands: Commands, model: str, corpus: Path, work: Path, flags: Sequence[str]) -> None:
    steps.check_bundle_is_new(model, work)
    training = Training(work / "data", work, Bundle(model).arch, flags, {"--from-bundle": model})
    steps.prepare(commands, training.data, *steps.corpus_flags(corpus), "--like", model)
    training.check()
    before = _evaluate(commands, work, model, "before")
    training.run(commands)
    bundle = steps.export(commands, training, work)
    after = _evaluate(commands, work, bundle, "after")
    commands.headgen("table", f"before={before}", f"after={after}")
    steps.show_use(bundle)


def _evaluate(commands: Commands, work: Path, model: str | Path, name: str) -> Path:
    """Both models go through `write`, as they will in use."""
    data, hypotheses = work / "data", work / f"{name}.hyp"
    commands.save(hypotheses, "write", data / steps.TEST_RECORDS, "--model", model, "--format", "text")
    return steps.score(commands, data, hypotheses, work / f"{name}.json")
