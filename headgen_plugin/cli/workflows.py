"""`headgen pipeline`, `finetune`, `distill` and `compare`, and two hidden commands that only scripts call."""

import shlex
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from headgen_plugin.lab.workflows.commands import Commands

app = typer.Typer()
command = partial(app.command, context_settings={"ignore_unknown_options": True})
DEFAULT_ARCH = "dual_att_concat_small"


def _operand(name: str, help: str) -> Any:
    def refuse_flag(value: str) -> str:
        """An unknown flag is fairseq's, and would be taken for an operand that was left out."""
        if not value or value.startswith("-"):
            raise typer.BadParameter(f"{value!r} isn't a name. Give every operand, and then the flags.")
        return value

    return typer.Argument(metavar=name, help=help, callback=refuse_flag)


def _flags_for(name: str) -> Any:
    return typer.Option(metavar="'FLAGS'", help=f"More flags for {name}, quoted as on a command line.")


def _rest(names: str, help: str) -> Any:
    return typer.Argument(metavar=f"{names} [FAIRSEQ-TRAIN FLAGS]...".strip(), help=help, show_default=False)


Corpus = Annotated[str, _operand("CORPUS_DIR", "A folder with train.*, valid.* and test.*, in any format.")]
Work = Annotated[str, _operand("WORK_DIR", "Where everything is written. Repeat the command to continue there.")]
Model = Annotated[str, _operand("BUNDLE", "fast, best or a bundle's folder.")]
TrainingFlags = Annotated[list[str] | None, _rest("", "Any other flag goes to fairseq-train.")]
ArchAndFlags = Annotated[list[str] | None, _rest("[ARCH]", f"See headgen models.  [default: {DEFAULT_ARCH}]")]
PrepareFlags = Annotated[str, _flags_for("headgen prepare")]
GenerateFlags = Annotated[str, _flags_for("fairseq-generate")]
WriteFlags = Annotated[str, _flags_for("headgen write")]


@command()
def finetune(
    context: typer.Context,
    model: Model,
    corpus: Corpus,
    work: Work,
    rest: TrainingFlags = None,
    prepare_flags: PrepareFlags = "",
    write_flags: WriteFlags = "",
) -> None:
    """Teach a model a corpus's style, and score it before and after. It ends in WORK_DIR/bundle."""
    from headgen_plugin.lab.workflows.finetune import finetune

    commands = _commands(context, prepare=prepare_flags, write=write_flags)
    finetune(commands, model, Path(corpus), Path(work), _split(rest, most=0)[1])


@command()
def distill(
    context: typer.Context,
    teacher: Model,
    corpus: Annotated[str, _operand("CORPUS_DIR", "A folder with train.*, titled or not, and perhaps valid.*.")],
    work: Work,
    rest: ArchAndFlags = None,
    passages_flags: Annotated[str, _flags_for("headgen passages")] = "",
    write_flags: WriteFlags = "",
    prepare_flags: PrepareFlags = "",
) -> None:
    """Train a small model on a strong one's headlines for an archive. It ends in WORK_DIR/bundle."""
    from headgen_plugin.lab.workflows.distill import distill

    commands = _commands(context, passages=passages_flags, write=write_flags, prepare=prepare_flags)
    names, flags = _split(rest, most=1)
    distill(commands, teacher, Path(corpus), Path(work), names[0] if names else DEFAULT_ARCH, flags)


@command()
def pipeline(
    context: typer.Context,
    corpus: Corpus,
    work: Work,
    rest: ArchAndFlags = None,
    prepare_flags: PrepareFlags = "",
    generate_flags: GenerateFlags = "",
) -> None:
    """Prepare a corpus, train one model, and score its test headlines."""
    from headgen_plugin.lab.workflows.pipeline import pipeline

    commands = _commands(context, prepare=prepare_flags, generate=generate_flags)
    names, flags = _split(rest, most=1)
    pipeline(commands, Path(corpus), Path(work), names[0] if names else DEFAULT_ARCH, flags)


@command()
def compare(
    context: typer.Context,
    corpus: Corpus,
    work: Work,
    rest: Annotated[
        list[str] | None, _rest("[SYSTEM]...", "Architectures, lead or bm25.  [default: the thesis's six]")
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Train each system N times, counting up from --seed.")
    ] = 1,
    size: Annotated[Literal["thesis", "small"], typer.Option(help="Of the six default systems.")] = "thesis",
    study: Annotated[
        str | None,
        typer.Option(metavar="'ARCH...'", help="Those to ablate; '' is none.  [default: one with sentence vectors]"),
    ] = None,
    prepare_flags: PrepareFlags = "",
    generate_flags: GenerateFlags = "",
    report_flags: Annotated[str, _flags_for("headgen report")] = "",
) -> None:
    """Train and decode several systems on one corpus, and write WORK_DIR/report.html."""
    from headgen_plugin.lab.workflows.compare import compare

    commands = _commands(context, prepare=prepare_flags, generate=generate_flags, report=report_flags)
    systems, flags = _split(rest)
    studied = None if study is None else study.split()
    compare(commands, Path(corpus), Path(work), systems, flags, seeds=seeds, small=size == "small", study=studied)


@command(hidden=True)
def reproduce_thesis(
    context: typer.Context,
    gigaword: Path,
    duc: Path,
    work: Work,
    rest: TrainingFlags = None,
    splits: Path | None = None,
    systems: str = "",
    prepare_flags: PrepareFlags = "",
    generate_flags: GenerateFlags = "",
) -> None:
    """The work of scripts/reproduce_thesis.sh."""
    from headgen_plugin.lab.workflows.thesis import reproduce

    commands = _commands(context, prepare=prepare_flags, generate=generate_flags)
    reproduce(commands, gigaword, duc, Path(work), splits or gigaword, systems.split(), _split(rest, most=0)[1])


@command(hidden=True)
def train_step(context: typer.Context, work: Work, arch: str, rest: TrainingFlags = None) -> None:
    """For scripts/recipes: train on WORK_DIR/data into WORK_DIR/checkpoints, unless that is done."""
    from headgen_plugin.lab.workflows.training import Training

    Training(Path(work, "data"), Path(work), arch, _split(rest, most=0)[1]).run(_commands(context))


def _split(words: Sequence[str] | None, most: int | None = None) -> tuple[list[str], list[str]]:
    """The names before the first flag, and everything from there on."""
    names = list(takewhile(lambda word: not word.startswith("-"), words or ()))
    if most is not None and len(names) > most:
        raise UserError(f"{names[most]} is one operand too many; see --help")
    return names, list(words or ())[len(names) :]


def _commands(context: typer.Context, **quoted: str) -> "Commands":
    from headgen_plugin.lab.workflows.commands import Commands

    flags = {}
    for name, text in quoted.items():
        try:
            flags[name] = shlex.split(text)
        except ValueError as error:
            raise UserError(f"--{name}-flags can't be read ({error}); quote it as on a command line") from None

    def run(words: list[str]) -> None:
        # Outside standalone mode, an interrupt or an early exit comes back as a status.
        if status := context.find_root().command.main(words, "headgen", standalone_mode=False):
            raise typer.Exit(status)

    return Commands(run, flags)
