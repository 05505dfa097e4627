"""A look inside a trained system: its attention on chosen articles, and its encoder's states."""

from collections.abc import Sequence
from typing import Any

import torch

from headgen_plugin.desk.bundle import BATCH_SIZE
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.lab.adapter import Request, attend
from headgen_plugin.lab.evaluation.analyses import principal_components
from headgen_plugin.lab.evaluation.workdir import TEST, System
from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.network import Network

BEST = "checkpoints/checkpoint_best.pt"
PCA_ARTICLES = 300


def look_inside(system: System, chosen: Sequence[int]) -> dict[str, Any] | None:
    """The heat maps of the `chosen` articles and a PCA, if the system's folder has its checkpoint."""
    if system.folder is None or not (system.folder / BEST).is_file():
        return None
    network = Checkpoint(system.folder / BEST).network(system.data.pipeline)
    network.prepare_for_search()
    wanted = sorted({*chosen, *range(min(PCA_ARTICLES, len(system.headlines)))})
    articles = [Segmented(*row) for row in system.data.sentences(TEST)]
    inputs = system.data.inputs(TEST, wanted, network.extras)
    requests = {index: Request("", articles[index], encoded) for index, encoded in zip(wanted, inputs, strict=True)}
    maps = (_heat_map(network, system, index, requests[index]) for index in chosen)
    return {"attention": list(filter(None, maps)), "pca": _pca(network, list(requests.values())[:PCA_ARTICLES])}


def _heat_map(network: Network, system: System, index: int, request: Request) -> dict[str, Any] | None:
    text, headline = "\n".join(request.article.sentences), system.headlines[index]
    attention = attend(network, system.data.pipeline, text, request, headline, None)
    if attention.kind == "none":
        return None
    sentences = [text[slice(*span)] for span in attention.sentences]
    if system.data.pipeline.takes_given_vectors and len(request.input.vectors) != len(request.article.sentences):
        sentences = [f"Vector {number + 1}" for number in range(len(attention.headline[0].sentences))]
    return {
        "number": index + 1,
        "kind": attention.kind,
        "headline": [headline[slice(*word.span)] for word in attention.headline],
        "words": [text[slice(*span)] for span in attention.words],
        "sentences": sentences,
        "on_words": [word.words for word in attention.headline],
        "on_sentences": [word.sentences[: len(sentences)] for word in attention.headline],
    }


@torch.inference_mode()
def _pca(network: Network, requests: Sequence[Request]) -> dict[str, Any]:
    """The principal components of each article's mean annotation, in the order of the test set."""
    inputs = [request.input for request in requests]
    batches = (collate(inputs[start : start + BATCH_SIZE]) for start in range(0, len(inputs), BATCH_SIZE))
    states = torch.cat([network.summarise(batch) for batch in batches])
    places, shares = principal_components(states.double().numpy())
    return {"places": places.round(4).tolist(), "variance_shares": shares.round(4).tolist()}
