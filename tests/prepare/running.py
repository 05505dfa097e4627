"""`headgen prepare` at a tiny size, and ways to look at what it wrote."""

import json
from pathlib import Path
from typing import NamedTuple

from headgen_plugin.lab.prepare.directory import DataDirectory, read_rows, records_file
from tests.fairseq_layer.commands import EXAMPLES, headgen

FIXTURES = Path(__file__).parents[1] / "fixtures"
TINY = ("--vocab-size", 500, "--vector-dim", 8, "--vector-epochs", 3)
EXAMPLE_SPLITS = [part for split in ("train", "valid", "test") for part in (f"--{split}", EXAMPLES / f"{split}.jsonl")]
STAGES = ["records", "subwords", "encoder", "style", "vectors", "binarize", "text"]


class Run(NamedTuple):
    data: DataDirectory
    printed: str
    stages: list[str]
    """Those that weren't skipped."""


def arguments(out, *flags):
    return ["prepare", "--out", out, *(() if "--like" in flags else TINY[:2] if "--encoder" in flags else TINY), *flags]


def prepare(out, *flags):
    output = headgen(*arguments(out, *flags))
    logged = [record.getMessage().split(": ") for record in output.records if record.name.endswith("prepare.stages")]
    return Run(DataDirectory(out), output.text, [stage for stage, state in logged if state == "running"])


def refusal(out, *flags):
    return headgen(*arguments(out, *flags), status=2).errors


def corpus(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def column(data, split, name):
    return [row[name] for row in read_rows(data.folder / records_file(split))]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def binarized(data, split, side):
    """Each line's ids, as fairseq reads them."""
    from fairseq.data.indexed_dataset import MMapIndexedDataset

    lines = MMapIndexedDataset(str(data.binarized(split, side)))
    return [lines[index].tolist() for index in range(len(lines))]


def decoded(data, split, side):
    return list(map(data.pipeline.subwords.decode, binarized(data, split, side)))
