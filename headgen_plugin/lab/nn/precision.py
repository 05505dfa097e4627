"""Whether bfloat16 pays on this machine."""

import logging
from functools import cache

import torch

logger = logging.getLogger(__name__)


def cpu_has_bf16() -> bool:
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


@cache
def warn_if_bf16_is_slow() -> None:
    """On a CPU without the type, torch multiplies it so slowly that a run looks hung. It warns once."""
    if not cpu_has_bf16():
        logger.warning("this CPU has no bfloat16, so it will be many times slower than float32; leave that option out")
