"""What drawings share. A drawing is a function of a plot and its colours."""

import html
import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor

from pavedesk.charts.plot import Legend
from pavedesk.domain.class_styles import CLASS_STYLES

_YEAR_PIXELS = 46


@dataclass(frozen=True)
class Colours:
    """From Okabe and Ito's palette, which people with colour blindness can tell apart."""

    paper: str
    ink: str
    muted: str
    accent: str
    good: str = CLASS_STYLES["good"].colour
    fair: str = CLASS_STYLES["fair"].colour
    poor: str = CLASS_STYLES["poor"].colour
    others: tuple[str, ...] = ("#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999999")

    def series(self, number: int) -> str:
        """The colour of a chart's `number`th series."""
        return (self.accent, *self.others)[number % (len(self.others) + 1)]


LIGHT = Colours(paper="#ffffff", ink="#22262b", muted="#6f7781", accent="#0072b2")
DARK = Colours(paper="#1c1f24", ink="#e3e6ea", muted="#939ba6", accent="#56b4e9")

Drawing = Callable[[Any, Colours], object]  # its first argument is a `charts.plot.Plot`


def tint(colour: str | QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def dashed(colour: str, width: float = 1.0) -> Any:
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine)


def hatched(colour: str) -> QBrush:
    return QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern)


def swatch(colour: str | QColor) -> Any:
    """Stands for an area in a legend."""
    return pg.ScatterPlotItem(symbol="s", size=12, brush=colour, pen=None)


def caption(plot: Any, colours: Colours, *, title: str = "", x: str = "", y: str = "") -> None:
    """pyqtgraph reads axis labels as HTML. These are shown as they are."""
    if title:
        plot.setTitle(title)
    for side, text in (("bottom", x), ("left", y)):
        if text:
            plot.getAxis(side).setLabel(html.escape(plot.getViewWidget().spelled(text)), color=colours.ink)


def draw_message(plot: Any, colours: Colours, *, text: str) -> None:
    """In place of a chart that has nothing to show."""
    plot.hideAxes()
    plot.setRange(xRange=(-1, 1), yRange=(-1, 1))
    plot.addItem(pg.TextItem(textwrap.fill(text, 60), colours.muted, anchor=(0.5, 0.5)))


def legend(plot: Any, colours: Colours, entries: dict[str, Any], columns: int = 0) -> None:
    """Name the plotted items, under the plot, where the legend hides nothing."""
    spelled = {plot.getViewWidget().spelled(name): item for name, item in entries.items()}
    plot.setLegend(Legend(spelled, columns or max(len(entries), 1), colours.ink))


def year_axis(plot: Any, first: float, last: float, *, dated: bool = False) -> None:
    """Whole years along the bottom, as many as there is room for.

    Where the points are `dated`, a year's name stands at its 1 July, under that year's forecast and surveys.
    """
    shift = 0.5 * dated
    axis, box = plot.getAxis("bottom"), plot.getViewBox()

    def name_years() -> None:
        step = next((step for step in (1, 2, 5, 10) if _YEAR_PIXELS * (last - first) <= step * box.width()), 20)
        years = range(math.ceil((first - shift) / step) * step, math.ceil(last - shift), step)
        axis.setTicks([[(year + shift, str(year)) for year in years]])

    name_years()
    box.sigResized.connect(name_years)
    axis.setStyle(hideOverlappingLabels=False)  # which would hide the first and the last
    plot.setXRange(first, last, padding=0)
