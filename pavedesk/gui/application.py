"""Starting the window."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from pavedesk.gui.main_window import MainWindow
from pavedesk.gui.theme import apply_theme
from pavedesk.gui.trouble import show_error, start_log
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.resources import resource


def has_screen() -> bool:
    """Without one, Qt aborts the whole process."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def application() -> QApplication:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    app.setOrganizationName("PaveDesk")
    app.setApplicationName("PaveDesk")
    app.setDesktopFileName("pavedesk")
    app.setWindowIcon(QIcon(str(resource("pavedesk.svg"))))
    app.setStyle("Fusion")
    apply_theme()
    app.styleHints().colorSchemeChanged.connect(lambda _: apply_theme())
    return app


def start_window(project: Path | None, *, example: bool = False) -> MainWindow:
    # Painting a table calls Python for every cell, and each call would wait 5 ms for a busy worker.
    sys.setswitchinterval(0.0005)
    window = MainWindow()
    if project:
        window.projects.open(project)
    elif example:
        window.projects.open_example()
    # While a worker reads the project. Later, loading the chart library would stall a window that is on show.
    window.docks.prepare_first()
    window.show()
    window.session.runner.finished.connect(window.docks.import_when_idle)
    return window


def open_window(project: Path | None, *, example: bool) -> int:
    """Gives the exit status, once the window is closed."""
    if not has_screen():
        raise Refusal(
            "There is no display to open the window on.", "Start it from a desktop, or see `pavedesk --help`."
        )
    app = application()
    start_log()
    # Qt's loop never lets Python raise KeyboardInterrupt, and every finished change is already saved.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = start_window(project, example=example)
    sys.excepthook = lambda _kind, error, _trace: show_error(window, error)
    return app.exec()
