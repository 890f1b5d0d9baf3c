"""A dialog that saves one quick change, and stays open with the reason if that is refused."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QWidget

from pavedesk.domain.errors import Refusal
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.text import Banner
from pavedesk.workspace.snapshot import Snapshot


class Form(QDialog):
    def __init__(self, session: Session, parent: QWidget, title: str, undo_label: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session, self._undo_label = session, undo_label
        self.problem = Banner()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.save)
        self.buttons.rejected.connect(self.reject)

    def changed(self, draft: Snapshot) -> Snapshot:
        raise NotImplementedError

    def save(self) -> None:
        try:
            draft = self.changed(self.session.snapshot)
        except Refusal as refusal:
            self.problem.say(str(refusal))
            return
        if self.session.edit(self._undo_label, lambda _: draft):
            self.accept()


class Number(QDoubleSpinBox):
    """Shows a stored value times `factor`, and gives it back unrounded unless it was edited."""

    def __init__(self, low: float, high: float, suffix: str = "", decimals: int = 0, factor: float = 1.0) -> None:
        super().__init__(decimals=decimals, minimum=low, maximum=high, suffix=f" {suffix}".rstrip().replace(" %", "%"))
        self.setGroupSeparatorShown(True)
        self._factor, self._stored, self._shown = factor, 0.0, 0.0

    def put(self, stored: float) -> None:
        self.setValue(stored * self._factor)
        self._stored, self._shown = stored, self.value()

    def get(self) -> float:
        self.interpretText()
        return self._stored if self.value() == self._shown else self.value() / self._factor
