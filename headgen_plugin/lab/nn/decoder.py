"""The decoders. Each gives one step's equations, and frame.py does the rest."""

import torch
from torch import Tensor, nn

from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.nn.attention import BaseAttention, ConvolvedAttention, SmoothedAttention
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.embedding import Embedding
from headgen_plugin.lab.nn.frame import Attend, Frame, Step, Widths
from headgen_plugin.lab.nn.frame import State as State
from headgen_plugin.lab.nn.gru import GRU

CELLS = {"gru": nn.GRUCell, "lstm": nn.LSTMCell, "elman": nn.RNNCell}


class Decoder(Frame):
    """The thesis's decoder: Nematus's conditional GRU (section 2.3.3), with one attention per source (4.2.5)."""

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        embed, hidden = config.embed_dim, config.hidden_dim
        self.initial = nn.Linear(context_dim, hidden)  # W_init
        self.first_cell = GRU(embed, hidden)
        self.second_cell = GRU(context_dim, hidden)
        self.deep_output = nn.Linear(hidden + embed + context_dim, embed)  # W_t1, W_t2 and W_t3
        return Widths(query=hidden, features=hidden + embed + context_dim, readout=embed)

    def begin(self, summary: Tensor) -> Tensor:
        """s_0 = tanh(W_init h_mean) (sections 2.3.3.2 and 4.2.5.1)."""
        return torch.tanh(self.initial(summary))

    def before_loop(self, inputs: Tensor, tokens: Tensor) -> Tensor:
        """W' E y, which is GRU1's projection of each step's previous token."""
        return self.first_cell.project(inputs)

    def stepper(self, attend: Attend) -> Step:
        """s_i = cGRU_att(s_{i-1}, y_{i-1}, H) (sections 2.3.3.3 and 4.2.5.2, which spell out equation 2.8)."""

        def step(previous_token: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
            intermediate = self.first_cell.advance(previous_token, state)  # s'_i = GRU1(y_{i-1}, s_{i-1})
            context = attend(intermediate)  # c_i = COMBINE(c^x_i, c^y_i)
            state = self.second_cell(context, intermediate)  # s_i = GRU2(s'_i, c_i)
            return state, state

        return step

    def features(self, outputs: Tensor, inputs: Tensor, contexts: Tensor) -> Tensor:
        """[s_i; E y_{i-1}; c_i], the arguments of g in equation 2.7."""
        return torch.cat([self.dropout(outputs), inputs, contexts], dim=2)

    def readout(self, features: Tensor) -> Tensor:
        """The deep output, t_i = tanh(s_i W_t1 + E y_{i-1} W_t2 + c_i W_t3) (section 2.3.3.4)."""
        return torch.tanh(self.deep_output(features))


class Cells(nn.Module):
    """A stack of recurrent cells. Its state is each layer's output, and after it an LSTM's memory, side by side."""

    def __init__(self, input_dim: int, config: ModelConfig) -> None:
        super().__init__()
        widths = [input_dim, *[config.hidden_dim] * (config.layers - 1)]
        self.layers = nn.ModuleList(CELLS[config.cell](width, config.hidden_dim) for width in widths)
        self.dropout = Dropout(config.dropout)
        self.width = config.layers * config.hidden_dim * (2 if config.cell == "lstm" else 1)

    def forward(self, inputs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The next state, and the top layer's output."""
        parts: list[Tensor] = []
        for cell, layer_state in zip(self.layers, state.chunk(len(self.layers), 1), strict=True):
            inputs = self.dropout(inputs) if parts else inputs
            has_memory = isinstance(cell, nn.LSTMCell)
            new = cell(inputs, layer_state.chunk(2, 1)) if has_memory else [cell(inputs, layer_state)]
            parts += new
            inputs = new[0]
        return torch.cat(parts, dim=1), inputs


class StackDecoder(Frame):
    """The report's recurrent model, ARNN: d = stack([E y; the last c]); c = attention(d, H); p = softmax(W [d; c])."""

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        self.cells = Cells(config.embed_dim + context_dim, config)
        self.initial = nn.Linear(context_dim, self.cells.width)
        return Widths(config.hidden_dim, config.hidden_dim + context_dim, config.hidden_dim + context_dim)

    def begin(self, summary: Tensor) -> Tensor:
        return torch.cat([torch.tanh(self.initial(summary)), torch.zeros_like(summary)], dim=1)

    def stepper(self, attend: Attend) -> Step:
        def step(embedded: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
            state, context = hidden[:, : self.cells.width], hidden[:, self.cells.width :]
            state, output = self.cells(torch.cat([embedded, context], dim=1), state)
            return torch.cat([state, attend(output)], dim=1), output

        return step


class RasDecoder(Frame):
    """The Recurrent Attentive Summarizer (RAS, section 3.2).

    c = attention(the last s); s = cell([E y; c], s); p = softmax(W [s; c]).
    """

    def attention(self, config: ModelConfig) -> BaseAttention:
        return ConvolvedAttention(config.annotation_dim, config.hidden_dim)

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        self.cells = Cells(config.embed_dim + context_dim, config)
        return Widths(config.hidden_dim, config.hidden_dim + context_dim, config.hidden_dim + context_dim)

    def begin(self, summary: Tensor) -> Tensor:
        return summary.new_zeros(len(summary), self.cells.width)

    def stepper(self, attend: Attend) -> Step:
        def step(embedded: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
            context = attend(hidden[:, : self.config.hidden_dim])  # An LSTM's memory is no part of the query.
            return self.cells(torch.cat([embedded, context], dim=1), hidden)

        return step


class WindowDecoder(Frame):
    """The report's window model: p = softmax(V tanh(U y + c)), where y is the last few tokens' embeddings."""

    def attention(self, config: ModelConfig) -> BaseAttention:
        return BaseAttention()

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        self.window = nn.Linear(config.context_size * config.embed_dim, config.hidden_dim)
        self.tables = 1  # How many tables of embeddings the window is looked up in. ABS adds a second.
        return Widths(self.window.in_features, config.hidden_dim, config.hidden_dim)

    def begin(self, summary: Tensor) -> Tensor:
        """The state is the window, once for each table of embeddings. Before the headline it is zero."""
        return summary.new_zeros(len(summary), self.tables * self.window.in_features)

    def stepper(self, attend: Attend) -> Step:
        def step(embedded: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
            kept = hidden.unflatten(1, (self.tables, -1))[..., self.config.embed_dim :]
            windows = torch.cat([kept, embedded.unflatten(1, (self.tables, -1))], dim=2)
            attend(windows[:, -1])  # The frame keeps the context for `features`. The next state has no use for it.
            return windows.flatten(1), windows[:, 0]

        return step

    def features(self, outputs: Tensor, inputs: Tensor, contexts: Tensor) -> Tensor:
        return torch.tanh(self.window(outputs) + contexts)


class AbsDecoder(WindowDecoder):
    """ABS, the feed-forward decoder of section 3.1: p = softmax(V tanh(U y) + W c).

    Its attention sees the window through a second table of embeddings, G.
    """

    def attention(self, config: ModelConfig) -> BaseAttention:
        if not config.attends:
            return BaseAttention()
        return SmoothedAttention(config.annotation_dim, config.context_size * config.embed_dim, config.smoothing)

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        query = super().build(config, sizes, context_dim).query
        self.query_embedding = Embedding(len(sizes.widths), config) if config.attends else None
        self.tables += config.attends
        return Widths(query, config.hidden_dim + context_dim, config.hidden_dim + context_dim)

    def before_loop(self, inputs: Tensor, tokens: Tensor) -> Tensor:
        if self.query_embedding is None:
            return inputs
        return torch.cat([inputs, self.query_embedding(tokens) * (tokens != END)[..., None]], dim=2)

    def features(self, outputs: Tensor, inputs: Tensor, contexts: Tensor) -> Tensor:
        return torch.cat([torch.tanh(self.window(outputs)), contexts], dim=2)


DECODERS: dict[str, type[Frame]] = {
    "cgru": Decoder,
    "stack": StackDecoder,
    "ras": RasDecoder,
    "window": WindowDecoder,
    "abs": AbsDecoder,
}
