"""Two workers. Each runs every job of a JSON file in turn, and writes what it saw beside that file."""

import gc
import hashlib
import json
import multiprocessing
import sys
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from torch.distributed import barrier
from torch.nn.parallel import DistributedDataParallel

from headgen_plugin.tasks.dual_source import DualSourceTask
from tests.fairseq_layer.commands import train


def on_the_cpu(module, device_ids, output_device, **settings):
    return DistributedDataParallel(module, **settings)


def run(job, flags):
    models, reached, seen, train_step = [], set(), [], DualSourceTask.train_step

    def watched(task, sample, model, criterion, optimizer, update_num, ignore_grad=False):
        result = train_step(task, sample, model, criterion, optimizer, update_num, ignore_grad)
        models.append(model)
        seen.extend([] if ignore_grad else sample["id"].tolist())
        reached.update(
            name for name, weight in model.named_parameters() if weight.grad is not None and weight.grad.any()
        )
        return result

    with patch.object(DualSourceTask, "train_step", watched), ExitStack() as stack:
        if "pytorch_ddp" in job:  # As on GPUs, where it is the default.
            stack.enter_context(patch("headgen_plugin.models.defaults._fit_workers"))
            wrapping = import_module("fairseq.models.distributed_fairseq_model")
            stack.enter_context(patch.object(wrapping, "DistributedDataParallel", on_the_cpu))
        output = train(*job, *flags)
    barrier()  # The next job may resume from what the first worker is still saving.
    trainable = {name: weight for name, weight in models[0].named_parameters() if weight.requires_grad}
    digest = hashlib.sha256(b"".join(weight.detach().numpy().tobytes() for weight in trainable.values()))
    return {
        "unreached": sorted(trainable.keys() - reached),
        "weights": digest.hexdigest(),
        "seen": seen,
        "wrapper": type(models[0].module).__name__,
        "valid": output.logged("valid"),
    }


def work(jobs, rank, port):
    flags = ["--distributed-world-size", 2, "--distributed-rank", rank, "--distributed-no-spawn"]
    flags += ["--distributed-init-method", f"tcp://127.0.0.1:{port}", "--distributed-backend", "gloo"]
    results = {name: run(job, flags) for name, job in json.loads(jobs.read_text()).items()}
    jobs.with_name(f"{rank}.json").write_text(json.dumps(results))


if __name__ == "__main__":
    # The workers part only after the slow imports.
    for name in "fairseq_cli.train", "headgen_plugin.lab.nn.t5":
        import_module(name)
    gc.freeze()
    jobs, port = Path(sys.argv[1]), sys.argv[2]
    second = multiprocessing.get_context("fork").Process(target=work, args=(jobs, 1, port))
    second.start()
    try:
        work(jobs, 0, port)
        second.join()
    finally:
        second.kill()
    sys.exit(second.exitcode)
