"""The names of `nn.quick`, which give the same values through plain torch. For speed, see `adapter.network_engine`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from headgen_plugin.desk.engine import beams
from headgen_plugin.lab.nn.attention import Memory
from headgen_plugin.lab.nn.batch import Sources
from headgen_plugin.lab.nn.frame import State
from headgen_plugin.lab.nn.network import Decoded, Network

Searchable, Source, QuickState, QuickT5State = Network, Memory, State, State
Layer = tuple[Tensor, Tensor | None]
Pair = tuple[Tensor, Tensor]


def quicken(network: Network, int8: bool = False) -> Network:
    return network


class QuickCGRU:
    def __init__(self, network: Any, int8: bool = False) -> None:
        self.network = network

    def start(self, sources: Sources, limit: int | None = None) -> Any:
        return self.network.start(sources, limit)

    def decode(self, previous: Tensor, state: Any) -> Decoded:
        return self.network.decode(previous, state)


QuickT5 = QuickCGRU


class Dense:
    def __init__(self, layers: Sequence[Layer], int8: bool = False, packed: bool = True) -> None:
        self.layers = layers

    def __call__(self, inputs: Tensor) -> Sequence[Tensor]:
        return [functional.linear(inputs, *layer) for layer in self.layers]

    def whole(self, inputs: Tensor) -> Tensor:
        return torch.cat(list(self(inputs)), dim=1)


class Beams(NamedTuple):
    owners: Tensor
    slots: Tensor
    shape: tuple[int, int]

    @classmethod
    def first(cls, articles: int) -> "Beams":
        return cls(torch.arange(articles), torch.arange(articles), (articles, 1))

    def select(self, rows: Tensor) -> tuple["Beams", Tensor | None]:
        new, kept = beams.Beams.of(self.owners.bincount().numpy()).select(rows.numpy())
        owners, slots = torch.from_numpy(new.owners), torch.from_numpy(new.cells)
        return Beams(owners, slots, new.grid.shape), None if kept is None else torch.from_numpy(kept)

    def grouped(self, values: Tensor) -> Tensor:
        cells = values.new_zeros(self.shape[0] * self.shape[1], values.size(1))
        return cells.index_copy_(0, self.slots, values).unflatten(0, self.shape)

    def flat(self, values: Tensor) -> Tensor:
        return values.flatten(0, 1)[self.slots]
