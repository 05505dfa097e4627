"""`headgen compare`: several systems trained on one corpus, each with one seed or more, and their report."""

from collections.abc import Sequence
from pathlib import Path

from headgen_plugin.desk.inputs.pipeline import FREQUENCIES_FILE
from headgen_plugin.errors import UserError
from headgen_plugin.lab.evaluation.workdir import SEED_PREFIX, UNTRAINED, seed_folders
from headgen_plugin.lab.nn.architectures import THESIS_SYSTEMS, all_architectures
from headgen_plugin.lab.nn.config import T5Config
from headgen_plugin.lab.prepare.directory import MANIFEST, DataDirectory, records_file
from headgen_plugin.lab.workflows import steps
from headgen_plugin.lab.workflows.commands import Commands, note
from headgen_plugin.lab.workflows.flags import DEFAULT_SEED, flag_value, whole_number
from headgen_plugin.lab.workflows.stamps import Stamp
from headgen_plugin.lab.workflows.training import BEST, Training, trainings

EXPERIMENTS = {
    **{f"ablate-{name}": ("--ablate-vectors", name) for name in ("random", "first", "zero", "other")},
    "boost-10": ("--boost", "0.1"),
    "boost-100": ("--boost", "1"),
    "min-75": ("--min-chars", "75"),
}


def compare(
    commands: Commands,
    corpus: Path,
    work: Path,
    systems: Sequence[str],
    flags: Sequence[str],
    *,
    seeds: int = 1,
    small: bool = False,
    study: Sequence[str] | None = None,
) -> None:
    """With no `systems`, the thesis's six are compared. Those in `study` are put through the EXPERIMENTS."""
    systems = list(dict.fromkeys(systems)) or [f"{name}_small" if small else name for name in THESIS_SYSTEMS]
    trained = [name for name in systems if name not in UNTRAINED]
    steps.check_architectures(trained)
    study = _default_study(trained) if study is None else study
    if strangers := [name for name in study if name not in trained]:
        raise UserError(f"--study names {strangers[0]}, which isn't among the trained systems: {' '.join(trained)}")
    runs = {arch: _runs(work, arch, flags, seeds) for arch in trained}

    steps.prepare(commands, work / "data", *steps.corpus_flags(corpus), *_data_flags(commands, work, trained, flags))
    for training in (training for arch in trained for run in runs[arch] for training in run):
        training.check()  # Now, and not after the hours that the systems before it take.
    for name in systems:
        if name in UNTRAINED:
            _run_untrained(commands, work, name)
    for arch in trained:
        for run in runs[arch]:
            for training in run:
                training.run(commands)
            _evaluate(commands, run[-1], studied=arch in study and run is runs[arch][0])
    commands.headgen("report", work, "--out", work / "report.html")


def _default_study(trained: Sequence[str]) -> list[str]:
    """The thesis puts one system through its experiments. Each costs seven more decodings."""
    starts = "dual_att_concat", "dual_att_", "sent2vec_"
    return [arch for start in starts for arch in trained if arch.startswith(start)][:1]


def _runs(work: Path, arch: str, flags: Sequence[str], seeds: int) -> list[list[Training]]:
    """Each seed's trainings. Seeds from an earlier run are kept up to date, or one mean would mix two budgets."""
    first = whole_number("--seed", flags, DEFAULT_SEED)
    earlier = seed_folders(work / arch)
    if first in earlier:
        raise UserError(f"{earlier[first]} has --seed {first} already; give the earlier --seed, or another WORK_DIR")
    further = sorted({*range(first + 1, first + seeds), *earlier})
    return [
        trainings(work, arch, flags),
        *(trainings(work, arch, [*flags, "--seed", str(seed)], f"{SEED_PREFIX}{seed}") for seed in further),
    ]


def _data_flags(commands: Commands, work: Path, trained: Sequence[str], flags: Sequence[str]) -> list[str]:
    """The data must go on serving the systems of earlier runs too, since the report reads them all."""
    data = work / "data"
    present = [name for name in all_architectures() if name in trained or (work / name / "checkpoints" / BEST).exists()]
    t5 = [name for name in present if isinstance(all_architectures()[name].config, T5Config)]
    if t5 and t5 != present and not flag_value("--pretrained", commands.flags_for("prepare")):
        raise UserError(
            f"{t5[0]} needs data in its own subwords, and a work folder has one data directory; "
            "give it a WORK_DIR of its own, and then give headgen report both folders"
        )
    if (data / MANIFEST).exists() and (earlier := DataDirectory(data).manifest["settings"].get("pretrained")):
        flags = flags if set(t5) & set(trained) else ["--pretrained", earlier]
    needs = steps.data_flags(present, flags)
    return ["--annotate", *needs] if (data / FREQUENCIES_FILE).exists() and "--annotate" not in needs else needs


def _run_untrained(commands: Commands, work: Path, name: str) -> None:
    data, folder = work / "data", work / name
    index = ["--train", data / records_file("train")] if name == "bm25" else []
    folder.mkdir(exist_ok=True)
    commands.save(folder / "test.hyp", name, data / steps.TEST_RECORDS, *index)
    steps.score(commands, data, folder / "test.hyp", folder / "score.json")


def _evaluate(commands: Commands, training: Training, *, studied: bool) -> None:
    _decode(commands, training, "test")
    steps.score(commands, training.data, training.folder / "test.hyp", training.folder / "score.json")
    # Experiments from an earlier run are kept up to date too, or the report would pair them with another model.
    if studied or (training.folder / "test.ablate-random.hyp").exists():
        for name, flags in EXPERIMENTS.items():
            _decode(commands, training, f"test.{name}", *flags)


def _decode(commands: Commands, training: Training, name: str, *flags: str) -> None:
    """Generate `NAME.hyp`, unless it was made from this model and test set with these flags."""
    inputs = [*steps.split_files(training.data, "test"), training.best]
    stamp = Stamp(training.folder / f"{name}.hyp", inputs, commands.flags_for("generate"))
    if stamp.is_current():
        note(f"{training.arch}: {stamp.result} is already written")
    else:
        with stamp.renewing():
            steps.generate(commands, training, name, *flags)
