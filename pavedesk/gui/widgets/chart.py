"""A chart in the window: it follows the theme, and saves as PNG and SVG."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPaintEvent
from PySide6.QtWidgets import QWidget

from pavedesk.charts.canvas import Canvas
from pavedesk.charts.drawing import DARK, LIGHT, Colours
from pavedesk.gui.spelling import shown_locale
from pavedesk.gui.widgets.dialogs import path_to_write


class Chart(Canvas):
    def __init__(self, name: str) -> None:
        """`name` says what it shows, for screen readers and for the saved file."""
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(220, 150)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in (("Save chart…", self.ask_to_save), ("Reset zoom", self.redraw)):
            action = QAction(text, self)
            action.triggered.connect(act)
            self.addAction(action)
        self.set_colours(colours_of(self))

    def spelled(self, text: str) -> str:
        return shown_locale().spelled(text)

    def ask_to_save(self) -> None:
        if self.plot and (path := path_to_write(self, "Save chart", self.accessibleName(), (".png", ".svg"))):
            self.save(path)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The theme or the screen may have changed. A new plot cannot be made while Qt hands out a theme."""
        if colours_of(self) != self.colours:
            self.set_colours(colours_of(self))
        self.scale_pens(self.devicePixelRatioF())
        super().paintEvent(event)


def colours_of(widget: QWidget) -> Colours:
    return DARK if widget.palette().base().color().lightness() < 128 else LIGHT
