"""The surface that every chart is drawn on, for a screen or for a picture."""

from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPen, QShowEvent
from PySide6.QtSvg import QSvgGenerator

from pavedesk.charts.drawing import LIGHT, Colours, Drawing
from pavedesk.charts.plot import Plot
from pavedesk.runtime.files import replacing


class Canvas(pg.GraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.setAntialiasing(True)
        self._plot: Plot | None = None
        self._is_drawn = True
        self.pen_scale = 1.0  # by how much the pens are now wider than the drawing asked
        self._drawing: Drawing | None = None
        self.colours = LIGHT

    @property
    def plot(self) -> Any:
        """None while there is no drawing."""
        self._draw_now()
        return self._plot

    def set_colours(self, colours: Colours) -> None:
        self.colours = colours
        self.redraw()

    def draw(self, drawing: Drawing | None) -> None:
        """Replace what is shown. The plot is new each time, so that no drawing inherits from the one before."""
        self._drawing = drawing
        self.redraw()

    def spelled(self, text: str) -> str:
        """The names of axes and of a legend's entries, as their readers spell them."""
        return text

    def redraw(self) -> None:
        """A hidden chart waits until it is shown, or its plot is asked for."""
        self._is_drawn = False
        if self.isVisible():
            self._draw_now()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw_now()

    def _draw_now(self) -> None:
        if self._is_drawn:
            return
        self._is_drawn = True
        self.setBackground(self.colours.paper)
        self._plot, self.pen_scale = Plot(self.colours.muted, self.colours.ink) if self._drawing else None, 1.0
        self.setCentralItem(self._plot)
        if self._drawing and self._plot:
            self._drawing(self._plot, self.colours)
            self._plot.layout.activate()
            self.scale_pens(self.devicePixelRatioF())
            self.scene().prepareForPaint()  # left to the first painting, it would call for a second

    def scale_pens(self, scale: float) -> None:
        """The width of pyqtgraph's pens is in the device's own pixels, which may be half of a font's."""
        factor, self.pen_scale = scale / self.pen_scale, scale
        if factor != 1:
            items = self.scene().items()
            for item in {*items, *(sample.item for sample in items if isinstance(sample, pg.ItemSample))}:
                _widen(item, factor)

    def paint_on(self, painter: QPainter, target: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(target, QColor(self.colours.paper))
        self.scene().prepareForPaint()
        self._set_exporting(True, painter.device().devicePixelRatioF())
        self.scene().render(painter, target, self.plot.geometry())
        self._set_exporting(False, self.devicePixelRatioF())

    def save(self, path: Path) -> None:
        """Through memory, since Qt would keep an SVG file open, and Windows cannot rename an open file."""
        with replacing(path) as scratch:
            scratch.write_bytes(self.picture(path.suffix.lower()))

    def picture(self, suffix: str) -> bytes:
        """As ".svg", or else as PNG."""
        size, content = self.plot.geometry().size().toSize(), QBuffer()
        if suffix == ".svg":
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
        return bytes(content.data().data())

    def _set_exporting(self, exporting: bool, pen_scale: float) -> None:
        """For export, markers are drawn as shapes, and not copied from a picture that was made for the screen."""
        self.scale_pens(pen_scale)
        for item in self.scene().items():
            if isinstance(item, pg.ScatterPlotItem):
                item.setExportMode(exporting, {"antialias": True})


def _widen(item: Any, factor: float) -> None:
    def wider(given: Any) -> QPen:
        pen: QPen = pg.mkPen(given)
        pen.setWidthF(pen.widthF() * factor)
        return pen

    if isinstance(item, pg.AxisItem):
        item.setPen(wider(item.pen()))
        item.setTextPen(item.textPen())  # since setPen has given its colour to the label too
    elif isinstance(item, pg.InfiniteLine):
        item.setPen(wider(item.pen))
        item.setHoverPen(wider(item.hoverPen))
    elif isinstance(item, pg.PlotDataItem | pg.PlotCurveItem) and not isinstance(item.parentItem(), pg.PlotDataItem):
        item.setPen(wider(item.opts["pen"]))
