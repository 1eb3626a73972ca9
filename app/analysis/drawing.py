"""A similarity map as a picture."""

from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from venuerec.app.analysis.scaling import Map
from venuerec.domain.arrays import Floats

MAX_COLOURS = 10
MAX_NAMES = 200


def draw_map(path: Path, plane: Map, names: Sequence[str], title: str, groups: Sequence[str] = ()) -> None:
    """The suffix of `path` decides the format. `groups`, one for each point, gives the colours."""
    # Users' text stays text: without this, a name with two dollar signs would be read as a formula.
    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none"}):
        figure = Figure(figsize=(11, 8), layout="constrained")
        axes = figure.subplots()
        axes.set_title(f"{title}\nThe two axes hold {plane.fit:.0%} of the structure", loc="left")
        axes.set_aspect("equal", adjustable="datalim")
        axes.margins(0.1)
        axes.spines[["top", "right"]].set_visible(False)
        _scatter(axes, plane.points, groups)
        figure.draw_without_rendering()
        _name_points(axes, plane.points, names)
        figure.savefig(path, dpi=150)


def _scatter(axes: Axes, points: Floats, groups: Sequence[str]) -> None:
    x, y = points.T
    size = 40 if len(points) <= MAX_NAMES else 12
    members = pd.Series(groups or [""] * len(points))
    largest = list(members.value_counts().index[:MAX_COLOURS])
    layers = [(group, members == group, f"C{rank}") for rank, group in enumerate(largest)]
    if not (coloured := members.isin(largest)).all():
        layers.append(("all others", ~coloured, "lightgrey"))
    dots = [
        axes.scatter(x[rows], y[rows], s=size, color=colour, alpha=0.75, linewidths=0, zorder=-rank)
        for rank, (_, rows, colour) in enumerate(layers)
    ]
    if groups:
        labels = [_short(group) for group, _, _ in layers]
        axes.legend(dots, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _name_points(axes: Axes, points: Floats, names: Sequence[str]) -> None:
    """Names each spot once, and leaves out a name that would cover another."""
    _, first, sharing = np.unique(points.round(6), axis=0, return_index=True, return_counts=True)
    if len(first) > MAX_NAMES:
        return
    taken: list[Bbox] = []
    for row, count in zip(first, sharing, strict=True):
        text = _short(names[row]) + (f" (+{count - 1})" if count > 1 else "")
        label = axes.annotate(text, points[row], (4, 4), textcoords="offset points", size=8, in_layout=False)
        box = label.get_window_extent()
        if box.count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)


def _short(text: str) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return printable if len(printable) <= 32 else printable[:31] + "…"
