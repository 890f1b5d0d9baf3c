"""Asking for a file to write, and asking a question."""

import os
import re
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from pavedesk.gui.session import Session
from pavedesk.runtime.files import long_path
from pavedesk.runtime.progress import Progress
from pavedesk.workspace.importing.sources import check_output
from pavedesk.workspace.state.slots import PREFERENCES
from pavedesk.workspace.state.snapshot import Snapshot

_SECONDS_FOR_A_FOLDER = 0.5
T = TypeVar("T")

_KINDS = {
    ".xlsx": "Excel workbook",
    ".csv": "CSV table",
    ".pdf": "PDF report",
    ".geojson": "GeoJSON map layer",
    ".gpkg": "GeoPackage",
    ".shp": "Shapefile",
    ".txt": "Text file",
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pavedesk": "PaveDesk project",
}


_asking: dict[Path, threading.Thread] = {}


def answers(folder: Path) -> bool:
    """Whether the folder is there. On a drive that is gone the system may take minutes to say, which counts as no."""
    if folder in _asking and _asking[folder].is_alive():
        return False
    found = threading.Event()

    def ask() -> None:
        if os.path.isdir(folder):  # noqa: PTH112, as Path.is_dir raises for a share that has gone
            found.set()

    # Not a job, since the window would have to wait for that thread when it closes.
    _asking[folder] = asking = threading.Thread(target=ask, daemon=True)
    asking.start()
    asking.join(_SECONDS_FOR_A_FOLDER)
    return found.is_set()


def documents() -> Path:
    """The user's Documents folder, or else their home."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if answers(folder) else Path.home()


def last_folder() -> Path:
    folder = Path(str(QSettings().value("folder", "")))
    return folder if folder.is_absolute() and answers(folder) else documents()


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.parent))


def path_to_write(parent: QWidget, title: str, name: str, suffixes: Sequence[str]) -> Path | None:
    """A path that ends in one of `suffixes`, or None if the user thought better of it."""
    filters = {f"{_KINDS.get(suffix, suffix)} (*{suffix})": suffix for suffix in suffixes}
    proposal = last_folder() / re.sub(r'[\\/:*?"<>|]', " ", name)
    text, chosen = QFileDialog.getSaveFileName(parent, title, str(proposal), ";;".join(filters))
    if not text:
        return None
    path = long_path(text)
    if path.suffix.lower() not in suffixes:
        # The dialog asked about replacing the name as typed, not this one.
        path = path.with_name(path.name + filters.get(chosen, suffixes[0]))
        if path.exists() and not confirm(parent, f"{path.name} already exists. Replace it?", "Replace"):
            return None
    remember_folder(path)
    return path


def export(
    session: Session,
    parent: QWidget,
    what: str,
    suffixes: Sequence[str],
    write: Callable[[Snapshot, Path, Progress], T],
    then: Callable[[T], object] = lambda _: None,
) -> None:
    """Ask where to put `what` ("alerts"), and write it on a worker. `then` gets what `write` gave."""
    what = session.snapshot.get(PREFERENCES).locale.spelled(what)
    if path := path_to_write(parent, f"Export {what}", f"{session.snapshot.name} {what}", suffixes):
        workspace = session.workspace

        def guarded(snapshot: Snapshot, progress: Progress) -> T:
            check_output(workspace, path)
            return write(snapshot, path, progress)

        def written(result: T) -> None:
            session.exported.emit(path)
            then(result)

        session.compute(f"Exporting {what}", guarded, written)


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "PaveDesk", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def confirm(parent: QWidget, question: str, action: str) -> bool:
    box = message_box(parent, QMessageBox.Icon.Question, question)
    yes = box.addButton(action, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    agreed = box.clickedButton() is yes
    box.deleteLater()
    return agreed
