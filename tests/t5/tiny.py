"""A T5 with random weights, laid out as one from Hugging Face is."""

import io
import json

import sentencepiece
import torch
import transformers
from safetensors.torch import save_file

from tests.fairseq_layer.commands import examples

SENTINELS = 7


def t5_numbered_subwords(size=300):
    """Like T5's, they have no bytes to fall back on, and lack letters such as š."""
    texts = (record[field] for record in examples("train") for field in ("article", "headline"))
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text.encode("ascii", "ignore").decode() for text in texts),
        model_writer=model,
        vocab_size=size,
        character_coverage=1.0,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


def write_t5(folder, subwords, *, tied):
    """Tied, it is built like the first T5. Untied, it is like version 1.1 and Flan-T5, with gated layers."""
    settings = {
        "model_type": "t5",
        "vocab_size": len(sentencepiece.SentencePieceProcessor(model_proto=subwords)) + SENTINELS,
        "d_model": 32,
        "d_kv": 8,
        "d_ff": 32,
        "num_layers": 1,
        "num_decoder_layers": 2,
        "num_heads": 2,
        "feed_forward_proj": "relu" if tied else "gated-gelu",
        "tie_word_embeddings": tied,
        "decoder_start_token_id": 0,
    }
    torch.manual_seed(0)
    state = transformers.T5ForConditionalGeneration(transformers.T5Config.from_dict(dict(settings))).state_dict()
    state = {name: tensor for name, tensor in state.items() if "embed_tokens" not in name and "lm_head" not in name}
    if not tied:
        state["lm_head.weight"] = torch.randn_like(state["shared.weight"]) * 0.2
    folder.mkdir(parents=True, exist_ok=True)
    save_file(state, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(settings))
    (folder / "spiece.model").write_bytes(subwords)
    return folder
