"""One run of fairseq-train: begun, continued, skipped if it is finished, or refused if its folder holds another."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch

from headgen_plugin.desk.bundle.folder import Bundle
from headgen_plugin.errors import UserError
from headgen_plugin.files import read_versioned, write_json, write_text
from headgen_plugin.lab.evaluation.workdir import seed_folders
from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.nn.architectures import all_architectures
from headgen_plugin.lab.workflows.commands import Commands, note
from headgen_plugin.lab.workflows.flags import (
    WHEN_TO_STOP,
    Settings,
    differing,
    flag_value,
    patience,
    read_settings,
    spelled,
    whole_number,
)
from headgen_plugin.lab.workflows.stamps import cksum

FORMAT_VERSION = 1
BEST, LAST = "checkpoint_best.pt", "checkpoint_last.pt"
ORIGIN = "origin"
"""The checksum of the training data, and of any bundle that the run starts from."""
FLAGS = "flags.json"
"""The flags of the latest run, and whether it finished."""
FINISHED = "finished"
"""In a folder that is older than FLAGS: the origin and flags of a run that finished."""
REMEDY = "delete it, or choose another WORK_DIR"


class Progress(NamedTuple):
    seed: int
    epochs: int
    """Those that were begun."""
    updates: int


@dataclass(frozen=True)
class Training:
    """One run of fairseq-train: its data, its folder, its architecture and its flags."""

    data: Path
    folder: Path
    """It gets `checkpoints/` and `train.log`."""
    arch: str
    flags: Sequence[str] = ()
    builds_on: Mapping[str, object] = field(default_factory=dict)
    """Flags that the workflow adds to name a model. Their paths may be spelt otherwise in the next run."""

    @property
    def checkpoints(self) -> Path:
        return self.folder / "checkpoints"

    @property
    def best(self) -> Path:
        return self.checkpoints / BEST

    def run(self, commands: Commands) -> None:
        self.check()
        # fairseq would go on past --max-update or --patience each time that it was started.
        earlier, finished = self._earlier()
        if self.best.exists() and finished and not differing(earlier or {}, self._settings):
            note(f"{self.arch}: already trained")
            return
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        write_text(self.checkpoints / ORIGIN, f"{self._origin}\n")
        self._record(finished=False)
        saving = "--save-dir", self.checkpoints, "--no-epoch-checkpoints", "--keep-interval-updates", 1
        arguments = "--arch", self.arch, *saving, *chain(*self.builds_on.items()), *self.flags
        with (self.folder / "train.log").open("a", encoding="utf-8") as log:
            commands.fairseq("train", self.data, *arguments, logs=[log, sys.stderr])
        if not self.best.exists():
            raise UserError(f"training left no {self.best}; keep validation and saving on")
        self._record(finished=True)

    def check(self) -> None:
        """fairseq would take any checkpoint in the folder for this run's, and perhaps train nothing."""
        for flag in "--save-dir", "--arch":
            if flag_value(flag, self.flags):
                raise UserError(f"the workflow sets {flag} from its operands; leave the flag out")
        if not (self.best.exists() or (self.checkpoints / LAST).exists()):
            return
        if not self._has_same_origin():
            raise UserError(f"{self.checkpoints} was trained on other data or from another model; {REMEDY}")
        self._check_flags(read_progress(self.checkpoints / LAST if (self.checkpoints / LAST).exists() else self.best))

    def _check_flags(self, progress: Progress) -> None:
        """A run may be told to go on for longer. Any other change would not give the model that its flags describe."""
        recorded, now = self._earlier()[0], self._settings
        earlier = (recorded or now) | {"--seed": [str(progress.seed)]}
        changed = differing(earlier, now)
        free = [flag for flag in WHEN_TO_STOP if flag != "--patience" or patience(now) > patience(earlier)]
        if refused := [flag for flag in changed if flag not in free]:
            then, wanted = (", ".join(spelled(flag, run) for flag in refused) for run in (earlier, now))
            raise UserError(f"{self.checkpoints} was trained with {then}, and this run has {wanted}; {REMEDY}")
        if recorded and not changed:
            return
        for flag, reached, limit in zip(("--max-epoch", "--max-update"), progress[1:], self._limits(), strict=True):
            if 0 < limit < reached:
                raise UserError(
                    f"{self.checkpoints} is past this run's {flag} {limit}, at {reached}; raise that, {REMEDY}"
                )

    @property
    def _settings(self) -> Settings:
        return read_settings(" ".join(self.flags), [*self.builds_on, "--from-bundle"])

    @property
    def _bundle(self) -> str | None:
        return flag_value("--from-bundle", [*map(str, chain(*self.builds_on.items())), *self.flags])

    @cached_property
    def _origin(self) -> str:
        encoder = sorted(self.data.glob("doc2vec.*"))
        encoder = encoder or [*sorted(self.data.glob("sentence-encoder.*")), self.data / "train.vectors.npy"]
        start = [Bundle(self._bundle).weights_file] if self._bundle else []
        return cksum([*sorted(self.data.glob("train.*.bin")), *encoder, *start])

    def _has_same_origin(self) -> bool:
        path = self.checkpoints / ORIGIN
        return not path.exists() or path.read_text(encoding="utf-8").strip() == self._origin

    def _earlier(self) -> tuple[Settings | None, bool]:
        """The last run's flags if they are known, and whether it finished."""
        if (self.checkpoints / FLAGS).exists():
            record = read_versioned(self.checkpoints / FLAGS, FORMAT_VERSION, "training run")
            return record.get("flags"), bool(record.get("finished"))
        if (self.checkpoints / FINISHED).exists():
            line = (self.checkpoints / FINISHED).read_text(encoding="utf-8", errors="replace").strip()
            return read_settings(line, [*self.builds_on, "--from-bundle"]), True
        return None, False

    def _record(self, *, finished: bool) -> None:
        record = {"format_version": FORMAT_VERSION, "flags": self._settings, "finished": finished}
        write_json(self.checkpoints / FLAGS, record)
        (self.checkpoints / FINISHED).unlink(missing_ok=True)

    def _limits(self) -> tuple[int, int]:
        """The most epochs and updates, where 0 is no limit. --max-update lifts the recipe's limit on epochs."""
        row = all_architectures()[self.arch]
        recipe = {**row.recipe, **(row.fine_tuning if self._bundle else {})}
        updates = whole_number("--max-update", self.flags, 0)
        epochs = whole_number("--max-epoch", self.flags, 0 if updates else recipe.get("max_epoch", 0))
        return epochs, updates


def read_progress(path: Path) -> Progress:
    checkpoint = Checkpoint(path)
    place = torch.load(path, map_location="cpu", weights_only=True, mmap=True)["extra_state"]["train_iterator"]
    # At the end of an epoch, fairseq stores the start of the next.
    return Progress(checkpoint.args["seed"], place["epoch"] - (place["iterations_in_epoch"] == 0), checkpoint.updates)


def uneven_flags(system: Path) -> list[str]:
    """The flags but --seed in which a system's runs differ, as after one of them alone was trained further."""
    paths = [folder / "checkpoints" / FLAGS for folder in (system, *seed_folders(system).values())]
    runs = [read_versioned(path, FORMAT_VERSION, "training run").get("flags", {}) for path in paths if path.exists()]
    return sorted({flag for run in runs[1:] for flag in differing(runs[0], run)} - {"--seed"})


def trainings(work: Path, arch: str, flags: Sequence[str], subfolder: str = "") -> list[Training]:
    """The training of `work/ARCH/subfolder` on `work/data`, after that of any baseline whose embeddings it reads."""
    baseline = arch.replace("sent2vec_wemb", "headgen_baseline")
    if baseline == arch or baseline not in all_architectures() or flag_value("--source-embeddings", flags):
        return [Training(work / "data", work / arch / subfolder, arch, flags)]
    first = Training(work / "data", work / baseline / subfolder, baseline, flags)
    return [first, Training(first.data, work / arch / subfolder, arch, flags, {"--source-embeddings": first.best})]


def train_system(commands: Commands, work: Path, arch: str, flags: Sequence[str], subfolder: str = "") -> Training:
    *earlier, last = trainings(work, arch, flags, subfolder)
    last.check()
    for training in *earlier, last:
        training.run(commands)
    return last
