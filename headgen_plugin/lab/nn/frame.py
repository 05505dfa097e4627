"""What every decoder shares: its inputs, an attention per source, the loop over steps, and the output distribution."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from headgen_plugin.lab.nn.attention import AdditiveAttention, BaseAttention, Memory
from headgen_plugin.lab.nn.batch import Encoded, masked_mean
from headgen_plugin.lab.nn.combine import COMBINES
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.copying import CopyGate, CopyHints
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.embedding import Embedding
from headgen_plugin.lab.nn.length import LengthInput
from headgen_plugin.lab.nn.network import Decoded

Attend = Callable[[Tensor], Tensor]
"""From a query to the sources' combined context. A step calls it once."""
Step = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
"""From a step's input and the hidden state to the next hidden state and the step's output."""
SOURCE_PARTS = ("attentions", "combine", "initial", "copy_gate", "hints", "length")
"""The parts of a decoder that read the article or its limit. --decoder-from starts them afresh."""


class State(NamedTuple):
    """The decoder's state: all that the next step needs, one row per hypothesis."""

    memories: list[Memory]
    hidden: Tensor
    """[B, any width]. In a cGRU, the thesis's s."""
    history: Tensor
    """[B, t] the inputs so far."""
    limits: Tensor
    """[B] in characters."""
    articles: Tensor
    """[B] the article that each row belongs to."""

    def select(self, rows: Tensor) -> "State":
        # A beam mostly permutes rows within their article, which leaves the memories, by far the largest part, alone.
        same = torch.equal(self.articles[rows], self.articles)
        memories = self.memories if same else [memory.select(rows) for memory in self.memories]
        return State(memories, self.hidden[rows], self.history[rows], self.limits[rows], self.articles[rows])


class Unrolled(NamedTuple):
    """The results of the loop over T steps."""

    hidden: Tensor
    """[B, any width] the state after the last step."""
    outputs: Tensor
    """[B, T, any width] each step's output."""
    combined: Tensor
    """[B, T, context] the contexts after COMBINE."""
    contexts: list[Tensor]
    """[B, T, annotation] for each source."""
    weights: list[Tensor]
    """[B, T, S] for each source."""


class Widths(NamedTuple):
    """How wide a decoder's attention query is, and the results of its `features` and `readout`."""

    query: int
    features: int
    readout: int


class Frame(nn.Module, ABC):
    """The base class of the decoders. It embeds the tokens, attends, loops over the steps and gives probabilities.

    A subclass adds its layers in `build`, gives its first state in `begin`, and describes one step in `stepper`.
    A step's output and context then go through `features`, `readout` and the softmax layer.
    """

    def __init__(self, config: ModelConfig, sizes: InputSizes, source_count: int) -> None:
        # A checkpoint's optimizer knows the weights by their order here.
        super().__init__()
        self.config = config
        self.embedding = Embedding(len(sizes.widths), config)
        self.attentions = nn.ModuleList(self.attention(config) for _ in range(source_count))
        self.combine = COMBINES[config.combine](config, source_count)
        widths = self.build(config, sizes, self.combine.output_dim)
        self.dropout = Dropout(config.dropout)
        # A tied softmax layer is as wide as the embeddings.
        narrows = config.tie_embeddings and widths.readout != config.embed_dim
        self.narrow = nn.Linear(widths.readout, config.embed_dim, bias=False) if narrows else nn.Identity()
        self.output = nn.Linear(config.embed_dim if narrows else widths.readout, len(sizes.widths))
        self.copy_gate = CopyGate(widths.features) if config.copy else None
        self.hints = CopyHints(config, widths.query) if config.copy_hints else None
        self.length = LengthInput(sizes.widths, config.embed_dim) if config.length_input else None

    def attention(self, config: ModelConfig) -> BaseAttention:
        """A new attention, for one source."""
        return AdditiveAttention(config.hidden_dim, config.attention_dim)

    @abstractmethod
    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        """Add the decoder's own layers."""

    @abstractmethod
    def begin(self, summary: Tensor) -> Tensor:
        """The first hidden state, from COMBINE of each source's mean annotation."""

    @abstractmethod
    def stepper(self, attend: Attend) -> Step:
        """The function that takes one step. It must call `attend` once."""

    def before_loop(self, inputs: Tensor, tokens: Tensor) -> Tensor:
        """The steps' inputs. Work that doesn't depend on the state is done here, for all of them at once."""
        return inputs

    def features(self, outputs: Tensor, inputs: Tensor, contexts: Tensor) -> Tensor:
        """What the next token is predicted from."""
        return torch.cat([outputs, contexts], dim=2)

    def readout(self, features: Tensor) -> Tensor:
        """What the softmax layer reads."""
        return features

    def start(self, sources: Sequence[Encoded], limits: Tensor) -> State:
        """The state before the first token."""
        attentions = cast(Sequence[BaseAttention], self.attentions)
        memories = [attention.remember(item) for attention, item in zip(attentions, sources, strict=True)]
        means = [masked_mean(item.annotations, item.mask) for item in sources]
        hidden = self.begin(self.combine(means))  # h_mean = COMBINE(h^x_mean, h^y_mean), section 4.2.5.1
        articles = torch.arange(len(limits), device=limits.device)
        return State(memories, hidden, limits.new_zeros(len(limits), 0), limits, articles)

    def forward(self, previous: Tensor, state: State) -> Decoded:
        """Take one step for each column of `previous` [B, T]: a whole headline in training, one token in a search."""
        history = torch.cat([state.history, previous], dim=1)
        inputs, marks = self._inputs(history, previous.size(1), state)
        run = self.unroll(self.before_loop(inputs, previous), marks, state.hidden, state.memories)
        features = self.features(run.outputs, inputs, run.combined)
        logits = self.output(self.narrow(self.dropout(self.readout(features))))  # t_i W_o, section 2.3.3.4
        if self.copy_gate:
            log_probs, copy_rate = self.copy_gate(features, logits, run.weights[0], state.memories[0].tokens)
        else:
            log_probs, copy_rate = logits.float().log_softmax(2), None
        weights = run.weights if self.config.attends else []
        return Decoded(log_probs, weights, run.contexts, copy_rate, state._replace(hidden=run.hidden, history=history))

    def unroll(self, inputs: Tensor, marks: Tensor | None, hidden: Tensor, memories: Sequence[Memory]) -> Unrolled:
        """Run the subclass's step over `inputs` [B, T, any width]. `marks` are those of `CopyHints`."""
        attentions = cast(Sequence[BaseAttention], self.attentions)
        readers = [attention.reader(memory) for attention, memory in zip(attentions, memories, strict=True)]
        outputs: list[Tensor] = []
        combined: list[Tensor] = []
        contexts: list[list[Tensor]] = [[] for _ in readers]
        weights: list[list[Tensor]] = [[] for _ in readers]

        def attend(query: Tensor) -> Tensor:
            """c_t = COMBINE(c^x_t, c^y_t): every source's attention answers the same query (section 4.2.5.2)."""
            hint = self.hints.bias(query, marks[:, len(outputs)]) if self.hints and marks is not None else None
            for source, read in enumerate(readers):
                context, attention = read(query, hint if source == 0 else None)  # The first source holds the words.
                contexts[source].append(context)
                weights[source].append(attention)
            combined.append(self.combine([steps[-1] for steps in contexts]))
            return combined[-1]

        step = self.stepper(attend)
        for column in inputs.unbind(1):
            hidden, output = step(column, hidden)
            outputs.append(output)
        stack = partial(torch.stack, dim=1)
        return Unrolled(hidden, stack(outputs), stack(combined), list(map(stack, contexts)), list(map(stack, weights)))

    def _inputs(self, history: Tensor, steps: int, state: State) -> tuple[Tensor, Tensor | None]:
        """The inputs [B, T, embed] and the copy hints' marks. As in Nematus, the first embedding is zero."""
        started = torch.arange(history.size(1), device=history.device)[-steps:, None] > 0
        inputs, marks = self.embedding(history[:, -steps:]) * started, None
        if self.hints:
            read, marks = self.hints(history, state.memories[0], steps)
            inputs = inputs + read
        if self.length:
            inputs = inputs + self.length(history, state.limits)[:, -steps:]
        return inputs, marks
