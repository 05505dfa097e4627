"""Where each released module went. Paths are within `headgen_plugin`."""

PACKAGES = {
    **{name: f"desk.{name}" for name in ("bundle", "corpus", "output", "serving", "text", "vectors")},
    **{name: f"lab.{name}" for name in ("evaluation", "nn", "prepare", "report", "survey")},
    "decoding": "desk.stages.generate",
}

MODULES = {
    "bundle.attention": ["desk.bundle.attention", "lab.adapter"],
    "bundle.card": ["lab.export.card"],
    "bundle.checkpoint": ["lab.export.checkpoint"],
    "bundle.cross_attention": ["lab.nn.cross_attention"],
    "bundle.export": ["lab.export.export"],
    "bundle.folder": ["desk.bundle.folder", "lab.prepare.like"],
    "bundle.spans": ["desk.text.spans"],
    "decoding.beam": ["released.decoding", "desk.stages.generate.beam"],
    "decoding.options": ["desk.stages.options"],
    "decoding.results": ["desk.stages.results"],
    "decoding.review": ["released.review", "desk.stages.notices"],
    "decoding.search": ["released.decoding", "desk.stages.generate.search"],
    "decoding.writer": ["released.decoding", "lab.adapter"],
    "nn.attention": ["lab.nn.attention", "released.nn"],
    "nn.bidirectional": ["lab.nn.bidirectional", "lab.nn.packed_gru"],
    "nn.copying": ["lab.nn.copying", "released.nn"],
    **{f"nn.quick{part}": ["released.quick"] for part in ("", ".beams", ".cgru", ".dense", ".t5")},
    "nn.repeated": ["released.nn"],
    "text.hub": ["desk.hub"],
    "vectors.ablation": ["lab.vectors.ablation"],
    "vectors.doc2vec_training": ["lab.vectors.doc2vec_training"],
    "vectors.extras": ["desk.inputs.extras"],
    "vectors.given": ["lab.vectors.given"],
    "vectors.pipeline": ["desk.inputs.pipeline"],
    "vectors.store": ["lab.vectors.store"],
}
"""The modules that didn't simply move with their package. One that was split lists each part."""
