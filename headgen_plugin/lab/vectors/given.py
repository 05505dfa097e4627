"""Sentence vectors that the user computed: an .npz file with one [sentences, dim] array per article id."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from headgen_plugin.desk.text.segmenting import MAX_SENTENCES
from headgen_plugin.errors import UserError

SUFFIX = ".npz"


class GivenVectors:
    """The user's file of sentence vectors.

    An array is named `ID`, or `SPLIT/ID` where the splits reuse ids. Each is read when it is asked for.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise UserError(f"there is no file {path}; check the path given to --encoder")
        try:
            self._arrays = np.lib.npyio.NpzFile(path, allow_pickle=False)  # type: ignore[arg-type]
        except BadZipFile as error:
            raise UserError(f"{path} isn't an .npz file; write it with numpy.savez") from error
        self._names = set(self._arrays.files)
        self._used: set[str] = set()
        if not self._names:
            raise UserError(f"{path} holds no array; give one per article, named by its id")
        self.dim: int = self._read(self._arrays.files[0]).shape[1]

    def take(self, split: str, article_id: str) -> np.ndarray:
        name = next((name for name in (f"{split}/{article_id}", article_id) if name in self._names), None)
        if name is None:
            raise UserError(f"{self.path} has no array {article_id!r}, for the {split} split; add one for each article")
        if name in self._used:
            raise UserError(
                f"two articles have the id {article_id!r}, so {self.path} can't tell them apart; "
                "give each its own id, or name the arrays SPLIT/ID"
            )
        self._used.add(name)
        vectors = self._read(name)
        if vectors.shape[1] != self.dim:
            raise UserError(f"{self.path}: {name!r} is {vectors.shape[1]} wide, not {self.dim}; give all one width")
        return vectors

    def _read(self, name: str) -> np.ndarray:
        try:
            array = np.asarray(self._arrays[name])
        except (BadZipFile, ValueError) as error:
            raise UserError(f"{self.path}: can't read {name!r} ({error}); save plain arrays of numbers") from error
        if array.ndim != 2 or not array.shape[1] or array.dtype.kind not in "fiu":
            raise UserError(
                f"{self.path}: {name!r} is {array.dtype} of shape {list(array.shape)}; give numbers, [sentences, dim]"
            )
        if not (np.abs(array) <= np.finfo(np.float16).max).all():
            raise UserError(f"{self.path}: {name!r} has a value that is NaN or too large for float16; rescale it")
        return array[:MAX_SENTENCES].astype(np.float16)
