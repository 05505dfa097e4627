"""Training updates beside an earlier release's: python benchmarks/training.py CHECKOUT ROUNDS UPDATES DATA FLAG...

CHECKOUT is a folder with that release, and DATA a data directory that it made. The flags are fairseq-train's. Each
contender is a process with fairseq's own trainer. They take turns, UPDATES at a time, on the same batches.
"""

import os
import sys
from itertools import chain, count, islice
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory
from time import perf_counter

import torch
from timing import race

ROOT = Path(__file__).resolve().parents[1]


class Contender:
    def __init__(self, checkout: Path, updates: int, flags: list[str]) -> None:
        self.updates = updates
        command = [sys.executable, __file__, "--worker", *flags, "--user-dir", str(checkout / "headgen_plugin")]
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, env=environment, text=True, bufsize=1)
        self.ask(0)

    def __call__(self) -> float:
        return self.ask(self.updates)

    def ask(self, request: int | str) -> float:
        print(request, file=self.process.stdin)
        answer = next((line for line in self.process.stdout if line.startswith("answer ")), None)
        if answer is None:
            raise SystemExit("a trainer stopped; its error is above")
        return float(answer.split()[1])


def work(flags: list[str]) -> None:
    """A number is answered with the seconds that so many updates took, and anything else with the validation loss."""
    from fairseq import options, tasks, utils
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf
    from fairseq.logging import metrics
    from fairseq.trainer import Trainer

    sys.argv[1:] = flags
    cfg = convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_training_parser()))
    utils.set_torch_seed(cfg.common.seed)
    task = tasks.setup_task(cfg.task)
    trainer = Trainer(cfg, task, task.build_model(cfg.model), task.build_criterion(cfg.criterion))
    task.load_dataset("valid")
    batches = chain.from_iterable(trainer.get_train_iterator(epoch).next_epoch_itr() for epoch in count(1))
    for line in sys.stdin:
        if line.strip().isdigit():
            samples, start = list(islice(batches, int(line))), perf_counter()
            for sample in samples:
                trainer.train_step([sample])  # It reads the loss, and so waits for a GPU.
            print("answer", perf_counter() - start, flush=True)
            continue
        task.valid_options = None
        with metrics.aggregate(new_root=True) as meters:
            for sample in trainer.get_valid_iterator("valid").next_epoch_itr(shuffle=False):
                trainer.valid_step(sample)
        print("answer", meters["nll_loss"].avg, flush=True)


def main(before: str, rounds: str, updates: str, *flags: str) -> None:
    kinds = {"Before, float32": (Path(before).resolve(), []), "float32": (ROOT, []), "bf16": (ROOT, ["--bf16"])}
    if torch.cuda.is_available():
        kinds["bf16, compiled"] = ROOT, ["--bf16", "--compile"]
    with TemporaryDirectory() as empty:
        contenders = {
            name: Contender(checkout, int(updates), [*flags, *extra, "--save-dir", empty])
            for name, (checkout, extra) in kinds.items()
        }
        race(" ".join(flags[1:]), contenders, int(updates), "Updates", int(rounds))
        print("\nValidation loss in bits:", {name: round(each.ask("loss"), 3) for name, each in contenders.items()})


if __name__ == "__main__":
    if sys.argv[1:2] == ["--worker"]:
        work(sys.argv[2:])
    elif len(sys.argv) > 5:
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
