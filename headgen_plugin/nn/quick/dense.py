"""Several linear layers that share an input, as one product, in float32 or with 8-bit weights."""

from collections.abc import Sequence

import torch
from torch import Tensor

from headgen_plugin.errors import UserError

Layer = tuple[Tensor, Tensor | None]
"""A weight [outputs, inputs], and its bias."""
_LEVELS = 63
"""An input has 7 bits. With 8, a CPU without VNNI would overflow as it adds two products."""


class Dense:
    def __init__(self, layers: Sequence[Layer], int8: bool = False) -> None:
        self.sizes = [len(weight) for weight, _ in layers]
        weight = torch.cat([weight for weight, _ in layers]).detach()
        self.bias = torch.cat([own.new_zeros(len(own)) if bias is None else bias for own, bias in layers]).detach()
        self.int8 = int8
        if not int8:
            self.weight = weight.T.contiguous()
            return
        self.scales = weight.abs().amax(1).clamp_min(1e-12) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        try:
            self.weight = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().char(), None)
        except (AttributeError, RuntimeError) as error:
            raise UserError("this build of torch has no 8-bit products for this CPU; leave out int8") from error

    def __call__(self, inputs: Tensor) -> Sequence[Tensor]:
        """Each layer's output for `inputs` [rows, inputs]."""
        return self.whole(inputs).split(self.sizes, 1)

    def whole(self, inputs: Tensor) -> Tensor:
        if not self.int8:
            return torch.addmm(self.bias, inputs, self.weight)
        # Each row has its own scale, so that it doesn't depend on the rest of its batch.
        steps = inputs.abs().amax(1, keepdim=True).clamp_min_(1e-12) / _LEVELS
        levels = (inputs / steps).add_(_LEVELS + 1.5).byte()
        weights = self.weight, self.scales, self.zeros
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _LEVELS + 1, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, products, steps, out=products)
