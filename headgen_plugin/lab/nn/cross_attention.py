"""T5's cross-attention weights, which a network's `decode` doesn't report."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn


class CrossAttention:
    """Records the queries and keys of one decoder pass over one article."""

    def __init__(self, t5: Any) -> None:
        self._layers = [block.layer[1].EncDecAttention for block in t5.decoder.block]
        self._heads: int = t5.config.num_heads
        self._outputs: dict[nn.Module, Tensor] = {}

    @contextmanager
    def recording(self) -> Iterator[None]:
        thread = threading.get_ident()

        def keep(module: nn.Module, inputs: Any, output: Tensor) -> None:
            if threading.get_ident() == thread:  # Another thread may be searching with the same model.
                self._outputs[module] = output[0].float().unflatten(1, (self._heads, -1)).transpose(0, 1)

        with ExitStack() as hooks:
            for layer in self._layers:
                hooks.enter_context(layer.q.register_forward_hook(keep))
                hooks.enter_context(layer.k.register_forward_hook(keep))
            yield

    def weights(self) -> Tensor:
        """[layers, heads, T, S]: softmax(Q Kᵀ). T5 has no scale, and its cross-attention no position bias."""
        return torch.stack([self._outputs[layer.q] @ self._outputs[layer.k].mT for layer in self._layers]).softmax(3)
