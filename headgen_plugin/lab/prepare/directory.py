"""A data directory's layout, and checked access to a finished one."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from headgen_plugin.desk.inputs.extras import PARSED, Extra
from headgen_plugin.desk.inputs.pipeline import Input, ModelInput, TextPipeline, checked_pipeline, extended
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.errors import UserError
from headgen_plugin.files import read_versioned, verify
from headgen_plugin.lab.vectors.store import VectorStore, store_files

FORMAT_VERSION = 4
LANGUAGE_FORMAT_VERSION, ENGLISH_FORMAT_VERSION = 3, 2
"""Version 3 adds the language, and 4 a pipeline without sentence vectors. A directory gets the first that can hold it,
so that earlier releases can read it."""
MANIFEST = "manifest.json"
SOURCE, TARGET = "article", "headline"
"""The two "languages" in the names of fairseq's files."""
DICTIONARY = f"dict.{SOURCE}.txt"
REMEDY = "run headgen prepare again"


def records_file(split: str) -> str:
    """Ids, articles and references: a corpus file in its own right."""
    return f"{split}.records.jsonl"


def sentences_file(split: str) -> str:
    """Each article's sentences, their lower-cased words, and its first headline."""
    return f"{split}.sentences.jsonl"


def binarized_prefix(split: str, side: str) -> str:
    return f"{split}.{SOURCE}-{TARGET}.{side}"


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


class DataDirectory:
    """What `headgen prepare` wrote. A file is checked against the manifest before it is used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / MANIFEST).exists() and any(folder.glob("dict.*.txt")):
            raise UserError(
                f"{folder} is not a data directory from headgen prepare: it has no {MANIFEST}. fairseq-preprocess "
                "keeps neither the raw text nor the tokeniser, BPE model and sentence encoder that a bundle needs for "
                "a new article; run headgen prepare on the raw articles, and train on that"
            )
        self.manifest = read_versioned(folder / MANIFEST, FORMAT_VERSION, "data directory")
        if missing := {"counts", "checksums"} - self.manifest.keys():
            raise UserError(f"{folder / MANIFEST} is damaged: it has no {min(missing)}; {REMEDY}")

    def verify(self, names: Iterable[str]) -> None:
        verify(self.folder, self.manifest["checksums"], names, REMEDY)

    def size(self, split: str) -> int:
        if split not in self.manifest["counts"]:
            present = ", ".join(self.manifest["counts"])
            raise UserError(f"{self.folder} has no {split} split, only {present}; give headgen prepare one")
        return self.manifest["counts"][split]["kept"]

    @cached_property
    def pipeline(self) -> TextPipeline:
        return checked_pipeline(self.folder, self.manifest["checksums"], REMEDY)

    def vectors(self, split: str) -> VectorStore:
        size, store = self.size(split), VectorStore(self.folder, split)
        if len(store) != size:
            raise UserError(
                f"{self.folder / store_files(split)[0]} has vectors for {len(store)} articles, but the {split} split "
                f"has {size}; {REMEDY}"
            )
        self.verify(store_files(split))
        return store

    def extra(self, split: str, kind: Extra) -> VectorStore:
        self.size(split)
        if store_files(split, kind)[0] not in self.manifest["checksums"]:
            remedy = f"{REMEDY} with --annotate" if kind in PARSED else REMEDY
            raise UserError(f"this model reads each article's {kind}, which {self.folder} lacks; {remedy}")
        self.verify(store_files(split, kind))
        return VectorStore(self.folder, split, kind)

    def binarized(self, split: str, side: str) -> Path:
        """The path that fairseq's loader takes."""
        prefix = binarized_prefix(split, side)
        self.verify([f"{prefix}.bin", f"{prefix}.idx"])
        return self.folder / prefix

    def records(self, split: str) -> Iterator[dict[str, Any]]:
        """Each article's `id`, `article` and list of references, `headline`."""
        self.size(split)
        return self._rows(records_file(split))

    def references(self, split: str) -> list[list[str]]:
        return [row["headline"] for row in self.records(split)]

    def sentences(self, split: str) -> Iterator[tuple[list[str], bool]]:
        """Each article's sentences, and whether it was cut."""
        return ((row["sentences"], row["cut"]) for row in self._rows(sentences_file(split)))

    def inputs(self, split: str, indices: Sequence[int], extras: Collection[Extra] = ()) -> list[Input]:
        """What a model reads of these articles."""
        articles, vectors = [sentences for sentences, _ in self.sentences(split)], self.vectors(split)
        stores = {kind: self.extra(split, kind) for kind in extras}
        items = {index: ModelInput([*self.pipeline.opening(articles[index]), END], vectors[index]) for index in indices}
        return [extended(items[index], {kind: store[index] for kind, store in stores.items()}) for index in indices]

    def _rows(self, name: str) -> Iterator[dict[str, Any]]:
        self.verify([name])
        return read_rows(self.folder / name)
