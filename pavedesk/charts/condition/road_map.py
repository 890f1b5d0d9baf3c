"""The network's sections, coloured by category. It needs no map tiles, so it works offline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import Qt

from pavedesk.charts.drawing import Colours, caption, legend, tint
from pavedesk.charts.maps.street_names import StreetNames
from pavedesk.charts.maps.wards import draw_wards
from pavedesk.domain.geometry import MapGeometry
from pavedesk.domain.units import UnitSystem, distance_unit
from pavedesk.domain.wards import Ward

_GRAIN_PIXELS = 1.5  # pieces that start within one such square look alike, so only the first is drawn
_MOST_ROUNDED = 500  # lines. A round end takes Qt ten times as long as the line, and is lost among so many
_ROW_PIXELS, _USUAL_ROW_PIXELS = 16, 24  # the least room for a name; the room at which lines have their style's width


@dataclass(frozen=True)
class Style:
    """Give each category its own width and symbol too, so that they never differ by colour alone."""

    label: str
    colour: str
    width: float = 2.5
    symbol: str = "o"  # for sections that are only a point


class RoadLayer:
    """Some pieces of road in one style. It draws only those in view, and no more of them than can be seen."""

    def __init__(self, plot: Any, geometry: MapGeometry, style: Style, depth: int) -> None:
        self._box, self._canvas, self._geometry, self._style = plot.getViewBox(), plot.getViewWidget(), geometry, style
        self._start = self._end = np.empty((2, 0))  # [(x, y), piece], since numpy is slow along a short last axis
        self._drawn_for: object = None
        self._lines = pg.PlotCurveItem(antialias=not geometry.is_diagram)
        self._lines.setSegmentedLineMode("on")
        self._points = pg.ScatterPlotItem(symbol=style.symbol, size=4 + 1.5 * style.width, brush=style.colour, pen=None)
        self.sample = pg.PlotCurveItem(pen=self._pen(style.width))
        if np.array_equal(geometry.start, geometry.end):
            self.sample = pg.ScatterPlotItem(symbol=style.symbol, size=10, brush=style.colour, pen=None)
        for item in (self._lines, self._points):
            item.setZValue(depth)
            plot.addItem(item, ignoreBounds=True)
        # A lambda, because the signal then keeps this object alive for as long as the plot.
        self._follow_view = lambda: self._refresh()
        self._box.sigTransformChanged.connect(self._follow_view)

    def remove_from(self, plot: Any) -> None:
        self._box.sigTransformChanged.disconnect(self._follow_view)
        plot.removeItem(self._lines)
        plot.removeItem(self._points)

    def show(self, pieces: np.ndarray) -> None:
        self._start = self._geometry.start.take(pieces, axis=0).T.copy()
        self._end = self._geometry.end.take(pieces, axis=0).T.copy()
        self._drawn_for = None
        self._refresh()

    def _pen(self, width: float) -> Any:
        pen = pg.mkPen(self._style.colour, width=width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap if self._geometry.is_diagram else Qt.PenCapStyle.RoundCap)
        return pen

    def _refresh(self) -> None:
        view, size = self._box.viewRange(), [[max(self._box.width(), 1)], [max(self._box.height(), 1)]]
        if self._drawn_for == (view, size):
            return
        self._drawn_for = view, size
        low, high = np.array(view).T[:, :, None]
        pixel, start, end = (high - low) / size, self._start, self._end
        # A diagram's lines grow with the room between its rows.
        zoom = np.clip(1 / (_USUAL_ROW_PIXELS * pixel[1, 0]), 0.4, 6) if self._geometry.is_diagram else 1
        pen = self._pen(max(self._style.width * zoom, 1) * self._canvas.pen_scale)

        seen = ((np.maximum(start, end) >= low) & (np.minimum(start, end) <= high)).all(axis=0)
        is_point, grain = (start == end).all(axis=0), _GRAIN_PIXELS * pixel
        points = start.compress(seen & is_point, axis=1)
        self._points.setData(*points.compress(_firsts(points / grain), axis=1))
        start, end = (ends.compress(seen & ~is_point, axis=1) for ends in (start, end))
        # Join pieces that follow one another within a square, so that no gap opens where some are dropped.
        apart = np.append(True, (np.abs(start[:, 1:] - end[:, :-1]) > grain).any(axis=0))[: start.shape[1]]
        if self._geometry.is_diagram:
            first = np.flatnonzero(apart | (np.diff(start[1], prepend=np.nan) != 0))
        else:
            first = np.flatnonzero(apart | _firsts(start / grain))
        last = np.append(first[1:], start.shape[1])[: len(first)] - 1
        if len(first) > _MOST_ROUNDED and not self._geometry.is_diagram:
            pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        lines = np.stack([start.take(first, axis=1), end.take(last, axis=1)], axis=2).reshape(2, -1)
        self._lines.setData(*lines, connect="pairs", pen=pen)


def _firsts(places: np.ndarray) -> np.ndarray:
    """Whether each place lies in another unit square than the one before it."""
    return np.asarray((np.diff(np.floor(places), prepend=np.nan) != 0).any(axis=0))


def draw_road_map(
    plot: Any,
    colours: Colours,
    *,
    geometry: MapGeometry,
    category: np.ndarray,
    styles: Sequence[Style],
    title: str = "",
    units: UnitSystem = "metric",
    names: pd.Series | None = None,
    wards: Sequence[Ward] = (),
) -> list[RoadLayer]:
    """`category` is each section's position in `styles`. Later styles are drawn on top. `names` label the sections."""
    corners = np.concatenate([geometry.start, geometry.end, *(ring for ward in wards for ring in ward.rings)]).T
    low, high = np.array([(along.min() - 0.05, along.max() + 0.05) for along in corners]).T
    unit, per_metre = distance_unit(units)
    plot.showGrid(x=False, y=False)
    plot.getAxis("bottom").setScale(1000 * per_metre)
    if geometry.is_diagram:
        low[1], high[1] = low[1] - 0.5, high[1] + 0.5
        _name_rows(plot, geometry.rows)
        caption(plot, colours, title=title, x=f"Distance along the route ({unit}). The project has no coordinates.")
    else:
        low[1] -= 0.08 * (high[1] - low[1])  # room for the scale bar
        plot.setAspectLocked(True)
        plot.hideAxes()
        _scale_bar(plot, colours, unit, 1000 * per_metre)
        caption(plot, colours, title=title)
        ward_names = draw_wards(plot, colours, wards)
        if names is not None:
            StreetNames(plot, colours, geometry, names, ward_names)
    plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.03)
    return add_layers(plot, colours, geometry, category, styles)


def add_layers(
    plot: Any, colours: Colours, geometry: MapGeometry, category: np.ndarray, styles: Sequence[Style]
) -> list[RoadLayer]:
    """A layer of roads for each style, and their legend."""
    layers = [RoadLayer(plot, geometry, style, depth) for depth, style in enumerate(styles)]
    key = {style.label: roads.sample for style, roads in zip(styles, layers, strict=True)}
    legend(plot, colours, key, len(key) if sum(map(len, key)) < 40 else 3)
    plot.layout.activate()  # so that the roads are thinned once, for the size that they end up with
    recolour(layers, geometry, category)
    return layers


def recolour(layers: Sequence[RoadLayer], geometry: MapGeometry, category: np.ndarray) -> None:
    of_piece = category[geometry.section]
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
    bar, text = pg.PlotCurveItem(pen=pg.mkPen(colours.ink, width=2)), pg.TextItem(color=colours.ink, anchor=(0, 1.15))
    text.fill = pg.mkBrush(tint(colours.paper, 0.75))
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
        text.setText(f"{length:,g} {unit}    N ↑")
        text.setPos(x, y)

    box.sigTransformChanged.connect(place)
