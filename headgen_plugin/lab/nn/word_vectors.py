"""Start values for embeddings, from a file of word2vec or GloVe vectors."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from headgen_plugin.desk.corpus.archives import uncompressed
from headgen_plugin.desk.corpus.lines import read_lines
from headgen_plugin.desk.text.subwords import WORD_START, Subwords
from headgen_plugin.errors import UserError


def fill_embeddings(tables: Sequence[Tensor], subwords: Subwords, path: Path) -> int:
    """Set the row of each subword that starts a word and is one in the file, as it is spelled or in lower case.

    The vectors are scaled together to the size of the rows that they replace. Returns how many rows that is.
    """
    words = {token: piece[1:] for token, piece in enumerate(subwords.pieces) if piece.startswith(WORD_START)}
    read = _read_binary if uncompressed(path).suffix == ".bin" else _read_text
    vectors = dict(read(path, {*words.values(), *map(str.lower, words.values())}))
    found = {token: vectors.get(word, vectors.get(word.lower())) for token, word in words.items()}
    rows = {token: vector for token, vector in found.items() if vector is not None and vector.any()}
    if not rows:
        raise UserError(f"{path} has no vector for any word of this vocabulary; give word2vec or GloVe vectors")
    values = torch.from_numpy(np.stack(list(rows.values())))
    if not values.isfinite().all():
        raise UserError(f"{path} has values that aren't finite; give another file")
    if values.size(1) != tables[0].size(1):
        raise UserError(f"{path} has vectors of another width than the embeddings; add --embed-dim {values.size(1)}")
    for table in tables:
        table[list(rows)] = values * (table.square().mean() / values.square().mean()).sqrt()
    return len(rows)


def _read_text(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, np.ndarray]]:
    """A word and its values on each line. word2vec's first line has two counts, and a GloVe word may have spaces."""
    width = 0
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or (width and line.split(None, 1)[0] not in wanted):
            continue
        parts = line.split()
        if not width and len(parts) == 2 and all(map(str.isdecimal, parts)):
            width = int(parts[1])
            continue
        width = width or len(parts) - 1
        try:
            if not 0 < width < len(parts):
                raise ValueError(f"it has {len(parts) - 1} values")
            yield " ".join(parts[:-width]), np.array(parts[-width:], dtype=np.float32)
        except ValueError as error:
            raise UserError(f"{path}, line {number}: not a word and its vector ({error}); copy it again") from error


def _read_binary(path: Path, wanted: Collection[str]) -> Iterator[tuple[str, np.ndarray]]:
    from gensim.models import KeyedVectors

    try:
        vectors = KeyedVectors.load_word2vec_format(path, binary=True)
    except (EOFError, OSError, ValueError) as error:
        raise UserError(f"{path} isn't in word2vec's binary format ({error}); copy it again") from error
    return ((word, vectors[word]) for word in wanted if word in vectors)
