"""A view box with two axes, a title and a legend."""

from collections.abc import Mapping
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsGridLayout

_GRID_ALPHA = 38  # of 255
_TITLE_HEIGHT = 30
_SAMPLE, _AFTER_SAMPLE, _AFTER_NAME = 20, 8, 8  # pixels


class Plot(pg.GraphicsWidget):
    """What drawings use of pyqtgraph's PlotItem, under the same names.

    A PlotItem builds a form of some fifty widgets for a menu that is never shown, which takes longer than a click may.
    """

    def __init__(self, lines: str, text: str) -> None:
        """The colours of the axes, and of their numbers and the title."""
        super().__init__()
        self.title, self._title_colour = "", text
        self.items: list[Any] = []
        self._legend: Legend | None = None
        self._box = box = pg.ViewBox(self, enableMouse=False, enableMenu=False)
        self.setRange, self.setXRange, self.setYRange = box.setRange, box.setXRange, box.setYRange
        self.viewRange, self.viewRect, self.setXLink = box.viewRange, box.viewRect, box.setXLink
        self.setMouseEnabled, self.setAspectLocked, self.invertY = box.setMouseEnabled, box.setAspectLocked, box.invertY
        self.disableAutoRange, self.setAutoVisible = box.disableAutoRange, box.setAutoVisible

        self.layout = QGraphicsGridLayout(self)
        self.layout.setContentsMargins(6, 6, 14, 4)
        self.layout.setSpacing(0)
        self.layout.addItem(box, 1, 1)
        self.layout.setRowStretchFactor(1, 100)
        self.layout.setColumnStretchFactor(1, 100)
        self._axes = {}
        for side, place in (("left", (1, 0)), ("bottom", (2, 1))):
            self._axes[side] = axis = pg.AxisItem(side, pen=lines, textPen=text, linkView=box, parent=self)
            axis.setZValue(0.5)
            axis.setFlag(axis.GraphicsItemFlag.ItemNegativeZStacksBehindParent)
            axis.autoSIPrefix = False
            # An axis that shrinks to its labels does so after it is painted, and has the chart painted again.
            axis.setStyle(maxTickLevel=1, autoReduceTextSpace=side == "bottom")
            self.layout.addItem(axis, *place)
        self.showGrid(y=True)

    def getViewBox(self) -> Any:
        return self._box

    def getAxis(self, side: str) -> Any:
        return self._axes[side]

    def hideAxes(self) -> None:
        for axis in self._axes.values():
            axis.hide()

    def showGrid(self, *, x: bool = False, y: bool = False) -> None:
        for side, is_shown in (("bottom", x), ("left", y)):
            self._axes[side].setGrid(is_shown and _GRID_ALPHA)

    def addItem(self, item: Any, *, ignoreBounds: bool = False) -> None:
        self.items.append(item)
        self._box.addItem(item, ignoreBounds=ignoreBounds)

    def removeItem(self, item: Any) -> None:
        if item in self.items:
            self.items.remove(item)
            self._box.removeItem(item)

    def plot(self, x: Any, y: Any, **look: Any) -> Any:
        """Draws a curve or markers, and gives them."""
        self.addItem(item := pg.PlotDataItem(x, y, **look))
        return item

    def setTitle(self, title: str) -> None:
        """It is plain text, over the middle of the view box."""
        self.title = title
        self.layout.setContentsMargins(6, 6 + _TITLE_HEIGHT, 14, 4)
        self.update()

    def setLegend(self, legend: "Legend") -> None:
        if self._legend:
            self.layout.removeItem(self._legend)
            self.scene().removeItem(self._legend)
        self._legend = legend
        self.layout.addItem(legend, 3, 0, 1, 2, Qt.AlignmentFlag.AlignHCenter)

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.title:
            font = _font(10)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(self._title_colour)
            room = QRectF(self._box.x(), 6, self._box.width(), _TITLE_HEIGHT)
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, self.title)


class Legend(pg.GraphicsWidget):
    """Samples of plotted items, each with its name as plain text, row by row."""

    def __init__(self, entries: Mapping[str, Any], columns: int, colour: str) -> None:
        super().__init__()
        self._colour, self._names = colour, list[tuple[QRectF, str]]()
        metrics = QFontMetricsF(_font(9))
        widths = [metrics.horizontalAdvance(name) + _AFTER_NAME for name in entries]
        height, left = max(_SAMPLE, metrics.height() + 8), 0.0
        for column in range(min(columns, len(entries))):
            width = max(widths[column::columns])
            for row, (name, item) in enumerate(list(entries.items())[column::columns]):
                (sample := pg.ItemSample(item)).setParentItem(self)
                sample.setPos(left, row * height + (height - _SAMPLE) / 2)
                self._names.append((QRectF(left + _SAMPLE + _AFTER_SAMPLE, row * height, width, height), name))
            left += _SAMPLE + _AFTER_SAMPLE + width
        height *= -(-len(entries) // columns)
        # Left to itself, a long legend would widen the plot past its widget.
        self.setMinimumSize(1, height)
        self.setPreferredSize(left, height)
        self.setMaximumSize(left, height)
        self._extent = QRectF(0, 0, left, height)

    def boundingRect(self) -> QRectF:
        return self._extent

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setFont(_font(9))
        painter.setPen(self._colour)
        for room, name in self._names:
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, name)


def _font(points: int) -> QFont:
    font = QFont()
    font.setPointSize(points)
    return font
