"""An instruction-tuned T5 as its publisher made it, to be asked questions."""

from collections.abc import Sequence

import numpy as np

from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.engine.t5_cache import T5Source
from headgen_plugin.desk.engine.t5_runner import T5Runner
from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.desk.text.t5_subwords import MODEL_FILE, SHIFT, T5Subwords
from headgen_plugin.errors import UserError

_BATCH = 4
"""The one step reads all of the decoder's weights for a whole batch, which holds every prompt's keys and values."""


class Pretrained:
    """A T5 that answers questions for the `model` checker."""

    def __init__(self, runner: T5Runner) -> None:
        self.runner = runner
        self.subwords = T5Subwords((runner.folder / MODEL_FILE).read_bytes())

    @classmethod
    def load(cls, name: str, runtime: Runtime = Runtime()) -> "Pretrained":
        """`name` is a model on Hugging Face, or its folder. It is downloaded and converted if that hasn't been done."""
        return cls(T5Runner.load(T5Source(name), runtime))

    @staticmethod
    def is_fetched(name: str) -> bool:
        return T5Source(name).is_converted()

    def count_tokens(self, text: str) -> int:
        return len(self.subwords.encode(text))

    def first_word_probabilities(self, prompts: Sequence[str], words: Sequence[str]) -> np.ndarray:
        """[prompts, words]: how likely each answer is to start with each word, given that it starts with one."""
        firsts = [self.subwords.encode(word)[0] for word in words]
        if len(set(firsts)) < len(words):
            raise UserError(f"this model's vocabulary can't tell {' and '.join(words)} apart by their first subword")
        table, log_probs = self.runner.embeddings, [np.zeros((0, len(words)), np.float32)]
        for start in range(0, len(prompts), _BATCH):
            batch = [np.array([*self.subwords.encode(prompt), END]) for prompt in prompts[start : start + _BATCH]]
            state = self.runner.encode((table[tokens - SHIFT] for tokens in batch), list(map(len, batch)))
            log_probs.append(
                self.runner.step(state, table[[PAD - SHIFT] * len(batch)], len(self.subwords))[0][:, firsts]
            )
        found = np.concatenate(log_probs)
        return np.exp(found - np.logaddexp.reduce(found, axis=1, keepdims=True))
