"""headgen's and fairseq's commands, run in this process: importing fairseq takes longer than most of the tests."""

import gc
import io
import json
import logging
import re
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from subprocess import CompletedProcess
from types import SimpleNamespace
from unittest.mock import patch

import headgen_plugin

PLUGIN = Path(headgen_plugin.__file__).parent
EXAMPLES = Path(__file__).parents[2] / "examples"
TINY = ("--embed-dim", 16, "--hidden-dim", 12)
QUICKLY = ("--optimizer", "adam", "--lr", 0.03, "--batch-size", 12)
EVERY_PART = ("--copy", "--copy-hints", "--length-input", "--tie-embeddings", "--dropout", 0.1, "--word-dropout", 0.1)


@dataclass
class Output:
    text: str
    errors: str
    records: list

    def lines(self, kind="D"):
        """Each article's H-, D- or other lines, in input order, split at tabs."""
        found = {}
        for number, rest in re.findall(rf"^{kind}-(\d+)\t(.*)$", self.text, re.MULTILINE):
            found.setdefault(int(number), []).append(rest.split("\t"))
        assert sorted(found) == list(range(len(found)))
        return [found[number] for number in sorted(found)]

    @property
    def headlines(self):
        return [lines[0][1] for lines in self.lines()]

    @property
    def scores(self):
        return [float(lines[0][0]) for lines in self.lines()]

    def logged(self, split):
        """The statistics of each pass over a split."""
        rows = [json.loads(record.getMessage()) for record in self.records if record.name == split]
        return [{name.removeprefix(f"{split}_"): float(value) for name, value in row.items()} for row in rows]


@contextmanager
def _captured(argv):
    output, out, err = Output("", "", []), io.StringIO(), io.StringIO()
    handler, root = logging.Handler(), logging.getLogger()
    handler.emit = output.records.append
    level = root.level
    root.setLevel(logging.INFO)
    gc.disable()  # Hydra makes so many objects that collecting would take a good part of each command's time.
    try:
        with (
            patch.object(sys, "argv", [str(part) for part in argv]),
            patch.object(root, "handlers", [handler]),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            yield output
    finally:
        gc.enable()
        root.setLevel(level)
        output.text, output.errors = out.getvalue(), err.getvalue()


def _run(main, argv, status):
    ended = 0
    with _captured(argv) as output:
        try:
            main()
        except SystemExit as ending:
            ended = ending.code or 0
    assert ended == status, output.errors
    return output


def headgen(*arguments, status=0):
    return _run(import_module("headgen_plugin.cli").main, ["headgen", *arguments], status)


def quick_composing():
    return patch("fairseq.dataclass.utils.compose", import_module("tests.fairseq_layer.composing").compose)


def fairseq(command, data, *flags, status=0):
    with _captured([command]):
        module = import_module(f"fairseq_cli.{command}")
    # fairseq keeps the best score so far on a function, where the next run would find it.
    vars(import_module("fairseq.checkpoint_utils").save_checkpoint).clear()
    import_module("fairseq.logging.metrics").reset()
    argv = [command, data, "--user-dir", PLUGIN, "--cpu", "--log-format", "json", *flags]
    with patch.dict(vars(module), reset_logging=lambda: None), quick_composing():
        return _run(module.cli_main, argv, status)


def train(data, arch, folder, *flags, status=0):
    return fairseq("train", data, "--arch", arch, "--save-dir", folder, *flags, status=status)


def generate(data, checkpoint, *flags, command="generate", status=0):
    common = ("--task", "dual_source", "--path", checkpoint, "--num-workers", 0, "--max-len-b", 16)
    return fairseq(command, data, *common, *flags, status=status)


def interactive(data, checkpoint, articles, folder, *flags):
    typed = folder / "typed.txt"
    typed.write_text("".join(" ".join(article.split()) + "\n" for article in articles), encoding="utf-8")
    return generate(data, checkpoint, "--input", typed, *flags, command="interactive")


def prepare(out, *flags, **splits):
    """A data directory from each split's records."""
    for split, records in splits.items():
        path = out.with_name(f"{out.name}.{split}.jsonl")
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        flags += (f"--{split}", path)
    with patch("headgen_plugin.lab.prepare.binarize.subprocess", SimpleNamespace(run=run_module_here)):
        headgen("prepare", "--out", out, *flags)
    return out


def run_module_here(command, cwd, **unused):
    """Stands for `subprocess.run` of fairseq-preprocess."""
    _, _, module, *arguments = command
    with chdir(cwd):
        _run(lambda: import_module(module).cli_main(), [module, *arguments], 0)
    return CompletedProcess(command, 0)


def examples(split):
    return [json.loads(line) for line in (EXAMPLES / f"{split}.jsonl").read_bytes().splitlines()]


def weights(checkpoint):
    return import_module("headgen_plugin.lab.export.checkpoint").Checkpoint(checkpoint).weights


def differing(first, second):
    """The names of the weights that aren't identical."""
    assert first.keys() == second.keys()
    return [name for name in first if not first[name].equal(second[name])]
