"""The list of systems that can be compared."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from headgen_plugin.lab.evaluation.typeset import aligned
from headgen_plugin.lab.nn.architectures import REPORT, THESIS, Architecture, all_architectures
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.model import HeadlineModel
from headgen_plugin.lab.prepare.settings import PRESETS

NOTE = (
    "Sizes count trained parameters, with the vocabulary and sentence vectors of the row's preset of headgen prepare.\n"
    "T5's size is that of --pretrained. lead and bm25 are headgen's commands; the others are fairseq-train's --arch."
)


class Described(NamedTuple):
    """A system's row in the list that `headgen models` prints."""

    name: str
    paper: str
    section: str
    preset: str | None
    parameters: int | None


UNTRAINED = [Described("lead", THESIS, "Baseline", None, 0), Described("bm25", REPORT, "Retrieval baseline", None, 0)]


def describe_systems() -> list[Described]:
    """Every system. One that another package adds, without naming a paper, is credited to that package."""
    return UNTRAINED + [
        Described(name, row.paper or row.package, row.section, row.preset, _parameters(row))
        for name, row in all_architectures().items()
    ]


def systems_table(systems: Sequence[Described]) -> str:
    rows = [
        [name, paper, section, preset or "", "" if parameters is None else f"{parameters:,}"]
        for name, paper, section, preset, parameters in systems
    ]
    return "\n".join([*aligned([["System", "Paper", "Section", "Preset", "Parameters"], *rows], labels=4), "", NOTE])


def _parameters(row: Architecture) -> int | None:
    if not isinstance(row.config, ModelConfig):
        return None
    preset = PRESETS[row.preset]
    sizes = InputSizes([0] * preset.vocab_size, preset.vector_dim, 0, lambda tokens, per_subword: [])
    with torch.device("meta"):  # Shapes without memory.
        return sum(weight.numel() for weight in HeadlineModel(row.config, sizes).parameters())
