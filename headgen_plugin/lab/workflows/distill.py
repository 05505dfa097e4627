"""`headgen distill`: a strong model titles an archive's passages, and a small one learns from them."""

from collections.abc import Sequence
from pathlib import Path

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.desk.text.languages import ENGLISH
from headgen_plugin.errors import UserError
from headgen_plugin.lab.workflows import steps
from headgen_plugin.lab.workflows.commands import Commands
from headgen_plugin.lab.workflows.stamps import Stamp
from headgen_plugin.lab.workflows.training import train_system


def distill(commands: Commands, teacher: str, corpus: Path, work: Path, arch: str, flags: Sequence[str]) -> None:
    steps.check_architectures([arch])
    steps.check_bundle_is_new(teacher, work)
    bundle = Bundle(teacher)
    archive, valid = steps.split_files(corpus, "train"), steps.split_files(corpus, "valid")
    if not archive:
        raise UserError(f"there is no {corpus / 'train'}.*; CORPUS_DIR must hold train.*, and may hold valid.*")
    language = [] if bundle.pipeline.language == ENGLISH else ["--language", bundle.pipeline.language.code]

    work.mkdir(parents=True, exist_ok=True)
    passages, labelled = work / "passages.jsonl", work / "labelled.jsonl"
    commands.save(passages, "passages", *archive, *language)
    if not passages.stat().st_size:
        raise UserError(f"{corpus} has no untitled article and no passage to title; use headgen pipeline")
    # write resumes an unfinished run itself, but would do a finished one again.
    stamp = Stamp(labelled, [passages, bundle.weights_file], commands.flags_for("write"))
    if not stamp.is_current():
        with stamp.renewing():
            commands.headgen("write", passages, "--model", teacher, "--out", labelled, "--overwrite")

    # Without a validation file, a share of the pairs is held out.
    sources = ["--train", labelled, *archive, "--valid", *valid] if valid else [labelled, *archive]
    steps.prepare(commands, work / "data", *sources, *language, *steps.data_flags([arch], flags))
    steps.show_use(steps.export(commands, train_system(commands, work, arch, flags), work))
