"""Start values for a cGRU's embeddings, from those of a pretrained T5."""

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from headgen_plugin.desk.hub import model_folder
from headgen_plugin.desk.text.subwords import UNKNOWN, WORD_START, Subwords
from headgen_plugin.desk.text.t5_subwords import SHIFT, pretrained_subwords
from headgen_plugin.errors import UserError

WEIGHTS_FILE = "model.safetensors"
TABLES = ("shared.weight", "lm_head.weight")


def borrow_embeddings(embeddings: Tensor, subwords: Subwords, model: str) -> None:
    """Set each row that T5 can spell to its mean T5 embedding, on the principal axes and of unit length."""
    spelled = _t5_tokens(subwords, pretrained_subwords(model))
    with safe_open(model_folder(model, [WEIGHTS_FILE]) / WEIGHTS_FILE, "pt") as file:
        tables = [file.get_tensor(name).float() for name in TABLES if name in set(file.keys())]
    table = torch.cat([functional.normalize(part - part.mean(0), dim=1) for part in tables], dim=1)
    rows = torch.stack([table[tokens].mean(0) for tokens in spelled.values()])
    width = embeddings.size(1)
    if width > min(rows.shape):
        raise UserError(f"{model} can fill embeddings of at most {min(rows.shape)} values; lower --embed-dim")
    rows -= rows.mean(0)
    axes = torch.linalg.eigh(rows.T @ rows).eigenvectors[:, -width:]
    embeddings[list(spelled)] = functional.normalize(rows @ axes, dim=1)


def _t5_tokens(subwords: Subwords, t5: Subwords) -> dict[int, list[int]]:
    ids = {piece: token for token, piece in enumerate(t5.pieces)}
    spelled = {}
    for token, piece in enumerate(subwords.pieces):
        # Encoding always starts a word, so the middle of one is found only if T5 has it whole.
        tokens = [ids[piece]] if piece in ids else t5.encode(piece[1:]) if piece.startswith(WORD_START) else []
        if tokens and min(tokens) > UNKNOWN:
            spelled[token] = [t5_token - SHIFT for t5_token in tokens]
    return spelled
