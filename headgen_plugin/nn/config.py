"""What decides a model's structure. The defaults are the thesis's baseline: Nematus as of January 2018."""

from dataclasses import dataclass, field
from typing import Any, Literal

from headgen_plugin.errors import UserError


def flag(default: Any, help: str) -> Any:
    """A field that fairseq-train offers as a flag."""
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class ModelConfig:
    encoder: Literal["words", "sequence", "dual"] = "words"
    word_vectors: Literal["learned", "doc2vec", "baseline"] = "learned"
    combine: Literal["mean", "concat", "mlp"] = "concat"
    init: Literal["nematus", "torch"] = "nematus"
    combine_gate: Literal["tanh", "sigmoid"] = flag("tanh", "the function that gives p in COMBINE's mlp")
    embed_dim: int = flag(500, "width of the embeddings and of the deep output")
    hidden_dim: int = flag(1000, "width of each GRU")
    dropout: float = flag(0.0, "dropout on embeddings, annotations and the deep output")
    word_dropout: float = flag(0.0, "share of input tokens whose embedding is blanked in training")
    tie_embeddings: bool = flag(False, "use one matrix for source, target and output embeddings")
    copy: bool = flag(False, "mix the word attention into the output distribution")
    copy_hints: bool = flag(False, "tell the decoder where its own output stands in the source")
    length_input: bool = flag(False, "tell the decoder how many characters remain, so that it plans for --max-chars")

    def __post_init__(self) -> None:
        if min(self.embed_dim, self.hidden_dim) < 1:
            raise UserError("--embed-dim and --hidden-dim must be at least 1")
        if not (0 <= self.dropout < 1 and 0 <= self.word_dropout < 1):
            raise UserError("--dropout and --word-dropout must be at least 0 and below 1")

    @property
    def reads_subwords(self) -> bool:
        """Whether source position j is subword j. Doc2Vec's words are stretched to subwords only to be copied."""
        return self.word_vectors != "doc2vec" or self.copy or self.copy_hints


@dataclass(frozen=True)
class InputSizes:
    """What a model takes from its text pipeline."""

    widths: list[int]
    """The number of characters in each subword."""
    vector_dim: int
    word_count: int
    """The size of Doc2Vec's vocabulary."""
