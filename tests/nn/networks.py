"""Every architecture at a tiny size, and inputs for it."""

from dataclasses import replace

import torch

from headgen_plugin.desk.inputs.pipeline import extended
from headgen_plugin.desk.text.subwords import END, PAD
from headgen_plugin.lab.nn.architectures import ARCHITECTURES
from headgen_plugin.lab.nn.batch import pad
from headgen_plugin.lab.nn.build import build_network
from headgen_plugin.lab.nn.config import ModelConfig
from tests.parsing import toy_parser

EVERY_PART = {"copy": True, "copy_hints": True, "length_input": True, "tie_embeddings": True}
ARNNS = ("arnn_gru_2x256", "arnn_lstm_3x512", "arnn_gru_3x256_small", "arnn_lstm_2x512_small")
"""Each cell at each depth and in each form. The other twelve only mix these, at widths that the tests replace."""
DISTINCT = [name for name in ARCHITECTURES if not name.startswith("arnn_") or name in ARNNS]
_SYSTEMS = [name for name in DISTINCT if not name.endswith("_small")]
ONE_FORM = [
    f"{name}_small" if number % 2 == 0 and f"{name}_small" in ARCHITECTURES else name
    for number, name in enumerate(_SYSTEMS)
]
"""Each system once, in its two forms by turns. The forms differ only in parts that all the systems share."""
CONFIGS = {
    name: replace(ARCHITECTURES[name].config, embed_dim=6, hidden_dim=5)
    for name in DISTINCT + ONE_FORM
    if isinstance(ARCHITECTURES[name].config, ModelConfig)
}
CONFIGS |= {
    "sigmoid gate": replace(CONFIGS["dual_att_mlp"], combine_gate="sigmoid"),
    "narrow attention": replace(CONFIGS["dual_att_mean"], attention_dim=3),
    "copy alone": replace(CONFIGS["headgen_baseline"], copy=True),
    "hints alone": replace(CONFIGS["sent2vec_word2vec"], copy_hints=True),
    "every part": replace(CONFIGS["dual_att_concat"], **EVERY_PART),
    "three gated sentences": replace(CONFIGS["multi_att"], combine="mlp", source_count=3, **EVERY_PART),
    "mean of two sentences": replace(CONFIGS["multi_att"], combine="mean", source_count=2),
    "a short flat window": replace(CONFIGS["window_ff"], source_length=9, context_size=1),
    "wide smoothing": replace(CONFIGS["abs"], smoothing=3, context_size=2),
    "every part, wide words": replace(CONFIGS["sent2vec_wemb"], embed_dim=13, **EVERY_PART),
}
T5S = [
    f"{name} {tying} {rank}"
    for name in DISTINCT
    if name not in CONFIGS
    for tying in ("tied", "untied")
    for rank in (0, 2)
]
PAIRS = [
    (
        ["The council said the council will close the bridge.", "Drivers object.", "It is old."],
        "the council will close",
    ),
    (["Rain fell on Łódź today."], "Łódź gets rain at last"),
    (["Police held a man.", "He ran.", "They ran too.", "He fell.", "It was dark."], "Man held"),
]


def random_network(config, pipeline):
    """Start values would hide faults: biases and adapters start at zero."""
    torch.manual_seed(0)
    network = build_network(config, pipeline).eval()
    for name, tensor in network.weights().items():
        if not name.startswith("t5.") or "lora" in name:
            tensor.normal_(std=0.4 if isinstance(config, ModelConfig) else 0.1)
    return network


def with_extras(pipeline, articles):
    """Inputs that any model can read."""
    with toy_parser():
        kinds = ("text", "tags", "facts") if pipeline.is_annotated else ()
        return list(map(extended, pipeline.inputs(articles), (pipeline.extras(text, kinds) for text in articles)))


def inputs(pipeline, pairs=PAIRS):
    """The articles as a model reads them, with vectors large enough to matter, and the headlines' subwords."""
    generator = torch.Generator().manual_seed(1)
    items = [
        item._replace(vectors=torch.randn(item.vectors.shape, generator=generator).numpy())
        for item in with_extras(pipeline, [sentences for sentences, _ in pairs])
    ]
    return items, [pipeline.subwords.encode(headline) for _, headline in pairs]


def previous(headlines):
    return pad([[END, *headline] for headline in headlines], PAD)
