"""A torch network behind the desk's engine interface, for a bundle without graphs and for the fairseq task."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from headgen_plugin.desk.bundle.attention import Attention, attention_of
from headgen_plugin.desk.bundle.folder import INDEX, Bundle
from headgen_plugin.desk.bundle.headliner import Form, Request
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.engine.interface import Engine, TooWide, pause
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.stages.generate.generator import Generator
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.stages.writer import Stages, plain_checker
from headgen_plugin.desk.text.respelling import Respeller
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.errors import UserError
from headgen_plugin.lab.export.graphs import cgru_in_memory, is_plain_cgru
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.build import build_network, read_config
from headgen_plugin.lab.nn.config import ModelConfig, T5Config
from headgen_plugin.lab.nn.cross_attention import CrossAttention
from headgen_plugin.lab.nn.network import Network
from headgen_plugin.lab.nn.precision import warn_if_bf16_is_slow


class Ensemble:
    """The mean of one or more networks' distributions, as an `Engine`."""

    def __init__(self, networks: Sequence[Network], max_bytes: int | None = None) -> None:
        self.networks = networks
        self.max_bytes = max_bytes
        self.device = next(networks[0].parameters()).device
        self.reads_vectors = any(network.reads_vectors for network in networks)
        self.reads_subwords = not isinstance(networks[0].config, ModelConfig) or networks[0].config.reads_subwords
        self.extras = frozenset(extra for network in networks for extra in network.extras)
        self.splice_cost = max(network.config.splice_cost for network in networks)

    @torch.inference_mode()
    def encode(self, inputs: Sequence[Input], max_chars: int | None) -> list[Any]:
        pause()
        sources = collate(inputs).to(self.device)
        return [network.start(sources, max_chars) for network in self.networks]

    @torch.inference_mode()
    def step(self, state: list[Any], tokens: np.ndarray) -> tuple[np.ndarray, list[Any]]:
        pause()
        previous = torch.as_tensor(tokens, device=self.device)[:, None]
        steps = [network.decode(previous, part) for network, part in zip(self.networks, state, strict=True)]
        log_probs = steps[0].log_probs
        if len(steps) > 1:
            log_probs = torch.stack([step.log_probs for step in steps]).logsumexp(0).log_softmax(2)
        return log_probs[:, 0].cpu().numpy(), [step.state for step in steps]

    @torch.inference_mode()
    def reorder(self, state: list[Any], rows: np.ndarray) -> list[Any]:
        if self.max_bytes is not None:
            articles = state[0].articles
            grown = len(rows) > len(articles) and _bytes(state) * len(rows) > self.max_bytes * len(articles)
            if grown and articles[0] != articles[-1]:
                raise TooWide
        return [part.select(torch.as_tensor(rows, device=self.device)) for part in state]

    @torch.inference_mode()
    def attention(self, item: Input, previous: Sequence[int], max_chars: int | None) -> list[np.ndarray]:
        network: Any = self.networks[0]
        state, tokens = self.encode([item], max_chars)[0], torch.tensor([previous], device=self.device)
        if not isinstance(network.config, T5Config):
            return [weights[0].cpu().numpy() for weights in network.decode(tokens, state).weights]
        cross = CrossAttention(network.t5)
        with cross.recording():
            network.decode(tokens, state)
        layers = cross.weights()
        # The later layers look at the word that is being written, and the earlier ones all over the article.
        return [layers[len(layers) // 2 :].mean((0, 1))[:, len(network.prompt) :].cpu().numpy()]


def _bytes(state: Any) -> int:
    """The size of every tensor in a state. T5 keeps most of its own in a cache object."""
    if isinstance(state, Tensor):
        return state.nbytes
    return sum(map(_bytes, state if isinstance(state, list | tuple) else getattr(state, "__dict__", {}).values()))


def network_engine(networks: Sequence[Network], pipeline: TextPipeline, max_bytes: int | None, form: Form) -> Engine:
    """An engine for a torch network. Unless `form` is "plain", a lone cGRU on a CPU is copied into ONNX graphs."""
    weight = next(networks[0].parameters())
    on_cpu = weight.is_cpu and weight.dtype == torch.float32
    if form != "plain" and len(networks) == 1 and on_cpu and is_plain_cgru(networks[0].config):
        return cgru_in_memory(networks[0], pipeline, form == "int8", torch.get_num_threads())
    return Ensemble(networks, max_bytes)


def load_network(bundle: Bundle, bf16: bool = False, device: str = "cpu") -> Network:
    """A bundle's weights in the plain torch network, ready to search with."""
    if device == "cuda" and not torch.cuda.is_available():
        raise UserError("this torch finds no CUDA device; leave out --device cuda")
    with torch.random.fork_rng(devices=[]):  # Building draws start values, which mustn't move the caller's seed.
        try:
            network = build_network(read_config(bundle.arch, bundle.config), bundle.pipeline)
        except (TypeError, KeyError) as error:
            raise UserError(
                f"{bundle.folder / INDEX} has a config that this headgen can't build ({error}); "
                "export the bundle again, or upgrade headgen"
            ) from error
    network.load_weights(load_file(bundle.weights_file), bundle.weights_file)
    network.prepare_for_search()
    if bf16 and device == "cpu":
        warn_if_bf16_is_slow()
    return (network.bfloat16() if bf16 else network).to(device)


def attend(
    network: Any, pipeline: TextPipeline, text: str, request: Request, headline: str, max_chars: int | None
) -> Attention:
    """What a network attends to at each word of `headline`. `request` was made from `text`."""
    passage = Passage(Reading(Article(request.id, text), *request.article, pipeline.language), ())
    return attention_of(Generator(Ensemble([network]), pipeline), passage, request.input, headline, max_chars)


class Writer:
    """The five stages, for articles that a data directory has prepared already.

    `max_bytes` bounds the decoder's state: a batch that would pass it is searched in halves.
    """

    def __init__(
        self, networks: Sequence[Network], pipeline: TextPipeline, max_bytes: int | None = None, form: Form = "plain"
    ) -> None:
        self.pipeline = pipeline
        self.fold = pipeline.subwords.fold
        self.stages = Stages(network_engine(networks, pipeline, max_bytes, form), pipeline, plain_checker(pipeline))
        self.search = self.stages.generator.search

    def write(self, requests: Sequence[Request], options: Options) -> list[Result]:
        """One result per request, searched as one batch."""
        readings = [
            Reading(Article(each.id, "\n".join(each.article.sentences)), *each.article, self.pipeline.language)
            for each in requests
        ]
        return self.stages.write(readings, options, inputs=[each.input for each in requests])

    def finish(self, text: str, article: Segmented) -> str:
        """What another search wrote, as a plain search of ours would give it."""
        case, language = self.pipeline.style.case, self.pipeline.language
        return Respeller("\n".join(article.sentences), self.fold)(language.apply_case(text, case) if case else text)
