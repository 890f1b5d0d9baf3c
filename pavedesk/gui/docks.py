"""The pages: each an arrangement of panels in their docks, which is remembered."""

from importlib import import_module
from types import ModuleType
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QScrollArea, QStackedWidget, QTabWidget, QWidget

from pavedesk.gui.commands import EXPORTS, PRINTS, RECORDS
from pavedesk.gui.panel import Panel
from pavedesk.gui.panels import PAGES, PANELS
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.layout import boxed, column
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.state.snapshot import Snapshot

_AREA = Qt.DockWidgetArea.TopDockWidgetArea


def _module_of(panel: str) -> ModuleType:
    return import_module(f"pavedesk.gui.panels.{panel}")


def _import_panels(_snapshot: Snapshot, progress: Progress) -> None:
    for number, name in enumerate(PANELS):
        progress.report(number / len(PANELS))
        _module_of(name)
    for group in (*EXPORTS, *PRINTS, *RECORDS):
        for command in group:
            _ = command.function


class Dock(QDockWidget):
    """Its title bar, by which it is dragged, takes room only while it floats or the panels are being arranged."""

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(PANELS[name].title)
        self.setObjectName(name)
        self.in_sight = False
        self._session = session
        self._panel: Panel[Any] | None = None
        self._no_title = QWidget(self)
        self.setTitleBarWidget(self._no_title)
        # Or else two panels side by side would push the window off a small screen. It is there before the panel is,
        # since Qt may give an empty dock no width, and then calls it out of sight.
        self.setWidget(room := QScrollArea(widgetResizable=True))
        room.setFrameShape(QScrollArea.Shape.NoFrame)
        room.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._inside = column()
        room.setWidget(boxed(self._inside))
        self.visibilityChanged.connect(self._set_in_sight)

    @property
    def panel(self) -> Panel[Any]:
        if self._panel is None:
            name = self.objectName()
            self._panel = getattr(_module_of(name), PANELS[name].class_name)(self._session)
            self._inside.addWidget(self._panel)
        return self._panel

    def show_title(self, shown: bool) -> None:
        self.setTitleBarWidget(None if shown or self.isFloating() else self._no_title)  # type: ignore[arg-type]

    def to_front(self) -> None:
        """Qt turns to a dock's tab only if that is laid out, and only as the dock changes its place in the stack."""
        if not (self.isFloating() or self.in_sight) and (page := self.parentWidget()) and (layout := page.layout()):
            layout.activate()
            self.lower()
        self.raise_()

    def _set_in_sight(self, in_sight: bool) -> None:
        # Qt also calls the top tab visible while the window that holds it is hidden.
        self.in_sight = in_sight and self.isVisible()
        if self.in_sight or self._panel:
            self.panel.set_in_sight(self.in_sight)


class Page(QMainWindow):
    def __init__(self, name: str, session: Session) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setDocumentMode(True)
        self.docks = {panel: Dock(panel, session) for panel, entry in PANELS.items() if entry.page == name}
        self.is_restored = False
        self._needs_widths = True
        self.reset_layout()

    def restore_layout(self) -> None:
        """Not before the page is wanted, or its floating panels would come up over an empty window."""
        if not self.is_restored:
            self.is_restored = True
            saved = QSettings().value(f"pages/{self.objectName()}")
            self._needs_widths = not (isinstance(saved, QByteArray) and self.restoreState(saved))

    def remember_layout(self) -> None:
        if self.is_restored:
            QSettings().setValue(f"pages/{self.objectName()}", self.saveState())

    def reset_layout(self) -> None:
        for dock in self.docks.values():
            dock.setFloating(False)
        for first, *_ in self._groups():
            self.addDockWidget(_AREA, first)
        for first, *others in self._groups():
            for dock in others:
                self.addDockWidget(_AREA, dock)
                self.tabifyDockWidget(first, dock)
        for name, dock in self.docks.items():
            dock.setVisible(PANELS[name].place != "more")
        for first, *_ in self._groups():
            first.to_front()
        self._needs_widths = True
        self._share_width()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._share_width)

    def _groups(self) -> list[list[Dock]]:
        """The tabs, and those beside them."""
        sides = ([d for name, d in self.docks.items() if (PANELS[name].place == "side") == at] for at in (False, True))
        return list(filter(None, sides))

    def _share_width(self) -> None:
        if self._needs_widths and self.isVisible():
            self._needs_widths = False
            if len(firsts := [first for first, *_ in self._groups()]) > 1:
                self.resizeDocks(firsts, [self.width() // 2] * 2, Qt.Orientation.Horizontal)


class Docks(QStackedWidget):
    turned = Signal()  # another panel has come into sight

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.pages = {name: Page(name, session) for name in PAGES}
        self.docks = {name: self.pages[entry.page].docks[name] for name, entry in PANELS.items()}
        self._session, self._is_arranging, self._has_imported = session, False, False
        for page in self.pages.values():
            self.addWidget(page)
        for dock in self.docks.values():
            dock.visibilityChanged.connect(self.turned)
            # Queued, since Qt is still moving the dock when it tells.
            dock.topLevelChanged.connect(self._show_titles, Qt.ConnectionType.QueuedConnection)

    @property
    def page(self) -> str:
        return list(PAGES)[self.currentIndex()]

    def prepare_first(self) -> None:
        _ = next(iter(self.docks.values())).panel

    def import_when_idle(self) -> None:
        """Once, on a worker, so that no first look at a panel or a dialog waits for its modules."""
        if self._session.runner.is_idle and not self._has_imported:
            self._has_imported = True
            self._session.compute("", _import_panels, lambda _: None)

    def show_page(self, name: str) -> None:
        """A page whose panels were all closed gets them back."""
        page = self.pages[name]
        page.restore_layout()
        if all(dock.isHidden() for dock in page.docks.values()):
            page.reset_layout()
        self.setCurrentWidget(page)
        self._show_titles()

    def bring_up(self, name: str) -> None:
        """A floating panel comes to the front, and leaves the page as it is."""
        dock, page = self.docks[name], PANELS[name].page
        self.pages[page].restore_layout()
        dock.show()
        dock.to_front()  # before the page shows, so that no other of its tabs is loaded
        if not dock.isFloating():
            self.show_page(page)
            dock.to_front()

    def focus(self, name: str | None = None) -> None:
        """Put the keyboard into this panel, or the page's first."""
        on_page = (each for each, dock in self.pages[self.page].docks.items() if dock.in_sight)
        if name := name or next(on_page, None):
            self.docks[name].panel.take_focus()

    def remember_layout(self) -> None:
        for page in self.pages.values():
            page.remember_layout()

    def reset_layout(self) -> None:
        for page in self.pages.values():
            page.is_restored = True
            page.reset_layout()

    def set_arranging(self, arranging: bool) -> None:
        self._is_arranging = arranging
        self._show_titles()

    def toggle_floating(self) -> None:
        """Of the panel in use."""
        if name := self.in_use():
            dock = self.docks[name]
            dock.show_title(True)
            dock.setFloating(not dock.isFloating())

    def in_use(self) -> str | None:
        """The panel that has the focus, or else one that is in sight."""
        # While a dialog or the manual is in front, the window still knows where its own focus was.
        front = QApplication.activeWindow()
        focus = (front if isinstance(front, Dock) else self.window()).focusWidget()
        shown = sorted((name for name, d in self.docks.items() if d.in_sight), key=lambda n: self.docks[n].isFloating())
        return next((name for name in shown if focus and self.docks[name].isAncestorOf(focus)), next(iter(shown), None))

    def _show_titles(self) -> None:
        for dock in self.docks.values():
            dock.show_title(self._is_arranging)
