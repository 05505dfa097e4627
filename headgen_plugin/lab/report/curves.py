"""Learning curves, from fairseq-train's log."""

import io
import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

Curves = dict[str, list[dict[str, float]]]
"""For "train" and "valid", the statistics of each pass."""

PANELS = {
    ("train", "nll_loss"): "Training loss (bits per token)",
    ("valid", "nll_loss"): "Validation loss (bits per token)",
    ("valid", "rouge"): "Validation ROUGE (mean F1)",
    ("valid", "sentence_share"): "Sentence vectors' share of the context",
    ("valid", "fact_share"): "Facts' share of the context",
    ("valid", "gate_mean"): "Mean of COMBINE's gate",
    ("valid", "word_entropy"): "Word attention's entropy (bits)",
    ("valid", "sentence_entropy"): "Sentence attention's entropy (bits)",
    ("valid", "copy_rate"): "Copy rate",
}
_PASS = re.compile(r"\| INFO \| (train|valid) \| (.*)")
_STYLE: Any = {
    "text.parse_math": False,
    "svg.hashsalt": "headgen",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_DASHES = ("-", "--", ":", "-.")


def read_curves(log: Path) -> Curves:
    """The curves in a training log. A run that was resumed or started over replaces the passes that it repeats."""
    curves: Curves = {"train": [], "valid": []}
    with log.open(encoding="utf-8", errors="replace") as lines:
        for found in filter(None, map(_PASS.search, lines)):
            split, point = found[1], _statistics(found[1], found[2])
            if updates := point.get("num_updates"):
                curves[split] = [*(earlier for earlier in curves[split] if earlier["num_updates"] < updates), point]
    return curves


def _statistics(split: str, message: str) -> dict[str, float]:
    """Of a line in fairseq's plain or JSON format. One that a kill cut short gives none."""
    pairs = [part.partition(" ")[::2] for part in message.split(" | ")]
    with suppress(ValueError):
        pairs = list(json.loads(message).items())
    values = {}
    for name, value in pairs:
        with suppress(TypeError, ValueError):
            values[name.removeprefix(f"{split}_")] = float(value)
    return {name: value for name, value in values.items() if math.isfinite(value)}


def plot(curves: Mapping[str, Curves]) -> bytes | None:
    """An SVG with one panel for each statistic that any system logged."""
    panels = {
        (split, key): title
        for (split, key), title in PANELS.items()
        if any(key in point for passes in curves.values() for point in passes[split])
    }
    if not panels:
        return None
    with matplotlib.rc_context(_STYLE):
        rows = math.ceil(len(panels) / 3)
        figure = Figure(figsize=(12, 2.8 * rows + 0.25 * math.ceil(len(curves) / 3)), layout="constrained")
        lines = {}
        for place, ((split, key), title) in enumerate(panels.items(), 1):
            axes = figure.add_subplot(rows, 3, place, xlabel="Updates")
            axes.set_title(title, fontsize=11)
            for index, (name, passes) in enumerate(curves.items()):
                if points := [(point["num_updates"], point[key]) for point in passes[split] if key in point]:
                    style = f"C{index % 10}.{_DASHES[index // 10 % len(_DASHES)]}"
                    [lines[name]] = axes.plot(*zip(*points, strict=True), style)
        figure.legend(lines.values(), lines, loc="outside lower center", ncols=3, frameon=False)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()
