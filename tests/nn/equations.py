"""The papers' equations in NumPy, for one article at a time, so with no masks. It shares no code with the package."""

from types import SimpleNamespace

import numpy as np

END = 2


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x - x.max()) / np.exp(x - x.max()).sum()


class Equations:
    def __init__(self, network, pipeline):
        self.w = {name: tensor.double().numpy() for name, tensor in network.state_dict().items()}
        self.config, self.pipeline = network.config, pipeline
        self.scale = self.config.embed_dim**0.5 if self.config.init == "torch" else 1

    def affine(self, name, x):
        return self.w[f"{name}.weight"] @ x + self.w[f"{name}.bias"]

    def gru(self, name, x, s, layer=""):
        """Section 2.3.3.3, with the biases that it leaves out."""
        (w_r, w_z, w), (u_r, u_z, u), (a_r, a_z, a), (b_r, b_z, b) = (
            np.split(self.w[f"{name}.{part}{layer}"], 3) for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        r = sigmoid(w_r @ x + a_r + u_r @ s + b_r)
        z = sigmoid(w_z @ x + a_z + u_z @ s + b_z)
        return (1 - z) * np.tanh(w @ x + a + r * (u @ s + b)) + z * s

    def cell(self, name, x, state, layer=""):
        """A state is (output, an LSTM's memory)."""
        s, memory = state
        if self.config.cell == "gru":
            return self.gru(name, x, s, layer), None
        w, u, a, b = (self.w[f"{name}.{part}{layer}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh"))
        if self.config.cell == "elman":
            return np.tanh(w @ x + u @ s + a + b), None
        i, f, g, o = np.split(w @ x + u @ s + a + b, 4)
        memory = sigmoid(f) * memory + sigmoid(i) * np.tanh(g)
        return sigmoid(o) * np.tanh(memory), memory

    def annotate(self, name, inputs):
        """Section 2.3.2.1."""

        def read(direction, sequence):
            for layer in range(self.config.layers):
                states = [np.zeros((2, self.config.hidden_dim))]
                for x in sequence:
                    states.append(self.cell(f"encoder.{name}.{direction}", x, states[-1], f"_l{layer}"))
                sequence = [s for s, _ in states[1:]]
            return sequence

        return np.hstack([read("forwards", inputs), read("backwards", inputs[::-1])[::-1]])

    def convolve(self, name, x):
        """Over [positions, width], with zeros beyond both ends."""
        w = self.w[f"{name}.weight"]
        padded = np.pad(x, ((w.shape[2] // 2,) * 2, (0, 0)))
        sums = [sum(w[:, :, h] @ padded[i + h] for h in range(w.shape[2])) for i in range(len(x))]
        return np.array(sums) + self.w.get(f"{name}.bias", 0)

    def pool(self, x):
        """The report's window model, and the two encoders of Rush et al. that have no attention."""
        if self.config.encoder == "bag":
            return x.mean(0)
        if self.config.encoder == "flat":
            side_by_side = np.zeros((self.config.source_length, x.shape[1]))
            side_by_side[: len(x)] = x[: len(side_by_side)]
            return self.w["encoder.linear.weight"] @ side_by_side.ravel()
        for layer in range(self.config.layers):
            x = self.convolve(f"encoder.convolutions.{layer}", x)
            x = np.tanh([x[i : i + 2].max(0) for i in range(0, len(x), 2)])
        return x.max(0)

    def sentences(self, text):
        found = [[]]
        for token in [*text.tolist(), *[END] * self.config.source_count]:
            found[-1].append(token)
            found += [[]] * (token == END)
        return found[: self.config.source_count]

    def encode(self, tokens, vectors, extras=None):
        """Sections 3, 4.1, 4.2.4 and 7: each source's H."""
        config = self.config
        if config.encoder == "sequence":
            rows = tokens
            if config.word_vectors == "doc2vec":
                rows = self.pipeline.word_rows(tokens, config.copy or config.copy_hints)
            sequence = [*self.w["encoder.word_vectors"][rows], *vectors]
            width = max(map(len, sequence))
            return [self.annotate("sequence", [np.pad(x, (0, width - len(x))) for x in sequence])]
        table = self.w["encoder.embedding.weight"] * self.scale
        x = table[tokens]
        if config.encoder in ("embeddings", "bag", "flat", "convolution"):
            return [x if config.encoder == "embeddings" else self.pool(x)[None]]
        if config.encoder == "sentences":
            return [
                self.annotate(f"readers.{n}", table[tokens]) for n, tokens in enumerate(self.sentences(extras["text"]))
            ]
        if config.encoder == "features":
            tag, entity, tf, idf = extras["tags"].T
            tags = self.w["encoder.tags.0.weight"][tag], self.w["encoder.tags.1.weight"][entity]
            x = np.hstack([x, *tags, np.eye(6)[tf], np.eye(11)[idf]])
        words = self.annotate("words", x)
        if config.encoder == "facts":
            return [words, self.annotate("facts", table[extras["facts"]])]
        return [words, self.annotate("sentences", vectors)] if config.encoder == "dual" else [words]

    def combine(self, *vectors):
        """Equation 4.1."""
        if self.config.combine == "mean":
            return sum(vectors) / len(vectors)
        return np.concatenate(vectors) if self.config.combine == "concat" else sum(self.gated(*vectors))

    def gates(self, *vectors):
        squash = {"tanh": np.tanh, "sigmoid": sigmoid}[self.config.combine_gate]
        return squash(self.affine("decoder.combine.linear", np.concatenate(vectors))).reshape(len(vectors) - 1, -1)

    def gated(self, *vectors):
        """The terms of p x + (1 - p) y, and of p x + (1 - p) (q y + (1 - q) z) and so on."""
        p = self.gates(*vectors)
        return [np.prod(1 - p[:n], axis=0) * (p[n] if n < len(p) else 1) * x for n, x in enumerate(vectors)]

    def start(self, sources):
        """Section 4.2.5.1."""
        return np.tanh(self.affine("decoder.initial", self.combine(*(h.mean(0) for h in sources))))

    def energies(self, source, s, annotations):
        """Section 2.3.3.3."""
        name = f"decoder.attentions.{source}"
        v, u = self.w[f"{name}.energy.weight"][0], self.w[f"{name}.query.weight"]
        return np.array([v @ np.tanh(u @ s + self.affine(f"{name}.key", h)) for h in annotations])

    def decoder_input(self, written, tokens, annotations, limit):
        e = self.w["decoder.embedding.weight"][written[-1]] * self.scale if written else np.zeros(self.config.embed_dim)
        places = [j for j, token in enumerate(tokens) if written and token == written[-1]]
        if self.config.copy_hints and places:
            e = e + self.w["decoder.hints.read.weight"] @ annotations[places].mean(0)
        if self.config.length_input and limit:
            spelled = b"".join(self.pipeline.subwords.spellings[token] for token in written)
            left = max(limit - len(spelled.decode(errors="replace").lstrip()), 0)  # A letter counts once it is begun.
            angles = 2 * np.pi * left / 2 ** np.arange(3, 10)
            e = e + self.w["decoder.length.project.weight"] @ np.concatenate([np.sin(angles), np.cos(angles)])
        return e

    def marks(self, written, tokens, size):
        marks = np.zeros((size, 3))
        for j, token in enumerate(tokens):
            follows = [len(written) >= n and j >= n and tokens[j - n : j] == written[-n:] for n in (1, 2)]
            marks[j] = [*follows, token in written]
        return marks

    def cgru(self, sources, attend):
        """Sections 2.3.3.3, 2.3.3.4 and 4.2.5.2. Each decoder is sent an input, and yields features and a readout."""
        s, e = self.start(sources), (yield)
        while True:
            intermediate = self.gru("decoder.first_cell", e, s)
            c = attend(intermediate, [self.energies(index, intermediate, h) for index, h in enumerate(sources)])
            self.s = s = self.gru("decoder.second_cell", c, intermediate)
            features = np.concatenate([s, e, c])
            e = yield features, np.tanh(self.affine("decoder.deep_output", features))

    def stack(self, sources, attend):
        """The report's RNN with attention."""
        layers = np.split(self.start(sources), self.config.layers)
        states = [np.split(state, 2) if self.config.cell == "lstm" else (state, None) for state in layers]
        c, e = np.zeros(sources[0].shape[1]), (yield)
        while True:
            d = np.concatenate([e, c])
            for layer, state in enumerate(states):
                states[layer] = self.cell(f"decoder.cells.layers.{layer}", d, state)
                d = states[layer][0]
            c = attend(d, [self.energies(0, d, sources[0])])
            e = yield (np.concatenate([d, c]),) * 2

    def ras(self, sources, attend):
        """Section 3.2."""
        a = sources[0] + self.w["decoder.attentions.0.positions"][: len(sources[0])]
        z = self.convolve("decoder.attentions.0.convolution", a)
        state, e = np.zeros((2, self.config.hidden_dim)), (yield)
        while True:
            c = attend(state[0], [z @ state[0] / np.sqrt(z.shape[1])])
            state = self.cell("decoder.cells.layers.0", np.concatenate([e, c]), state)
            e = yield (np.concatenate([state[0], c]),) * 2

    def last(self, inputs):
        size = self.config.context_size
        return np.concatenate([*np.zeros((size, self.config.embed_dim)), *inputs][-size:])

    def window(self, sources, attend):
        """The report's window model."""
        inputs = [(yield)]
        while True:
            h = np.tanh(self.affine("decoder.window", self.last(inputs)) + attend(None, [np.zeros(1)]))
            inputs.append((yield h, h))

    def abs(self, sources, attend):
        """Section 3.1."""
        [x], inputs = sources, [(yield)]
        while True:
            y, energies = None, np.zeros(1)
            if self.config.encoder == "embeddings":
                y = self.last(self.w["decoder.query_embedding.weight"][self.written] * self.scale)
                energies = x @ self.w["decoder.attentions.0.query.weight"] @ y / np.sqrt(x.shape[1])
            features = np.concatenate(
                [np.tanh(self.affine("decoder.window", self.last(inputs))), attend(y, [energies])]
            )
            inputs.append((yield features, features))

    def steps(self, item, headline, limit=None):
        """All that is computed before each token and before the end, with the copying of section 3.3.2."""
        config, tokens, found = self.config, item.tokens, SimpleNamespace()
        values = sources = self.encode(*item)
        if config.encoder == "sentences":
            tokens = self.sentences(item.extras["text"])[0]
        if config.decoder == "abs" and config.encoder == "embeddings":
            [x], q = sources, config.smoothing
            values = [np.array([x[max(i - q, 0) : i + q + 1].sum(0) / q for i in range(len(x))])]

        def attend(query, energies):
            if config.copy_hints:
                marks = self.marks(self.written, tokens, len(sources[0]))
                energies[0] += marks @ self.affine("decoder.hints.weigh", query)
            found.alphas = [softmax(energy) for energy in energies]
            found.contexts = [alpha @ h for alpha, h in zip(found.alphas, values, strict=True)]
            return self.combine(*found.contexts)

        next(decoder := getattr(self, config.decoder)(sources, attend))
        for length in range(len(headline) + 1):
            self.written, self.s = headline[:length], None
            features, readout = decoder.send(self.decoder_input(self.written, tokens, values[0], limit))
            if "decoder.narrow.weight" in self.w:
                readout = self.w["decoder.narrow.weight"] @ readout
            p = softmax(self.affine("decoder.output", readout))
            copied, alphas = np.zeros_like(p), found.alphas
            if config.copy:
                g = sigmoid(self.affine("decoder.copy_gate.switch", features)[0])
                np.add.at(copied, tokens, (1 - g) * alphas[0][: len(tokens)])
                p = (g + (1 - g) * alphas[0][len(tokens) :].sum()) * p + copied
            alphas = [] if config.encoder in ("bag", "flat", "convolution") else alphas
            yield SimpleNamespace(s=self.s, alphas=alphas, contexts=found.contexts, p=p, copied=copied.sum())
