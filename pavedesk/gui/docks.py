"""The panels in their docks, in a layout that is remembered."""

from importlib import import_module
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QScrollArea, QTabWidget

from pavedesk.gui.panel import Panel
from pavedesk.gui.panels import PANELS
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.layout import boxed, column

_AREA = Qt.DockWidgetArea.TopDockWidgetArea


class Dock(QDockWidget):
    def __init__(self, name: str, session: Session) -> None:
        super().__init__(PANELS[name].title)
        self.setObjectName(name)
        self.in_sight = False
        self._session = session
        self._panel: Panel[Any] | None = None
        self.visibilityChanged.connect(self._set_in_sight)

    @property
    def panel(self) -> Panel[Any]:
        if self._panel is None:
            name = self.objectName()
            self._panel = getattr(import_module(f"pavedesk.gui.panels.{name}"), PANELS[name].class_name)(self._session)
            # Or else two panels side by side would push the window off a small screen.
            room = QScrollArea(widgetResizable=True)
            room.setFrameShape(QScrollArea.Shape.NoFrame)
            room.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            # From the outside in: Qt styles all of a widget's children anew each time that it gets a parent.
            self.setWidget(room)
            room.setWidget(boxed(inside := column()))
            inside.addWidget(self._panel)
        return self._panel

    def _set_in_sight(self, in_sight: bool) -> None:
        # Qt also calls the top tab visible while the window that holds it is hidden.
        self.in_sight = in_sight and self.isVisible()
        if self.in_sight or self._panel:
            self.panel.set_in_sight(self.in_sight)


class Docks(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setDocumentMode(True)
        self.docks = {name: Dock(name, session) for name in PANELS}
        self.reset_layout()
        if isinstance(saved := QSettings().value("layout"), QByteArray):
            self.restoreState(saved)

    def prepare_first(self) -> None:
        _ = next(iter(self.docks.values())).panel

    def remember_layout(self) -> None:
        QSettings().setValue("layout", self.saveState())

    def reset_layout(self) -> None:
        first, *others = self.docks.values()
        for dock in (first, *others):
            dock.setFloating(False)
            self.addDockWidget(_AREA, dock)
            if dock is not first:
                self.tabifyDockWidget(first, dock)
        for dock in self.docks.values():
            if not dock.toggleViewAction().isChecked() and self.isVisible():
                dock.show()
        first.raise_()

    def bring_up(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def in_use(self) -> str | None:
        """The panel that has the focus, or else one that is in sight."""
        focus = QApplication.focusWidget()
        shown = [name for name, dock in self.docks.items() if dock.in_sight]
        return next((name for name in shown if focus and self.docks[name].isAncestorOf(focus)), next(iter(shown), None))
