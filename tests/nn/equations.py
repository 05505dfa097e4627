"""The thesis's equations in NumPy, for one article at a time, so with no masks. It shares no code with the package."""

from types import SimpleNamespace

import numpy as np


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

    def annotate(self, name, inputs):
        """Section 2.3.2.1."""

        def read(direction, sequence):
            states = [np.zeros(self.config.hidden_dim)]
            for x in sequence:
                states.append(self.gru(f"encoder.{name}.{direction}", x, states[-1], "_l0"))
            return states[1:]

        return np.hstack([read("forwards", inputs), read("backwards", inputs[::-1])[::-1]])

    def encode(self, tokens, vectors):
        """Sections 4.1 and 4.2.4: each source's H."""
        config = self.config
        if config.encoder == "sequence":
            rows = tokens
            if config.word_vectors == "doc2vec":
                rows = self.pipeline.word_rows(tokens, config.copy or config.copy_hints)
            sequence = [*self.w["encoder.word_vectors"][rows], *vectors]
            width = max(map(len, sequence))
            return [self.annotate("sequence", [np.pad(x, (0, width - len(x))) for x in sequence])]
        words = self.annotate("words", self.w["encoder.embedding.weight"][tokens] * self.scale)
        return [words, self.annotate("sentences", vectors)] if config.encoder == "dual" else [words]

    def combine(self, x, y=None):
        """Equation 4.1."""
        if y is None:
            return x
        if self.config.combine == "mean":
            return (x + y) / 2
        if self.config.combine == "concat":
            return np.concatenate([x, y])
        p = self.gate(x, y)
        return p * x + (1 - p) * y

    def gate(self, x, y):
        squash = {"tanh": np.tanh, "sigmoid": sigmoid}[self.config.combine_gate]
        return squash(self.affine("decoder.combine.linear", np.concatenate([x, y])))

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

    def steps(self, tokens, vectors, headline, limit=None):
        """Sections 2.3.3.3, 2.3.3.4, 3.3.2 and 4.2.5.2: all that is computed before each token and before the end."""
        sources = self.encode(tokens, vectors)
        s = self.start(sources)
        for written in (headline[:length] for length in range(len(headline) + 1)):
            e = self.decoder_input(written, tokens, sources[0], limit)
            intermediate = self.gru("decoder.first_cell", e, s)
            energies = [self.energies(index, intermediate, h) for index, h in enumerate(sources)]
            if self.config.copy_hints:
                marks = self.marks(written, tokens, len(sources[0]))
                energies[0] += marks @ self.affine("decoder.hints.weigh", intermediate)
            alphas = [softmax(energy) for energy in energies]
            contexts = [alpha @ h for alpha, h in zip(alphas, sources, strict=True)]
            c = self.combine(*contexts)
            s = self.gru("decoder.second_cell", c, intermediate)
            features = np.concatenate([s, e, c])
            p = softmax(self.affine("decoder.output", np.tanh(self.affine("decoder.deep_output", features))))
            copied = np.zeros_like(p)
            if self.config.copy:
                g = sigmoid(self.affine("decoder.copy_gate.switch", features)[0])
                np.add.at(copied, tokens, (1 - g) * alphas[0][: len(tokens)])
                p = (g + (1 - g) * alphas[0][len(tokens) :].sum()) * p + copied
            yield SimpleNamespace(s=s, alphas=alphas, contexts=contexts, p=p, copied=copied.sum())
