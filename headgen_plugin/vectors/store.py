"""A split's sentence vectors on disk: one float16 matrix, and the row at which each article starts."""

from array import array
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from headgen_plugin.errors import UserError


def store_files(split: str) -> tuple[str, str]:
    return f"{split}.vectors.npy", f"{split}.offsets.npy"


def write_vectors(folder: Path, split: str, articles: Iterable[np.ndarray], shape: tuple[int, int]) -> None:
    """Append each article's rows as they come, so that memory doesn't grow with the corpus."""
    vectors_file, offsets_file = store_files(split)
    offsets = array("q", [0])
    header = {"descr": "<f2", "fortran_order": False, "shape": shape}
    with (folder / vectors_file).open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for vectors in articles:
            file.write(vectors.astype("<f2").tobytes())
            offsets.append(offsets[-1] + len(vectors))
        # Precomputed vectors may follow another sentence split. NumPy leaves room in the header for any count.
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header | {"shape": (offsets[-1], shape[1])})
    np.save(folder / offsets_file, offsets)


class VectorStore:
    """Article i's vectors are `store[i]`. Both files are memory-mapped."""

    def __init__(self, folder: Path, split: str) -> None:
        self._arguments = folder, split
        vectors_path, offsets_path = (folder / name for name in store_files(split))
        self.vectors, self.offsets = _map(vectors_path), _map(offsets_path)
        if self.offsets[-1] != len(self.vectors):
            raise UserError(
                f"{vectors_path} has {len(self.vectors)} sentences but {offsets_path.name} counts {self.offsets[-1]}; "
                "run headgen prepare again"
            )

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        """A data loader's worker maps the files again, rather than being sent their contents."""
        return VectorStore, self._arguments

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.vectors[self.offsets[index] : self.offsets[index + 1]]


def _map(path: Path) -> np.ndarray:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except FileNotFoundError as error:
        raise UserError(f"{path} is missing; run headgen prepare again") from error
    except (ValueError, EOFError) as error:
        raise UserError(f"{path} is damaged ({error}); run headgen prepare again") from error
