"""The running job, with its progress and Cancel, and passing messages."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from pavedesk.gui.jobs import Job
from pavedesk.gui.session import Session
from pavedesk.gui.widgets.text import label

_STEPS = 1000
_MESSAGE_MS = 10_000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._job: Job | None = None
        self._exported = Path()
        self._doing = label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumSize(200, 14)
        self.cancel = QPushButton("Cancel")
        self.cancel.setShortcut(QKeySequence(QKeySequence.StandardKey.Cancel))
        self._open = QPushButton("Open it")
        for widget in (self._open, self._doing, self._bar, self.cancel):
            self.addPermanentWidget(widget)
            widget.hide()
        self.setMinimumHeight(self.cancel.sizeHint().height() + 6)

        self.cancel.clicked.connect(self._cancel)
        self._open.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._exported)))
        self.messageChanged.connect(self._open.hide)
        session.busy_changed.connect(self._follow)
        session.said.connect(self._say)
        session.exported.connect(self._offer)

    def _follow(self) -> None:
        job = next(iter(self._session.foreground), None)
        if job is not self._job:
            self._job = job
            if job:
                self._doing.setText(self._session.foreground[job])
                self._bar.setRange(0, 0)
                job.reported.connect(self._advance)
        for widget in (self._doing, self._bar, self.cancel):
            widget.setVisible(job is not None)

    def _advance(self, done: float, text: str) -> None:
        if self._job and self.sender() is self._job:
            self._bar.setRange(0, _STEPS)
            self._bar.setValue(round(done * _STEPS))
            self._doing.setText((text or self._session.foreground[self._job])[:90])

    def _cancel(self) -> None:
        self._session.cancel()
        self._say("Too late to cancel: it is being saved." if self._session.foreground else "Cancelled.")

    def _say(self, text: str) -> None:
        self.showMessage(text, _MESSAGE_MS)

    def _offer(self, path: Path) -> None:
        self._exported = path
        self.showMessage(f"Saved {path}", 3 * _MESSAGE_MS)
        self._open.show()
