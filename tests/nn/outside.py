"""A package of a user's, with a decoder, an attention and a flag of its own, and the means to install one."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import nn

from headgen_plugin.lab.nn.architectures import ENTRY_POINTS, SMALL_RECIPE
from headgen_plugin.lab.nn.extending import (
    Architecture,
    BaseAttention,
    Frame,
    Memory,
    ModelConfig,
    Widths,
    flag,
    register_architecture,
)


@dataclass(frozen=True)
class BilinearConfig(ModelConfig):
    sharpness: float = flag(1.0, "what the energies are multiplied by")


class BilinearAttention(BaseAttention):
    def __init__(self, config):
        super().__init__()
        self.key, self.sharpness = nn.Linear(config.annotation_dim, config.hidden_dim), config.sharpness

    def remember(self, encoded):
        return Memory(*encoded, self.key(encoded.annotations))

    def scorer(self, memory):
        return lambda query: self.sharpness * (memory.keys * query[:, None]).sum(2)


class BilinearDecoder(Frame):
    def attention(self, config):
        return BilinearAttention(config)

    def build(self, config, sizes, context_dim):
        self.cell = nn.GRUCell(config.embed_dim + context_dim, config.hidden_dim)
        return Widths(config.hidden_dim, *[config.hidden_dim + context_dim] * 2)

    def begin(self, summary):
        return summary.new_zeros(len(summary), self.config.hidden_dim)

    def stepper(self, attend):
        return lambda embedded, hidden: (self.cell(torch.cat([embedded, attend(hidden)], dim=1), hidden),) * 2


def register():
    config = BilinearConfig(decoder="bilinear", embed_dim=8, hidden_dim=8, copy=True)
    register_architecture("bilinear", Architecture(config, SMALL_RECIPE, preset="small"), decoder=BilinearDecoder)


def install(site, package, entry_point):
    """Leave in `site` what pip would: once it is on the path, the entry point is found."""
    info = site / f"{package.replace('-', '_')}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{ENTRY_POINTS}]\nrows = {entry_point}\n")
