"""Tensors in safetensors files, found by place, so that a graph can point at them and they can be read singly."""

import json
import math
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from headgen_plugin.desk.engine.graph import Stored
from headgen_plugin.errors import UserError

_BFLOAT16 = np.dtype(np.uint16)
"""NumPy has no such type. It is the upper half of a float32."""
_TYPES: dict[str, np.dtype] = {"F32": np.dtype(np.float32), "F16": np.dtype(np.float16), "BF16": _BFLOAT16}
_SIZE_BYTES = 8


def stored_tensors(path: Path) -> dict[str, Stored]:
    """Where each of a file's float tensors lies."""
    try:
        with safe_open(path, "numpy"):  # This checks the header against the file's size.
            pass
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}); copy or download it again") from error
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(_SIZE_BYTES), "little")))
        start = file.tell()
    return {
        name: Stored(path.name, start + entry["data_offsets"][0], _TYPES[entry["dtype"]], tuple(entry["shape"]))
        for name, entry in header.items()
        if entry.get("dtype") in _TYPES
    }


def read_tensor(folder: Path, tensor: Stored) -> np.ndarray:
    """One tensor, as float32. The file isn't mapped, so what has been read doesn't stay in the process's memory."""
    values = np.fromfile(folder / tensor.file, tensor.dtype, math.prod(tensor.shape), offset=tensor.offset)
    if tensor.dtype == _BFLOAT16:
        values = (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False).reshape(tensor.shape)
