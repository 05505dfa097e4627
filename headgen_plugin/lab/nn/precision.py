"""Whether bfloat16 pays on this machine."""

import logging
from functools import cache

import torch

logger = logging.getLogger(__name__)


def cpu_has_bf16() -> bool:
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


@cache
def warn_if_bf16_is_slow() -> None:
    """Warn, once, if this CPU lacks bfloat16: torch then multiplies it so slowly that a run looks hung."""
    if not cpu_has_bf16():
        logger.warning("this CPU has no bfloat16, so it will be many times slower than float32; leave that option out")
