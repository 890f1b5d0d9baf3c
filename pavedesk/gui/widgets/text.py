"""Labels and banners. Qt renders text that looks like HTML, so anything a user wrote goes through these."""

import html

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton


def label(
    text: str = "", *, wrap: bool = False, bold: bool = False, scale: float = 1.0, centred: bool = False
) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if centred:
        widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    font = widget.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * scale)
    widget.setFont(font)
    return widget


def tooltip(text: str) -> str:
    """A tooltip that shows `text` as it is, and wraps."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def caption(text: str) -> str:
    """For a button, tab or menu entry, where & would mark a shortcut."""
    return text.replace("&", "&&")


class Banner(QFrame):
    """A caution across the top of a panel, with the button that deals with it. Hidden while it has nothing to say."""

    pressed = Signal()

    def __init__(self, button: str = "") -> None:
        super().__init__()
        self.text = label(wrap=True)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 6, 4)
        layout.addWidget(self.text, 1)
        if button:
            layout.addWidget(action := QPushButton(button))
            action.clicked.connect(self.pressed)
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.setVisible(bool(text))
