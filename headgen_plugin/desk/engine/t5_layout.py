"""A T5's sizes, and the tensors that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from headgen_plugin.errors import UserError

EMBEDDINGS = "shared.weight"
OUTPUT = "lm_head.weight"
ACTIVATIONS = {"relu": "Relu", "gelu": "Gelu", "gated-gelu": "com.microsoft:FastGelu", "gated-relu": "Relu"}


@dataclass(frozen=True)
class T5Layout:
    width: int
    heads: int
    head_width: int
    hidden_width: int
    encoder_layers: int
    decoder_layers: int
    vocabulary: int
    feed_forward: str
    epsilon: float
    buckets: int
    max_distance: int
    scales_output: bool

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "T5Layout":
        """From T5's config.json."""
        try:
            layout = cls(
                config["d_model"],
                config["num_heads"],
                config["d_kv"],
                config["d_ff"],
                config["num_layers"],
                config.get("num_decoder_layers") or config["num_layers"],
                config["vocab_size"],
                config.get("feed_forward_proj", "relu"),
                config.get("layer_norm_epsilon", 1e-6),
                config.get("relative_attention_num_buckets", 32),
                config.get("relative_attention_max_distance", 128),
                config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)),
            )
        except KeyError as error:
            raise UserError(f"the model's config.json has no {error}; choose a T5-family model") from None
        if layout.feed_forward not in ACTIVATIONS:
            raise UserError(f"headgen can't run a T5 whose activation is {layout.feed_forward}; choose another")
        return layout

    @property
    def gated(self) -> bool:
        return self.feed_forward.startswith("gated")

    def matrices(self) -> dict[str, tuple[int, int]]:
        """Each linear layer's weight, with its shape [outputs, inputs]."""
        inner, shapes = self.heads * self.head_width, {OUTPUT: (self.vocabulary, self.width)}
        for layer, kind in self._layers():
            if kind == "DenseReluDense":
                widening = dict.fromkeys(("wi_0", "wi_1") if self.gated else ["wi"], self.hidden_width)
                narrowing = "wo", self.hidden_width
            else:
                widening, narrowing = dict.fromkeys("qkv", inner), ("o", inner)
            shapes |= {f"{layer}.{kind}.{name}.weight": (size, self.width) for name, size in widening.items()}
            shapes[f"{layer}.{kind}.{narrowing[0]}.weight"] = (self.width, narrowing[1])
        return shapes

    def tables(self) -> dict[str, tuple[int, ...]]:
        """The tensors that stay float32, with their shapes."""
        norms = [f"{layer}.layer_norm.weight" for layer, _ in self._layers()]
        shapes: dict[str, tuple[int, ...]] = dict.fromkeys(norms, (self.width,))
        for stack in "encoder", "decoder":
            shapes[f"{stack}.final_layer_norm.weight"] = (self.width,)
            shapes[position_table(stack)] = (self.buckets, self.heads)
        return shapes | {EMBEDDINGS: (self.vocabulary, self.width)}

    def bucket(self, offsets: np.ndarray, bidirectional: bool) -> np.ndarray:
        """The row of the position table for each key's offset from its query: exact nearby, and logarithmic beyond."""
        count = self.buckets // 2 if bidirectional else self.buckets
        distances, exact = np.abs(offsets) if bidirectional else np.maximum(-offsets, 0), count // 2
        ratios = np.log(np.maximum(distances, 1).astype(np.float32) / np.float32(exact))
        far = exact + (ratios / np.float32(np.log(self.max_distance / exact)) * (count - exact)).astype(np.int64)
        return (
            np.where(distances < exact, distances, np.minimum(far, count - 1)) + bidirectional * (offsets > 0) * count
        )

    def _layers(self) -> list[tuple[str, str]]:
        stacks = {
            "encoder": (self.encoder_layers, ("SelfAttention", "DenseReluDense")),
            "decoder": (self.decoder_layers, ("SelfAttention", "EncDecAttention", "DenseReluDense")),
        }
        return [
            (f"{stack}.block.{block}.layer.{number}", kind)
            for stack, (blocks, kinds) in stacks.items()
            for block in range(blocks)
            for number, kind in enumerate(kinds)
        ]


def position_table(stack: str) -> str:
    return f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
