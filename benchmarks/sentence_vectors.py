"""Do sentence vectors help when the news isn't first? python benchmarks/sentence_vectors.py WORK_DIR

WORK_DIR is from `headgen compare --seeds N`, with the baseline and STUDIED among its systems. Each run of STUDIED is
decoded again: with its vectors ablated, and with another sentence for the word encoder. It prints ROUGE-1 F1 by the
place of the key sentence, which shares most content words with the editor's headline.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

import numpy as np

from headgen_plugin.desk.inputs.pipeline import ModelInput
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.select.features import sentence_of
from headgen_plugin.desk.stages.select.passage import key_sentence
from headgen_plugin.desk.stages.select.selector import Selector
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.desk.text.subwords import END
from headgen_plugin.lab.adapter import Request, Writer
from headgen_plugin.lab.evaluation.comparison import Scores, p_text, rouge_array
from headgen_plugin.lab.evaluation.rouge import Rouge
from headgen_plugin.lab.evaluation.workdir import TEST, Results, seed_folders
from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.vectors.ablation import Ablated, Ablation
from headgen_plugin.lab.workflows.training import BEST

BASELINE, STUDIED = "headgen_baseline_small", "dual_att_concat_small"
BATCH_SIZE = 32
Runs = Sequence[Sequence[str]]
"""Each seed's headlines."""


def key_place(headline: str, sentences: Sequence[str]) -> int:
    topics = sentence_of(headline, {}).topics
    return int(np.argmax([len(topics & sentence_of(each, {}).topics) for each in sentences] or [0]))


def changed_requests(results: Results, keys: Sequence[int]) -> Iterator[tuple[str, list[Request]]]:
    """Each experiment, with the articles for which it changes what the model reads."""
    vectors, pipeline, selector = results.data.vectors(TEST), results.data.pipeline, Selector.load()

    def request(number: int, rows: np.ndarray, first: int = 0) -> Request:
        sentences = results.sentences[number]
        moved = [*sentences[first:], *sentences[:first]]
        item = ModelInput([*pipeline.opening(moved), END], np.roll(rows, -first, axis=0))
        return Request(str(number), Segmented(moved, False), item)

    selected = [key_sentence(selector.scores(each)) if each else 0 for each in results.sentences]
    for name, firsts in ("selected", selected), ("oracle", keys):
        yield name, [request(number, vectors[number], first) for number, first in enumerate(firsts) if first]
    for name in get_args(Ablation):
        ablated = Ablated(vectors, name, 1)
        yield f"ablate-{name}", [request(number, ablated[number]) for number in range(len(keys))]


def decoded(writer: Writer, headlines: Sequence[str], requests: list[Request]) -> list[str]:
    """One run's `headlines`, with those of the `requests` written again."""
    lines = list(headlines)
    for start in range(0, len(requests), BATCH_SIZE):
        for result in writer.write(requests[start : start + BATCH_SIZE], Options()):
            lines[int(result.id)] = result.headline
    return lines


def print_table(results: Results, systems: Mapping[str, Runs], baseline: str, keys: np.ndarray) -> None:
    """A cell is the mean of the seeds, or its difference from the baseline's, with that 95% interval and p."""
    rouge, references = Rouge(), [article.headlines for article in results.articles]
    arrays = {
        name: rouge_array([rouge.corpus(run, references) for run in runs], [("rouge1", "f1")])
        for name, runs in systems.items()
    }
    groups = {"All": keys >= 0, "First": keys == 0, "Second": keys == 1, "Later": keys > 1}
    columns = [
        Scores({name: scores[:, group] for name, scores in arrays.items()}).against(baseline)
        for group in groups.values()
    ]
    print("\n| System |", *(f"{name} ({group.sum()}) |" for name, group in groups.items()), "Each seed |")
    print("|---|" + "--:|" * (len(groups) + 1))
    for name, scores in arrays.items():
        cells = [
            f"{cell.mean:.1f}"
            if cell.p is None
            else f"{cell.difference:+.1f} ({cell.difference_low:+.1f} to {cell.difference_high:+.1f}; {p_text(cell.p)})"
            for cell in (column[name][0] for column in columns)
        ]
        print(f"| {name} |", *(f"{cell} |" for cell in cells), *(f"{mean:.1f}" for mean in scores.mean((1, 2))), "|")


def main(work: Path) -> None:
    results = Results([work])
    results.check_names([BASELINE, STUDIED])
    keys = [
        key_place(each.headlines[0], sentences)
        for each, sentences in zip(results.articles, results.sentences, strict=True)
    ]
    systems = {name: system.runs for name, system in results.systems.items()}
    print_table(results, systems, BASELINE, np.array(keys))

    folders, pipeline = [work / STUDIED, *seed_folders(work / STUDIED).values()], results.data.pipeline
    networks = [Checkpoint(folder / "checkpoints" / BEST).network(pipeline) for folder in folders]
    writers = [Writer([network], pipeline, form="quick") for network in networks]
    experiments = {
        name: [decoded(writer, run, requests) for writer, run in zip(writers, systems[STUDIED], strict=True)]
        for name, requests in changed_requests(results, keys)
    }
    print_table(results, {STUDIED: systems[STUDIED], **experiments}, STUDIED, np.array(keys))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
