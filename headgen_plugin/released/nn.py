"""Helpers that earlier networks were built from, as plain torch, for the parts that users wrote with them."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.engine.interface import PROBABILITY_FLOOR
from headgen_plugin.lab.nn.batch import Encoded
from headgen_plugin.lab.nn.gru import gru_update as gru_update

Product = Callable[[Tensor], Tensor]
LOG_FLOOR = math.log(PROBABILITY_FLOOR)


def repeated(matrix: Tensor) -> Product:
    """x -> x @ matrix."""
    return lambda inputs: inputs.to(matrix.dtype) @ matrix


def repeated_linear(weight: Tensor, bias: Tensor | None = None) -> Product:
    return lambda inputs: functional.linear(inputs.to(weight.dtype), weight, bias)


def repeated_gru(cell: nn.GRUCell) -> Callable[[Tensor, Tensor], Tensor]:
    """The cell as a function of its projected input, W x + b, and its state."""
    recur = repeated_linear(cell.weight_hh, cell.bias_hh)
    return lambda projected, hidden: gru_update(projected, recur(hidden), hidden)


def tanh(values: Tensor) -> Tensor:
    return torch.tanh(values)


def at_real_positions(project: Product, encoded: Encoded) -> Tensor:
    """`project` of the annotations, and zero at the padding."""
    return project(encoded.annotations) * encoded.mask[..., None]
