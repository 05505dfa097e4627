"""The characters that remain of a headline's limit, as the decoder reads them (Takase and Okazaki, 2019)."""

import numpy as np

LONGEST_LIMIT = 120
"""A longer limit, in characters, constrains no headline, and is read as none."""
PERIODS = (8, 16, 32, 64, 128, 256, 512)

_ANGLES = np.arange(LONGEST_LIMIT + 1)[:, None] * (2 * np.pi / np.array(PERIODS))
_WAVES = np.concatenate([np.sin(_ANGLES), np.cos(_ANGLES)], axis=1).astype(np.float32)


def waves(written: np.ndarray, limit: int | None) -> np.ndarray:
    """Sines and cosines of the number of characters left.

    [R, 2 periods] for rows that have `written` characters, counting the first word's space. Zero without a limit.
    """
    if not limit or limit > LONGEST_LIMIT:
        return np.zeros((len(written), _WAVES.shape[1]), dtype=np.float32)
    return _WAVES[np.maximum(limit - np.maximum(written - 1, 0), 0)]
