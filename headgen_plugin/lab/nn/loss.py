"""The terms of the training loss, and what COMBINE and the attentions are doing. Each is [B, T], one value a step."""

from collections.abc import Sequence

import torch
from torch import Tensor

from headgen_plugin.lab.nn.combine import Combine, Gated
from headgen_plugin.lab.nn.network import Decoded

SOURCE_NAMES = ("word", "sentence")


def negative_log_likelihood(log_probs: Tensor, target: Tensor) -> Tensor:
    return -log_probs.gather(2, target[..., None]).squeeze(2)


def uniform_cross_entropy(log_probs: Tensor) -> Tensor:
    """The term that label smoothing mixes in."""
    return -log_probs.mean(2)


def coverage_penalty(weights: Tensor) -> Tensor:
    """Σ_j min(α_tj, Σ_{u<t} α_uj): the attention spent where attention has been (See et al., 2017)."""
    return torch.minimum(weights, weights.cumsum(1) - weights).sum(2)


@torch.no_grad()
def step_statistics(decoded: Decoded, combine: Combine, names: Sequence[str] = SOURCE_NAMES) -> dict[str, Tensor]:
    """Entropies in bits, each source's share of the combined context by norm, the gate's mean, and the copy rate."""
    names = names[: len(decoded.weights)]
    values = {
        f"{name}_entropy": torch.special.entr(weights).sum(2) / torch.log(weights.new_tensor(2))
        for name, weights in zip(names, decoded.weights, strict=True)
    }
    if len(names) > 1:
        norms = torch.stack([part.float().norm(dim=2) for part in combine.parts(decoded.contexts)])
        shares = norms / norms.sum(0).clamp_min(torch.finfo(norms.dtype).tiny)
        values |= {f"{name}_share": share for name, share in zip(names, shares, strict=True)}
    if isinstance(combine, Gated):
        values["gate_mean"] = combine.gate(decoded.contexts).float().mean(2)
    if decoded.copy_rate is not None:
        values["copy_rate"] = decoded.copy_rate.detach()
    return values
