"""Openings, sentence vectors and headlines as a fairseq dataset."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from fairseq.data import FairseqDataset, data_utils

from headgen_plugin.desk.inputs.extras import Extra
from headgen_plugin.desk.inputs.pipeline import Input, ModelInput, extended
from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.batch import collate, pad
from headgen_plugin.lab.prepare.directory import REMEDY, SOURCE, TARGET, DataDirectory
from headgen_plugin.lab.vectors.ablation import Ablated, Ablation
from headgen_plugin.tasks.stock import StockFolder

Sample = dict[str, Any]
HEADLINE_BUCKET = 4
SOURCE_BUCKET = 8


class Articles(FairseqDataset):
    """The base class of the datasets. A subclass gives `input(index)`, and `sizes`, the openings' lengths."""

    sizes: np.ndarray
    input: Callable[[int], Input]

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> int:
        return int(index)

    def num_tokens(self, index: int) -> int:
        return self.sizes[index]

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return self.sizes[indices]

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> tuple[np.ndarray, list[int]]:
        """Keep every example. The text pipeline has bounded every length already."""
        return indices, []

    def batch_by_size(
        self, indices: np.ndarray, max_tokens: int | None = None, max_sentences: int | None = None, **unused: Any
    ) -> list[np.ndarray]:
        """Make batches that lose no example.

        fairseq's own drops those that don't fill a multiple of 8, and refuses one above --max-tokens.
        """
        sizes = self.sizes[indices].astype(np.int64)
        sizes = sizes.clip(max=max_tokens) if max_tokens else sizes
        return data_utils.batch_by_size(indices, None, sizes, max_tokens, max_sentences, 1)

    def collater(self, indices: Sequence[int]) -> Sample:
        if not indices:
            return {}
        sources = collate([self.input(index) for index in indices])
        net_input: Sample = {"src_tokens": sources.tokens, "src_lengths": (sources.tokens != PAD).sum(1)}
        net_input |= {"vectors": sources.vectors, "sentence_mask": sources.sentence_mask}
        net_input |= {"extras": sources.extras} if sources.extras else {}
        return {"id": sources.tokens.new_tensor(indices), "nsentences": len(indices), "net_input": net_input}


class Pairs(Articles):
    """Inputs with their targets. A subclass also gives `target(index)`, and `buckets()`, which batches keep to."""

    # Batches are drawn anew from the seed and the epoch, so a resumed run sees those of a straight one.
    can_reuse_epoch_itr_across_epochs = False
    split: str
    target: Callable[[int], list[int]]
    buckets: Callable[[], list[np.ndarray]]

    def ordered_indices(self) -> np.ndarray:
        """The examples in the order in which they are batched.

        A batch costs its longest target times its longest sources, so alike examples go together.
        """
        shuffled = np.random.permutation(len(self)) if self.split == "train" else np.arange(len(self))
        return shuffled[np.lexsort([keys[shuffled] for keys in self.buckets()])]

    def collater(self, indices: Sequence[int]) -> Sample:
        if sample := super().collater(indices):
            targets = [self.target(index) for index in indices]
            sample["net_input"]["prev_output_tokens"] = pad([[END, *tokens[:-1]] for tokens in targets], PAD)
            sample |= {"target": pad(targets, PAD), "ntokens": sum(map(len, targets)), "split": self.split}
        return sample


class SplitDataset(Pairs):
    """One split of a data directory, memory-mapped."""

    def __init__(
        self,
        data: DataDirectory,
        split: str,
        ablation: Ablation | None = None,
        seed: int = 1,
        extras: Collection[Extra] = (),
    ) -> None:
        self.split = split
        self.extras = {kind: data.extra(split, kind) for kind in extras}
        self.vectors = data.vectors(split)
        self._given = Ablated(self.vectors, ablation, seed) if ablation else self.vectors
        self.openings, self.headlines = (
            data_utils.load_indexed_dataset(str(data.binarized(split, side)), dataset_impl="mmap")
            for side in (SOURCE, TARGET)
        )
        if not len(self.openings) == len(self.headlines) == len(self.vectors):
            raise UserError(
                f"the {split} split of {data.folder} has {len(self.openings)} articles, {len(self.headlines)} "
                f"headlines and vectors for {len(self.vectors)}; {REMEDY}"
            )
        self.sizes = np.array(self.openings.sizes)

    def input(self, index: int) -> Input:
        item = ModelInput(self.openings[index].tolist(), self._given[index])
        return extended(item, {kind: store[index] for kind, store in self.extras.items()})

    def target(self, index: int) -> list[int]:
        return self.headlines[index].tolist()

    def buckets(self) -> list[np.ndarray]:
        sources = self.sizes + 2 * np.diff(self.vectors.offsets)
        return [sources // SOURCE_BUCKET, self.headlines.sizes // HEADLINE_BUCKET]


class StockDataset(Pairs):
    """One split of a folder from fairseq-preprocess. It may lack headlines, or vectors. `limit` cuts the sources."""

    def __init__(
        self, data: StockFolder, split: str, ablation: Ablation | None = None, seed: int = 1, limit: int | None = None
    ) -> None:
        self.split = split
        self.openings = data.openings(split)
        self.headlines = data.headlines(split, len(self.openings))
        self.vectors = data.vectors(split, len(self.openings))
        self._given = Ablated(self.vectors, ablation, seed) if ablation and self.vectors else self.vectors
        self._no_vectors = np.zeros((0, data.pipeline.vector_dim), dtype=np.float16)
        self.sizes = np.array(self.openings.sizes).clip(0, limit)

    def input(self, index: int) -> Input:
        tokens = [*self.openings[index][: self.sizes[index] - 1].tolist(), END]
        return ModelInput(tokens, self._given[index] if self._given else self._no_vectors)

    def target(self, index: int) -> list[int]:
        return [END] if self.headlines is None else self.headlines[index].tolist()

    def buckets(self) -> list[np.ndarray]:
        """Those of `SplitDataset`, so that the same data gives the same batches by either route."""
        sources = self.sizes + (2 * np.diff(self.vectors.offsets) if self.vectors else 0)
        headlines = np.zeros_like(sources) if self.headlines is None else np.asarray(self.headlines.sizes)
        return [sources // SOURCE_BUCKET, headlines // HEADLINE_BUCKET]

    def collater(self, indices: Sequence[int]) -> Sample:
        sample = super().collater(indices)
        return sample | {"target": None} if sample and self.headlines is None else sample


class SentenceDataset(Pairs):
    """For a language model: each sentence of a split's articles, as the headline of an empty article."""

    def __init__(self, data: DataDirectory, split: str, extras: Collection[Extra]) -> None:
        self.split = split
        self.text = data.extra(split, "text")
        self.ends = np.flatnonzero(self.text.vectors == END) + 1
        self.sizes = np.diff(self.ends, prepend=0)
        [empty] = data.pipeline.inputs([[]], with_vectors=False)
        self.empty = extended(empty, data.pipeline.extras([], extras))

    def input(self, index: int) -> Input:
        return self.empty

    def target(self, index: int) -> list[int]:
        return self.text.vectors[self.ends[index] - self.sizes[index] : self.ends[index]].tolist()

    def buckets(self) -> list[np.ndarray]:
        return [self.sizes // HEADLINE_BUCKET]


class TypedDataset(Articles):
    """The lines given to fairseq-interactive. It passes on only a batch's tokens, so the last batch is kept here."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.input = inputs.__getitem__
        self.sizes = np.array([len(item.tokens) for item in inputs])
        self.last_batch: Sample = {}

    def collater(self, indices: Sequence[int]) -> Sample:
        self.last_batch = super().collater(indices)
        return self.last_batch
