"""A chart in the window: it follows the theme, and saves as PNG and SVG."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QPalette

from pavedesk.charts.canvas import DARK, LIGHT, Canvas, Colours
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
        self.set_colours(self._theme())

    def ask_to_save(self) -> None:
        if path := path_to_write(self, "Save chart", self.accessibleName(), (".png", ".svg")):
            self.save(path)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and "colours" in vars(self) and self._theme() != self.colours:
            self.set_colours(self._theme())

    def _theme(self) -> Colours:
        return DARK if self.palette().color(QPalette.ColorRole.Base).lightness() < 128 else LIGHT
