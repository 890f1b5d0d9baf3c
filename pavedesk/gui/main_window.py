"""The main window: it joins the session, the panels, the menus and dropped files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QStackedWidget

from pavedesk.gui.backups import offer_backups
from pavedesk.gui.docks import Docks
from pavedesk.gui.filter_bar import FilterBar, FilterMenu
from pavedesk.gui.import_dialog import import_files
from pavedesk.gui.menus import Menus
from pavedesk.gui.page_bar import PageBar
from pavedesk.gui.projects import Projects, unnamed_project
from pavedesk.gui.search_box import SearchBox
from pavedesk.gui.session import Session
from pavedesk.gui.spelling import Speller
from pavedesk.gui.status_bar import StatusBar
from pavedesk.gui.theme import style_sheet
from pavedesk.gui.trouble import show_error
from pavedesk.gui.welcome import Welcome
from pavedesk.gui.widgets.dialogs import last_folder, remember_folder
from pavedesk.gui.widgets.layout import boxed, column
from pavedesk.importing.readers import suffixes
from pavedesk.runtime.files import long_path
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.forecasts.models import bring_up_to_date
from pavedesk.workspace.programme.planning import update_results
from pavedesk.workspace.programme.plans import PROGRAMME
from pavedesk.workspace.state.project import SUFFIX, Workspace
from pavedesk.workspace.state.slots import NETWORK, PREFERENCES, SETTINGS
from pavedesk.workspace.state.snapshot import Snapshot


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace | None = None) -> None:
        super().__init__()
        self.setStyleSheet(style_sheet())
        self.session = session = Session(workspace or unnamed_project(), self)
        self._is_closing, self._shown_workspace = False, session.workspace
        speller = Speller(session, self)
        self.projects = Projects(session, self)
        self.docks = Docks(session)
        self._welcome = Welcome(session, self.projects)
        self.filter_menu, self.search = FilterMenu(session), SearchBox(session, self)
        self.menus = Menus(self, session, self.projects, self.docks, self.search, self.filter_menu)
        self.page_bar = PageBar(session, self.docks, self.menus.more, self.filter_menu, self.search)
        self.filter_bar = FilterBar(session, self.filter_menu)
        self._project = boxed(parts := column(self.page_bar, self.filter_bar, self.docks, grow=self.docks))
        parts.setSpacing(0)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._welcome)
        self._pages.addWidget(self._project)
        self.setCentralWidget(self._pages)
        self.setStatusBar(StatusBar(session))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        session.changed.connect(self._refresh)
        session.failed.connect(self._show_error)
        session.busy_changed.connect(self._close_if_saved, Qt.ConnectionType.QueuedConnection)
        session.files_wanted.connect(self.choose_files)
        session.forecast_wanted.connect(self.forecast)
        session.panel_wanted.connect(self._go_to)
        session.road_wanted.connect(self._open_road)
        session.runner.finished.connect(speller.schedule)
        self.docks.turned.connect(speller.schedule)
        self.search.left.connect(self.docks.focus)
        self._refresh()

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in suffixes())
        kinds = f"Tables and map layers ({patterns});;All files (*)"
        if names := QFileDialog.getOpenFileNames(self, "Import files", str(last_folder()), kinds)[0]:
            self.take_files([long_path(name) for name in names])

    def take_files(self, paths: list[Path]) -> None:
        if len(paths) == 1 and paths[0].suffix.lower() == SUFFIX:
            self.projects.open(paths[0])
        else:
            remember_folder(paths[0])
            import_files(self.session, self, paths, self.forecast)

    def forecast(self) -> None:
        """The one button: whatever is missing or out of date is forecast, and the overview comes up.

        A budget that has no programme yet, as the example town's, gets one.
        """

        def everything(draft: Snapshot, progress: Progress) -> Snapshot:
            if draft.get(SETTINGS).budgets and not draft.version(PROGRAMME):
                return update_results(draft, progress)
            return bring_up_to_date(draft, progress, untrained=True)

        def show() -> None:
            if self.docks.in_use() in (None, "data", "overview"):
                self._go_to("overview")
            self.session.said.emit("The forecast is up to date.")

        self.session.run("Forecast", everything, show)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _files(event.mimeData()):
            event.acceptProposedAction()
            # The file manager that dropped them waits until this returns.
            QTimer.singleShot(0, self, lambda: self.take_files(paths))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.isVisible():
            self.session.catch_up()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._is_closing = not self.session.stop_changing()
        if self._is_closing:
            self.session.said.emit("The window will close once the last change is saved.")
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.docks.remember_layout()
        self.hide()
        self.session.close()
        event.accept()

    def _refresh(self) -> None:
        snapshot = self.session.snapshot
        has_data = bool(snapshot.version(NETWORK))
        if not has_data:
            self._welcome.refresh()
        if self.session.workspace is not self._shown_workspace:
            self._shown_workspace = self.session.workspace
            self.docks.show_page("overview")
        self._pages.setCurrentWidget(self._project if has_data else self._welcome)
        self.menus.refresh(has_data=has_data)
        made_up = " [synthetic data]" if snapshot.get(PREFERENCES).synthetic else ""
        self.setWindowTitle(f"{snapshot.name}{made_up} – PaveDesk" if has_data else "PaveDesk")

    def _go_to(self, panel: str) -> None:
        self.docks.bring_up(panel)
        self.docks.focus(panel)

    def _open_road(self) -> None:
        """The keyboard stays in a list that stays in sight, so that the next row is one key away."""
        was_in = self.docks.in_use() if not self.search.hasFocus() else None
        self.docks.bring_up("road")
        if not (was_in and self.docks.docks[was_in].in_sight):
            self.docks.focus("road")

    def _close_if_saved(self) -> None:
        if self._is_closing and not self.session.is_changing:
            self.close()

    def _show_error(self, error: Exception) -> None:
        self._is_closing = False  # since a change may have been lost
        if not offer_backups(self.session, self, error):
            show_error(self, error)


def _files(dropped: QMimeData) -> list[Path]:
    return [long_path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]
