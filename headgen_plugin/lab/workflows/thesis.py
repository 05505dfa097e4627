"""`scripts/reproduce_thesis.sh`: the thesis's systems on Gigaword, and its tables 6.2 and 6.5."""

import io
import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.errors import UserError
from headgen_plugin.files import write_text
from headgen_plugin.lab.nn.architectures import THESIS_SYSTEMS
from headgen_plugin.lab.workflows import steps
from headgen_plugin.lab.workflows.commands import Commands
from headgen_plugin.lab.workflows.training import train_system

TABLES = {
    "duc2004.json": "Table 6.2: DUC-2004",
    "score.json": "Table 6.5: a random subset of the Gigaword test set",
}


def reproduce(
    commands: Commands,
    gigaword: Path,
    duc: Path,
    work: Path,
    splits: Path,
    systems: Sequence[str],
    flags: Sequence[str],
) -> None:
    systems = systems or list(THESIS_SYSTEMS)
    steps.check_architectures(systems)
    for folder in gigaword, duc:
        if not folder.is_dir():
            raise UserError(f"{folder} is not a folder; check the path")
    lists = _split_lists(splits)
    # Reading DUC takes a second, so a fault in it needn't wait for the days that Gigaword takes.
    deque(read_articles([duc]), maxlen=0)

    data, duc_data = work / "data", work / "duc2004"
    steps.prepare(
        commands, data, "--preset", "thesis", "--gigaword", gigaword, *lists, *steps.data_flags(systems, flags)
    )
    steps.prepare(replace(commands, flags={}), duc_data, "--like", data, "--test", duc)
    for arch in systems:
        training = train_system(commands, work, arch, flags)
        steps.score(commands, data, steps.generate(commands, training, "test"), training.folder / "score.json")
        hypotheses = steps.generate(commands, training, "duc2004", data=duc_data)
        steps.score(commands, duc_data, hypotheses, training.folder / "duc2004.json", "--preset", "duc2004")

    text = "\n".join(_table(commands, work, systems, file) for file in TABLES)
    write_text(work / "tables.md", text)
    sys.stdout.write(text)


def _split_lists(folder: Path) -> list[object]:
    flags: list[object] = []
    for split in steps.SPLITS:
        if not (path := folder / f"{split}.splits").is_file():
            raise UserError(f"there is no {path}; set SPLITS_DIR to the folder with Rush's three .splits files")
        flags += [f"--{split}", path]
    return flags


def _table(commands: Commands, work: Path, systems: Sequence[str], file: str) -> str:
    out = io.StringIO()
    commands.headgen("table", "--title", TABLES[file], *(f"{arch}={work / arch / file}" for arch in systems), out=out)
    return out.getvalue()
