"""The model card that an export starts its owner off with."""

from collections.abc import Mapping, Sequence

from torch import Tensor

from headgen_plugin.lab.export.checkpoint import Checkpoint
from headgen_plugin.lab.prepare.directory import DataDirectory

TEMPLATE = """\
# A headgen model

Write headlines with it: `headgen write ARTICLE.txt --model THIS_FOLDER`.

| | |
|---|---|
| Architecture | `{arch}` |
| Stored weights | {weights:,} |
| Training | {updates:,} updates{articles}{averaged} |
| Subwords | {subwords:,} |
| Sentence vectors | {vectors} |

## Data, licence and scores

Add the training data's source and licence, and the model's scores, before you share it. A later export into this
folder keeps an edited card. The folder holds word lists from the training text.

## Limits

Names and numbers are checked against the article, but true words can still be joined into a false claim. Have an
editor read each headline.
"""


def model_card(checkpoints: Sequence[Checkpoint], data: DataDirectory, weights: Mapping[str, Tensor]) -> str:
    has_training_set = "train" in data.manifest["counts"]
    other, dim = data.pipeline.other_encoder, data.pipeline.vector_dim
    return TEMPLATE.format(
        arch=checkpoints[0].args["arch"],
        weights=sum(tensor.numel() for tensor in weights.values()),
        updates=max(checkpoint.updates for checkpoint in checkpoints),
        articles=f" on {data.size('train'):,} articles" if has_training_set else "",
        averaged=f"; the mean of {len(checkpoints)} checkpoints" if len(checkpoints) > 1 else "",
        subwords=len(data.pipeline.subwords),
        vectors=f"{other.name if other else 'Doc2Vec'}, {dim} dimensions" if dim else "None",
    )
