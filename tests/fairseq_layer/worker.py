"""One of two workers. It runs each job of a JSON file in turn, and writes what it saw beside that file."""

import hashlib
import json
import sys
from pathlib import Path
from unittest.mock import patch

from headgen_plugin.tasks.dual_source import DualSourceTask
from tests.fairseq_layer.commands import train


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

    with patch.object(DualSourceTask, "train_step", watched):
        output = train(*job, *flags)
    trainable = {name: weight for name, weight in models[0].named_parameters() if weight.requires_grad}
    digest = hashlib.sha256(b"".join(weight.detach().numpy().tobytes() for weight in trainable.values()))
    return {
        "unreached": sorted(trainable.keys() - reached),
        "weights": digest.hexdigest(),
        "seen": seen,
        "valid": output.logged("valid"),
    }


if __name__ == "__main__":
    jobs, rank, port = Path(sys.argv[1]), *sys.argv[2:]
    flags = ["--distributed-world-size", 2, "--distributed-rank", rank, "--distributed-no-spawn"]
    flags += ["--distributed-init-method", f"tcp://127.0.0.1:{port}", "--distributed-backend", "gloo"]
    flags += ["--ddp-backend", "legacy_ddp"]
    results = {job[1]: run(job, flags) for job in json.loads(jobs.read_text())}
    jobs.with_name(f"{rank}.json").write_text(json.dumps(results))
