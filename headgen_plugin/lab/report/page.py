"""The report as one HTML file, which fetches nothing."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.ticker import MaxNLocator

from headgen_plugin.lab.evaluation.significance import LEVEL
from headgen_plugin.lab.evaluation.typeset import Table
from headgen_plugin.lab.report.curves import plot
from headgen_plugin.lab.report.measures import Measure

TEMPLATES = Path(__file__).parent / "templates"
_LABELS = 10
_LABEL_ROOM = np.array([0.42, 0.06])
"""The width and height of a label, as shares of the plot."""


def render(figures: dict[str, Any], tables: Sequence[Table], plotted: Sequence[Measure] = ()) -> str:
    """The report's HTML. `plotted` are the measures that stand side by side at the top."""
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script, svg = (TEMPLATES / "report.js").read_text(encoding="utf-8"), plot(figures["curves"])
    return environment.get_template("report.html").render(
        figures,
        tables=tables,
        panels=[_panel(measure) for measure in plotted],
        ranking=list(dict.fromkeys(name for measure in plotted for name in measure.estimates)),
        level=LEVEL,
        marked=_marked,
        by_number={row["number"]: row for row in figures["articles"]},
        plot=b64encode(svg).decode() if svg else None,
        scatter=_scatter,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _panel(measure: Measure) -> dict[str, Any]:
    """A measure's part of the plot, with every place as a percentage of the axis."""
    shown = [value for one in measure.estimates.values() for value in (one.low, one.high, *(one.seeds or ()))]
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(min(*shown, max(shown) - 1), max(shown))

    def place(value: float) -> str:
        return f"{6 + 88 * (value - ticks[0]) / (ticks[-1] - ticks[0]):.1f}%"

    leaders = [measure.ranking[0], *measure.rivals()]
    return {
        "measure": measure,
        "ticks": {f"{tick:g}": place(tick) for tick in ticks},
        "place": place,
        "leaders": leaders,
    }


def _marked(headline: str, problems: Sequence[dict[str, Any]]) -> list[tuple[str, bool]]:
    """The headline in pieces, each with whether a problem lies there."""
    faulted = {at for problem in problems for at in range(*problem["span"])}
    runs = groupby(enumerate(headline), lambda pair: pair[0] in faulted)
    return [("".join(character for _, character in run), is_faulted) for is_faulted, run in runs]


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
