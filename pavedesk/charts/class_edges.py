"""A variable's histogram, with class edges that can be dragged."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from pavedesk.charts.drawing import Colours, caption, dashed, tint

_BARS = 60


def draw_class_edges(
    plot: Any,
    colours: Colours,
    *,
    values: np.ndarray,
    edges: Sequence[float],
    limits: Sequence[float],
    heading: str,
    moved: Callable[[list[float]], object],
) -> None:
    """`moved` gets all of `edges` once one has been let go. `limits` are edges that stay."""
    known = values[~np.isnan(values)]
    ends = np.array([*np.quantile(known, (0.002, 0.995)), *edges, *limits])
    margin = 0.04 * np.ptp(ends)
    low, high = max(ends.min() - margin, min(known.min(), ends.min())), ends.max() + margin
    whole = (known == known.round()).all() and high - low < 2 * _BARS
    bins = np.arange(np.floor(low) - 0.5, high + 1) if whole else np.linspace(low, high, _BARS + 1)
    counts = np.histogram(known, bins)[0]
    plot.addItem(pg.BarGraphItem(x0=bins[:-1], x1=bins[1:], height=counts, brush=tint(colours.accent, 0.45), pen=None))

    lines: list[Any] = []
    for number, edge in enumerate(edges):
        line = pg.InfiniteLine(
            edge,
            pen=pg.mkPen(colours.ink, width=2),
            hoverPen=pg.mkPen(colours.accent, width=4),
            movable=True,
            bounds=(low, high),
            label="{value:.4g}",
            labelOpts={"color": colours.ink, "position": 0.95 - 0.06 * (number % 2), "fill": colours.paper},
        )
        line.addMarker("<|>", position=0.5, size=9)
        line.setCursor(Qt.CursorShape.SizeHorCursor)
        line.sigPositionChangeFinished.connect(lambda _: moved([float(each.value()) for each in lines]))
        plot.addItem(line)
        lines.append(line)
    for limit in limits:
        text = {"color": colours.poor, "position": 0.8, "fill": colours.paper}
        plot.addItem(pg.InfiniteLine(limit, pen=dashed(colours.poor, 2), label="Limit {value:.3g}", labelOpts=text))
    plot.setRange(xRange=(bins[0], bins[-1]), yRange=(0, 1.2 * counts.max()), padding=0.01)
    caption(plot, colours, x=heading, y="Records")
