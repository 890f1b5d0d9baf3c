"""Charts with one named row under another."""

from collections.abc import Sequence
from typing import Any

from pavedesk.charts.shapes import name_places

_HALF_A_NAME = 30


def name_rows(plot: Any, names: Sequence[str]) -> None:
    """Row 0 is at the top."""
    names = list(map(plot.getViewWidget().spelled, names))
    shown = [
        name if len(name) <= 2 * _HALF_A_NAME else f"{name[:_HALF_A_NAME]}…{name[-_HALF_A_NAME:]}" for name in names
    ]
    name_places(plot, "left", enumerate(shown))
    axis = plot.getAxis("left")
    axis.setStyle(hideOverlappingLabels=False)
    metrics = plot.getViewWidget().fontMetrics()
    axis.setWidth(max(map(metrics.horizontalAdvance, shown), default=0) + 16)
    plot.invertY()
    plot.setYRange(-0.6, max(len(names), 5) - 0.4, padding=0)
    plot.showGrid(x=True)
