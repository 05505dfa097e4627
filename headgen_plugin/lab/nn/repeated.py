"""Products with a matrix that is the same at every step of a loop.

Autograd would compute that matrix's whole gradient at each step, and add them up. On a CPU those passes through memory
take longer than the arithmetic. Here each step only notes its input and its gradient, and one product follows.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

Product = Callable[[Tensor], Tensor]


def repeated(matrix: Tensor) -> Product:
    """x -> x @ matrix, for x [B, K] and a matrix [K, N], or for x [B, 1, K] and matrices [B, K, N]."""
    if matrix.is_cpu and torch.is_autocast_enabled("cpu"):
        matrix = matrix.to(torch.get_autocast_dtype("cpu"))
    if torch.compiler.is_compiling() or not (matrix.is_cpu and matrix.requires_grad and torch.is_grad_enabled()):
        return lambda inputs: inputs.to(matrix.dtype) @ matrix
    notes: list[tuple[Tensor, Tensor]] = []
    link, values = _Sum.apply(matrix, notes), matrix.detach()
    return lambda inputs: _Step.apply(inputs.to(values.dtype), link, values, notes)


def repeated_linear(weight: Tensor, bias: Tensor | None = None) -> Product:
    product = repeated(weight.T)
    return product if bias is None else lambda inputs: product(inputs) + bias


def repeated_gru(cell: nn.GRUCell) -> Callable[[Tensor, Tensor], Tensor]:
    """The cell as a function of its projected input, W x + b, and its state."""
    recur = repeated_linear(cell.weight_hh, cell.bias_hh)
    return lambda projected, hidden: gru_update(projected, recur(hidden), hidden)


def gru_update(projected: Tensor, recurrent: Tensor, hidden: Tensor) -> Tensor:
    """A GRU's next state, from W x + b and U s + b, each [B, 3 hidden] (section 2.3.3.3)."""
    sizes = [2 * hidden.size(1), hidden.size(1)]
    (gates, proposal), (own_gates, own_proposal) = projected.split(sizes, 1), recurrent.split(sizes, 1)
    reset, keep = (gates + own_gates).sigmoid().chunk(2, 1)
    proposal = tanh(torch.addcmul(proposal, reset, own_proposal))
    return torch.lerp(proposal, hidden.to(proposal.dtype), keep)


def tanh(values: Tensor) -> Tensor:
    """On a CPU this form is twice as fast. It would lose too many of bfloat16's digits."""
    return 2 * torch.sigmoid(2 * values) - 1 if values.dtype == torch.float32 else torch.tanh(values)


class _Sum(torch.autograd.Function):
    """Every step depends on its output, so its backward pass runs after all of theirs."""

    @staticmethod
    def forward(context: Any, matrix: Tensor, notes: list[tuple[Tensor, Tensor]]) -> Tensor:
        context.notes, context.transposed = notes, matrix.stride(-1) != 1
        return matrix.new_zeros(())

    @staticmethod
    def backward(context: Any, unused: Tensor) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(parts, dim=-2) for parts in zip(*context.notes, strict=True))
        context.notes.clear()
        # In the matrix's own layout, or autograd would copy it into that.
        return (gradients.mT @ inputs).mT if context.transposed else inputs.mT @ gradients, None


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, link: Tensor, matrix: Tensor, notes: list[Any]) -> Tensor:
        context.save_for_backward(inputs, matrix)
        context.notes = notes
        return inputs @ matrix

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, matrix = context.saved_tensors
        context.notes.append((inputs, gradient))
        return gradient @ matrix.mT, None, None, None
