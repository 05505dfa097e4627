"""`headgen prepare`: the stages in order, and what each depends on."""

import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from headgen_plugin.desk.corpus.columns import Columns
from headgen_plugin.desk.corpus.readers import gigaword_files, source_files
from headgen_plugin.desk.inputs.pipeline import ENCODER_FILE, FREQUENCIES_FILE, STYLE_FILE, TextPipeline
from headgen_plugin.desk.text.languages import ENGLISH
from headgen_plugin.errors import UserError
from headgen_plugin.files import StagedFolder, checksum
from headgen_plugin.lab.prepare import extras
from headgen_plugin.lab.prepare.binarize import binarize
from headgen_plugin.lab.prepare.cluster import workers
from headgen_plugin.lab.prepare.directory import (
    ENGLISH_FORMAT_VERSION,
    FORMAT_VERSION,
    LANGUAGE_FORMAT_VERSION,
    MANIFEST,
)
from headgen_plugin.lab.prepare.encoder import adopt_encoder, encoder_identity, train_encoder
from headgen_plugin.lab.prepare.job import UNSPLIT, Job
from headgen_plugin.lab.prepare.records import write_records
from headgen_plugin.lab.prepare.settings import DOC2VEC, Settings
from headgen_plugin.lab.prepare.stages import PrepareStages
from headgen_plugin.lab.prepare.style import learn_style
from headgen_plugin.lab.prepare.subwords import learn_subwords
from headgen_plugin.lab.prepare.vectors import infer_vectors

VECTOR_SETTINGS = ("vector_dim", "vector_epochs", "vector_min_count", "vector_sentences")
LEARNING_SETTINGS = ("vocab_size", "pretrained", "encoder", *VECTOR_SETTINGS)
"""Those that a run with --like has no use for."""


def gather_sources(
    corpus: list[Path] | None,
    train: list[Path] | None,
    valid: list[Path] | None,
    test: list[Path] | None,
    gigaword: Path | None = None,
) -> dict[str, list[Path]]:
    """Each split's files. With a Gigaword folder, those given are lists of its months."""
    given = {UNSPLIT: corpus, "train": train, "valid": valid, "test": test}
    return {
        split: [file for path in paths for file in gigaword_files(gigaword, path)] if gigaword else paths
        for split, paths in given.items()
        if paths
    }


def describe(counts: Mapping[str, Mapping[str, Any]]) -> str:
    lines = []
    for split, count in counts.items():
        notes = [f"{number} dropped: {reason}" for reason, number in sorted(count["dropped"].items())]
        notes += [f"{count['cut']} cut short"] if count["cut"] else []
        lines.append(", ".join([f"{split}: {count['kept']} articles", f"{count['sentences']} sentences", *notes]))
    return "\n".join(lines)


def prepare(
    sources: Mapping[str, Sequence[Path]],
    out: Path,
    settings: Settings,
    *,
    like: TextPipeline | None = None,
    encoding: str = "utf-8",
    columns: Columns | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> dict[str, dict[str, Any]]:
    """Write a data directory, and return each split's counts. `sources` maps a split, or UNSPLIT, to its files."""
    _check_sources(sources, like)
    if like and like.folder.resolve() == out.resolve():
        raise UserError(f"--out would replace {out}, which --like reads; choose another --out")
    if like:
        settings = replace(settings, **asdict(like.rules), filter_test=False)
    described = {name: value for name, value in asdict(settings).items() if not (like and name in LEARNING_SETTINGS)}
    if settings.language == ENGLISH.code:
        del described["language"]
    with workers(scheduler, jobs) as jobs, closing(PrepareStages(StagedFolder(out, MANIFEST))) as stages:
        job = Job(sources, encoding, columns or Columns(), settings, like, jobs, stages.work)
        _run_stages(job, stages)
        stages.finish({"settings": described, "counts": job.counts}, _format_version(TextPipeline(job.work)))
    return job.counts


def _format_version(pipeline: TextPipeline) -> int:
    if not pipeline.vector_dim:
        return FORMAT_VERSION
    return ENGLISH_FORMAT_VERSION if pipeline.language == ENGLISH else LANGUAGE_FORMAT_VERSION


def _run_stages(job: Job, stages: PrepareStages) -> None:
    settings, like = job.settings, job.like
    reading = [job.encoding, settings.mask_digits, settings.filter, settings.filter_test, settings.held_out]
    if settings.language != ENGLISH.code:  # English keeps the keys that its trained models are tied to.
        reading.append(settings.language)
    chosen = None if settings.encoder == DOC2VEC else encoder_identity(settings)
    if not (chosen or (like and like.other_encoder)):
        (job.work / ENCODER_FILE).unlink(missing_ok=True)  # A killed run with another encoder may have left it.
    job.counts = stages.run(
        "records", [_identities(job.sources), asdict(job.columns), reading], partial(write_records, job)
    )
    records = stages.key("records")
    subwords: object
    encoder: object
    if like:
        stages.run("pipeline", like.fingerprint, partial(_copy_pipeline, like))
        subwords, encoder = like.fingerprint, [like.fingerprint, chosen] if chosen else like.fingerprint
    else:
        subwords = [records, settings.rules.as_json(), settings.vocab_size, settings.pretrained]
        encoder = chosen or [records, [getattr(settings, name) for name in VECTOR_SETTINGS]]
        stages.run("subwords", subwords, partial(learn_subwords, job))
        stages.run("encoder", encoder, partial(adopt_encoder if chosen else train_encoder, job))
    inherited = checksum(like.folder / STYLE_FILE) if like else None
    stages.run("style", [records, settings.recase, inherited], partial(learn_style, job))
    stages.run("vectors", [records, encoder], partial(infer_vectors, job))
    stages.run("binarize", [records, subwords], partial(binarize, job))
    stages.run("text", [records, subwords], partial(extras.write_text, job))
    if settings.annotate:
        counted = [records, checksum(like.folder / FREQUENCIES_FILE) if like and like.is_annotated else None]
        stages.run("frequencies", counted, partial(extras.count_frequencies, job))
        stages.run("annotations", [counted, subwords], partial(extras.annotate, job))


def _check_sources(sources: Mapping[str, Sequence[Path]], like: TextPipeline | None) -> None:
    if UNSPLIT in sources and len(sources) > 1:
        raise UserError("give either corpus files to be split, or --train, --valid and --test, not both")
    if not sources or not (like or {"train", UNSPLIT} & set(sources)):
        raise UserError("there is nothing to train on; give corpus files or --train, or --like with --test")
    for path in (path for paths in sources.values() for path in paths):
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise UserError(f"{path} is a pipe or a device, and prepare reads its input twice; save it as a file")


def _copy_pipeline(like: TextPipeline, out: Path) -> None:
    for name in like.input_files:
        shutil.copyfile(like.folder / name, out / name)


def _identities(sources: Mapping[str, Sequence[Path]]) -> dict[str, list[Any]]:
    """What tells one corpus from another: each file's name, time of change and checksum."""
    return {
        split: [[file.name, file.stat().st_mtime_ns, checksum(file)] for file in source_files(paths)]
        for split, paths in sources.items()
    }
