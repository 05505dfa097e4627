"""What decides a model's structure. A cGRU's defaults are the thesis's baseline: Nematus as of January 2018."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import Subwords
from headgen_plugin.errors import UserError

SPLICE_COST = "how strongly a grounded search keeps this model to its article's wording; 0 is not at all"


POOLING_ENCODERS = ("flat", "bag", "convolution")
"""These give one vector for the whole opening, and so leave nothing to attend to."""


def flag(default: Any, help: str, parts: Sequence[str] = ()) -> Any:
    """A field that fairseq-train offers as a flag. With `parts`, it is a count that only those parts read."""
    return field(default=default, metadata={"help": help, "parts": parts})


@dataclass(frozen=True)
class ModelConfig:
    """A model made of an encoder from `ENCODERS` and a decoder from `DECODERS`."""

    encoder: str = "words"
    word_vectors: Literal["learned", "doc2vec", "baseline"] = "learned"
    combine: Literal["mean", "concat", "mlp"] = flag("concat", "how COMBINE joins the sources' contexts")
    init: Literal["nematus", "torch"] = flag("nematus", "the start values; torch's are larger, and suit narrow layers")
    combine_gate: Literal["tanh", "sigmoid"] = flag("tanh", "the function that gives p in COMBINE's mlp")
    embed_dim: int = flag(500, "width of the embeddings and of the deep output")
    hidden_dim: int = flag(1000, "width of each recurrent or hidden layer")
    attention_dim: int = flag(0, "width of each attention's hidden layer; 0 is twice --hidden-dim")
    dropout: float = flag(0.0, "dropout on embeddings, annotations and the deep output")
    word_dropout: float = flag(0.0, "share of input tokens whose embedding is blanked in training")
    tie_embeddings: bool = flag(False, "use one matrix for source, target and output embeddings")
    copy: bool = flag(False, "mix the word attention into the output distribution")
    copy_hints: bool = flag(False, "tell the decoder where its own output stands in the source")
    length_input: bool = flag(False, "tell the decoder how many characters remain, so that it plans for --max-chars")
    splice_cost: float = flag(0.0, SPLICE_COST)
    decoder: str = "cgru"
    cell: Literal["gru", "lstm", "elman"] = "gru"
    layers: int = flag(1, "depth of an arnn's stacks, or of abs_conv's encoder", ["stack", "convolution"])
    context_size: int = flag(5, "how many of its last tokens a feed-forward decoder sees", ["window", "abs"])
    smoothing: int = flag(2, "Q: how far abs's smoothing or convolution reaches to each side", ["abs"])
    source_length: int = flag(100, "how many tokens window_ff reads", ["flat"])
    source_count: int = flag(5, "how many sentences multi_att reads, each as a source", ["sentences"])
    word_context: bool = flag(False, "also read the opening with the built-in, pretrained encoder of English")

    def __post_init__(self) -> None:
        self._check_parts()
        if min(self.embed_dim, self.hidden_dim) < 1 or self.attention_dim < 0:
            raise UserError("--embed-dim and --hidden-dim must be at least 1, and --attention-dim at least 0")
        if not (0 <= self.dropout < 1 and 0 <= self.word_dropout < 1):
            raise UserError("--dropout and --word-dropout must be at least 0 and below 1")
        _check_splice_cost(self.splice_cost)

    def _check_parts(self) -> None:
        for setting in fields(self):
            parts, value = setting.metadata.get("parts"), getattr(self, setting.name)
            name = setting.name.replace("_", "-")
            if parts and value != setting.default and not {self.encoder, self.decoder}.intersection(parts):
                raise UserError(f"--{name} ({setting.metadata['help']}) isn't for this architecture; leave it out")
            if parts and value < 1:
                raise UserError(f"--{name} must be at least 1")
        if self.word_context and self.encoder not in ("words", "dual"):
            raise UserError("--word-context is for the baseline, the dual attentions and arnn; leave it out")
        if (self.copy or self.copy_hints) and not self.attends:
            raise UserError("this architecture has no attention to copy with; leave out --copy and --copy-hints")

    @property
    def attends(self) -> bool:
        return self.encoder not in POOLING_ENCODERS

    @property
    def annotation_dim(self) -> int:
        """The width of an encoder's output."""
        if self.encoder in POOLING_ENCODERS:
            return self.embed_dim if self.encoder == "bag" else self.hidden_dim
        return self.embed_dim if self.encoder == "embeddings" else 2 * self.hidden_dim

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
    revision: str = flag("", "the commit of --pretrained on Hugging Face; the default is headgen's pin, or else main")
    frozen_encoder: bool = flag(False, "adapt the decoder alone, which takes less than half the time and memory")

    def __post_init__(self) -> None:
        if self.lora_rank < 0 or self.sentence_limit < 0:
            raise UserError("--lora-rank and --sentence-limit must be at least 0")
        if self.frozen_encoder and not (self.lora_rank or self.structure):
            raise UserError("--lora-rank 0 trains the whole model; leave it out, or leave out --frozen-encoder")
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
    separate_source: int | None = None
    """The size of the source's dictionary, where it isn't the target's."""
    subwords: Subwords | None = None
    """For --word-context, which reads the opening as text."""

    @property
    def source_size(self) -> int:
        return self.separate_source or len(self.widths)

    @classmethod
    def of(cls, pipeline: TextPipeline) -> "InputSizes":
        words = 0 if pipeline.other_encoder else len(pipeline.encoder.words)
        return cls(pipeline.subwords.widths, pipeline.vector_dim, words, pipeline.word_rows, subwords=pipeline.subwords)
