"""Arrows between the boxes of the graph."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

_HEAD = 7.0


def draw_arc(painter: QPainter, parent: QRectF, child: QRectF, colour: QColor) -> None:
    start, end = parent.center(), child.center()
    if start.x() != end.x():
        way = 1 if end.x() > start.x() else -1
        start, end = start + QPointF(way * parent.width() / 2, 0), end - QPointF(way * child.width() / 2, 0)
        _arrow(painter, QPen(colour, 1.4), start, QPointF(way, 0), end, QPointF(way, 0))
    elif 0 < child.top() - parent.bottom() < child.height() / 2:
        down = QPointF(0, 1)
        _arrow(
            painter, QPen(colour, 1.4), QPointF(start.x(), parent.bottom()), down, QPointF(end.x(), child.top()), down
        )
    else:
        _around(painter, QPen(colour, 1.4), parent, child)


def draw_temporal_arc(painter: QPainter, parent: QRectF, child: QRectF, colour: QColor) -> None:
    """From this year's condition to next year's, which becomes this year's in the next step."""
    _around(painter, QPen(colour, 2, Qt.PenStyle.DashLine), parent, child)


def _around(painter: QPainter, pen: QPen, parent: QRectF, child: QRectF) -> None:
    start, end = QPointF(parent.right(), parent.center().y()), QPointF(child.right(), child.center().y())
    _arrow(painter, pen, start, QPointF(1.5, 0), end, QPointF(-1, 0))


def _arrow(painter: QPainter, pen: QPen, start: QPointF, leaving: QPointF, end: QPointF, arriving: QPointF) -> None:
    """`leaving` and `arriving` are directions."""
    neck, bend = end - arriving * _HEAD, min(22.0, (end - start).manhattanLength() / 3)
    path = QPainterPath(start)
    path.cubicTo(start + leaving * bend, neck - arriving * bend, neck)
    painter.strokePath(path, pen)
    side = QPointF(arriving.y(), -arriving.x()) * _HEAD * 0.55
    head = QPainterPath()
    head.addPolygon(QPolygonF([end, neck + side, neck - side]))
    painter.fillPath(head, pen.color())
