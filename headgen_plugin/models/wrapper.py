"""A network behind the interface of fairseq's trainer and generator."""

from argparse import Namespace
from typing import Any, ClassVar, NamedTuple, NoReturn

import torch
from fairseq.models import BaseFairseqModel, FairseqEncoder, FairseqIncrementalDecoder
from torch import Tensor

from headgen_plugin.errors import UserError, exit_on_user_error
from headgen_plugin.lab.export.checkpoint import check_pipeline
from headgen_plugin.lab.nn.batch import Sources
from headgen_plugin.lab.nn.build import build_network, read_config
from headgen_plugin.lab.nn.config import Config, ModelConfig, T5Config
from headgen_plugin.lab.nn.network import Decoded, Network
from headgen_plugin.lab.stock.pipeline import StockPipeline
from headgen_plugin.models.defaults import TASK, add_model_flags
from headgen_plugin.tasks.dual_source import DualSourceTask

Output = tuple[Tensor, dict[str, Any]]


class EncoderOut(NamedTuple):
    """What passes from fairseq's encoder to its decoder: the network's first state.

    fairseq reorders this at every step, but only the first step reads it, so the rows are picked when it does.
    """

    state: Any
    rows: Tensor
    width: int


class WrappedEncoder(FairseqEncoder):
    def __init__(self, dictionary: Any, network: Network) -> None:
        super().__init__(dictionary)
        self.start = network.start  # A method, not the module: its weights belong to the model, under one name.

    def forward(self, src_tokens: Tensor, vectors: Tensor, sentence_mask: Tensor, **others: Any) -> EncoderOut:
        rows = torch.arange(len(src_tokens), device=src_tokens.device)
        sources = Sources(src_tokens, vectors, sentence_mask, others.get("extras", {}))
        return EncoderOut(self.start(sources), rows, src_tokens.size(1))

    def reorder_encoder_out(self, encoder_out: EncoderOut, new_order: Tensor) -> EncoderOut:
        return encoder_out._replace(rows=encoder_out.rows[new_order])


class WrappedDecoder(FairseqIncrementalDecoder):
    def __init__(self, dictionary: Any, network: Network) -> None:
        super().__init__(dictionary)
        self.decode = network.decode
        config = network.config
        self.aligned = isinstance(config, ModelConfig) and config.reads_subwords and config.attends

    def forward(
        self, prev_output_tokens: Tensor, encoder_out: EncoderOut, incremental_state: Any = None, **unused: Any
    ) -> Output:
        state = self.get_incremental_state(incremental_state, "state")
        if state is None:
            decoded = self.decode(prev_output_tokens, encoder_out.state.select(encoder_out.rows))
        else:
            decoded = self.decode(prev_output_tokens[:, -1:], state)
        self.set_incremental_state(incremental_state, "state", decoded.state)
        return self.output(decoded, encoder_out.width)

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        if (state := self.get_incremental_state(incremental_state, "state")) is not None:
            self.set_incremental_state(incremental_state, "state", state.select(new_order))

    def output(self, decoded: Decoded, width: int) -> Output:
        """fairseq averages an ensemble's attention, so it gets only that which is over the source's subwords."""
        attention = [decoded.weights[0][..., :width]] if self.aligned else None
        return decoded.log_probs, {"attn": attention, "decoded": decoded}


class FairseqNetwork(BaseFairseqModel):
    """A `Network` as a fairseq model."""

    config_class: ClassVar[type[Config]]

    def __init__(self, network: Network, dictionary: Any, source_dictionary: Any = None) -> None:
        super().__init__()
        self.network = network
        self.encoder = WrappedEncoder(source_dictionary or dictionary, network)
        self.decoder = WrappedDecoder(dictionary, network)

    @classmethod
    def add_args(cls, parser: Any) -> None:
        add_model_flags(parser, cls.config_class)

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> "FairseqNetwork":
        with exit_on_user_error():
            if not isinstance(task, DualSourceTask):
                raise UserError(f"{args.arch} reads its data through headgen's task; add --task {TASK}")
            pipeline = task.data.pipeline
            check_pipeline(vars(args).setdefault("pipeline", pipeline.fingerprint), pipeline, "the checkpoint")
            network = build_network(read_config(args.arch, vars(args)), pipeline)
            if isinstance(pipeline, StockPipeline) and network.reads_vectors:
                pipeline.check_vectors(vars(args), "the checkpoint")
                vars(args).update(pipeline.describe_vectors(getattr(args, "word_vectors", None) == "doc2vec"))
            return cls(network, task.target_dictionary, task.source_dictionary)

    def forward(
        self, src_tokens: Tensor, vectors: Tensor, sentence_mask: Tensor, prev_output_tokens: Tensor, **others: Any
    ) -> Output:
        decoded = self.network(
            Sources(src_tokens, vectors, sentence_mask, others.get("extras", {})), prev_output_tokens
        )
        return self.decoder.output(decoded, src_tokens.size(1))

    def get_normalized_probs(self, net_output: Output, log_probs: bool, sample: Any = None) -> Tensor:
        """The output is normalised already, unless the generator has divided it by a temperature."""
        return net_output[0].log_softmax(-1) if log_probs else net_output[0].softmax(-1)

    def max_decoder_positions(self) -> int:
        return self.decoder.max_positions()

    def prepare_for_inference_(self, cfg: Any) -> None:
        self.network.prepare_for_search()
        super().prepare_for_inference_(cfg)


class FairseqCGRU(FairseqNetwork):
    config_class = ModelConfig


class FairseqT5(FairseqNetwork):
    config_class = T5Config

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> FairseqNetwork:
        if getattr(getattr(task, "args", None), "amp", False) and not getattr(task.args, "path", None):
            _refuse_float16("--amp")
        return super().build_model(args, task)

    def half(self) -> NoReturn:
        """Each of fairseq's commands calls this for --fp16."""
        _refuse_float16("--fp16")


def _refuse_float16(flag: str) -> NoReturn:
    with exit_on_user_error():
        raise UserError(f"T5's activations overflow float16, and it then writes nonsense; use --bf16 instead of {flag}")


Encoder = WrappedEncoder  # Its released name.
Decoder = WrappedDecoder  # Its released name.
