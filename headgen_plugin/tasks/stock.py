"""A folder from the stock fairseq-preprocess, with sentence vectors beside it."""

from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from fairseq.data import Dictionary, data_utils

from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import MANIFEST
from headgen_plugin.lab.stock.pipeline import StockPipeline
from headgen_plugin.lab.stock.subwords import DictionarySubwords
from headgen_plugin.lab.stock.vectors import StockVectors
from headgen_plugin.lab.vectors.store import store_files
from headgen_plugin.tasks.lines import LineDictionary

CHECKED_LINES = 1000
AGAIN = "run fairseq-preprocess again"


class StockFolder:
    """A binarised folder's dictionaries and splits.

    `source` and `target` are the language suffixes, needed only if the folder holds several pairs.
    """

    def __init__(self, folder: Path, source: str | None = None, target: str | None = None) -> None:
        self.folder = folder
        self.source, self.target = self._pair(source, target)
        self.dictionaries = {side: self._dictionary(side) for side in (self.source, self.target)}
        subwords = (DictionarySubwords(found.symbols, found.count) for found in self.dictionaries.values())
        self.pipeline = StockPipeline(folder, *subwords)

    def size(self, split: str) -> int:
        return len(self.openings(split))

    def openings(self, split: str) -> Any:
        if (lines := self._lines(split, self.source)) is None:
            present = ", ".join(self._splits(self.source, self.target) or self._splits(self.target, self.source))
            raise UserError(f"{self.folder} has no {split} split, only {present}; give fairseq-preprocess one")
        return lines

    def headlines(self, split: str, articles: int) -> Any:
        """A split's headlines; None if it was binarised --only-source."""
        lines = self._lines(split, self.target)
        if lines is not None and len(lines) != articles:
            raise UserError(
                f"{self._prefix(split, self.source)} has {articles} lines but {self._prefix(split, self.target)} has "
                f"{len(lines)}; give each article one headline, and {AGAIN}"
            )
        return lines

    def vectors(self, split: str, articles: int) -> StockVectors | None:
        if not (self.folder / store_files(split)[0]).exists():
            return None
        vectors = StockVectors(self.folder, split, articles)
        if (width := vectors.array.shape[-1]) != self.pipeline.vector_dim:
            raise UserError(
                f"{vectors.path} has vectors of {width} values, and {self.pipeline.vectors_file} of "
                f"{self.pipeline.vector_dim}; make every split's with one encoder"
            )
        return vectors

    def _pair(self, source: str | None, target: str | None) -> tuple[str, str]:
        """The suffixes come from the dictionaries' names, since in a split's name they may hold a dot or a dash."""
        languages = sorted(path.name[len("dict.") : -len(".txt")] for path in self.folder.glob("dict.*.txt"))
        pairs = [pair for pair in permutations(languages, 2) if self._splits(*pair)]
        if not pairs:
            raise UserError(
                f"{self.folder} is not a data directory: it has no {MANIFEST} from headgen prepare, nor dict.SRC.txt, "
                "dict.TGT.txt and SPLIT.SRC-TGT.SRC.bin from fairseq-preprocess; give the folder that one of them wrote"
            )
        for choices in pairs, [pair[::-1] for pair in pairs]:
            chosen = [pair for pair in choices if source in (None, pair[0]) and target in (None, pair[1])]
            if len(chosen) == 1:
                return chosen[0]
        held = " and ".join(map("-".join, pairs))
        raise UserError(f"{self.folder} holds {held}; name one pair with --source-lang and --target-lang")

    def _splits(self, source: str, target: str) -> list[str]:
        end = f".{source}-{target}.{source}"
        names = {path.name.removesuffix(".idx") for path in self.folder.iterdir()}
        return sorted(name.removesuffix(end) for name in names if name.endswith(end) and not name.startswith("."))

    def _dictionary(self, side: str) -> Dictionary:
        path = self.folder / f"dict.{side}.txt"
        try:
            with path.open(encoding="utf-8-sig") as lines:
                return LineDictionary.load(lines)
        except (ValueError, RuntimeError) as error:
            raise UserError(f"{path} isn't a fairseq dictionary ({error}); {AGAIN}") from error

    def _prefix(self, split: str, side: str) -> Path:
        forward = split in self._splits(self.source, self.target)
        pair = (self.source, self.target) if forward else (self.target, self.source)
        return self.folder / f"{split}.{'-'.join(pair)}.{side}"

    def _lines(self, split: str, side: str) -> Any:
        """In any --dataset-impl."""
        prefix, dictionary = self._prefix(split, side), self.dictionaries[side]
        size = len(self.pipeline.source if side == self.source else self.pipeline.subwords)
        try:
            lines = data_utils.load_indexed_dataset(str(prefix), dictionary)
            if lines is None:
                return None
            if lines.supports_prefetch:
                lines.prefetch(range(len(lines)))
            highest = max((int(lines[index].max()) for index in _spread(len(lines))), default=0)
        except (ValueError, AssertionError, IndexError) as error:
            raise UserError(f"{prefix}.bin or its .idx is damaged ({error}); {AGAIN}") from error
        if highest >= size:
            raise UserError(
                f"{prefix}.bin holds symbol {highest}, but dict.{side}.txt has only {size}; put back the dictionary "
                f"that it was made with, or {AGAIN}"
            )
        return lines


def _spread(count: int) -> Sequence[int]:
    """Enough lines to notice a swapped dictionary or, since the last is among them, a file cut short."""
    return np.linspace(0, count - 1, min(count, CHECKED_LINES), dtype=int).tolist()
