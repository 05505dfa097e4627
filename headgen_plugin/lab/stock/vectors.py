"""A split's sentence vectors as a user saved them with NumPy, in either layout. No manifest vouches for them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from headgen_plugin.errors import UserError
from headgen_plugin.lab.vectors.store import store_files

LAYOUTS = "[sentences, dim] with SPLIT.offsets.npy [articles + 1], or as [articles, sentences, dim] padded with zeros"
CHUNK_VALUES = 2**24


class StockVectors:
    """A split's sentence vectors.

    Article i's rows are `vectors[i]`. The file is memory-mapped, and read through once to check it.
    """

    def __init__(self, folder: Path, split: str, articles: int) -> None:
        self.path, offsets_path = (folder / name for name in store_files(split))
        self.array = map_vectors(self.path)
        if self.array.ndim == 3:
            self._check_count(self.path, len(self.array), split, articles)
            self.offsets = np.concatenate([[0], *map(_sentence_counts, self._chunks())]).cumsum()
        else:
            self.offsets = self._read_offsets(offsets_path)
            self._check_count(offsets_path, len(self), split, articles)
        self._check_finite()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        start, end = self.offsets[index : index + 2]
        return self.array[start:end] if self.array.ndim == 2 else self.array[index, : end - start]

    def __getstate__(self) -> tuple[Path, np.ndarray]:
        """A data loader's worker maps the file again, rather than being sent its contents."""
        return self.path, self.offsets

    def __setstate__(self, state: tuple[Path, np.ndarray]) -> None:
        self.path, self.offsets = state
        self.array = map_vectors(self.path)

    def every(self, step: int) -> np.ndarray:
        """Every `step`th sentence's vector, across the articles."""
        if self.array.ndim == 2:
            return self.array[::step]
        rows = np.arange(0, self.offsets[-1], step)
        articles = np.searchsorted(self.offsets, rows, side="right") - 1
        return self.array[articles, rows - self.offsets[articles]]

    def _chunks(self) -> Iterator[np.ndarray]:
        step = max(CHUNK_VALUES // max(self.array[:1].size, 1), 1)
        return (self.array[start : start + step] for start in range(0, len(self.array), step))

    def _read_offsets(self, path: Path) -> np.ndarray:
        if not path.is_file():
            raise UserError(f"{self.path} is {_describe(self.array)}, and {path.name} is missing; save it as {LAYOUTS}")
        offsets = _map(path)
        remedy = "save numpy.cumsum([0, *counts]), where counts are the articles' numbers of sentences"
        if offsets.ndim != 1 or not len(offsets) or offsets.dtype.kind not in "iu":
            raise UserError(f"{path} is {_describe(offsets)}, not integers of shape [articles + 1]; {remedy}")
        offsets = np.array(offsets, dtype=np.int64)
        if offsets[0] != 0:
            raise UserError(f"{path} starts at {offsets[0]}, not 0; {remedy}")
        if len(falls := np.flatnonzero(np.diff(offsets) < 0)):
            raise UserError(f"{path} falls from {offsets[falls[0]]} to {offsets[falls[0] + 1]}; {remedy}")
        if offsets[-1] != len(self.array):
            raise UserError(f"{self.path} has {len(self.array)} sentences but {path} ends at {offsets[-1]}; {remedy}")
        return offsets

    @staticmethod
    def _check_count(path: Path, count: int, split: str, articles: int) -> None:
        if count != articles:
            raise UserError(
                f"{path} has vectors for {count} articles, but the {split} split has {articles}; save them for each "
                "line that fairseq-preprocess read, in its order"
            )

    def _check_finite(self) -> None:
        start = 0
        for chunk in self._chunks():
            with np.errstate(over="ignore"):  # Models compute in float32, so a larger value is infinite to them.
                wrong = ~np.isfinite(chunk.astype(np.float32) if chunk.itemsize > 4 else chunk)
            if wrong.any():
                place = np.unravel_index(wrong.argmax(), wrong.shape)
                row = start + place[0]
                article = row if chunk.ndim == 3 else np.searchsorted(self.offsets, row, side="right") - 1
                sentence = place[1] if chunk.ndim == 3 else row - self.offsets[article]
                value = "NaN" if np.isnan(chunk[place]) else chunk[place]
                raise UserError(
                    f"{self.path} has {value} in sentence {sentence} of article {article}, counting from 0; "
                    "give every sentence a finite vector"
                )
            start += len(chunk)


def map_vectors(path: Path) -> np.ndarray:
    array = _map(path)
    if array.ndim not in (2, 3) or not array.shape[-1] or array.dtype.kind != "f":
        raise UserError(f"{path} is {_describe(array)}; save float16 or float32 as {LAYOUTS}")
    return array


def _map(path: Path) -> np.ndarray:
    try:
        return np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise UserError(f"{path} isn't one whole array of numbers ({error}); write it with numpy.save") from error


def _sentence_counts(padded: np.ndarray) -> np.ndarray:
    """Only the rows of zeros at an article's end are padding."""
    return (padded.any(2) * np.arange(1, padded.shape[1] + 1)).max(1, initial=0)


def _describe(array: np.ndarray) -> str:
    return f"{array.dtype} of shape {list(array.shape)}"
