"""A split's sentence vectors, or one of its extras, on disk: one array, and the row at which each article starts."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np

from headgen_plugin.errors import UserError

VECTORS = "vectors"


def store_files(split: str, kind: str = VECTORS) -> tuple[str, str]:
    return f"{split}.{kind}.npy", f"{split}.offsets.npy" if kind == VECTORS else f"{split}.{kind}-offsets.npy"


def write_vectors(folder: Path, split: str, articles: Iterable[np.ndarray], shape: tuple[int, int]) -> None:
    """Store a split's sentence vectors, as float16.

    Only the width of `shape` counts: precomputed vectors may follow another sentence split.
    """
    with StoreWriter(folder, split, VECTORS, np.zeros((0, shape[1]), dtype="<f2")) as writer:
        for vectors in articles:
            writer.add(vectors)


class StoreWriter:
    """Appends each article's rows as they come, so that memory doesn't grow with the corpus.

    `like` is an array of the rows' type and shape.
    """

    def __init__(self, folder: Path, split: str, kind: str, like: np.ndarray) -> None:
        self._like, self._rows, self._articles = like, 0, 0
        self._values, self._offsets = ((folder / name).open("wb") for name in store_files(split, kind))
        self._write_headers()
        self._offsets.write(np.int64(0).tobytes())

    def add(self, rows: np.ndarray) -> None:
        self._rows, self._articles = self._rows + len(rows), self._articles + 1
        self._values.write(rows.astype(self._like.dtype).tobytes())
        self._offsets.write(np.int64(self._rows).tobytes())

    def __enter__(self) -> "StoreWriter":
        return self

    def __exit__(self, *error: object) -> None:
        with self._values, self._offsets:
            self._write_headers()

    def _write_headers(self) -> None:
        _write_header(self._values, self._like.dtype, (self._rows, *self._like.shape[1:]))
        _write_header(self._offsets, np.dtype(np.int64), (self._articles + 1,))


def _write_header(file: BinaryIO, dtype: np.dtype, shape: tuple[int, ...]) -> None:
    """NumPy leaves room in it for any number of rows, so it can be written again at the end."""
    file.seek(0)
    np.lib.format.write_array_header_1_0(file, {"descr": dtype.str, "fortran_order": False, "shape": shape})


class VectorStore:
    """A split's stored rows. Article i's rows are `store[i]`. Both files are memory-mapped."""

    def __init__(self, folder: Path, split: str, kind: str = VECTORS) -> None:
        self._arguments = folder, split, kind
        vectors_path, offsets_path = (folder / name for name in store_files(split, kind))
        self.vectors, self.offsets = _map(vectors_path), _map(offsets_path)
        if self.offsets[-1] != len(self.vectors):
            rows = "sentences" if kind == VECTORS else "rows"
            raise UserError(
                f"{vectors_path} has {len(self.vectors)} {rows} but {offsets_path.name} counts {self.offsets[-1]}; "
                "run headgen prepare again"
            )

    def __reduce__(self) -> tuple[type, tuple[Path, str, str]]:
        """A data loader's worker maps the files again, rather than being sent their contents."""
        return VectorStore, self._arguments

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.vectors[self.offsets[index] : self.offsets[index + 1]]

    def every(self, step: int) -> np.ndarray:
        """Every `step`th row, across the articles."""
        return self.vectors[::step]


def _map(path: Path) -> np.ndarray:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except FileNotFoundError as error:
        raise UserError(f"{path} is missing; run headgen prepare again") from error
    except (ValueError, EOFError) as error:
        raise UserError(f"{path} is damaged ({error}); run headgen prepare again") from error
