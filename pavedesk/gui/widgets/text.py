"""Labels and rows of controls. Qt renders text that looks like HTML, so anything a user wrote goes through these."""

import html

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QLabel, QPushButton, QSpinBox, QWidget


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


def row(*items: QWidget | str | None) -> QHBoxLayout:
    """Widgets side by side. Text becomes the label of the widget after it, and None takes up the slack."""
    layout, last_label = QHBoxLayout(), None
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, str):
            layout.addWidget(last_label := label(item))
        else:
            layout.addWidget(item)
            if last_label and not item.accessibleName():
                item.setAccessibleName(last_label.text())
            last_label = None
    return layout


def fill(box: QComboBox, choices: dict[str, str]) -> None:
    """Offer these choices (value -> text), keeping the present one where it is still among them. Emits nothing."""
    chosen, blocked = box.currentData(), box.blockSignals(True)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    box.clear()
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    box.blockSignals(blocked)


def whole_number(low: int, high: int, suffix: str, value: int = 0) -> QSpinBox:
    """It signals a change once typing is finished, not at every digit."""
    box = QSpinBox(minimum=low, maximum=high, suffix=suffix)
    box.setValue(value)
    box.setKeyboardTracking(False)
    return box


class Banner(QFrame):
    """A caution across the top of a panel, with the button that deals with it. Hidden while it has nothing to say."""

    pressed = Signal()

    def __init__(self, button: str = "") -> None:
        super().__init__()
        # A translucent amber suits light and dark themes alike.
        self.setStyleSheet("Banner { background: rgba(240, 170, 0, 60); border-left: 4px solid #e69f00; }")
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
