"""The conditional GRU with one attention per source (sections 2.3.3 and 4.2.5)."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

from headgen_plugin.nn.attention import Attention, Memory
from headgen_plugin.nn.combine import COMBINES
from headgen_plugin.nn.config import InputSizes, ModelConfig
from headgen_plugin.nn.copying import CopyGate, CopyHints
from headgen_plugin.nn.embedding import Embedding
from headgen_plugin.nn.encoders import Encoded, masked_mean
from headgen_plugin.nn.length import LengthInput
from headgen_plugin.nn.network import Decoded


class State(NamedTuple):
    """All that the next step needs, one row per hypothesis."""

    memories: list[Memory]
    hidden: Tensor
    """[B, hidden], the thesis's s."""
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


class Decoder(nn.Module):
    """s' = GRU1(E y, s); c = COMBINE(each attention(s', H)); s = GRU2(c, s'); p = softmax(W tanh(W[s; E y; c]))."""

    def __init__(self, config: ModelConfig, sizes: InputSizes, source_count: int) -> None:
        super().__init__()
        embed, hidden = config.embed_dim, config.hidden_dim
        self.embedding = Embedding(len(sizes.widths), config)
        self.attentions = nn.ModuleList(Attention(hidden, config.attention_dim) for _ in range(source_count))
        self.combine = COMBINES[config.combine](config, source_count)
        context = self.combine.output_dim
        self.initial = nn.Linear(context, hidden)
        self.first_cell = nn.GRUCell(embed, hidden)
        self.second_cell = nn.GRUCell(context, hidden)
        self.deep_output = nn.Linear(hidden + embed + context, embed)
        self.dropout = nn.Dropout(config.dropout)
        self.output = nn.Linear(embed, len(sizes.widths))
        self.copy_gate = CopyGate(hidden + embed + context) if config.copy else None
        self.hints = CopyHints(config) if config.copy_hints else None
        self.length = LengthInput(sizes.widths, embed) if config.length_input else None

    def start(self, sources: Sequence[Encoded], limits: Tensor) -> State:
        """s_0 = tanh(W COMBINE(each source's mean annotation)) (section 4.2.5.1)."""
        means = [masked_mean(item.annotations, item.mask) for item in sources]
        attentions = cast(Sequence[Attention], self.attentions)
        memories = [attention.remember(item) for attention, item in zip(attentions, sources, strict=True)]
        hidden, articles = (
            torch.tanh(self.initial(self.combine(means))),
            torch.arange(len(limits), device=limits.device),
        )
        return State(memories, hidden, limits.new_zeros(len(limits), 0), limits, articles)

    def forward(self, previous: Tensor, state: State) -> Decoded:
        """Take one step for each column of `previous` [B, T]: a whole headline in training, one token in a search."""
        history = torch.cat([state.history, previous], dim=1)
        inputs, marks = self._inputs(history, previous.size(1), state)
        hidden = state.hidden
        states, combined, attended = [], [], []
        for step, embedded in enumerate(inputs.unbind(1)):
            query = self.first_cell(embedded, hidden)
            bias = self.hints.bias(query, marks[:, step]) if self.hints and marks is not None else None
            attended.append(self._attend(query, state.memories, bias))
            combined.append(self.combine([context for context, _ in attended[-1]]))
            hidden = self.second_cell(combined[-1], query)
            states.append(hidden)
        by_source = list(zip(*attended, strict=True))
        contexts = [torch.stack([context for context, _ in steps], dim=1) for steps in by_source]
        weights = [torch.stack([weight for _, weight in steps], dim=1) for steps in by_source]
        features = torch.cat([self.dropout(torch.stack(states, dim=1)), inputs, torch.stack(combined, dim=1)], dim=2)
        logits = self.output(self.dropout(torch.tanh(self.deep_output(features))))
        if self.copy_gate:
            log_probs, copy_rate = self.copy_gate(features, logits, weights[0], state.memories[0].tokens)
        else:
            log_probs, copy_rate = logits.float().log_softmax(2), None
        return Decoded(log_probs, weights, contexts, copy_rate, state._replace(hidden=hidden, history=history))

    def _inputs(self, history: Tensor, steps: int, state: State) -> tuple[Tensor, Tensor | None]:
        """GRU1's inputs [B, T, embed] and the copy hints' marks. As in Nematus, the first embedding is zero."""
        started = torch.arange(history.size(1), device=history.device)[-steps:, None] > 0
        inputs, marks = self.embedding(history[:, -steps:]) * started, None
        if self.hints:
            read, marks = self.hints(history, state.memories[0], steps)
            inputs = inputs + read
        if self.length:
            inputs = inputs + self.length(history, state.limits)[:, -steps:]
        return inputs, marks

    def _attend(self, query: Tensor, memories: Sequence[Memory], bias: Tensor | None) -> list[tuple[Tensor, Tensor]]:
        """Each source's context and weights. The bias is for the first source, which holds the words."""
        return [
            attention(query, memory, None if index else bias)
            for index, (attention, memory) in enumerate(zip(self.attentions, memories, strict=True))
        ]
