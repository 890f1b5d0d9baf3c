"""The network's sections, coloured by category. It needs no map tiles, so it works offline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from pavedesk.charts.canvas import Colours, caption, legend
from pavedesk.domain.geometry import Plan
from pavedesk.domain.units import UnitSystem, distance_unit

_GRAIN_PIXELS = 1.5  # pieces that start within one such square look alike, so only the first is drawn
_ROW_PIXELS = 14


@dataclass(frozen=True)
class Style:
    """Give each category its own width and symbol too, so that they never differ by colour alone."""

    label: str
    colour: str
    width: float = 2.5
    symbol: str = "o"  # for sections that are only a point


class Roads:
    """Some pieces of a plan in one style. It draws only those in view, and no more of them than can be seen."""

    def __init__(self, plot: Any, plan: Plan, style: Style, depth: int) -> None:
        self._box, self._plan = plot.getViewBox(), plan
        self._pieces = np.empty(0, dtype="int64")
        # Such a pen's width is in the screen's own pixels.
        pen = pg.mkPen(style.colour, width=style.width * plot.getViewWidget().devicePixelRatioF())
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if plan.is_diagram else Qt.PenCapStyle.RoundCap)
        self._lines = pg.PlotCurveItem(pen=pen, antialias=not plan.is_diagram)
        self._lines.setSegmentedLineMode("on")
        self._points = pg.ScatterPlotItem(symbol=style.symbol, size=4 + 1.5 * style.width, brush=style.colour, pen=None)
        self.sample = pg.PlotDataItem(pen=pen)
        if np.array_equal(plan.start, plan.end):
            self.sample = pg.ScatterPlotItem(symbol=style.symbol, size=10, brush=style.colour, pen=None)
        for item in (self._lines, self._points):
            item.setZValue(depth)
            plot.addItem(item, ignoreBounds=True)
        # A lambda, because the signal then keeps this object alive for as long as the plot.
        self._box.sigTransformChanged.connect(lambda: self._refresh())

    def show(self, pieces: np.ndarray) -> None:
        self._pieces = pieces
        self._refresh()

    def _refresh(self) -> None:
        low, high = np.array(self._box.viewRange()).T
        start, end = self._plan.start[self._pieces], self._plan.end[self._pieces]
        seen = ((np.maximum(start, end) >= low) & (np.minimum(start, end) <= high)).all(axis=1)
        start, end = start[seen], end[seen]
        grain = _GRAIN_PIXELS * (high - low) / np.maximum([self._box.width(), self._box.height()], 1)
        is_point = (start == end).all(axis=1)
        self._points.setData(pos=start[is_point][_firsts(start[is_point] // grain)])
        start, end = start[~is_point], end[~is_point]
        # Join pieces that follow one another within a square, so that no gap opens where some are dropped.
        apart = np.append(True, np.abs((start[1:] - end[:-1]) / grain).max(axis=1) > 1)[: len(start)]
        first = np.flatnonzero(_firsts(start // grain) | apart)
        last = np.append(first[1:], len(start))[: len(first)] - 1
        ends = np.stack([start[first], end[last]], axis=1).reshape(-1, 2)
        self._lines.setData(ends[:, 0], ends[:, 1], connect="pairs")


def _firsts(cells: np.ndarray) -> np.ndarray:
    return np.append(True, (cells[1:] != cells[:-1]).any(axis=1))[: len(cells)]


def draw_road_map(
    plot: Any,
    colours: Colours,
    *,
    plan: Plan,
    category: np.ndarray,
    styles: Sequence[Style],
    title: str = "",
    units: UnitSystem = "metric",
) -> list[Roads]:
    """`category` is each section's position in `styles`. Later styles are drawn on top."""
    corners = np.concatenate([plan.start, plan.end])
    low, high = corners.min(axis=0) - 0.05, corners.max(axis=0) + 0.05
    unit, per_metre = distance_unit(units)
    plot.showGrid(x=False, y=False)
    plot.getAxis("bottom").setScale(1000 * per_metre)
    if plan.is_diagram:
        low[1], high[1] = low[1] - 0.5, high[1] + 0.5
        _name_rows(plot, plan.rows)
        caption(plot, colours, title=title, x=f"Distance along the route ({unit}). The project has no coordinates.")
    else:
        plot.setAspectLocked(True)
        plot.hideAxis("left")
        plot.hideAxis("bottom")
        _scale_bar(plot, colours, unit, 1000 * per_metre)
        caption(plot, colours, title=title)
    plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.03)
    layers = [Roads(plot, plan, style, depth) for depth, style in enumerate(styles)]
    recolour(layers, plan, category)
    legend(plot, colours, {s.label: roads.sample for s, roads in zip(styles, layers, strict=True)}, min(len(styles), 5))
    return layers


def recolour(layers: Sequence[Roads], plan: Plan, category: np.ndarray) -> None:
    of_piece = category[plan.section]
    for number, roads in enumerate(layers):
        roads.show(np.flatnonzero(of_piece == number))


def _name_rows(plot: Any, names: Sequence[str]) -> None:
    box, axis = plot.getViewBox(), plot.getAxis("left")
    axis.setWidth(10 + 7 * min(max(map(len, names)), 24))

    def as_many_as_fit() -> None:
        low, high = box.viewRange()[1]
        step = int(_ROW_PIXELS * (high - low) / max(box.height(), 1)) + 1
        axis.setTicks([[(-row, names[row][:24]) for row in range(0, len(names), step)]])

    box.sigTransformChanged.connect(as_many_as_fit)
    as_many_as_fit()


def _scale_bar(plot: Any, colours: Colours, unit: str, per_km: float) -> None:
    box = plot.getViewBox()
    bar, text = pg.PlotCurveItem(pen=pg.mkPen(colours.ink, width=2)), pg.TextItem(color=colours.ink, anchor=(0, 1))
    for item in (bar, text):
        item.setZValue(100)
        plot.addItem(item, ignoreBounds=True)

    def place() -> None:
        (left, right), (bottom, top) = box.viewRange()
        room = (right - left) * per_km / 6
        power = 10 ** np.floor(np.log10(room))
        length = max(step for step in (1, 2, 5) if step * power <= room * 1.001) * power
        x, y = left + 0.02 * (right - left), bottom + 0.03 * (top - bottom)
        bar.setData([x, x + length / per_km], [y, y])
        text.setText(f"{length:g} {unit}   (north is up)")
        text.setPos(x, y)

    box.sigTransformChanged.connect(place)
