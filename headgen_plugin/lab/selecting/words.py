"""The words that the selector knows, and their start as vectors: both are a T5's."""

import calendar
import re

import numpy as np
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from headgen_plugin.desk.hub import weights_folder

DIM = 160
_CAPITALISED = (*calendar.day_name, *calendar.month_name[1:], "I", "Mr", "Mrs", "Dr")
"""Other capitalised pieces are left out, so that the list names nobody."""


def word_vectors(model: str) -> tuple[list[str], np.ndarray]:
    """The model's whole words and marks, and [words + 1, DIM] of their principal components. Row 0 is zeros."""
    folder = weights_folder(model)
    pieces = SentencePieceProcessor(model_file=str(folder / "spiece.model"))
    ids: dict[str, int] = {}
    for number in range(pieces.get_piece_size()):
        piece = pieces.id_to_piece(number)
        if re.fullmatch(r"▁[a-z]+|[^\w\s▁]|[st]", piece) or (piece[0] == "▁" and piece[1:] in _CAPITALISED):
            ids.setdefault(piece.lstrip("▁").lower(), number)
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        vectors = weights.get_tensor("shared.weight")[list(ids.values())]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIM:]
    return list(ids), np.vstack([np.zeros_like(vectors[:1]), vectors / vectors.std()])
