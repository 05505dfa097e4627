"""Makes the built-in context encoder of flan-t5-small's: `python -m headgen_plugin.lab.context OUT ARTICLES`

Its matrices are rounded to 8 bits and its embeddings to 4, so that it fits in the package. The articles only give each
value of its output a mean of 0 and a spread of 1: a few of T5's are hundreds of times as large as the rest.
"""

import argparse
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import numpy as np

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.engine.context import FORMAT_VERSION, GRAPH, INDEX, ContextEncoder
from headgen_plugin.desk.engine.graph import quantize_matrix
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.engine.t5_convert import T5Weights
from headgen_plugin.desk.engine.t5_graphs import SCALES, T5Graph
from headgen_plugin.desk.engine.t5_layout import EMBEDDINGS, T5Layout
from headgen_plugin.desk.hub import weights_folder
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.text.t5_subwords import MODEL_FILE
from headgen_plugin.errors import UserError
from headgen_plugin.files import StagedFolder, checksum, read_json, write_json

PRETRAINED = "google/flan-t5-small"
SAMPLE_ARTICLES = 300
NORMAL_LEVELS = np.array([0.128, 0.388, 0.657, 0.942, 1.256, 1.618, 2.069, 2.733], dtype=np.float32)
"""With their negatives, the 16 values that round a standard normal variable best (Max, 1960)."""
_LEVELS = np.concatenate([-NORMAL_LEVELS[::-1], NORMAL_LEVELS])


def four_bit_table(table: np.ndarray) -> dict[str, np.ndarray]:
    """An embedding table as two levels to a byte, with what turns them back: (level * row + mean) * column."""
    columns = table.std(0)
    mean = table.mean(0) / columns
    centred = table / columns - mean
    rows = centred.std(1, keepdims=True) + 1e-12
    levels = np.searchsorted((_LEVELS[1:] + _LEVELS[:-1]) / 2, centred / rows).astype(np.uint8)
    return {"bytes": 16 * levels[:, ::2] + levels[:, 1::2], "rows": rows, "mean": mean, "columns": columns}


def context_graph(layout: T5Layout, weights: dict[str, np.ndarray], mean: np.ndarray, spread: np.ndarray) -> bytes:
    """From T5's ids [S] to its states [S, width], each of unit size, and then less `mean` and over `spread`."""
    graph = T5Graph(layout, weights, int8=True)
    op, weight, tokens = graph.op, graph.weight, graph.input("tokens", "S", dtype=np.int64)
    pairs = np.stack(np.meshgrid(_LEVELS, _LEVELS, indexing="ij"), axis=2).reshape(-1, 2)
    stored = op("CastLike", op("Gather", weight("bytes"), tokens), 0)
    levels = op("Flatten", op("Gather", pairs, stored), axis=1)
    embedded = op("Add", op("Mul", levels, op("Gather", weight("rows"), tokens)), weight("mean"))
    states = graph.encoder_layers(op("Mul", embedded, weight("columns")))
    normed = op("SimplifiedLayerNormalization", states, np.ones(layout.width), epsilon=layout.epsilon)
    graph.output("states", op("Div", op("Sub", normed, mean), spread))
    return graph.serialize("context")


def encoder_weights(source: T5Weights, layout: T5Layout) -> dict[str, np.ndarray]:
    weights = four_bit_table(source.read(EMBEDDINGS, (layout.vocabulary, layout.width)))
    weights |= {name: source.read(name, shape) for name, shape in layout.tables().items() if name.startswith("encoder")}
    for name, shape in layout.matrices().items():
        if name.startswith("encoder"):
            weights[name], weights[name + SCALES] = quantize_matrix(source.read(name, shape))
    return weights


def make_encoder(out: Path, texts: Sequence[str], pretrained: str = PRETRAINED) -> None:
    base = weights_folder(pretrained)
    layout = replace(T5Layout.of(read_json(base / "config.json")), decoder_layers=0)
    weights, staged = encoder_weights(T5Weights(base), layout), StagedFolder(out, INDEX)
    shutil.copyfile(base / MODEL_FILE, staged.path / MODEL_FILE)

    def save(mean: np.ndarray, spread: np.ndarray) -> None:
        (staged.path / GRAPH).write_bytes(context_graph(layout, weights, mean, spread))
        checksums = {name: checksum(staged.path / name) for name in (GRAPH, MODEL_FILE)}
        index = {"format_version": FORMAT_VERSION, "layout": asdict(layout), "checksums": checksums}
        write_json(staged.path / INDEX, index)

    save(np.zeros(layout.width), np.ones(layout.width))
    encoder = ContextEncoder(staged.path, Runtime())
    states = np.concatenate([encoder.states(text) for text in texts])
    save(states.mean(0), states.std(0))
    staged.publish()


def main() -> None:
    parser = argparse.ArgumentParser(description="Make the context encoder.")
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("articles", type=Path, help="English news articles")
    args = parser.parse_args()
    try:
        articles = islice(read_articles([args.articles]), SAMPLE_ARTICLES)
        make_encoder(args.out, [" ".join(read(article).sentences[:1]) for article in articles])
    except UserError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
