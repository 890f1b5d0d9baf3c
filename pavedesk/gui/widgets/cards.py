"""A dashboard's parts: cards, figures that can be pressed, and a bar of good, fair and poor."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOption,
    QWidget,
)

from pavedesk.domain.class_styles import CLASS_STYLES
from pavedesk.domain.wording import share_text
from pavedesk.gui.widgets.layout import boxed, column
from pavedesk.gui.widgets.text import label


def quiet(text: str = "", *, wrap: bool = False) -> QLabel:
    """A label in grey, for what explains a figure."""
    widget = label(text, wrap=wrap)
    widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


class Card(QFrame):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.title, self._rows = label(title, bold=True, scale=1.1), QWidget()
        self.title.setContentsMargins(5, 0, 0, 2)
        self.setLayout(layout := column(self.title, self._rows, grow=self._rows, margin=9))
        self._layout = layout
        layout.setSpacing(2)

    def show_rows(self, *rows: QWidget, grow: bool = False) -> None:
        """In place of those that it had. With `grow`, they take all of its height."""
        # Shown as one, since Qt lays the whole page out for each widget that comes or goes.
        layout = column()
        layout.setSpacing(0)
        for each in rows:
            if isinstance(each, QLabel):
                each.setContentsMargins(5, 2, 5, 2)
            layout.addWidget(each, int(grow))
            layout.addSpacing(4 * isinstance(each, QPushButton))
        layout.addStretch(int(not grow))
        old, self._rows = self._rows, boxed(layout)
        self._layout.removeWidget(old)
        old.hide()
        old.deleteLater()
        self._layout.addWidget(self._rows, 1)
        self._rows.show()


class Link(QAbstractButton):
    """A row of labels and bars that is pressed as one. The part at `grow` takes up the slack."""

    def __init__(self, act: Callable[[], object] | None, *parts: QWidget, grow: int = 0) -> None:
        super().__init__()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(5, 4, 5, 4)
        for place, part in enumerate(parts):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            layout.addWidget(part, int(place == grow))
        texts = (part.text() if isinstance(part, QLabel) else part.accessibleName() for part in parts)
        self.setAccessibleName(", ".join(filter(None, texts)))
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover, act is not None)
        if act:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.clicked.connect(lambda: act())
        else:
            self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        (option := QStyleOption()).initFrom(self)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_Widget, option, painter, self)


class ClassBar(QWidget):
    """Poor is hatched, and the order is always good, fair, poor."""

    def __init__(self, shares: Mapping[str, float], height: int = 12) -> None:
        super().__init__()
        self._shares = shares
        self.setFixedHeight(height)
        self.setMinimumWidth(60)
        self.setAccessibleName(", ".join(f"{share_text(share)} {name}" for name, share in shares.items()))

    def paintEvent(self, event: QPaintEvent) -> None:
        left, paper = 0.0, self.palette().base().color()
        with QPainter(self) as painter:
            for name, share in self._shares.items():
                part = QRectF(left, 0, share * self.width(), self.height())
                painter.fillRect(part, QColor(CLASS_STYLES[name].colour))
                if name == "poor":
                    painter.fillRect(part, QBrush(paper, Qt.BrushStyle.BDiagPattern))
                painter.fillRect(QRectF(left - 1, 0, 1, self.height()), paper)
                left = part.right()
