"""Beam search of `headgen_baseline` beside Marian and fairseq's generator: decoding.py PYMARIAN CHECKOUT.

PYMARIAN is that command, in an environment of its own, and CHECKOUT is release 66bd2c3. All search with the same
weights, on one thread, and are timed by their use of the CPU.
"""

import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import torch
from fairseq.data import Dictionary
from fairseq.sequence_generator import SequenceGenerator
from marian import Marian
from timing import Run, cpu_seconds, in_checkout, race, timed

from headgen_plugin.desk.inputs.pipeline import ModelInput
from headgen_plugin.desk.stages.generate.beam import BeamSettings, beam_search
from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.lab.export.graphs import cgru_in_memory
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.model import HeadlineModel
from headgen_plugin.models.wrapper import FairseqCGRU

SIZES = {"Small": (192, 192, 8000, 128), "The thesis's size": (500, 1000, 10_000, 32)}
"""Embeddings, hidden layer, vocabulary, and sentences a round."""
SOURCE, STEPS, BEAM, BATCH, ROUNDS = 36, 12, 5, 32, 3
Search = Callable[[list[ModelInput]], list[list[int]]]
RELEASE = """
import numpy as np, torch
from decoding import BATCH, END, HeadlineModel, ModelInput, our_search
from headgen_plugin.nn.config import InputSizes, ModelConfig
torch.set_num_threads(1)
saved = torch.load({file!r})
network = HeadlineModel(ModelConfig(**saved["config"]), InputSizes([1] * {size}, 1, 0, None))
network.load_state_dict(saved["weights"])
inputs = [ModelInput([*row, END], np.zeros((0, 1))) for row in saved["sources"]]
torch.set_grad_enabled(False)
search = our_search(network.eval(), {size}, {form!r})
def work():
    for start in range(0, len(inputs), BATCH):
        search(inputs[start : start + BATCH])
"""


def released_search(checkout: Path, network: HeadlineModel, sources: list[list[int]], file: Path, form: str) -> Run:
    torch.save({"config": asdict(network.config), "weights": network.state_dict(), "sources": sources}, file)
    return in_checkout(checkout, RELEASE.format(size=network.decoder.output.out_features, file=str(file), form=form))


def our_search(network: HeadlineModel, size: int, int8: bool) -> Search:
    pipeline = SimpleNamespace(subwords=SimpleNamespace(widths=[1] * size))
    # The last step can only end a hypothesis, as in fairseq's generator.
    model, settings = (
        cgru_in_memory(network, pipeline, int8, threads=1),
        BeamSettings(END, PAD, size, BEAM, 0.0, STEPS - 1),
    )
    return lambda batch: [list(outcome.finished[0].tokens) for outcome in beam_search(model, batch, settings)]


def fairseq_search(network: HeadlineModel, size: int) -> Search:
    dictionary = Dictionary()
    for token in range(len(dictionary), size):
        dictionary.add_symbol(f"w{token}")
    model = FairseqCGRU(network, dictionary)
    generator = SequenceGenerator([model], dictionary, BEAM, max_len_b=STEPS - 1, normalize_scores=False)

    def search(batch: list[ModelInput]) -> list[list[int]]:
        tokens, vectors, mask, _ = collate(batch)
        found = generator.generate([], {"net_input": {"src_tokens": tokens, "vectors": vectors, "sentence_mask": mask}})
        return [hypotheses[0]["tokens"][:-1].tolist() for hypotheses in found]

    return search


def check(marian: Marian, network: HeadlineModel, inputs: list[ModelInput], targets: np.ndarray) -> None:
    """Marian's scorer is an outside check of the cGRU's equations."""
    theirs = torch.tensor(marian.score([item.tokens[:-1] for item in inputs], targets.tolist()))
    ends = torch.full((len(targets), 1), END)
    log_probs = network(collate(inputs), torch.cat([ends, torch.tensor(targets)], 1)).log_probs
    ours = log_probs.gather(2, torch.cat([torch.tensor(targets), ends], 1)[..., None])[..., 0]
    spread, worst = theirs[:, :-1].std(), (ours - theirs).abs().max()
    print(f"Log-probabilities of {ours.numel()} tokens, spread {spread:.2f}: they differ from Marian's by {worst:.1e}")


@torch.inference_mode()
def compare(title: str, marian: Marian, size: int, count: int, checkout: Path) -> None:
    draw, network = np.random.default_rng(1), marian.as_headgen()
    sources = draw.integers(4, size, (count, SOURCE)).tolist()
    inputs = [ModelInput([*row, END], np.zeros((0, 1))) for row in sources]
    searches = {
        "fairseq's generator": fairseq_search(network, size),
        "headgen": our_search(network, size, False),
        "headgen, int8": our_search(network, size, True),
    }
    found: dict[str, list[list[int]]] = {}

    def theirs() -> float:
        found["Marian"], seconds = marian.decode(sources, STEPS, BEAM, BATCH)
        return seconds

    def run(name: str) -> None:
        found[name] = [row for start in range(0, count, BATCH) for row in searches[name](inputs[start : start + BATCH])]

    runs = {"Marian": theirs} | {name: timed(lambda name=name: run(name), cpu_seconds) for name in searches}
    for form in "quick", "int8":
        runs[f"66bd2c3, {form}"] = released_search(checkout, network, sources, marian.folder / f"{form}.pt", form)
    race(title, runs, count, "Sentences", ROUNDS, rivals=2)
    # Marian's last step writes one more word where the others write </s>.
    steps = {name: {len(row) + (name != "Marian") for row in rows} for name, rows in found.items()}
    same = sum(ours == other for ours, other in zip(found["headgen"], found["fairseq's generator"], strict=True))
    print(f"\nSteps: {steps}\nheadgen and fairseq's generator agree on {same} of {count} sentences")
    ragged = [ModelInput(item.tokens[number:], item.vectors) for number, item in enumerate(inputs[:32])]
    check(marian, network, ragged, draw.integers(4, size, (len(ragged), STEPS)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    torch.set_num_threads(1)
    for title, (embed, hidden, size, count) in SIZES.items():
        with TemporaryDirectory() as folder:
            compare(title, Marian(sys.argv[1], Path(folder), embed, hidden, size), size, count, Path(sys.argv[2]))
