"""Several linear layers that share an input, as one product, with weights laid out once for this CPU."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from headgen_plugin.errors import UserError
from headgen_plugin.nn.precision import cpu_has_bf16

Layer = tuple[Tensor, Tensor | None]
"""A weight [outputs, inputs], and its bias."""
_LEVELS = 63
"""An input has 7 bits. With 8, a CPU without VNNI would overflow as it adds two products."""
_TYPICAL_ROWS = 64


class Dense:
    """It holds a copy of the weights, unless there is one layer and `packed` is false."""

    def __init__(self, layers: Sequence[Layer], int8: bool = False, packed: bool = True) -> None:
        self.sizes = [len(weight) for weight, _ in layers]
        self.weight = (torch.cat([weight for weight, _ in layers]) if len(layers) > 1 else layers[0][0]).detach()
        self.bias = torch.cat([own.new_zeros(len(own)) if bias is None else bias for own, bias in layers]).detach()
        types = (torch.float32, torch.bfloat16) if cpu_has_bf16() else (torch.float32,)
        self.onednn = torch.backends.mkldnn.is_available() and self.weight.dtype in types
        self.int8 = int8
        if int8:
            self._quantize()
        elif packed and self.onednn:
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, _TYPICAL_ROWS)

    def __call__(self, inputs: Tensor) -> Sequence[Tensor]:
        """Each layer's output for `inputs` [rows, inputs]."""
        return self.whole(inputs).split(self.sizes, 1)

    def whole(self, inputs: Tensor) -> Tensor:
        if not self.onednn:
            return functional.linear(inputs, self.weight, self.bias)
        # oneDNN builds and keeps a kernel for each number of rows, so there are only 16 of those to a doubling.
        rows = len(inputs)
        if spare := -rows % 2 ** max(rows.bit_length() - 5, 0):
            inputs = functional.pad(inputs, (0, 0, 0, spare))
        if self.int8:
            return self._in_8_bits(inputs)[:rows]
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")[:rows]

    def _quantize(self) -> None:
        self.scales = self.weight.abs().amax(1).clamp_min(1e-12) / 127
        self.zeros = torch.zeros(len(self.weight), dtype=torch.long)
        try:
            self.weight = torch.ops.onednn.qlinear_prepack((self.weight / self.scales[:, None]).round().char(), None)
        except (AttributeError, RuntimeError) as error:
            raise UserError("this build of torch has no 8-bit products for this CPU; leave out int8") from error

    def _in_8_bits(self, inputs: Tensor) -> Tensor:
        """Each row has its own scale, so that it doesn't depend on the rest of its batch."""
        steps = inputs.abs().amax(1, keepdim=True).clamp_min_(1e-12) / _LEVELS
        levels = (inputs / steps).add_(_LEVELS + 1.5).byte()
        weights = self.weight, self.scales, self.zeros
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _LEVELS + 1, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, products, steps, out=products)
