"""The report as one HTML file, which fetches nothing."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.report.curves import plot

TEMPLATES = Path(__file__).parent / "templates"
_LABELS = 10
_LABEL_ROOM = np.array([0.42, 0.06])
"""The width and height of a label, as shares of the plot."""


def render(figures: dict[str, Any], tables: Sequence[Table]) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script, svg = (TEMPLATES / "sort.js").read_text(encoding="utf-8"), plot(figures["curves"])
    return environment.get_template("report.html").render(
        figures,
        tables=tables,
        by_number={row["number"]: row for row in figures["articles"]},
        plot=b64encode(svg).decode() if svg else None,
        scatter=_scatter,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _scatter(places: list[list[float]]) -> list[tuple[float, float, bool]]:
    """Each point's place from 0 to 1, and whether it is labelled: the outermost are, where there is room."""
    points = np.array(places)
    points = (points - points.min(0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    labelled: list[int] = []
    for index in np.argsort(-np.linalg.norm(points - points.mean(0), axis=1)).tolist():
        crowded = (np.abs(points[labelled] - points[index]) < _LABEL_ROOM * [2, 1]).all(1).any()
        if len(labelled) < _LABELS and not crowded:
            labelled.append(index)
    return [(x, y, index in labelled) for index, (x, y) in enumerate(points.tolist())]
