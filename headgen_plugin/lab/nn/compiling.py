"""The decoder's loop under torch.compile, for training.

On a GPU each step is dozens of kernels that take less time than their launches. A few steps at a time are compiled
once, for any sizes, and replayed as a CUDA graph. A graph is recorded for each shape, so sources are padded to a few.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.attention import Memory
from headgen_plugin.lab.nn.frame import Frame, Unrolled
from headgen_plugin.lab.nn.model import HeadlineModel
from headgen_plugin.lab.nn.network import Network

STEPS = 4
SOURCE_MULTIPLE = 16


def compile_decoder(network: Network) -> None:
    """Have the network train with a compiled loop. Validation and search stay as they are."""
    if not isinstance(network, HeadlineModel):
        raise UserError("--compile is for a recurrent decoder's loop, which T5 doesn't have; leave it out")
    network.decoder.unroll = CompiledLoop(network.decoder)  # type: ignore[method-assign]


class CompiledLoop:
    """A replacement for a decoder's `unroll` that runs it compiled, `STEPS` steps at a time."""

    def __init__(self, decoder: Frame) -> None:
        self.decoder, self.eager = decoder, decoder.unroll
        self.compiled: Callable[..., Unrolled] | None = None

    def __call__(self, inputs: Tensor, marks: Tensor | None, hidden: Tensor, memories: Sequence[Memory]) -> Unrolled:
        """As `Frame.unroll`, except that in training the last state is that after the padded steps, and of no use."""
        if not self.decoder.training:
            return self.eager(inputs, marks, hidden, memories)
        if self.compiled is None:  # Only now is the model on its device.
            mode = "reduce-overhead" if inputs.is_cuda else None
            self.compiled = torch.compile(self.eager, mode=mode, dynamic=True, fullgraph=True)
        torch.compiler.cudagraph_mark_step_begin()
        steps, lengths = inputs.size(1), [memory.mask.size(1) for memory in memories]
        inputs = _padded(inputs, 1, STEPS)
        marks = None if marks is None else _padded(_padded(marks, 1, STEPS), 2, SOURCE_MULTIPLE)
        memories = [Memory(*(_padded(part, 1, SOURCE_MULTIPLE) for part in memory)) for memory in memories]
        runs = []
        for start in range(0, inputs.size(1), STEPS):
            chunk = inputs[:, start : start + STEPS].clone()
            chunk_marks = None if marks is None else marks[:, start : start + STEPS].clone()
            torch._dynamo.mark_static(chunk, 1)
            runs.append(self.compiled(chunk, chunk_marks, hidden.float(), memories))
            hidden = runs[-1].hidden

        def joined(parts: Sequence[Tensor]) -> Tensor:
            return torch.cat(list(parts), dim=1)[:, :steps]

        _, outputs, combined, contexts, weights = zip(*runs, strict=True)
        by_source = zip(zip(*weights, strict=True), lengths, strict=True)
        return Unrolled(
            hidden,
            joined(outputs),
            joined(combined),
            [joined(parts) for parts in zip(*contexts, strict=True)],
            [joined(parts)[..., :length] for parts, length in by_source],
        )


def _padded(tensor: Tensor, dim: int, multiple: int) -> Tensor:
    return functional.pad(tensor, [0, 0] * (tensor.dim() - 1 - dim) + [0, -tensor.size(dim) % multiple])
