"""Marian's Nematus model, and the same weights as `headgen_baseline`."""

import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from timing import cpu_seconds

from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.lab.nn.config import InputSizes, ModelConfig
from headgen_plugin.lab.nn.model import HeadlineModel

Rows = Sequence[Sequence[int]]
"""Sentences in headgen's ids, without </s>."""


class Marian:
    """A model with random weights, large enough that every gate and attention matters to the output."""

    def __init__(self, program: str, folder: Path, embed: int, hidden: int, size: int) -> None:
        self.program, self.folder, self.config = program, folder, ModelConfig(embed_dim=embed, hidden_dim=hidden)
        self.ids = [END, 3, 0, PAD, *range(4, size)]  # Marian wants </s> and <unk> first.
        words = ["</s>", "<unk>", *(f"w{token}" for token in self.ids[2:])]
        (folder / "vocab.yml").write_text("".join(f'"{word}": {place}\n' for place, word in enumerate(words)))
        text = self._file("train", [[4, 5, 6]] * 8)
        kind = f"--type nematus --enc-cell gru-nematus --dec-cell gru-nematus --dim-emb {embed} --dim-rnn {hidden}"
        self._run(f"train {kind} --train-sets {text} {text} --after 1u")
        draw, self.arrays = np.random.default_rng(1), dict(np.load(folder / "m.npz"))
        for name, array in self.arrays.items():
            if array.dtype == np.float32:
                scale = 0.5 if "emb" in name or len(array) == 1 else 1.5 / array.shape[name.endswith("Wt")] ** 0.5
                self.arrays[name] = draw.normal(0, scale, array.shape).astype(np.float32)
        self.arrays["ff_logit_b"][0, :4] = -30  # So that every search runs to the same length.
        np.savez(folder / "m.npz", **self.arrays)

    def score(self, sources: Rows, targets: Rows) -> list[list[float]]:
        """The log-probability of each target's tokens and its </s>."""
        output, _ = self._run(f"score --word-scores -t {self._file('source', sources)} {self._file('target', targets)}")
        return [list(map(float, line.partition("WordScores=")[2].split())) for line in output.splitlines()]

    def decode(self, sources: Rows, steps: int, beam: int, batch: int) -> tuple[list[list[int]], float]:
        """The output for sources of one length, and its CPU seconds, less those of a run with next to no input."""
        factor = (steps - 0.5) / (len(sources[0]) + 1)
        batches = f"--mini-batch {batch} --maxi-batch 10 --maxi-batch-sort src --max-length-factor {factor}"
        times = [cpu_seconds()]
        for given in [[4] * 4], sources:
            output, _ = self._run(f"decode -i {self._file('source', given)} --beam-size {beam} {batches}")
            times.append(cpu_seconds())
        rows = [[int(word[1:]) for word in line.split()] for line in output.splitlines()]
        return rows, (times[2] - times[1]) - (times[1] - times[0])

    def as_headgen(self) -> HeadlineModel:
        network = HeadlineModel(self.config, InputSizes([1] * len(self.ids), 1, 0, lambda tokens, per_subword: []))
        weights = _renamed(self.arrays, np.argsort(self.ids))
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
        return network.eval()

    def _file(self, name: str, rows: Rows) -> str:
        (self.folder / name).write_text("".join(" ".join(f"w{token}" for token in row) + "\n" for row in rows))
        return name

    def _run(self, arguments: str) -> tuple[str, str]:
        command = [self.program, *f"{arguments} -m m.npz -v vocab.yml vocab.yml --cpu-threads 1".split()]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout, done.stderr


def _renamed(arrays: Mapping[str, np.ndarray], order: np.ndarray) -> dict[str, np.ndarray]:
    """Nematus keeps a GRU's gates and its proposal apart, and multiplies from the other side."""

    def matrix(prefix: str, *names: str) -> np.ndarray:
        return np.concatenate([arrays[prefix + name] for name in names], axis=1).T

    def gru(layer: str, prefix: str, names: str, suffix: str = "") -> dict[str, np.ndarray]:
        inputs, state, bias = (matrix(prefix, *pair.split("+")) for pair in names.split())
        # The second cell's bias is added to the state's product, and so passes through the reset gate.
        biases = [np.zeros_like(bias), bias] if "_nl" in names else [bias, np.zeros_like(bias)]
        parts = {"weight_ih": inputs, "weight_hh": state, "bias_ih": biases[0][:, 0], "bias_hh": biases[1][:, 0]}
        return {f"{layer}.{name}{suffix}": array for name, array in parts.items()}

    deep = [f"ff_logit_{part}" for part in ("lstm", "prev", "ctx")]
    return {
        "encoder.embedding.weight": arrays["Wemb"][order],
        **gru("encoder.words.forwards", "encoder_", "W+Wx U+Ux b+bx", "_l0"),
        **gru("encoder.words.backwards", "encoder_r_", "W+Wx U+Ux b+bx", "_l0"),
        "decoder.embedding.weight": arrays["Wemb_dec"][order],
        "decoder.initial.weight": arrays["ff_state_W"].T,
        "decoder.initial.bias": arrays["ff_state_b"][0],
        **gru("decoder.first_cell", "decoder_", "W+Wx U+Ux b+bx"),
        **gru("decoder.second_cell", "decoder_", "Wc+Wcx U_nl+Ux_nl b_nl+bx_nl"),
        "decoder.attentions.0.query.weight": arrays["decoder_W_comb_att"].T,
        "decoder.attentions.0.key.weight": arrays["decoder_Wc_att"].T,
        "decoder.attentions.0.key.bias": arrays["decoder_b_att"][0],
        "decoder.attentions.0.energy.weight": arrays["decoder_U_att"].reshape(1, -1),
        "decoder.deep_output.weight": np.concatenate([arrays[f"{name}_W"] for name in deep]).T,
        "decoder.deep_output.bias": sum(arrays[f"{name}_b"][0] for name in deep),
        "decoder.output.weight": arrays["decoder_ff_logit_l2_Wt"][order],
        "decoder.output.bias": arrays["ff_logit_b"][0][order],
    }
