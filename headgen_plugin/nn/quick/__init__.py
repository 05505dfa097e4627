"""Quicker forms of the networks, for a search on a CPU. The tests hold each to the network that it stands for."""

from typing import Any, Protocol

import torch
from torch import Tensor

from headgen_plugin.errors import UserError
from headgen_plugin.nn.batch import Sources
from headgen_plugin.nn.config import T5Config
from headgen_plugin.nn.decoder import Decoder
from headgen_plugin.nn.model import HeadlineModel
from headgen_plugin.nn.network import Decoded, Network
from headgen_plugin.nn.quick.cgru import QuickCGRU


class Searchable(Protocol):
    """What a search uses of a network. It decodes one token at a time, and reads only `log_probs` and `state`."""

    def start(self, sources: Sources, limit: int | None = None) -> Any: ...

    def decode(self, previous: Tensor, state: Any) -> Decoded: ...


def quicken(network: Network, int8: bool = False) -> Searchable:
    """The network's quick form, or itself if it has none. It may copy the weights, so they mustn't change later."""
    weight = next(network.parameters())
    is_cgru = isinstance(network, HeadlineModel) and type(network.decoder) is Decoder
    if is_cgru and weight.is_cpu and weight.dtype == torch.float32:
        return QuickCGRU(network, int8)
    if int8:
        raise UserError("int8 is for a cGRU, on a CPU and without bf16; leave it out")
    if weight.is_cpu and isinstance(network.config, T5Config):
        from headgen_plugin.nn.quick.t5 import QuickT5

        return QuickT5(network)
    return network
