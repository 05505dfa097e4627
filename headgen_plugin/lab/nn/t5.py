"""Section 4.1 on a pretrained model: T5 reads the opening's subwords, and then one projected vector per sentence."""

import inspect
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import peft
import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.engine.t5 import INPUT_SCALE
from headgen_plugin.desk.engine.t5_convert import LORA_SCALE
from headgen_plugin.desk.hub import quiet_transformers, weights_folder
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.desk.text.t5_subwords import SHIFT, pretrained_subwords
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.batch import Sources, masked_mean, take
from headgen_plugin.lab.nn.config import T5Config
from headgen_plugin.lab.nn.length import LengthInput
from headgen_plugin.lab.nn.network import Decoded, Network

ADAPTED_LAYERS = ["q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"]
ADAPTED_DECODER = r"decoder\..*(SelfAttention\.[qkvo]|EncDecAttention\.[qo]|DenseReluDense\.w\w+)"
"""The layers that read the headline. The keys and values of the article are left out, as they cost a row a subword."""
_ARGUMENTS = inspect.signature(transformers.T5ForConditionalGeneration.forward).parameters
CACHE = "cache" if "cache" in _ARGUMENTS else "past_key_values"
"""transformers renamed it within version 5, and T5 accepts any keyword, so the wrong name would go unnoticed."""


class T5State(NamedTuple):
    annotations: Tensor
    """[B, S, width]."""
    mask: Tensor
    history: Tensor
    """[B, t] the inputs so far."""
    limits: Tensor
    articles: Tensor
    """[B] the article that each row belongs to."""
    cache: Any = None
    """The decoder's keys and values, which are updated in place."""

    def select(self, rows: Tensor) -> "T5State":
        same = torch.equal(self.articles[rows], self.articles)
        if self.cache is not None:
            (self.cache.self_attention_cache if same else self.cache).reorder_cache(rows)
        source = (self.annotations, self.mask) if same else (self.annotations[rows], self.mask[rows])
        return T5State(*source, self.history[rows], self.limits[rows], self.articles[rows], self.cache)


class T5Model(Network):
    """A pretrained T5 as a `Network`."""

    config: T5Config
    prompt: Tensor

    def __init__(self, config: T5Config, pipeline: TextPipeline) -> None:
        super().__init__()
        self.config = config
        self.size = len(pipeline.subwords)
        self.t5 = _load(config, pipeline)
        for part in self.t5, self.t5.encoder, self.t5.decoder:
            part.config._attn_implementation = "eager"  # On inputs this short, a CPU's fused kernel is slower.
        for name, module in list(self.t5.named_modules()):
            if isinstance(module, transformers.activations.NewGELUActivation):
                self.t5.set_submodule(name, nn.GELU("tanh"))  # The same function, in one pass instead of eight.
        width = self.t5.config.d_model
        self.project = nn.Linear(pipeline.vector_dim, width) if pipeline.vector_dim else None
        self.reads_vectors = config.sentence_limit > 0
        self.length = LengthInput(pipeline.subwords.widths, width) if config.length_input else None
        self.register_buffer("prompt", torch.tensor(pipeline.subwords.encode(config.prompt)).long(), persistent=False)
        if config.lora_rank:
            layers = ADAPTED_DECODER if config.frozen_encoder else ADAPTED_LAYERS
            lora = peft.LoraConfig(r=config.lora_rank, lora_alpha=LORA_SCALE * config.lora_rank, target_modules=layers)
            peft.inject_adapter_in_model(lora, self.t5)
            for module in self.t5.modules():
                if isinstance(module, peft.tuners.lora.LoraLayer):
                    module.cast_input_dtype_enabled = False  # Under autocast, it would widen each input for nothing.
            self.register_state_dict_post_hook(_leave_out_frozen)
            self.register_load_state_dict_post_hook(_excuse_frozen)

    @property
    def length_input(self) -> LengthInput | None:
        return self.length

    def initialize(self) -> None:
        if self.length:
            nn.init.zeros_(self.length.project.weight)

    def prepare_for_search(self) -> None:
        """Fold each adapter into the matrix that it adapts."""
        for name, module in list(self.t5.named_modules()):
            if isinstance(module, peft.tuners.lora.LoraLayer):
                module.merge()
                self.t5.set_submodule(name, module.get_base_layer())
        self.t5.requires_grad_()
        self.eval()

    def portable(self) -> "T5Model":
        """Adapters for a model on Hugging Face stay adapters. Otherwise the bundle holds every weight."""
        if self.config.structure:
            return self
        if self.config.lora_rank and not Path(self.config.pretrained).is_dir():
            revision = weights_folder(self.config.pretrained, self.config.revision).name
            self.config = replace(self.config, revision=revision)
            return self
        self.prepare_for_search()
        structure = {name: value for name, value in self.t5.config.to_dict().items() if not name.startswith("_")}
        # transformers reads the first of these as the second, and finds the tying from the weights that it loads.
        structure["tie_word_embeddings"] = self.t5.config.scale_decoder_outputs
        structure["shares_output"] = self.t5.lm_head.weight is self.t5.shared.weight
        self.config = replace(self.config, pretrained="", revision="", lora_rank=0, structure=structure)
        return self

    def encoder_inputs(self, sources: Sources) -> tuple[Tensor, Tensor]:
        """The embedded prompt, opening and sentences [B, S, width], and their mask."""
        tokens = torch.cat([self.prompt.expand(len(sources.tokens), -1), sources.tokens], dim=1)
        inputs, mask = self.t5.shared(tokens - SHIFT), tokens != PAD
        if self.project:
            kept = slice(self.config.sentence_limit)
            vectors = functional.normalize(sources.vectors[:, kept].float(), dim=2) * sources.vectors.size(2) ** 0.5
            inputs = torch.cat([inputs, self.project(vectors.to(inputs.dtype)).to(inputs.dtype) * INPUT_SCALE], dim=1)
            mask = torch.cat([mask, sources.sentence_mask[:, kept]], dim=1)
        # T5's positions are relative, so the words' padding must not lie between them and the sentences.
        order = torch.argsort(~mask, dim=1, stable=True)[:, : int(mask.sum(1).max())]
        return take(inputs, order), mask.gather(1, order)

    def decoder_inputs(self, history: Tensor, steps: int, limits: Tensor) -> Tensor:
        """For the last `steps` of `history`. T5 starts from padding."""
        started = torch.arange(history.size(1), device=history.device)[-steps:] > 0
        inputs = self.t5.shared(torch.where(started, history[:, -steps:], PAD).clamp_min(PAD) - SHIFT)
        return inputs + self.length(history, limits)[:, -steps:] * INPUT_SCALE if self.length else inputs

    def log_probs(self, logits: Tensor) -> Tensor:
        """fairseq's first id, which T5 lacks, is as unlikely as padding. T5's sentinels lie beyond the last."""
        return torch.cat([logits[..., :SHIFT], logits[..., : self.size - SHIFT]], dim=2).float().log_softmax(2)

    def encode(self, sources: Sources, limits: Tensor) -> T5State:
        inputs, mask = self.encoder_inputs(sources)
        annotations = self.t5.encoder(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        articles = torch.arange(len(limits), device=limits.device)
        return T5State(annotations, mask, limits.new_zeros(len(limits), 0), limits, articles)

    def summarise(self, sources: Sources) -> Tensor:
        state = self.start(sources)
        return masked_mean(state.annotations, state.mask)

    def decode(self, previous: Tensor, state: T5State) -> Decoded:
        history = torch.cat([state.history, previous], dim=1)
        output = self.t5(
            encoder_outputs=(state.annotations,),
            attention_mask=state.mask,
            decoder_inputs_embeds=self.decoder_inputs(history, previous.size(1), state.limits),
            use_cache=not self.training,
            **{CACHE: state.cache},
        )
        state = state._replace(history=history, cache=output.get(CACHE))
        return Decoded(self.log_probs(output.logits), [], [], None, state)


def _load(config: T5Config, pipeline: TextPipeline) -> Any:
    if config.structure:
        structure = transformers.T5Config.from_dict(config.structure | {"dropout_rate": config.dropout})
        t5 = transformers.T5ForConditionalGeneration(structure)
        if not config.structure["shares_output"]:
            t5.lm_head.weight = nn.Parameter(torch.zeros_like(t5.lm_head.weight))
        return t5
    if pretrained_subwords(config.pretrained).serialized != pipeline.subwords.serialized:
        raise UserError(
            f"the data's subwords aren't those of {config.pretrained}; "
            f"run headgen prepare with --pretrained {config.pretrained}"
        )
    return _load_pretrained(config)


def _load_pretrained(config: T5Config) -> Any:
    folder = weights_folder(config.pretrained, config.revision)
    try:
        with quiet_transformers():  # It would warn of an untied output layer, which every T5 since version 1.1 has.
            loaded: Any = transformers.T5ForConditionalGeneration.from_pretrained(
                folder, use_safetensors=True, dropout_rate=config.dropout, dtype=torch.float32, output_loading_info=True
            )
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        raise UserError(f"can't load {folder} ({error}); copy or download it again") from error
    t5, report = loaded
    # transformers would fill a missing weight with random values, and drop those of another kind of model.
    if odd := {*report["missing_keys"], *report["unexpected_keys"]}:
        raise UserError(f"{config.pretrained} isn't built as a whole T5 is, at {min(odd)}; choose a T5-family model")
    return t5.train()


def _frozen(model: nn.Module) -> list[str]:
    return [name for name, weight in model.named_parameters(remove_duplicate=False) if not weight.requires_grad]


def _leave_out_frozen(model: nn.Module, state: dict[str, Tensor], prefix: str, metadata: Any) -> None:
    """A checkpoint of adapters doesn't repeat the pretrained weights."""
    for name in _frozen(model):
        del state[prefix + name]


def _excuse_frozen(model: nn.Module, keys: Any) -> None:
    frozen = tuple(_frozen(model))
    keys.missing_keys[:] = [key for key in keys.missing_keys if not key.endswith(frozen)]
