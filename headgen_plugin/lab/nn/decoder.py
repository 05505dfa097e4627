"""The decoders. Each gives one step's equations, and frame.py does the rest."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.nn.attention import BaseAttention, ConvolvedAttention, SmoothedAttention
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.dropout import Dropout
from headgen_plugin.lab.nn.embedding import Embedding
from headgen_plugin.lab.nn.frame import Attend, Frame, Step, Widths
from headgen_plugin.lab.nn.frame import State as State
from headgen_plugin.lab.nn.repeated import repeated_gru, repeated_linear

CELLS = {"gru": nn.GRUCell, "lstm": nn.LSTMCell, "elman": nn.RNNCell}


class Decoder(Frame):
    """The conditional GRU (sections 2.3.3 and 4.2.5).

    s' = GRU1(E y, s); c = COMBINE(each attention(s', H)); s = GRU2(c, s'); p = softmax(W tanh(W[s; E y; c])).
    """

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        embed, hidden = config.embed_dim, config.hidden_dim
        self.initial = nn.Linear(context_dim, hidden)
        self.first_cell = nn.GRUCell(embed, hidden)
        self.second_cell = nn.GRUCell(context_dim, hidden)
        self.deep_output = nn.Linear(hidden + embed + context_dim, embed)
        return Widths(hidden, hidden + embed + context_dim, embed)

    def begin(self, summary: Tensor) -> Tensor:
        return torch.tanh(self.initial(summary))

    def before_loop(self, inputs: Tensor, tokens: Tensor) -> Tensor:
        return functional.linear(inputs, self.first_cell.weight_ih, self.first_cell.bias_ih)

    def stepper(self, attend: Attend) -> Step:
        first, second = repeated_gru(self.first_cell), repeated_gru(self.second_cell)
        project = repeated_linear(self.second_cell.weight_ih, self.second_cell.bias_ih)

        def step(projected: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
            query = first(projected, hidden)
            hidden = second(project(attend(query)), query)
            return hidden, hidden

        return step

    def features(self, outputs: Tensor, inputs: Tensor, contexts: Tensor) -> Tensor:
        return torch.cat([self.dropout(outputs), inputs, contexts], dim=2)

    def readout(self, features: Tensor) -> Tensor:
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
        for cell, own in zip(self.layers, state.chunk(len(self.layers), 1), strict=True):
            inputs = self.dropout(inputs) if parts else inputs
            new = cell(inputs, own.chunk(2, 1)) if isinstance(cell, nn.LSTMCell) else [cell(inputs, own)]
            parts += new
            inputs = new[0]
        return torch.cat(parts, dim=1), inputs


class StackDecoder(Frame):
    """The report's ARNN: d = stack([E y; the last c]); c = attention(d, H); p = softmax(W [d; c])."""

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
    """RAS (section 3.2): c = attention(the last s); s = cell([E y; c], s); p = softmax(W [s; c])."""

    def attention(self, config: ModelConfig) -> BaseAttention:
        return ConvolvedAttention(config.annotation_dim, config.hidden_dim)

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        self.cells = Cells(config.embed_dim + context_dim, config)
        return Widths(config.hidden_dim, config.hidden_dim + context_dim, config.hidden_dim + context_dim)

    def begin(self, summary: Tensor) -> Tensor:
        return summary.new_zeros(len(summary), self.cells.width)

    def stepper(self, attend: Attend) -> Step:
        size = self.config.hidden_dim
        return lambda embedded, hidden: self.cells(torch.cat([embedded, attend(hidden[:, :size])], dim=1), hidden)


class WindowDecoder(Frame):
    """The report's window model: p = softmax(V tanh(U y + c)), where y is the last few tokens' embeddings."""

    def attention(self, config: ModelConfig) -> BaseAttention:
        return BaseAttention()

    def build(self, config: ModelConfig, sizes: InputSizes, context_dim: int) -> Widths:
        self.window = nn.Linear(config.context_size * config.embed_dim, config.hidden_dim)
        self.tables = 1
        return Widths(self.window.in_features, config.hidden_dim, config.hidden_dim)

    def begin(self, summary: Tensor) -> Tensor:
        """The state is the window, once for each table of embeddings. Before the headline it is zero."""
        return summary.new_zeros(len(summary), self.tables * self.window.in_features)

    def stepper(self, attend: Attend) -> Step:
        def step(embedded: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
            kept = hidden.unflatten(1, (self.tables, -1))[..., self.config.embed_dim :]
            windows = torch.cat([kept, embedded.unflatten(1, (self.tables, -1))], dim=2)
            attend(windows[:, -1])
            return windows.flatten(1), windows[:, 0]

        return step

    def features(self, outputs: Tensor, inputs: Tensor, contexts: Tensor) -> Tensor:
        return torch.tanh(self.window(outputs) + contexts)


class AbsDecoder(WindowDecoder):
    """ABS (section 3.1): p = softmax(V tanh(U y) + W c). The attention sees the window in embeddings G of its own."""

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
