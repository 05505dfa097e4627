"""What training, searching and exporting need of any model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.batch import Sources
from headgen_plugin.lab.nn.config import Config
from headgen_plugin.lab.nn.length import NO_LIMIT, LengthInput


class Decoded(NamedTuple):
    """What a decoder gives for T steps."""

    log_probs: Tensor
    """[B, T, V], in float32."""
    weights: list[Tensor]
    """Each source's attention, [B, T, S]. Empty for T5, and for a model without one."""
    contexts: list[Tensor]
    """Each source's context before COMBINE, [B, T, annotation]."""
    copy_rate: Tensor | None
    """[B, T]."""
    state: Any
    """What the next step needs. Its `select(rows)` gives the state of those hypotheses."""


class Network(nn.Module, ABC):
    """The base class of the torch models: `HeadlineModel` and `T5Model`."""

    config: Config
    extras: frozenset[Extra] = frozenset()
    """What it reads of an article besides the opening and the sentence vectors."""
    reads_vectors = True

    @property
    @abstractmethod
    def length_input(self) -> LengthInput | None: ...

    @abstractmethod
    def encode(self, sources: Sources, limits: Tensor) -> Any:
        """The decoder's first state. `limits` [B] are the characters that each headline may take."""

    @abstractmethod
    def decode(self, previous: Tensor, state: Any) -> Decoded:
        """Take one step for each column of `previous` [B, T]: a whole headline in training, one token in a search."""

    @abstractmethod
    def summarise(self, sources: Sources) -> Tensor:
        """[B, D] the mean of the first source's annotations."""

    def initialize(self) -> None:
        """Give the weights their values for the start of training. A model about to be loaded can skip it."""

    def prepare_for_search(self) -> None:
        """Make any change that speeds up decoding. The model can't be trained or stored afterwards."""
        self.eval()

    def portable(self) -> "Network":
        """The same model, depending on no file of this machine."""
        return self

    def start(self, sources: Sources, limit: int | None = None) -> Any:
        return self.encode(sources, torch.full_like(sources.tokens[:, 0], limit or NO_LIMIT))

    def forward(self, sources: Sources, previous: Tensor) -> Decoded:
        """Score whole headlines. `previous` [B, T] is </s> and then each headline without its own </s>."""
        if self.training and self.length_input:
            return self.decode(previous, self.encode(sources, self.length_input.draw_limits(previous)))
        return self.decode(previous, self.start(sources))

    def weights(self) -> dict[str, Tensor]:
        """The tensors to store, by name. A tied matrix is listed once."""
        named: dict[int, tuple[str, Tensor]] = {}
        for name, tensor in self.state_dict().items():
            named.setdefault(tensor.data_ptr(), (name, tensor))
        return dict(named.values())

    def load_weights(self, weights: Mapping[str, Tensor], source: object) -> None:
        for name, tensor in self.weights().items():
            if name not in weights or weights[name].shape != tensor.shape:
                raise UserError(f"{source} has no {name} of shape {list(tensor.shape)}; leave its sizes as they are")
            tensor.copy_(weights[name])
