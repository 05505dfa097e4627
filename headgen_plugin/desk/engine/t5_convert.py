"""Converting a T5's safetensors for ONNX Runtime: a file per tensor, written one at a time."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
from filelock import FileLock
from tqdm import tqdm

from headgen_plugin.desk.engine.graph import Stored, quantize_matrix
from headgen_plugin.desk.engine.t5_cache import FORMAT_VERSION, INDEX
from headgen_plugin.desk.engine.t5_graphs import SCALES
from headgen_plugin.desk.engine.t5_layout import EMBEDDINGS, OUTPUT, T5Layout
from headgen_plugin.desk.engine.tensors import read_tensor, stored_tensors
from headgen_plugin.desk.text.t5_subwords import MODEL_FILE
from headgen_plugin.errors import UserError, explaining_os_errors
from headgen_plugin.files import write_json

LORA_SCALE = 2
"""An adapter adds this times B A to its matrix."""
BUNDLE_PREFIX = "t5."


class T5Weights:
    """A T5's tensors under transformers' names, from a model's files and then from a bundle's, which may adapt them."""

    def __init__(self, base: Path | None, bundle: Path | None = None) -> None:
        self.base = base
        self.tensors: dict[str, tuple[Path, Stored]] = {}
        for path in [*(sorted(base.glob("model*.safetensors")) if base else ()), *([bundle] if bundle else ())]:
            found: Mapping[str, Stored] = stored_tensors(path)
            self.tensors |= {name.removeprefix(BUNDLE_PREFIX): (path.parent, each) for name, each in found.items()}

    def read(self, name: str, shape: tuple[int, ...]) -> np.ndarray:
        # A tied matrix is stored once, under any of its names.
        tied = (EMBEDDINGS, "encoder.embed_tokens.weight", OUTPUT) if name in (EMBEDDINGS, OUTPUT) else ()
        stored = next((self.tensors[each] for each in (name, *tied) if each in self.tensors), None)
        if stored is None or stored[1].shape != shape:
            raise UserError(f"{self.base or 'the bundle'} has no {name} of shape {list(shape)}; choose a T5 model")
        weight = read_tensor(*stored)
        down, up = (f"{name.removesuffix('weight')}lora_{half}.default.weight" for half in "AB")
        if down in self.tensors:
            weight += LORA_SCALE * read_tensor(*self.tensors[up]) @ read_tensor(*self.tensors[down])
        return weight


def convert(weights: T5Weights, layout: T5Layout, folder: Path, int8: bool) -> None:
    """Fill `folder`. A run that was stopped is carried on, and another process's run is waited for."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        for name, shape in layout.tables().items():
            if not _has(folder / name, 4 * int(np.prod(shape))):
                _write(folder / name, weights.read(name, shape))
        for name, (outputs, inputs) in tqdm(layout.matrices().items(), "Converting", leave=False, disable=None):
            if not int8 and not _has(folder / name, 4 * outputs * inputs):
                _write(folder / name, weights.read(name, (outputs, inputs)).T)
            elif int8 and not (_has(folder / name, outputs * inputs) and _has(folder / (name + SCALES), 4 * outputs)):
                levels, scales = quantize_matrix(weights.read(name, (outputs, inputs)))
                _write(folder / (name + SCALES), scales)
                _write(folder / name, levels)
        if weights.base and (weights.base / MODEL_FILE).is_file():
            shutil.copyfile(weights.base / MODEL_FILE, folder / MODEL_FILE)
        sizes = {path.name: path.stat().st_size for path in sorted(folder.iterdir()) if not path.match(f"{INDEX}*")}
        write_json(folder / INDEX, {"format_version": FORMAT_VERSION, "layout": asdict(layout), "sizes": sizes})


def _has(path: Path, size: int) -> bool:
    return path.is_file() and path.stat().st_size == size


def _write(path: Path, array: np.ndarray) -> None:
    temporary = path.with_name(f"{path.name}.tmp")
    with explaining_os_errors(f"can't write {path}", "free some space, or set HEADGEN_CACHE"):
        temporary.write_bytes(array.tobytes())
    temporary.replace(path)
