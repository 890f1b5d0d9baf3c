"""Names along streets: as many as fit in view, the longest streets first."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from pavedesk.charts.drawing import Colours, tint
from pavedesk.domain.geometry import MapGeometry

_MOST_TRIED = 150  # streets
_MOST_PIECES = 20_000  # of a larger view, a sample places the names as well
_GAP_PIXELS = 4


class Name(NamedTuple):
    text: str
    frame: QTransform  # from the text's own pixels, with the middle of its street at the origin
    box: QRectF  # in that frame


class StreetNames(pg.GraphicsWidget):
    """It lies over the view and draws in its pixels, so that names keep their size."""

    def __init__(
        self, plot: Any, colours: Colours, geometry: MapGeometry, names: pd.Series, avoided: list[Any]
    ) -> None:
        """No name is put over one of the `avoided` items."""
        super().__init__(box := plot.getViewBox())
        self._avoided = avoided
        self._box, self._colours, self._font = box, colours, QFont()
        self._font.setPixelSize(11)
        codes, self._texts = pd.factorize(names)
        self._geometry, self._street = geometry, codes.take(geometry.section)
        self._middle = ((geometry.start + geometry.end) / 2).T.copy()
        self._placed: tuple[object, list[Name]] = (None, [])
        self.setZValue(50)
        box.sigResized.connect(lambda: self.setGeometry(box.rect()))
        self.setGeometry(box.rect())

    def placed(self) -> list[Name]:
        view = self._box.viewRange(), self._box.width(), self._box.height()
        if self._placed[0] != view:
            self._placed = view, self._place(*view)
        return self._placed[1]

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        base, ascent = painter.transform(), QFontMetricsF(self._font).ascent()
        for name in self.placed():
            painter.setTransform(name.frame * base)
            halo = QPainterPath()
            halo.addRoundedRect(name.box.adjusted(-2, 1, 2, -1), 3, 3)
            painter.fillPath(halo, tint(self._colours.paper, 0.75))
            painter.setPen(QPen(QColor(self._colours.ink)))
            painter.drawText(name.box.topLeft() + QPointF(0, ascent), name.text)

    def _place(self, view: list[list[float]], width: float, height: float) -> list[Name]:
        (left, right), (bottom, top) = view
        scale, (east, north) = width / (right - left), self._middle
        seen = np.flatnonzero((east > left) & (east < right) & (north > bottom) & (north < top))
        step = len(seen) // _MOST_PIECES + 1
        seen = seen[::step]
        # In pixels, as complex numbers.
        middle = ((east[seen] - left) + 1j * (top - north[seen])) * scale
        along = (self._geometry.end.take(seen, axis=0) - self._geometry.start.take(seen, axis=0)) @ [scale, -1j * scale]
        lengths, metrics = np.bincount(self._street[seen], np.abs(along) * step), QFontMetricsF(self._font)
        longest = np.argsort(-lengths, kind="stable")[:_MOST_TRIED]
        texts = self._texts.take(longest).tolist()
        rooms = np.array([metrics.horizontalAdvance(text) for text in texts])
        fits = np.flatnonzero((rooms > 0) & (rooms * 1.2 <= lengths[longest]))
        street = pd.Index(longest[fits]).get_indexer(self._street[seen])
        spots = _spots(street[street >= 0], middle[street >= 0], along[street >= 0], rooms[fits])

        names, taken, screen = list[Name](), _Taken(), QRectF(0, 0, width, height)
        for each in self._avoided:
            box = each.boundingRect()
            box.moveCenter(QPointF((each.pos().x() - left) * scale, (top - each.pos().y()) * scale))
            taken.add(QPolygonF(box))
        for number, own in zip(fits.tolist(), spots.tolist(), strict=True):
            box = QRectF(-rooms[number] / 2, -metrics.height() - 2, rooms[number], metrics.height())
            padded = QPolygonF(box.adjusted(-_GAP_PIXELS, -1, _GAP_PIXELS, 1))
            for x, y, angle in own:
                frame = QTransform().translate(x, y).rotateRadians(angle)
                if screen.contains((outline := frame.map(padded)).boundingRect()) and not taken.touches(outline):
                    names.append(Name(texts[number], frame, box))
                    taken.add(outline)
                    break
        return names


class _Taken:
    """The outlines that no further name may touch."""

    def __init__(self) -> None:
        self._outlines: list[tuple[float, float, float, float, QPolygonF]] = []

    def add(self, outline: QPolygonF) -> None:
        bounds = outline.boundingRect()
        self._outlines.append((bounds.left(), bounds.top(), bounds.right(), bounds.bottom(), outline))

    def touches(self, outline: QPolygonF) -> bool:
        bounds = outline.boundingRect()
        left, top, right, bottom = bounds.left(), bounds.top(), bounds.right(), bounds.bottom()
        return any(
            x0 < right and left < x1 and y0 < bottom and top < y1 and outline.intersects(other)
            for x0, y0, x1, y1, other in self._outlines
        )


def _spots(street: np.ndarray, middle: np.ndarray, along: np.ndarray, rooms: np.ndarray) -> np.ndarray:
    """Where to try each street's name, from its middle outwards: [street, try, (x, y, angle)].

    The angle is the mean of the pieces under the name, whichever way each was drawn, such that text is upright.
    """

    def sums(values: np.ndarray) -> np.ndarray:
        return np.bincount(street, values.real, len(rooms)) + 1j * np.bincount(street, values.imag, len(rooms))

    counts = np.bincount(street, minlength=len(rooms))
    off_centre = np.abs(middle - (sums(middle) / counts)[street])
    order = np.argsort(street + off_centre / (off_centre.max(initial=0) + 1))
    doubled, spots = along**2 / np.abs(along).clip(1e-12), []
    for share in (0, 0.3, 0.6):
        spot = middle[order[np.cumsum(counts) - counts + (share * counts).astype(int)]]
        near = np.abs(middle - spot[street]) <= rooms[street] / 2
        spots.append(np.column_stack([spot.real, spot.imag, np.angle(sums(doubled * near)) / 2]))
    return np.stack(spots, axis=1)
