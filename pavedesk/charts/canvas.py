"""The surface that every chart is drawn on. A chart is a function of a plot and its colours."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator

from pavedesk.domain.files import replacing


@dataclass(frozen=True)
class Colours:
    """From Okabe and Ito's palette, which people with colour blindness can tell apart."""

    paper: str
    ink: str
    muted: str
    accent: str
    good: str = "#009e73"
    fair: str = "#f0c142"
    poor: str = "#d55e00"
    others: tuple[str, ...] = ("#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999999")

    def series(self, number: int) -> str:
        return (self.accent, *self.others)[number % (len(self.others) + 1)]


LIGHT = Colours(paper="#ffffff", ink="#22262b", muted="#7a828c", accent="#0072b2")
DARK = Colours(paper="#1c1f24", ink="#e3e6ea", muted="#939ba6", accent="#56b4e9")

Drawing = Callable[[Any, Colours], object]  # its first argument is a pyqtgraph PlotItem


def tint(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


def dashed(colour: str, width: float = 1.0) -> Any:
    return pg.mkPen(colour, width=width, style=Qt.PenStyle.DashLine)


def hatched(colour: str) -> QBrush:
    return QBrush(QColor(colour), Qt.BrushStyle.BDiagPattern)


def caption(plot: Any, colours: Colours, *, title: str = "", x: str = "", y: str = "") -> None:
    """pyqtgraph reads titles, axis labels and legend names as HTML. These are shown as they are."""
    if title:
        plot.setTitle(html.escape(title), color=colours.ink, size="10pt", bold=True)
        # The text overflows this width evenly. Left to itself, a long title would widen the plot past its widget.
        plot.titleLabel.setMaximumWidth(1)
        plot.layout.setAlignment(plot.titleLabel, Qt.AlignmentFlag.AlignHCenter)
    for side, text in (("bottom", x), ("left", y)):
        if text:
            plot.setLabel(side, html.escape(text), color=colours.ink)


def draw_message(plot: Any, colours: Colours, *, text: str) -> None:
    """In place of a chart that has nothing to show."""
    for side in ("left", "bottom"):
        plot.hideAxis(side)
    caption(plot, colours, title=text)


def legend(plot: Any, colours: Colours, entries: dict[str, Any], columns: int = 0) -> None:
    """Name the plotted items, under the plot, where the legend hides nothing."""
    box = pg.LegendItem(labelTextColor=colours.ink, colCount=columns or max(len(entries), 1), horSpacing=4)
    for name, item in entries.items():
        box.addItem(item, html.escape(name))
    box.layout.setContentsMargins(0, 0, 0, 0)
    box.setMinimumWidth(1)
    box.setMaximumSize(box.layout.preferredSize())
    box.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
    plot.layout.addItem(box, 4, 1, Qt.AlignmentFlag.AlignHCenter)


def year_axis(plot: Any, first: float, last: float) -> None:
    """Whole years along the bottom."""
    step = next((step for step in (1, 2, 5, 10) if (last - first) / step <= 12), 20)
    years = range(math.floor(first / step) * step, math.ceil(last) + 1, step)
    plot.getAxis("bottom").setTicks([[(year, str(year)) for year in years]])
    plot.setXRange(first, last, padding=0)


class Canvas(pg.GraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.setAntialiasing(True)
        self.plot: Any = None
        self._drawing: Drawing | None = None
        self.colours = LIGHT

    def set_colours(self, colours: Colours) -> None:
        self.colours = colours
        self.redraw()

    def draw(self, drawing: Drawing | None) -> None:
        """Replace what is shown. The plot is new each time, so that no drawing inherits from the one before."""
        self._drawing = drawing
        self.redraw()

    def redraw(self) -> None:
        self.setBackground(self.colours.paper)
        self.plot = self._new_plot()
        self.setCentralItem(self.plot)
        self.plot.setVisible(self._drawing is not None)
        if self._drawing:
            self._drawing(self.plot, self.colours)

    def paint_on(self, painter: QPainter, target: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(target, QColor(self.colours.paper))
        self.scene().prepareForPaint()
        self.scene().render(painter, target, self.plot.geometry())

    def save(self, path: Path) -> None:
        """Through memory, since Qt would keep an SVG file open, and Windows cannot rename an open file."""
        size, content = self.plot.geometry().size().toSize(), QBuffer()
        if path.suffix.lower() == ".svg":
            drawing = QSvgGenerator()
            drawing.setOutputDevice(content)
            drawing.setResolution(self.logicalDpiX())
            drawing.setSize(size)
            drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
            with QPainter(drawing) as painter:
                self.paint_on(painter, QRectF(drawing.viewBox()))
        else:
            picture = QImage(size * 2, QImage.Format.Format_RGB32)
            picture.setDevicePixelRatio(2)
            with QPainter(picture) as painter:
                self.paint_on(painter, QRectF(0, 0, size.width(), size.height()))
            QImageWriter(content, b"png").write(picture)
        with replacing(path) as scratch:
            scratch.write_bytes(content.data().data())

    def _new_plot(self) -> Any:
        plot = pg.PlotItem(enableMenu=False)
        plot.hideButtons()
        plot.setMouseEnabled(x=False, y=False)
        plot.layout.setContentsMargins(6, 6, 14, 4)
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.setPen(self.colours.muted)
            axis.setTextPen(self.colours.ink)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1)
        plot.showGrid(y=True, alpha=0.15)
        return plot
