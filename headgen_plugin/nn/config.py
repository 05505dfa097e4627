"""What decides a model's structure. A cGRU's defaults are the thesis's baseline: Nematus as of January 2018."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from headgen_plugin.errors import UserError
from headgen_plugin.vectors.pipeline import TextPipeline

SPLICE_COST = "how strongly a grounded search keeps this model to its article's wording; 0 is not at all"


def flag(default: Any, help: str) -> Any:
    """A field that fairseq-train offers as a flag."""
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class ModelConfig:
    """A cGRU model."""

    encoder: Literal["words", "sequence", "dual"] = "words"
    word_vectors: Literal["learned", "doc2vec", "baseline"] = "learned"
    combine: Literal["mean", "concat", "mlp"] = "concat"
    init: Literal["nematus", "torch"] = "nematus"
    combine_gate: Literal["tanh", "sigmoid"] = flag("tanh", "the function that gives p in COMBINE's mlp")
    embed_dim: int = flag(500, "width of the embeddings and of the deep output")
    hidden_dim: int = flag(1000, "width of each GRU")
    attention_dim: int = flag(0, "width of each attention's hidden layer; 0 is twice --hidden-dim")
    dropout: float = flag(0.0, "dropout on embeddings, annotations and the deep output")
    word_dropout: float = flag(0.0, "share of input tokens whose embedding is blanked in training")
    tie_embeddings: bool = flag(False, "use one matrix for source, target and output embeddings")
    copy: bool = flag(False, "mix the word attention into the output distribution")
    copy_hints: bool = flag(False, "tell the decoder where its own output stands in the source")
    length_input: bool = flag(False, "tell the decoder how many characters remain, so that it plans for --max-chars")
    splice_cost: float = flag(0.0, SPLICE_COST)

    def __post_init__(self) -> None:
        if min(self.embed_dim, self.hidden_dim) < 1 or self.attention_dim < 0:
            raise UserError("--embed-dim and --hidden-dim must be at least 1, and --attention-dim at least 0")
        if not (0 <= self.dropout < 1 and 0 <= self.word_dropout < 1):
            raise UserError("--dropout and --word-dropout must be at least 0 and below 1")
        _check_splice_cost(self.splice_cost)

    @property
    def reads_subwords(self) -> bool:
        """Whether source position j is subword j. Doc2Vec's words are stretched to subwords only to be copied."""
        return self.word_vectors != "doc2vec" or self.copy or self.copy_hints


@dataclass(frozen=True)
class T5Config:
    """A pretrained T5 that reads sentence vectors after the opening."""

    pretrained: str = flag("google/flan-t5-small", "a T5-family model's name on Hugging Face, or its folder")
    lora_rank: int = flag(8, "rank of the LoRA adapters; 0 trains the whole model")
    sentence_limit: int = flag(12, "the most sentence vectors to read; each costs as much as a subword")
    prompt: str = flag("Write a headline:", "the words before the article")
    dropout: float = flag(0.0, "dropout in T5's layers")
    length_input: bool = flag(True, "tell the decoder how many characters remain, so that it plans for --max-chars")
    splice_cost: float = flag(0.0, SPLICE_COST)
    structure: dict[str, Any] | None = None
    """T5's own configuration, in a bundle that holds all of the weights and so needs no `pretrained`."""

    def __post_init__(self) -> None:
        if self.lora_rank < 0 or self.sentence_limit < 1:
            raise UserError("--lora-rank must be at least 0, and --sentence-limit at least 1")
        if not 0 <= self.dropout < 1:
            raise UserError("--dropout must be at least 0 and below 1")
        _check_splice_cost(self.splice_cost)


def _check_splice_cost(cost: float) -> None:
    if not 0 <= cost <= 10:
        raise UserError("--splice-cost must be from 0 to 10")


Config = ModelConfig | T5Config


@dataclass(frozen=True)
class InputSizes:
    """What a model takes from its text pipeline."""

    widths: list[int]
    """The number of characters in each subword."""
    vector_dim: int
    word_count: int
    """The size of Doc2Vec's vocabulary."""
    word_rows: Callable[[Sequence[int], bool], list[int]]
    """An opening's rows among Doc2Vec's word vectors, one per word or one per subword."""

    @classmethod
    def of(cls, pipeline: TextPipeline) -> "InputSizes":
        words = 0 if pipeline.other_encoder else len(pipeline.encoder.words)
        return cls(pipeline.subwords.widths, pipeline.vector_dim, words, pipeline.word_rows)
