"""The dialog that shows how files were read, takes corrections, and imports them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from pavedesk.gui.import_dialog.dialog import ImportDialog
from pavedesk.gui.session import Session


def import_files(session: Session, parent: QWidget, paths: list[Path], then: Callable[[], None]) -> None:
    """`then` follows the import if the engineer asked for a forecast too."""
    ImportDialog(session, parent, paths, then).open()
