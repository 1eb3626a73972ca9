"""A report as a picture."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from venuerec.app.evaluation.report import Report
from venuerec.loaders.atomic import replacing

FORMATS = (".png", ".svg", ".pdf")


def draw_report(report: Report, path: Path) -> None:
    """The suffix of `path` decides the format."""
    k = report.k
    panels = {
        "recall": f"Recall@{k}",
        "ndcg": f"NDCG@{k}",
        "coverage": "Share of venues ever listed",
        "novelty": "Novelty (bits)",
        "distance_km": "Distance from the user (km)",
    }
    # A file's name stays text: without this, one with two dollar signs would be read as a formula.
    with matplotlib.rc_context(
        {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    ):
        figure = Figure(figsize=(14, 8), layout="constrained")
        figure.suptitle(
            f"{report.sizes.evaluated_users:,} users, {report.protocol} protocol, split by {report.split}, "
            f"seed {report.seed}. Black lines are 95% intervals."
        )
        *small, large = figure.subplots(2, 3).flat
        for axes, (metric, title) in zip(small, panels.items(), strict=True):
            axes.set_title(title, loc="left")
            _bars(axes, report, metric)
        _by_history(large, report)
        with replacing(path) as stream:
            figure.savefig(stream, format=path.suffix[1:].lower(), dpi=130)


def _bars(axes: Axes, report: Report, metric: str) -> None:
    for row, result in enumerate(report.results):
        if estimate := result.metrics[metric]:
            axes.barh(row, estimate.value, color=_colour(row))
            if estimate.low is not None and estimate.high is not None:
                axes.hlines(row, estimate.low, estimate.high, color="black", linewidth=1)
            end = estimate.high or estimate.value, row
            label = f"{estimate.value:.3f}" if estimate.value < 1 else f"{estimate.value:,.1f}"
            axes.annotate(label, end, (4, 0), textcoords="offset points", va="center", size=9)
    if not axes.patches:
        axes.text(0.5, 0.5, "not known", ha="center", color="grey", transform=axes.transAxes)
    axes.set_yticks(range(len(report.results)), [result.strategy[:30] for result in report.results])
    axes.set_ylim(len(report.results) - 0.4, -0.6)
    axes.margins(x=0.18)
    axes.locator_params("x", nbins=5)


def _by_history(axes: Axes, report: Report) -> None:
    axes.set_title(f"Recall@{report.k} by venues in the history", loc="left")
    for row, result in enumerate(report.results):
        labels = [f"{group.history}\n{group.users:,} users" for group in result.by_history]
        axes.plot(labels, [group.recall.value for group in result.by_history], marker="o", color=_colour(row))
    axes.set_ylim(bottom=0)


def _colour(row: int) -> str:
    return f"C{row - 1}" if row else "darkgrey"  # `popular` comes first
